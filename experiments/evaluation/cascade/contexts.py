"""The context that best tells the sites that went wrong from those that didn't, and when in the cascade it does.

A later change may hide what conditioned an earlier one, so the search tries the words as they were at several times.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wugsmith.dsl.printer import Printer
from wugsmith.engine.batch.arrays import Ints, Mask
from wugsmith.engine.derivation import Engine
from wugsmith.engine.patterns import ANY, Class, Matrix, Member, Segment
from wugsmith.experiments.evaluation.cascade.lineages import Site, said
from wugsmith.experiments.evaluation.cascade.pairing import NOTHING, WORD_EDGE, known_features
from wugsmith.learner.common.natural_classes import NaturalClasses, Term

REACH = 2  # segments on each side
_FOCUS, _SLOTS = REACH, 2 * REACH + 1
_MOST_CONDITIONS = 4
_CONDITION_COST = 3.0  # in nats: a condition must make the sites' outcomes about 20 times as likely
_DISTANCE_COST = 0.01  # in nats for each segment from the focus, so that the nearer of two equals wins


class Context(NamedTuple):
    text: str  # as in a rule: `k / V _ [+front]`
    wrong: int  # the sites that are in it
    right: int
    first: int  # it does as well with the words as the rule at this position is given them ...
    last: int  # ... and as this one is, and any between


class _Condition(NamedTuple):
    slot: int
    term: int  # its index among the terms


class _Candidate(NamedTuple):
    worth: float
    time: int  # an index among the times
    conditions: tuple[_Condition, ...]


class Contexts:
    def __init__(self, engine: Engine, segments: set[str]) -> None:
        inventory = engine.inventory
        self._printer = Printer(engine.grammar)
        self._number = {symbol: number for number, symbol in enumerate(sorted({NOTHING, WORD_EDGE, *segments}))}
        sounds = sorted(segment for segment in segments - {NOTHING, WORD_EDGE} if known_features(inventory, segment))
        literals = dict.fromkeys(str(inventory.phone(segment).bare) for segment in sounds)
        self._terms: list[Term | None] = [  # of equals, the first is taken. None is the word's edge.
            None,
            *(Member(Class(name)) for name, element in inventory.classes.items() if inventory.is_single(element)),
            *(Member(Segment(literal)) for literal in literals),
            *NaturalClasses(engine, sounds).values,
        ]
        self._holds = np.zeros((len(self._terms), len(self._number)), bool)
        for index, term in enumerate(self._terms):
            members = [WORD_EDGE] if term is None else engine.members(Matrix((term,)), sounds)
            self._holds[index, [self._number[member] for member in members]] = True

    def best(self, wrong: Sequence[Site], right: Sequence[Site], passed: int) -> Context | None:
        """None if no context does better than chance would."""
        sites, since = [*wrong, *right], min(site.since for site in wrong)
        changes = {position + 1 for site in sites for position in site.lineage.positions if since <= position < passed}
        times = sorted({since, *changes})
        windows = np.stack([self._windows(site, times) for site in sites], axis=1)  # by time, site and slot
        is_wrong = np.arange(len(sites)) < len(wrong)
        candidates = (self._grown(windows[time], is_wrong, time) for time in _telling_times(windows[:, is_wrong]))
        best = max(candidates, key=lambda candidate: candidate.worth)
        if not best.conditions:
            return None
        inside = np.logical_and.reduce([self._holds[term][windows[:, :, slot]] for slot, term in best.conditions])
        wrong_in, right_in = inside[:, is_wrong].sum(axis=1), inside[:, ~is_wrong].sum(axis=1)
        gains = _gain(wrong_in, right_in, len(wrong), len(right))
        first, last = _peak(gains)
        latest = times[last + 1] - 1 if last + 1 < len(times) else passed
        return Context(self._text(best.conditions), int(wrong_in[first]), int(right_in[first]), times[first], latest)

    def _windows(self, site: Site, times: Sequence[int]) -> Ints:
        """The site and its neighbours, as the rule at each of the times is given them."""
        windows = []
        for row in site.lineage.rows:
            left = (*[NOTHING] * REACH, WORD_EDGE, *said(row[: site.columns.start]))[-REACH:]
            focus = (*said(row[site.columns]), NOTHING)[0]
            right = (*said(row[site.columns.stop :]), WORD_EDGE, *[NOTHING] * REACH)[:REACH]
            windows.append([self._number[symbol] for symbol in (*left, focus, *right)])
        return np.array(windows, np.int16)[np.sort(site.lineage.positions).searchsorted(times) - 1]

    def _grown(self, windows: Ints, is_wrong: Mask, time: int) -> _Candidate:
        """Add the best condition, for as long as one pays its cost."""
        totals = int(is_wrong.sum()), int((~is_wrong).sum())
        distance_costs = _DISTANCE_COST * np.abs(np.arange(_SLOTS) - _FOCUS)[:, None]
        best = _Candidate(0, time, ())
        for count in range(1, _MOST_CONDITIONS + 1):
            gains = _gain(self._counts(windows[is_wrong]), self._counts(windows[~is_wrong]), *totals)
            worths = gains - distance_costs - count * _CONDITION_COST
            slot, term = map(int, np.unravel_index(worths.argmax(), worths.shape))
            if worths[slot, term] <= best.worth:
                break
            best = _Candidate(float(worths[slot, term]), time, (*best.conditions, _Condition(slot, term)))
            inside = self._holds[term][windows[:, slot]]
            windows, is_wrong = windows[inside], is_wrong[inside]
        return best

    def _counts(self, windows: Ints) -> Ints:
        """How many of the windows meet each term, by slot."""
        symbols = np.array([np.bincount(slot, minlength=len(self._number)) for slot in windows.T])
        return np.asarray(symbols @ self._holds.T)

    def _text(self, conditions: Sequence[_Condition]) -> str:
        used = [_FOCUS, *(slot for slot, _ in conditions)]
        slots = [
            self._slot_text([self._terms[term] for at, term in conditions if at == slot]) for slot in range(_SLOTS)
        ]
        environment = " ".join([*slots[min(used) : _FOCUS], "_", *slots[_FOCUS + 1 : max(used) + 1]])
        if all(slot != _FOCUS for slot, _ in conditions):
            return environment
        return slots[_FOCUS] if environment == "_" else f"{slots[_FOCUS]} / {environment}"

    def _slot_text(self, terms: Sequence[Term | None]) -> str:
        match terms:
            case []:
                return self._printer.element(ANY)
            case [None]:
                return WORD_EDGE
            case [Member(of)]:
                return self._printer.element(of)
            case _:
                members_first = sorted(filter(None, terms), key=lambda term: not isinstance(term, Member))
                return self._printer.element(Matrix(tuple(members_first)))


def _telling_times(windows: Ints) -> list[int]:
    """The first and the last, and those on either side of a change to one of these windows."""
    changes = np.flatnonzero((windows[1:] != windows[:-1]).any(axis=(1, 2)))
    return sorted({0, len(windows) - 1, *changes.tolist(), *(changes + 1).tolist()})


def _peak(gains: NDArray[np.float64]) -> tuple[int, int]:
    """The first and last of the earliest run of the highest values."""
    first = last = int(gains.argmax())
    while last + 1 < len(gains) and gains[last + 1] == gains[first]:
        last += 1
    return first, last


def _gain(wrong_in: Ints, right_in: Ints, wrong: int, right: int) -> NDArray[np.float64]:
    """The log likelihood, in nats, that a context's own error rate adds: none unless that rate is the higher."""
    split = _likelihood(wrong_in, right_in) + _likelihood(wrong - wrong_in, right - right_in)
    return np.where(wrong_in * right > right_in * wrong, split - _likelihood(np.array(wrong), np.array(right)), 0.0)


def _likelihood(wrong: Ints, right: Ints) -> NDArray[np.float64]:
    return _n_log_n(wrong) + _n_log_n(right) - _n_log_n(wrong + right)


def _n_log_n(counts: Ints) -> NDArray[np.float64]:
    return np.asarray(counts * np.log(np.maximum(counts, 1)))
