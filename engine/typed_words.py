"""What a user types around a word: slashes or brackets, marks and tags after it, and variants beside it."""

import unicodedata
from collections.abc import Container, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wugsmith.engine.batch.arrays import Ints
from wugsmith.engine.batch.reading import one_a_line
from wugsmith.engine.grammar import Mark
from wugsmith.engine.regexes import compiled_on_use
from wugsmith.engine.sounds.symbols import SPACES
from wugsmith.engine.traits import Traits
from wugsmith.engine.wording import VARIANT

if TYPE_CHECKING:
    from wugsmith.engine.typed_phrases import Phrasing

_COMMA = " , "  # spaced dictionaries divide variants with this too
_ENCLOSED = compiled_on_use(r"/([^/]*)/|\[(?![-+−–])([^][]*)\]|⟨([^⟨⟩]*)⟩")
_BRACKETED = compiled_on_use(r"(.*)\[([^][]*)\]")
_TERM = compiled_on_use(r"(?:([-+−–])\s*)?((?:\([^)]*\)|[^\s,;])+)")


class TypedLines(NamedTuple):
    text: str  # a bare word a line
    traits: dict[int, Traits]  # of the words that were typed with some
    line: Ints | None = None  # the line that each word is from, if any line had several
    phrasing: "Phrasing | None" = None  # if the grammar has phrases

    def for_each_word(self, labels: Sequence[str | None] | None) -> Sequence[str | None] | None:
        """From a label for each line that was typed."""
        if not labels or self.line is None:
            return labels
        return [labels[line] for line in self.line.tolist()]


def typed_lines(text: str, is_spelling: bool, only_tags: Container[str] | None = None) -> TypedLines:
    """Plain lines cost only a few searches. In spelling a space or a tilde within a word is a letter."""
    return _with_traits(_variants_apart(text, is_spelling, only_tags), is_spelling, only_tags)


def typed_phrases(
    text: str, is_spelling: bool, only_tags: Container[str] | None, lemmas: Sequence[str | None] | None
) -> TypedLines:
    """`typed_lines`, where a line may be a phrase."""
    from wugsmith.engine.typed_phrases import divided

    typed = _variants_apart(text, is_spelling, only_tags)
    phrases = typed.text.split("\n")[:-1]
    if _has_brackets(text):
        phrases = [bare(phrase.strip(), only_tags) for phrase in phrases]
    words, phrasing = divided(phrases, is_spelling, typed.for_each_word(lemmas))
    line = phrasing.phrase if typed.line is None else typed.line.take(phrasing.phrase)
    return _with_traits(TypedLines(words, {}, line, phrasing), is_spelling, only_tags)


def _variants_apart(text: str, is_spelling: bool, only_tags: Container[str] | None) -> TypedLines:
    if is_spelling or " " not in text or not (VARIANT in text or _COMMA in text):
        return TypedLines(text, {})
    variants = [
        bare(typed.strip(), only_tags).replace(_COMMA, VARIANT).split(VARIANT) for typed in text.split("\n")[:-1]
    ]
    line = np.arange(len(variants)).repeat(list(map(len, variants)))
    return TypedLines(one_a_line([word.strip() for words in variants for word in words]), {}, line)


def _with_traits(typed: TypedLines, is_spelling: bool, only_tags: Container[str] | None) -> TypedLines:
    if not _has_brackets(typed.text) and not (is_spelling and _is_padded(typed.text)):
        return typed
    words = [typed_word(word, only_tags) for word in typed.text.split("\n")[:-1]]
    traits = {row: traits for row, (_, traits) in enumerate(words) if traits is not None}
    return typed._replace(text=one_a_line([word for word, _ in words]), traits=traits)


def _has_brackets(text: str) -> bool:
    return any(opening in text for opening in "[/⟨")


def _is_padded(text: str) -> bool:
    present = [space for space in " " + SPACES if space in text]
    return any(text[0] == space or f"\n{space}" in text or f"{space}\n" in text for space in present)


def bare(word: str, only_tags: Container[str] | None = None) -> str:
    """A transcription without the slashes or brackets around it. Marks after it stay: `/stɪŋ/ [+backing]`."""
    if word[:1] in "/[⟨" and (found := _ENCLOSED.match(word)):
        rest = word[found.end() :].lstrip()
        is_cycle = word[0] == "[" and not _holds_traits(_terms(rest[1:].partition("]")[0]), only_tags)
        if not rest or (rest[0] == "[" and not is_cycle):
            return found[found.lastindex or 0].strip() + rest
    return word


def typed_word(text: str, only_tags: Container[str] | None = None) -> tuple[str, Traits | None]:
    """A bare word, and what it has in brackets, if anything: `splɪŋ[+backing]` or `Pisch[MASC, +umlaut]`.

    Where brackets may be letters or cycles, those that open with no sign must hold nothing but `only_tags`.
    """
    text = bare(text.strip(), only_tags)
    traits = None
    while (found := _BRACKETED.fullmatch(text)) and found[1]:
        terms = _terms(found[2])
        is_signed = not terms or terms[0][0]
        if not is_signed and found[1].count("[") > found[1].count("]"):  # the bracket of a cycle, and one too few
            break
        if not _holds_traits(terms, only_tags):
            break
        text, traits = found[1].strip(), _traits(terms).joined(traits or Traits())
    return text, traits


def _terms(text: str) -> list[tuple[str, str]]:
    """Each one's sign and name."""
    return _TERM.findall(unicodedata.normalize("NFC", text))


def _holds_traits(terms: list[tuple[str, str]], only_tags: Container[str] | None) -> bool:
    is_signed = not terms or bool(terms[0][0])
    return is_signed or only_tags is None or all(sign or name in only_tags for sign, name in terms)


def _traits(terms: list[tuple[str, str]]) -> Traits:
    if not terms:
        return Traits((), ())
    marks = tuple(Mark(name, sign == "+") for sign, name in terms if sign)
    return Traits(marks or None, tuple(name for sign, name in terms if not sign) or None)
