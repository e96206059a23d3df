"""Claude Code, which answers control requests between turns."""

import json
from typing import Any

from recorder.agents.base import strings
from recorder.agents.claude_code import ClaudeCode
from recorder.case import Json, unpack
from recorder.session import execute, mock_model
from recorder.tables.documents import missing_from
from recorder.tables.probe import SKIPPED, Channel, Outcome, Probe, Subject
from recorder.tables.schemas import (
    ADDRESS,
    ANY,
    BOOLEAN,
    MAP,
    NUMBER,
    PROGRAM,
    STRING,
    STRINGS,
    map_of,
    one_of,
    record,
    variants,
)

SETTINGS, SERVERS = ".claude/settings.json", ".mcp.json"
PLUGIN = "kit"
LANGUAGE_SERVERS = f"{PLUGIN}/.lsp.json"
MANIFEST = {f"{PLUGIN}/.claude-plugin/plugin.json": json.dumps({"name": PLUGIN})}
HOOKS = {"hooks.*": "event", "hooks.*.[]": "hook", "hooks.*.[].hooks.[]": "hook"}
# It is there in every document, so that a file that sets nothing else is seen to load.
MARK: Json = {"companyAnnouncements": []}
HOOK_MARK: Json = {"Elicitation": []}

REMOTE = {"url": STRING | {"examples": [ADDRESS]}, "headers": map_of(STRING), "headersHelper": STRING}
TRANSPORTS = ("stdio", "http", "streamable-http", "ws", "sse")
SERVER = variants(
    {"type": one_of(*TRANSPORTS), "timeout": NUMBER, "alwaysLoad": BOOLEAN},
    {
        f"type={name}": record(
            {"type": one_of(name)} | REMOTE | ({} if name == "ws" else {"oauth": MAP}), "type", "url"
        )
        for name in TRANSPORTS[1:]
    }
    | {"*": record({"command": PROGRAM, "args": STRINGS, "env": map_of(STRING), "cwd": ANY}, "command")},
)
LANGUAGE_SERVER = record(
    {
        "command": PROGRAM,
        "extensionToLanguage": map_of(STRING) | {"examples": [{".a": "a"}], "key": ".b"},
        "args": STRINGS,
        "transport": one_of("stdio", "socket"),
        "env": map_of(STRING),
        "initializationOptions": ANY,
        "settings": ANY,
        "workspaceFolder": STRING,
        "startupTimeout": NUMBER,
        "shutdownTimeout": NUMBER,
        "requestTimeout": NUMBER,
        "restartOnCrash": BOOLEAN,
        "maxRestarts": NUMBER,
        "diagnostics": BOOLEAN,
    },
    "command",
    "extensionToLanguage",
)


class ClaudeCodeProbe(Probe):
    agent = ClaudeCode()
    module = "claude_code"

    def subjects(self) -> list[Subject]:
        rules = {f"permissions.{name}.[]": "rule" for name in ("allow", "ask", "deny")}
        servers = record({"mcpServers": map_of(SERVER)})
        return [
            Subject("settings", SETTINGS, self.settings, self.schema, HOOKS | rules),
            Subject("mcp", SERVERS, self.servers, lambda: servers, {"mcpServers.*": "server"}),
            Subject("lsp", LANGUAGE_SERVERS, self.language_servers, lambda: map_of(LANGUAGE_SERVER), beside=MANIFEST),
        ]

    def connect(self) -> None:
        unpack(MANIFEST, self.layout.project)
        streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
        self.channel = Channel(self.start("-p", *streams, "--plugin-dir", PLUGIN))
        self.ask("initialize")

    def ask(self, subject: str) -> Any:
        self.channel.send({"type": "control_request", "request_id": "r", "request": {"subtype": subject}})
        while (message := self.channel.receive()).get("type") != "control_response":
            pass
        return message["response"]["response"]

    def settings(self, document: Json) -> Outcome:
        hooks = document.get("hooks")
        marked = MARK | document | ({"hooks": HOOK_MARK | hooks} if isinstance(hooks, dict) else {})
        with self.written(SETTINGS, marked):
            sources = self.ask("get_settings")["sources"]
        kept = next((source["settings"] for source in sources if source["source"] == "projectSettings"), None)
        return SKIPPED if kept is None else Outcome(lost=frozenset(missing_from(kept, document)))

    def servers(self, document: Json) -> Outcome:
        servers = document.get("mcpServers", {})
        marked = servers | {"mark": {"command": "true"}} if isinstance(servers, dict) else servers
        with self.written(SERVERS, document | {"mcpServers": marked}):
            names = {server["name"] for server in self.ask("reload_plugins")["mcpServers"]}
        if "mark" not in names:
            return SKIPPED
        return Outcome(lost=frozenset(("mcpServers", name) for name in servers if name not in names))

    def language_servers(self, document: Json) -> Outcome:
        with self.written(LANGUAGE_SERVERS, document):
            return SKIPPED if self.ask("reload_plugins")["error_count"] else Outcome()

    def schema(self) -> Json:
        """The schema that one of its skills sends to the model, with what its loader takes besides."""
        with mock_model(self.agent, []) as (url, requests):
            variables = self.agent.launch(self.layout, url, self.installation.folder).variables
            execute(self.installation.program(self.agent), ["-p", "/update-config hello"], self.layout, variables)
        heading = "Full Settings JSON Schema"
        text = next(text for text in strings(requests[0]) if heading in text).partition(heading)[2]
        schema: Json = json.JSONDecoder().raw_decode(text[text.index("{") :])[0]
        keys = schema["properties"]
        permissions = keys["permissions"]["properties"]
        permissions["defaultMode"]["enum"].append("manual")
        for name in ("allow", "ask", "deny"):
            permissions[name]["items"] = STRING | {"examples": ["Read"]}
        keys["theme"] = keys["theme"]["anyOf"][0] | {"prefixes": ["custom:"]}
        keys["hooks"] = events(keys["hooks"])
        return schema


def events(schema: Json) -> Json:
    """With each event as a key, and `Stop` first, since others are described as like it."""
    names = sorted(schema["propertyNames"]["enum"], key=lambda name: name != "Stop")
    return record(dict.fromkeys(names, schema["additionalProperties"]))
