"""Claude Code, through the Messages API."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from recorder.agents.base import Agent, Call, Launch, Reply, Session
from recorder.case import Json, Layout

BUNDLED_SKILLS = {
    "claude-api",
    "code-review",
    "dataviz",
    "fewer-permission-prompts",
    "init",
    "keybindings-help",
    "loop",
    "plugin-authoring",
    "run",
    "security-review",
    "simplify",
    "update-config",
    "workflow-authoring",
}
BUILT_IN_SUBAGENTS = {"claude", "Explore", "general-purpose", "Plan", "statusline-setup"}

LISTING_HEADER = "The following skills are available for use with the Skill tool:\n\n"
LISTING_END = re.compile(
    r"\n</system-reminder>|\n\n(?:Today's date is |<total_tokens>|While auto mode|#+ Auto Mode|Plan mode )"
)
FILE_HEADER = re.compile(r"(?:^|additional context: )Contents of (/[^\n]*?)(?: \([^\n()]*\))?:\n\n", re.MULTILINE)
FILE_END = re.compile(
    r"\n</system-reminder>|\n+# (?:currentDate|gitStatus|userEmail)\n"
    r"|\n\nNew skills discovered in |\n\n" + LISTING_HEADER
)
SUBAGENT_LISTING = re.compile(
    r"^Available agent types[^\n]*:\n(.*? \(Tools: [^\n]*\))(?=\n\n(?!.* \(Tools: )|\Z)",
    re.DOTALL | re.MULTILINE,
)
SUBAGENT = re.compile(r"- (.+?): (.*?) \(Tools: [^\n]*\)(?:\n(?=- )|\Z)", re.DOTALL)
SCOPE_NOTE = re.compile(r" \((?:from (.+?)/\.claude/skills|scoped to (.+?)/) — [^—]*/\)")


class ClaudeCode(Agent):
    name = "claude-code"
    package = "@anthropic-ai/claude-code"
    program = "claude"

    def launch(self, layout: Layout, url: str, cache: Path) -> Launch:
        return Launch(
            ["-p", "hello", "--output-format", "stream-json", "--verbose"],
            {
                "ANTHROPIC_API_KEY": "dummy",
                "ANTHROPIC_BASE_URL": url,
                "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
                "CLAUDE_CODE_TMPDIR": str(layout.root / "tmp"),
            },
        )

    def reading(self, file: Path) -> Call:
        return Call("Read", {"file_path": str(file)})

    def reply(self, path: str, request: Json, call: Call | None) -> Reply:
        number = len(request.get("messages", []))
        message: Json = {
            "id": f"msg_{number}",
            "type": "message",
            "role": "assistant",
            "model": request.get("model"),
            "content": [],
            "usage": {"input_tokens": 1, "output_tokens": 1},
        }
        if not request.get("stream"):
            answer = {"content": [{"type": "text", "text": "ok"}], "stop_reason": "end_turn"}
            return Reply("application/json", json.dumps(message | answer))
        block: Json = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": "ok"}
        if call:
            block = {"type": "tool_use", "id": f"toolu_{number:04}", "name": call.tool, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
        stop = {"stop_reason": "tool_use" if call else "end_turn"}
        events: list[Json] = [
            {"type": "message_start", "message": message},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": stop, "usage": {"output_tokens": 1}},
            {"type": "message_stop"},
        ]
        stream = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
        return Reply("text/event-stream", stream)

    def sent(self, layout: Layout, session: Session) -> Json:
        messages = session.requests[-1]["messages"]
        first_answer = [*(message["role"] for message in messages), "assistant"].index("assistant")
        start, later = list(texts(messages[:first_answer])), list(texts(messages[first_answer:]))
        own = own_names(layout)
        names = own | slash_commands(session.output)
        subagents = next((m[1] for text in start if (m := SUBAGENT_LISTING.search(text))), "")
        return {
            "skills": [s for s in skills(start, names) if s["name"] not in BUNDLED_SKILLS - own],
            "instructions": files(layout, start),
            "subagents": [
                {"name": name, "description": description}
                for name, description in SUBAGENT.findall(subagents)
                if name not in BUILT_IN_SUBAGENTS or f"{name}.md" in own
            ],
            "later": files(layout, later),
            "later_skills": [without_scope_note(skill) for skill in skills(later, set())],
        }


def without_scope_note(skill: Json) -> Json:
    """A nested skill, with the folder that its note names as `scope`."""
    note = SCOPE_NOTE.search(skill["description"])
    if not note:
        return skill
    description = skill["description"].replace(note[0], "")
    return {"name": skill["name"], "description": description, "scope": note[1] or note[2]}


def texts(parts: list[Json]) -> Iterator[str]:
    for part in parts:
        content = part.get("text") or part.get("content") or []
        yield from [content] if isinstance(content, str) else texts(content)


def own_names(layout: Layout) -> set[str]:
    return {path.name for top in (layout.project, layout.home) for path in top.rglob("*")}


def slash_commands(output: str) -> set[str]:
    events = (json.loads(line) for line in output.split("\n") if line.startswith("{"))
    return {name for event in events for name in event.get("slash_commands", [])}


def skills(blocks: list[str], names: set[str]) -> list[Json]:
    """The entries of each listing. `names` settles where a name with `: ` or ` (` in it ends."""
    entries: list[Json] = []
    for block in blocks:
        _, header, rest = block.partition(LISTING_HEADER)
        for line in LISTING_END.split(rest, maxsplit=1)[0].split("\n") if header else []:
            known = [n for n in names if f"{line}: ".startswith((f"- {n}: ", f"- {n} ("))]
            name = re.escape(max(known, key=len)) if known else ".+?"
            if entry := re.fullmatch(rf"- ({name})(?: \(.*?\))?(?:: (.*))?", line, re.DOTALL):
                entries.append({"name": entry[1], "description": entry[2] or ""})
            elif entries:
                entries[-1]["description"] += f"\n{line}"
    return entries


def files(layout: Layout, blocks: list[str]) -> list[Json]:
    return [
        {"path": layout.relative(path), "text": FILE_END.split(text, maxsplit=1)[0].rstrip("\n")}
        for parts in map(FILE_HEADER.split, blocks)
        for path, text in zip(parts[1::2], parts[2::2], strict=True)
    ]
