"""All the forms of a problem at one stage of their derivations, and what stands around each position.

The search tries many thousands of rules, so it keeps to contexts that are a class in each of a few fixed slots, and
reads those off arrays. A property test holds it to the engine, which also confirms every answer.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from math import inf
from typing import Any, Protocol

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask
from wugsmith.learner.solve import costs
from wugsmith.learner.solve.sounds import EDGE, FOREIGN, PLUS, Form, Sounds

YES = PLUS  # what a slot that asks a question holds if the answer is yes; else EDGE
_PADDING = 2  # edges at either end, so that no slot falls off the tape
_WORK_A_TAPE = 2500  # the fixed cost of making a tape, in segments
_MOST_KEPT = 8_000_000  # segments in all the tapes that are remembered, with that cost: some 100 MB


class Slot(IntEnum):
    TARGET = 0
    LEFT = 1  # X _
    RIGHT = 2
    SECOND_LEFT = 3  # X [] _
    SECOND_RIGHT = 4
    VOWEL_LEFT = 5  # X C0 _
    VOWEL_RIGHT = 6
    SECOND_VOWEL_LEFT = 7  # X C0 V C0 _
    SECOND_VOWEL_RIGHT = 8
    # The rest ask a question.
    PLUS_LEFT = 9  # + _
    PLUS_RIGHT = 10
    PLUS_SINCE_VOWEL = 11  # V C0 + C0 _
    PLUS_BEFORE_VOWEL = 12
    ACCENT_LEFT = 13  # ˈV ... _
    ACCENT_RIGHT = 14
    SAME_LEFT = 15  # the target is the second half of a geminate
    SAME_RIGHT = 16
    CONSONANT_SINCE_VOWEL = 17  # V C1 _
    CONSONANT_BEFORE_VOWEL = 18
    HOMORGANIC_LEFT = 19  # the target has the place of its neighbour, or a gap's two neighbours have one place
    HOMORGANIC_RIGHT = 20
    HEIGHT_OF_VOWEL_LEFT = 21  # the target is as high as that vowel
    PENULT = 22  # the target is in the last syllable but one, or the only one
    BACK_VOWEL_LEFT = 23  # [V, +back] ... _, for harmony past neutral vowels
    PLUS_EARLIER = 24  # anywhere before the target, for harmony through a suffix of several syllables


COMPARISONS = (
    *(Slot.SAME_LEFT, Slot.SAME_RIGHT),
    *(Slot.HOMORGANIC_LEFT, Slot.HOMORGANIC_RIGHT, Slot.HEIGHT_OF_VOWEL_LEFT),
)


class Work:
    """Counts what the search has done, so that it is bounded alike on every machine."""

    def __init__(self, most: float = inf) -> None:
        self.done, self.most = 0, most

    @property
    def is_spent(self) -> bool:
        return self.done >= self.most


@dataclass(frozen=True, eq=False)
class Goal:
    """What the forms on a tape should come to, and the paradigm and cell that each is of."""

    sounds: Sounds
    surfaces: Sequence[Form]
    places: Sequence[tuple[int, int]]
    work: Work
    _tapes: dict[bytes, "Tape"] = field(default_factory=dict)

    def tape(self, raw: bytes) -> "Tape":
        """The same tape for the same content, so that rules which commute share all that comes after them."""
        if raw not in self._tapes:
            if len(self._tapes) * (len(raw) + _WORK_A_TAPE) > _MOST_KEPT:
                self.forget()
            self._tapes[raw] = Tape(self, np.frombuffer(raw, np.uint8))
        self.work.done += len(raw) + _WORK_A_TAPE
        return self._tapes[raw]

    def forget(self) -> None:
        for tape in self._tapes.values():
            tape.memo.clear()
        self._tapes.clear()


class Step(Protocol):
    """A rule that the search has found, or one of the user's."""

    @property
    def cost(self) -> float: ...

    def apply(self, tape: "Tape") -> "Tape": ...


class Tape:
    """Position p is a segment, and also the gap before it. What is worked out about a tape is kept with it."""

    def __init__(self, goal: Goal, raw: Ints) -> None:
        self.goal, self.raw = goal, raw
        self.at: Ints = (raw != PLUS).nonzero()[0]  # where each position is in `raw`, which has the boundaries too
        self.codes: Ints = raw.take(self.at)
        self.memo: dict[Any, Any] = {}
        self._slots: dict[tuple[Slot, int], Ints] = {}

    @staticmethod
    def of(goal: Goal, forms: Sequence[Form]) -> "Tape":
        padding = bytes(_PADDING)
        return goal.tape(padding + bytes([EDGE]).join(forms) + padding)

    def after(self, step: Step) -> "Tape":
        result: Tape | None = self.memo.get(step)
        if result is None:
            result = self.memo[step] = step.apply(self)
        return result

    def through(self, steps: Sequence[Step]) -> "Tape":
        tape = self
        for step in steps:
            tape = tape.after(step)
        return tape

    @cached_property
    def forms(self) -> list[Form]:
        """Without their boundaries."""
        return self.codes[_PADDING:-_PADDING].tobytes().split(bytes([EDGE]))

    @property
    def analysed_forms(self) -> list[Form]:
        return self.raw[_PADDING:-_PADDING].tobytes().split(bytes([EDGE]))

    @cached_property
    def starts(self) -> Ints:
        """Where each form starts."""
        edges: Ints = (self.codes == EDGE).nonzero()[0]
        return edges[_PADDING - 1 : -_PADDING] + 1

    @cached_property
    def errors(self) -> list[float]:
        """How far each form is from its surface."""
        return list(
            map(self.goal.sounds.aligner.distances.__getitem__, zip(self.forms, self.goal.surfaces, strict=True))
        )

    @cached_property
    def error(self) -> float:
        return round(costs.ERROR * sum(self.errors), 3)

    def sites(self, width: int) -> Ints:
        """The positions of the segments or, for a width of 0, of the gaps."""
        return self._segments if width else self._gaps

    def slot(self, slot: Slot, width: int) -> Ints:
        """What the slot holds for a target of this width at each position."""
        if (slot, width) not in self._slots:
            self._slots[slot, width] = self._find(slot, width)
        return self._slots[slot, width]

    def _find(self, slot: Slot, width: int) -> Ints:
        codes = self.codes
        match slot:
            case Slot.TARGET:
                return codes
            case Slot.LEFT:
                return _shifted(codes, -1)
            case Slot.RIGHT:
                return _shifted(codes, width)
            case Slot.SECOND_LEFT:
                return np.where(self.slot(Slot.LEFT, width) == EDGE, FOREIGN, _shifted(codes, -2))
            case Slot.SECOND_RIGHT:
                return np.where(self.slot(Slot.RIGHT, width) == EDGE, FOREIGN, _shifted(codes, width + 1))
            case Slot.VOWEL_LEFT:
                return codes.take(self._previous)
            case Slot.VOWEL_RIGHT:
                return codes.take(self._next(width))
            case Slot.SECOND_VOWEL_LEFT:
                return self._beyond(self._previous, self._previous)
            case Slot.SECOND_VOWEL_RIGHT:
                return self._beyond(self._next(width), self._next(1))
            case _:
                return self._answers(slot, width).view(np.uint8)

    def _answers(self, slot: Slot, width: int) -> Mask:
        codes, sounds, pluses = self.codes, self.goal.sounds, self._pluses
        found: Mask
        match slot:
            case Slot.PLUS_LEFT:
                found = pluses > _shifted(pluses, -1)
            case Slot.PLUS_RIGHT:
                found = _shifted(pluses, width) > _shifted(pluses, width - 1)
            case Slot.PLUS_SINCE_VOWEL:
                found = pluses > pluses.take(self._previous)
            case Slot.PLUS_EARLIER:
                found = pluses > pluses.take(_last_before(codes == EDGE))
            case Slot.PLUS_BEFORE_VOWEL:
                found = pluses.take(self._next(width)) > _shifted(pluses, width - 1)
            case Slot.CONSONANT_SINCE_VOWEL:
                found = sounds.is_consonant.take(self.slot(Slot.LEFT, width))
            case Slot.CONSONANT_BEFORE_VOWEL:
                found = sounds.is_consonant.take(self.slot(Slot.RIGHT, width))
            case Slot.ACCENT_LEFT | Slot.BACK_VOWEL_LEFT:
                triggers = (sounds.is_accented if slot is Slot.ACCENT_LEFT else sounds.is_back).take(codes)
                found = triggers.take(_last_before(triggers | (codes == EDGE)))
            case Slot.ACCENT_RIGHT:
                accented = sounds.is_accented.take(codes)
                found = accented.take(_shifted(_first_from(accented | (codes == EDGE)), width))
            case Slot.HOMORGANIC_LEFT | Slot.HOMORGANIC_RIGHT:
                places = sounds.places.take(codes)
                found = (places > 0) & (places == _shifted(places, -1 if slot is Slot.HOMORGANIC_LEFT else 1))
            case Slot.PENULT:
                is_only = (self.slot(Slot.VOWEL_LEFT, width) == EDGE) & (self.slot(Slot.VOWEL_RIGHT, width) == EDGE)
                found = is_only | (self.slot(Slot.SECOND_VOWEL_RIGHT, width) == EDGE)
            case Slot.HEIGHT_OF_VOWEL_LEFT:
                heights = sounds.heights.take(codes)
                found = (heights > 0) & (heights == heights.take(self._previous))
            case _:
                bare = np.array(sounds.bare).take(codes)
                found = bare == _shifted(bare, -1 if slot is Slot.SAME_LEFT else 1)
        return found

    def _beyond(self, nearest: Ints, onward: Ints) -> Ints:
        is_vowel = self.goal.sounds.is_vowel.take(self.codes.take(nearest))
        return np.where(is_vowel, self.codes.take(onward.take(nearest)), FOREIGN)

    def _next(self, width: int) -> Ints:
        return _shifted(self._first_stop, width)

    @cached_property
    def _pluses(self) -> Ints:
        """How many boundaries there are up to each position."""
        return self.at - np.arange(len(self.at))

    @cached_property
    def _previous(self) -> Ints:
        """The nearest position to the left that holds no consonant."""
        return _last_before(~self.goal.sounds.is_consonant.take(self.codes))

    @cached_property
    def _first_stop(self) -> Ints:
        return _first_from(~self.goal.sounds.is_consonant.take(self.codes))

    @cached_property
    def _segments(self) -> Ints:
        return self.codes.nonzero()[0]

    @cached_property
    def _gaps(self) -> Ints:
        return np.arange(_PADDING, len(self.codes) - _PADDING + 1)


def _shifted(values: Ints, by: int) -> Ints:
    """Each position with the value that is so far to its right. Those at the ends are in the padding, and arbitrary."""
    return np.concatenate([values[by:], values[:by]]) if by else values


def _last_before(mask: Mask) -> Ints:
    return _shifted(np.maximum.accumulate(np.arange(len(mask)) * mask), -1)


def _first_from(mask: Mask) -> Ints:
    positions = np.where(mask, np.arange(len(mask)), len(mask) - 1)
    return np.minimum.accumulate(positions[::-1])[::-1]
