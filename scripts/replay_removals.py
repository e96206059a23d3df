#!/usr/bin/env python3
"""Replays the commits of the pinned repositories that removed a file which an agent's file still names.

The names are found by a plain pattern that shares nothing with skill-lsp: the file's whole path in a code span or
a link, on a line that the commit left as it was. A commit is found if `check --base` warns of such a path there.
Needs checkouts with history: `repositories.py --depth 1000`.
"""

import argparse
import posixpath
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import repositories
from plant_faults import FIXTURES, INSTRUCTIONS

PATH = re.compile(r"(?:`|\]\()((?:\./)?\.?\w[\w.-]*(?:/\.?\w[\w.-]*)+)[`)]")
DOCUMENTS = ["*AGENTS.md", "*CLAUDE.md", "*GEMINI.md", "*SKILL.md", ".claude/rules", ".cursor/rules", ".github"]


def removals(folder: Path, depth: int) -> Iterator[tuple[str, set[str]]]:
    """Each commit that removed files, with those, the newest first."""
    options = ["--no-merges", "--no-renames", "--diff-filter=D", "--name-only", "--format=%x00%H"]
    log = repositories.git(folder, "-c", "core.quotePath=false", "log", f"-{depth}", *options)
    for entry in log.split("\0")[1:]:
        commit, *paths = entry.split("\n")
        yield commit, set(filter(None, paths))


def lines_naming(folder: Path, commit: str, removed: set[str]) -> set[tuple[str, str]]:
    # git tries each name on each line, so for many names it is faster to take every line with a path.
    names = "\n".join({posixpath.basename(path) for path in removed}) if len(removed) < 20 else "/"
    command = ["git", "-C", str(folder), "grep", "-z", "-I", "-F", "-f", "-", commit, "--", *DOCUMENTS]
    output = subprocess.run(command, input=names.encode(), capture_output=True, check=False).stdout
    pairs = (line.removeprefix(f"{commit}:").partition("\0") for line in output.decode(errors="replace").split("\n"))
    return {(document, line) for document, _, line in pairs if line}


def stale(folder: Path, commit: str, removed: set[str]) -> set[tuple[str, str]]:
    """Each document with the path that it names and the commit removed."""
    now = lines_naming(folder, commit, removed)
    return {
        (document, written)
        for document, line in (now and now & lines_naming(folder, f"{commit}^", removed))
        if (INSTRUCTIONS.search(document) or document.endswith("/SKILL.md")) and not FIXTURES.search(document)
        for written in PATH.findall(line)
        for base in [posixpath.dirname(document), *([""] if INSTRUCTIONS.search(document) else [])]
        if posixpath.normpath(posixpath.join(base, written)) in removed
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--most", type=int, default=4, help="commits of each repository")
    parser.add_argument("--depth", type=int, default=100, help="how many of its commits with removals are read")
    repositories.add_options(parser)
    options = parser.parse_args()

    results: list[bool] = []
    for repository in repositories.chosen(options):
        source, most = repository.folder(options.checkouts), len(results) + options.most
        with tempfile.TemporaryDirectory(dir=options.checkouts) as scratch:
            repositories.git(source, "clone", "-q", "--shared", "--no-checkout", ".", scratch)
            for commit, removed in removals(source, options.depth):
                if len(results) < most and (named := stale(source, commit, removed)):
                    subprocess.run(["git", "-C", scratch, "checkout", "-qf", commit], capture_output=True, check=False)
                    findings = repositories.check(options.binary, Path(scratch), base=f"{commit}^")
                    warned = [found for found in findings if found.is_fault]
                    results.append(any(it.path == at and path in it.message for at, path in named for it in warned))
                    if not results[-1]:
                        print(f"missed: {repository.name} {commit[:10]} {min(named)}", flush=True)
    print(f"{sum(results)} of {len(results)} commits are warned of")


if __name__ == "__main__":
    main()
