"""What a user types around a word: slashes or brackets, marks after it, and variants beside it."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wugsmith.engine.batch.arrays import Ints
from wugsmith.engine.batch.reading import one_a_line
from wugsmith.engine.grammar import Mark
from wugsmith.engine.sounds.symbols import SPACES
from wugsmith.engine.wording import VARIANT

_COMMA = " , "  # spaced dictionaries divide variants with this too
_ENCLOSED = re.compile(r"/([^/]*)/|\[(?![-+−–])([^][]*)\]|⟨([^⟨⟩]*)⟩")
_MARKED = re.compile(r"(.*)\[\s*((?:[-+−–][^][]*)?)\]")
_MARK = re.compile(r"(?:([-+−–])\s*)?([^\s,;]+)")


class TypedLines(NamedTuple):
    text: str  # a bare word a line
    marks: dict[int, tuple[Mark, ...]]  # of the words that were typed with some
    line: Ints | None = None  # the line that each word is from, if any line had several

    def for_each_word(self, labels: Sequence[str | None] | None) -> Sequence[str | None] | None:
        """From a label for each line that was typed."""
        if not labels or self.line is None:
            return labels
        return [labels[line] for line in self.line.tolist()]


def typed_lines(text: str, is_spelling: bool) -> TypedLines:
    """Plain lines cost only a few searches. In spelling a space or a tilde within a word is a letter."""
    line = None
    if not is_spelling and (VARIANT in text or _COMMA in text):
        variants = [bare(typed.strip()).replace(_COMMA, VARIANT).split(VARIANT) for typed in text.split("\n")[:-1]]
        line = np.arange(len(variants)).repeat(list(map(len, variants)))
        text = one_a_line([word.strip() for words in variants for word in words])
    if not any(opening in text for opening in "[/⟨") and not (is_spelling and _is_padded(text)):
        return TypedLines(text, {}, line)
    words = list(map(typed_word, text.split("\n")[:-1]))
    marks = {row: marks for row, (_, marks) in enumerate(words) if marks is not None}
    return TypedLines(one_a_line([word for word, _ in words]), marks, line)


def _is_padded(text: str) -> bool:
    present = [space for space in " " + SPACES if space in text]
    return any(text[0] == space or f"\n{space}" in text or f"{space}\n" in text for space in present)


def bare(word: str) -> str:
    """A transcription without the slashes or brackets around it. Marks after it stay: `/stɪŋ/ [+backing]`."""
    if word[:1] in "/[⟨" and (found := _ENCLOSED.match(word)):
        rest = word[found.end() :].lstrip()
        if not rest or rest[0] == "[":
            return found[found.lastindex or 0].strip() + rest
    return word


def typed_word(text: str) -> tuple[str, tuple[Mark, ...] | None]:
    """A bare word, and its marks if it has any in place: `splɪŋ[+backing]`."""
    text = bare(text.strip())
    marks: tuple[Mark, ...] | None = None
    while (found := _MARKED.fullmatch(text)) and found[1]:
        terms = _MARK.findall(unicodedata.normalize("NFC", found[2]))
        text, marks = found[1].strip(), (*(Mark(name, sign in "+") for sign, name in terms), *(marks or ()))
    return text, marks
