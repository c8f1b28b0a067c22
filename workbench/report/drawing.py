"""The page's figures, as inline SVG."""

import math
from collections.abc import Callable, Iterator, Sequence
from html import escape
from typing import NamedTuple

_WIDTH, _HEIGHT, _LEFT, _FOOT, _PAD = 520, 360, 56, 46, 14
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#777777")  # Okabe and Ito's
_STEP, _LABEL, _REACH = 28, 200, 250  # of the arc diagram: between rules, across their names, across the arcs
RELATIONS = dict(
    zip(
        ("feeding", "bleeding", "counterfeeding", "counterbleeding", "pre-emption", "precedence"),
        (*_COLOURS[:4], _COLOURS[4], _COLOURS[6]),
        strict=True,
    )
)


class Point(NamedTuple):
    x: float
    y: float
    label: str
    group: str = ""


class Arc(NamedTuple):
    """From an earlier rule to a later one, by their positions."""

    earlier: int
    later: int
    relation: str
    crucial: bool
    label: str


def scatter(points: Sequence[Point], x_title: str, y_title: str, shares: bool = False) -> str:
    """Points that would lie on top of each other are drawn once, under all their labels.

    With `shares`, the points are shares of counts: y runs from 0 to 1, and x is logarithmic.
    """
    x, x_ticks = (_log_axis if shares else _axis)([one.x for one in points], _LEFT + _PAD, _WIDTH - _PAD)
    y, y_ticks = _axis([one.y for one in points] + [0, 1] * shares, _HEIGHT - _FOOT - _PAD, _PAD)
    foot, parts = _HEIGHT - _FOOT, []
    for tick in y_ticks:
        parts.append(f'<path class="grid" d="M{_LEFT} {y(tick):.1f}H{_WIDTH}"/>')
        parts.append(f'<text x="{_LEFT - 6}" y="{y(tick) + 4:.1f}" text-anchor="end">{tick:,.6g}</text>')
    for tick in x_ticks:
        parts.append(f'<path class="grid" d="M{x(tick):.1f} 0V{foot}"/>')
        parts.append(f'<text x="{x(tick):.1f}" y="{foot + 16}" text-anchor="middle">{tick:,.6g}</text>')
    parts.append(f'<text x="{(_LEFT + _WIDTH) / 2}" y="{_HEIGHT - 6}" text-anchor="middle">{escape(x_title)}</text>')
    parts.append(
        f'<text transform="translate(13 {foot / 2}) rotate(-90)" text-anchor="middle">{escape(y_title)}</text>'
    )
    groups = dict.fromkeys(one.group for one in points)
    colours = {group: _COLOURS[min(at, len(_COLOURS) - 1)] for at, group in enumerate(groups)}
    spots: dict[tuple[int, int, str], list[str]] = {}
    for one in points:
        spots.setdefault((round(x(one.x)), round(y(one.y)), colours[one.group]), []).append(one.label)
    for (left, top, colour), labels in spots.items():
        title = escape("\n".join(labels[:8] + ["…"] * (len(labels) > 8)))
        parts.append(f'<circle cx="{left}" cy="{top}" r="4" fill="{colour}"><title>{title}</title></circle>')
    key = _key({group or "other": colour for group, colour in colours.items()}) if len(groups) > 1 else ""
    return _svg(_WIDTH + _PAD, _HEIGHT, f"{y_title} against {x_title}", parts) + key


def arcs(names: Sequence[str], links: Sequence[Arc]) -> str:
    """The rules from first to last. The opaque orderings bow to the right, and the others to the left."""
    parts, longest = [], max(link.later - link.earlier for link in links)
    drawn: dict[tuple[int, int, bool], int] = {}
    for earlier, later, relation, crucial, label in links:
        opaque = relation.startswith("counter")
        drawn[earlier, later, opaque] = twins = drawn.get((earlier, later, opaque), -1) + 1
        edge, top, bottom = _REACH + _LABEL * opaque, (earlier + 0.5) * _STEP + 2, (later + 0.5) * _STEP - 2
        reach = 24 + min(_REACH - 44, 26 * longest) * (later - earlier - 1) / longest + 8 * twins
        bend = edge + reach * 4 / 3 * (1 if opaque else -1)
        parts.append(
            f'<path class="arc{"" if crucial else " idle"}" data-ends="{earlier} {later}" '
            f'stroke="{RELATIONS[relation]}" d="M{edge} {top}C{bend:.0f} {top} {bend:.0f} {bottom} {edge} {bottom}'
            f'm{6 if opaque else -6} -4L{edge} {bottom}l{6 if opaque else -6} 4"><title>{escape(label)}</title></path>'
        )
    for at, name in enumerate(names):
        short = escape(name if len(name) <= 24 else name[:23] + "…")
        parts.append(
            f'<text class="node" data-at="{at}" x="{_REACH + _LABEL / 2}" y="{(at + 0.5) * _STEP + 5}" '
            f'text-anchor="middle">{short}<title>{escape(name)}</title></text>'
        )
    key = _key({name: colour for name, colour in RELATIONS.items() if any(link.relation == name for link in links)})
    return _svg(2 * _REACH + _LABEL, len(names) * _STEP, "The ordering of the rules", parts) + key


def _svg(width: int, height: int, label: str, parts: list[str]) -> str:
    size = f'width="{width}" viewBox="0 0 {width} {height}"'
    return f'<svg {size} role="img" aria-label="{escape(label)}">{"".join(parts)}</svg>'


def _key(colours: dict[str, str]) -> str:
    items = (f'<span><i style="background:{colour}"></i>{escape(name)}</span>' for name, colour in colours.items())
    return f'<p class="key aside">{"".join(items)}</p>'


def _axis(values: list[float], start: float, end: float) -> tuple[Callable[[float], float], list[float]]:
    """Where a value goes, and round values for the ticks."""
    low, high = min(values), max(values)
    low, high = (low - 0.5, high + 0.5) if high - low < 1e-9 else (low, high)
    step = next(step for step in _round_steps(high - low) if (high - low) / step <= 6)
    ticks = [count * step for count in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)]
    return lambda value: start + (end - start) * (value - ticks[0]) / (ticks[-1] - ticks[0]), ticks


def _round_steps(span: float) -> Iterator[float]:
    return (10 ** (math.floor(math.log10(span)) - 1) * times for times in (1, 2, 5, 10, 20))


def _log_axis(values: list[float], start: float, end: float) -> tuple[Callable[[float], float], list[float]]:
    decades = max(math.ceil(math.log10(max(values))), 1)
    return lambda value: start + (end - start) * math.log10(value) / decades, [10**n for n in range(decades + 1)]
