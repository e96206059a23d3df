"""Codex CLI, through the Responses API."""

import json
import re
from pathlib import Path

from recorder.agents.base import (
    Agent,
    Call,
    Launch,
    Reply,
    Session,
    event_stream,
    first_match,
    strings,
)
from recorder.case import Json, Layout

ROOT_ALIAS = re.compile(r"^- `(r\d+)` = `(.*)`$", re.MULTILINE)
SKILL = re.compile(r"^- (.*?): (?:(.*) )?\(file: (.*)\)$", re.MULTILINE)


class Codex(Agent):
    name = "codex"
    package = "@openai/codex"
    program = "codex"

    def launch(self, layout: Layout, url: str, cache: Path) -> Launch:
        config = Path(layout.variables.get("CODEX_HOME", layout.home / ".codex")) / "config.toml"
        config.parent.mkdir(parents=True, exist_ok=True)
        own = config.read_text(encoding="utf-8") if config.exists() else ""
        if "trust_level" not in own:
            trust = f'\n[projects.{json.dumps(str(layout.repository))}]\ntrust_level = "trusted"\n'
            config.write_text(own + trust, encoding="utf-8")
        provider = f'{{name = "mock", base_url = "{url}/v1", env_key = "OPENAI_API_KEY"}}'
        settings = ["-c", 'model_provider="mock"', "-c", f"model_providers.mock={provider}"]
        return Launch(["exec", *settings, "hello"], {"OPENAI_API_KEY": "dummy"})

    def is_turn(self, request: Json) -> bool:
        return "input" in request

    def reply(self, path: str, request: Json, call: Call | None) -> Reply:
        content = [{"type": "output_text", "text": "ok"}]
        item: Json = {"type": "message", "role": "assistant", "id": "m", "content": content}
        if call:
            namespace, _, name = call.tool.rpartition(".")
            item = {"call_id": f"call{len(request['input'])}", "name": name}
            if namespace:
                item["namespace"] = namespace
            if isinstance(call.arguments, str):
                item |= {"type": "custom_tool_call", "input": call.arguments}
            else:
                item |= {"type": "function_call", "arguments": json.dumps(call.arguments)}
        return event_stream(
            [
                {"type": "response.created", "response": {"id": "r"}},
                {"type": "response.output_item.done", "item": item},
                {"type": "response.completed", "response": {"id": "r"}},
            ]
        )

    def sent(self, layout: Layout, session: Session) -> Json:
        texts = list(strings(session.requests[0]))
        listing = first_match(r"\A<skills_instructions>.*", texts)
        roots = dict(ROOT_ALIAS.findall(listing))
        skills = []
        for name, description, path in SKILL.findall(listing):
            alias, _, rest = path.partition("/")
            if "/.system/" not in f"{roots.get(alias, alias)}/{rest}":
                skills.append({"name": name, "description": description})
        message = first_match(r"\A# AGENTS\.md instructions.*", texts)
        blocks = re.findall(r"<INSTRUCTIONS>\n(.*)\n</INSTRUCTIONS>", message, re.DOTALL)
        return {"skills": skills, "instructions": [{"path": None, "text": b} for b in blocks]}
