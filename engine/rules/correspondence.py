"""Which element of a rule's target each element of its change stands for."""

from collections.abc import Iterator, Mapping

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.patterns import (
    PLUS,
    Boundary,
    Capture,
    Class,
    Element,
    Matrix,
    Member,
    Pattern,
    Segment,
    Set,
    Value,
    head,
    with_head,
)
from wugsmith.engine.sounds.diacritics import SYLLABIC, feature_of, mark_of
from wugsmith.engine.sounds.features import long_name
from wugsmith.engine.sounds.inventory import Inventory

_CONSONANTAL = {("syllabic", 0), ("sonorant", 0), ("consonantal", 1)}
_SYLLABIC = Value(feature_of(SYLLABIC), PLUS, PLUS)  # C̩ is a nucleus
_MARKED_FEATURES = ("stress", "tone", "long", "nasal")


def uncaptured(element: Element) -> Element:
    return uncaptured(element.element) if isinstance(element, Capture) else element


def members(inventory: Inventory, element: Element) -> list[Pattern] | None:
    """What a set or a listed class has, each with any marks or features that the element puts on them all."""
    listed = inventory.listed(head(element))
    if not listed or not isinstance(element, Matrix):
        return listed
    return [(with_head(element, member[0]),) for member in listed]


def sources(inventory: Inventory, target: Pattern, change: Pattern) -> dict[int, int]:
    """Positions in the change, mapped to positions in the target."""
    old = {i: uncaptured(element) for i, element in enumerate(target) if not isinstance(element, Boundary)}
    new = {j: element for j, element in enumerate(change) if not isinstance(element, Boundary)}
    facing = dict(zip(new, old, strict=False))
    single = [i for i, element in old.items() if inventory.is_single(element)]
    listed = [i for i, element in old.items() if members(inventory, element)]
    found = _unchanged_ends(old, new)
    literals = [j for j, element in new.items() if isinstance(head(element), Segment)]
    for j in sorted(new.keys() - found.keys(), key=lambda j: (j in literals, j)):
        element, named = new[j], head(new[j])
        opposite = [facing[j]] if j in facing and len(old) == len(new) else []
        kin = [i for i in old if head(old[i]) == named and not isinstance(named, Matrix)]
        same, marked = [i for i in kin if old[i] == named], [i for i in kin if old[i] != named]
        if isinstance(named, Segment) and inventory.is_vowel(named.text):
            vowels = [i for i in single if not consonant(inventory, old[i])]
            free = [i for i in vowels if i not in found.values()]
            choices = [i for i in opposite if i in free] + free + (same if len(vowels) == 1 else [])
        elif same or (marked and not isinstance(named, Segment)):
            facing_it = [i for i in opposite if i in same or (i in marked and (not same or is_marked(old[i])))]
            choices = facing_it + [i for i in same + marked if i not in found.values()] + same + marked
        elif isinstance(named, Segment):
            choices = [i for i in opposite if i in single]
        elif isinstance(element, Set | Class) or isinstance(named, Set):
            choices = [i for i in opposite + [i for i in listed if i not in found.values()] + listed if i in listed]
            _check_sizes(inventory, old[choices[0]] if choices else None, element)
        elif isinstance(element, Matrix):
            choices = [i for i in [facing.get(j), *single[::-1]] if i in single]
        else:
            choices = []
        if choices:
            found[j] = choices[0]
    return found


def _unchanged_ends(old: Mapping[int, Element], new: Mapping[int, Element]) -> dict[int, int]:
    """The literals that the change repeats at its start or its end. One that recurs elsewhere is another sound."""
    found: dict[int, int] = {}
    for olds, news in ((list(old), list(new)), (list(old)[::-1], list(new)[::-1])):
        for i, j in zip(olds, news, strict=False):
            if j in found or i in found.values() or not isinstance(new[j], Segment) or old[i] != new[j]:
                break
            found[j] = i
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
    for j, i in found.items():
        old, new = uncaptured(target[i]), change[j]
        if isinstance(new, Set | Class) and not (inventory.is_single(old) and inventory.is_single(new)):
            for k, member in enumerate(members(inventory, old) or ()):
                held = target[i]
                narrowed = (Capture(Set((member,)), held.number),) if isinstance(held, Capture) else member
                written = [
                    (inventory.listed(element) or [])[k]
                    if found.get(n) == i and isinstance(element, Set | Class)
                    else (element,)
                    for n, element in enumerate(change)
                ]
                yield from branches(inventory, target[:i] + narrowed + target[i + 1 :], sum(written, ()))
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
            return all(consonant(inventory, one) for member in element.members for one in member)
        case Matrix(terms):
            return _SYLLABIC not in terms and any(
                (long_name(term.feature), term.high) in _CONSONANTAL
                if isinstance(term, Value)
                else isinstance(term, Member) and not term.negated and consonant(inventory, term.of)
                for term in terms
            )
    return False
