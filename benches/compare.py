#!/usr/bin/env python3
"""Runs skill-lsp beside agnix on the pinned skill libraries, and prints a Markdown table.

Needs Linux, GNU time, the checkouts of scripts/repositories.py, and `pip install agnix`.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

import hook
import server
from library import CHECKOUTS, gather, median_skill, release_binary, row, sample

READ_ALL = ["find", ".", "-type", "f", "-name", "*.md", "-exec", "cat", "{}", "+"]
SKILLS = 6000
SKILLS_FOR_SERVER = 7000
SKILLS_FOR_HOOK = 700


def run(command: list[str], home: Path, folder: Path) -> tuple[float, float]:
    """CPU seconds and peak megabytes. GNU time keeps this script's own memory out of the peak."""
    peak = home / "peak"
    child = subprocess.Popen(
        ["/usr/bin/time", "-q", "-f", "%M", "-o", peak, *command],
        cwd=folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={"HOME": str(home), "PATH": os.environ["PATH"]},
    )
    _, status, usage = os.wait4(child.pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 1), f"{command} failed"
    return usage.ru_utime + usage.ru_stime, int(peak.read_text()) / 1024


def commands(ours: str, agnix: str, home: Path, folder: Path, runs: int) -> None:
    skill, count = median_skill(folder)
    named = {
        "check": [ours, "check", "--format", "json"],
        "agnix": [agnix, "--max-files", "0", "--format", "json", "."],
        "read": READ_ALL,
        "one": [ours, "check", str(skill)],
        "cost": [ours, "cost"],
    }
    rounds = [{name: run(command, home, folder) for name, command in named.items()} for _ in range(runs)]
    cpu, memory = ({name: statistics.median(one[name][part] for one in rounds) for name in named} for part in (0, 1))
    row(f"`check` of {count:,} skills, CPU time", "s", cpu["check"], cpu["agnix"])
    row("`check`, peak memory", "MB", memory["check"], memory["agnix"])
    row("`check`, CPU time (peer: `find` and `cat` on the Markdown)", "s", cpu["check"], cpu["read"])
    row("`check` of one skill, CPU time (peer: its whole run)", "s", cpu["one"], cpu["agnix"])
    row("`cost`, CPU time", "s", cpu["cost"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--checkouts", type=Path, default=CHECKOUTS)
    parser.add_argument("--binary", help="default: a new release build")
    parser.add_argument("--agnix", default="agnix")
    parser.add_argument("--agnix-lsp", help="the peer's server, from `cargo install agnix-lsp`")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    ours = options.binary or release_binary()
    servers = [[ours, "serve"], *([[options.agnix_lsp]] if options.agnix_lsp else [])]

    print("| Measure | skill-lsp | Peer | Ratio |\n| --- | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as scratch:
        home, folder = (Path(scratch).resolve() / name for name in ("home", "library"))
        home.mkdir()
        (folder / ".git").mkdir(parents=True)
        gather(options.checkouts, folder / "first", SKILLS)
        commands(ours, options.agnix, home, folder, options.runs)
        server.typing(servers, home, folder, options.runs)
        gather(options.checkouts, folder / "second", SKILLS_FOR_SERVER - median_skill(folder)[1])
        server.following(servers[0], home, folder, options.runs)
        for label, place in [("in a library", "skills"), ("installed", ".claude/skills")]:
            project = home.with_name(label)
            (project / ".git").mkdir(parents=True)
            sample(folder / "first", project / place, SKILLS_FOR_HOOK)
            hook.writing(ours, project, label)


if __name__ == "__main__":
    main()
