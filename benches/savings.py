#!/usr/bin/env python3
"""Compares preloading everything with loading on demand.

Usage: savings.py SKILLS, a folder of skill folders. The first ten by name are used.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
OURS = REPOSITORY / "target/release/skill-lsp"
ISSUES = REPOSITORY / "fixtures/issues.json"
FIELDS = "number,title,state,user,labels,body"


def output(folder: Path, *arguments: str | Path) -> str:
    return subprocess.check_output([OURS, *arguments], cwd=folder, text=True, stderr=subprocess.DEVNULL)


def tokens(text: str) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "AGENTS.md").write_text(text)
        return int(json.loads(output(Path(scratch), "cost", "--format", "json"))["files"][0]["always"])


def main(skills: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch)
        for skill in sorted(Path(skills).glob("*/SKILL.md"), key=lambda path: path.parent.name)[:10]:
            shutil.copytree(skill.parent, project / "skills" / skill.parent.name)
        cost = json.loads(output(project, "cost", "--format", "json"))
        issues = tokens(ISSUES.read_text())
        preloaded = cost["totals"]["preload"] + issues
        skill = statistics.median_low(skill["file"] for skill in cost["skills"])
        print("| In the context | Tokens | Saved |\n| --- | ---: | ---: |")
        print(f"| Ten skills and eight issues, preloaded | {preloaded:,} | |")
        for label, options in [("concise issues", []), ("issues with `--only`", ["--only", FIELDS])]:
            concise = tokens(output(project, "concise", ISSUES, *options))
            lean = cost["totals"]["menu"] + concise
            for name, total in [(f"The menu and {label}", lean), ("… and one skill of median size", lean + skill)]:
                print(f"| {name} | {total:,} | {1 - total / preloaded:.2%} |")
            print(
                f"The issues alone: {issues:,} to {concise:,} tokens, {1 - concise / issues:.1%} saved.",
                file=sys.stderr,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
