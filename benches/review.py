#!/usr/bin/env python3
"""Runs `diff` and `inspect` beside `check` in each checkout, and prints a Markdown table of CPU times.

Needs Linux, and checkouts with history: scripts/repositories.py --depth 20.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

from library import CHECKOUTS, release_binary

COMMANDS = {"check": ["check"], "diff": ["diff", "HEAD~10"], "inspect": ["inspect", "."]}


def cpu_time(command: list[str], folder: Path, home: str) -> float | None:
    """In milliseconds, with that of git. None if the command has nothing to work on."""
    environment = {"HOME": home, "PATH": os.environ["PATH"]}
    child = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    return 1000 * (usage.ru_utime + usage.ru_stime) if os.waitstatus_to_exitcode(status) < 2 else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--checkouts", type=Path, default=CHECKOUTS)
    parser.add_argument("--binary", help="default: a new release build")
    parser.add_argument("--runs", type=int, default=9)
    options = parser.parse_args()
    ours = options.binary or release_binary()
    ratios: dict[str, list[float]] = {"diff": [], "inspect": []}
    print("| Repository | `check` | `diff` | `inspect` |\n| --- | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as home:
        for folder in sorted(options.checkouts.glob("*/*")):
            rounds = [
                {name: cpu_time([ours, *words], folder, home) for name, words in COMMANDS.items()}
                for _ in range(options.runs)
            ]
            times = {name: statistics.median(one[name] or 0 for one in rounds) for name in COMMANDS}
            for name in (name for name in ratios if times[name] and times["check"]):
                ratios[name].append(times[name] / times["check"])
            cells = " | ".join(f"{time:.0f} ms" if time else "" for time in times.values())
            print(f"| {folder.relative_to(options.checkouts)} | {cells} |", flush=True)
    for name, own in ratios.items():
        print(f"\n`{name}` takes {statistics.median(own):.1f} times as much at the median, and {max(own):.1f} at most.")


if __name__ == "__main__":
    main()
