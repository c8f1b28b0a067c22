"""The paradigms that the rules get wrong: marked if skipping one rule mends them, and otherwise listed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from wugsmith.engine.analysis.case_runs import Run
from wugsmith.engine.analysis.cases import Case
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import ListedForm, Mark
from wugsmith.learner.common.notes import listing, variants
from wugsmith.learner.solve.writing.draft import Draft
from wugsmith.learner.solve.writing.forms import Form, cases_of, confirmed
from wugsmith.learner.solve.writing.layout import laid_out


class Exceptions(NamedTuple):
    marked: dict[int, Mark]  # by paradigm
    underived: dict[Form, str]  # with what the rules give


def exceptions_in(draft: Draft, forms: Sequence[Form]) -> Exceptions:
    engine = Engine(laid_out(draft))
    run = Run(engine, cases_of(draft, forms))
    outputs = zip(forms, run.forms, confirmed(run, forms), strict=True)
    wrong = {form: output for form, output, is_right in outputs if not is_right}
    rows = {form.row for form in wrong} & set(draft.new_rows)
    marked = _marks(engine, draft, [form for form in forms if form.row in rows]) if rows else {}
    return Exceptions(marked, {form: output for form, output in wrong.items() if form.row not in marked})


def _marks(engine: Engine, draft: Draft, forms: Sequence[Form]) -> dict[int, Mark]:
    """For each paradigm that has one, the first rule without which all its forms come out right."""
    marked: dict[int, Mark] = {}
    for mark in (Mark(rule.name, plus=False) for rule in draft.rules if rule.name and not rule.mark):
        cases = [Case(draft.entries[form.row].stem, None, form.cell, (mark,)) for form in forms]
        right = confirmed(Run(engine, cases), forms)
        failing = {form.row for form, is_right in zip(forms, right, strict=True) if not is_right}
        marked = {form.row: mark for form in forms if form.row not in failing} | marked
    return dict(sorted(marked.items()))


def with_exceptions(draft: Draft, exceptions: Exceptions) -> Draft:
    """The user's own entries stay as they are. A cell that every entry lists loses its affixes."""
    listed: dict[int, list[ListedForm]] = defaultdict(list)
    for form in exceptions.underived:
        listed[form.row].append(ListedForm(form.text, form.cell))
    entries = list(draft.entries)
    for row in draft.new_rows:
        if row in exceptions.marked:
            entries[row] = replace(entries[row], marks=(exceptions.marked[row],))
        elif row in listed:
            entries[row] = replace(entries[row], listed=tuple(listed[row]))
    suppletive = set.intersection(*({form.cell for form in entry.listed} for entry in entries))
    affixes = tuple(rule for rule in draft.affixes if suppletive.isdisjoint(rule.scope.cells))
    return replace(draft, affixes=affixes, entries=tuple(entries))


def notes_on(draft: Draft, exceptions: Exceptions) -> list[str]:
    new_rows = set(draft.new_rows)
    lines = {form: _complaint(draft, form, output) for form, output in exceptions.underived.items()}
    listed = [line for form, line in lines.items() if form.row in new_rows]
    contradicted = [line for form, line in lines.items() if form.row not in new_rows]
    marked = [f"{_label(draft, row, None)}: [-{mark.name}]" for row, mark in exceptions.marked.items()]
    return [
        *listing("These forms are underived, so their entries list them", listed),
        *listing("These forms are underived, and your entries for them are kept as they are", contradicted),
        *listing("These stems are marked as exceptions to a rule", marked),
    ]


def _complaint(draft: Draft, form: Form, output: str) -> str:
    return f"{_label(draft, form.row, form.cell)}: the table has {form.text}, but the rules give {variants([output])}"


def _label(draft: Draft, row: int, cell: str | None) -> str:
    paradigm = draft.problem.paradigms[row]
    place = f"{paradigm.place.file}:{paradigm.place.line}: " if paradigm.place else ""
    return f"{place}{paradigm.lemma} ({cell})" if cell else f"{place}{paradigm.lemma}"
