#!/usr/bin/env python3
"""Compares `skill-lsp diff` with `context` at both ends of real commits that touch agent files.

Needs checkouts with history: scripts/repositories.py --depth 500.
"""

import argparse
import json
import random
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from repositories import add_options, chosen, git

Json = dict[str, Any]

AGENT_FILES = ["*SKILL.md", "*AGENTS.md", "*CLAUDE.md", "*GEMINI.md", ".claude", ".agents", ".codex", "opencode.json"]
STATUSES = ["listed", "cut", "name only", "hidden", "shadowed", "dropped"]
LOADED = STATUSES[:4]


def run(binary: Path, folder: Path, *arguments: str) -> str:
    with tempfile.TemporaryDirectory() as home:
        environment = {"HOME": home, "PATH": "/usr/bin:/bin"}
        return subprocess.run(
            [binary, *arguments], cwd=folder, env=environment, capture_output=True, text=True, check=True
        ).stdout


def plans(binary: Path, folder: Path) -> dict[str, Json]:
    """Each agent's status for each entry, and the lines of instruction that it is sent."""
    found = {}
    for plan in json.loads(run(binary, folder, "context", "--no-home", "--format", "json"))["agents"]:
        entries: dict[tuple[bool, str], str] = {}
        for group in ("skills", "subagents"):
            own = [entry for entry in plan[group] if entry["path"] and entry["fate"] in STATUSES]
            for entry in sorted(own, key=lambda entry: -STATUSES.index(entry["fate"])):
                entries[group == "subagents", entry["name"]] = entry["fate"]
        lines = {line.rstrip() for file in plan["instructions"] for line in file["text"].splitlines()}
        found[plan["agent"]] = {"entries": entries, "lines": lines - {""}}
    return found


def disagreements(before: Json, after: Json, changes: list[Json]) -> Iterator[str]:
    """For one agent. `changes` are those that it sees in the root."""
    listed = [change for change in changes if change["kind"] in ("skill", "command", "subagent")]
    claimed = {
        (change["kind"] == "subagent", change["name"]): (change["before"], change["after"])
        for change in listed
        if change["before"] != change["after"]
    }
    renames = [change for change in listed if change["detail"].startswith("renamed from")]
    renamed = {name for change in renames for name in (change["name"], change["detail"].split("`")[1])}
    for key in before["entries"].keys() | after["entries"].keys() | claimed.keys():
        old, new = before["entries"].get(key), after["entries"].get(key)
        is_news = old != new and (new is not None or old in LOADED)
        if key[1] not in renamed and claimed.get(key) != ((old, new) if is_news else None):
            yield f"{key[1]}: context has {old} and {new}, diff has {claimed.get(key)}"
    texts = [change for change in changes if change["kind"] in ("instructions", "rule")]
    shown = {line for change in texts for line in change["lines"]}
    has_whole_file = any(not change["lines"] for change in texts)
    for sign, own, other in (("+", after, before), ("-", before, after)):
        missed = [line for line in own["lines"] - other["lines"] if f"{sign} {line}" not in shown]
        if missed and not has_whole_file:
            yield f"diff lacks {sign} {missed[0]}"
        for change in texts:
            stated = [line[2:] for line in change["lines"] if line.startswith(sign)]
            if change["kind"] == "instructions" and not own["lines"].issuperset(stated):
                yield f"context lacks lines that diff has for {change['path']}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--each", type=int, default=20, help="commits from each repository")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--reports", type=Path, help="a folder for the reports, to be read")
    options = parser.parse_args()
    binary, total, agreed = options.binary.resolve(), 0, 0
    for repository in (one for one in chosen(options) if one.folder(options.checkouts).exists()):
        folder = repository.folder(options.checkouts)
        log = git(folder, "log", "--format=%H", "--min-parents=1", "--no-merges", repository.commit, "--", *AGENT_FILES)
        commits = log.split()
        for commit in random.Random(options.seed).sample(commits, min(options.each, len(commits))):
            sides = []
            for revision in (f"{commit}^", commit):
                git(folder, "checkout", "-q", "--force", "--detach", revision)
                sides.append(plans(binary, folder))
            report = json.loads(run(binary, folder, "diff", "HEAD^", "--format", "json"))
            in_root = [change for change in report["changes"] if not change["folders"] and not change["if_installed"]]
            problems = [
                f"{agent}: {problem}"
                for agent in sorted({row["agent"] for row in report["startup"]})
                for problem in disagreements(
                    sides[0][agent], sides[1][agent], [change for change in in_root if agent in change["agents"]]
                )
            ]
            total, agreed = total + 1, agreed + (not problems)
            if problems:
                print(f"{repository.name} {commit[:10]}: {'; '.join(problems[:3])}", flush=True)
            if options.reports:
                name = f"{repository.name.replace('/', '+')}-{commit[:10]}.txt"
                (options.reports / name).write_text(run(binary, folder, "diff", "HEAD^"))
        git(folder, "checkout", "-q", "--force", "--detach", repository.commit)
    print(f"{agreed} of {total} commits agree")


if __name__ == "__main__":
    main()
