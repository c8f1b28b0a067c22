"""What a wug sounds like: the last syllables of real roots, and their whole stems."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wugsmith.engine.batch.arrays import Ints, firsts, where
from wugsmith.learner.common.alignment import Distances, Neighbourhood
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.reliability import Floats
from wugsmith.learner.scoring.candidates import SHOWN
from wugsmith.learner.scoring.lexicon import Attested, Lexicon
from wugsmith.learner.scoring.similarity import nearest_words

Likeness: TypeAlias = NDArray[np.float32]  # a row for each stem, and a column for each root
Shares: TypeAlias = list[float]  # by kind
ONSET_SCALE, RHYME_SCALE = 0.7, 0.2  # distances over which similarity falls by a factor of e
STEM_SCALE = 1.0  # the same for whole stems, as benchmarks/ratings.py chooses it
OTHER_TAGS = 0.5  # of its likeness, for a root whose tags are not the wug's
UNATTESTED = -1  # the kind of any edits that no root undergoes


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
        self._relatives = list(relatives.values())
        self.kinds: dict[Hashable, int] = {}  # a number for each set of edits
        self._kind_of_root = np.array([self.kinds.setdefault(root.edits, len(self.kinds)) for root in self.roots])
        self.votes, votes_of_doublets = _votes(relatives)
        self._voters = _Voters(self._kind_of_root, self.votes, len(self.kinds))
        self._doublets = _Voters(self._kind_of_root, votes_of_doublets, len(self.kinds))
        self._tagged, self._named = cache(self._find_tagged), cache(self._find_names)
        self._stems = lexicon.neighbourhood([word.stem for word in self.words])
        self._onsets = _Column(lexicon, [root.syllable.onset for root in self.roots])
        self._rhymes = _Column(lexicon, [root.syllable.rhyme for root in self.roots])

    def _find_tagged(self, tags: frozenset[str]) -> Likeness:
        """How like each root is in its tags."""
        return np.array([1 if tags <= root.tags else OTHER_TAGS for root in self.roots], np.float32)

    def analogies(self, stems: Sequence[Word]) -> list[Shares]:
        """The `shares` of each stem, by its similarity to whole stems."""
        distances = _distances(self._stems, stems)
        shares, _ = self.shares(np.exp((distances.min(axis=1, keepdims=True) - distances) / STEM_SCALE))
        return shares

    def likeness(self, stems: Sequence[Word], tags: Sequence[frozenset[str]]) -> Likeness:
        """Each stem's similarity to the last syllable of every root."""
        onsets, rhymes = zip(*map(self.syllable, stems), strict=True)
        in_sound = self._rhymes.similarities(rhymes, RHYME_SCALE) * self._onsets.similarities(onsets, ONSET_SCALE)
        likeness: Likeness = in_sound * np.array(list(map(self._tagged, tags)))
        return likeness

    def shares(self, likeness: Likeness) -> tuple[list[Shares], list[Shares]]:
        """Of a stem's similarity to all the roots, each kind's share; and the part of it that is owed to doublets."""
        masses = self._voters.masses(likeness)
        totals = masses.sum(axis=1, keepdims=True)
        totals[totals == 0] = 1
        return (masses / totals).tolist(), (self._doublets.masses(likeness) / totals).tolist()

    def kind(self, edits: Hashable) -> int:
        return self.kinds.get(edits, UNATTESTED)

    def nearest(self, likeness: Likeness, asked: Iterable[tuple[int, int]]) -> dict[tuple[int, int], Neighbours]:
        """For some rows, each with a kind, the roots most like that stem."""
        by_kind: dict[int, list[int]] = {}
        for row, kind in dict.fromkeys(asked):
            by_kind.setdefault(kind, []).append(row)
        of_all, found = nearest_words(likeness, np.ones(len(self.roots), bool)), {}
        kinds_near = self._kind_of_root.take(of_all).tolist()
        for kind, rows in by_kind.items():
            undergoes = self._kind_of_root == kind
            mixed = [row for row in rows if kind in kinds_near[row]]  # for the rest, the nearest of all are others
            others = dict(zip(mixed, nearest_words(likeness.take(mixed, axis=0), ~undergoes), strict=True))
            for row, undergoers in zip(rows, nearest_words(likeness.take(rows, axis=0), undergoes), strict=True):
                found[row, kind] = Neighbours(self._named(*undergoers), self._named(*others.get(row, of_all[row])))
        return found

    def _find_names(self, *roots: int) -> tuple[str, ...]:
        """Their relatives fill any room left."""
        lemmas = dict.fromkeys(map(self._lemmas.__getitem__, roots))
        if len(lemmas) < SHOWN:
            lemmas |= dict.fromkeys(word.lemma for root in roots for word in self._relatives[root][1 : SHOWN + 1])
        return tuple(lemmas)[:SHOWN]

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

    def similarities(self, parts: Sequence[Word], scale: float) -> Likeness:
        to_distinct: Likeness = np.exp(-_distances(self._distinct, parts) / scale)
        return to_distinct.take(self._number, axis=1)


def _distances(neighbourhood: Neighbourhood, words: Sequence[Word]) -> Distances:
    """A row for each word."""
    found = dict(neighbourhood.distances(words))
    return np.array([found[word] for word in words])


class _Voters:
    """The roots that have a vote, kind by kind."""

    def __init__(self, kinds: Ints, votes: Floats, count: int) -> None:
        voting = where(votes > 0)
        self._roots, self._count = voting.take(kinds.take(voting).argsort(kind="stable")), count
        self._votes, self._starts = votes.take(self._roots), where(firsts(kinds.take(self._roots)))
        self._kinds = kinds.take(self._roots.take(self._starts))

    def masses(self, likeness: Likeness) -> Floats:
        """Each stem's similarity to the roots of each kind, and last to the `UNATTESTED`, which is none."""
        masses = np.zeros((len(likeness), self._count + 1))
        masses[:, self._kinds] = np.add.reduceat(likeness.take(self._roots, axis=1) * self._votes, self._starts, axis=1)
        return masses
