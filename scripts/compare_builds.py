#!/usr/bin/env python3
"""Shows the findings that one build adds to or removes from another's, over the pinned repositories."""

import argparse
from collections import Counter
from pathlib import Path

import repositories


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path)
    parser.add_argument("new", type=Path)
    parser.add_argument("--info", action="store_true", help="compare infos too")
    repositories.add_options(parser)
    options = parser.parse_args()

    totals: Counter[tuple[str, str]] = Counter()
    for repository in repositories.chosen(options):
        folder = repository.folder(options.checkouts)
        old, new = (
            {finding for finding in repositories.check(binary, folder) if options.info or finding.is_fault}
            for binary in (options.old, options.new)
        )
        for finding in sorted(old | new):
            change = "=" if finding in old and finding in new else "+" if finding in new else "-"
            totals[finding.rule, change] += 1
            if change != "=":
                print(f"{change} {repository.name}/{finding}")

    print("\n| Rule | Kept | Added | Removed |\n| --- | ---: | ---: | ---: |")
    for rule in sorted({rule for rule, _ in totals}):
        print(f"| `{rule}` | {totals[rule, '=']} | {totals[rule, '+']} | {totals[rule, '-']} |")


if __name__ == "__main__":
    main()
