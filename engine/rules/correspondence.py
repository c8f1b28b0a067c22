"""Which element of a rule's target each element of its change stands for."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, assert_never

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.patterns import (
    PLUS,
    Boundary,
    Capture,
    Class,
    Copy,
    Element,
    Matrix,
    Member,
    Null,
    Pattern,
    Repeat,
    Segment,
    Set,
    Syllable,
    Value,
    Variable,
    head,
    with_head,
)
from wugsmith.engine.sounds.diacritics import SYLLABIC, feature_of, mark_of
from wugsmith.engine.sounds.features import long_name
from wugsmith.engine.sounds.inventory import Inventory, remembered

_CONSONANTAL = {("syllabic", 0), ("sonorant", 0), ("consonantal", 1)}
_SYLLABIC_FEATURES = ("syllabic", feature_of(SYLLABIC))  # [C, +syllabic] and C̩ are nuclei
_MARKED_FEATURES = ("stress", "tone", "long", "nasal")


def uncaptured(element: Element) -> Element:
    return uncaptured(element.element) if isinstance(element, Capture) else element


def members(inventory: Inventory, element: Element) -> list[Pattern] | None:
    """What a set or a listed class has, each with any marks or features that the element puts on them all."""
    listed = inventory.listed(head(element))
    if not listed or not isinstance(element, Matrix):
        return listed
    return [(with_head(element, member[0]),) for member in listed]


@remembered
def sources(inventory: Inventory, target: Pattern, change: Pattern) -> Mapping[int, int]:
    """Positions in the change, mapped to positions in the target."""
    old = {slot: uncaptured(element) for slot, element in enumerate(target) if not isinstance(element, Boundary)}
    new = {index: element for index, element in enumerate(change) if not isinstance(element, Boundary)}
    facing = dict(zip(new, old, strict=False))
    found = _unchanged_ends(old, new)
    literals_last = sorted(new.keys() - found.keys(), key=lambda index: (isinstance(head(new[index]), Segment), index))
    for index in literals_last:
        slots = _Slots(old, set(found.values()), facing.get(index), is_aligned=len(old) == len(new))
        if choices := _choices(inventory, new[index], slots):
            found[index] = choices[0]
    return found


class _Slots(NamedTuple):
    """The target, as one element of the change finds it."""

    elements: Mapping[int, Element]
    taken: set[int]  # by other elements of the change
    facing: int | None  # as far along the target as the element is along the change
    is_aligned: bool  # the two are of one length

    def opposite(self, among: list[int]) -> list[int]:
        return [slot for slot in among if self.is_aligned and slot == self.facing]

    def free(self, among: list[int]) -> list[int]:
        return [slot for slot in among if slot not in self.taken]


def _choices(inventory: Inventory, element: Element, slots: _Slots) -> list[int]:
    """The slots that an element of the change could stand for, the best first."""
    old, named = slots.elements, head(element)
    single = [slot for slot in old if inventory.is_single(old[slot])]
    syllables = [slot for slot in old if inventory.is_syllables(old[slot])]
    if inventory.is_syllables(element):
        alike = [slot for slot in syllables if old[slot] == element]
        return slots.opposite(syllables) + slots.free(alike + syllables) + alike + syllables
    if isinstance(named, Matrix) and syllables and (slots.facing in syllables or not single):
        return [slot for slot in syllables if slot == slots.facing] + syllables[::-1]
    kin = [slot for slot in old if head(old[slot]) == named and not isinstance(named, Matrix)]
    same, marked = [slot for slot in kin if old[slot] == named], [slot for slot in kin if old[slot] != named]
    if isinstance(named, Segment) and inventory.is_vowel(named.text):
        vowels = [slot for slot in single if not consonant(inventory, old[slot])]
        free = slots.free(vowels)
        return slots.opposite(free) + free + (same if len(vowels) == 1 else [])
    if same or (marked and not isinstance(named, Segment)):
        alike = same + [slot for slot in marked if not same or is_marked(old[slot])]
        return slots.opposite(alike) + slots.free(same + marked) + same + marked
    if isinstance(named, Segment):
        return slots.opposite(single)
    if isinstance(element, Set | Class) or isinstance(named, Set):
        listed = [slot for slot in old if members(inventory, old[slot])]
        choices = slots.opposite(listed) + slots.free(listed) + listed
        _check_sizes(inventory, old[choices[0]] if choices else None, element)
        return choices
    if isinstance(element, Matrix):
        return [slot for slot in single if slot == slots.facing] + single[::-1]
    return []


def _unchanged_ends(old: Mapping[int, Element], new: Mapping[int, Element]) -> dict[int, int]:
    """The literals that the change repeats at its start or its end. One that recurs elsewhere is another sound."""
    found: dict[int, int] = {}
    for olds, news in ((list(old), list(new)), (list(old)[::-1], list(new)[::-1])):
        for slot, index in zip(olds, news, strict=False):
            is_taken = index in found or slot in found.values()
            if is_taken or not isinstance(new[index], Segment) or old[slot] != new[index]:
                break
            found[index] = slot
    return found


def is_marked(element: Element) -> bool:
    """Whether this is a class with stress, tone, length or diacritics, and nothing else: `ˈVː`, `[V, +nasal]`."""
    if not isinstance(element, Matrix) or head(element) is element or len(element.terms) < 2:
        return False
    return all(isinstance(term, Value) and is_mark(term) for term in element.terms[1:])


def is_mark(term: Value) -> bool:
    name = long_name(term.feature)
    return name == "primary" or (term.low > 0 and (name in _MARKED_FEATURES or mark_of(name) is not None))


def branches(inventory: Inventory, target: Pattern, change: Pattern) -> Iterator[tuple[Pattern, Pattern]]:
    """Split `{a i, o} -> {e, ∅}` into a rewrite for each member. Sets of single segments map without that."""
    found = sources(inventory, target, change)
    for index, slot in found.items():
        held, new = target[slot], change[index]
        old = uncaptured(held)
        if not isinstance(new, Set | Class) or (inventory.is_single(old) and inventory.is_single(new)):
            continue
        if inventory.is_syllables(new):
            continue
        images = {at for at in found if found[at] == slot and isinstance(change[at], Set | Class)}
        for number, member in enumerate(members(inventory, old) or ()):
            narrowed = (Capture(Set((member,)), held.number),) if isinstance(held, Capture) else member
            written: Pattern = ()
            for at, element in enumerate(change):
                written += (inventory.listed(element) or [])[number] if at in images else (element,)
            yield from branches(inventory, target[:slot] + narrowed + target[slot + 1 :], written)
        return
    yield target, change


def _check_sizes(inventory: Inventory, old: Element | None, new: Element) -> None:
    these, those = members(inventory, old) if old else None, members(inventory, new)
    if not these or not those:
        hint = "Map a set onto a set, as in {p, t} -> {b, d}, or change features, as in Cʰ -> [-spread]."
        raise WugsmithError("a set or class in the change needs one with listed members in the target", hint=hint)
    if len(these) != len(those):
        cause = f"the target's set has {len(these)} members and the change's has {len(those)}"
        raise WugsmithError(cause, hint="Sets map member by member, so give them the same number.")


def consonant(inventory: Inventory, element: Element) -> bool:
    """Whether the element plainly matches no vowel."""
    match element:
        case Segment(text):
            return not inventory.is_vowel(text)
        case Class(name):
            return name == "C" or consonant(inventory, inventory.classes[name])
        case Set():
            return all(consonant(inventory, part) for member in element.members for part in member)
        case Matrix(terms):
            return not any(map(_is_syllabic, terms)) and any(_is_consonantal(inventory, term) for term in terms)
        case Repeat() | Capture() | Copy() | Syllable() | Boundary() | Null():
            return False
        case _:
            assert_never(element)


def _is_syllabic(term: Value | Variable | Member) -> bool:
    return isinstance(term, Value) and long_name(term.feature) in _SYLLABIC_FEATURES and term.low == PLUS


def _is_consonantal(inventory: Inventory, term: Value | Variable | Member) -> bool:
    if isinstance(term, Value):
        return (long_name(term.feature), term.high) in _CONSONANTAL
    return isinstance(term, Member) and not term.negated and consonant(inventory, term.of)
