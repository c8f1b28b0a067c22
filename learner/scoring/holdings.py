"""The tags and marks that a wug has at some point in its derivation, other than those of its marking."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask, tabulate
from wugsmith.engine.grammar import Grammar, Rule, Scope
from wugsmith.engine.tags import asked_for, serves, tags_of_stem
from wugsmith.learner.scoring.candidates import Wug


class _Holding(NamedTuple):
    cell: str | None
    tags: frozenset[str]  # typed or given
    marks: frozenset[str] = frozenset()  # given


class Holdings:
    """Each goes by a number, and has the wug's cell too, so that it settles whether a rule serves the wug."""

    def __init__(self, grammar: Grammar, wugs: Sequence[Wug]) -> None:
        self._cut = grammar.has_cut_tags
        self._holdings: list[_Holding] = []
        self._numbers: dict[_Holding, int] = {}
        self.initial = np.array([self._number(_Holding(wug.cell, tags_of_stem(wug.tags))) for wug in wugs], np.intp)
        self._cells = {wug.cell for wug in wugs}
        self._possible = tags_of_stem(grammar.stem_tags).union(*(holding.tags for holding in self._holdings))

    def may_serve(self, *scopes: Scope) -> bool:
        """False only if these scopes never all serve one of the wugs."""
        of_cells = [scope for scope in scopes if not asked_for(scope.tags) & self._possible]
        return any(all(serves(scope, cell, self._cut) for scope in of_cells) for cell in self._cells)

    def served(self, scope: Scope, numbers: Ints) -> Mask:
        def is_served(number: int) -> bool:
            cell, stem_tags, _ = self._holdings[number]
            return serves(scope, cell, self._cut, stem_tags)

        return tabulate(is_served, numbers) > 0 if scope != Scope() else np.ones(len(numbers), bool)

    def have_mark(self, rule: Rule, numbers: Ints) -> Mask:
        """Where the mark that a rule asks for has been given."""
        if not any(holding.marks for holding in self._holdings):
            return np.zeros(len(numbers), bool)
        return tabulate(lambda number: rule.mark in self._holdings[number].marks, numbers) > 0

    def after(self, rule: Rule, numbers: Ints) -> Ints:
        """With what the rule gives."""

        def given(number: int) -> int:
            cell, stem_tags, marks = self._holdings[number]
            return self._number(
                _Holding(cell, stem_tags | tags_of_stem(rule.given_tags), marks.union(rule.given_marks))
            )

        return tabulate(given, numbers)

    def _number(self, holding: _Holding) -> int:
        if holding not in self._numbers:
            self._numbers[holding] = len(self._holdings)
            self._holdings.append(holding)
        return self._numbers[holding]
