"""Where the dots, the ticks, the line and the names of a scatter plot go. Lengths are in pixels."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from wugsmith.tables.colours import PALETTE

_LEFT, _RIGHT, _BOTTOM = 56, 520, 314  # the edges of the grid, whose top is at 0
_PADDING = 14  # between an edge and the outermost tick
_MOST_INTERVALS = 6  # between the ticks of an axis
_ROUND_STEPS = (0.1, 0.2, 0.5, 1, 2)  # from tick to tick, as multiples of the power of ten below the values' range
_ROUNDING_ERROR = 1e-9
_LETTER_WIDTH, _NAME_HEIGHT = 6, 14  # of a point's name, roughly
_NAME_GAP = 9  # between a dot and its name
_MOST_SHIFT = 5  # lines by which a name may move up or down from its dot
_NEAR = 1  # line
_LONGEST_NAME = 40  # characters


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


class Line(NamedTuple):
    slope: float
    intercept: float

    def at(self, x: float) -> float:
        return self.slope * x + self.intercept


class Stroke(NamedTuple):
    x1: float
    y1: float
    x2: float
    y2: float

    @property
    def path(self) -> str:
        return f"M{self.x1:.1f} {self.y1:.1f}L{self.x2:.1f} {self.y2:.1f}"


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )


class Name(NamedTuple):
    text: str
    box: Box
    leader: Stroke  # from its dot to the end at which the text is anchored
    anchor: Literal["start", "end"]


class Scatter(NamedTuple):
    x: Axis
    y: Axis
    dots: dict[Dot, list[str]]  # points that would lie on top of each other are drawn once, under all their labels
    key: dict[str, str]  # each group's colour
    points: Sequence[Point]
    left: int = _LEFT
    right: int = _RIGHT
    bottom: int = _BOTTOM
    width: int = _RIGHT + 14
    height: int = _BOTTOM + 46  # with room for the ticks' numbers and the title
    line: Stroke | None = None
    names: Sequence[Name] = ()

    def with_line(self, line: Line) -> "Scatter":
        """As far as it runs between the ticks."""
        low, high = self.x.ticks[0], self.x.ticks[-1]
        if line.slope:
            enters, leaves = sorted((y - line.intercept) / line.slope for y in (self.y.ticks[0], self.y.ticks[-1]))
            low, high = max(low, enters), min(high, leaves)
        x, y = self.x.place, self.y.place
        return self._replace(line=Stroke(x(low), y(line.at(low)), x(high), y(line.at(high))))

    def naming(self, points: Sequence[Point], if_room: bool = False) -> "Scatter":
        """Each point's label goes where it hides the least: of the other labels above all, and then of the dots.

        With `if_room`, one is left out unless it can stand near its dot and hide nothing.
        """
        dots = [Box(dot.x - 4, dot.y - 4, dot.x + 4, dot.y + 4) for dot in self.dots]
        names: list[Name] = []

        def hidden(name: Name) -> tuple[bool, int, int]:
            is_outside = name.box.left < self.left or name.box.right > self.width
            return is_outside, sum(name.box.overlaps(other.box) for other in names), sum(map(name.box.overlaps, dots))

        for point in points:
            name = min(self._places(point, _NEAR if if_room else _MOST_SHIFT), key=hidden)
            if not (if_room and any(hidden(name))):
                names.append(name)
        return self._replace(names=names)

    def _places(self, point: Point, most_shift: int) -> Iterator[Name]:
        """To the right of its dot and to the left, the nearest first."""
        text = point.label if len(point.label) <= _LONGEST_NAME else f"{point.label[:_LONGEST_NAME]}…"
        x, y, width = self.x.place(point.x), self.y.place(point.y), _LETTER_WIDTH * len(text)
        for shift in sorted(range(-most_shift, most_shift + 1), key=abs):
            middle = y + shift * _NAME_HEIGHT
            top, bottom = middle - _NAME_HEIGHT / 2, middle + _NAME_HEIGHT / 2
            if top >= 0 and bottom <= self.bottom:
                right, left = x + _NAME_GAP, x - _NAME_GAP
                yield Name(text, Box(right, top, right + width, bottom), Stroke(x, y, right, middle), "start")
                yield Name(text, Box(left - width, top, left, bottom), Stroke(x, y, left, middle), "end")


def scatter(
    points: Sequence[Point], x_title: str, y_title: str, shares: bool = False, groups: Sequence[str] = ()
) -> Scatter:
    """With `shares`, the points are shares of counts: y runs from 0 to 1, and x is logarithmic.

    `groups` get the first colours, so that they have the same in several plots.
    """
    xs, ys = [point.x for point in points], [point.y for point in points]
    x_ticks = _powers_of_ten(max(xs)) if shares else _round_ticks(xs)
    y_ticks = _round_ticks([*ys, 0, 1] if shares else ys)
    x = Axis(x_title, x_ticks, _LEFT + _PADDING, _RIGHT - _PADDING, logarithmic=shares)
    y = Axis(y_title, y_ticks, _BOTTOM - _PADDING, _PADDING)
    groups = list(dict.fromkeys([*groups, *(point.group for point in points)]))
    colours = {group: PALETTE[min(number, len(PALETTE) - 1)] for number, group in enumerate(groups)}
    dots: dict[Dot, list[str]] = {}
    for point in points:
        dot = Dot(round(x.place(point.x)), round(y.place(point.y)), colours[point.group])
        dots.setdefault(dot, []).append(point.label)
    return Scatter(x, y, dots, {group or "other": colour for group, colour in colours.items()}, points)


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
