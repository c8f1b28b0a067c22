"""Frequency matching: the chance that a root undergoes each change, by a small maximum-entropy model of the lexicon."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from wugsmith.learner.common.corpus import Word
from wugsmith.learner.scoring.lexicon import Lexicon

Key = TypeVar("Key", bound=Hashable)
Traits: TypeAlias = tuple[Hashable, ...]
MOST_CHANGES = 40  # rarer ones are pooled, and get no chance of their own
PENALTY = 10.0  # on the squares of the weights, as benchmarks/ratings.py chooses it
SWEEPS = 6  # over all the traits
LONGEST_STEP = 1  # of a weight, in log odds
LONG_ROOT = 2  # syllables before the last; longer roots are not told apart
VOWEL_FEATURES = ("high", "low", "back")
FINAL_FEATURES = ("syllabic", "sonorant", "continuant", "voice", "labial", "coronal")


class Observation(NamedTuple):
    traits: Traits
    edits: Hashable
    weight: float


def traits_of(lexicon: Lexicon, stem: Word, tags: frozenset[str]) -> Traits:
    """What the model sees of a stem. The first trait, which all stems share, gives the base rates."""
    start, end = lexicon.rhyme(stem), lexicon.root_end(stem)
    rhyme, earlier_vowels = stem[start:end], tuple(filter(lexicon.vowels.__contains__, stem[:start]))
    vowel, final = lexicon.features[rhyme[0]], lexicon.features[rhyme[-1]]
    return (
        (),
        tags,
        stem[end:],
        min(len(earlier_vowels), LONG_ROOT),
        earlier_vowels[-1:],
        rhyme,
        rhyme[:1],
        rhyme[1:],
        rhyme[-1:],
        *map(vowel.get, VOWEL_FEATURES),
        *map(final.get, FINAL_FEATURES),
    )


class Tendencies:
    def __init__(self, observations: Sequence[Observation]) -> None:
        commonest = Counter(observation.edits for observation in observations).most_common(MOST_CHANGES)
        self._changes = [edits for edits, _ in commonest]
        column, pooled = _numbered(self._changes), len(self._changes)
        row = _numbered(observation.traits for observation in observations)
        counts = np.zeros((len(row), pooled + 1))
        for traits, edits, weight in observations:
            counts[row[traits], column.get(edits, pooled)] += weight
        by_trait = list(zip(*row, strict=True))  # each trait's value in each row
        self._numbers = [_numbered(values) for values in by_trait]
        self._weights = [np.zeros((len(numbers), counts.shape[1])) for numbers in self._numbers]
        numbered = zip(self._numbers, by_trait, strict=True)
        self._fit(counts, [np.array([numbers[value] for value in values]) for numbers, values in numbered])

    def of(self, traits: Traits) -> dict[Hashable, float]:
        """The chance of each set of edits."""
        known = zip(traits, self._numbers, self._weights, strict=True)
        harmony = np.add.reduce([weights[numbers[value]] for value, numbers, weights in known if value in numbers])
        odds = np.exp(harmony - harmony.max())
        return dict(zip(self._changes, (odds / odds.sum()).tolist(), strict=False))

    def _fit(self, counts: NDArray[np.float64], traits: list[NDArray[np.intp]]) -> None:
        """Damped Newton steps, one trait at a time: a root has one value of each, so the values' steps don't clash."""
        odds, totals, width = np.ones(counts.shape), counts.sum(axis=1), counts.shape[1]
        cells = [(values[:, None] * width + np.arange(width)).ravel() for values in traits]
        observed = [np.bincount(own, counts.ravel()).reshape(-1, width) for own in cells]
        for _ in range(SWEEPS):
            for values, own, seen, weights in zip(traits, cells, observed, self._weights, strict=True):
                odds *= (totals / (odds @ np.ones(width)))[:, None]  # now they are the predicted counts
                expected = np.bincount(own, odds.ravel()).reshape(-1, width)
                gradient, curvature = seen - expected - PENALTY * weights, expected + PENALTY
                step = (gradient / curvature).clip(-LONGEST_STEP, LONGEST_STEP)
                weights += step
                odds *= np.exp(step).take(values, axis=0)


def _numbered(values: Iterable[Key]) -> dict[Key, int]:
    return {value: number for number, value in enumerate(dict.fromkeys(values))}
