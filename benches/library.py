"""The library that the benchmarks run on, and what they share."""

import csv
import random
import shutil
import subprocess
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
CHECKOUTS = REPOSITORY / "target/repositories"


def release_binary() -> str:
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=REPOSITORY, check=True)
    return str(REPOSITORY / "target/release/skill-lsp")


def gather(checkouts: Path, into: Path, enough: int) -> None:
    """Puts the pinned skill libraries side by side, as they are, until there are `enough` skills."""
    skills = 0
    for row in csv.DictReader((REPOSITORY / "scripts/repositories.tsv").read_text().splitlines(), delimiter="\t"):
        if row["kind"] == "skills" and skills < enough:
            skipped = shutil.ignore_patterns(".git")
            shutil.copytree(checkouts / row["name"], into / row["name"], symlinks=True, ignore=skipped)
            skills += len([*(into / row["name"]).rglob("SKILL.md")])


def sample(source: Path, into: Path, count: int) -> None:
    """Makes one flat library of skills drawn at random, each with its bundled files."""
    skills = [path.parent for path in sorted(source.rglob("SKILL.md")) if not path.is_symlink()]
    by_name = {skill.name: skill for skill in skills if not any(skill.glob("*/**/SKILL.md"))}
    for name in random.Random(0).sample(sorted(by_name), count):
        shutil.copytree(by_name[name], into / name, symlinks=True)


def median_skill(folder: Path) -> tuple[Path, int]:
    """The skill of median size, and the number of all."""
    skills = sorted(filter(Path.is_file, folder.rglob("SKILL.md")), key=lambda path: (path.stat().st_size, path))
    return skills[len(skills) // 2], len(skills)


def percentile_95(values: list[float]) -> float:
    return sorted(values)[len(values) * 95 // 100]


def three_digits(value: float) -> str:
    """Rounded before it is printed, or 1,690 would get an exponent."""
    return f"{float(f'{value:.3g}'):,g}"


def row(measure: str, unit: str, ours: float, peer: float | None = None) -> None:
    beside = f"{three_digits(peer)} {unit} | {ours / peer:.3f}" if peer else " | "
    print(f"| {measure} | {three_digits(ours)} {unit} | {beside} |", flush=True)
