"""Copilot CLI, as a server. It has no schema for these files, so their keys are listed here."""

import json

from recorder.agents.copilot import Copilot
from recorder.case import Json, load
from recorder.tables.documents import Keys, children, text_of
from recorder.tables.probe import SKIPPED, Channel, Outcome, Probe, Subject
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
    resolved,
    variants,
)

HOOKS, SERVERS, AGENT = ".github/hooks/hooks.json", ".github/mcp.json", ".github/agents/helper.agent.md"
# Claude Code's names, of which it knows some.
MORE_EVENTS = "Stop UserPromptSubmit PostCompact Setup"

SHELL = {"bash": PROGRAM, "powershell": PROGRAM, "command": PROGRAM}
HANDLERS = {
    "type=http": record(
        {"type": one_of("http"), "url": URL | {"examples": ["https://127.0.0.1:9/"]}}
        | {"headers": map_of(STRING), "allowedEnvVars": STRINGS},
        "type",
        "url",
    ),
    "type=prompt": record({"type": one_of("prompt"), "prompt": STRING}, "type", "prompt"),
    "exec": record({"exec": PROGRAM, "args": STRINGS}, "exec"),
    "powershell": record(SHELL, "powershell"),
    "command": record(SHELL, "command"),
    "bash": record(SHELL, "bash"),
}
SHARED = {
    "type": one_of("command", "http", "prompt"),
    "matcher": STRING,
    "cwd": STRING,
    "env": map_of(STRING),
    "timeoutSec": NUMBER,
    "timeout": NUMBER,
}
HANDLER = variants(SHARED, HANDLERS)
GROUP = record({"hooks": list_of(HANDLER) | {"examples": [[{"bash": "true"}]]}}, "hooks")
ITEMS = list_of(variants(SHARED, {"hooks": GROUP} | HANDLERS))

NAMES = either(STRING, STRINGS)
POLICY = one_of("preferred", "required")
AGENT_KEYS = {
    "name": STRING,
    "description": STRING,
    "tools": NAMES,
    "model": NAMES,
    "models": NAMES,
    "model-policy": POLICY,
    "modelPolicy": POLICY,
    "reasoning-effort": STRING | {"examples": ["low"]},
    "reasoningEffort": STRING | {"examples": ["low"]},
    "user-invocable": BOOLEAN,
    "disable-model-invocation": BOOLEAN,
    "infer": BOOLEAN,
    "target": one_of("vscode", "github-copilot") | {"examples": ["github-copilot"]},
    "hooks": MAP,
    "argument-hint": STRING,
    "agents": NAMES,
    "handoffs": list_of(ANY),
    "advancedOptions": ANY,
    "skills": either(STRINGS, STRING),
    "github": MAP,
    "deferred-tool-loading": BOOLEAN,
    "strict-tools-list": BOOLEAN,
    "include-custom-instructions": BOOLEAN,
    "metadata": MAP,
}


class CopilotProbe(Probe):
    agent = Copilot()
    module = "copilot"

    def subjects(self) -> list[Subject]:
        hooks = {"hooks.*": "event", "hooks.*.[]": "hook"}
        agent = record(AGENT_KEYS | {"mcp-servers": map_of(self.server("tools", "args"))}, "description")
        return [
            Subject("hooks", HOOKS, self.hooks, self.hooks_schema, hooks),
            Subject("mcp", SERVERS, self.servers, self.servers_schema, {"mcpServers.*": "server"}),
            Subject("agent", AGENT, self.custom_agent, lambda: agent, {"": "agent"}, if_accepted="documented"),
        ]

    def connect(self) -> None:
        config = self.layout.home / ".copilot" / "config.json"
        config.parent.mkdir()
        config.write_text(json.dumps({"trustedFolders": [str(self.layout.project)]}), encoding="utf-8")
        self.channel = Channel(self.start("--headless", "--stdio", "--no-auto-update"), has_headers=True)
        self.channel.call("ping", {})
        self.answers: dict[str, Json] = {}

    def discovered_hooks(self, document: Json) -> Json:
        if (question := self.rewrite(text_of(HOOKS, document))) not in self.answers:
            with self.written(HOOKS, document) as folder:
                self.answers[question] = self.channel.call("hooks.discover", {"projectPaths": [str(folder)]})
        return self.answers[question]

    def knows(self, event: str | int) -> bool:
        return bool(self.discovered_hooks({"hooks": {event: [{"bash": "true"}]}})["hooks"])

    def hooks(self, document: Json) -> Outcome:
        errors = self.discovered_hooks(document)["errors"]
        if any(error.startswith("Invalid hook configuration") for error in errors):
            return SKIPPED
        lost: set[Keys] = set()
        for event, items in children(document.get("hooks")):
            if not (isinstance(items, list) and self.knows(event)):
                lost.add(("hooks", event))
                continue
            # Its list of hooks does not say which is which, so each is tried alone.
            gone = [
                at for at, item in children(items) if not self.discovered_hooks({"hooks": {event: [item]}})["hooks"]
            ]
            lost |= {("hooks", event, at) for at in gone}
        return Outcome(lost=frozenset(lost))

    def servers(self, document: Json) -> Outcome:
        above: Keys = ("mcpServers",) if "mcpServers" in document else ()
        servers = document.get("mcpServers", document)
        if isinstance(servers, dict):
            marked = servers | {"mark": {"command": "true"}}
            document = document | {"mcpServers": marked} if above else marked
        with self.written(SERVERS, document) as folder:
            found = self.channel.call("mcp.discover", {"workingDirectory": str(folder)})["servers"]
        names = {server["name"] for server in found}
        if "mark" not in names:
            return SKIPPED
        return Outcome(lost=frozenset((*above, name) for name in servers if name not in names))

    def custom_agent(self, document: Json) -> Outcome:
        with self.written(AGENT, document) as folder:
            agents = self.channel.call("agents.discover", {"projectPaths": [str(folder)]})["agents"]
        return Outcome() if agents else SKIPPED

    def definition(self, name: str) -> Json:
        """From the description of its API, which it unpacks on its first start."""
        version = self.installation.version(self.agent)
        api = load(next(self.installation.folder.glob(f"cache/copilot/pkg/*/{version}/schemas/api.schema.json")))
        schema: Json = resolved(api["definitions"][name], api["definitions"])
        return schema

    def hooks_schema(self) -> Json:
        own = sorted(self.definition("HookType")["enum"], key=lambda name: name != "sessionStart")
        names = [*own, *(name[0].upper() + name[1:] for name in own), *MORE_EVENTS.split()]
        # A title keeps the events that read `matcher` apart from the others.
        events = record({name: ITEMS | {"title": str("Tool" in name)} for name in names if self.knows(name)})
        version = {"type": "integer", "minimum": 1, "maximum": 1}
        return record({"version": version, "disableAllHooks": BOOLEAN, "hooks": events}, "hooks")

    def servers_schema(self) -> Json:
        servers = map_of(self.server())
        wrapped = record({"mcpServers": servers}, "mcpServers")
        return variants({}, {"mcpServers": wrapped, "*": record({}) | servers | {"entry": "server"}})

    def server(self, *needed: str) -> Json:
        """`needed` are keys that a sound one has beyond its program or its address."""
        local, remote = (self.definition(f"McpServerConfig{name}")["properties"] for name in ("Stdio", "Http"))
        shared = {key: value for key, value in local.items() if key in remote and not key.startswith("source")}
        shared["type"] = one_of("local", "stdio", "http", "sse", "streamable-http")
        local = {key: value for key, value in local.items() if key not in remote} | {"command": PROGRAM}
        remote = {key: value for key, value in remote.items() if key not in shared and not key.startswith("source")}

        def variant(keys: Json, *own: str) -> Json:
            every = keys | {key: shared[key] for key in needed if key in shared}
            return record(every, *own, *(key for key in needed if key in every))

        kinds = [("local stdio", local, "command"), ("http sse streamable-http", remote, "url")]
        typed = {
            f"type={name}": variant(keys | {"type": one_of(name)}, "type", key)
            for names, keys, key in kinds
            for name in names.split()
        }
        return variants(shared, typed | {"url": variant(remote, "url"), "command": variant(local, "command")})
