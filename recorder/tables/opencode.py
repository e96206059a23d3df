"""OpenCode, as a server on the loopback interface of the recorder's own namespace."""

import json
import re
import urllib.error
import urllib.parse
import urllib.request
from functools import partial
from typing import Any

from recorder.agents.opencode import OpenCode
from recorder.case import Json
from recorder.session import execute
from recorder.tables.documents import Keys, children, missing_from
from recorder.tables.probe import SKIPPED, STOPS, Outcome, Probe, Subject
from recorder.tables.schemas import (
    ANY,
    BOOLEAN,
    MAP,
    PROGRAM,
    REFUSED,
    STRINGS,
    either,
    joined,
    list_of,
    map_of,
    record,
    resolved,
)

CONFIG, AGENT, COMMAND = "opencode.json", ".opencode/agents/helper.md", ".opencode/commands/helper.md"
# Keys of version 2 that this version translates, and keys of the terminal interface that it moves to tui.json.
TRANSLATED: dict[Keys, str] = {
    (): "agents commands snapshots media theme keybinds tui",
    ("compaction",): "keep buffer",
    ("experimental",): "subagent_depth",
    ("mcp",): "servers timeout",
}
TRANSLATED_IN_SERVERS = ("disabled", "codemode")


class OpenCodeProbe(Probe):
    agent = OpenCode()
    module = "opencode"

    def subjects(self) -> list[Subject]:
        def in_markdown(key: str, file: str) -> Subject:
            return Subject(key, file, partial(self.markdown, file, key), partial(self.frontmatter, key), is_slow=True)

        config = Subject("config", CONFIG, self.config, self.schema, {"mcp.*": "server"}, is_slow=True)
        return [config, in_markdown("agent", AGENT), in_markdown("command", COMMAND)]

    def frontmatter(self, key: str) -> Json:
        """What the map under `key` in opencode.json takes, less what the body gives."""
        schema: Json = self.schema()["properties"][key]["additionalProperties"]
        keys = {name: value for name, value in schema["properties"].items() if name != "template"}
        return schema | {"properties": keys | {"name": ANY}, "required": []}

    def connect(self) -> None:
        output = self.start("serve", "--port", "0").stdout
        assert output
        self.address = next(found[0] for line in output if (found := re.search(r"http://[\d.:]+", line.decode())))

    def loaded(self, file: str, document: Json) -> Any:
        """What it makes of the configuration, or `None` if it refuses it."""
        with self.written(file, document, in_new_folder=True) as folder:
            query = urllib.parse.urlencode({"directory": folder})
            try:
                with urllib.request.urlopen(f"{self.address}/config?{query}", timeout=120) as response:
                    return json.load(response)
            except urllib.error.HTTPError:
                return None

    def config(self, document: Json) -> Outcome:
        kept = self.loaded(CONFIG, document)
        if kept is None:
            return STOPS
        lost = {keys for keys in missing_from(kept, document) if not is_translated(keys)}
        for name, server in children(document.get("mcp")):
            # It keeps the switch alone of a server that it cannot read.
            if (
                children(server)
                and list(server) != ["enabled"]
                and "type" not in kept.get("mcp", {}).get(name, {"type": ""})
            ):
                lost.add(("mcp", name))
        return Outcome(lost=frozenset(lost))

    def markdown(self, file: str, key: str, document: Json) -> Outcome:
        kept = self.loaded(file, document)
        if kept is None:
            return STOPS
        found = list(kept[key].values())
        return Outcome(lost=frozenset(missing_from(found[0], document))) if found else SKIPPED

    def schema(self) -> Json:
        text = execute(self.installation.program(self.agent), ["generate"], self.layout, self.variables())
        definitions = json.JSONDecoder().raw_decode(text[text.index("{") :])[0]["components"]["schemas"]
        agent = definitions["AgentConfig"]
        # Other keys go to the model's provider, and a tool's name may be any.
        agent["open"] = True
        # It refuses this key of version 2.
        agent["properties"]["permissions"] = definitions["Config"]["properties"]["permissions"] = REFUSED
        agent["properties"]["color"]["anyOf"][0] |= {"format": "colour", "examples": ["#336699"]}
        provider = definitions["ProviderConfig"]["properties"]
        provider["options"]["open"] = True
        provider["models"]["additionalProperties"]["properties"]["variants"]["additionalProperties"]["open"] = True
        definitions["McpLocalConfig"]["properties"]["command"] = list_of(PROGRAM) | {"minItems": 1}
        definitions["McpOAuthConfig"]["open"] = True
        for name in ("McpLocalConfig", "McpRemoteConfig"):
            keys = definitions[name]["properties"]
            keys |= dict.fromkeys(TRANSLATED_IN_SERVERS, ANY) | {"timeout": either(keys["timeout"], MAP)}
        schema: Json = resolved(definitions["Config"], definitions)
        keys = schema["properties"]
        keys["agent"] = keys["mode"] = map_of(keys["agent"]["additionalProperties"])
        keys["mcp"] = record({}) | map_of(joined(keys["mcp"]["additionalProperties"]["anyOf"][:2]))
        keys["lsp"] = either(BOOLEAN, map_of(MAP | {"examples": [{"disabled": True}]}))
        keys["skills"] = either(keys["skills"], STRINGS)
        keys["model"] = either(keys["model"], MAP | {"examples": [{"providerID": "a", "model": "b"}]})
        for path, names in TRANSLATED.items():
            (keys[path[0]] if path else schema)["properties"] |= dict.fromkeys(names.split(), ANY)
        return schema


def is_translated(keys: Keys) -> bool:
    is_in_server = len(keys) == 3 and keys[0] == "mcp" and keys[2] in TRANSLATED_IN_SERVERS
    return is_in_server or keys[-1] in TRANSLATED.get(keys[:-1], "").split()
