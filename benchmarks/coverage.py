"""The share of each dictionary's words that the IPA inventory refuses.

    python benchmarks/coverage.py FILE...

A .tsv file is one of WikiPron's, and a .csv file is a CLDF table of forms with a `Segments` column.
"""

import csv
import sys
from pathlib import Path

from timing import header, row

from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar

WORST = 5  # files to name


def words(path: Path) -> list[str]:
    with path.open(encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            return [form["Segments"] for form in csv.DictReader(file) if form["Segments"]]
        return [line.rstrip("\n").split("\t")[1] for line in file]


def main() -> None:
    counts = {}
    for path in map(Path, sys.argv[1:]):
        if texts := words(path):
            counts[path.name] = len(Engine(Grammar()).apply(texts).faults), len(texts)
    counts[f"all {len(counts)}"] = sum(refused for refused, _ in counts.values()), sum(n for _, n in counts.values())
    *files, total = counts
    header("File", "Words", "Refused", "Percent")
    for name in [*sorted(files, key=lambda name: -counts[name][0] / counts[name][1])[:WORST], total]:
        refused, count = counts[name]
        row(name, count, refused, f"{100 * refused / count:.3f}")


if __name__ == "__main__":
    main()
