"""Correlations between scores and people's judgements, with intervals from resampling stems."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
FEWEST = 4  # items, for a correlation to be worth printing
RESAMPLES = 2000


class Estimate(NamedTuple):
    value: float
    low: float | None = None  # of a 95% interval
    high: float | None = None


def obstacle(scores: ArrayLike, ratings: ArrayLike) -> str | None:
    """Why there is no correlation to report, if there is none."""
    if np.size(scores) < FEWEST:
        return f"too few items (it takes {FEWEST})"
    for name, values in (("score", scores), ("human value", ratings)):
        if np.ptp(np.asarray(values, float)) < 1e-12:
            return f"every {name} is the same"
    return None


def pearson(scores: ArrayLike, ratings: ArrayLike) -> float | None:
    """Pearson's r; None for too few items or a constant column."""
    return None if obstacle(scores, ratings) else float(np.corrcoef(np.asarray([scores, ratings], float))[0, 1])


def bootstrap(scores: Floats, ratings: Floats, stems: Sequence[Hashable], seed: int = 0) -> tuple[Estimate, Estimate]:
    """Pearson's r and Spearman's ρ. A stem's forms aren't independent, so they are resampled together."""
    numbers: dict[Hashable, int] = {}
    stem = np.array([numbers.setdefault(one, len(numbers)) for one in stems])
    random, draws = np.random.default_rng(seed), []
    for round in range(RESAMPLES // 100 + 1):
        times = random.multinomial(len(numbers), np.full(len(numbers), 1 / len(numbers)), 100)[:, stem].astype(float)
        weights = times if round else np.ones((1, len(stem)))
        ranks = [_ranks(values, weights) for values in (scores, ratings)]
        draws.append([_weighted(scores, ratings, weights), _weighted(ranks[0], ranks[1], weights)])
    linear, ranked = np.concatenate(draws, axis=1)
    return _estimate(linear, len(numbers)), _estimate(ranked, len(numbers))


def weak_class(classes: Sequence[str], stems: Sequence[Hashable], ratings: Sequence[float]) -> str:
    """The class called regular or weak; or else the one that most stems have a form in, and then the best rated."""
    spread = Counter(name for name, _ in dict.fromkeys(zip(classes, stems, strict=True)))
    mean = {name: np.mean([r for one, r in zip(classes, ratings, strict=True) if one == name]) for name in spread}
    return max(spread, key=lambda name: (name.casefold() in ("regular", "reg", "weak"), spread[name], mean[name]))


def contrasts(classes: Sequence[str], stems: Sequence[Hashable], weak: str) -> tuple[list[int], list[int]]:
    """The rows of each weak form and each other form of its stem, whose differences Dunbar's Table 4.4 correlates."""
    weak_rows: dict[Hashable, list[int]] = {}
    for row, (name, stem) in enumerate(zip(classes, stems, strict=True)):
        if name == weak:
            weak_rows.setdefault(stem, []).append(row)
    pairs = [(one, row) for row, name in enumerate(classes) if name != weak for one in weak_rows.get(stems[row], ())]
    return [one for one, _ in pairs], [other for _, other in pairs]


def correlations(
    scores: Sequence[float], ratings: Sequence[float], classes: Sequence[str], stems: Sequence[Hashable]
) -> dict[str, float | None]:
    """Pearson's r for each class, for `all`, and for the weak-minus-strong `difference`."""
    both = np.array([scores, ratings], float)
    groups = {name: both[:, np.array(classes) == name] for name in dict.fromkeys(classes)}
    weak, strong = contrasts(classes, stems, weak_class(classes, stems, ratings))
    groups |= {"all": both, "difference": both[:, weak] - both[:, strong]}
    return {name: pearson(*group) for name, group in groups.items()}


def _weighted(one: Floats, other: Floats, weights: Floats) -> Floats:
    """Pearson's r under each row of weights; NaN where a resample has no variance."""
    weights = weights / weights.sum(axis=1, keepdims=True)
    x, y = (values - (weights * values).sum(axis=1, keepdims=True) for values in (one, other))
    spread = (weights * x * x).sum(axis=1) * (weights * y * y).sum(axis=1)
    r: Floats = (weights * x * y).sum(axis=1) / np.sqrt(np.where(spread > 1e-24, spread, np.nan))
    return r


def _ranks(values: Floats, weights: Floats) -> Floats:
    """Mid-ranks, when each value occurs as often as a row of weights says."""
    order = values.argsort()
    _, starts, tie = np.unique(values.take(order).round(12), return_index=True, return_inverse=True)
    sizes = np.add.reduceat(weights[:, order], starts, axis=1)
    ranks: Floats = (sizes.cumsum(axis=1) - sizes / 2)[:, tie.take(order.argsort())]
    return ranks


def _estimate(draws: Floats, stems: int) -> Estimate:
    if stems < FEWEST or np.isnan(draws[1:]).mean() > 0.5:
        return Estimate(float(draws[0]))
    return Estimate(float(draws[0]), *np.nanquantile(draws[1:], [0.025, 0.975]).tolist())
