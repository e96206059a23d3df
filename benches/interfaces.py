#!/usr/bin/env python3
"""Times every command and editor request in copies of git checkouts, with all recorded agents as targets.

Prints a Markdown table of milliseconds, with a column for each checkout.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from library import median_skill, release_binary
from lsp import Json, Server, since

TARGETS = ["claude-code", "codex", "opencode", "gemini", "copilot", "pi", "qwen", "cline"]
SECTION = "\n\n## Timed section\n\nSee [this](SKILL.md).\n"


def commands(binary: str, home: Path, folder: Path, skill: Path, runs: int) -> dict[str, float]:
    """The wall time of each, as a median."""
    name, event = skill.parent.name, {"tool_name": "Write", "tool_input": {"file_path": str(skill)}}
    named = {
        "check": ["check"],
        "check FILE": ["check", str(skill)],
        "check --base": ["check", "--base", "HEAD"],
        "context": ["context"],
        "context --file": ["context", "--agent", "claude-code", "--file", str(skill)],
        "cost": ["cost"],
        "cost --sections": ["cost", "--sections"],
        "diff": ["diff", "HEAD"],
        "inspect": ["inspect", str(skill.parent)],
        "sync": ["sync"],
        "rename": ["rename", str(skill.parent), "timed-name", "--diff"],
        "move-section": ["move-section", str(skill), "Timed section", "--diff"],
        "menu": ["menu"],
        "search": ["search", "review a change"],
        "show": ["show", name],
        "hook": ["hook", "claude-code"],
    }

    def timed(arguments: list[str]) -> float:
        variables, started = {"HOME": str(home), "PATH": os.environ["PATH"]}, time.perf_counter()
        done = subprocess.run(
            [binary, *arguments], cwd=folder, env=variables, input=json.dumps(event), text=True, capture_output=True
        )
        assert done.returncode < 2, f"{arguments}: {done.stderr}"
        return since(started)

    return {f"`{label}`": statistics.median(timed(words) for _ in range(runs)) for label, words in named.items()}


def requests(binary: str, home: Path, folder: Path, skill: Path, runs: int) -> dict[str, float]:
    """Each is asked right after a keystroke, so nothing that depends on the file is at hand."""
    with Server([binary, "serve"], home, folder, skill) as server:
        server.wait_for(lambda _: server.is_indexed)
        lines, document = server.text.split("\n"), {"textDocument": {"uri": server.uri}}

        def at(start: str, character: int) -> Json:
            line = max(number for number, text in enumerate(lines) if text.startswith(start))
            return document | {"position": {"line": line, "character": character}}

        name, link, heading = at("name: ", 7), at("See [this]", 13), at("## Timed", 4)["position"]
        whole = {"start": {"line": 0, "character": 0}, "end": {"line": len(lines), "character": 0}}
        named: dict[str, Json] = {
            "hover": at("description:", 15),
            "completion": link,
            "definition": link,
            "inlayHint": document | {"range": whole},
            "codeAction": document | {"range": {"start": heading, "end": heading}, "context": {"diagnostics": []}},
            "documentLink": document,
            "documentSymbol": document,
            "references": name | {"context": {"includeDeclaration": True}},
            "rename": name | {"newName": "timed-name"},
        }
        asked = {label: (f"textDocument/{label}", params) for label, params in named.items()}
        asked["workspace/symbol"] = ("workspace/symbol", {"query": "re"})
        for command in ("overview", "context", "costPage"):
            asked[command] = (
                "workspace/executeCommand",
                {"command": f"skill-lsp.{command}", "arguments": [server.uri]},
            )

        def timed(method: str, params: Json) -> float:
            server.edit(server.text + "x")
            sent = time.perf_counter()
            server.ask(method, **params)
            return since(sent)

        times = {"edit to diagnostics": statistics.median(server.edit(server.text + "x") for _ in range(runs))}
        return times | {label: statistics.median(timed(*one) for _ in range(runs)) for label, one in asked.items()}


def measured(binary: str, checkout: Path, runs: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        home, folder = (Path(scratch).resolve() / name for name in ("home", "project"))
        home.mkdir()
        shutil.copytree(checkout, folder, symlinks=True)
        # The copy's times are new, so git would read every file for each comparison.
        subprocess.run(["git", "status"], cwd=folder, capture_output=True, check=True)
        (folder / "skill-lsp.toml").write_text(f"targets = {json.dumps(TARGETS)}\n")
        skill = median_skill(folder)[0].resolve()
        skill.write_text(skill.read_text().rstrip() + SECTION)
        return commands(binary, home, folder, skill, runs) | requests(binary, home, folder, skill, runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", type=Path, nargs="+")
    parser.add_argument("--binary", help="default: a new release build")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    binary = options.binary or release_binary()
    columns = [measured(binary, checkout, options.runs) for checkout in options.checkouts]
    print("| |", " | ".join(checkout.name for checkout in options.checkouts), "|")
    print("| --- |" + " ---: |" * len(columns))
    for label in columns[0]:
        print(f"| {label} |", " | ".join(f"{column[label]:,.1f}" for column in columns), "|")


if __name__ == "__main__":
    main()
