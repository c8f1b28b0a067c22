"""Between the learner's changes and contexts, and rules as they are written."""

import re

from wugsmith.engine.grammar import Environment, Rule
from wugsmith.engine.patterns import Boundary, Pattern, Segment, segments, walk
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.generalisation import Context, Side, Slot, environment, generalise
from wugsmith.learner.common.names import Names
from wugsmith.learner.common.natural_classes import NaturalClasses


def sides(target: Word, result: Word, classes: NaturalClasses) -> tuple[Pattern, Pattern]:
    """A change as a rule states it. Where one vowel replaces another and stress stays, stress goes unsaid."""
    inventory = classes.engine.inventory

    def stresses(side: Word) -> list[str]:
        return [inventory.phone(segment).stress for segment in side if inventory.is_vowel(segment)]

    def without_stress(side: Word) -> Pattern:
        return segments(*(str(inventory.phone(segment)._replace(stress="")) for segment in side))

    if len(stresses(target)) == 1 and stresses(target) == stresses(result):
        return without_stress(target), without_stress(result)
    return tuple(map(classes.literal, target)), segments(*result)


def combined(one: Context, other: Context, classes: NaturalClasses) -> Context:
    """(98). Two segments that share no feature leave no condition at all."""
    everything = (classes.members(0),)
    return Context(*(side[:-1] if side[-1:] == everything else side for side in generalise(one, other, classes)))


def environments(context: Context, classes: NaturalClasses) -> tuple[Environment, ...]:
    return (environment(context, classes),) if any(context) else ()


def context_of(rule: Rule, classes: NaturalClasses) -> Context | None:
    """A written rule's context, if minimal generalisation could have made it."""
    if rule.exceptions or rule.tier or len(rule.environments) > 1:
        return None
    written = rule.environments[0] if rule.environments else Environment()
    left, right = _side(written.left[::-1], classes), _side(written.right, classes)
    return None if left is None or right is None else Context(left, right)


def _side(outwards: Pattern, classes: NaturalClasses) -> Side | None:
    slots: list[Slot] = []
    for element in outwards:
        if slots and not isinstance(slots[-1], str):
            return None
        if element is Boundary.WORD:
            slots.append(element)
            continue
        single = classes.engine.inventory.is_single(element)
        members = frozenset(classes.engine.members(element, classes.segments) if single else ())
        if not members or (len(members) > 1 and classes.closure(members) != members):
            return None
        slots.append(members if len(members) > 1 else min(members))
    return tuple(slots)


def name_for(rule: Rule, cell: str | None, names: Names) -> str:
    """A name that tells what the rule does, such as `ɪ-to-æ` or `suffix-d`, and is now taken."""
    old, new = _letters(rule.target), _letters(rule.change)
    if rule.affix:
        words = ["suffix", new] if rule.change else ["zero"]
    elif rule.target and rule.change:
        words = [old, "to", new] if old and new and old != new else ["change", old]
    else:
        words = ["drop", old] if rule.target else ["add", new]
    return names.new("-".join(filter(None, [*words, *re.findall(r"[^\W_]+", cell or "")])))


def _letters(side: Pattern) -> str:
    text = "".join(element.text for element in walk(side) if isinstance(element, Segment))
    return "".join(letter for letter in text if letter.isalpha() and letter not in "ˈˌ")
