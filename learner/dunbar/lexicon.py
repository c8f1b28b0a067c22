"""The words that the learner hears, and the lexical entries that carry their marks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

import numpy as np

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Entry
from wugsmith.learner.common.corpus import Pair, Word
from wugsmith.learner.common.lexemes import lexemes_of
from wugsmith.learner.dunbar.beliefs import Belief, Clock
from wugsmith.learner.dunbar.components import Hypothesis

MOST_TOKENS, MOST_TOKENS_A_WORD = 100_000, 50  # in an epoch, by default; whichever allows more
_MARGIN = 1e-6  # keeps rounding error from giving an epoch a token more or less


class Marks(NamedTuple):
    """The beliefs that a stem is an exception to each rule, and that it is included in each."""

    exceptions: dict[Hypothesis, Belief]
    inclusions: dict[Hypothesis, Belief]

    def signed(self, plus: bool) -> dict[Hypothesis, Belief]:
        """The marks that are written `+rule`, or `-rule`."""
        return self.inclusions if plus else self.exceptions


@dataclass(eq=False, slots=True)
class MarkedLexeme:
    """A lexeme, and what the learner believes of it."""

    lemma: str
    stem: Word
    pairs: list[Pair] = field(default_factory=list)  # at most one for each cell
    marks: Marks = field(default_factory=lambda: Marks({}, {}))
    clock: Clock = field(default_factory=Clock)  # its marks move only when it is heard
    entry: Entry | None = None  # its line in the grammar that training started from


def unmarked_lexemes(pairs: Sequence[Pair]) -> list[MarkedLexeme]:
    """The table's lexemes, as the learner first holds them."""
    if not any(pair.frequency for pair in pairs):
        raise WugsmithError("there is nothing to learn from: no word has a frequency above 0")
    for pair in pairs:
        if not 0 <= pair.frequency < inf:
            raise WugsmithError(f"a frequency must be 0 or more, not {pair.frequency:g}", pair.place)
        if (pair.cell is None) != (pairs[0].cell is None):
            place = pair.place if pair.cell is None else pairs[0].place
            raise WugsmithError("this word has no cell, and others have", place, "Give every row a cell, or none.")
    return [
        MarkedLexeme(lexeme.lemma, lexeme.stem, list(lexeme.pairs.values()))
        for lexeme in lexemes_of(pairs, commonest_first=False)
    ]


def epoch_length(frequencies: Sequence[float]) -> int:
    """The sum of the frequencies, unless they are shares of a corpus, or the counts of a huge one."""
    least, most = len(frequencies), max(MOST_TOKENS, MOST_TOKENS_A_WORD * len(frequencies))
    return round(min(max(sum(frequencies), least), most))


def epoch_order(frequencies: Sequence[float], tokens: int, rng: np.random.Generator) -> list[int]:
    """Each word as often as its share of the tokens, rounded up or down by chance, in random order."""
    ends = np.cumsum(frequencies)
    boundaries = np.floor(ends * tokens / ends[-1] + rng.uniform(_MARGIN, 1 - _MARGIN)).astype(int)
    counts = np.diff(boundaries, prepend=0)
    order: list[int] = rng.permutation(np.arange(len(ends)).repeat(counts)).tolist()
    return order
