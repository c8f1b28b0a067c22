"""A row whose forms can't be of one stem is a slip in the table. Anything short of that is left to the search."""

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.solve.problem import Paradigm
from wugsmith.tables.paradigms.likeness import letters

_SHORT = 3  # segments: a stem of no more may alternate in every one of them
_TINY = 2  # segments: a stem of no more may be a vowel that merges with its affix
_NEAR = 3  # features in which two alternants of a short stem's segment may differ, as t and s do
_ALTERNATING = 2  # features in which a segment of the user's stem may differ from its match in a form


def check_related(inventory: Inventory, paradigm: Paradigm) -> None:
    forms = {cell: form for cell, form in enumerate(paradigm.forms) if form}
    if len(forms) < 2:
        return
    for cell, form in reversed(forms.items()):
        others = [other for other in forms if other != cell]
        if not any(_are_related(inventory, form, forms[other]) for other in others):
            cause = f"{paradigm.typed[cell]} has nothing in common with {', '.join(paradigm.typed[o] for o in others)}"
            hint = (
                "Is it in the right row? If the form is suppletive, write - in its place, and list it in the grammar."
            )
            raise WugsmithError(cause, paradigm.place, hint)


def _are_related(inventory: Inventory, one: Word, other: Word) -> bool:
    """Whether they share a letter, whatever its tone, stress and length; or, if one is short, nearly do."""
    if set(letters("".join(one))) & set(letters("".join(other))):
        return True
    shorter = min(one, other, key=len)
    if len(shorter) <= _TINY and all(inventory.value(segment, "syllabic") for segment in shorter):
        return True
    return len(shorter) <= _SHORT and any(_are_near(inventory, first, second) for first in one for second in other)


def _are_near(inventory: Inventory, one: str, other: str) -> bool:
    """Of two consonants. Any two vowels are so near that it shows nothing."""
    if inventory.name == "letters" or any(inventory.value(segment, "syllabic") for segment in (one, other)):
        return False
    return _differences(inventory, one, other) <= _NEAR


def lines_up(inventory: Inventory, stem: Word, form: Word) -> bool:
    """Whether half of a stem's segments or more have their like in the form, in order. A tiny stem may merge away."""
    above = [0] * (len(form) + 1)  # the most matches with each beginning of the form
    for segment in stem:
        row = [0]
        for at, other in enumerate(form):
            row.append(max(row[-1], above[at + 1], above[at] + int(_may_alternate(inventory, segment, other))))
        above = row
    is_tiny = len(stem) <= _TINY and all(inventory.value(segment, "syllabic") for segment in stem)
    return is_tiny or 2 * above[-1] >= len(stem)


def _may_alternate(inventory: Inventory, one: str, other: str) -> bool:
    if letters(one) == letters(other):
        return True
    return inventory.name != "letters" and _differences(inventory, one, other) <= _ALTERNATING


def _differences(inventory: Inventory, one: str, other: str) -> int:
    """In features other than tone, stress and length."""
    segmental = [name for name in inventory.names if name not in (*inventory.suprasegmentals, "long")]
    return sum(inventory.value(one, name) != inventory.value(other, name) for name in segmental)
