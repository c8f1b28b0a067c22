"""Ratings by participant: how well people agree with each other, and where a model stands among them."""

from typing import NamedTuple

import numpy as np

from wugsmith.experiments.evaluation.correlation import FEWEST, Floats, pearson
from wugsmith.learner.common.clustering import average_linkage

SPLITS = 200  # random halvings of the participants


class Leaf(NamedTuple):
    """A line of a dendrogram."""

    member: int
    branches: str  # the tree's drawing, as far as it crosses this line
    joins_at: float  # the similarity at which it first joins a cluster


class Ceiling(NamedTuple):
    split_half: float  # r between the mean ratings of two random halves of the participants
    reliability: float  # of the whole group's means, by Spearman and Brown's formula
    ceiling: float  # the r that a perfect model would have with those means


def means(ratings: Floats) -> Floats:
    """Each item's mean over participants (rows). A rating that wasn't given is NaN."""
    given = (~np.isnan(ratings)).sum(axis=0)
    mean: Floats = np.nansum(ratings, axis=0) / np.where(given, given, np.nan)
    return mean


def agreement(first: Floats, second: Floats) -> float | None:
    """Pearson's r over the items that both rated."""
    both = ~np.isnan(first + second)
    return pearson(first[both], second[both])


def agreements(ratings: Floats) -> Floats:
    """Pearson's r between every two rows, over the items that both rated; 0 where that says nothing."""
    given, values = (~np.isnan(ratings)).astype(float), np.nan_to_num(ratings)
    count, sums = given @ given.T, values @ given.T
    spread = count * (values**2 @ given.T) - sums**2
    known = (count >= FEWEST) & (np.minimum(spread, spread.T) > 1e-9)
    covariance = count * (values @ values.T) - sums * sums.T
    return np.where(known, covariance / np.sqrt(np.where(known, spread * spread.T, 1)), 0)


def ceiling(ratings: Floats, seed: int = 0) -> Ceiling | None:
    random, half = np.random.default_rng(seed), len(ratings) // 2
    shuffled = (random.permutation(ratings) for _ in range(SPLITS))
    splits = [r for rows in shuffled if (r := agreement(means(rows[:half]), means(rows[half:]))) is not None]
    if not splits:
        return None
    r = float(np.mean(splits))
    reliability = 2 * r / (1 + r) if r > 0 else 0.0
    return Ceiling(r, reliability, reliability**0.5)


def dendrogram(similarity: Floats) -> list[Leaf]:
    """Average-linkage clustering. Of two branches, the one with the earliest member is drawn above."""
    trees = [[Leaf(member, "", 1.0)] for member in range(len(similarity))]
    for first, second, distance in average_linkage(np.maximum(1 - similarity, 0)):
        upper, lower = sorted([trees[first], trees[second]], key=lambda tree: tree[0].member)
        trees.append(_branch(upper, "┬", "│", 1 - distance) + _branch(lower, "└", " ", 1 - distance))
    width = max(len(leaf.branches) for leaf in trees[-1]) + 1
    return [leaf._replace(branches=leaf.branches.ljust(width, "─")) for leaf in trees[-1]]


def _branch(tree: list[Leaf], top: str, below: str, similarity: float) -> list[Leaf]:
    first, *rest = tree
    joins_at = first.joins_at if rest else similarity
    return [
        Leaf(first.member, top + first.branches, joins_at),
        *(leaf._replace(branches=below + leaf.branches) for leaf in rest),
    ]
