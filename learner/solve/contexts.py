"""The best conditions for a change, by a beam search that fills one slot at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wugsmith.engine.batch.arrays import Ints
from wugsmith.learner.solve.changes import Change
from wugsmith.learner.solve.evidence import SCALE
from wugsmith.learner.solve.rules import Conditions, FoundRule, open_slots
from wugsmith.learner.solve.tape import Slot, Tape

_MOST_CONDITIONS = 5
_BEAM = 2  # conditions kept at each depth by each of the two heuristics
_BITS_TO_EXCLUDE = 1.2  # a guess at what it will cost to exclude the counterexamples, for each doubling of them
_WORK_A_STATE = 4000
_SLOTS = len(Slot)


class Scored(NamedTuple):
    worth: float  # what the rule would gain, less its cost
    rule: FoundRule


class _Extensions(NamedTuple):
    """For each open slot and each class: the gains and losses at the sites that would be left, and the price."""

    slots: tuple[Slot, ...]
    gains: np.ndarray
    losses: np.ndarray
    prices: np.ndarray

    @property
    def worths(self) -> np.ndarray:
        worths: np.ndarray = self.gains - self.losses - self.prices
        return worths

    def condition(self, index: int) -> tuple[Slot, int]:
        row, number = divmod(index, self.prices.shape[1])
        return self.slots[row], number


class ContextSearch:
    def __init__(self, tape: Tape, change: Change, sites: Ints, gains: Ints) -> None:
        self.change, self.work, self.size = change, tape.goal.work, tape.goal.sounds.size
        if ("grid", change.width) not in tape.memo:
            tape.memo["grid", change.width] = np.array([tape.slot(slot, change.width) for slot in Slot])
        self.grid = tape.memo["grid", change.width].take(sites, axis=1)
        self.gains, self.weights = gains, np.abs(gains)
        self._known: dict[Conditions, _Extensions] = {}
        self._worths: dict[Conditions, float] = {}
        # A bin for each sign of gain, slot and code.
        self.bins = np.ascontiguousarray(self.grid.T) + self.size * (np.arange(_SLOTS) + _SLOTS * (gains < 0)[:, None])

    def best(self, count: int, floor: float) -> list[Scored]:
        """The best few rules, of those that could be worth more than `floor`."""
        found: dict[Conditions, float] = {(): self._worth(())}
        beam: list[Conditions] = [()]
        seen: set[Conditions] = set()
        for _ in range(_MOST_CONDITIONS):
            hopeful: list[dict[Conditions, float]] = [{}, {}]
            for conditions in beam:
                self._extend(conditions, found, hopeful, max(floor, *found.values()))
            ranked = (sorted(ranks.keys() - seen, key=lambda key: (-ranks[key], key)) for ranks in hopeful)
            beam = list(dict.fromkeys(conditions for ranking in ranked for conditions in ranking[:_BEAM]))
            seen.update(beam)
        best = sorted(found, key=lambda conditions: -found[conditions])[:count]
        polished = dict.fromkeys(self._polished(conditions) for conditions in best if found[conditions] > floor)
        return [Scored(self._worth(conditions), FoundRule(self.change, conditions)) for conditions in polished]

    def _extend(
        self, conditions: Conditions, found: dict[Conditions, float], hopeful: list[dict[Conditions, float]], bar: float
    ) -> None:
        """Note the best rule with one more condition, and those that are most worth narrowing further."""
        extensions = self._extensions(conditions)
        if not extensions.slots:
            return
        gains, losses = extensions.gains.ravel(), extensions.losses.ravel()
        ceiling = gains - extensions.prices.ravel() - FoundRule(self.change, conditions).cost
        best = int((ceiling - losses).argmax())
        if np.isfinite(ceiling[best]):
            longer = _with(conditions, extensions.condition(best))
            found[longer] = self._worth(longer)
            bar = max(bar, found[longer])
        live = ((ceiling > bar) & (losses > 0) & (losses < losses.max())).nonzero()[0]
        gains, losses, ceiling = gains.take(live), losses.take(live), ceiling.take(live)
        by_coverage = ceiling - _BITS_TO_EXCLUDE * np.log2(1 + losses)
        by_precision = ceiling - gains * losses / (gains + losses)
        for ranks, scores in zip(hopeful, (by_coverage, by_precision), strict=True):
            scores = scores.round(2)
            for _ in range(min(_BEAM, len(live))):
                top = scores.argmax()
                ranks[_with(conditions, extensions.condition(int(live[top])))] = float(scores[top])
                scores[(gains == gains[top]) & (losses == losses[top])] = -np.inf  # much the same condition

    def _polished(self, conditions: Conditions) -> Conditions:
        """With conditions dropped, changed or filled in, until none of that is worth more."""
        while (best := max(conditions, *self._rivals(conditions), key=self._worth)) != conditions:
            conditions = best
        return conditions

    def _rivals(self, conditions: Conditions) -> Iterator[Conditions]:
        """Without each condition, and with the best one in its place; and with a class in place of any `[]`."""
        yield ()
        for condition in conditions:
            others = tuple(other for other in conditions if other != condition)
            extensions = self._extensions(others)
            yield others
            yield _with(others, extensions.condition(int(extensions.worths.argmax())))
        for far, near in ((Slot.SECOND_LEFT, Slot.LEFT), (Slot.SECOND_RIGHT, Slot.RIGHT)):
            if far in dict(conditions) and near in open_slots(self.change, conditions):
                extensions = self._extensions(conditions)
                yield _with(conditions, (near, int(extensions.worths[extensions.slots.index(near)].argmax())))

    def _meeting(self, conditions: Conditions) -> Ints | slice:
        if not conditions:
            return slice(None)
        members = self.change.classes.members
        (slot, number), *others = conditions
        meets = members[number].take(self.grid[slot])
        for slot, number in others:
            meets &= members[number].take(self.grid[slot])
        rows: Ints = meets.nonzero()[0]
        return rows

    def _worth(self, conditions: Conditions) -> float:
        if conditions not in self._worths:
            gain = float(self.gains[self._meeting(conditions)].sum()) / SCALE
            self._worths[conditions] = round(gain - FoundRule(self.change, conditions).cost, 3)
        return self._worths[conditions]

    def _extensions(self, conditions: Conditions) -> _Extensions:
        if conditions not in self._known:
            self._known[conditions] = self._tallied(conditions)
        return self._known[conditions]

    def _tallied(self, conditions: Conditions) -> _Extensions:
        rows, slots = self._meeting(conditions), open_slots(self.change, conditions)
        bins = self.bins[rows]
        self.work.done += len(bins) * 2 + _WORK_A_STATE
        sums = np.bincount(bins.ravel(), self.weights[rows].repeat(_SLOTS), 2 * _SLOTS * self.size)
        sums = sums.reshape(2, _SLOTS, self.size)
        gains, losses = sums.take(slots, axis=1).astype(np.float32) @ self.change.classes.weights / SCALE
        return _Extensions(slots, gains, losses, self.change.prices.take(slots, axis=0))


def _with(conditions: Conditions, condition: tuple[Slot, int]) -> Conditions:
    return tuple(sorted((*conditions, condition)))
