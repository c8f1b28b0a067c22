"""Check every form of the eight textbook problems against the bundled grammars.

    python benchmarks/textbook.py FOLDER

FOLDER has NAME.csv for each problem: a row a stem, a column a cell, no header. No underlying form is given, so each
row's is searched for among the stretches of its own forms, with any marks. One underlying form must give the whole row
by the rules alone: the grammar's lexicon is left out.
"""

import csv
import sys
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path

from timing import header, row

import wugsmith
from wugsmith.engine.derivation import Engine, Word
from wugsmith.engine.grammar import Entry, Grammar

# The columns, where they aren't the grammar's cells in order: adjectives, and then verbs.
COLUMNS = {"serbo-croatian": "masculine feminine neuter plural present masculine feminine neuter".split()}


def stems(engine: Engine, forms: list[Word]) -> Iterator[Word]:
    """Each stretch of each form, without its accent, whole or less one vowel (which a rule may have put in)."""
    for form in forms:
        bare = tuple(str(engine.inventory.phone(segment)._replace(tone="")) for segment in form)
        for start, end in combinations(range(len(bare) + 1), 2):
            yield (stretch := bare[start:end])
            vowels = (at for at, segment in enumerate(stretch) if engine.inventory.is_vowel(segment))
            yield from (stretch[:at] + stretch[at + 1 :] for at in vowels if len(stretch) > 1)


def solve(engine: Engine, cells: list[str], forms: list[str]) -> tuple[str, list[tuple[str, str]]]:
    """The underlying form that gives most of a row, and each form that it misses with what it gives instead."""
    wanted = engine.split(forms)
    tried = [
        engine.join(stem) + marking
        for stem, marking in product(dict.fromkeys(stems(engine, wanted)), markings(engine.grammar))
    ]
    columns = [engine.apply(tried, None, [cell] * len(tried)).lines for cell in cells]
    misses = {}
    for underlying, outputs in zip(tried, zip(*columns, strict=True), strict=True):
        compared = zip(forms, outputs, wanted, engine.split(outputs), strict=True)
        misses[underlying] = [(form, output) for form, output, word, got in compared if got != word]
    best = min(misses, key=lambda underlying: len(misses[underlying]))
    return best, misses[best]


def markings(grammar: Grammar) -> list[str]:
    """Every choice of marks, as it is typed after a stem."""
    marks = sorted({f"+{rule.mark}" for rule in grammar.rules if rule.mark})
    choices = [chosen for size in range(1, len(marks) + 1) for chosen in combinations(marks, size)]
    return ["", *(f"[{', '.join(chosen)}]" for chosen in choices)]


def main(folder: Path) -> None:
    notes = []
    header("Problem", "Rules", "Stems", "Forms", "Derived")
    for path in sorted(folder.glob("*.csv")):
        grammar = wugsmith.load(path.stem)
        engine = Engine(Grammar(tuple(line for line in grammar.statements if not isinstance(line, Entry))))
        with path.open(encoding="utf-8", newline="") as file:
            rows = list(csv.reader(file))
        total = wrong = 0
        for forms in rows:
            cells = COLUMNS.get(path.stem, grammar.cells)
            given = [(cell, form) for cell, form in zip(cells, forms, strict=True) if form]
            stem, misses = solve(engine, [cell for cell, _ in given], [form for _, form in given])
            total, wrong = total + len(given), wrong + len(misses)
            notes += [f"{path.stem}: /{stem}/ gives {got}, where the data has {form}" for form, got in misses]
        row(path.stem, len(grammar.rules), len(rows), total, total - wrong)
    print("", *notes, sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
