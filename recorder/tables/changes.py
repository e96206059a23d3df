"""Makes seeded random changes to sound files, and compares skill-lsp's verdict with the agent's."""

import copy
import json
import random
import re
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from recorder.case import Json, laid_out, load
from recorder.tables.documents import Keys, matches, text_of, type_of, walk
from recorder.tables.probe import Outcome, Probe, Subject

SOUND = Path(__file__).resolve().parents[2] / "fixtures" / "sound-configurations.json"
VERDICTS = ["accepted", "key", "entry", "file", "stops"]
VALUES: list[Any] = [True, False, 0, -3, 2.5, 40, "", "on", "true", "12", [], ["a b"], [3], {}, {"a": 1}, None]
NEW_KEYS = ["owner", "retries", "priority", "labels"]
# Each with what it puts in place of the text, where that is JSON.
SYNTAX: dict[str, Callable[[str], str]] = {
    "a comment": lambda text: text.replace("\n", "\n// Ours\n", 1),
    "a trailing comma": lambda text: re.sub(r"\n}\Z", ",\n}", text),
    "no closing brace": lambda text: text[:-1],
    "a byte order mark": lambda text: f"\ufeff{text}",
}


@dataclass(frozen=True)
class Change:
    subject: Subject
    document: Json
    kind: str
    keys: Keys = ()

    def rewrite(self, text: str) -> str:
        return SYNTAX[self.kind](text) if self.kind in SYNTAX else text


def changes(agent: str, subjects: list[Subject], seed: int, count: int) -> Iterator[Change]:
    """Every value of every sound file is as likely to be changed."""
    generator, by_name = random.Random(f"{agent} {seed}"), {subject.name: subject for subject in subjects}
    places = [(sound, keys) for sound in load(SOUND)[agent] for keys, _ in walk(sound["document"])]
    while count:
        sound, keys = generator.choice(places)
        change = changed(generator, by_name[sound["kind"]], sound, keys)
        if change and (change.kind in SYNTAX or json.dumps(change.document) != json.dumps(sound["document"])):
            count -= 1
            yield change


def changed(generator: random.Random, subject: Subject, sound: Json, keys: Keys) -> Change | None:
    """`None` if the kind of change that was drawn does not apply to this value."""
    document = parent = copy.deepcopy(sound["document"])
    for key in keys[:-1]:
        parent = parent[key]
    key, value = keys[-1], parent[keys[-1]]
    # The author chooses the keys of some maps, so none is misspelt or unknown there.
    has_fixed_keys = isinstance(key, str) and not any(matches(pattern, keys[:-1]) for pattern in sound["free"])
    kinds = ["another value", "misspelt value", "misspelt key", "no key", "unknown key", "syntax"]
    match kind := generator.choices(kinds, weights=[8, 4, 4, 3, 2, 1])[0]:
        case "another value":
            parent[key] = generator.choice([it for it in VALUES if it is not None or ".toml" not in subject.file])
        case "misspelt value" if type_of(value) == "string" and len(value) > 2:
            parent[key] = misspelt(generator, value)
        case "misspelt key" if has_fixed_keys and isinstance(key, str) and len(key) > 2:
            if (other := misspelt(generator, key)) != key:
                parent[other] = parent.pop(key)
        case "no key" if isinstance(key, str):
            del parent[key]
        case "unknown key" if has_fixed_keys:
            parent[generator.choice(NEW_KEYS)] = generator.choice(["ops", 2, True])
        case "syntax" if subject.file.endswith(".json"):
            kind = generator.choice(list(SYNTAX))
        case _:
            return None
    return Change(subject, document, kind, keys)


def misspelt(generator: random.Random, word: str) -> str:
    at = generator.randrange(1, len(word) - 1)
    swapped, short = word[:at] + word[at + 1] + word[at] + word[at + 2 :], word[:at] + word[at + 1 :]
    return generator.choice([swapped, short, word + "s", word[0].swapcase() + word[1:]])


def real_verdict(probe: Probe, change: Change) -> str:
    with probe.rewriting(change.rewrite):
        verdict = verdict_of(change.subject, change.subject.observe(change.document))
    # An agent that keeps a misspelt key still lacks the one that was meant.
    return "key" if verdict == "accepted" and change.kind == "misspelt key" else verdict


def verdict_of(subject: Subject, outcome: Outcome) -> str:
    if outcome.stops:
        return "stops"
    if any(subject.noun(keys) for keys in outcome.lost):
        return "entry"
    if () in outcome.lost:
        return "file"
    return "key" if outcome.lost or outcome.doubted else "accepted"


def own_verdicts(binary: Path, all_changes: list[Change]) -> list[str]:
    """From one run, in which each changed file has a folder of its own."""
    files = {}
    for number, change in enumerate(all_changes):
        file = change.subject.file
        files[f"project/{number}/{file}"] = change.rewrite(text_of(file, change.document))
        files |= {f"project/{number}/{name}": text for name, text in change.subject.beside.items()}
    with laid_out({"git": ".", "cwd": ".", "files": files}, {}) as layout:
        command: list[Path | str] = [binary, "check", "--format", "json"]
        report = subprocess.run(command, cwd=layout.cwd, env={"HOME": str(layout.home)}, capture_output=True)
    verdicts = ["accepted"] * len(all_changes)
    for finding in json.loads(report.stdout)["findings"]:
        number = int(finding["path"].partition("/")[0])
        verdicts[number] = max(verdicts[number], finding.get("effect", "accepted"), key=VERDICTS.index)
    return verdicts


def disagreements(probe: Probe, binary: Path, seed: int, count: int) -> list[str]:
    with probe.opened() as subjects:
        all_changes = list(changes(probe.agent.name, subjects, seed, count))
        real = [real_verdict(probe, change) for change in all_changes]
    print(probe.agent.name, {verdict: real.count(verdict) for verdict in VERDICTS}, flush=True)
    lines = []
    for change, theirs, ours in zip(all_changes, real, own_verdicts(binary, all_changes), strict=True):
        # No agent shows whether it reads a key that it keeps, so an unknown one may count as either.
        is_same = theirs == ours or (change.kind == "unknown key" and {theirs, ours} == {"accepted", "key"})
        if not is_same:
            value = dict(walk(change.document)).get(change.keys, dict(walk(change.document)).get(change.keys[:-1]))
            place = ".".join(map(str, change.keys))
            lines.append(
                f"{change.subject.file}: {change.kind} at {place}, {json.dumps(value)[:80]}: {theirs}, not {ours}"
            )
    return lines
