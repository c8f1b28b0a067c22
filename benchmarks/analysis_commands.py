"""`check`, `diff`, `parse` and `report` against a one-word `apply`; or, with --recall, the stems that `parse` finds.

Usage: python benchmarks/analysis_commands.py [--recall] [GRAMMAR...]
"""

import random
import sys
import tempfile
from pathlib import Path

from timing import WUGSMITH, header, measure, row

import wugsmith
from wugsmith.engine.analysis.parsing.obstacles import obstacle_to_guessing
from wugsmith.engine.analysis.parsing.slot_parser import parser_for
from wugsmith.engine.analysis.parsing.stem_search import Bound
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar

SAMPLE = 100  # forms of one grammar


def times(name: str, folder: Path) -> None:
    grammar = wugsmith.load(name)
    stem = grammar.entries[len(grammar.entries) // 2].stem if grammar.entries else "tata"
    cell = grammar.cells[0] if grammar.cells else None
    known, new = (wugsmith.apply(grammar, word, cell=cell).split(" ~ ")[0] for word in (stem, stem + stem[-2:]))
    general = [rule for rule in grammar.rules if not rule.mark]
    dropped = general[-2] if len(general) > 1 else general[-1]
    text = wugsmith.write(Grammar(tuple(line for line in grammar.statements if line is not dropped)))
    (folder / "edited.rules").write_text(text, encoding="utf-8")
    commands = {
        "apply, one word": ["apply", name, stem, *(["--cell", cell] if cell else [])],
        "check": ["check", name],
        "check --order": ["check", name, "--order"],
        "diff, a rule removed": ["diff", name, str(folder / "edited.rules")],
        "parse, a known form": ["parse", name, known],
        "parse, a new form": ["parse", name, new],
        "report": ["report", name, "-o", str(folder / "report.html")],
    }
    costs = {label: measure([WUGSMITH, *command], runs=3, exits=(0, 1)) for label, command in commands.items()}
    for label, cost in costs.items():
        row(
            Path(name).name, label, cost.seconds, cost.seconds / costs["apply, one word"].seconds, round(cost.megabytes)
        )


def recall(name: str) -> None:
    """The search for stems never looks an entry up, though the lexicon guides its guesses."""
    grammar = wugsmith.load(name)
    parser = parser_for(Engine.of(grammar), None)
    if obstacle := obstacle_to_guessing(parser.engine):
        return row(Path(name).name, f"no guesses through {obstacle.construct}", "")
    ruled = [entry for entry in grammar.entries if not entry.listed and all(mark.plus for mark in entry.marks)]
    cases = [(entry, cell) for entry in ruled for cell in grammar.cells or [None]]
    marked = [(entry, cell) for entry, cell in cases if entry.marks]
    pool = marked if len(marked) > SAMPLE else cases
    chosen, found = random.Random(0).sample(pool, min(SAMPLE, len(pool))), 0
    for entry, cell in chosen:
        (outputs,) = parser.engine.apply([entry.stem], [entry.lemma], [cell]).forms
        stem, form = parser.engine.split([entry.stem, outputs[0]])
        guesses = [parse.stem for parse in parser.stems(form, Bound()) if parse.cell == cell]
        if stem in parser.engine.split(guesses):
            found += 1
    row(Path(name).name, len(chosen), found)


if __name__ == "__main__":
    names = [name for name in sys.argv[1:] if name != "--recall"]
    if "--recall" in sys.argv:
        header("Grammar", "Forms", "Stem found")
        for name in names or [name for name in wugsmith.bundled()["name"] if name != "english-verbs"]:
            recall(name)
    else:
        header("Grammar", "Command", "Seconds", "Times `apply`", "MB")
        with tempfile.TemporaryDirectory() as scratch:
            for name in names or ["english-past"]:
                times(name, Path(scratch))
