"""Gemini CLI. A new session shows whether it starts, and its own loaders show what is left out."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from recorder.agents.base import Agent
from recorder.agents.gemini import Gemini
from recorder.case import Json
from recorder.tables.claude_code import HOOKS
from recorder.tables.documents import Keys, children
from recorder.tables.probe import SKIPPED, STOPS, Channel, Outcome, Probe, Subject
from recorder.tables.schemas import (
    ANY,
    BOOLEAN,
    MAP,
    NUMBER,
    PROGRAM,
    STRING,
    STRINGS,
    URL,
    either,
    list_of,
    map_of,
    one_of,
    record,
    variants,
)

SETTINGS, AGENT, COMMAND = ".gemini/settings.json", ".gemini/agents/helper.md", ".gemini/commands/label.toml"
# Hundreds of keys that few people set.
NOT_ENTERED = {"customThemes", "modelConfigs", "admin", "contextManagement"}
# Earlier names that it still translates.
TRANSLATED = {
    "general": "disableAutoUpdate disableUpdateNag",
    "ui.accessibility": "disableLoadingPhrases",
    "context.fileFiltering": "disableFuzzySearch",
    "tools": "approvalMode",
    "experimental": "codebaseInvestigatorSettings cliHelpAgentSettings plan",
    "hooks": "enabled disabled notifications",
    "": "$schema",
}

HANDLER = record(
    {"type": one_of("command"), "command": PROGRAM, "name": STRING, "description": STRING}
    | {"timeout": NUMBER, "env": ANY},
    "type",
    "command",
)
HANDLERS = list_of(HANDLER) | {"minItems": 1}
GROUPS = list_of(record({"matcher": STRING, "sequential": ANY, "hooks": HANDLERS}, "hooks"))
AGENT_SERVER = record(
    dict.fromkeys(("command", "cwd", "url", "http_url", "tcp", "description"), STRING)
    | dict.fromkeys(("args", "include_tools", "exclude_tools"), STRINGS)
    | dict.fromkeys(("env", "headers"), map_of(STRING))
    | {"type": one_of("sse", "http"), "timeout": NUMBER, "trust": BOOLEAN, "auth": ANY}
)
FOLDER = STRING | {"examples": ["."]}
SLUG = STRING | {"format": "slug"}


class GeminiProbe(Probe):
    agent: ClassVar[Agent] = Gemini()
    module = "gemini"
    file = SETTINGS

    def subjects(self) -> list[Subject]:
        command = record({"prompt": STRING, "description": STRING}, "prompt")
        return [
            Subject("settings", SETTINGS, self.settings, self.schema, HOOKS | {"mcpServers.*": "server"}, is_slow=True),
            Subject("agent", AGENT, lambda it: self.counted("agents", AGENT, it), self.agent_schema, {"": "agent"}),
            Subject(
                "command", COMMAND, lambda it: self.counted("commands", COMMAND, it), lambda: command, {"": "command"}
            ),
        ]

    def connect(self) -> None:
        bundle = self.installation.folder / "node_modules" / self.agent.package / "bundle"
        self.loaders = Channel(self.start(str(Path(__file__).with_suffix(".mjs")), str(bundle), program="node"))
        self.sessions = Channel(self.start("--acp"))
        self.sessions.call("initialize", {"protocolVersion": 1, "clientCapabilities": {}})

    def counted(self, loader: str, file: str, document: Json) -> Outcome:
        with self.written(file, document, in_new_folder=True) as folder:
            return Outcome() if self.loaders.call(loader, {"cwd": str(folder)}) else SKIPPED

    def settings(self, document: Json) -> Outcome:
        with self.written(self.file, document, in_new_folder=True) as folder:
            if not self.starts(folder):
                return STOPS
            loaded = self.loaders.call("settings", {"cwd": str(folder)})
        servers = document.get("mcpServers") if isinstance(document.get("mcpServers"), dict) else {}
        lost: set[Keys] = {("mcpServers", name) for name, _ in children(servers) if name not in loaded["servers"]}
        lost.update(self.lost_hooks(document.get("hooks"), loaded["handlers"]))
        return Outcome(lost=frozenset(lost), doubted=frozenset(doubted("\n".join(loaded["errors"]))))

    def starts(self, folder: Path) -> bool:
        try:
            return "error" not in self.sessions.call("session/new", {"cwd": str(folder), "mcpServers": []})
        except (EOFError, BrokenPipeError):
            # An earlier session may have ended it, so the question is put once more, to a new process.
            self.connect()
            return "error" not in self.sessions.call("session/new", {"cwd": str(folder), "mcpServers": []})

    def lost_hooks(self, hooks: object, loaded: list[list[str | int]]) -> Iterator[Keys]:
        events = self.loaders.call("events", {})
        for event, groups in children(hooks if isinstance(hooks, dict) else {}):
            if event not in TRANSLATED["hooks"].split() and (event not in events or not isinstance(groups, list)):
                yield ("hooks", event)
            for at, group in children(groups if event in events else []):
                handlers = group.get("hooks") if isinstance(group, dict) else None
                if not isinstance(handlers, list):
                    yield ("hooks", event, at)
                gone = [index for index, _ in children(handlers) if [event, at, index] not in loaded]
                yield from (("hooks", event, at, "hooks", index) for index in gone)

    def schema(self) -> Json:
        own = self.loaders.call("schema", {})
        schema = converted({"type": "object", "properties": own["settings"]}, own["definitions"])
        keys = schema["properties"]
        keys["hooks"] = record(dict.fromkeys(self.loaders.call("events", {}), GROUPS)) | {"stranger": []}
        keys["telemetry"]["properties"]["target"] = one_of("local", "gcp")
        keys["context"]["properties"]["includeDirectories"] = list_of(FOLDER)
        keys["security"]["properties"]["auth"]["properties"]["selectedType"] = STRING | {"examples": ["gemini-api-key"]}
        keys["telemetry"] = either(keys["telemetry"], BOOLEAN)
        server = keys["mcpServers"]["additionalProperties"]["properties"]
        local = {"command": PROGRAM, "args": server["args"], "env": server["env"], "cwd": FOLDER}
        ways = {key: record({key: URL}, key) for key in ("httpUrl", "url")} | {"command": record(local, "command")}
        shared = {key: value for key, value in server.items() if key not in ways | local}
        keys["mcpServers"] = map_of(variants(shared, ways))
        for path, names in TRANSLATED.items():
            group = schema
            for key in filter(None, path.split(".")):
                group = group["properties"][key]
            group["properties"] |= dict.fromkeys(names.split(), ANY)
        return schema

    def agent_schema(self) -> Json:
        tool = one_of(*self.loaders.call("schema", {})["tools"], "*") | {"prefixes": ["mcp_", "discovered_tool_"]}
        local = {"kind": one_of("local"), "description": STRING, "tools": list_of(tool), "model": STRING}
        local |= dict.fromkeys(("temperature", "max_turns", "timeout_mins"), NUMBER)
        remote = {"kind": one_of("remote"), "description": STRING, "auth": ANY, "name": SLUG}
        cards = {"agent_card_url": URL, "agent_card_json": STRING | {"examples": ["{}"]}}
        ways = {key: record(remote | {key: card}, "name", key) for key, card in cards.items()}
        usual = record(local | {"name": SLUG, "mcp_servers": map_of(AGENT_SERVER)}, "name", "description")
        return variants({"name": SLUG, "display_name": STRING}, ways | {"*": usual})


def doubted(report: str) -> Iterator[Keys]:
    for path, problem in re.findall(r"^Error in: (.*)\n(.*)", report, re.MULTILINE):
        keys = tuple(int(index) if index else name for index, name in re.findall(r"\[(\d+)\]|([^.[]+)", path))
        unknown = re.findall(r"'(.*?)'", problem) if "Unrecognized key" in problem else []
        yield from [(*keys, key) for key in unknown] or [keys]


def converted(setting: Json, definitions: Json) -> Json:
    """One of its own descriptions of a setting, as JSON Schema."""
    if setting.get("ref") in definitions:
        definition: Json = definitions[setting["ref"]]
        return definition
    match setting["type"]:
        case "enum":
            return one_of(*(option["value"] for option in setting["options"]))
        case "array":
            return list_of(converted(setting["items"], definitions) if "items" in setting else ANY)
        case "object":
            keys = {
                key: MAP if key in NOT_ENTERED and child["type"] == "object" else converted(child, definitions)
                for key, child in setting.get("properties", {}).items()
            }
            rest = setting.get("additionalProperties")
            return record(keys) | (map_of(converted(rest, definitions)) if rest else {})
        case name:
            return {"type": name} | ({"minimum": setting["minimum"]} if "minimum" in setting else {})
