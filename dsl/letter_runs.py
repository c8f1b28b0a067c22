"""How class names are found among letters that have no spaces between them, as in `#CCC_` or `VːN`."""

import os
import re
from collections.abc import Collection, Iterable

from wugsmith.engine.sounds.diacritics import DIACRITICS
from wugsmith.engine.sounds.features import PLACES
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.engine.sounds.suprasegmentals import TONE_LETTERS

BUILT_IN_CLASSES = ("C", "V")
SIGMA, SIGMA_TWIN = "σ", "$s"

_MARKS = f":ʰ-ˇˍ-ˤ\u0300-\u036f{''.join(DIACRITICS)}{TONE_LETTERS}"
_SHORTEST_SLIPPED = 4  # letters in a name, below which too many real sequences are one slip from it
_SHORTEST_MISCASED = 3  # the same for a name in the wrong case or in the plural
_NATURAL_CLASSES = {*PLACES, *"vowel consonant obstruent sonorant plosive affricate fricative sibilant liquid".split()}
_NATURAL_CLASSES |= {*"nasal lateral labial coronal dorsal rhotic voiced voiceless stressed unstressed".split()}


def class_finder(names: Iterable[str]) -> re.Pattern[str]:
    """A name that starts with a capital is found anywhere, and any other only on its own. Diacritics may follow it."""
    longest_first = sorted(names, key=len, reverse=True)
    alone = rf"(?<![^ˈˌ]){{}}(?=[{_MARKS}]*$)"
    choices = "|".join(name if name[0].isupper() else alone.format(name) for name in longest_first)
    return re.compile(rf"(?P<stress>[ˈˌ]?)(?P<name>{choices})(?P<marks>[{_MARKS}]*)")


def syllable_sign(inventory: Inventory) -> str:
    """σ, unless that is a letter of the grammar's or is in the name of a class."""
    is_taken = inventory.name == "letters" or any(SIGMA in name for name in (*inventory.declared, *inventory.classes))
    return SIGMA_TWIN if is_taken else SIGMA


def syllable_finder(sign: str) -> re.Pattern[str]:
    return re.compile(rf"(?P<stress>[ˈˌ]?)(?:{re.escape(sign)}|{re.escape(SIGMA_TWIN)})(?P<marks>[{_MARKS}]*)")


def slipped_name(run: str, names: Collection[str]) -> str | None:
    """The name that a run of letters misses by its case, or by one letter added, dropped, changed or swapped."""
    if all(len(name) < _SHORTEST_MISCASED for name in names):
        return None
    letters = re.sub(f"^[ˈˌ]|[{_MARKS}]+$", "", run)
    return None if letters in names else next((name for name in names if _is_slip(letters, name)), None)


def feature_word(run: str) -> str | None:
    """The name of a natural class that a run of letters spells, as `nasals` does."""
    return next((word for word in (run, run.removesuffix("s")) if word in _NATURAL_CLASSES), None)


def _is_slip(run: str, name: str) -> bool:
    if len(name) < _SHORTEST_MISCASED:
        return False
    if name[0].isupper() and name in run:  # a class and then segments, unless it is the class in the plural
        return run == name + "s"
    run, name = run.casefold(), name.casefold()
    if run in (name, name + "s", name + "es"):
        return True
    return len(name) >= _SHORTEST_SLIPPED and _one_edit_apart(run, name)


def _one_edit_apart(run: str, name: str) -> bool:
    shared = len(os.path.commonprefix([run, name]))
    run, name = run[shared:], name[shared:]
    added, dropped, changed = run[1:] == name, run == name[1:], run[1:] == name[1:]
    swapped = run[:2][::-1] + run[2:] == name
    return added or dropped or changed or swapped
