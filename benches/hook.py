"""What `skill-lsp hook` takes, as a whole process."""

import json
import statistics
import subprocess
import time
from pathlib import Path

from library import median_skill, row
from lsp import since

RUNS = 41


def milliseconds(ours: str, project: Path, file: Path, text: str, *, is_told: bool) -> float:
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
        answer = subprocess.check_output([ours, "hook", "claude-code"], input=json.dumps(event).encode())
        times.append(since(start))
        assert bool(answer) == is_told, answer
    file.write_text(original)
    return statistics.median(times)


def writing(ours: str, project: Path, where: str) -> None:
    skill, count = median_skill(project)
    sound = skill.read_text() + "\nOne more line.\n"
    for label, file, text, is_told in [
        ("a source file", project / "main.rs", "fn main() {}\n", False),
        ("a sound skill", skill, sound, False),
        ("a new description", skill, sound.replace("description: ", "description: Now ", 1), False),
        ("a skill with a new fault", skill, sound + "\nRead [this](gone.md).\n", True),
    ]:
        row(f"Hook, {count:,} skills {where}: {label}", "ms", milliseconds(ours, project, file, text, is_told=is_told))
