"""The finite alphabet of an exported network, and names for sets of its segments."""

from collections.abc import Iterable, Iterator
from functools import cache

from wugsmith.dsl.export.foma.regex import Unexportable, symbol, union
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import ClassDeclaration, Phonemes, SegmentDeclaration, Syllables
from wugsmith.engine.patterns import Element, Segment, walk
from wugsmith.engine.sounds.suprasegmentals import STRESSES

MOST_SEGMENTS = 3000
_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-'"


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
        every = dict.fromkeys([*self.segments, *segments])
        if len(every) == len(self.segments):
            return
        for segment in every:
            if inventory.is_sign(segment):
                raise Unexportable(f"has the sign {segment}, which rules look past", "Leave it out.")
            if inventory.phone(segment).tone_letters:
                raise Unexportable("has tone letters, which belong to syllables", "Write tones as accents: á, à, â.")
        vowels = [inventory.phone(one) for one in every if inventory.is_vowel(one)]
        tones = dict.fromkeys(["", *(vowel.tone for vowel in vowels)])
        stresses = [mark for mark in ("", *STRESSES) if not mark or self._is_stress(mark)]
        for vowel in dict.fromkeys(vowel._replace(stress="", tone="") for vowel in vowels):
            every |= {str(vowel._replace(stress=stress, tone=tone)): None for stress in stresses for tone in tones}
        if len(every) > MOST_SEGMENTS:
            hint = "List the language's segments on a `phonemes` line."
            raise Unexportable(f"brings the alphabet to over {MOST_SEGMENTS:,} segments", hint)
        self.segments = list(every)

    def members(self, element: Element) -> list[str]:
        return self.engine.members(element, self.segments)

    def stress(self, segment: str) -> str:
        return self.inventory.phone(segment).stress

    def stressed(self, vowel: str, mark: str) -> str:
        return str(self.inventory.phone(vowel)._replace(stress=mark))

    def bare_vowels(self) -> list[str]:
        """The unstressed vowels, if the alphabet has stress."""
        return [
            self.stressed(one, "")
            for one in self.segments
            if self.stress(one) == STRESSES[0] and self.inventory.is_vowel(one)
        ]

    def _typable(self, segment: str) -> bool:
        """Whether the segment reads as one in unspaced text. An undeclared `tʃ` doesn't."""
        return self.engine.segments(self.engine.read([segment]), as_typed=True) == [(segment,)]

    def one(self, segment: str) -> str:
        return symbol(segment if len(segment) == 1 or self.typable(segment) else f"<{segment}/>")

    def any_of(self, segments: Iterable[str]) -> str:
        """A few segments as a union, and more under a name."""
        segments = tuple(segments)
        if len(segments) <= 4:
            return self.one(segments[0]) if len(segments) == 1 else union(map(self.one, segments))
        return self.sets.setdefault(segments, f"Set{len(self.sets) + 1}")

    def definitions(self) -> Iterator[str]:
        for segments, name in self.sets.items():
            yield f"define {name} {union(map(self.one, segments))};"

    def _is_stress(self, mark: str) -> bool:
        return self.inventory.name != "letters" and mark not in self.inventory.spellings

    def _starting(self) -> Iterator[str]:
        engine, inventory, grammar = self.engine, self.inventory, self.engine.grammar
        listed = [inventory.spelling(key) for key in inventory.phonemes]
        if inventory.name == "letters":
            listed += _LETTERS
        elif inventory.phonetic and not grammar.every(Phonemes):
            listed = [inventory.spelling(key) for key in inventory.table]
            listed += [
                one + "ː"
                for one in listed
                if inventory.name == "ipa" and self.inventory.is_vowel(one) and "ː" not in one
            ]
        yield from listed
        yield from "gɡ" if inventory.phonetic and {"g", "ɡ"} & set(listed) else ""
        yield from (one for line in grammar.every(SegmentDeclaration) for one in line.symbols)
        patterns = [pattern for rule in grammar.rules for pattern in rule.patterns()]
        patterns += [(line.element,) for line in grammar.every(ClassDeclaration)]
        patterns += [line.template for line in grammar.every(Syllables)]
        yield from (one.text for pattern in patterns for one in walk(pattern) if isinstance(one, Segment))
        words = [text for entry in grammar.entries for text in (entry.stem, *(one.form for one in entry.listed))]
        words += [text for test in grammar.tests for text in (test.word or "", *test.forms)]
        yield from (segment for word in engine.segments(engine.read(words), as_typed=True) for segment in word)
