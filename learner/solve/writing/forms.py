"""The forms of the table, and what the engine makes of each."""

from collections.abc import Sequence
from typing import NamedTuple

from wugsmith.engine.analysis.case_runs import Run
from wugsmith.engine.analysis.cases import Case
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.solve.problem import Problem
from wugsmith.learner.solve.writing.draft import Draft
from wugsmith.learner.solve.writing.layout import laid_out


class Form(NamedTuple):
    row: int  # of its paradigm
    cell: str | None
    word: Word
    text: str  # as the table spells it


def forms_of(problem: Problem) -> list[Form]:
    engine = Engine(Grammar(problem.declarations))
    forms = []
    for row, paradigm in enumerate(problem.paradigms):
        for column, (cell, word) in enumerate(zip(problem.cells, paradigm.forms, strict=True)):
            if word is not None:
                typed = paradigm.typed[column] if paradigm.typed else ""
                forms.append(Form(row, cell or None, word, typed or engine.join(word)))
    return forms


def cases_of(draft: Draft, forms: Sequence[Form]) -> list[Case]:
    return [Case(draft.entries[form.row].stem, draft.entries[form.row].lemma, form.cell) for form in forms]


def confirmed(run: Run, forms: Sequence[Form]) -> list[bool]:
    """Whether each case of the run gives its form, dots aside."""
    right = [False] * len(forms)
    for case, word in zip(run.case.tolist(), run.engine.segments(run.words), strict=True):
        if case not in run.faults and "".join(word) == "".join(forms[case].word):
            right[case] = True
    return right


def derived(draft: Draft, forms: Sequence[Form]) -> set[Form]:
    """The forms that the draft gets right."""
    right = confirmed(Run(Engine(laid_out(draft)), cases_of(draft, forms)), forms)
    return {form for form, is_right in zip(forms, right, strict=True) if is_right}
