"""The usual name for one segment's becoming another, whatever the context."""

from wugsmith.engine.patterns import PLUS
from wugsmith.engine.sounds.inventory import Inventory

_RHOTICS = "rɾɹɽɻʀ"
_GLOTTALS = "hɦʔ"
_REDUCED = "əɐ"
_PALATALS = "ʃʒɕʑcɟçʝɲʎʲ"  # a segment is palatal if it is written with one of these

# A feature, the name for gaining it, and the name for losing it. The first that fits is the name.
_OF_VOWELS = (
    ("long", "lengthening", "shortening"),
    ("nasal", "nasalization", "denasalization"),
    ("voice", "vowel-voicing", "vowel-devoicing"),
    ("high", "raising", "lowering"),
    ("low", "lowering", "raising"),
    ("front", "fronting", "backing"),
    ("back", "backing", "fronting"),
    ("round", "rounding", "unrounding"),
    ("tense", "tensing", "laxing"),
)
_OF_CONSONANTS = (
    ("long", "gemination", "degemination"),
    ("nasal", "nasalization", "denasalization"),
    ("lateral", "lateralization", ""),
    ("sonorant", "lenition", "hardening"),
    ("continuant", "spirantization", "hardening"),
    ("delayed-release", "affrication", "deaffrication"),
    ("spread-glottis", "aspiration", "deaspiration"),
    ("constricted-glottis", "glottalization", "deglottalization"),
    ("voice", "voicing", "devoicing"),
    ("round", "labialization", "delabialization"),
)


def shift_name(inventory: Inventory, old: str, new: str) -> str:
    """`raising`, `spirantization`; the empty text if there is no usual name."""
    was_vowel, is_vowel = inventory.is_vowel(old), inventory.is_vowel(new)
    if was_vowel and is_vowel:
        return "reduction" if _becomes(inventory, old, new, _REDUCED) else _by_feature(inventory, old, new, _OF_VOWELS)
    if was_vowel:
        return "glide-formation" if manner(inventory, new) == "glide" else "desyllabification"
    if is_vowel:
        return "syllabification" if _has(inventory, new, "consonantal") else "vocalization"
    return _of_consonants(inventory, old, new)


def manner(inventory: Inventory, consonant: str) -> str:
    """`glide`, `nasal`, `liquid`, `fricative` or `stop`; without features, just `consonant`."""
    if not inventory.phonetic:
        return "consonant"
    if _has(inventory, consonant, "nasal"):
        return "nasal"
    if _has(inventory, consonant, "sonorant"):
        return "liquid" if _has(inventory, consonant, "consonantal") else "glide"
    return "fricative" if _has(inventory, consonant, "continuant") else "stop"


def _of_consonants(inventory: Inventory, old: str, new: str) -> str:
    if _becomes(inventory, old, new, _GLOTTALS):
        return "debuccalization"
    if _becomes(inventory, old, new, _PALATALS):
        return "palatalization"
    if "ʲ" in old and "ʲ" not in new:
        return "depalatalization"
    if _becomes(inventory, old, new, _RHOTICS):
        return "flapping" if manner(inventory, old) == "stop" and _has(inventory, new, "tap") else "rhotacism"
    if manner(inventory, new) == "glide" and manner(inventory, old) == "liquid":
        return "vocalization"
    return _by_feature(inventory, old, new, _OF_CONSONANTS)


def _by_feature(inventory: Inventory, old: str, new: str, names: tuple[tuple[str, str, str], ...]) -> str:
    for feature, gaining, losing in names:
        had, has = _has(inventory, old, feature), _has(inventory, new, feature)
        name = gaining if has else losing
        if had != has and name:
            return name
    return ""


def _becomes(inventory: Inventory, old: str, new: str, symbols: str) -> bool:
    """Whether the new segment is written with one of the symbols, and the old one is not."""
    had, has = (not set(inventory.identity(segment).key).isdisjoint(symbols) for segment in (old, new))
    return inventory.phonetic and has and not had


def _has(inventory: Inventory, segment: str, feature: str) -> bool:
    return inventory.value(segment, feature) == PLUS
