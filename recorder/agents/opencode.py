"""OpenCode, through the Chat Completions API."""

import html
import json
from pathlib import Path

from recorder.agents.base import (
    Agent,
    Call,
    Launch,
    Reply,
    Session,
    chat_completion,
    first_match,
    named_files,
    skill_elements,
    strings,
)
from recorder.case import Json, Layout

SECTION = r"Instructions from: .*?(?=\n<mcp_instructions>|\nSkills provide specialized|\Z)"
FILE = r"Instructions from: ([^\n]*)\n(.*?)(?=\nInstructions from: |\Z)"


class OpenCode(Agent):
    name = "opencode"
    package = "opencode-ai"
    program = "opencode"

    def launch(self, layout: Layout, url: str, cache: Path) -> Launch:
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "models": {"m": {}},
            "options": {"baseURL": f"{url}/v1", "apiKey": "dummy"},
        }
        return Launch(
            ["run", "--title", "t", "-m", "mock/m", "hello"],
            {
                "OPENCODE_CONFIG_CONTENT": json.dumps({"provider": {"mock": provider}}),
                "OPENCODE_DISABLE_AUTOUPDATE": "1",
                "OPENCODE_DISABLE_MODELS_FETCH": "1",
                "npm_config_offline": "true",
            },
        )

    def reading(self, file: Path) -> Call:
        return Call("read", {"filePath": str(file)})

    def reply(self, path: str, request: Json, call: Call | None) -> Reply:
        return chat_completion(request, call)

    def sent(self, layout: Layout, session: Session) -> Json:
        texts = list(strings(session.requests[0]))
        results = (m["content"] for m in session.requests[-1]["messages"] if m["role"] == "tool")
        later = "\n".join(results).removesuffix("\n</system-reminder>")
        return {
            "skills": [
                {"name": name, "description": description}
                for name, description, location in skill_elements(texts)
                if layout.holds(html.unescape(location))
            ],
            "instructions": named_files(layout, FILE, first_match(SECTION, texts)),
            "later": named_files(layout, FILE, later),
        }
