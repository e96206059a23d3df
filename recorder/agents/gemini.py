"""Gemini CLI, through the Gemini API."""

import json
from pathlib import Path

from recorder.agents.base import (
    Agent,
    Call,
    Launch,
    Reply,
    Session,
    event_stream,
    first_match,
    named_files,
    skill_elements,
    strings,
)
from recorder.case import Json, Layout, load, save

SECTION = r"<loaded_context>\n.*?</loaded_context>"
FILE = r"--- Context from: ([^\n]*) ---\n(.*?)\n--- End of Context from: \1 ---"


class Gemini(Agent):
    name = "gemini"
    package = "@google/gemini-cli"
    program = "gemini"

    def launch(self, layout: Layout, url: str, cache: Path) -> Launch:
        home = Path(layout.variables.get("GEMINI_CLI_HOME", layout.home))
        path = home / ".gemini" / "settings.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        settings = load(path) if path.exists() else {}
        settings["security"] = {"auth": {"selectedType": "gemini-api-key"}}
        settings["privacy"] = {"usageStatisticsEnabled": False}
        save(path, settings)
        return Launch(
            ["-m", "gemini-2.5-pro", "-p", "hello"],
            {
                "GEMINI_API_KEY": "dummy",
                "GEMINI_CLI_NO_RELAUNCH": "true",
                "GEMINI_CLI_TRUST_WORKSPACE": "true",
                "GOOGLE_GEMINI_BASE_URL": url,
            },
        )

    def reading(self, file: Path) -> Call:
        return Call("read_file", {"file_path": str(file)})

    def reply(self, path: str, request: Json, call: Call | None) -> Reply:
        part: Json = {"text": "ok"}
        if call:
            part = {"functionCall": {"name": call.tool, "args": call.arguments}}
        content = {"role": "model", "parts": [part]}
        answer = {"candidates": [{"content": content, "finishReason": "STOP"}]}
        if "stream" in path:
            return event_stream([answer])
        return Reply("application/json", json.dumps(answer))

    def sent(self, layout: Layout, session: Session) -> Json:
        texts = list(strings(session.requests[0]))
        sections = "\n".join(first_match(SECTION, [text]) for text in texts)
        results = "\n".join(
            "".join(strings(part["functionResponse"]["response"]))
            for content in session.requests[-1]["contents"]
            for part in content["parts"]
            if "functionResponse" in part
        )
        return {
            "skills": [
                {"name": name, "description": description}
                for name, description, location in skill_elements(texts)
                if layout.holds(location)
            ],
            "instructions": named_files(layout, FILE, sections),
            "later": named_files(layout, FILE, results),
        }
