#!/usr/bin/env python3
"""Runs skill-lsp beside agnix on a folder of skills, and on ten copies of it with distinct names.

Needs Linux, GNU time, `pip install agnix` and `cargo install agnix-lsp`. Prints a Markdown table.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import lsp

REPOSITORY = Path(__file__).resolve().parent.parent
OURS = str(REPOSITORY / "target/release/skill-lsp")


def multiply(folder: Path, into: Path, copies: int) -> None:
    for number in range(copies):
        copy = shutil.copytree(folder, into / f"copy-{number}", symlinks=True, ignore=shutil.ignore_patterns(".git"))
        if copies == 1:
            return
        # The deepest first, so that no rename moves a skill that is still to come.
        for skill in sorted(copy.rglob("SKILL.md"), reverse=True, key=lambda path: len(path.parts)):
            skill.write_bytes(re.sub(rb"(?m)^(name: *[\"']?[\w-]+)", rb"\1-%d" % number, skill.read_bytes(), count=1))
            skill.parent.rename(f"{skill.parent}-{number}")


def run(command: list[str], home: Path) -> tuple[float, float]:
    """CPU seconds and peak megabytes. GNU time keeps this script's own memory out of the peak."""
    peak = home / "peak"
    child = subprocess.Popen(
        ["/usr/bin/time", "-q", "-f", "%M", "-o", peak, *command],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={"HOME": str(home), "PATH": os.environ["PATH"]},
    )
    _, status, usage = os.wait4(child.pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 1), f"{command} failed"
    return usage.ru_utime + usage.ru_stime, int(peak.read_text()) / 1024


def wall_milliseconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return 1000 * (time.perf_counter() - start)


def percentile_95(sessions: list[lsp.Session], edits: Callable[[lsp.Session], list[float]]) -> float:
    times = sorted(milliseconds for session in sessions for milliseconds in edits(session))
    return times[len(times) * 95 // 100]


def row(measure: str, ours: float, peer: float, unit: str) -> None:
    print(f"| {measure} | {ours:.3g} {unit} | {peer:.3g} {unit} | {ours / peer:.3f} |", flush=True)


def median_skill(folder: Path) -> tuple[Path, int]:
    skills = sorted(folder.rglob("SKILL.md"), key=lambda path: (path.stat().st_size, path))
    return skills[len(skills) // 2], len(skills)


def compare(options: argparse.Namespace, folder: Path, home: Path) -> tuple[float, float]:
    skill, count = median_skill(folder)
    size = f"{count:,} skills"
    commands = [[OURS, "check", str(folder)], [options.agnix, "--max-files", "0", str(folder)]]
    runs = [[run(command, home) for command in commands] for _ in range(options.runs)]
    ours, peer = ([statistics.median(values) for values in zip(*side, strict=True)] for side in zip(*runs, strict=True))
    row(f"`check`, CPU time, {size}", ours[0], peer[0], "s")
    row(f"`check`, peak memory, {size}", ours[1], peer[1], "MB")

    servers = [[OURS, "serve"], [options.agnix_lsp]]
    pairs = [
        [lsp.measure(server, home, folder, skill, options.edits) for server in servers] for _ in range(options.runs)
    ]
    own, others = (list(side) for side in zip(*pairs, strict=True))
    first = statistics.median(session.first_diagnostics for session in others)
    row(
        f"Start to first diagnostics, {size}",
        statistics.median(session.first_diagnostics for session in own),
        first,
        "ms",
    )
    row(
        f"Start to first token hint (peer: diagnostics), {size}",
        statistics.median(session.first_hint or 0 for session in own),
        first,
        "ms",
    )
    for moment, edits in [
        ("while indexing", lambda session: session.early_edits),
        ("afterwards", lambda session: session.later_edits),
    ]:
        row(
            f"Edit to diagnostics, 95th percentile, {moment}, {size}",
            percentile_95(own, edits),
            percentile_95(others, edits),
            "ms",
        )
    return ours[0], ours[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--agnix", default="agnix")
    parser.add_argument("--agnix-lsp", default="agnix-lsp")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--edits", type=int, default=60, help="in each half of each editor session")
    options = parser.parse_args()
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=REPOSITORY, check=True)
    loads = [
        float(subprocess.check_output(["cargo", "bench", "-q", "--bench", "tiktoken_load"], cwd=REPOSITORY))
        for _ in range(options.runs)
    ]

    print("| Measure | skill-lsp | Peer | Ratio |\n| --- | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as scratch:
        home, once, tenfold = (Path(scratch).resolve() / name for name in ("home", "once", "tenfold"))
        home.mkdir()
        multiply(options.folder, once, 1)
        multiply(options.folder, tenfold, 10)
        small, large = compare(options, once, home), compare(options, tenfold, home)
        command = [OURS, "cost", str(median_skill(once)[0])]
        row(
            "`cost` on one skill (peer: loading tiktoken-rs)",
            statistics.median(wall_milliseconds(command) for _ in range(21)),
            statistics.median(loads),
            "ms",
        )
    cpu, memory = large[0] / small[0], large[1] / small[1]
    print(f"\nTen times the skills take {cpu:.1f} times the CPU time and {memory:.1f} times the memory.")


if __name__ == "__main__":
    main()
