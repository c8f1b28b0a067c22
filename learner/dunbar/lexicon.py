"""The words that the learner hears, and the lexical entries that carry their marks."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf

import numpy as np

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Entry
from wugsmith.learner.common.corpus import Pair, Word
from wugsmith.learner.dunbar.beliefs import Belief, Clock
from wugsmith.learner.dunbar.components import Hypothesis

Marks = tuple[dict[Hypothesis, Belief], dict[Hypothesis, Belief]]  # exceptions, then inclusions


@dataclass(eq=False, slots=True)
class Lexeme:
    lemma: str
    stem: Word
    pairs: list[Pair] = field(default_factory=list)  # at most one for each cell
    marks: Marks = field(default_factory=lambda: ({}, {}))
    clock: Clock = field(default_factory=Clock)  # its marks move only when it is heard
    entry: Entry | None = None  # its line in the grammar that training started from


def lexemes_of(pairs: Sequence[Pair]) -> list[Lexeme]:
    """An entry for each lemma and stem, and one more for each doublet, in an order that is not the table's."""
    if not any(pair.frequency for pair in pairs):
        raise WugsmithError("there is nothing to learn from: no word has a frequency above 0")
    paradigms: dict[tuple[str, Word], dict[str, dict[Word, Pair]]] = defaultdict(lambda: defaultdict(dict))
    for pair in pairs:
        if not 0 <= pair.frequency < inf:
            raise WugsmithError(f"a frequency must be 0 or more, not {pair.frequency:g}", pair.place)
        if (pair.cell is None) != (pairs[0].cell is None):
            place = pair.place if pair.cell is None else pairs[0].place
            raise WugsmithError("this word has no cell, and others have", place, "Give every row a cell, or none.")
        forms = paradigms[pair.lemma, pair.stem][pair.cell or ""]
        twin = forms.get(pair.form)
        forms[pair.form] = twin._replace(frequency=twin.frequency + pair.frequency) if twin else pair
    lexemes = []
    for (lemma, stem), paradigm in sorted(paradigms.items()):
        cells = [[forms[form] for form in sorted(forms)] for _, forms in sorted(paradigm.items())]
        for doublet in range(max(map(len, cells))):
            lexemes.append(Lexeme(lemma, stem, [forms[doublet % len(forms)] for forms in cells]))
    return lexemes


def epoch_length(frequencies: Sequence[float]) -> int:
    """The sum of the frequencies, unless they are shares of a corpus, or the counts of a huge one."""
    return round(min(max(sum(frequencies), len(frequencies)), max(100_000, 50 * len(frequencies))))


def epoch_order(frequencies: Sequence[float], tokens: int, rng: np.random.Generator) -> list[int]:
    """Each word as often as its share of the tokens, rounded up or down by chance, in random order."""
    ends = np.cumsum(frequencies)
    counts = np.diff(np.floor(ends * tokens / ends[-1] + rng.uniform(1e-6, 1 - 1e-6)).astype(int), prepend=0)
    return rng.permutation(np.arange(len(ends)).repeat(counts)).tolist()  # type: ignore[no-any-return]
