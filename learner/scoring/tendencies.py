"""Frequency matching: the chance that a root undergoes each change, by a small maximum-entropy model of the lexicon."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from wugsmith.learner.common.corpus import Word
from wugsmith.learner.scoring.rhymes import Root

Key = TypeVar("Key", bound=Hashable)
MOST_CHANGES = 40  # rarer ones are pooled, and get no chance of their own
PENALTY = 0.3  # on the squares of the weights
SWEEPS = 12  # over all the traits
LONGEST_STEP = 1  # of a weight, in log odds


def _traits(onset: Word, rhyme: Word) -> tuple[Hashable, ...]:
    """What the model sees of a root's last syllable. The first trait, which all roots share, gives the base rates."""
    return (), rhyme[:1], rhyme[1:], rhyme, (onset[-1:], rhyme[:1]), (onset[-1:], rhyme)


class Tendencies:
    def __init__(self, roots: Iterable[Root]) -> None:
        pairs = [(_traits(root.onset, root.rhyme), root.edits) for root in roots]
        self._changes = [edits for edits, _ in Counter(edits for _, edits in pairs).most_common(MOST_CHANGES)]
        column, pooled = _numbered(self._changes), len(self._changes)
        row = _numbered(traits for traits, _ in pairs)
        counts = np.zeros((len(row), pooled + 1))
        for traits, edits in pairs:
            counts[row[traits], column.get(edits, pooled)] += 1
        by_trait = list(zip(*row, strict=True))  # each trait's value in each row
        self._numbers = [_numbered(values) for values in by_trait]
        self._weights = [np.zeros((len(numbers), counts.shape[1])) for numbers in self._numbers]
        numbered = zip(self._numbers, by_trait, strict=True)
        self._fit(counts, [np.array([numbers[value] for value in values]) for numbers, values in numbered])

    def of(self, onset: Word, rhyme: Word) -> dict[Hashable, float]:
        """The chance of each set of edits."""
        traits = zip(_traits(onset, rhyme), self._numbers, self._weights, strict=True)
        harmony = np.sum([weights[numbers[value]] for value, numbers, weights in traits if value in numbers], axis=0)
        return dict(zip(self._changes, _chances(harmony).tolist(), strict=False))

    def _fit(self, counts: NDArray[np.float64], traits: list[NDArray[np.intp]]) -> None:
        """Damped Newton steps, one trait at a time: a root has one value of each, so the values' steps don't clash."""
        harmony, width = np.zeros(counts.shape), counts.shape[1]
        for _ in range(SWEEPS):
            for values, weights in zip(traits, self._weights, strict=True):
                cells = (values[:, None] * width + np.arange(width)).ravel()
                predicted = _chances(harmony) * counts.sum(axis=1, keepdims=True)
                seen = np.bincount(cells, counts.ravel()).reshape(-1, width)
                expected = np.bincount(cells, predicted.ravel()).reshape(-1, width)
                gradient, curvature = seen - expected - PENALTY * weights, expected + PENALTY
                step = (gradient / curvature).clip(-LONGEST_STEP, LONGEST_STEP)
                weights += step
                harmony += step[values]


def _numbered(values: Iterable[Key]) -> dict[Key, int]:
    return {value: number for number, value in enumerate(dict.fromkeys(values))}


def _chances(harmony: NDArray[np.float64]) -> NDArray[np.float64]:
    odds = np.exp(harmony - harmony.max(axis=-1, keepdims=True))
    chances: NDArray[np.float64] = odds / odds.sum(axis=-1, keepdims=True)
    return chances
