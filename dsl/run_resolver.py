"""A run of letters, such as `ˈVːnt`, to its segments and its classes with their marks."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from functools import cache

from wugsmith.dsl.letter_runs import SIGMA_TWIN, class_finder, feature_word, slipped_name, syllable_finder
from wugsmith.dsl.mistakes import at_column, declaration_mistake, mistake
from wugsmith.dsl.vocabulary import Vocabulary
from wugsmith.engine.patterns import Class, Element, Matrix, Member, Pattern, Syllable
from wugsmith.engine.sounds import chart
from wugsmith.engine.sounds.diacritics import PREFIXES
from wugsmith.engine.sounds.suprasegmentals import FLOATING_TWINS

_COUNT_WITHOUT_LEAST = re.compile(r"(?<=C)[⁰¹²³⁴-⁹]|(?<=[CV])\^")
_STRESS_BEFORE_ONSET = re.compile("([ˈˌ])(C+)V")
_CAPITALISED_WORD = re.compile("[A-Z][a-z][A-Za-z]+")
_NEAR_A_CLASS = 0.7  # difflib's ratio, from which a capitalised word is taken for a declared class
_SHORTEST_FEATURE = 4  # letters in a capitalised word, from which it is taken for a feature's name


class RunResolver:
    def __init__(self, vocabulary: Vocabulary, is_attested: Callable[[str], bool]) -> None:
        self.vocabulary, self.inventory, self.classes = vocabulary, vocabulary.inventory, vocabulary.classes
        self._is_attested = is_attested
        self._finder = class_finder(self.classes)
        self._slip = cache(self._new_slip)
        self.elements = cache(self._elements)

    def check_not_a_slip(self, text: str) -> None:
        """`stop` could be read as four segments; but the class `stops`, or `[stop]`, is surely meant."""
        if (slip := self._slip(text)) and not self._is_attested(text):
            name, meant = slip
            hint = f"Did you mean {meant}?"
            if text.islower() or self.inventory.name == "letters" or name in text:
                hint += " For these segments, put spaces between them."
            raise mistake(f"unknown class {text}", 1, hint)

    def _new_slip(self, text: str) -> tuple[str, str] | None:
        """The name that the run may be a slip for, and how to write that."""
        if name := slipped_name(text, self.classes):
            return name, name
        if self.inventory.phonetic and text not in self.classes and (name := feature_word(text)):
            return name, f"[{name}]"
        return None

    def _elements(self, text: str, quoted: bool) -> Pattern:
        if quoted:
            return self.vocabulary.literal(text, quoted)
        if text in FLOATING_TWINS:
            return self._floating_tone(text)
        if self.vocabulary.syllable in text or SIGMA_TWIN in text:
            return self._cut_at_syllable(text)
        if self.inventory.phonetic and (count := _COUNT_WITHOUT_LEAST.search(text)):
            raise mistake("a count starts with its least number", count.start() + 1, "Write C0, C₀² or C{0,2}.")
        self._check_not_a_class(text)
        if self.inventory.phonetic:
            text = text.replace("Ṽ", "V\u0303")
        return self._cut_at_classes(_STRESS_BEFORE_ONSET.sub(r"\2\1V", text))

    def _floating_tone(self, twin: str) -> Pattern:
        if self.inventory.name == "letters":
            raise mistake("spelling has no floating tones", 1, "Leave out the line `inventory letters`.")
        return self.vocabulary.literal(FLOATING_TWINS[twin])

    def _cut_at_syllable(self, text: str) -> Pattern:
        elements: list[Element] = []
        done = 0
        for found in syllable_finder(self.vocabulary.syllable).finditer(text):
            if before := text[done : found.start()]:
                elements += at_column(done + 1, self.elements, before, False)
            terms = at_column(found.start() + 1, self.vocabulary.mark_terms, found["stress"], found["marks"], True)
            elements.append(Syllable(Matrix(terms)))
            done = found.end()
        if done < len(text):
            elements += at_column(done + 1, self.elements, text[done:], False)
        return tuple(elements)

    def _cut_at_classes(self, text: str) -> Pattern:
        elements: list[Element] = []
        done = 0
        while found := self._finder.search(text, done):
            name, column = found["name"], found.start() + 1
            between = text[done : found.start()]
            literal = self._without_prefixes(between, name)
            if literal:
                elements += at_column(done + 1, self.vocabulary.literal, literal)
            before = found["stress"] + between.removeprefix(literal)
            after = self._trailing_marks(found["marks"], name, text[found.end() :])
            if found["stress"] and name == "C" and not after and self.inventory.phonetic:
                raise mistake("stress belongs to a vowel", column, "Put the mark on it, as in C0 ˈV.")
            terms = at_column(column, self.vocabulary.mark_terms, before, after, on_vowel=name == "V")
            elements.append(Matrix((Member(Class(name)), *terms)) if terms else Class(name))
            done = found.end("name") + len(after)
        if done < len(text):
            elements += at_column(done + 1, self.vocabulary.literal, text[done:])
        return tuple(elements)

    def _without_prefixes(self, text: str, class_name: str) -> str:
        """What stands before a class, less the raised letters that are the class's own, as in `ⁿC`."""
        rest = text.rstrip("".join(PREFIXES)) if self.inventory.phonetic else text
        if rest == text or not rest:
            return rest
        return text[:-1] if chart.leads(text[-1], self._is_vowel(rest[-1]), class_name == "V") else text

    def _trailing_marks(self, marks: str, class_name: str, rest: str) -> str:
        """The marks after a class, less what is a segment itself, or is the next segment's, as in `Vⁿd`."""
        for index, mark in enumerate(marks):
            if self.vocabulary.is_segment(mark):
                return marks[:index]
        if marks and rest and chart.leads(marks[-1], class_name == "V", self._is_vowel(rest[0])):
            return marks[:-1]
        return marks

    def _is_vowel(self, letter: str) -> bool:
        return letter == "V" or self.inventory.anatomy.is_vowel(self.inventory.key(letter)[:1])

    def _check_not_a_class(self, text: str) -> None:
        """`Frnt` and `Velar` could be read as segments, with a V; but a class is surely meant."""
        found = _CAPITALISED_WORD.search(text)
        if not found:
            return
        word, column = found[0], found.start() + 1
        long_classes = [name for name in self.classes if len(name) > 1]
        if any(name in text for name in long_classes):
            return
        if near := get_close_matches(word, long_classes, n=1, cutoff=_NEAR_A_CLASS):
            raise mistake(f"unknown class {word}", column, f"Did you mean {near[0]}?")
        if self._names_a_feature(word) or not self._is_known_capital(word[0]):
            hint = f"Declare it, as in `class {word} = {{p, t, k}}`, or put quotes around literal segments."
            raise declaration_mistake(f"unknown class {word}", column, hint)

    def _names_a_feature(self, word: str) -> bool:
        """As `Velar` and `Velars` do."""
        return len(word) >= _SHORTEST_FEATURE and any(map(self.vocabulary.is_feature, (word, word[:-1])))

    def _is_known_capital(self, letter: str) -> bool:
        is_segment = self.inventory.name != "letters" and self.inventory.base_features(letter) is not None
        return is_segment or letter in self.classes
