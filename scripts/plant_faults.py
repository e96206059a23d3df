#!/usr/bin/env python3
"""Breaks references in copies of the pinned repositories, and counts how many a build reports.

The references are found by plain patterns that share nothing with skill-lsp. A fault is found if the file that
holds the reference gets a finding that names it: any from a plain `check`, and an error or a warning from
`check --base HEAD`. No file has more than one fault planted at a time.
"""

import argparse
import json
import os
import random
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import repositories

INSTRUCTIONS = re.compile(
    r"(^|/)(AGENTS|CLAUDE|GEMINI|copilot-instructions)\.md$"
    r"|^\.(claude|agents|cursor|github)/skills/[^/]+/SKILL\.md$"
    r"|^\.(claude/rules/.*\.md|cursor/rules/.*\.mdc|github/instructions/.*\.md)$"
)
FIXTURES = re.compile(r"(^|/)_*(fixtures?|testdata)_*/")
RUNNERS = {
    "package.json": r"(?:npm run|pnpm run|yarn run|bun run|pnpm|yarn)",
    "Makefile": "make",
    "justfile": "just",
}


@dataclass(frozen=True, order=True)
class Fault:
    document: Path
    written: str
    target: Path
    is_task: bool = False


def body(document: Path) -> str:
    return re.sub(r"\A---.*?\n---|<!--.*?-->", "", document.read_text(errors="replace"), flags=re.DOTALL)


def bundled_files(root: Path, files: list[str]) -> Iterator[Fault]:
    """Files in a skill's folder that its SKILL.md names by their path from there."""
    for skill in (root / file for file in files if file.endswith("/SKILL.md")):
        for written in set(re.findall(r"(?:(?<![\w./-])|(?<=[}>.]/))[\w-][\w./-]*\.\w+", body(skill))):
            if (skill.parent / written).is_file() and Path(written).name not in ("SKILL.md", "README.md"):
                yield Fault(skill, written, skill.parent / written)


def paths(root: Path, files: list[str]) -> Iterator[Fault]:
    """Files and folders that instructions name in a code span with a slash, from their folder or the root."""
    for document in (root / file for file in files if INSTRUCTIONS.search(file)):
        for written in set(re.findall(r"`((?:\./)?\.?\w[\w.-]*(?:/\.?\w[\w.-]*)+/?)`", body(document))):
            target = next((base / written for base in (document.parent, root) if (base / written).exists()), None)
            is_bundled = target and document.name == "SKILL.md" and target.is_relative_to(document.parent)
            if target and not is_bundled and not document.is_relative_to(target):
                yield Fault(document, written, target)


def tasks(root: Path, files: list[str]) -> Iterator[Fault]:
    """Scripts, targets and recipes that instructions run, from the nearest file that defines such things."""
    for document in (root / file for file in files if INSTRUCTIONS.search(file)):
        for name, runner in RUNNERS.items():
            folders = (folder for folder in document.parents if folder.is_relative_to(root))
            target = next((folder / name for folder in folders if (folder / name).is_file()), None)
            for written in set(re.findall(rf"(?m)(?:^ *|`){runner} (\w[\w:-]*)", body(document))):
                if target and without_task(target, written) is not None:
                    yield Fault(document, written, target, is_task=True)


def without_task(file: Path, name: str) -> str | None:
    text = file.read_text()
    if file.name == "package.json":
        package = json.loads(text)
        return json.dumps(package) if package.get("scripts", {}).pop(name, None) else None
    renamed, count = re.subn(rf"(?m)^(@?){re.escape(name)}(?=( [^:\n]*)?:(?!=))", r"\1planted", text)
    return renamed if count else None


@contextmanager
def planted(fault: Fault, aside: Path) -> Iterator[None]:
    """As in git, a folder goes with its last file. The copy is made of hard links, so no file is written into."""
    changed = without_task(fault.target, fault.written) if fault.is_task else None
    gone = fault.target
    while not fault.is_task and len(list(gone.parent.iterdir())) == 1:
        gone = gone.parent
    gone.rename(aside)
    if changed:
        gone.write_text(changed)
    yield
    aside.replace(gone)


def trial(binary: Path, root: Path, faults: list[Fault]) -> list[tuple[Fault, bool, bool]]:
    """Each fault, with whether a plain check shows it and whether one with a base warns of it."""
    documents = [str(fault.document.relative_to(root)) for fault in faults]
    with ExitStack() as stack:
        for number, fault in enumerate(faults):
            stack.enter_context(planted(fault, root.parent / f"aside-{number}"))
        plain = repositories.check(binary, root, *documents)
        based = [found for found in repositories.check(binary, root, *documents, base="HEAD") if found.is_fault]

    def is_found(fault: Fault, findings: list[repositories.Finding]) -> bool:
        name = fault.written if fault.is_task else fault.target.name
        name = fault.target.parent.name if name == "SKILL.md" else name
        return any(root / found.path == fault.document and name in found.message for found in findings)

    return [(fault, is_found(fault, plain), is_found(fault, based)) for fault in faults]


def in_rounds(faults: list[Fault], most_rounds: int) -> list[list[Fault]]:
    def clash(one: Fault, other: Fault) -> bool:
        if one.is_task:
            return one.document == other.document or (one.target, one.written) == (other.target, other.written)
        pairs = [(one, other), (other, one)]
        return one.document == other.document or any(
            path.resolve().is_relative_to(b.target.resolve()) for a, b in pairs for path in (a.target, a.document)
        )

    rounds: list[list[Fault]] = [[] for _ in range(most_rounds)]
    for fault in faults:
        free = next((batch for batch in rounds if not any(clash(fault, other) for other in batch)), [])
        free.append(fault)
    return [batch for batch in rounds if batch]


def main() -> None:
    kinds: dict[str, Callable[[Path, list[str]], Iterator[Fault]]] = {
        "bundled": bundled_files,
        "path": paths,
        "task": tasks,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--kind", choices=list(kinds), action="append")
    parser.add_argument("--most", type=int, default=25, help="faults of each kind in each repository")
    parser.add_argument("--rounds", type=int, default=6, help="runs for each kind in each repository")
    parser.add_argument("--seed", type=int, default=0)
    repositories.add_options(parser)
    options = parser.parse_args()

    tally: Counter[tuple[str, str]] = Counter()
    for repository in repositories.chosen(options):
        source = repository.folder(options.checkouts)
        tracked = repositories.git(source, "ls-files", "-z").split("\0")
        files = [file for file in tracked if not FIXTURES.search(file) and not (source / file).is_symlink()]
        with tempfile.TemporaryDirectory(dir=options.checkouts) as scratch:
            root = shutil.copytree(source, Path(scratch).resolve() / "copy", symlinks=True, copy_function=os.link)
            repositories.git(root, "update-index", "-q", "--refresh")
            for kind in options.kind or kinds:
                faults = sorted(kinds[kind](root, files))
                random.Random(options.seed).shuffle(faults)
                for batch in in_rounds(faults[: options.most], options.rounds):
                    for fault, is_shown, is_warned in trial(options.binary, root, batch):
                        tally.update({(kind, "planted"): 1, (kind, "plain"): is_shown, (kind, "base"): is_warned})
                        for mode in ["plain"] * (not is_shown) + ["base"] * (not is_warned):
                            where = f"{repository.name}/{fault.document.relative_to(root)}"
                            print(f"{mode} missed {kind}: {where}: {fault.written}", flush=True)

    print("\n| Fault | Planted | `--base` warns | `check` shows |\n| --- | ---: | ---: | ---: |")
    for kind in kinds:
        if total := tally[kind, "planted"]:
            shares = (f"{tally[kind, mode]} ({tally[kind, mode] / total:.0%})" for mode in ("base", "plain"))
            print(f"| {kind} | {total} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
