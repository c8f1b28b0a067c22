"""Frequency matching: the chance that a root undergoes each change, by a small maximum-entropy model of the lexicon."""

from collections import Counter
from collections.abc import Hashable, Iterable

import numpy as np
from numpy.typing import NDArray

from wugsmith.learner.common.corpus import Word
from wugsmith.learner.scoring.rhymes import Root

MOST_CHANGES = 40  # rarer ones are pooled, and get no chance of their own
PENALTY = 0.3  # on the squares of the weights
SWEEPS = 12


def _traits(onset: Word, rhyme: Word) -> tuple[Hashable, ...]:
    """What the model sees of a root's last syllable. The first trait, which all roots share, gives the base rates."""
    return (), rhyme[:1], rhyme[1:], rhyme, (onset[-1:], rhyme[:1]), (onset[-1:], rhyme)


class Tendencies:
    def __init__(self, roots: Iterable[Root]) -> None:
        pairs = [(_traits(root.onset, root.rhyme), root.edits) for root in roots]
        self._changes = [edits for edits, _ in Counter(edits for _, edits in pairs).most_common(MOST_CHANGES)]
        column = {edits: at for at, edits in enumerate(self._changes)}
        row = {traits: at for at, traits in enumerate(dict.fromkeys(traits for traits, _ in pairs))}
        counts = np.zeros((len(row), len(column) + 1))
        for traits, edits in pairs:
            counts[row[traits], column.get(edits, -1)] += 1
        kinds = list(zip(*row, strict=True))
        self._numbers = [{value: at for at, value in enumerate(dict.fromkeys(values))} for values in kinds]
        self._weights = [np.zeros((len(numbers), counts.shape[1])) for numbers in self._numbers]
        self._fit(counts, [np.array([*map(n.get, values)]) for n, values in zip(self._numbers, kinds, strict=True)])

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
                seen, expected = (np.bincount(cells, one.ravel()).reshape(-1, width) for one in (counts, predicted))
                step = ((seen - expected - PENALTY * weights) / (expected + PENALTY)).clip(-1, 1)
                weights += step
                harmony += step[values]


def _chances(harmony: NDArray[np.float64]) -> NDArray[np.float64]:
    odds = np.exp(harmony - harmony.max(axis=-1, keepdims=True))
    chances: NDArray[np.float64] = odds / odds.sum(axis=-1, keepdims=True)
    return chances
