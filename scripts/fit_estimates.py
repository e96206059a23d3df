#!/usr/bin/env python3
"""Fit the Claude token estimates of src/tokens/estimate.rs. Needs numpy.

    fit_estimates.py TOKENS.tsv CORPUS_DIR

TOKENS.tsv has the columns path, o200k, claude and claude-4.6. A path's first folder is its repository.
"""

import csv
import string
import sys
from pathlib import Path

import numpy as np

CLASSES = [string.ascii_lowercase, string.ascii_uppercase, string.digits, string.punctuation, " \t", "\n"]


def features(text: str, o200k: int) -> list[int]:
    counts = [sum(text.count(c) for c in characters) for characters in CLASSES]
    return [o200k, *counts, sum(not c.isascii() for c in text)]


def fit(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Least squares on the relative error, in thousandths of a token."""
    weights = np.linalg.lstsq(x / y[:, None], np.ones(len(y)), rcond=None)[0]
    return np.asarray(np.round(1000 * weights))


def main() -> None:
    rows = list(csv.DictReader(Path(sys.argv[1]).read_text().splitlines(), delimiter="\t"))
    x = np.array([features(Path(sys.argv[2], row["path"]).read_text(), int(row["o200k"])) for row in rows])
    repositories = np.array([row["path"].split("/")[0] for row in rows])
    for model in ("claude", "claude-4.6"):
        y = np.array([int(row[model]) for row in rows])
        errors = np.zeros(len(y))
        for repository in set(repositories):
            held_out = repositories == repository
            estimates = x[held_out] @ fit(x[~held_out], y[~held_out]) / 1000
            errors[held_out] = abs(estimates / y[held_out] - 1)
        print(
            f"{model}: {fit(x, y).astype(int).tolist()}; on repositories left out of the fit, "
            f"median {np.median(errors):.1%}, 95th percentile {np.percentile(errors, 95):.1%}"
        )


if __name__ == "__main__":
    main()
