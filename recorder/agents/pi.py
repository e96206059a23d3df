"""pi, through the Chat Completions API."""

import html
from pathlib import Path

from recorder.agents.base import (
    Agent,
    Call,
    Launch,
    Reply,
    Session,
    chat_completion,
    named_files,
    skill_elements,
    strings,
)
from recorder.case import Json, Layout, save

FILE = r'<project_instructions path="([^\n]*)">\n(.*?)\n</project_instructions>'


class Pi(Agent):
    name = "pi"
    package = "@earendil-works/pi-coding-agent"
    program = "pi"

    def launch(self, layout: Layout, url: str, cache: Path) -> Launch:
        folder = Path(layout.variables.get("PI_CODING_AGENT_DIR", layout.home / ".pi" / "agent"))
        folder.mkdir(parents=True, exist_ok=True)
        provider = {"baseUrl": f"{url}/v1", "api": "openai-completions", "apiKey": "dummy", "models": [{"id": "m"}]}
        save(folder / "models.json", {"providers": {"mock": provider}})
        return Launch(["--approve", "--provider", "mock", "--model", "m", "-p", "hello"], {"PI_OFFLINE": "1"})

    def reading(self, file: Path) -> Call:
        return Call("read", {"path": str(file)})

    def reply(self, path: str, request: Json, call: Call | None) -> Reply:
        return chat_completion(request, call)

    def sent(self, layout: Layout, session: Session) -> Json:
        texts = list(strings(session.requests[0]))
        results = (m["content"] for m in session.requests[-1]["messages"] if m["role"] == "tool")
        return {
            "skills": [
                {"name": html.unescape(name), "description": description}
                for name, description, _ in skill_elements(texts)
            ],
            "instructions": [file for file in named_files(layout, FILE, "\n".join(texts)) if file["text"]],
            "later": named_files(layout, FILE, "\n".join(strings(list(results)))),
        }
