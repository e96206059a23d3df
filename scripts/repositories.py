#!/usr/bin/env python3
"""Checks out the pinned public repositories of repositories.tsv. Nothing in them is run."""

import argparse
import csv
import json
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Repository:
    half: str
    kind: str
    name: str
    commit: str

    def folder(self, checkouts: Path) -> Path:
        return checkouts / self.name


@dataclass(frozen=True, order=True)
class Finding:
    """Two findings are the same if only their wording differs."""

    path: str
    line: int
    column: int
    rule: str
    severity: str
    message: str = field(compare=False)

    @property
    def is_fault(self) -> bool:
        return self.severity != "info"

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}: {self.severity}[{self.rule}] {self.message}"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--checkouts", type=Path, default=HERE.parent / "target/repositories")
    parser.add_argument("--half", choices=["tuning", "held-out"], default="tuning")
    parser.add_argument("--only", default="", help="a part of a repository's name")


def chosen(options: argparse.Namespace) -> list[Repository]:
    rows = csv.DictReader((HERE / "repositories.tsv").read_text().splitlines(), delimiter="\t")
    return [Repository(**row) for row in rows if row["half"] == options.half and options.only in row["name"]]


def check(binary: Path, folder: Path, *paths: str, base: str | None = None) -> list[Finding]:
    command = [str(binary.resolve()), "check", "--format", "json", *(["--base", base] if base else []), "--", *paths]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if run.returncode not in (0, 1):
        raise SystemExit(f"{binary} failed in {folder}: {run.stderr}")
    return [
        Finding(found["path"], found["line"], found["column"], found["rule"], found["severity"], found["message"])
        for found in json.loads(run.stdout)["findings"]
    ]


def git(folder: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", "-C", folder, *arguments], text=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument("--source", default="https://github.com/{owner}/{repository}", help="where to fetch from")
    parser.add_argument("--depth", type=int, default=1, help="how many commits of each history to fetch")
    options = parser.parse_args()
    for repository in chosen(options):
        folder = repository.folder(options.checkouts)
        folder.mkdir(parents=True, exist_ok=True)
        owner, name = repository.name.split("/")
        git(folder, "init", "-q")
        source = options.source.format(owner=owner, repository=name)
        git(folder, "fetch", "-q", f"--depth={options.depth}", source, repository.commit)
        git(folder, "checkout", "-q", "--force", "--detach", repository.commit)
        print(repository.name, flush=True)


if __name__ == "__main__":
    main()
