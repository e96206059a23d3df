#!/usr/bin/env python3
"""Draws errors and warnings at random from the pinned repositories, and judges them by labels.tsv.

A finding without a label is printed with its lines, to be labelled.
"""

import argparse
import csv
import random
from collections import Counter
from pathlib import Path

import repositories

LABELS = repositories.HERE / "labels.tsv"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--most", type=int, default=8, help="findings from each repository")
    parser.add_argument("--seed", type=int, default=0)
    repositories.add_options(parser)
    options = parser.parse_args()

    rows = csv.DictReader(LABELS.read_text().splitlines(), delimiter="\t")
    labels = {(row["repository"], row["path"], int(row["line"]), row["rule"]): row["label"] for row in rows}
    drawn: Counter[str] = Counter()
    kept: Counter[str] = Counter()
    for repository in repositories.chosen(options):
        folder = repository.folder(options.checkouts)
        found = sorted(finding for finding in repositories.check(options.binary, folder) if finding.is_fault)
        keys = {finding: (repository.name, finding.path, finding.line, finding.rule) for finding in found}
        kept.update(labels[key] for key in set(keys.values()) if key in labels)
        for finding in sorted(random.Random(options.seed).sample(found, min(options.most, len(found)))):
            drawn[labels.get(keys[finding], "unlabelled")] += 1
            if keys[finding] not in labels:
                print(f"\n{repository.name}/{finding}")
                path = folder / finding.path
                lines = path.read_text(errors="replace").split("\n") if path.is_file() else []
                for line in lines[max(finding.line - 2, 0) : finding.line]:
                    print(f"    {line[:300]}")

    print("\n| Label | Drawn | Labelled | Still reported |\n| --- | ---: | ---: | ---: |")
    for label in ("true", "noise", "false", "unlabelled"):
        print(f"| {label} | {drawn[label]} | {list(labels.values()).count(label)} | {kept[label]} |")


if __name__ == "__main__":
    main()
