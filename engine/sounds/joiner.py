"""Writing segments side by side, so that they read back as they were."""

from collections.abc import Sequence
from functools import cache

from wugsmith.engine.patterns import Boundary
from wugsmith.engine.sounds import chart
from wugsmith.engine.sounds.diacritics import PREFIXES
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.engine.sounds.suprasegmentals import TONE_MARKS, WORD_ACCENTS

_DROP_TONE_MARKS = dict.fromkeys(map(ord, TONE_MARKS))


class Joiner:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self.fuses = cache(self._fuses)

    def joined(self, segments: Sequence[str]) -> str:
        """Segments written together, with the last syllable's tone letters after its coda: `tan³`."""
        toned = [index for index, segment in enumerate(segments) if self.inventory.phone(segment).tone]
        if not toned:
            return "".join(segments)
        last = toned[-1]
        letters, coda = self.inventory.phone(segments[last]).tone_letters, segments[last + 1 :]
        if not letters or not all(map(self._is_consonant, coda)):
            return "".join(segments)
        return "".join([*segments[:last], segments[last].removesuffix(letters), *coda, letters])

    def _is_consonant(self, segment: str) -> bool:
        inventory = self.inventory
        return not (segment == Boundary.MORPHEME.value or inventory.is_vowel(segment) or inventory.is_sign(segment))

    def _fuses(self, first: str, second: str) -> bool:
        """Whether two segments, written together, might be read as something else."""
        if len(self.inventory.normalized(first + second)) < len(first + second):
            return True
        if self.inventory.name != "letters" and self._passes_mark(first, second):
            return True
        return self._spell_a_symbol(first, second)

    def _passes_mark(self, first: str, second: str) -> bool:
        """Whether a diacritic at the joint would be read with the other segment."""
        inventory = self.inventory
        if self._is_prefix(second[0]):
            return not chart.leads(second[0], inventory.is_vowel(first), inventory.is_vowel(second))
        if self._is_prefix(first[-1]) and inventory.key(first) not in inventory.spellings:
            return chart.leads(first[-1], inventory.is_vowel(first), inventory.is_vowel(second))
        return second in WORD_ACCENTS

    def _is_prefix(self, character: str) -> bool:
        return character in PREFIXES and character not in self.inventory.spellings

    def _spell_a_symbol(self, first: str, second: str) -> bool:
        """Whether a declared symbol could lie across the joint."""
        left, right = self._toneless(first), self._toneless(second)
        for declared in self.inventory.declared:
            symbol = declared.translate(_DROP_TONE_MARKS)
            for cut in range(1, len(symbol)):
                start, end = symbol[:cut], symbol[cut:]
                if start.endswith(left[-len(start) :]) and end.startswith(right[: len(end)]):
                    return True
        return False

    def _toneless(self, segment: str) -> str:
        return self.inventory.normalized(segment).translate(_DROP_TONE_MARKS)
