#!/usr/bin/env python3
"""Times `skill-lsp hook`, as a whole process, in a copy of a folder of skills. Prints a Markdown table.

Usage: hook.py FOLDER
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from compare import OURS, REPOSITORY, median_skill

RUNS = 41


def milliseconds(project: Path, file: Path, text: str, *, is_told: bool) -> float:
    """The median time of the answer to an event that says `text` was written to `file`."""
    original = file.read_text() if file.exists() else ""
    file.write_text(text)
    event = {
        "cwd": str(project),
        "tool_name": "Write",
        "tool_input": {"file_path": str(file), "content": text},
        "tool_response": {"type": "update", "originalFile": original},
    }
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        answer = subprocess.check_output([OURS, "hook", "claude-code"], input=json.dumps(event).encode())
        times.append(1000 * (time.perf_counter() - start))
        assert bool(answer) == is_told, answer
    file.write_text(original)
    return statistics.median(times)


def main(folder: str) -> None:
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=REPOSITORY, check=True)
    with tempfile.TemporaryDirectory() as scratch:
        project = shutil.copytree(folder, Path(scratch).resolve() / "project", symlinks=True)
        (project / ".git").mkdir(exist_ok=True)
        skill, count = median_skill(project)
        sound = skill.read_text() + "\nOne more line.\n"
        print(f"| The hook after writing, among {count:,} skills | Time |\n| --- | ---: |")
        for label, file, text, is_told in [
            ("A source file", project / "main.rs", "fn main() {}\n", False),
            ("A document that no agent reads", project / "notes.md", "Notes.\n", False),
            ("A sound skill", skill, sound, False),
            ("A skill with a new description", skill, sound.replace("description: ", "description:  ", 1), False),
            ("A skill with a new fault", skill, sound + "\nRead [this](gone.md).\n", True),
        ]:
            print(f"| {label} | {milliseconds(project, file, text, is_told=is_told):.1f} ms |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
