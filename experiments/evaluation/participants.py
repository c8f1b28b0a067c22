"""Ratings by participant: how well people agree with each other, and where a model stands among them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wugsmith.experiments.evaluation.correlation import FEWEST, Floats, pearson

SPLITS = 200


class Ceiling(NamedTuple):
    split_half: float  # r between the mean ratings of two random halves of the participants
    reliability: float  # of the whole group's means, by Spearman and Brown's formula
    ceiling: float  # the r that a perfect model would have with those means


def means(ratings: Floats) -> Floats:
    """Each item's mean over participants (rows). A rating that wasn't given is NaN."""
    given = (~np.isnan(ratings)).sum(axis=0)
    mean: Floats = np.nansum(ratings, axis=0) / np.where(given, given, np.nan)
    return mean


def agreement(one: Floats, other: Floats) -> float | None:
    """Pearson's r over the items that both rated."""
    both = ~np.isnan(one + other)
    return pearson(one[both], other[both])


def agreements(ratings: Floats) -> Floats:
    """Pearson's r between every two rows, over the items that both rated; 0 where that says nothing."""
    given, values = (~np.isnan(ratings)).astype(float), np.nan_to_num(ratings)
    count, sums = given @ given.T, values @ given.T
    spread = count * (values**2 @ given.T) - sums**2
    known = (count >= FEWEST) & (np.minimum(spread, spread.T) > 1e-9)
    return np.where(
        known, (count * (values @ values.T) - sums * sums.T) / np.sqrt(np.where(known, spread * spread.T, 1)), 0
    )


def ceiling(ratings: Floats, seed: int = 0) -> Ceiling | None:
    random, half = np.random.default_rng(seed), len(ratings) // 2
    shuffled = (random.permutation(ratings) for _ in range(SPLITS))
    splits = [r for rows in shuffled if (r := agreement(means(rows[:half]), means(rows[half:]))) is not None]
    if not splits:
        return None
    r = float(np.mean(splits))
    reliability = 2 * r / (1 + r) if r > 0 else 0.0
    return Ceiling(r, reliability, reliability**0.5)


def dendrogram(similarity: Floats) -> list[tuple[int, str, float]]:
    """Average-linkage clustering. For each leaf in order: its index, its line of the tree, and where it first joins."""
    similarity = similarity.copy()
    np.fill_diagonal(similarity, -np.inf)
    trees: dict[int, list[tuple[int, str]]] = {index: [(index, "")] for index in range(len(similarity))}
    joins: dict[int, float] = {}
    while len(trees) > 1:
        one, other = sorted(divmod(int(similarity.argmax()), len(similarity)))
        joins = dict.fromkeys((one, other), float(similarity[one, other])) | joins
        upper, lower = trees[one], trees.pop(other)
        similarity[one] = similarity[:, one] = np.average(similarity[[one, other]], 0, [len(upper), len(lower)])
        similarity[other] = similarity[:, other] = -np.inf
        trees[one] = _branch(upper, "┬", "│") + _branch(lower, "└", " ")
    width = max(len(line) for _, line in trees[0])
    return [(index, line.ljust(width + 1, "─"), joins.get(index, 1.0)) for index, line in trees[0]]


def _branch(tree: Sequence[tuple[int, str]], first: str, rest: str) -> list[tuple[int, str]]:
    return [(index, (rest if row else first) + line) for row, (index, line) in enumerate(tree)]
