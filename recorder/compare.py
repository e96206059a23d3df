"""Differences between two accounts of one run: two recordings, or a recording and `context`."""

import json
import os
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from recorder.agents.claude_code import without_scope_note
from recorder.case import Json, laid_out


@dataclass
class Tally:
    """One check is one skill, subagent or instruction file that either side has."""

    checks: int = 0
    differences: list[str] = field(default_factory=list)


def compare(recorded: Json, other: Json) -> Tally:
    """Order is not judged, nor white space in a file, nor a name whose winner varies."""
    tally = Tally()
    keys = ["skills", "instructions"]
    keys += ["subagents"] if "subagents" in recorded else []
    keys += ["later", "later_skills"] if "touch" in recorded else []
    for key in keys:
        want, have = (by_name(recorded, key, side) for side in (recorded, other))
        for name in sorted((want.keys() | have.keys()) - set(recorded.get("unstable", []))):
            tally.checks += 1
            if sorted(want[name]) != sorted(have[name]):
                tally.differences.append(f"{key} {name}: {contrast(want[name], have[name])}")
    return tally


def modelled(binary: Path, case: Json, run: Json) -> Json:
    """What `skill-lsp context` says of the run, in the shape of a recording."""
    with laid_out(case, run) as layout:
        command = [str(binary), "context", "--agent", run["agent"], "--format", "json"]
        if "touch" in run:
            command += ["--file", os.path.relpath(layout.project / run["touch"], layout.cwd)]
        variables = {"HOME": str(layout.home)} | layout.variables
        done = subprocess.run(command, cwd=layout.cwd, env=variables, capture_output=True, check=False)
        if done.returncode != 0:
            raise SystemExit(f"skill-lsp context failed: {done.stderr.decode(errors='replace')}")
        report = json.loads(done.stdout)
        for file in [*report["instructions"], *report.get("later", [])]:
            file["path"] = layout.relative(file["path"])
        return layout.portable(report)


def by_name(recorded: Json, key: str, run: Json) -> defaultdict[str, list[str]]:
    entries = run.get(key, [])
    pairs = files(recorded, key, entries) if key in ("instructions", "later") else listed(key, entries)
    texts = defaultdict(list)
    for name, text in pairs:
        texts[name].append(text)
    return texts


def listed(key: str, entries: list[Json]) -> Iterable[tuple[str, str]]:
    for entry in entries:
        if entry.get("listed", True) and not entry.get("builtin"):
            text = without_scope_note(entry | {"description": entry["description"] or ""})["description"]
            yield entry["name"], text.strip() if key == "subagents" else text


def files(recorded: Json, key: str, entries: list[Json]) -> Iterable[tuple[str, str]]:
    def words(text: str) -> str:
        return "".join(text.replace("--- project-doc ---", "").split())

    # Some agents join their files into one text, and name none.
    if any(file["path"] is None for file in recorded.get(key, [])):
        joined = "".join(words(file["text"]) for file in entries)
        return [("text", joined)] if joined else []
    if recorded["agent"] == "gemini":
        # It splices imports in between markers, which `context` lists as files instead.
        return [(file["path"], "") for file in entries if not file.get("imported_by")]
    return [(file["path"], words(file["text"])) for file in entries]


def contrast(want: list[str], have: list[str]) -> str:
    """Both sides, from shortly before the first place where they differ."""
    sides = [repr(sorted(texts)) if texts else "nothing" for texts in (want, have)]
    same = [one == other for one, other in zip(*sides, strict=False)]
    start = max(0, [*same, False].index(False) - 40)
    was, now = (("…" if start else "") + side[start : start + 140] for side in sides)
    return f"recorded {was}, now {now}"
