#!/usr/bin/env python3
"""Draws errors and warnings at random from the pinned repositories, each with its lines, for labelling."""

import argparse
import random
from pathlib import Path

import repositories


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    repositories.add_options(parser)
    options = parser.parse_args()

    found = [
        (repository, finding)
        for repository in repositories.chosen(options)
        for finding in repositories.check(options.binary, repository.folder(options.checkouts))
        if finding.severity != "info"
    ]
    drawn = sorted(random.Random(options.seed).sample(range(len(found)), min(options.count, len(found))))
    print(f"{len(drawn)} of {len(found)} errors and warnings")
    for number, (repository, finding) in enumerate((found[index] for index in drawn), start=1):
        print(f"\n{number}. {repository.name}/{finding}")
        path = repository.folder(options.checkouts) / finding.path
        lines = path.read_text(errors="replace").split("\n") if path.is_file() else []
        for line in lines[max(finding.line - 2, 0) : finding.line]:
            print(f"    {line[:300]}")


if __name__ == "__main__":
    main()
