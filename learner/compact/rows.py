"""The training data by lexeme and by cell."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask, marked
from wugsmith.engine.tags import tags
from wugsmith.learner.common.corpus import Pair, Word
from wugsmith.learner.compact.edits import Change
from wugsmith.learner.compact.scopes import Paradigm
from wugsmith.learner.compact.tape import Sites

KIN = 0.3  # n compounds of one head are worth n to this power
SHORTEST_HEAD = 4  # segments


@dataclass
class Lexeme:
    """What becomes one entry: at most one form for each cell."""

    lemma: str
    stem: Word
    pairs: dict[str | None, Pair]
    unparalleled: list[Pair] = field(default_factory=list)  # rare words with an affix or a change that no other has

    @property
    def first(self) -> Pair:
        return next(iter(self.pairs.values()))

    @property
    def frequency(self) -> float:
        return sum(pair.frequency for pair in self.pairs.values())


def lexemes_of(pairs: Sequence[Pair]) -> list[Lexeme]:
    """In alphabetical order. A second form for one cell makes a doublet, which shares the lemma's other forms."""
    spellings: dict[frozenset[str], str | None] = {}
    lemmas: dict[tuple[str, Word], dict[str | None, dict[Word, Pair]]] = {}
    for pair in sorted(pairs, key=_order):
        cell = spellings.setdefault(tags(pair.cell or ""), pair.cell)
        forms = lemmas.setdefault((pair.lemma, pair.stem), {}).setdefault(cell, {})
        earlier = forms[pair.form].frequency if pair.form in forms else 0
        forms[pair.form] = pair._replace(cell=cell, frequency=pair.frequency + earlier)
    return [
        Lexeme(lemma, stem, {cell: list(forms.values())[min(n, len(forms) - 1)] for cell, forms in cells.items()})
        for (lemma, stem), cells in lemmas.items()
        for n in range(max(map(len, cells.values())))
    ]


def _order(pair: Pair) -> tuple[str | Word | float, ...]:
    return pair.lemma, pair.stem, pair.cell or "", -pair.frequency, pair.form, pair.typed_stem, pair.typed_form


@dataclass
class Rows:
    """For each word that rules are learned from, its lexeme and its cell."""

    lexeme: Ints
    cell: Ints
    paradigm: Paradigm
    head: Ints  # for each lexeme, the shortest one that it ends in: *stand* for *understand*
    novelty: np.ndarray  # for each lexeme, how far it shows what speakers do with new words
    affix_cells: dict[Change, Mask] = field(default_factory=dict)  # where each affix is attested

    def present(self, sites: Sites) -> Mask:
        return marked(len(self.novelty), self.lexeme.take(sites.row))

    def lexemes(self, sites: Sites) -> set[int]:
        return set(np.flatnonzero(self.present(sites)).tolist())

    def evidence(self, sites: Sites) -> float:
        """How many stems these sites are in, each weighed by its novelty."""
        return float(self.novelty[self.present(sites)].sum())

    def independent(self, sites: Sites, weighed: bool) -> float:
        """The same, but the compounds of one head count for little more than the head alone."""
        present = np.flatnonzero(self.present(sites))
        sizes = np.bincount(self.head[present], self.novelty[present] if weighed else None)
        return float(np.minimum(sizes, sizes**KIN).sum())

    def of(self, lexemes: set[int], sites: Sites) -> Sites:
        return sites.only(marked(len(self.novelty), np.array(list(lexemes), np.intp)).take(self.lexeme.take(sites.row)))


def cells_of(lexemes: Sequence[Lexeme]) -> list[str | None]:
    return sorted({cell for lexeme in lexemes for cell in lexeme.pairs}, key=lambda cell: cell or "")


def heads(lexemes: Sequence[Lexeme]) -> Ints:
    """An ending that many stems have is an affix, even if it is also a word."""
    ends = Counter(stem[at:] for stem in {lexeme.stem for lexeme in lexemes} for at in range(len(stem)))
    numbers = {lexeme.stem: n for n, lexeme in enumerate(lexemes)}
    free = {stem for stem in numbers if len(stem) >= SHORTEST_HEAD and ends[stem] <= 40}

    def head(stem: Word) -> Word:
        return next((stem[at:] for at in reversed(range(len(stem))) if stem[at:] in free), stem)

    return np.array([numbers[head(lexeme.stem)] for lexeme in lexemes])


def novelty(lexemes: Sequence[Lexeme]) -> np.ndarray:
    """A frequent word can be remembered whole, so it says less than a rare one about which rules are productive."""
    frequencies = [lexeme.frequency / len(lexeme.pairs) for lexeme in lexemes]
    return np.minimum(1, (median(frequencies) + 1) / (np.array(frequencies) + 1))  # type: ignore[no-any-return]
