"""Where the dots and the ticks of a scatter plot go. Lengths are in pixels."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from wugsmith.workbench.report.colours import PALETTE

_LEFT, _RIGHT, _BOTTOM = 56, 520, 314  # the edges of the grid, whose top is at 0
_PADDING = 14  # between an edge and the outermost tick
_MOST_INTERVALS = 6  # between the ticks of an axis
_ROUND_STEPS = (0.1, 0.2, 0.5, 1, 2)  # from tick to tick, as multiples of the power of ten below the values' range
_ROUNDING_ERROR = 1e-9


class Point(NamedTuple):
    x: float
    y: float
    label: str
    group: str = ""


class Axis(NamedTuple):
    title: str
    ticks: Sequence[float]
    start: float  # where the first tick goes
    end: float
    logarithmic: bool = False

    def place(self, value: float) -> float:
        low, high = self.ticks[0], self.ticks[-1]
        if self.logarithmic:
            value, low, high = map(math.log10, (value, low, high))
        return self.start + (self.end - self.start) * (value - low) / (high - low)


class Dot(NamedTuple):
    x: int
    y: int
    colour: str


class Scatter(NamedTuple):
    x: Axis
    y: Axis
    dots: dict[Dot, list[str]]  # points that would lie on top of each other are drawn once, under all their labels
    key: dict[str, str]  # each group's colour
    left: int = _LEFT
    right: int = _RIGHT
    bottom: int = _BOTTOM


def scatter(points: Sequence[Point], x_title: str, y_title: str, shares: bool = False) -> Scatter:
    """With `shares`, the points are shares of counts: y runs from 0 to 1, and x is logarithmic."""
    xs, ys = [point.x for point in points], [point.y for point in points]
    x_ticks = _powers_of_ten(max(xs)) if shares else _round_ticks(xs)
    y_ticks = _round_ticks([*ys, 0, 1] if shares else ys)
    x = Axis(x_title, x_ticks, _LEFT + _PADDING, _RIGHT - _PADDING, logarithmic=shares)
    y = Axis(y_title, y_ticks, _BOTTOM - _PADDING, _PADDING)
    groups = dict.fromkeys(point.group for point in points)
    colours = {group: PALETTE[min(number, len(PALETTE) - 1)] for number, group in enumerate(groups)}
    dots: dict[Dot, list[str]] = {}
    for point in points:
        dot = Dot(round(x.place(point.x)), round(y.place(point.y)), colours[point.group])
        dots.setdefault(dot, []).append(point.label)
    return Scatter(x, y, dots, {group or "other": colour for group, colour in colours.items()})


def _round_ticks(values: Sequence[float]) -> list[float]:
    low, high = min(values), max(values)
    if high - low < _ROUNDING_ERROR:
        low, high = low - 0.5, high + 0.5
    power = 10 ** math.floor(math.log10(high - low))
    step = next(power * times for times in _ROUND_STEPS if (high - low) / (power * times) <= _MOST_INTERVALS)
    first, last = math.floor(low / step + _ROUNDING_ERROR), math.ceil(high / step - _ROUNDING_ERROR)
    return [count * step for count in range(first, last + 1)]


def _powers_of_ten(highest: float) -> list[float]:
    decades = max(math.ceil(math.log10(highest)), 1)
    return [10**power for power in range(decades + 1)]
