"""A batch on its way through the blocks: its words, and all else that decides which rules each of them undergoes."""

from collections.abc import Sequence
from copy import copy
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask, firsts, tabulate, where
from wugsmith.engine.grammar import Block, Grammar, Rule, Scope
from wugsmith.engine.lexicon import Readings
from wugsmith.engine.rules.application import Outcome
from wugsmith.engine.tags import asked_for, may_serve, serves, tags, tags_of_stem

if TYPE_CHECKING:
    from wugsmith.engine.prosody.cycles import Outside

_FEW = 32  # variants of a word that aren't worth searching for duplicates
Rows: TypeAlias = Mask | None | Literal[False]  # some rows, all of them, or none


def both(first: Rows, second: Rows) -> Rows:
    if first is False or second is False:
        return False
    if first is None:
        return second
    return first if second is None else first & second


def either(first: Rows, second: Rows) -> Rows:
    if first is None or second is None:
        return None
    if first is False:
        return second
    return first if second is False else first | second


class Batch:
    """A row for each variant of each reading."""

    def __init__(self, grammar: Grammar, readings: Readings, cells: Sequence[str | None] | None) -> None:
        self.words, self.reading = readings.words, np.arange(len(readings.word))
        self.tags = readings.tagged()  # the rows whose stem has each tag, its own or a given one
        self.marks: dict[str, Mask] = {}  # the rows that have been given each mark
        self.in_block: Rows = None  # the rows that the present block serves
        self.pending: Mask | None = None  # in a disjunctive block, the rows that no rule has taken yet
        self.cycles: Ints | None = None  # in a cyclic block, how many each row has ...
        self.outside: Outside | None = None  # ... and what lies outside the present one
        self.phrasing = readings.phrasing  # each variant of a phrase has a number of its own
        alphabet = readings.words.alphabet
        self._has_unwritten = (
            grammar.has_feet or grammar.has_cycles or alphabet.tracks_changes or alphabet.has_morphemes
        )
        self._cells, self._cell = readings.cell_of_each(cells)
        self._cell_tags = [tags(cell or "") for cell in self._cells]
        self._grammar, self._cut, self._word = grammar, grammar.has_cut_tags, readings.word
        self._compound = readings.compound
        self._first_block = None if readings.enters is None else first_blocks(grammar, readings.enters)
        self._unlisted = ~readings.listed if readings.listed.any() else None
        self._by_cell: dict[Scope, Rows] = {}  # a cached method would be a cycle, and keep the arrays alive

    def rows(self, readings: Rows) -> Rows:
        """The variants of these readings."""
        if readings is False or readings is None or len(readings) == len(self.reading):
            return readings
        return readings.take(self.reading)

    def mask(self, rows: Rows) -> Mask | None:
        return np.zeros(len(self.reading), bool) if rows is False else rows

    def fork(self) -> "Batch":
        """A batch that goes on from here, and leaves this one as it is."""
        other = copy(self)
        other.tags, other.marks = dict(self.tags), dict(self.marks)
        return other

    def open_block(self, block: Block, group: int) -> None:
        """A listed form is only phrased and spelt. No block serves a blank line, or a loan that has yet to enter."""
        touched = self.rows(self._unlisted)
        if block.domain == "phrase" or block.spelling == "to":
            touched = either(touched, self.words.sizes > 1)
        if self._first_block is not None and group < self._first_block.max():
            touched = both(touched, self.rows(self._first_block <= group))
        self.in_block, self.pending = both(self.served(block.scope), touched), None

    def phrases(self) -> Mask:
        """Give each phrase a variant for each choice among those of its words, and say which rows open one."""
        from wugsmith.engine.prosody.phrases import combined

        if self.phrasing is None:
            return np.ones(len(self.words), bool)
        line = self._word.take(self.reading)
        self.words, source = combined(self.words, self.phrasing.phrase, self.phrasing.place, line)
        if source is not None:
            self._keep(source)
            self._renumber_phrases()
        opens: Mask = self.phrasing.place == 0
        return opens

    def _renumber_phrases(self) -> None:
        """Once every variant of a phrase has one row for each of its words."""
        if self.phrasing is not None:
            self.phrasing = self.phrasing._replace(phrase=(self.phrasing.place == 0).cumsum())

    def served(self, scope: Scope) -> Rows:
        """The rows whose cell and stem, as they now stand, have the tags that a scope asks for."""
        served = self._served_whole(scope)
        if self._compound is None or not scope.tags or not self._grammar.stem_tags:
            return served
        possible = np.array([may_serve(self._grammar, scope, cell) for cell in self._cells]).take(self._cell)
        return either(served, self.rows(possible & self._compound))  # each member is asked as the rule applies

    def _served_whole(self, scope: Scope) -> Rows:
        telling = list(self.tags.keys() & asked_for(scope.tags)) if self.tags else []
        if not telling:
            if scope not in self._by_cell:
                self._by_cell[scope] = self._readings_served(scope)
            return self.rows(self._by_cell[scope])

        def is_served(cell: int, *has: int) -> bool:
            stem_tags = frozenset(tag for tag, held in zip(telling, has, strict=True) if held)
            return serves(scope, self._cells[cell], self._cut, stem_tags)

        cell = self._stand_ins(scope).take(self._cell.take(self.reading))
        served: Mask = tabulate(is_served, cell, *(self.tags[tag] for tag in telling)) > 0
        return served

    def _stand_ins(self, scope: Scope) -> Ints:
        """For each cell, the first that the scope can't tell from it. A language may have thousands."""
        if scope.cells or self._cut:
            return np.arange(len(self._cells))
        asked = asked_for(scope.tags)
        first: dict[frozenset[str], int] = {}
        return np.array([first.setdefault(asked & own, number) for number, own in enumerate(self._cell_tags)])

    def _readings_served(self, scope: Scope) -> Rows:
        by_cell = tabulate(lambda cell: serves(scope, self._cells[cell], self._cut), self._stand_ins(scope)) > 0
        if by_cell.all():
            return None
        return by_cell.take(self._cell) if by_cell.any() else False

    def advance(self, rule: Rule, outcome: Outcome, block: Block) -> None:
        self.words = outcome.words
        if outcome.source is not None:
            self._keep(outcome.source)
            if block.domain == "phrase":
                self._renumber_phrases()
        if block.disjunctive:
            taken = outcome.applied
            if block.domain == "phrase" and self.phrasing is not None:
                taken = np.isin(self.phrasing.phrase, self.phrasing.phrase[taken], kind="table")
            self.pending = ~taken if self.pending is None else self.pending & ~taken
        if rule.gives:
            self.give(rule, outcome.applied)
        if outcome.source is not None and np.bincount(self.reading).max() > _FEW:
            distinct = self._distinct()
            self.words = self.words.take(distinct)
            self._keep(distinct)

    def give(self, rule: Rule, rows: Mask) -> None:
        for holders, names in ((self.tags, tags_of_stem(rule.given_tags)), (self.marks, rule.given_marks)):
            for name in names:
                holders[name] = holders[name] | rows if name in holders else rows
        if self._compound is not None:
            from wugsmith.engine.rules.compounds import given

            self.words = given(self.words, rows, rule)

    def _keep(self, rows: Ints) -> None:
        self.reading = self.reading.take(rows)
        self.tags = {tag: holders.take(rows) for tag, holders in self.tags.items()}
        self.marks = {mark: holders.take(rows) for mark, holders in self.marks.items()}
        if isinstance(self.in_block, np.ndarray):
            self.in_block = self.in_block.take(rows)
        if self.pending is not None:
            self.pending = self.pending.take(rows)
        if self.cycles is not None:
            self.cycles = self.cycles.take(rows)
        if self.outside is not None:
            self.outside = self.outside.take(rows)
        if self.phrasing is not None:
            self.phrasing = self.phrasing.take(rows)

    def _distinct(self) -> Ints:
        masks = [*self.tags.values(), *self.marks.values(), self.in_block, self.pending]
        keys: list[Ints] = [self.words.fingerprints(dots=True).view(np.int64), self.reading]
        keys += [mask for mask in masks if isinstance(mask, np.ndarray)]
        if self._has_unwritten:
            keys.append(self.words.code_prints())
        if self.outside is not None:
            keys += [self.outside.words.code_prints(), self.outside.place]
        if self.phrasing is not None:
            keys.append(self.phrasing.phrase)
        order = np.lexsort(keys)
        is_new = np.logical_or.reduce([firsts(key.take(order)) for key in keys])
        return np.sort(order[where(is_new)])


def first_blocks(grammar: Grammar, enters: Ints) -> Ints:
    """The first block that each reading undergoes. The last item is for the beginning, whose number is -1."""
    return np.array([*grammar.stages.values(), 0]).take(enters)
