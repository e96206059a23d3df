"""A table as text. docs/recorder.md describes the format."""

from collections import Counter
from dataclasses import dataclass, field

# A shorter list of keys is easier to read where it stands.
SHORTEST_SHARED = 4


@dataclass
class Row:
    name: str
    takes: list[str]
    # For each type of value, what one that is not taken costs.
    costs: dict[str, str] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    rows: list["Row"] = field(default_factory=list)

    def line(self) -> str:
        usual = Counter(self.costs.values()).most_common(1)
        costs = {"wrong": usual[0][0]} if usual else {}
        costs |= {name: cost for name, cost in self.costs.items() if cost != costs["wrong"]}
        notes = (f"{name}={value}" for name, value in (costs | self.notes).items())
        return " ".join([self.name, "|".join(self.takes), *notes])

    def whole(self) -> list[str]:
        return [self.line(), *(f"  {line}" for row in self.rows for line in row.whole())]


def render(version: str, roots: list[Row]) -> str:
    lines = [f"# Recorded from version {version} by `python3 -m recorder tables`. Do not edit."]
    first_seen: dict[str, str] = {}
    paths: set[str] = set()

    def add(row: Row, above: str, depth: int) -> None:
        path, below = f"{above}{row.name}", row.whole()[1:]
        shape = "\n".join([*row.takes, row.notes.get("variants", ""), *below])
        if len(below) >= SHORTEST_SHARED and shape in first_seen:
            lines.append(f"{'  ' * depth}{row.line()} like={first_seen[shape]}")
            return
        lines.append(f"{'  ' * depth}{row.line()}")
        for child in row.rows:
            add(child, f"{path}.", depth + 1)
        # Two variants may each have a key of one name, and a path means the first.
        if path not in paths:
            first_seen.setdefault(shape, path)
        paths.add(path)

    for root in roots:
        add(root, "", 0)
    return "\n".join(lines) + "\n"
