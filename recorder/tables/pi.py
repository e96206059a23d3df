"""pi. It checks no setting as it reads the file, so each question takes a whole run."""

from pathlib import Path
from typing import Any

from recorder.agents.pi import Pi
from recorder.case import Json, load
from recorder.session import converse
from recorder.tables.documents import Keys, children
from recorder.tables.probe import SKIPPED, STOPS, Channel, Outcome, Probe, Subject
from recorder.tables.schemas import ANY, PROGRAM, URL, map_of, record, resolved, variants

SETTINGS, SERVERS = ".pi/settings.json", ".pi/mcp.json"


class PiProbe(Probe):
    agent = Pi()
    module = "pi"

    def subjects(self) -> list[Subject]:
        return [
            Subject("settings", SETTINGS, self.settings, lambda: self.schema("settings"), is_slow=True),
            Subject("servers", SERVERS, self.servers, self.servers_schema, {"mcpServers.*": "server"}),
        ]

    @property
    def package(self) -> Path:
        return self.installation.folder / "node_modules" / self.agent.package

    def connect(self) -> None:
        self.loader = Channel(self.start(str(Path(__file__).with_suffix(".mjs")), str(self.package), program="node"))

    def settings(self, document: Json) -> Outcome:
        with self.written(SETTINGS, document):
            session = converse(self.installation, self.agent, self.layout)
        # With no tools, its request does not count as a turn. It prints the reply all the same.
        if "ok" not in session.output.splitlines():
            return STOPS
        return SKIPPED if "Invalid settings file" in session.output else Outcome()

    def servers(self, document: Json) -> Outcome:
        with self.written(SERVERS, document) as folder:
            loaded = self.loader.call("servers", {"cwd": str(folder)})
        errors = [error.partition(": ")[2] for error in loaded["errors"]]
        lost: set[Keys] = {(key,) for key in document if any(error.startswith(f"{key} ") for error in errors)}
        if len(errors) > len(lost) + sum("server " in error for error in errors):
            return SKIPPED
        lost |= {
            ("mcpServers", name) for name, _ in children(document.get("mcpServers")) if name not in loaded["names"]
        }
        return Outcome(lost=frozenset(lost))

    def schema(self, name: str) -> Json:
        own = load(self.package / "schemas" / f"{name}.schema.json")
        schema: Json = plain(resolved(own, own["$defs"]))
        return schema

    def servers_schema(self) -> Json:
        schema = self.schema("mcp")
        local, remote, override = (
            one["properties"] for one in schema["properties"]["mcpServers"]["additionalProperties"]["anyOf"]
        )
        shared = {key: value for key, value in local.items() if key in remote and key != "type"}
        ways = {
            "url": record(remote | {"url": URL, "auth": ANY, "oauth": ANY}, "url"),
            "command": record(local | {"command": PROGRAM}, "command"),
        }
        assert override.keys() <= shared.keys()
        schema["properties"]["mcpServers"] = map_of(variants(shared, ways))
        return schema


def plain(schema: Any) -> Any:
    """With a type for each constant, one schema for the values of a map, and sound timeouts."""
    if isinstance(schema, list):
        return [plain(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    schema = {key: plain(value) for key, value in schema.items() if key != "examples"}
    for key in [key for key in schema.get("properties", {}) if key.lower().endswith("timeoutms")]:
        # The mock does not answer within the least of them.
        schema["properties"][key]["examples"] = [60_000]
    if isinstance(schema.get("const"), str) or ("enum" in schema and "type" not in schema):
        schema["type"] = "string"
    for value in schema.get("patternProperties", {}).values():
        schema["additionalProperties"] = value
    return schema
