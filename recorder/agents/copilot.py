"""GitHub Copilot CLI in its offline mode, through the Chat Completions API."""

import html
import re
from pathlib import Path

from recorder.agents.base import (
    Agent,
    Call,
    Launch,
    Reply,
    Session,
    chat_completion,
    skill_elements,
)
from recorder.case import Json, Layout

BUILT_IN_SKILLS = {"customize-cloud-agent", "github-pr-media"}
NAMES_ONLY = re.compile(r"(?:</skill>|<available_skills>)\n[^<\n]*?: ([^<\n]*)\n</available_sk")
BLOCK = re.compile(r"<custom_instruction>\n(.*?)\n</custom_instruction>", re.DOTALL)
IMPORT_TAG = re.compile(
    r'\n\n<imported_custom_instruction source="([^"]*)"(?:>\n| (skipped)="[^"]*" />)'
    r"|\n</imported_custom_instruction>"
)
TABLE = re.compile(
    r"(?:^.+\n){5}\| (?:Pattern|Directory) \| File Path \| Description \|\n.*\n((?:\|.*\n)+)",
    re.MULTILINE,
)
LATER_FILE = re.compile(r"Custom instructions from ([^\n]*)\. Apply [^\n]*:\n\n(.*?)\n</system_reminder>", re.DOTALL)
ROW = re.compile(r"^\| (.*?) \| '(.*?)' \| (.*) \|$", re.MULTILINE)


class Copilot(Agent):
    name = "copilot"
    package = "@github/copilot"
    program = "copilot"

    def launch(self, layout: Layout, url: str, cache: Path) -> Launch:
        return Launch(
            ["--trust-folder", "-p", "hello"],
            {
                "COPILOT_AUTO_UPDATE": "false",
                "COPILOT_MODEL": "mock",
                "COPILOT_OFFLINE": "true",
                "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
                # It unpacks 235 MB there on its first start.
                "XDG_CACHE_HOME": str(cache),
            },
        )

    def reading(self, file: Path) -> Call:
        return Call("view", {"path": str(file)})

    def reply(self, path: str, request: Json, call: Call | None) -> Reply:
        return chat_completion(request, call)

    def sent(self, layout: Layout, session: Session) -> Json:
        tools, _, rest = text_of(session.requests[0]["messages"][0]).partition("\n</tools>\n")
        section = rest.rpartition("<system_notifications>")[0]
        files = [file for block in BLOCK.findall(section) for file in lifted(layout, block)]
        rules = BLOCK.sub("", section)
        # Nothing marks where one unscoped rule file ends.
        if unscoped := TABLE.sub("", rules).strip():
            files.append({"path": None, "text": unscoped})
        return {
            "skills": skills(tools),
            "instructions": files,
            "later": later_files(layout, session),
            "pointers": [
                {"pattern": pattern, "path": path, "description": description}
                for rows in TABLE.findall(rules)
                for pattern, path, description in ROW.findall(rows)
            ],
        }


def text_of(message: Json) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(p.get("text", "") for p in content)


def skills(prompt: str) -> list[Json]:
    described = [
        {"name": name, "description": html.unescape(description)}
        for name, description, location in skill_elements([prompt])
        if location != "builtin"
    ]
    names = match[1].split(", ") if (match := NAMES_ONLY.search(prompt)) else []
    return described + [{"name": n, "description": ""} for n in names if n not in BUILT_IN_SKILLS]


def later_files(layout: Layout, session: Session) -> list[Json]:
    added = session.requests[-1]["messages"][len(session.requests[0]["messages"]) :]
    files = []
    for path, text in LATER_FILE.findall("\n".join(map(text_of, added))):
        own, *imported = lifted(layout, html.unescape(text))
        files += [own | {"path": layout.relative(str(labelled(layout, path, own["text"])))}, *imported]
    return files


def labelled(layout: Layout, label: str, text: str) -> Path:
    """A rule file of the working folder is named from there, and every other from the root."""
    near = layout.cwd / label
    is_near = near.is_file() and near.read_text(encoding="utf-8-sig", errors="replace").split() == text.split()
    return near if is_near else layout.repository / label


def lifted(layout: Layout, block: str) -> list[Json]:
    """The block's own text, then each file spliced into it, depth first."""
    files: list[Json] = [{"path": None, "text": ""}]
    open_files, start = files.copy(), 0
    for tag in IMPORT_TAG.finditer(block):
        open_files[-1]["text"] += block[start : tag.start()]
        start = tag.end()
        if tag[1] is None:
            open_files.pop()
        elif not tag[2]:
            files.append({"path": layout.relative(html.unescape(tag[1])), "text": ""})
            open_files.append(files[-1])
    open_files[-1]["text"] += block[start:]
    return files
