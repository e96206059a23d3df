"""Qwen Code. It grew from Gemini CLI, and is asked in the same way."""

from pathlib import Path

from recorder.agents.qwen import Qwen
from recorder.case import Json
from recorder.tables.claude_code import HOOKS
from recorder.tables.gemini import FOLDER, GeminiProbe, converted
from recorder.tables.probe import SKIPPED, Channel, Outcome, Subject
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

# Its sessions use the keys below these, so only they are tried one by one.
ENTERED = {"context", "permissions", "skills", "mcp", "tools", "model"}
HANDLER = variants(
    {"type": one_of("command", "http", "prompt"), "timeout": NUMBER}
    | dict.fromkeys(("name", "description", "statusMessage"), ANY),
    {
        "type=command": record({"type": one_of("command"), "command": PROGRAM}, "type", "command") | {"open": True},
        "type=http": record({"type": one_of("http"), "url": URL}, "type", "url") | {"open": True},
        "type=prompt": record({"type": one_of("prompt"), "prompt": STRING}, "type", "prompt") | {"open": True},
    },
)
GROUPS = list_of(record({"matcher": STRING, "sequential": ANY, "hooks": list_of(HANDLER) | {"minItems": 1}}, "hooks"))
LOCAL = {"command": PROGRAM, "args": STRINGS, "env": map_of(STRING), "cwd": FOLDER}
SERVER = variants(
    {"headers": map_of(STRING), "trust": BOOLEAN, "alwaysLoadTools": BOOLEAN, "description": STRING}
    | dict.fromkeys(("timeout", "discoveryTimeoutMs"), NUMBER)
    | dict.fromkeys(("includeTools", "excludeTools"), STRINGS)
    | dict.fromkeys(("type", "tcp", "oauth", "authProviderType", "targetAudience", "targetServiceAccount"), ANY)
    | {"versionNegotiation": ANY},
    {key: record({key: URL}, key) for key in ("httpUrl", "url")} | {"command": record(LOCAL, "command")},
)


class QwenProbe(GeminiProbe):
    agent = Qwen()
    module = "qwen"
    file = ".qwen/settings.json"

    def subjects(self) -> list[Subject]:
        entries = HOOKS | {"mcpServers.*": "server"}
        return [Subject("settings", self.file, self.settings, self.schema, entries, is_slow=True)]

    def connect(self) -> None:
        chunks = self.installation.folder / "node_modules" / self.agent.package / "chunks"
        self.loaders = Channel(self.start(str(Path(__file__).with_suffix(".mjs")), str(chunks), program="node"))
        self.sessions = Channel(self.start("--acp", "--auth-type", "openai"))
        self.sessions.call("initialize", {"protocolVersion": 1, "clientCapabilities": {}})

    def settings(self, document: Json) -> Outcome:
        # Whoever first reads a file that does not parse empties it.
        with self.written(self.file, document, in_new_folder=True) as folder:
            self.loaders.call("settings", {"cwd": str(folder)})
            is_emptied = (folder / f"{self.file}.corrupted").exists()
        return SKIPPED if is_emptied else super().settings(document)

    def schema(self) -> Json:
        own = self.loaders.call("schema", {})
        keys = {key: described(key, setting) for key, setting in own["settings"].items()}
        keys["hooks"] = record(dict.fromkeys(self.loaders.call("events", {}), GROUPS)) | {"stranger": []}
        keys["hooks"]["properties"] |= dict.fromkeys(("enabled", "disabled", "notifications"), ANY)
        keys["mcpServers"] = map_of(SERVER)
        keys["context"]["properties"] |= {"fileName": either(STRING, STRINGS), "includeDirectories": list_of(FOLDER)}
        keys["permissions"]["properties"] |= dict.fromkeys(("allow", "ask", "deny"), STRINGS)
        keys["tools"]["properties"] |= dict.fromkeys(("core", "allowed", "exclude"), STRINGS)
        for path in [*own["only_at_home"], *own["renamed"], "tools.sandbox"]:
            *sections, key = path.split(".")
            group = record(keys)
            for section in sections:
                group = group.get("properties", {}).get(section, {})
            group.get("properties", {})[key] = ANY
        # In a file without `$version` it still translates the keys of its first format.
        for key in ["$schema", "$version", *own["translated"]]:
            keys[key] = either(keys[key], STRING) if key == "model" else keys.get(key, ANY)
        return record(keys)


def described(key: str, setting: Json) -> Json:
    """Outside `ENTERED` only the names of keys are taken."""
    if key in ENTERED:
        return converted(setting, {})
    if setting["type"] != "object":
        return ANY
    return record(dict.fromkeys(setting["properties"], ANY)) | {"open": True} if "properties" in setting else MAP
