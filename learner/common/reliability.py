"""How far a rule can be trusted: Mikheev's (1997) confidence limits on its share of hits.

Student's t is taken to two decimals, as in the printed tables behind the published scores.
Counts may be single numbers or arrays, and needn't be whole.
"""

from functools import cache
from math import lgamma, pi, sqrt

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

USUAL_LEVEL = 0.75  # of confidence, as in Albright and Hayes's Java learner
LEAST_SCOPE = 2  # words, for there to be a degree of freedom

_FREEDOMS = np.array([1e5, 1000, 300, 100, 60, *range(40, 3, -1), *np.arange(3.5, 0.9, -0.25)])  # where t is computed
_KNOTS = 1 / _FREEDOMS
_INTERVALS = 64  # of Simpson's rule
_NEWTON_STEPS = 20


def lower_limit(hits: ArrayLike, scope: ArrayLike, level: float = USUAL_LEVEL) -> Floats:
    """Adjusted reliability: 5/5 gives .825 and 22/22 gives .957. One word proves nothing, and gives 0."""
    estimate, margin = _interval(hits, scope, level)
    return np.maximum(estimate - margin, 0)


def upper_limit(hits: ArrayLike, scope: ArrayLike, level: float = USUAL_LEVEL) -> Floats:
    """The most that the reliability might be. Fewer than two words disprove nothing, and give 1."""
    estimate, margin = _interval(hits, scope, level)
    return np.minimum(estimate + margin, 1)


def _interval(hits: ArrayLike, scope: ArrayLike, level: float) -> tuple[Floats, Floats]:
    """Mikheev's smoothed share of hits, and its margin of error, which is infinite where there are too few words."""
    words = np.asarray(scope, float)
    size = np.maximum(words, LEAST_SCOPE)
    share = np.minimum((np.asarray(hits, float) + 0.5) / (size + 1), 1)
    margin = student_t(level, size - 1).round(2) * np.sqrt(share * (1 - share) / size)
    return share, np.where(words >= LEAST_SCOPE, margin, np.inf)


def student_t(level: float, freedom: ArrayLike) -> Floats:
    """Quantiles of Student's t, for a level from .5 to .999. They are nearly linear in 1 / freedom."""
    return np.interp(np.divide(1, freedom), _KNOTS, _quantiles(level))


@cache
def _quantiles(level: float) -> Floats:
    """The quantile at each knot. Importing scipy for this would take as long as learning a grammar.

    With t = √ν tan θ the density is a multiple of cos(θ) ** (ν - 1), which Simpson's rule integrates well, and
    Newton's method climbs to θ from below.
    """
    scale = np.exp([lgamma((nu + 1) / 2) - lgamma(nu / 2) for nu in _FREEDOMS.tolist()]) / sqrt(pi)
    steps = np.linspace(0, 1, _INTERVALS + 1)[:, None]
    weights = np.array([1, *[4, 2] * (_INTERVALS // 2 - 1), 4, 1]) / (3 * _INTERVALS)
    angle = np.zeros(len(_FREEDOMS))
    for _ in range(_NEWTON_STEPS):
        density = scale * np.cos(steps * angle) ** (_FREEDOMS - 1)
        area = angle * (weights @ density)
        angle += (level - 0.5 - area) / density[-1]
    quantiles: Floats = np.sqrt(_FREEDOMS) * np.tan(angle)
    return quantiles
