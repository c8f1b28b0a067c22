"""What a segment becomes when a rule changes its features or writes another in its place."""

from typing import NamedTuple

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.patterns import ANY_TONE, Value, unspecified
from wugsmith.engine.sounds import chart
from wugsmith.engine.sounds.closest import closest
from wugsmith.engine.sounds.diacritics import LONG, MARKS, NASALS, VOICING, mark_of
from wugsmith.engine.sounds.features import PLACES, Stated, long_name
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.engine.sounds.letters import LIGATURES, TIE
from wugsmith.engine.sounds.places import ARTICULATION, Articulation
from wugsmith.engine.sounds.suprasegmentals import PRIMARY, SECONDARY, Phone


class Kept(NamedTuple):
    """The suprasegmentals that a written segment takes over from the one that it replaces."""

    stress: bool = False
    tone: bool = False
    length: bool = False


def stated_values(inventory: Inventory, term: Value) -> Stated:
    """What one term of a matrix asks of a changed segment."""
    name, bundle = long_name(term.feature), inventory.bundle(term.feature)
    if term == unspecified(term.feature) and bundle is None:
        return {name: None}
    if term == ANY_TONE:
        return {name: term.low}
    if term.low != term.high or (bundle and len(bundle) > 1 and not term.low):
        raise WugsmithError(f"a change must say which value {name} takes", hint="Give features, each with one value.")
    if name == "tone" and term.low and not set(str(term.low)) <= set("123456789"):
        raise WugsmithError(f"there is no tone {term.low}", hint="Use H, M, L, HL, LH or Chao's digits, such as 35.")
    if letters := tone_letters(name):
        return {"tone": Phone("", tone=letters).pitch * term.low, name: term.low}
    if bundle is None:
        return {name: term.low}
    if name in PLACES and inventory.phonetic:
        return {ARTICULATION: Articulation[name.upper()]}
    return {feature: value if term.low else int(not value) for feature, value in bundle.items()}


def tone_letters(name: str) -> str:
    """Those that a name such as `◌⁵¹` stands for, if any."""
    mark = mark_of(name)
    return mark if mark and mark not in MARKS else ""


def replaced(inventory: Inventory, old: str, new: str, kept: Kept) -> str:
    source, phone = inventory.phone(old), inventory.phone(new)
    vowel = inventory.is_vowel(new)
    if kept.stress and vowel:
        phone = phone._replace(stress=source.stress)
    if kept.tone and source.tone and _bears_tone(inventory, old, new):
        phone = phone._replace(tone=source.tone)
    long = source.base.endswith(LONG) and LONG not in phone.base and inventory.name != "letters"
    if kept.length and long and vowel == inventory.is_vowel(old):
        phone = phone._replace(base=phone.base + LONG)
    return old if inventory.identity(str(phone)) == inventory.identity(old) else str(phone)


def _bears_tone(inventory: Inventory, old: str, new: str) -> bool:
    """A vowel takes over a tone, and so does a consonant from a consonant, as when `ń` assimilates."""
    if inventory.is_vowel(new) or inventory.is_vowel(old):
        return inventory.is_vowel(new)
    return bool(inventory.value(new, "sonorant") or inventory.phone(old).tone_letters)


def changed(inventory: Inventory, segment: str | None, stated: Stated) -> str:
    """The segment with the stated values; with no segment to start from, the only one that has them."""
    old = inventory.phone(segment) if segment else Phone("")
    riding = {name: v for name, v in stated.items() if name in inventory.suprasegmentals or tone_letters(name)}
    marks = {mark: value for name, value in stated.items() if (mark := mark_of(name)) and mark in MARKS}
    features = {name: value for name, value in stated.items() if name not in riding and not mark_of(name)}
    key = start = inventory.key(old.base)
    for mark in (mark for mark, value in marks.items() if not value):
        key = _unmarked(inventory, key, mark)
    if not segment or any(inventory.value(key, name) != value for name, value in features.items()):
        key = closest(inventory, key, features)
    for mark in (mark for mark, value in marks.items() if value):
        key = _marked(inventory, key, mark)
    phone = old
    if key != start:
        base = inventory.normalized(_spelt_like(inventory, key, old.base))
        keeps_tone = segment and _bears_tone(inventory, segment, base)
        phone = Phone(base, old.stress if inventory.is_vowel(base) else "", old.tone if keeps_tone else "")
    phone = _with_suprasegmentals(inventory, phone, riding)
    return segment if segment and phone == old else str(phone)


def _with_suprasegmentals(inventory: Inventory, phone: Phone, stated: Stated) -> Phone:
    vowel = inventory.is_vowel(phone.base)
    if stated.get("stress") == 0:
        phone = phone._replace(stress="")
    elif stated.keys() & {"stress", "primary"} and vowel:
        marks = {None: phone.stress or PRIMARY, 0: SECONDARY, 1: PRIMARY}
        phone = phone._replace(stress=marks.get(stated.get("primary"), PRIMARY))
    if "tone" in stated and (phone.tone or vowel or inventory.value(phone.base, "sonorant")):
        typed = [tone_letters(name) for name, value in stated.items() if value and tone_letters(name)]
        if typed:
            return phone._replace(tone=typed[0])
        if stated["tone"] != phone.pitch or not stated["tone"]:
            return phone.pitched(stated["tone"] or 0)
    return phone


def _unmarked(inventory: Inventory, key: str, mark: str) -> str:
    """A symbol of the user's own has no diacritic to drop, so it loses the diacritic's features."""
    bare = inventory.anatomy.without(key, mark)
    if bare != key and inventory.base_features(bare) is not None:
        return bare
    if not inventory.anatomy.has(key, mark) or (bare == key and chart.composed(key)):
        return key
    adds = MARKS[mark].adds.items()
    return closest(inventory, key, {name: 0 for name, value in adds if value and name in inventory.names})


def _marked(inventory: Inventory, key: str, mark: str) -> str:
    """The segment with a diacritic, in place of any that contradicts it. One that would add nothing is left off."""
    anatomy = inventory.anatomy
    features, spelling = anatomy.features(key), anatomy.spelling(key)
    adds = MARKS[mark].on(features)
    if anatomy.has(key, mark) or adds.items() <= features.items():
        return key
    rivals = [own for own in spelling.marks if any(adds.get(name, v) != v for name, v in MARKS[own].adds.items())]
    marked = spelling.less(rivals).plus([mark]).key
    readable = inventory.base_features(marked) is not None
    if marked in inventory.table or (readable and mark not in VOICING):
        return marked
    stated = {name: value for name, value in adds.items() if name in inventory.names}
    if not stated or not (mark in VOICING or inventory.exactly({**features, **stated})):
        raise WugsmithError(
            f"the inventory has no {inventory.spelling(marked)}", hint="Give it a row or a `segment` line."
        )
    return closest(inventory, key, stated)


def _spelt_like(inventory: Inventory, key: str, model: str) -> str:
    """A segment is written like the one that it comes from: tied, untied or as a ligature, and ɫ with its bar."""
    if inventory.phonetic and key not in inventory.spellings:
        key = inventory.declared_as(key) or _homorganic(inventory, chart.with_letter_of(key, inventory.key(model)))
    spelling = inventory.spelling(key)
    if model[:1] in LIGATURES:
        for ligature, letters in LIGATURES.items():
            spelling = spelling.replace(TIE.join(letters), ligature)
    elif len(chart.parts(model)) > 1 and TIE not in model and inventory.key(model) not in inventory.spellings:
        spelling = spelling.replace(TIE, "")
    return spelling


def _homorganic(inventory: Inventory, key: str) -> str:
    """A raised nasal has the place of its consonant."""
    if key[0] not in NASALS or not inventory.value(key, "prenasal"):
        return key
    return inventory.anatomy.place(key).superscript() + key[1:]
