#!/usr/bin/env python3
"""The server's resident memory over many edits of each kind of file. Linux only.

Usage: memory.py BINARY [EDITS RULES FOLDERS]
"""

import re
import sys
import tempfile
from pathlib import Path

from lsp import Server

# Each has `{}` where the typing goes.
EDITED = {
    "CLAUDE.md": "# Orchard\n\nRead `src/m{}/a.ts` first.\n",
    ".claude/rules/edited.md": "---\npaths: src/m{}/**\n---\nBe brief.\n",
    ".claude/skills/edited/SKILL.md": "---\nname: edited\ndescription: Counts {} crates.\n---\nCount.\n",
    ".claude/agents/edited.md": "---\nname: helper-{}\ndescription: Helps.\n---\nHelp.\n",
    ".claude/settings.json": '{"cleanupPeriodDays": 1{}}\n',
}


def megabytes(server: Server) -> float:
    found = re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())
    assert found
    return int(found[1]) / 1000


def main(binary: str, edits: int = 5000, rules: int = 5, folders: int = 10) -> None:
    files = {".git/HEAD": "", **{path: text.replace("{}", "0") for path, text in EDITED.items()}}
    files |= {f".claude/rules/r{n}.md": f"Keep rule {n}.\n" for n in range(rules)}
    files |= {f"src/m{n}/{name}": f"Mind {n}.\n" for n in range(folders) for name in ("CLAUDE.md", "a.ts")}
    print(f"| Edited | After {edits // 5:,} edits | After {edits:,} |\n| --- | ---: | ---: |")
    with tempfile.TemporaryDirectory() as scratch:
        home, project = Path(scratch).resolve(), Path(scratch).resolve() / "project"
        for path, text in files.items():
            (project / path).parent.mkdir(parents=True, exist_ok=True)
            (project / path).write_text(text)
        for path, text in EDITED.items():
            with Server([binary, "serve"], home, project, project / path) as server:
                for number in range(1, edits + 1):
                    server.edit(text.replace("{}", str(number)))
                    # This waits for the whole project to follow, as it does after a pause in typing.
                    server.ask("workspace/symbol", query="?")
                    if number == edits // 5:
                        early = megabytes(server)
                print(f"| `{path}` | {early:.0f} MB | {megabytes(server):.0f} MB |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
