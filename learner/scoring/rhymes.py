"""What a wug rhymes with: real stems, for analogy, and real forms, for a product-oriented schema."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wugsmith.learner.common.corpus import Word
from wugsmith.learner.scoring.changes import Analysis
from wugsmith.learner.scoring.lexicon import Lexicon
from wugsmith.learner.scoring.similarity import nearest, neighbourhood

Likeness: TypeAlias = NDArray[np.float32]
ONSET_SCALE, RHYME_SCALE, SCHEMA_SCALE = 0.7, 0.2, 0.1  # distances over which similarity falls by a factor of e
NAMED_SIMILARITY = 0.1  # a real form must be more like a product than this to be named for it
_UNATTESTED = -1


class Syllable(NamedTuple):
    """A root's last syllable. Any ending goes with the rhyme."""

    onset: Word
    rhyme: Word


class Schema(NamedTuple):
    similarity: float  # summed over the real forms
    nearest: tuple[str, ...]


class Root(NamedTuple):
    """A root's last syllable, and what it is in the form. `come` and `become` have the same."""

    onset: Word
    rhyme: Word
    product: Word
    edits: Hashable


class Rhymes:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        roots: dict[Root, str] = {}
        for word in lexicon.words:
            roots.setdefault(self.root(word.stem, word.form, word.analysis), word.lemma)
        self.roots, self.lemmas = list(roots), list(roots.values())
        self.kinds: dict[Hashable, int] = {}  # a number for each set of edits
        self._kind_of_root = np.array([self.kinds.setdefault(root.edits, len(self.kinds)) for root in roots])
        self._onsets = _Column(lexicon, [root.onset for root in roots])
        self._rhymes = _Column(lexicon, [root.rhyme for root in roots])
        self._products = _Column(lexicon, [root.product for root in roots])

    def root(self, stem: Word, form: Word, analysis: Analysis) -> Root:
        onset, rhyme = self.syllable(stem)
        start = len(analysis.prefix) + len(stem) - len(rhyme)
        return Root(onset, rhyme, form[start:], analysis.change.edits)

    def likeness(self, stems: Iterable[Word]) -> Iterable[tuple[Word, Likeness]]:
        """Each stem with its similarity to every root."""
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
        masses = np.bincount(self._kind_of_root, likeness)
        return dict(zip(self.kinds, (masses / (masses.sum() or 1)).tolist(), strict=True))

    def nearest(self, likeness: Likeness, edits: Hashable, undergo: bool = True) -> tuple[str, ...]:
        """The roots most like a stem that undergo these edits, or that don't."""
        undergoers = self._kind_of_root == self.kinds.get(edits, _UNATTESTED)
        return nearest(self.lemmas, likeness, undergoers if undergo else ~undergoers)

    def schemas(self, products: Iterable[Word], named: bool) -> dict[Word, Schema]:
        """Each ending's summed similarity to those of the real forms; and, if asked, the nearest of those."""
        schemas = {}
        for product, likeness in self._products.similarities(products, SCHEMA_SCALE):
            names = nearest(self.lemmas, likeness, likeness > NAMED_SIMILARITY) if named else ()
            schemas[product] = Schema(float(likeness.sum()), names)
        return schemas

    def syllable(self, stem: Word) -> Syllable:
        vowel = self.lexicon.rhyme(stem)
        return Syllable(stem[self.lexicon.onset(stem, vowel) : vowel], stem[vowel:])


class _Column:
    """One part of every root. Few are distinct, and only those are aligned."""

    def __init__(self, lexicon: Lexicon, parts: list[Word]) -> None:
        numbers: dict[Word, int] = {}
        self._number = np.array([numbers.setdefault(part, len(numbers)) for part in parts])
        self._distinct = neighbourhood(lexicon.classes, list(numbers))

    def similarities(self, parts: Iterable[Word], scale: float) -> Iterable[tuple[Word, Likeness]]:
        for part, distances in self._distinct.distances(parts):
            yield part, np.exp(-distances / scale).take(self._number)
