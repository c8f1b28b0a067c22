"""What a rule can do to a word, whatever the word: the segments that it may write, and what it leaves as it was."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import product

from wugsmith.engine.alignment import branches, uncaptured
from wugsmith.engine.analysis.extensions import PROSODIC_FEATURES, VOWEL, Extensions, features_of, spelt_out
from wugsmith.engine.changes import stated_values
from wugsmith.engine.grammar import Rule
from wugsmith.engine.inventory import Inventory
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
    one_of,
    unspecified,
)

# A change that looks idle is tried on targets that differ in these too, since writing a segment can disturb them.
_RIDERS = Matrix((Value("stress", PLUS, PLUS), Value("tone", PLUS, PLUS), Value("long", PLUS, PLUS)))
_SIGNS = ("", "+", ".")  # what may stand between two segments of a target


def features_set(inventory: Inventory, term: Value | Variable) -> set[str]:
    """The features that a term could set in a change. A place's name sets more than it asks for in a target."""
    names = features_of(inventory, (Matrix((term,)),))
    if isinstance(term, Value) and term.low == term.high == PLUS:
        names.update(stated_values(inventory, term))
    return names


class Effects:
    def __init__(self, extensions: Extensions) -> None:
        self.extensions, self.inventory, self.engine = extensions, extensions.inventory, extensions.sounds.engine
        self.written = cache(self._written)

    def may_write(self, rule: Rule, elements: Pattern) -> bool:
        """Whether the rule could leave a segment that one of the elements matches where there was none."""
        if any(self.extensions.overlap(new, one) for new in self.written(rule) for one in elements):
            return True
        # Stress and tone may pass to a neighbour, unless each vowel stays a vowel and is the only segment changed.
        if features_of(self.inventory, elements) & PROSODIC_FEATURES:
            return len(rule.target) != 1 or not self.keeps(rule, VOWEL)
        return False

    def one_for_one(self, rule: Rule) -> bool:
        """Whether the rule only puts segments for segments, and so brings no new neighbours together."""
        singles = all(self.inventory.is_single(uncaptured(one)) for one in rule.target + rule.change)
        return singles and len(rule.change) == len(rule.target)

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
        if members := inventory.listed(element):
            return [one for member in members for part in member for one in self._results(rule, part)]
        return [ANY]

    def _changed(self, rule: Rule, change: Matrix) -> list[Element]:
        """A feature change gives the values that it states, though only a vowel is sure to take stress or tone."""
        stated: dict[str, int | None] = {}
        for term in change.terms:
            if isinstance(term, Value):
                stated |= stated_values(self.inventory, term)
            elif isinstance(term, Variable):
                stated = {name: v for name, v in stated.items() if name not in self.inventory.group(term.feature)}
        plain = not any(isinstance(term, Member) for term in change.terms)
        if plain and len(rule.target) == 1 and "syllabic" not in features_of(self.inventory, (change,)):
            target = uncaptured(rule.target[0])
            for value in (PLUS, MINUS) if self.inventory.is_single(target) else ():
                if self.extensions.within(target, Matrix((Value("syllabic", value, value),))):
                    stated["syllabic"] = value
        terms = [unspecified(name) if value is None else Value(name, value, value) for name, value in stated.items()]
        segmental = tuple(term for term in terms if term.feature not in PROSODIC_FEATURES)
        prosodic = [term for term in terms if term.feature in PROSODIC_FEATURES and term.low == term.high]
        if len(prosodic) != 1:
            return [Matrix(segmental)]
        return [Matrix((*segmental, *prosodic)), Matrix((*segmental, Member(VOWEL, negated=True)))]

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
        words = self.engine.read([text for target in targets for text in self._instances(target, rule.change)])
        outputs, _, _ = self.engine.rewrite(anywhere, words)
        if self.engine.syllabify:
            words, outputs = self.engine.syllabify(words), self.engine.syllabify(outputs)
        return self.engine.spell(outputs, boundaries=True) == self.engine.spell(words, boundaries=True)

    def _spellable(self, rule: Rule, element: Element) -> bool:
        """Whether `_instances` shows all that can befall the element. On a tier, a boundary may move."""
        if isinstance(element, Boundary):
            return rule.tier is None and element is not Boundary.SYLLABLE
        return self.inventory.is_single(uncaptured(element))

    def _instances(self, target: Pattern, change: Pattern) -> Iterator[str]:
        """Words that are just the target: each kind of segment at each position, with each sign in the gaps."""
        inventory = self.inventory
        matrices = [one for one in spelt_out(inventory, change) if isinstance(one, Matrix)]
        terms = (term for one in matrices for term in one.terms if not isinstance(term, Member))
        touched = {name for term in terms for name in features_set(inventory, term)}
        others = (Matrix(tuple(map(unspecified, sorted(touched)))), *change)
        if inventory.name != "letters":
            others += (_RIDERS,)
        singles = [uncaptured(one) for one in target if not isinstance(one, Boundary)]
        choices = [list(self.extensions.members((one,), others)) for one in singles]
        if not all(choices):
            return
        for at, sign, end in product(range(len(choices)), _SIGNS, (0, -1)):
            for segment in choices[at]:
                word = [segment if position == at else one[end] for position, one in enumerate(choices)]
                spaced = [part for one in word for part in (sign, one) if part] + [sign]
                yield ("" if inventory.name == "letters" else " ").join(spaced).strip(".")
