"""Codex, through its app server. It has no schema, so its keys are found by trying words."""

import functools
import json
import mmap
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from recorder.agents.codex import Codex
from recorder.case import Json
from recorder.session import execute
from recorder.tables.claude_code import HOOKS
from recorder.tables.documents import Keys, children, walk
from recorder.tables.probe import SKIPPED, STOPS, Channel, Outcome, Probe, Subject
from recorder.tables.schemas import (
    ANY,
    BOOLEAN,
    MAP,
    NUMBER,
    PROGRAM,
    REFUSED,
    STRING,
    STRINGS,
    URL,
    either,
    list_of,
    map_of,
    one_of,
    record,
    sample,
    variants,
)

CONFIG, HOOK_FILE, ROLE = ".codex/config.toml", ".codex/hooks.json", ".codex/agents/role.toml"
HOME_CONFIG = f"../home/{CONFIG}"
# No key takes this, so only a key that it ignores gives no error.
ABSURD = [[[True]]]
NAME = "name-of-mine"
SERVER: Keys = ("mcp_servers", NAME)
# What an entry needs before its other keys are looked at.
BASES: dict[Keys, Json] = {SERVER: {"command": "true"}, ("model_providers", NAME): {"name": "a"}}
DEEPEST = 4
# Keys that only the terminal interface reads, of which there are hundreds.
NOT_ENTERED = {"keymap", "desktop"}
# Values that must name something that exists.
EXAMPLES = {
    "model_provider": "openai",
    "oss_provider": "ollama",
    "default_permissions": ":workspace",
    "model_instructions_file": __file__,
}

HANDLER = variants(
    {"type": one_of("command", "mcp_tool", "prompt", "agent")},
    {
        "type=command": record(
            {
                "type": one_of("command"),
                "command": PROGRAM,
                "commandWindows": STRING,
                "command_windows": STRING,
                "timeout": NUMBER,
                "async": BOOLEAN,
                "statusMessage": STRING,
                "additionalContextLimit": NUMBER,
            },
            "type",
            "command",
        ),
        "type=mcp_tool": record(
            {"type": one_of("mcp_tool"), "server": STRING, "tool": STRING, "input": MAP}
            | {"timeout": NUMBER, "statusMessage": STRING},
            "type",
            "server",
            "tool",
        ),
    },
)
GROUP = record(
    {"matcher": STRING, "hooks": list_of(HANDLER) | {"examples": [[{"type": "command", "command": "true"}]]}}
)
GROUPS = list_of(GROUP | {"required": ["hooks"]})
ROLE_ENTRY = record({"description": STRING, "config_file": ANY, "nickname_candidates": ANY}) | {
    "examples": [{"description": "a"}]
}
LOCAL_KEYS = ("args", "env", "env_vars", "cwd")
REMOTE_KEYS = ("bearer_token_env_var", "http_headers", "env_http_headers", "http_headers_helper", "oauth_resource")


class CodexProbe(Probe):
    agent = Codex()
    module = "codex"

    def subjects(self) -> list[Subject]:
        hooks = record({"description": STRING, "hooks": self.events()})
        servers = {"mcp_servers.*": "server"}
        return [
            Subject("hooks", HOOK_FILE, self.hooks, lambda: hooks, HOOKS),
            Subject("config", CONFIG, self.config, self.schema, HOOKS | servers, observe_at_home=self.home_config),
            Subject("role", ROLE, self.role, self.role_schema, {"": "agent"}, notes={"with": "config"}),
        ]

    def connect(self) -> None:
        self.channel = Channel(self.start("app-server"))
        self.channel.call("initialize", {"clientInfo": {"name": "recorder", "version": "1"}})

    def warnings_at_start(self, folder: Path) -> str | None:
        """`None` if it does not start."""
        if "error" in self.channel.call("thread/start", {"cwd": str(folder), "ephemeral": True}):
            return None
        notifications = self.channel.notifications
        self.channel.call("configRequirements/read", {})
        return "\n".join(
            note["params"].get("summary") or note["params"].get("message") or ""
            for note in notifications + self.channel.notifications
            if note.get("method") in ("configWarning", "warning")
        )

    def config(self, document: Json, file: str = CONFIG) -> Outcome:
        with self.written(file, document, in_new_folder=file == CONFIG) as folder:
            is_read = "error" not in self.channel.call("config/read", {"cwd": str(folder)})
            warnings = self.warnings_at_start(folder) if is_read else None
            if warnings is None:
                return STOPS
            lost = set(self.lost_hooks(folder, document).lost if "hooks" in document else ())
        own = "\n".join(line for line in warnings.split("\n") if str(folder) in line or file != CONFIG)
        names = re.findall(r"`([^`]+)` is ignored", own)
        for listed in re.findall(r"project-local config keys in \S+: (.*?)\. If", own):
            names += listed.split(", ")
        by_name = {".".join(map(str, keys)): keys for keys, _ in walk(document)}
        return Outcome(lost=frozenset(lost | {by_name[name] for name in names if name in by_name}))

    def home_config(self, document: Json) -> Outcome:
        return self.config(document, HOME_CONFIG)

    def hooks(self, document: Json) -> Outcome:
        with self.written(HOOK_FILE, document, in_new_folder=True) as folder:
            return self.lost_hooks(folder, document)

    def lost_hooks(self, folder: Path, document: Json) -> Outcome:
        (listing,) = self.channel.call("hooks/list", {"cwds": [str(folder)]})["data"]
        if any("failed to parse" in warning for warning in listing["warnings"]):
            return SKIPPED
        loaded = {tuple(hook["key"].rsplit(":", 3)[1:]) for hook in listing["hooks"]}
        lost: set[Keys] = set()
        for event, groups in children(document.get("hooks")):
            if event not in self.events()["properties"]:
                lost |= set() if event == "state" else {("hooks", event)}
                continue
            snake = re.sub(r"(?<!^)(?=[A-Z])", "_", str(event)).lower()
            for at, group in children(groups):
                handlers = children(group.get("hooks")) if isinstance(group, dict) else []
                gone = [index for index, _ in handlers if (snake, str(at), str(index)) not in loaded]
                lost |= {("hooks", event, at, "hooks", index) for index in gone}
                if not isinstance(group, dict) or "hooks" not in group:
                    lost.add(("hooks", event, at))
        return Outcome(lost=frozenset(lost))

    def role(self, document: Json) -> Outcome:
        with self.written(ROLE, document, in_new_folder=True) as folder:
            warnings = self.warnings_at_start(folder)
        if warnings is None:
            return STOPS
        return SKIPPED if "malformed agent role" in warnings else Outcome()

    @functools.cache  # noqa: B019
    def events(self) -> Json:
        out = self.layout.root / "schema"
        arguments = ["app-server", "generate-json-schema", "--out", str(out)]
        execute(self.installation.program(self.agent), arguments, self.layout, {})
        schema = json.loads((out / "v2" / "HooksListResponse.json").read_text(encoding="utf-8"))
        names = [name[0].upper() + name[1:] for name in schema["definitions"]["HookEventName"]["enum"]]
        return record(dict.fromkeys(names, GROUPS))

    def role_schema(self) -> Json:
        """Only its own keys. It takes those of config.toml too."""
        own = {"name": STRING, "description": STRING, "developer_instructions": STRING}
        return record(own | {"nickname_candidates": STRINGS | {"examples": [["Ash"]]}}, *own)

    def schema(self) -> Json:
        listed = execute(self.installation.program(self.agent), ["features", "list"], self.layout, {})
        features = re.findall(r"^(\w+) .*(?:true|false)$", listed, re.MULTILINE)
        self.words = self.words_in_program()
        special: dict[Keys, Json] = {
            ("hooks",): record(self.events()["properties"] | {"state": MAP}) | {"stranger": []},
            ("mcp_servers",): map_of(self.server()),
            ("approval_policy",): self.discovered(("approval_policy",), {}) | {"examples": ["never"]},
            ("agents",): self.with_rest(("agents",), ROLE_ENTRY),
            ("plugins",): map_of(record({"enabled": BOOLEAN}) | {"open": True}),
            ("model_providers",): map_of(self.struct(("model_providers", NAME), {}) | {"examples": [{"name": "a"}]}),
            ("features",): record({name: self.feature(name) for name in features}) | {"stranger": True},
        }
        return self.discovered((), special)

    def with_rest(self, keys: Keys, rest: Json) -> Json:
        """A map in which any other key is a name. Its own keys are those that take no map."""
        own = among(sorted(self.words), lambda words: bool(self.error(keys, {word: {} for word in words})))
        return record({word: self.discovered((*keys, word), {}) for word in own}) | map_of(rest)

    def feature(self, name: str) -> Json:
        return BOOLEAN if self.error(("features", name), {}) else either(BOOLEAN, MAP)

    def server(self) -> Json:
        keys = self.discovered(SERVER, {})["properties"]
        local = {"command": PROGRAM} | {key: keys[key] for key in LOCAL_KEYS}
        remote = {"url": URL} | {key: keys[key] for key in REMOTE_KEYS} | {"oauth": MAP, "auth": keys["auth"]}
        shared = {key: value for key, value in keys.items() if key not in local | remote}
        # It would wait for a server that is required, and it refuses a token in the file.
        shared |= {"required": BOOLEAN | {"examples": [False]}, "bearer_token": REFUSED}
        return variants(shared, {"url": record(remote, "url"), "command": record(local, "command")})

    def words_in_program(self) -> set[str]:
        """The words near its own list of a server's keys, where it lists the other keys too."""
        program = next(self.installation.folder.glob("node_modules/@openai/codex-*/vendor/*/bin/codex"))
        with program.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            middle = content.find(b"startup_timeout_ms startup_timeout_sec")
            near = content[max(middle - 8_000, 0) : middle + 13_000] if middle > 0 else b""
        words = re.findall(r"(?<= )[a-z]\w{1,80}", near.decode("latin-1"), re.ASCII)
        # The lists are sorted, and each runs into the next. So where the order breaks, a word may be two.
        joints = [
            words[at] for at in range(1, len(words) - 1) if sorted(words[at - 1 : at + 2]) != words[at - 1 : at + 2]
        ]
        halves = (half for word in joints for at in range(2, len(word) - 1) for half in (word[:at], word[at:]))
        return {word for word in [*words, *halves] if not word.startswith("_") and not word.endswith("_")}

    def read(self, keys: Keys, value: Any) -> Json:
        for depth, key in reversed(list(enumerate(keys))):
            value = BASES[keys[: depth + 1]] | value if keys[: depth + 1] in BASES else value
            value = [value] if isinstance(key, int) else {key: value}
        with self.written(HOME_CONFIG, value):
            answer: Json = self.channel.call("config/read", {})
        return answer

    def error(self, keys: Keys, value: Any) -> str:
        return str(self.read(keys, value).get("error", {}).get("message", ""))

    def discovered(self, keys: Keys, special: dict[Keys, Json]) -> Json:
        """The schema of the value at `keys`, by what Codex says that it expected there."""
        if keys in special:
            return special[keys]
        if not keys or keys == SERVER:
            return self.struct(keys, special)
        as_string, as_boolean = self.error(keys, "zork"), self.error(keys, True)
        expected = (as_boolean or as_string).partition("expected ")[2]
        if "unknown variant" in as_string:
            names = re.findall(r"`([^`]+)`", as_string.partition("expected")[2].partition("\nin `")[0])
            # The others are keys of a map with more settings.
            words = [name for name in names if not self.error(keys, name)]
            return one_of(*words) if words == names else either(one_of(*words), MAP)
        if expected.startswith("a sequence"):
            return list_of(self.discovered((*keys, 0), special))
        if expected.startswith(("struct", "a map")):
            return MAP if keys[-1] in NOT_ENTERED or len(keys) > DEEPEST else self.struct(keys, special)
        if expected.startswith(("a string", "path string")) or (
            not as_string and as_boolean and "untagged" not in as_boolean
        ):
            return STRING | ({"examples": [EXAMPLES[str(keys[-1])]]} if keys[-1] in EXAMPLES else {})
        if re.match(r"[iuf](\d+|size)|a nonzero", expected):
            return NUMBER
        return BOOLEAN if expected.startswith("a boolean") else ANY

    def struct(self, keys: Keys, special: dict[Keys, Json]) -> Json:
        prefix = "".join(f"{key}." for key in keys if isinstance(key, str))
        stranger = self.error(keys, {NAME: ABSURD})
        has_rest = f"in `{prefix}{NAME}" in stranger or (self.error(keys, {NAME: "a"}) == "" and stranger != "")
        if "unknown field" in stranger:
            names = re.findall(r"`([^`]+)`", stranger.partition("expected")[2].partition("\nin `")[0])
        elif has_rest:
            return map_of(self.discovered((*keys, NAME), special))
        elif stranger and "missing field" not in stranger:
            return MAP
        else:
            names = self.known_among(keys)
        properties = {name: self.discovered((*keys, name), special) for name in sorted(names)}
        base: Json = {}
        while missing := re.search(r"missing field `(\w+)`", self.error(keys, base)):
            if missing[1] not in properties or missing[1] in base:
                return MAP
            base[missing[1]] = sample(properties[missing[1]])
        return record(properties, *base) if properties else MAP

    def known_among(self, keys: Keys) -> list[str]:
        """The keys that it shows in the map, and the words that it does not ignore there."""
        shown: Any = self.read(keys, {}).get("config")
        for key in keys:
            shown = dict(children(shown)).get(key)
        known, as_empty = [str(key) for key, _ in children(shown)], self.error(keys, {})
        others = sorted(self.words - set(known))
        return known + among(others, lambda words: self.error(keys, dict.fromkeys(words, ABSURD)) != as_empty)


def among(words: list[str], has_one: Callable[[list[str]], bool]) -> list[str]:
    """Those that `has_one` finds, by halving."""
    if not words or not has_one(words):
        return []
    return (
        words
        if len(words) == 1
        else among(words[: len(words) // 2], has_one) + among(words[len(words) // 2 :], has_one)
    )
