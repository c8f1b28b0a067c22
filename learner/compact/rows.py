"""Each training word's lexeme and cell, and how much a lexeme counts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask, marked
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.lexemes import Lexeme
from wugsmith.learner.compact.edits import Change
from wugsmith.learner.compact.scopes import Paradigm
from wugsmith.learner.compact.tape import Sites

KIN = 0.3  # n compounds of one head are worth n to this power
SHORTEST_HEAD = 4  # segments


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
