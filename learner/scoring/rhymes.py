"""What a wug sounds like: the last syllables of real roots, and their whole stems."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.reliability import Floats
from wugsmith.learner.scoring.candidates import SHOWN
from wugsmith.learner.scoring.lexicon import Attested, Lexicon
from wugsmith.learner.scoring.similarity import nearest_rows

Likeness: TypeAlias = NDArray[np.float32]
ONSET_SCALE, RHYME_SCALE = 0.7, 0.2  # distances over which similarity falls by a factor of e
STEM_SCALE = 1.0  # the same for whole stems, as benchmarks/ratings.py chooses it
OTHER_TAGS = 0.5  # of its likeness, for a root whose tags are not the wug's
_UNATTESTED = -1


class Syllable(NamedTuple):
    """A root's last syllable. Any ending goes with the rhyme."""

    onset: Word
    rhyme: Word


class Root(NamedTuple):
    """A root's last syllable, and what it undergoes. `come` and `become` have the same."""

    syllable: Syllable
    tags: frozenset[str]
    edits: Hashable


class Neighbours(NamedTuple):
    """The lemmas of the roots most like a stem that undergo some edits, and of those that don't."""

    undergoers: tuple[str, ...]
    others: tuple[str, ...]


class Rhymes:
    """The lexicon by roots. The words that end in one syllable have one vote, which they share among their changes."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        relatives: dict[Root, list[Attested]] = {}
        for word in lexicon.words:
            root = Root(self.syllable(word.stem), word.tags, word.analysis.change.edits)
            relatives.setdefault(root, []).append(word)
        self.roots, self.words = list(relatives), [words[0] for words in relatives.values()]
        self._lemmas = [word.lemma for word in self.words]
        self._relatives = [[word.lemma for word in words[1:]] for words in relatives.values()]
        self.kinds: dict[Hashable, int] = {}  # a number for each set of edits
        self._kind_of_root = np.array([self.kinds.setdefault(root.edits, len(self.kinds)) for root in self.roots])
        self.votes, self._votes_of_doublets = _votes(relatives)
        self.tagged, self._named = cache(self._tagged), cache(self._find_names)
        self._stems = lexicon.neighbourhood([word.stem for word in self.words])
        self._onsets = _Column(lexicon, [root.syllable.onset for root in self.roots])
        self._rhymes = _Column(lexicon, [root.syllable.rhyme for root in self.roots])

    def _tagged(self, tags: frozenset[str]) -> Likeness:
        """How like each root is in its tags."""
        return np.array([1 if tags <= root.tags else OTHER_TAGS for root in self.roots], np.float32)

    def analogies(self, stems: Iterable[Word]) -> dict[Word, dict[Hashable, float]]:
        """The `shares` of each stem, by its similarity to whole stems."""
        return {
            stem: self.shares(np.exp((distances.min() - distances) / STEM_SCALE))
            for stem, distances in self._stems.distances(stems)
        }

    def likeness(self, stems: Iterable[Word]) -> Iterable[tuple[Word, Likeness]]:
        """Each stem with its similarity to the last syllable of every root."""
        by_rhyme: dict[Word, list[Word]] = {}
        for stem in stems:
            by_rhyme.setdefault(self.syllable(stem).rhyme, []).append(stem)
        onsets = (self.syllable(stem).onset for rhyming in by_rhyme.values() for stem in rhyming)
        by_onset = dict(self._onsets.similarities(onsets, ONSET_SCALE))
        for rhyme, similarity in self._rhymes.similarities(by_rhyme, RHYME_SCALE):
            for stem in by_rhyme[rhyme]:
                yield stem, similarity * by_onset[self.syllable(stem).onset]

    def shares(self, likeness: Likeness) -> dict[Hashable, float]:
        """Of a stem's similarity to all the roots, the share that goes to those with each set of edits."""
        return self._shares(likeness, self.votes)

    def variation(self, likeness: Likeness) -> dict[Hashable, float]:
        """The part of those shares that is owed to words with several forms."""
        return self._shares(likeness, self._votes_of_doublets)

    def _shares(self, likeness: Likeness, votes: Floats) -> dict[Hashable, float]:
        masses = np.bincount(self._kind_of_root, likeness * votes) / (likeness @ self.votes or 1)
        return dict(zip(self.kinds, masses.tolist(), strict=True))

    def nearest(self, likeness: Likeness, changes: Sequence[Hashable]) -> list[Neighbours]:
        """For each set of edits, the roots most like a stem."""
        kinds = np.array([self.kinds.get(edits, _UNATTESTED) for edits in changes])
        undergoers = self._kind_of_root == kinds[:, None]
        named = [self._named(*roots) for roots in nearest_rows(likeness, np.vstack([undergoers, ~undergoers]))]
        return list(map(Neighbours, named[: len(changes)], named[len(changes) :]))

    def _find_names(self, *roots: int) -> tuple[str, ...]:
        """Their relatives fill any room left."""
        lemmas = chain((self._lemmas[root] for root in roots), *(self._relatives[root][:SHOWN] for root in roots))
        return tuple(dict.fromkeys(lemmas))[:SHOWN]

    def syllable(self, stem: Word) -> Syllable:
        vowel = self.lexicon.rhyme(stem)
        return Syllable(stem[self.lexicon.onset(stem, vowel) : vowel], stem[vowel:])


def _votes(relatives: dict[Root, list[Attested]]) -> tuple[Floats, Floats]:
    """Each root's share of its syllable's vote, and the part of that which comes from doublets."""
    shares = np.array([sum(word.share for word in words) for words in relatives.values()])
    of_doublets = np.array([sum(word.share for word in words if word.share < 1) for words in relatives.values()])
    numbers: dict[tuple[Syllable, frozenset[str]], int] = {}
    voter = np.array([numbers.setdefault((root.syllable, root.tags), len(numbers)) for root in relatives])
    totals = np.bincount(voter, shares).take(voter)
    return shares / totals, of_doublets / totals


class _Column:
    """One part of every root. Few are distinct, and only those are aligned."""

    def __init__(self, lexicon: Lexicon, parts: list[Word]) -> None:
        numbers: dict[Word, int] = {}
        self._number = np.array([numbers.setdefault(part, len(numbers)) for part in parts])
        self._distinct = lexicon.neighbourhood(list(numbers))

    def similarities(self, parts: Iterable[Word], scale: float) -> Iterable[tuple[Word, Likeness]]:
        for part, distances in self._distinct.distances(parts):
            yield part, np.exp(-distances / scale).take(self._number)
