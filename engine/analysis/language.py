"""The segments of a grammar's language, as material for made-up words and guessed stems."""

import string
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import chain

import numpy as np

from wugsmith.engine.batch.codes import SHIFT
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Phonemes
from wugsmith.engine.patterns import Class, Matrix, Pattern, Segment, Value, Variable, walk
from wugsmith.engine.sounds.diacritics import DIACRITICS
from wugsmith.engine.sounds.features import TONES, long_name
from wugsmith.engine.sounds.suprasegmentals import STRESSES

# Stand-ins for the open alphabet of `letters`. The last three are a vowel, a consonant and a sign that no rule names.
_LETTERS = string.ascii_lowercase + "ŋø -" + "ǭƕ§"


class Language:
    def __init__(self, engine: Engine) -> None:
        self.engine, self.grammar, self.inventory = engine, engine.grammar, engine.inventory
        self.variants = cache(self._variants)

    @cached_property
    def own(self) -> list[str]:
        """The language's segments: those of its stems, the commonest first, and those that its rules name."""
        counts = np.bincount(self.engine.lexicon.stems.codes >> SHIFT)
        symbols = (-counts).argsort(kind="stable")[: np.count_nonzero(counts)].tolist()
        patterns = [*self.inventory.classes.values(), *(e for r in self.grammar.rules for p in r.patterns() for e in p)]
        named = (one.text for one in walk(tuple(dict.fromkeys(patterns))) if isinstance(one, Segment))
        listed = (symbol for line in self.grammar.every(Phonemes) for symbol in line.symbols)
        return self.known(chain(filter(None, (self.engine.alphabet.segments[one] for one in symbols)), named, listed))

    @cached_property
    def plain(self) -> list[str]:
        """The language's segments, and then the rest of the inventory."""
        others = _LETTERS if self.inventory.name == "letters" else ""
        return self.known([*self.own, *map(self.inventory.spelling, self.inventory.table), *others])

    def known(self, texts: Iterable[str]) -> list[str]:
        """Those texts that are segments, each once and in one spelling."""
        found: dict[str, None] = {}
        for text in dict.fromkeys(texts):
            try:
                self.inventory.features(text)
                found[self.inventory.canonical(text)] = None
            except WugsmithError:
                continue
        return list(found)

    def _variants(self, segment: str) -> list[str]:
        """The segment, and what stress, tone, length and the grammar's feature changes could make of it."""
        if self.inventory.name == "letters":
            return [segment]
        phone = self.inventory.phone(segment)
        phones = [phone, *(phone._replace(base=phone.base + mark) for mark in self._written if mark not in phone.base)]
        if self.inventory.features(segment).get("sonorant", 1):
            phones += [one.pitched(pitch) for one in phones for pitch in self._tones]
        if self.inventory.is_vowel(segment):
            phones += [one._replace(stress=stress) for one in phones for stress in STRESSES]
        return self.known([segment, *map(str, phones)])

    @cached_property
    def _written(self) -> list[str]:
        """Length, and the diacritics that some rule may add."""
        changes = tuple({element for rule in self.grammar.rules for element in rule.change})
        stated = self._stated(changes)
        cued = (mark for mark in self.inventory.diacritics if (cue := DIACRITICS[mark].cue) and cue.items() <= stated)
        return list(dict.fromkeys(["ː", *cued]))

    @cached_property
    def _tones(self) -> list[int]:
        elements = tuple({element for rule in self.grammar.rules for pattern in rule.patterns() for element in pattern})
        pitches = {value for name, value in self._stated(elements) if name == "tone"}
        pitches |= {self.inventory.phone(segment).pitch for segment in self.own}
        return (
            sorted({*TONES.values(), *pitches} - {0}) if any(pitches) or ("tone", 0) in self._stated(elements) else []
        )

    def _stated(self, pattern: Pattern) -> set[tuple[str, int]]:
        """The feature values that a pattern speaks of."""
        found: set[tuple[str, int]] = set()
        for element in walk(pattern):
            if isinstance(element, Class):
                found |= self._stated((self.inventory.classes[element.name],))
            for term in element.terms if isinstance(element, Matrix) else ():
                if isinstance(term, Variable):
                    found |= {(name, value) for name in self.inventory.group(term.feature) for value in (0, 1)}
                elif isinstance(term, Value):
                    found |= set((self.inventory.bundle(term.feature) or {long_name(term.feature): term.low}).items())
        return found
