"""Qwen Code, through the Chat Completions API."""

import html
import os
import re
from pathlib import Path

from recorder.agents.base import Agent, Call, Launch, Reply, Session, chat_completion, strings
from recorder.case import Json, Layout

SKILL = re.compile(
    r"<skill>\n<name>\n(.*?)\n</name>\n<description>\n(.*?)\n</description>\n(?:<location>\n(\w+))?", re.DOTALL
)
FILE = re.compile(r"--- (Context|Rule) from: ([^\n]*) ---\n(.*?)\n--- End of \1 from: \2 ---", re.DOTALL)
IMPORT = re.compile(r"<!-- (Imported from|End of import from|File already processed|Import failed): (\S+).*? -->")
# It writes this one itself.
OWN_FILE = "output-language.md"


class Qwen(Agent):
    name = "qwen"
    package = "@qwen-code/qwen-code"
    program = "qwen"

    def launch(self, layout: Layout, url: str, cache: Path) -> Launch:
        variables = {"OPENAI_API_KEY": "dummy", "OPENAI_BASE_URL": f"{url}/v1", "OPENAI_MODEL": "m"}
        variables |= {"QWEN_CODE_NO_RELAUNCH": "true", "NODE_COMPILE_CACHE": str(cache)}
        return Launch(["--auth-type", "openai", "-p", "hello"], variables)

    def reading(self, file: Path) -> Call:
        return Call("read_file", {"file_path": str(file)})

    def reply(self, path: str, request: Json, call: Call | None) -> Reply:
        return chat_completion(request, call)

    def sent(self, layout: Layout, session: Session) -> Json:
        first = "\n".join(strings(session.requests[0]["messages"]))
        results = "\n".join(strings([m for m in session.requests[-1]["messages"] if m["role"] == "tool"]))
        return {
            "skills": skills(first),
            "instructions": files(layout, first),
            "later": files(layout, results),
            "later_skills": skills(results),
        }


def skills(text: str) -> list[Json]:
    return [
        {"name": html.unescape(name), "description": description.removesuffix(f" ({level})")}
        for name, description, level in SKILL.findall(text)
        if level != "bundled"
    ]


def files(layout: Layout, text: str) -> list[Json]:
    """Each import is taken out of the file that it was spliced into."""
    found: list[Json] = []
    for kind, name, content in FILE.findall(text):
        top = {"path": os.path.normpath((layout.cwd if kind == "Context" else layout.repository) / name), "text": ""}
        found.append(top)
        opened = [top]
        parts = IMPORT.split(content)
        top["text"] = parts[0]
        for mark, path, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            if mark == "End of import from":
                opened.pop()
            else:
                opened[-1]["text"] += f"@{path}"
            if mark == "Imported from":
                opened.append({"path": os.path.normpath(Path(opened[-1]["path"]).parent / path), "text": ""})
                found.append(opened[-1])
            opened[-1]["text"] += after
    return [file | {"path": layout.relative(file["path"])} for file in found if not file["path"].endswith(OWN_FILE)]
