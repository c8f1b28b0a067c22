"""Whether texts look like forms of one word. That tells a header from a row, and a gloss from a form."""

import unicodedata
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from statistics import mean

ALIKE = 0.5  # the share of the shorter text that forms of one word have in common, as a rule
UNLIKE = 0.4  # a mean share below which columns are unrelated: chance gives about a quarter
_ROWS_COMPARED = 100


def letters(text: str) -> str:
    """Without accents, modifiers and punctuation."""
    decomposed = unicodedata.normalize("NFD", text).replace("ɡ", "g")
    return "".join(letter for letter in decomposed if unicodedata.category(letter) in ("Ll", "Lu", "Lo"))


def likeness(one: str, other: str) -> float:
    one, other = letters(one), letters(other)
    shared = sum(block.size for block in SequenceMatcher(None, one, other).get_matching_blocks())
    return shared / max(1, min(len(one), len(other)))


def are_alike(texts: Iterable[str]) -> bool:
    """Whether some two of a row's texts are."""
    words = list(filter(letters, texts))
    return any(likeness(one, other) >= ALIKE for index, one in enumerate(words) for other in words[:index])


def column_likeness(column: Sequence[str], others: Iterable[Sequence[str]]) -> float | None:
    """The mean likeness to the other column that is most like it. None if no row has a word in both."""
    means = []
    for other in others:
        pairs = [pair for pair in zip(column, other, strict=True) if all(map(letters, pair))]
        if pairs:
            means.append(mean(likeness(*pair) for pair in pairs[:_ROWS_COMPARED]))
    return max(means, default=None)
