"""What a rule can do to a word, whatever the word: the segments that it may write, and what it leaves as it was."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import islice, product
from typing import NamedTuple

from wugsmith.engine.analysis.segment_search import (
    PROSODIC_FEATURES,
    STRESS_FEATURES,
    VOWEL,
    SegmentSearch,
    features_of,
)
from wugsmith.engine.batch.words import Words
from wugsmith.engine.grammar import Rule
from wugsmith.engine.patterns import (
    ANY,
    MINUS,
    PLUS,
    Boundary,
    Class,
    Element,
    Matrix,
    Member,
    Null,
    Pattern,
    Segment,
    Set,
    Value,
    Variable,
    head,
    one_of,
)
from wugsmith.engine.rules.correspondence import branches, uncaptured
from wugsmith.engine.rules.mentions import names_vowel_quality, speaks_of, writes
from wugsmith.engine.sounds.changes import stated_values
from wugsmith.engine.sounds.diacritics import mark_of
from wugsmith.engine.sounds.features import GROUPS, PLACES, long_name
from wugsmith.engine.sounds.inventory import Inventory

# A change that looks idle is tried on targets that differ in these too, since writing a segment can disturb them.
_RIDERS = tuple(Matrix((Value(feature, PLUS, PLUS),)) for feature in ("stress", "tone", "long"))
_TONELESS = Matrix((Value("tone", MINUS, MINUS),))
_AT_ONCE = 200  # words tried at a time: a change that works mostly shows it in the first few
_SIGNS = ("", "+", ".")  # what may stand between two segments of a target


class View(NamedTuple):
    """Two rules that differ in this may see one word as different strings."""

    signs: frozenset[str]  # such as ꜜ, which other rules look past
    one_vowel: bool  # it takes the vowels that share a tone for one


def features_set(inventory: Inventory, term: Value | Variable) -> set[str]:
    """The features that a term could set in a change. A place's name sets more than it asks for in a target."""
    names = features_of(inventory, (Matrix((term,)),))
    if long_name(term.feature) in PLACES and inventory.phonetic:
        names.update(GROUPS["place"])
    return names


def _outcome(feature: str, value: int) -> Value | Member:
    """What holds of a segment that is given this value. One that has no use for a minus stays unspecified."""
    if value:
        return Value(feature, value, value)
    return Member(Set(((Matrix((Value(feature, PLUS, PLUS),)),),)), negated=True)


class RuleEffects:
    def __init__(self, extensions: SegmentSearch) -> None:
        self.extensions, self.inventory, self.engine = extensions, extensions.inventory, extensions.sounds.engine
        self.written, self.view = cache(self._written), cache(self._view)

    def may_write(self, rule: Rule, elements: Pattern) -> bool:
        """Whether the rule could leave a segment that one of the elements matches where there was none."""
        if any(self.extensions.overlap(new, one) for new in self.written(rule) for one in elements):
            return True
        features = features_of(self.inventory, elements)
        if "tone" in features and self._may_retone_neighbours(rule, elements):
            return True
        # Stress and tone may pass to a neighbour, unless each vowel stays a vowel and is the only segment changed.
        return bool(features & PROSODIC_FEATURES) and not (len(rule.target) == 1 and self.keeps(rule, VOWEL))

    def _may_retone_neighbours(self, rule: Rule, elements: Pattern) -> bool:
        """A tone that is written on one vowel, or taken off it, is that of its whole syllable."""
        if speaks_of(self.inventory, rule.change, "tone"):
            return True
        detones = writes(self.inventory, rule.target, rule.change, "tone")
        return detones and any(self.extensions.overlap(one, _TONELESS) for one in elements)

    def _view(self, rule: Rule) -> View:
        """What the rule sees of a word, besides its tier."""
        inventory, described = self.inventory, sum(rule.patterns(), ())
        literals = (one.text for one in inventory.expanded(described) if isinstance(one, Segment))
        matched = sum((side for side in rule.patterns() if side is not rule.change), ())
        one_vowel = speaks_of(inventory, described, "tone") and not names_vowel_quality(inventory, matched)
        return View(frozenset(filter(inventory.is_sign, literals)), one_vowel)

    def one_for_one(self, rule: Rule) -> bool:
        """Whether the rule only puts segments for segments, and so brings no new neighbours together."""
        singles = all(self.inventory.is_single(uncaptured(one)) for one in rule.target + rule.change)
        return singles and len(rule.change) == len(rule.target) and not self.view(rule).signs

    def keeps(self, rule: Rule, element: Element) -> bool:
        """Whether the element matches at the same positions after the rule as before."""
        if not self.one_for_one(rule):
            return False
        sides = [*map(uncaptured, rule.target), *self.written(rule)]
        inside = all(self.extensions.within(one, element) for one in sides)
        return inside or not any(self.extensions.overlap(one, element) for one in sides)

    def _written(self, rule: Rule) -> list[Element]:
        """Elements that between them match every segment that the rule writes."""
        return [one for element in rule.change for one in self._results(rule, element)]

    def _results(self, rule: Rule, element: Element) -> list[Element]:
        inventory = self.inventory
        if isinstance(element, Boundary | Null):
            return []
        if isinstance(element, Segment):  # with the stress, tone and length of what it replaces
            base = inventory.phone(element.text).base
            return [one_of(*self.extensions.sounds.known([base, base + "ː"]))]
        if isinstance(element, Matrix):
            return self._changed(rule, element)
        if element in map(uncaptured, rule.target) and isinstance(element, Set | Class):  # it is left, or moved
            return [ANY if features_of(inventory, (element,)) & PROSODIC_FEATURES else element]
        members = [part for member in inventory.listed(element) or () for part in member]
        if (
            members
            and all(isinstance(one, Segment) for one in members)
            and not any(isinstance(one, Matrix) for one in rule.target)
        ):
            return [one for member in members for one in self._results(rule, member)]
        return [ANY]

    def _changed(self, rule: Rule, change: Matrix) -> list[Element]:
        """A feature change gives the values that it states, but only a vowel takes stress, and a tone may move."""
        inventory = self.inventory
        own = [term for term in change.terms if not isinstance(term, Member)]
        named = [name for term in own for name in features_set(inventory, term)]
        if len(named) > len(set(named)) or any(mark_of(term.feature) for term in own):
            return [ANY]  # one term may undo another, and a diacritic may be left off or left on
        segmental: list[Value | Member] = []
        stress: list[Value | Member] = []
        for term in (term for term in own if isinstance(term, Value)):
            if long_name(term.feature) in PLACES:
                segmental.append(term)
                continue
            for name, value in stated_values(inventory, term).items():
                if value is not None and name in STRESS_FEATURES:
                    stress.append(_outcome(name, value))
                elif value is not None and name != "tone" and (value or len(named) == 1 or self._is_universal(name)):
                    segmental.append(_outcome(name, value))
        target = uncaptured(rule.target[0]) if len(rule.target) == 1 else None
        classes = {term.of for term in change.terms if isinstance(term, Member)}
        if target and classes <= {head(target)} and "syllabic" not in named:  # a vowel stays one, as in V -> ˈV
            for term in (Value("syllabic", value, value) for value in (PLUS, MINUS)):
                if inventory.is_single(target) and self.extensions.within(target, Matrix((term,))):
                    segmental.append(term)
        if not stress or (len(stress) > 1 and any(isinstance(term, Member) for term in stress)):  # [-stress, +primary]
            return [Matrix(tuple(segmental))]
        return [Matrix((*segmental, *stress)), Matrix((*segmental, Member(VOWEL, negated=True)))]

    def _is_universal(self, feature: str) -> bool:
        """Whether every segment has a value for it. One that has none may ignore a minus, and then gain a plus."""
        return all(self.inventory.value(key, feature) is not None for key in self.inventory.table)

    def vacuous(self, rule: Rule) -> bool:
        """Whether the change says nothing new, and the engine, given every kind of target, leaves them all alone."""
        if rule.affix or len(rule.target) != len(rule.change):
            return False
        for old, new in zip(map(uncaptured, rule.target), rule.change, strict=True):
            if isinstance(new, Matrix) and any(isinstance(term, Variable) for term in new.terms):
                return False
            if old != new and not (
                isinstance(new, Matrix) and self.inventory.is_single(old) and self.extensions.within(old, new)
            ):
                return False
        targets = [target for target, _ in branches(self.inventory, rule.target, rule.change)]
        if not all(self._spellable(rule, element) for target in targets for element in target):
            return False
        anywhere = replace(rule, environments=(), exceptions=(), sites="all", repeat=False, optional=False)
        instances = (text for target in targets for text in self._instances(target, rule.change))
        while texts := list(islice(instances, _AT_ONCE)):
            words = self.engine.read(texts)
            outputs, _, _ = self.engine.rewrite(anywhere, words)
            faults, pairs = outputs.faults(), zip(self._spelt(words), self._spelt(outputs), strict=True)
            if any(before != after and row not in faults for row, (before, after) in enumerate(pairs)):
                return False
        return True

    def _spelt(self, words: Words) -> list[str]:
        return self.engine.spell(self.engine.syllabify(words) if self.engine.syllabify else words, boundaries=True)

    def _spellable(self, rule: Rule, element: Element) -> bool:
        """Whether `_instances` shows all that can befall the element. On a tier, a boundary may move."""
        if isinstance(element, Boundary):
            return rule.tier is None and element is not Boundary.SYLLABLE
        return self.inventory.is_single(uncaptured(element))

    def _instances(self, target: Pattern, change: Pattern) -> Iterator[str]:
        """Words that are just the target: each kind of segment at each position, with each sign in the gaps."""
        inventory = self.inventory
        riders = _RIDERS if inventory.name != "letters" else ()
        singles = [uncaptured(one) for one in target if not isinstance(one, Boundary)]
        plain = [self.extensions.example(one) or "" for one in singles]
        surroundings = [plain]
        for rider in riders if len(singles) > 1 else ():
            surroundings.append(
                [self.extensions.example(one, rider) or bare for one, bare in zip(singles, plain, strict=True)]
            )
        for at, element in enumerate(singles):
            for segment in self.extensions.members((element,), change + riders):
                for around, sign in product(surroundings, _SIGNS if len(target) > 1 else [""]):
                    word = [part for one in (*around[:at], segment, *around[at + 1 :]) for part in (sign, one) if part]
                    yield ("" if inventory.name == "letters" else " ").join([*word, sign]).strip(". ")
