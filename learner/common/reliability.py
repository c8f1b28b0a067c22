"""How far a rule can be trusted: Mikheev's (1997) confidence limits on its share of hits.

Student's t is taken to two decimals, as in the printed tables behind the published scores.
Counts may be single numbers or arrays, and needn't be whole.
"""

from functools import cache
from math import lgamma, pi, sqrt

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

_KNOTS = 1 / np.array([1e5, 1000, 300, 100, 60, *range(40, 3, -1), *np.arange(3.5, 0.9, -0.25)])


def lower_limit(hits: ArrayLike, scope: ArrayLike, level: float = 0.75) -> Floats:
    """Adjusted reliability: 5/5 gives .825 and 22/22 gives .957. One word proves nothing, and gives 0."""
    return _limit(hits, scope, level, -1)


def upper_limit(hits: ArrayLike, scope: ArrayLike, level: float = 0.75) -> Floats:
    """The most that the reliability might be. Fewer than two words disprove nothing, and give 1."""
    return _limit(hits, scope, level, +1)


def _limit(hits: ArrayLike, scope: ArrayLike, level: float, sign: int) -> Floats:
    size = np.asarray(scope, float)
    enough = size >= 2
    size = np.where(enough, size, 2)
    share = np.minimum((np.asarray(hits, float) + 0.5) / (size + 1), 1)
    margin = student_t(level, size - 1).round(2) * np.sqrt(share * (1 - share) / size)
    return np.clip(np.where(enough, share + sign * margin, sign), 0, 1)


def student_t(level: float, freedom: ArrayLike) -> Floats:
    """Quantiles of Student's t, for a level from .5 to .999. They are nearly linear in 1 / freedom."""
    return np.interp(np.divide(1, freedom), _KNOTS, _quantiles(level))


@cache
def _quantiles(level: float) -> Floats:
    """The quantile at each knot. Importing scipy for this would take as long as learning a grammar.

    With t = √ν tan θ the density is a multiple of cos(θ) ** (ν - 1), which Simpson's rule integrates well, and
    Newton's method climbs to θ from below.
    """
    freedom = 1 / _KNOTS
    scale = np.exp([lgamma((nu + 1) / 2) - lgamma(nu / 2) for nu in freedom.tolist()]) / sqrt(pi)
    steps = np.linspace(0, 1, 65)[:, None]
    weights = np.array([1, *[4, 2] * 31, 4, 1]) / 192
    angle = np.zeros(len(freedom))
    for _ in range(20):
        density = scale * np.cos(steps * angle) ** (freedom - 1)
        angle += (level - 0.5 - angle * (weights @ density)) / density[-1]
    quantiles: Floats = np.sqrt(freedom) * np.tan(angle)
    return quantiles
