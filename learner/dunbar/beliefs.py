"""Beliefs: how they move (39), and how they are read from a rule."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf, log, log1p
from typing import NamedTuple

from wugsmith.engine.grammar import LIKELY, Rule

Draw = Callable[[], float]  # uniform, from 0 up to 1
ROUNDING = 1e-9  # twenty steps of 0.05 make 1 only to within this


class Lesson(NamedTuple):
    """How one kind of belief is learned. By default it starts at 0 and stays there."""

    rate: float = 0.0
    force: float = 0.0
    prior: float = 0.0


@dataclass(slots=True)
class Clock:
    now: int = 0  # the trials that are over


class Belief:
    """A belief in one grammoid, under the constant reward-penalty scheme with an anti-entropic force.

    On a trial without evidence, a belief b moves with probability 2b(1 - b): upwards with probability b. Rather than
    toss that coin on every trial, we draw the geometric wait until the next move, and catch up when b is wanted.
    """

    __slots__ = ("clock", "due", "false_flag", "lesson", "true_flag", "value")

    def __init__(self, value: float, lesson: Lesson, clock: Clock, draw: Draw) -> None:
        self.lesson, self.clock = lesson, clock
        self.true_flag = self.false_flag = 0  # until `Certainties` watches it
        self._become(value, draw)

    def shift(self, good: bool, draw: Draw) -> None:
        """Take the evidence of the present trial."""
        self.catch_up(draw)
        self._become(self.value + self.lesson.rate if good else self.value - self.lesson.rate, draw)

    def catch_up(self, draw: Draw) -> None:
        self.value, self.due = self.drifted(draw)

    def drifted(self, draw: Draw) -> tuple[float, float]:
        """The value after the trials that are over, and the trial of its next move."""
        value, due, force, now = self.value, self.due, self.lesson.force, self.clock.now
        while due <= now:
            value += force if draw() < value else -force
            if not ROUNDING < value < 1 - ROUNDING:
                return float(value > LIKELY), inf
            due += _wait(value, draw)
        return value, due

    def _become(self, value: float, draw: Draw) -> None:
        if not ROUNDING < value < 1 - ROUNDING:
            self.value, self.due = float(value > LIKELY), inf
        elif self.lesson.force:
            self.value, self.due = value, self.clock.now + 1 + _wait(value, draw)
        else:
            self.value, self.due = value, inf


def _wait(value: float, draw: Draw) -> float:
    """The trials until a belief next moves: a geometric variate, by inversion."""
    return 1 + log(1 - draw()) // log1p(2 * value * (value - 1))


def morpholexicality(rule: Rule) -> float:
    """The belief that a written rule is marked. Where `@marked` disagrees with it, someone has edited the file."""
    marked = rule.mark is not None
    belief = rule.morpholexical
    if belief is not None and (belief > LIKELY) == marked:
        return belief
    return 1.0 if marked else 0.0


def stated(belief: float | None) -> float:
    """A file states only uncertain beliefs."""
    return 1.0 if belief is None else belief
