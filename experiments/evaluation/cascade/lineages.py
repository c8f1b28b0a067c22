"""A word's forms through the cascade, set one above another so that each segment can be followed back."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from heapq import merge
from itertools import groupby
from typing import NamedTuple

from wugsmith.engine.batch.words import Words
from wugsmith.engine.derivation import Engine, Word
from wugsmith.engine.sounds.orthography import shown
from wugsmith.experiments.evaluation.cascade.pairing import NOTHING, Pairing, as_phrase, edit_distance, words_of_phrase
from wugsmith.tables.requests import Request

_BEFORE_ANY_RULE = -1


class _Event(NamedTuple):
    position: int  # of the rule, in the schedule
    before: Word
    after: Word


class _Step(NamedTuple):
    position: int
    form: Word


class Lineage(NamedTuple):
    """A row for the input, for each rule that changed it, and for the output. A column for each segment it ever had."""

    positions: list[int]  # of each row's rule. The output's is the first that hasn't run.
    rows: list[list[str]]

    def row_before(self, position: int) -> list[str]:
        """The form that the rule at a position is given."""
        return self.rows[sum(earlier < position for earlier in self.positions) - 1]


class Change(NamedTuple):
    position: int
    old: Word


class Site(NamedTuple):
    """One segment of an output, or the gap between two with whatever was lost there: some columns of a lineage."""

    row: int  # in the table
    lineage: Lineage
    columns: slice
    since: int  # earlier rules are cleared, since the word was right after them

    def before(self, position: int) -> Word:
        return said(self.lineage.row_before(position)[self.columns])

    def changes(self) -> Iterator[Change]:
        positions, rows = self.lineage
        for position, old, new in zip(positions[1:-1], rows, rows[1:], strict=False):
            if position >= self.since and old[self.columns] != new[self.columns]:
                yield Change(position, said(old[self.columns]))


def said(cells: Sequence[str]) -> Word:
    return tuple(filter(None, cells))


class Lineages:
    """Those of a table's rows. The record has only whole forms, so each is paired with the next."""

    def __init__(self, engine: Engine, request: Request, pairing: Pairing) -> None:
        record = engine.record(*request, explained=())
        self._schedule, self._pairing = engine.grammar.schedule, pairing
        self._inputs = _forms(engine, record.readings.words)
        phrasing = record.readings.phrasing
        self._readings: dict[int, dict[int, list[int]]] = defaultdict(dict)  # by row, and by place in its phrase
        for reading, row in enumerate(record.readings.word.tolist()):
            self._readings[row].setdefault(int(phrasing.place[reading]) if phrasing else 0, []).append(reading)
        events = record.events
        found = map(_Event, events.position.tolist(), _forms(engine, events.before), _forms(engine, events.after))
        self._events: dict[int, list[_Event]] = defaultdict(list)
        for reading, event in zip(events.reading.tolist(), found, strict=True):
            if event.before != event.after:
                self._events[reading].append(event)

    def of(self, row: int, output: Word, passed: int) -> Lineage:
        """How a row came to have one of its outputs, after so many rules."""
        places, words = self._readings[row].values(), words_of_phrase(output)
        if len(words) != len(places):  # a word has been lost, or two have fused
            words = [output] * len(places)
        paths = [
            _nearest([path for reading in readings for path in self._paths(reading, passed)], word)
            for readings, word in zip(places, words, strict=True)
        ]
        return self._stacked([*_in_one_phrase(paths), _Step(passed, output)])

    def _paths(self, reading: int, passed: int) -> list[list[_Step]]:
        """One for each variant."""
        paths = [[_Step(_BEFORE_ANY_RULE, self._inputs[reading])]]
        events = (event for event in self._events[reading] if event.position < passed)
        for position, turn in groupby(events, key=lambda event: event.position):
            block, rule, _ = self._schedule[position]
            if block.domain == "cyclic":
                for event in turn:
                    paths = [_with_stretch_changed(path, event) for path in paths]
                continue
            taken = [(_nearest(paths, event.before), event.after) for event in turn]
            left = [path for path in paths if rule.optional or all(path is not source for source, _ in taken)]
            paths = left + [[*source, _Step(position, after)] for source, after in taken]
        return paths

    def _stacked(self, steps: Sequence[_Step]) -> Lineage:
        rows = [list(steps[0].form)]
        for previous, step in zip(steps, steps[1:], strict=False):
            last = rows[-1]
            row: list[str] = []
            for old, new in self._pairing.pairs(previous.form, step.form):
                if old == NOTHING:
                    for earlier in rows:
                        earlier.insert(len(row), NOTHING)
                else:
                    row += [NOTHING] * (last.index(old, len(row)) - len(row))
                row.append(new)
            rows.append(row + [NOTHING] * (len(last) - len(row)))
        return Lineage([step.position for step in steps], rows)


def _in_one_phrase(paths: Sequence[list[_Step]]) -> Iterator[_Step]:
    """The steps of each word of a phrase, in the order of their rules, as steps of the whole."""
    words = [path[0].form for path in paths]
    yield _Step(_BEFORE_ANY_RULE, as_phrase(words))
    steps = ([(place, step) for step in path[1:]] for place, path in enumerate(paths))
    for place, step in merge(*steps, key=lambda placed: placed[1].position):
        words[place] = step.form
        yield _Step(step.position, as_phrase(words))


def _forms(engine: Engine, words: Words) -> list[Word]:
    """Without brackets and the like, and with letters as the segments that they look like."""
    dividers = {engine.alphabet.texts[symbol] for symbol in engine.alphabet.dividers}
    as_segment = cache(lambda symbol: engine.inventory.with_one_g(shown(symbol)))
    return [tuple(as_segment(one) for one in word if one not in dividers) for word in engine.segments(words)]


def _nearest(paths: list[list[_Step]], form: Word) -> list[_Step]:
    """The path that has reached a form. A spelling may stand between them."""
    exact = (path for path in paths if len(paths) == 1 or path[-1].form == form)
    return next(exact, None) or min(paths, key=lambda path: edit_distance(path[-1].form, form))


def _with_stretch_changed(path: list[_Step], event: _Event) -> list[_Step]:
    """A cyclic rule's event has only the stretch within its cycle."""
    form, size = path[-1].form, len(event.before)
    for start in range(len(form) - size + 1):
        if form[start : start + size] == event.before:
            return [*path, _Step(event.position, form[:start] + event.after + form[start + size :])]
    return path
