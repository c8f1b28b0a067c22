"""The table again, with each gap filled by the engine."""

from collections.abc import Sequence
from dataclasses import replace

from wugsmith.engine.grammar import Entry, Grammar
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.deriver import Deriver
from wugsmith.learner.common.notes import variants
from wugsmith.learner.solve.problem import Problem
from wugsmith.tables.results import Results

_OR = " or "


def filled_table(problem: Problem, grammar: Grammar, rivals: Sequence[Sequence[Word]]) -> Results:
    """`filled` names the cells that were gaps. Where a row's `rivals` would fill one differently it has each form, the
    grammar's own first, and `undecided` has the stems that give them."""
    deriver = Deriver(grammar.statements)
    stems = _candidates(problem, grammar, rivals, deriver)
    gaps = [
        [cell for cell, form in zip(problem.cells, paradigm.forms, strict=True) if form is None]
        for paradigm in problem.paradigms
    ]
    asked = [(entry, cell) for entries, cells in zip(stems, gaps, strict=True) for entry in entries for cell in cells]
    derived = dict(zip(asked, map(variants, deriver.texts(asked)), strict=True)) if asked else {}
    rows = []
    for paradigm, entries, cells in zip(problem.paradigms, stems, gaps, strict=True):
        telling: dict[tuple[str, ...], Entry] = {}  # the first stem to fill the row in each way
        for entry in entries:
            telling.setdefault(tuple(derived[entry, cell] for cell in cells), entry)
        forms = [
            typed or _OR.join(dict.fromkeys(derived[entry, cell] for entry in entries))
            for cell, typed in zip(problem.cells, paradigm.typed, strict=True)
        ]
        undecided = _OR.join(f"/{entry.stem}/" for entry in telling.values()) if len(telling) > 1 else ""
        rows.append((paradigm.lemma, *forms, ", ".join(cells), undecided))
    return Results(["lemma", *problem.cells, "filled", "undecided"], rows)


def _candidates(
    problem: Problem, grammar: Grammar, rivals: Sequence[Sequence[Word]], deriver: Deriver
) -> list[list[Entry]]:
    """For each row, its entry, and then that entry with each rival stem."""
    entries = {entry.lemma: entry for entry in reversed(grammar.entries)}
    candidates = []
    for paradigm, stems in zip(problem.paradigms, rivals, strict=True):
        entry = entries[paradigm.lemma]
        candidates.append([entry, *(replace(entry, stem=deriver.engine.join(stem)) for stem in stems)])
    return candidates
