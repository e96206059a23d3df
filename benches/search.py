#!/usr/bin/env python3
"""Measures `search` on requests with known answers.

Usage: search.py LIBRARY PROMPTS, where each line of PROMPTS is {"prompt": …, "skill": …}.
"""

import json
import subprocess
import sys
from pathlib import Path

OURS = Path(__file__).resolve().parent.parent / "target/release/skill-lsp"


def main(library: str, prompts: str) -> None:
    cases = [json.loads(line) for line in Path(prompts).read_text().splitlines()]
    first = top_five = 0
    for case in cases:
        report = json.loads(
            subprocess.check_output([OURS, "search", "--format", "json", "--limit", "5", "--", case["prompt"], library])
        )
        names = [result["name"] for result in report["results"]]
        first += names[:1] == [case["skill"]]
        top_five += case["skill"] in names
    print(f"{len(cases)} requests: first {first / len(cases):.1%}, in the top five {top_five / len(cases):.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
