"""The segments, classes and features that a grammar's patterns may name, and the errors for those that they may not."""

from collections.abc import Iterable
from functools import cache
from string import ascii_uppercase
from typing import TypeVar

from wugsmith.dsl.class_diacritics import mark_values
from wugsmith.dsl.letter_runs import BUILT_IN_CLASSES, SIGMA, SIGMA_TWIN, syllable_sign
from wugsmith.dsl.mistakes import declaration_mistake, mistake
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.engine.patterns import Segment, Value, Variable
from wugsmith.engine.sounds import chart
from wugsmith.engine.sounds.features import BUNDLES, long_name
from wugsmith.engine.sounds.orthography import macrons_as_length
from wugsmith.engine.sounds.suprasegmentals import WORD_ACCENTS
from wugsmith.engine.sounds.symbols import UnknownSymbol, column_of

Term = TypeVar("Term", bound=Value | Variable)


class Vocabulary:
    def __init__(self, engine: Engine, classes: Iterable[str]) -> None:
        self.engine, self.inventory = engine, engine.inventory
        self.classes = dict.fromkeys([*BUILT_IN_CLASSES, *classes])
        is_class = any(SIGMA in name for name in self.classes)  # the inventory may not have them yet
        self.syllable = SIGMA_TWIN if is_class else syllable_sign(self.inventory)
        self.is_feature = cache(self._is_feature)
        self._literals: dict[str, tuple[Segment, ...] | WugsmithError] = {}

    def prefetch(self, literals: Iterable[str]) -> None:
        """Cut many literals into segments in one batch."""
        texts = [text for text in dict.fromkeys(literals) if text not in self._literals]
        words = self.engine.read(texts)
        faults = words.faults()
        for row, word in enumerate(self.engine.segments(words, as_typed=True)):
            self._literals[texts[row]] = faults.get(row) or tuple(map(Segment, word))

    def literal(self, text: str, quoted: bool = False) -> tuple[Segment, ...]:
        """The segments of a text that names no class."""
        segments = self._cut(text)
        if isinstance(segments, WugsmithError):
            raise _unreadable(text, segments)
        if segments and not quoted and self._needs_a_segment(mark := segments[0].text):
            hint = f"Put it on a segment or a class, as in C{mark} or {mark}C. Quote it if it is a word accent."
            raise mistake(f"{mark} has no segment", 1, hint)
        if not segments or "+" in text:
            hint = "Write a boundary without quotes; spaces need `inventory letters`."
            raise mistake(f"'{text}' is not a segment", 1, hint)
        return segments

    def reads_as_one_segment(self, text: str) -> bool:
        segments = self._cut(text)
        return not isinstance(segments, WugsmithError) and len(segments) == 1

    def is_segment(self, mark: str) -> bool:
        """Whether what looks like a mark is a segment in this inventory."""
        return mark in self.inventory.spellings or (self.inventory.name == "letters" and mark.isalnum())

    def _is_feature(self, name: str) -> bool:
        return long_name(name) in self.inventory.names or long_name(name) in BUNDLES

    def mark_terms(self, before: str, after: str, on_vowel: bool) -> tuple[Value, ...]:
        """The terms that the marks on either side of an element stand for."""
        if self.inventory.macron_is_length:
            after = macrons_as_length(after)
        return tuple(self.checked(term, 1) for term in mark_values(self.inventory, before, after, on_vowel))

    def checked(self, term: Term, column: int) -> Term:
        """The same term, if the inventory has its feature."""
        try:
            self._check_feature(term)
        except WugsmithError as error:
            hint = did_you_mean(term.feature, self.classes, error.hint) if term.feature[0].isupper() else error.hint
            raise mistake(error.cause, column, hint) from None
        return term

    def _check_feature(self, term: Value | Variable) -> None:
        if isinstance(term, Value):
            self.inventory.bundle(term.feature)
            return
        group = self.inventory.group(term.feature)
        if term.opposite and (len(group) > 1 or group[0] in self.inventory.scalar):
            raise WugsmithError(f"{term.feature} has no opposite", hint="Only a feature that is + or - has.")

    def _cut(self, text: str) -> tuple[Segment, ...] | WugsmithError:
        if text not in self._literals:
            self.prefetch([text])
        return self._literals[text]

    def _needs_a_segment(self, mark: str) -> bool:
        return self.inventory.is_sign(mark) and (mark in WORD_ACCENTS or chart.is_stray(mark))


def _unreadable(text: str, error: WugsmithError) -> WugsmithError:
    """An unknown capital in a rule is more likely a class or an archiphoneme than a slip in the IPA."""
    column = column_of(error, text)
    if isinstance(error, UnknownSymbol) and error.declarable and error.symbol[0] in ascii_uppercase:
        capital = error.symbol[0]
        hint = f"Declare it: `class {capital} = {{m, n}}`, or `segment {capital} = n`."
        return declaration_mistake(error.cause, column, hint)
    return mistake(error.cause, column, error.hint)
