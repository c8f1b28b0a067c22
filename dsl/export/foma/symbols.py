"""The finite alphabet of an exported network, and names for sets of its segments."""

from collections.abc import Iterable, Iterator
from functools import cache

from wugsmith.dsl.export.foma.regex import Unexportable, symbol, union
from wugsmith.engine.analysis.case_runs import words_in
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import ClassDeclaration, Entry, Grammar, Heavy, Phonemes, SegmentDeclaration, Syllables
from wugsmith.engine.patterns import Element, Pattern, Segment, walk
from wugsmith.engine.sounds.suprasegmentals import STRESSES

MOST_SEGMENTS = 3000
_MOST_UNNAMED = 4  # segments in a union that is written out where it is used
_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-'"
_WITHOUT_FEET = str.maketrans("", "", "()")


class Symbols:
    """The inventory's segments, those that the grammar names, and those that its rules make; each vowel with every
    stress, and with every tone that the grammar has."""

    def __init__(self, engine: Engine) -> None:
        self.engine, self.inventory = engine, engine.inventory
        self.segments: list[str] = []
        self.sets: dict[tuple[str, ...], str] = {}
        self.typable = cache(self._typable)
        self.add(self._starting())

    def add(self, segments: Iterable[str]) -> None:
        inventory = self.inventory
        alphabet = dict.fromkeys([*self.segments, *segments])
        if len(alphabet) == len(self.segments):
            return
        for segment in alphabet:
            if inventory.is_sign(segment):
                raise Unexportable(f"has the sign {segment}, which rules look past", "Leave it out.")
            if inventory.phone(segment).tone_letters:
                raise Unexportable("has tone letters, which belong to syllables", "Write tones as accents: á, à, â.")
        vowels = [inventory.phone(segment) for segment in alphabet if inventory.is_vowel(segment)]
        tones = dict.fromkeys(["", *(vowel.tone for vowel in vowels)])
        stresses = [mark for mark in ("", *STRESSES) if not mark or self._is_stress(mark)]
        for vowel in dict.fromkeys(vowel.bare for vowel in vowels):
            alphabet |= {str(vowel._replace(stress=stress, tone=tone)): None for stress in stresses for tone in tones}
        if len(alphabet) > MOST_SEGMENTS:
            hint = "List the language's segments on a `phonemes` line."
            raise Unexportable(f"brings the alphabet to over {MOST_SEGMENTS:,} segments", hint)
        self.segments = list(alphabet)

    def members(self, element: Element) -> list[str]:
        return self.engine.members(element, self.segments)

    def stress(self, segment: str) -> str:
        return self.inventory.phone(segment).stress

    def stressed(self, vowel: str, mark: str) -> str:
        return str(self.inventory.phone(vowel)._replace(stress=mark))

    def bare_vowels(self) -> list[str]:
        """The unstressed vowels, if the alphabet has stress."""
        return [
            self.stressed(segment, "")
            for segment in self.segments
            if self.stress(segment) == STRESSES[0] and self.inventory.is_vowel(segment)
        ]

    def _typable(self, segment: str) -> bool:
        """Whether the segment reads as one in unspaced text. An undeclared `tʃ` doesn't."""
        return self.engine.segments(self.engine.read([segment]), as_typed=True) == [(segment,)]

    def symbol(self, segment: str) -> str:
        return symbol(segment if len(segment) == 1 or self.typable(segment) else f"<{segment}/>")

    def any_of(self, segments: Iterable[str]) -> str:
        """A few segments as a union, and more under a name."""
        segments = tuple(segments)
        if len(segments) <= _MOST_UNNAMED:
            return self.symbol(segments[0]) if len(segments) == 1 else union(map(self.symbol, segments))
        return self.sets.setdefault(segments, f"Set{len(self.sets) + 1}")

    def definitions(self) -> Iterator[str]:
        for segments, name in self.sets.items():
            yield f"define {name} {union(map(self.symbol, segments))};"

    def _is_stress(self, mark: str) -> bool:
        return self.inventory.name != "letters" and mark not in self.inventory.spellings

    def _starting(self) -> Iterator[str]:
        engine, grammar = self.engine, self.engine.grammar
        yield from self._of_inventory()
        for declaration in grammar.every(SegmentDeclaration):
            yield from declaration.symbols
        for pattern in _patterns(grammar):
            yield from (element.text for element in walk(pattern) if isinstance(element, Segment))
        words = [word for text in _words(grammar) for word in words_in(engine, text)]
        for word in engine.segments(engine.read(words), as_typed=True):
            yield from word

    def _of_inventory(self) -> list[str]:
        inventory = self.inventory
        segments = [inventory.spelling(key) for key in inventory.phonemes]
        if inventory.name == "letters":
            segments += _LETTERS
        elif inventory.phonetic and not self.engine.grammar.every(Phonemes):
            segments = [inventory.spelling(key) for key in inventory.table]
            if inventory.name == "ipa":
                segments += [vowel + "ː" for vowel in segments if inventory.is_vowel(vowel) and "ː" not in vowel]
        if inventory.phonetic and ("g" in segments or "ɡ" in segments):
            segments += ["g", "ɡ"]  # either may be typed
        return segments


def _patterns(grammar: Grammar) -> Iterator[Pattern]:
    for rule in grammar.rules:
        yield from rule.patterns()
    yield from ((declaration.element,) for declaration in grammar.every(ClassDeclaration))
    yield from (rhyme for line in grammar.every(Heavy) for rhyme in line.rhymes)
    yield from (syllables.template for syllables in grammar.every(Syllables))


def texts_of(entries: Iterable[Entry]) -> Iterator[str]:
    """The stems and the listed forms."""
    for entry in entries:
        yield entry.stem
        yield from (listed.stem for listed in entry.stems)
        yield from (listed.form for listed in entry.listed)


def _words(grammar: Grammar) -> Iterator[str]:
    yield from texts_of(grammar.entries)
    for test in grammar.tests:
        yield test.word or ""
        yield from (form.translate(_WITHOUT_FEET) if grammar.has_feet else form for form in test.forms)
