"""The user's entries beside the table: those that its rows name, and the others, whose forms should stay."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Comment, Entry, Grammar
from wugsmith.engine.wording import counted
from wugsmith.experiments.solving.kinship import lines_up
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.deriver import Deriver
from wugsmith.learner.common.given import self_contained
from wugsmith.learner.common.notes import variants
from wugsmith.learner.solve.problem import Paradigm, Problem

_SOLVED = re.compile(r"\s*(Solved|Analysis \d+, solved) from ")  # the first line of a grammar that the solver wrote
_MOST_EVIDENCE = 200  # entries added to a problem: the search takes longer with each


def check_stems(problem: Problem, given: Grammar) -> None:
    """Before the search: a row that names an entry has a form that the entry gives, or that is like its stem."""
    deriver = _deriver(problem, given)
    for row, entries in _named(problem, given):
        stems = deriver.engine.split([entry.stem for entry in entries])
        forms = [form for form in row.forms if form]
        is_alike = any(lines_up(deriver.engine.inventory, stem, form) for stem in stems for form in forms)
        if not is_alike and not any(_derived(deriver, problem.cells, row, entries).values()):
            raise _mismatch(row, entries, "is too unlike")


def check_derived(problem: Problem, given: Grammar, solved: Grammar) -> None:
    """After it: the entry gives one of the row's forms at least."""
    deriver = Deriver(solved.statements)
    for row, entries in _named(problem, given):
        if not any(_derived(deriver, problem.cells, row, entries).values()):
            raise _mismatch(row, entries, "can't be made to give")


def with_other_entries(problem: Problem, given: Grammar) -> Problem:
    """With a paradigm, after the table's own, for each other entry whose forms can be trusted."""
    deriver = _deriver(problem, given)
    cells = _trusted_cells(deriver, problem, given)
    namesakes = Counter(entry.lemma for entry in given.entries)
    entries = [entry for entry in _others(problem, given) if namesakes[entry.lemma] == 1][:_MOST_EVIDENCE]
    if not (cells and entries):
        return problem
    by_cell = {cell: deriver.derive([(entry, cell) for entry in entries]) for cell in cells}
    rows = (
        Paradigm(entry.lemma, tuple(_only(by_cell[cell][number]) if cell in cells else None for cell in problem.cells))
        for number, entry in enumerate(entries)
    )
    return replace(problem, paradigms=(*problem.paradigms, *(row for row in rows if any(row.forms))))


def changed_forms(problem: Problem, given: Grammar, solved: Grammar) -> list[str]:
    """A note, if the entries that the table lacks come out otherwise in the cells that the user's grammar has."""
    cells = [cell or None for cell in given.cells or problem.cells]
    words = [(entry, cell) for entry in _others(problem, given) for cell in cells]
    if not words:
        return []
    outputs = zip(words, _deriver(problem, given).texts(words), Deriver(solved.statements).texts(words), strict=True)
    changes = [(word, old, new) for word, old, new in outputs if old != new]
    if not changes:
        return []
    (entry, cell), old, new = changes[0]
    label = f"{entry.lemma} ({cell})" if cell else entry.lemma
    return [
        f"This changes {counted(len(changes), 'form')} of your entries that are not in the table: "
        f"{label} was {variants(old)}, and is now {variants(new)}."
    ]


def _deriver(problem: Problem, given: Grammar) -> Deriver:
    """The user's rules, with the table's segments and cells."""
    return Deriver(self_contained(given, list(problem.declarations), problem.cells))


def _named(problem: Problem, given: Grammar) -> list[tuple[Paradigm, list[Entry]]]:
    """Each row that names an entry, with that entry and its doublets."""
    entries: dict[str, list[Entry]] = {}
    for entry in given.entries:
        entries.setdefault(entry.lemma, []).append(entry)
    return [(row, entries[row.lemma]) for row in problem.paradigms if row.lemma in entries]


def _others(problem: Problem, given: Grammar) -> list[Entry]:
    lemmas = {row.lemma for row in problem.paradigms}
    return [entry for entry in given.entries if entry.lemma not in lemmas]


def _derived(deriver: Deriver, cells: Sequence[str], row: Paradigm, entries: Sequence[Entry]) -> dict[str, bool]:
    """For each cell in which the row has a form, whether one of the entries gives it."""
    forms = {cell: "".join(form) for cell, form in zip(cells, row.forms, strict=True) if form}
    words = [(entry, cell) for entry in entries for cell in forms]
    outputs = zip(words, deriver.derive([(entry, cell or None) for entry, cell in words]), strict=True)
    right = {cell for (_, cell), output in outputs if forms[cell] in map("".join, output)}
    return {cell: cell in right for cell in forms}


def _trusted_cells(deriver: Deriver, problem: Problem, given: Grammar) -> list[str]:
    """All those of a solved grammar. Of any other, those that the table confirms, if it contradicts none."""
    if given.statements and isinstance(first := given.statements[0], Comment) and _SOLVED.match(first.text):
        return [cell for cell in problem.cells if cell in given.cells]
    rows = [_derived(deriver, problem.cells, row, entries) for row, entries in _named(problem, given)]
    if not all(all(row.values()) for row in rows):
        return []
    return [cell for cell in problem.cells if any(cell in row for row in rows)]


def _only(forms: Sequence[Word]) -> Word | None:
    return forms[0] if len(forms) == 1 else None


def _mismatch(row: Paradigm, entries: Sequence[Entry], fault: str) -> WugsmithError:
    stems, forms = " or ".join(f"/{entry.stem}/" for entry in entries), " or ".join(filter(None, row.typed))
    cause = f"this row goes with your entry {row.lemma} {stems}, which {fault} {forms}"
    hint = "If it is another word, give the row another lemma or gloss. If not, mend the entry, or list the form in it."
    return WugsmithError(cause, row.place, hint)
