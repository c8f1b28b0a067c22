"""The share of each dictionary's words that the IPA inventory refuses.

    python benchmarks/coverage.py FILE...

A .tsv file is one of WikiPron's, and a .csv file is a CLDF table of forms with a `Segments` column.
"""

import csv
import sys
from pathlib import Path
from typing import NamedTuple

from timing import header, row

from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar

WORST = 5  # files to name


class Count(NamedTuple):
    name: str
    words: int
    refused: int

    @property
    def percent(self) -> float:
        return 100 * self.refused / self.words


def words(path: Path) -> list[str]:
    with path.open(encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            return [form["Segments"] for form in csv.DictReader(file) if form["Segments"]]
        return [line.rstrip("\n").split("\t")[1] for line in file]


def main() -> None:
    counts = []
    for path in map(Path, sys.argv[1:]):
        if texts := words(path):
            counts.append(Count(path.name, len(texts), len(Engine(Grammar()).apply(texts).faults)))
    total = Count(f"all {len(counts)}", sum(count.words for count in counts), sum(count.refused for count in counts))
    worst = sorted(counts, key=lambda count: -count.percent)[:WORST]
    header("File", "Words", "Refused", "Percent")
    for count in [*worst, total]:
        row(*count, f"{count.percent:.3f}")


if __name__ == "__main__":
    main()
