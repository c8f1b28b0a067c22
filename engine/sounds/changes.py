"""What a segment becomes when a rule changes its features or writes another in its place."""

from typing import NamedTuple

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.patterns import ANY_TONE, MINUS, PLUS, Value, unspecified
from wugsmith.engine.sounds import chart
from wugsmith.engine.sounds.closest import closest, no_segment
from wugsmith.engine.sounds.diacritics import LONG, MARKS, NASALS, VOICING, mark_of
from wugsmith.engine.sounds.features import PLACES, Features, Stated, long_name
from wugsmith.engine.sounds.inventory import Inventory, remembered
from wugsmith.engine.sounds.letters import LIGATURES, TIE, has_tie
from wugsmith.engine.sounds.places import ARTICULATION, Articulation
from wugsmith.engine.sounds.segments import own_mark
from wugsmith.engine.sounds.suprasegmentals import PRIMARY, SECONDARY, TONE_BARS, TONELESS, Phone, pitch_of


class Kept(NamedTuple):
    """The suprasegmentals that a written segment takes over from the one that it replaces."""

    stress: bool = False
    tone: bool = False
    length: bool = False


@remembered
def stated_values(inventory: Inventory, term: Value) -> Stated:
    """What one term of a matrix asks of a changed segment."""
    name, bundle = long_name(term.feature), inventory.bundle(term.feature)
    if term == unspecified(term.feature) and bundle is None:
        return {name: None}
    if term == ANY_TONE:
        return {name: term.low}
    negates_several = bundle is not None and len(bundle) > 1 and not term.low
    if term.low != term.high or negates_several:
        raise WugsmithError(f"a change must say which value {name} takes", hint="Give features, each with one value.")
    if name == "tone" and term.low and not set(str(term.low)) <= set("123456789"):
        raise WugsmithError(f"there is no tone {term.low}", hint="Use H, M, L, HL, LH or Chao's digits, such as 35.")
    if letters := tone_letters(name):
        return {"tone": pitch_of(letters) if term.low else TONELESS, name: term.low}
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
    """The segment `new`, with what it takes over from `old`. If that makes them the same, `old` as it was spelt."""
    source, phone = inventory.phone(old), inventory.phone(new)
    phone, is_vowel = phone._replace(own=source.own), inventory.is_vowel(new)
    if kept.stress and is_vowel:
        phone = phone._replace(stress=source.stress)
    if kept.tone and source.tone and _bears_tone(inventory, old, new):
        phone = phone._replace(tone=source.tone)
    loses_length = source.base.endswith(LONG) and LONG not in phone.base and inventory.name != "letters"
    if kept.length and loses_length and is_vowel == inventory.is_vowel(old):
        phone = phone._replace(base=phone.base + LONG)
    return old if inventory.identity(str(phone)) == inventory.identity(old) else str(phone)


def _bears_tone(inventory: Inventory, old: str, new: str) -> bool:
    """A vowel takes over a tone, and so does a consonant from a consonant, as when `ń` assimilates."""
    if inventory.is_vowel(new) or inventory.is_vowel(old):
        return inventory.is_vowel(new)
    return bool(inventory.value(new, "sonorant") or inventory.phone(old).tone_letters)


class _Change(NamedTuple):
    """The stated values, sorted by how each is brought about."""

    dropped: list[str]  # diacritics
    features: Stated
    added: list[str]  # diacritics
    suprasegmentals: Stated

    @classmethod
    def of(cls, inventory: Inventory, stated: Stated) -> "_Change":
        dropped, features, added, suprasegmentals = [], {}, [], {}
        for name, value in stated.items():
            mark = mark_of(name)
            if name in inventory.suprasegmentals or name in inventory.riding or tone_letters(name):
                suprasegmentals[name] = value
            elif not mark:
                features[name] = value
            elif value:
                added.append(mark)
            else:
                dropped.append(mark)
        return cls(dropped, features, added, suprasegmentals)


def changed(inventory: Inventory, segment: str | None, stated: Stated) -> str:
    """The segment with the stated values; with no segment to start from, the only one that has them."""
    return _changed(inventory, segment, tuple(stated.items()))


@remembered
def _changed(inventory: Inventory, segment: str | None, stated: tuple[tuple[str, int | None], ...]) -> str:
    """A long cascade makes the same change in many contexts."""
    change = _Change.of(inventory, dict(stated))
    phone = old = inventory.phone(segment) if segment else Phone("")
    start = inventory.key(old.base)
    pair = inventory.tied_pair(start)
    key = _changed_pair(inventory, pair, change) if pair else _changed_key(inventory, start, change)
    if key != start:
        base = inventory.normalized(_spelt_like(inventory, key, old.base))
        stress = old.stress if inventory.is_vowel(base) else ""
        tone = old.tone if segment and _bears_tone(inventory, segment, base) else ""
        phone = Phone(base, stress, tone, old.own)
    phone = _with_own_features(inventory, phone, change.suprasegmentals)
    phone = _with_stress(inventory, phone, change.suprasegmentals)
    phone = _with_tone(inventory, phone, change.suprasegmentals)
    return segment if segment and phone == old else str(phone)


def _changed_key(inventory: Inventory, key: str, change: _Change) -> str:
    for mark in change.dropped:
        key = _unmarked(inventory, key, mark)
    if not key or any(inventory.value(key, name) != value for name, value in change.features.items()):
        key = closest(inventory, key, change.features)
    for mark in change.added:
        key = _marked(inventory, key, mark)
    return key


def _changed_pair(inventory: Inventory, pair: chart.TiedPair, change: _Change) -> str:
    """A pair such as ɐ͡r has the features of its head, so that is what changes. Made [-diphthong], it is the head."""
    lacking = dict(change.features.items() - pair.features.items())
    features = {name: value for name, value in change.features.items() if name != "diphthong"} if lacking else {}
    added = [mark for mark in change.added if not inventory.anatomy.has(pair.key, mark)]
    head = _changed_key(inventory, pair.head, change._replace(features=features, added=added))
    if lacking.get("diphthong") == MINUS:
        return head
    after = pair.after
    for mark in change.dropped:
        after = inventory.anatomy.without(after, mark)
    key = chart.TiedPair(pair.before, head, after).key
    # The new head may not tie, as t͡s and m don't, or may make another kind of segment with its neighbour.
    result = inventory.anatomy.features(key)
    of_head = inventory.anatomy.features(head)
    if not result or "diphthong" in lacking or any(result.get(name) != of_head.get(name) for name in features):
        raise no_segment(inventory, pair.key, change.features, "Narrow the rule's target, or declare the segment.")
    return key


def _with_own_features(inventory: Inventory, phone: Phone, stated: Stated) -> Phone:
    held = [name for name in inventory.riding if stated.get(name, own_mark(name) in phone.own)]
    return phone._replace(own="".join(map(own_mark, held)))


def _with_stress(inventory: Inventory, phone: Phone, stated: Stated) -> Phone:
    if stated.get("stress") == MINUS:
        return phone._replace(stress="")
    if not stated.keys() & {"stress", "primary"} or not inventory.is_vowel(phone.base):
        return phone
    primary = stated.get("primary")
    if primary is None:
        return phone._replace(stress=phone.stress or PRIMARY)
    return phone._replace(stress=PRIMARY if primary else SECONDARY)


def _with_tone(inventory: Inventory, phone: Phone, stated: Stated) -> Phone:
    if "tone" not in stated:
        return phone
    if not (phone.tone or inventory.is_vowel(phone.base) or inventory.value(phone.base, "sonorant")):
        return phone
    for name, value in stated.items():
        if value and (letters := tone_letters(name)):
            return phone._replace(tone=letters)
    pitch = stated["tone"] or TONELESS
    if pitch and pitch == phone.pitch:
        return phone  # as it was spelt
    return phone.pitched(pitch, like="" if inventory.takes_accent(inventory.key(phone.base)) else TONE_BARS)


def _unmarked(inventory: Inventory, key: str, mark: str) -> str:
    """A symbol of the user's own has no diacritic to drop, so it loses the diacritic's features."""
    bare = inventory.anatomy.without(key, mark)
    if bare != key and inventory.base_features(bare) is not None:
        return bare
    is_built_in = bare == key and chart.composed(key)  # as the voicelessness of t is
    if is_built_in or not inventory.anatomy.has(key, mark):
        return key
    lost = [name for name, value in MARKS[mark].adds.items() if value == PLUS and name in inventory.names]
    return closest(inventory, key, dict.fromkeys(lost, MINUS))


def _marked(inventory: Inventory, key: str, mark: str) -> str:
    """The segment with a diacritic, in place of any that contradicts it. One that would add nothing is left off."""
    anatomy = inventory.anatomy
    features, spelling = anatomy.features(key), anatomy.spelling(key)
    adds = MARKS[mark].on(features)
    if anatomy.has(key, mark) or adds.items() <= features.items():
        return key
    rivals = [written for written in spelling.marks if _contradict(adds, MARKS[written].adds)]
    marked = spelling.less(rivals).plus([mark]).key
    readable = inventory.base_features(marked) is not None
    if marked in inventory.table or (readable and mark not in VOICING):
        return marked
    stated = {name: value for name, value in adds.items() if name in inventory.names}
    if not stated or not (mark in VOICING or inventory.exactly({**features, **stated})):
        cause = f"the inventory has no {inventory.spelling(marked)}"
        raise WugsmithError(cause, hint="Give it a row or a `segment` line.")
    return closest(inventory, key, stated)


def _contradict(first: Features, second: Features) -> bool:
    return any(first[name] != second[name] for name in first.keys() & second.keys())


def _spelt_like(inventory: Inventory, key: str, model: str) -> str:
    """A segment is written like the one that it comes from: tied, untied or as a ligature, and ɫ with its bar."""
    if inventory.phonetic and key not in inventory.spellings:
        key = inventory.declared_as(key) or _homorganic(inventory, chart.with_letter_of(key, inventory.key(model)))
    spelling = inventory.spelling(key)
    if model[:1] in LIGATURES:
        for ligature, letters in LIGATURES.items():
            spelling = spelling.replace(TIE.join(letters), ligature)
    elif len(chart.parts(model)) > 1 and not has_tie(model) and inventory.key(model) not in inventory.spellings:
        spelling = spelling.replace(TIE, "")
    return spelling


def _homorganic(inventory: Inventory, key: str) -> str:
    """A raised nasal has the place of its consonant."""
    if key[0] not in NASALS or not inventory.value(key, "prenasal"):
        return key
    return inventory.anatomy.place(key).superscript() + key[1:]
