"""What a rule speaks of: stress, tone, or particular vowels."""

from collections.abc import Iterator
from typing import Literal, TypeAlias

from wugsmith.engine.patterns import Matrix, Member, Pattern, Segment, Value, Variable, walk
from wugsmith.engine.sounds.changes import tone_letters
from wugsmith.engine.sounds.features import long_name
from wugsmith.engine.sounds.inventory import Inventory, remembered

Suprasegmental: TypeAlias = Literal["stress", "tone"]


def writes(inventory: Inventory, target: Pattern, change: Pattern, what: Suprasegmental) -> bool:
    """Whether a rewrite spells this out, on a literal segment or in the change's features, and so doesn't keep it."""
    literals = tuple(element for element in walk(target) if isinstance(element, Segment))
    return any(_mentioned(inventory, element, what) for element in (*literals, *walk(change)))


def speaks_of(inventory: Inventory, pattern: Pattern, what: Suprasegmental) -> bool:
    return any(_mentioned(inventory, element, what) for element in inventory.expanded(pattern))


@remembered
def suprasegmental_of(inventory: Inventory, term: Value | Variable) -> Suprasegmental | None:
    names = set(_features(inventory, term))
    if "tone" in names:
        return "tone"
    return "stress" if names & {"stress", "primary"} else None


def names_vowel_quality(inventory: Inventory, pattern: Pattern) -> bool:
    """Whether some element tells one vowel from another, stress and tone aside."""
    vowels = [vowel for vowel in map(inventory.spelling, inventory.phonemes) if inventory.is_vowel(vowel)]
    for element in inventory.expanded(pattern, but=("C", "V")):
        if isinstance(element, Segment) and inventory.is_vowel(element.text):
            return True
        if isinstance(element, Matrix):
            values = (term for term in element.terms if isinstance(term, Value))
            quality = Matrix(tuple(value for value in values if not suprasegmental_of(inventory, value)))
            if len({inventory.matches(quality, vowel) for vowel in vowels}) > 1:
                return True
    return False


@remembered
def _mentioned(inventory: Inventory, element: object, what: Suprasegmental) -> bool:
    if isinstance(element, Segment):
        phone = inventory.phone(element.text)
        return bool(phone.stress if what == "stress" else phone.tone)
    terms = element.terms if isinstance(element, Matrix) else ()
    return any(not isinstance(term, Member) and suprasegmental_of(inventory, term) == what for term in terms)


def _features(inventory: Inventory, term: Value | Variable) -> Iterator[str]:
    name = long_name(term.feature)
    yield "tone" if tone_letters(name) else name
    if isinstance(term, Value):
        yield from inventory.bundle(name) or ()
