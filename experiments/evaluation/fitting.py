"""Fit the weights of the cues to people's ratings."""

from collections.abc import Hashable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from wugsmith.engine.errors import WugsmithError
from wugsmith.experiments.evaluation.correlation import Floats

FEWEST_STEMS = 8
PULL = 3.0  # towards the prior weights, so that a small experiment can't move them far


class Study(NamedTuple):
    values: Floats  # a row for each item, and a column for each cue
    ratings: Floats
    stems: Sequence[Hashable]

    def without(self, stem: Hashable) -> "Study":
        kept = [one != stem for one in self.stems]
        return Study(self.values[kept], self.ratings[kept], list(compress(self.stems, kept)))


def fit_weights(studies: Sequence[Study], prior: Floats | None = None) -> Floats:
    """Ridge regression on each study's standardised ratings, towards `prior` or else equal weights.

    No weight is below zero, and they sum to 1.
    """
    values = np.vstack([study.values - study.values.mean(axis=0) for study in studies])
    ratings = np.concatenate([(one.ratings - one.ratings.mean()) / (one.ratings.std() or 1) for one in studies])
    prior = np.ones(values.shape[1]) if prior is None else prior
    scores = values @ prior
    start = prior * max(scores @ ratings / (scores @ scores or 1), 0)
    gram, moments = values.T @ values + PULL * np.eye(len(start)), values.T @ ratings + PULL * start
    weights = start.copy()
    for _ in range(10_000):  # coordinate descent
        before = weights.copy()
        for cue, row in enumerate(gram):
            weights[cue] = max(weights[cue] + (moments[cue] - row @ weights) / row[cue], 0)
        if np.abs(weights - before).max() < 1e-7:
            break
    if not weights.any():
        raise WugsmithError("no cue rises with these ratings", hint="A better form must have a higher rating.")
    shares: Floats = weights / weights.sum()
    return shares


def held_out(studies: Sequence[Study], prior: Floats | None = None) -> list[Floats]:
    """Each item's score under weights that were fitted without its stem."""
    if len(stems := {stem for study in studies for stem in study.stems}) < FEWEST_STEMS:
        raise WugsmithError(
            f"too few rated stems to fit weights to: it takes {FEWEST_STEMS}, and there are {len(stems)}"
        )
    weights = {stem: fit_weights([study.without(stem) for study in studies], prior) for stem in stems}
    return [(study.values * [weights[stem] for stem in study.stems]).sum(axis=1) for study in studies]
