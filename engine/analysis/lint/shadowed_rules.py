"""Proofs, from the rules alone, that one rule leaves nothing for a later one."""

from collections.abc import Collection, Iterator
from functools import cache, partial

from wugsmith.engine.analysis.cases import implies
from wugsmith.engine.analysis.rule_effects import RuleEffects
from wugsmith.engine.analysis.segment_search import VOWEL
from wugsmith.engine.grammar import Environment, Placed, Rule, Syllables
from wugsmith.engine.patterns import (
    Boundary,
    Class,
    Copy,
    Element,
    Matrix,
    Pattern,
    Repeat,
    Segment,
    Set,
    Variable,
    walk,
)
from wugsmith.engine.rules.correspondence import uncaptured

_REACH = 50  # rules to look back over, in search of one that bleeds this one dry
_LONGEST = 40  # elements in a pattern that is compared with another


def environments(rule: Rule) -> list[Environment]:
    """With the edge at which an affix attaches."""
    edge = (Boundary.WORD,)
    return [
        Environment(left + edge * (rule.affix == "prefix"), edge * (rule.affix == "suffix") + right)
        for left, right in rule.environments or [Environment()]
    ]


def agrees(*patterns: Pattern) -> bool:
    """Whether the patterns tie two segments together, by a variable or a copy."""
    return any(
        isinstance(one, Copy) or (isinstance(one, Matrix) and any(isinstance(term, Variable) for term in one.terms))
        for pattern in patterns
        for one in walk(pattern)
    )


class Shadows:
    def __init__(self, effects: RuleEffects, excepted: Collection[str]) -> None:
        """`excepted` are the names of the rules that some word is marked against."""
        self.effects, self.extensions, self.inventory = effects, effects.extensions, effects.inventory
        self.single, self.starts = cache(self.inventory.is_single), cache(self._starts)
        self.implies = cache(partial(implies, cut=effects.engine.grammar.has_cut_tags))
        self.excepted = excepted
        self.template = [
            one for line in effects.engine.grammar.every(Syllables) for one in self._singles(line.template)
        ]

    def find(self, rules: list[Placed]) -> Iterator[tuple[Rule, Rule]]:
        """Each shadowed rule, with the rule that shadows it."""
        rivals: dict[tuple[int, str | None, str | None], list[Placed]] = {}  # by block, mark and a segment they need
        for number, later in enumerate(rules):
            earlier = None
            if later.block.mode == "first-match":
                needed = [None, *self._literals(later.rule)]
                keys = ((later.group, mark, segment) for mark in {None: 0, later.rule.mark: 0} for segment in needed)
                found = (one for key in keys for one in rivals.get(key, ()) if self._wherever(one, later))
                earlier = next((one for one in found if self._preempts(one.rule, later.rule)), None)
                rivals.setdefault((later.group, later.rule.mark, needed[-1]), []).append(later)
            if earlier := earlier or self._bleeder(later, rules[max(number - _REACH, 0) : number]):
                yield later.rule, earlier.rule

    def excludes(self, rule: Rule) -> bool:
        """Whether a rule's exceptions take in all its environments."""
        return all(
            any(one == own or (not agrees(*one) and self._around(one, own)) for one in rule.exceptions)
            for own in environments(rule)
        )

    def _literals(self, rule: Rule) -> list[str]:
        """Segments that a word must have for the rule to match."""
        left, right = rule.environments[0] if len(rule.environments) == 1 else Environment()
        literals = (one for one in left + right + rule.target if isinstance(one, Segment))
        return [self.inventory.identity(one.text)[0] for one in literals]

    def _wherever(self, earlier: Placed, later: Placed) -> bool:
        """Whether the earlier rule is tried on every stem and in every cell that the later one is."""
        rule = earlier.rule
        return (
            rule.mark in (None, later.rule.mark)
            and all(
                self.implies(later.rule.scope, scope) or self.implies(later.block.scope, scope)
                for scope in (rule.scope, earlier.block.scope)
            )
            and not (rule.optional or rule.name in self.excepted or rule.exists or rule.morpholexical)
        )

    def _comparable(self, earlier: Rule, later: Rule) -> bool:
        plain = not earlier.exceptions and not agrees(earlier.target, *(s for one in earlier.environments for s in one))
        return plain and earlier.tier == later.tier and self._sees_as_much(earlier, later)

    def _sees_as_much(self, earlier: Rule, later: Rule) -> bool:
        """A rule that looks at one segment alone doesn't mind what else the later one hides."""
        one, other = self.effects.view(earlier), self.effects.view(later)
        alone = len(earlier.target) == 1 and not earlier.environments
        return one == other or (alone and not one.one_vowel and not other.signs)

    def _preempts(self, earlier: Rule, later: Rule) -> bool:
        """Whether the earlier rule matches every word that the later one does."""
        if _description(earlier) == _description(later) and self.effects.view(earlier) == self.effects.view(later):
            return True
        wide = [left + earlier.target + right for left, right in environments(earlier)]
        narrow = [left + later.target + right for left, right in environments(later)]
        if (Boundary.WORD,) in wide and not earlier.exceptions:
            return True
        return self._comparable(earlier, later) and all(any(self._inside(one, own) for one in wide) for own in narrow)

    def _inside(self, wide: Pattern, narrow: Pattern) -> bool:
        """Whether `wide` matches somewhere in whatever `narrow` matches. A word's end is no match for its start."""
        initial = len(wide) > 1 and wide[0] is Boundary.WORD
        return any(self.starts(wide, narrow[at:]) for at in range(1 if initial else len(narrow) + 1))

    def _bleeder(self, later: Placed, before: list[Placed]) -> Placed | None:
        """A rule that changes each of this one's targets, with no rule from there on that could make another."""
        target = tuple(map(uncaptured, later.rule.target))
        if len(target) != 1 or not self.single(target[0]):
            return None
        for at, earlier in reversed(list(enumerate(before))):
            rule = earlier.rule
            if (
                not earlier.disjunctive
                and rule.sites not in ("leftmost", "rightmost")
                and len(rule.target) == 1
                and self._wherever(earlier, later)
                and self._takes(uncaptured(rule.target[0]), target[0])
                and self._comparable(rule, later.rule)
                and not self.effects.view(rule).one_vowel
                and all(any(self._around(one, own) for one in environments(rule)) for own in environments(later.rule))
            ):
                since = [one.rule for one in before[at:]]
                if any(self.effects.may_write(one, target) for one in since):
                    return None
                if rule.environments and any(self._may_make_context(one, rule, later.rule) for one in since):
                    return None
                return earlier
        return None

    def _may_make_context(self, rule: Rule, earlier: Rule, later: Rule) -> bool:
        """Whether `rule` could give `later` a context at a place where `earlier` had none."""
        context = tuple(element for one in later.environments for element in one.left + one.right)
        if not self.effects.one_for_one(rule) or self.effects.may_write(rule, self._singles(context)):
            return True
        if later.tier and not self.effects.keeps(rule, later.tier):
            return True
        sides = (element for one in earlier.environments for element in one.left + one.right)
        syllabic = Boundary.SYLLABLE in self.inventory.expanded(tuple(sides))
        return syllabic and not all(self.effects.keeps(rule, element) for element in (VOWEL, *self.template))

    def _singles(self, pattern: Pattern) -> Pattern:
        """The elements that match the pattern's segments, one each."""
        found: list[Element] = []
        for element in map(uncaptured, pattern):
            if self.single(element):
                found.append(element)
            elif isinstance(element, Class):
                found += self._singles((self.inventory.classes[element.name],))
            elif isinstance(element, Set):
                found += (one for member in element.members for one in self._singles(member))
            elif isinstance(element, Repeat):
                found += self._singles(element.pattern)
        return tuple(found)

    def _around(self, wide: Environment, narrow: Environment) -> bool:
        return self.starts(wide.right, narrow.right) and self.starts(wide.left[::-1], narrow.left[::-1])

    def _takes(self, wide: Element, narrow: Element) -> bool:
        return wide == narrow or (self.single(wide) and self.single(narrow) and self.extensions.within(narrow, wide))

    def _starts(self, wide: Pattern, narrow: Pattern) -> bool:
        """Whether `wide` matches at the start of whatever `narrow` matches."""
        if not wide or len(wide) + len(narrow) > 2 * _LONGEST:
            return wide == narrow[: len(wide)]
        first, own = uncaptured(wide[0]), uncaptured(narrow[0]) if narrow else None
        if isinstance(first, Repeat) and not first.least and self.starts(wide[1:], narrow):
            return True
        if own is None:
            return False
        if self._takes(first, own) and self.starts(wide[1:], narrow[1:]):
            return True
        if own in (Boundary.MORPHEME, Boundary.SYLLABLE):
            return self.starts(wide, narrow[1:])
        if not isinstance(first, Repeat) or first.least or len(first.pattern) != 1:
            return False
        if first.most is not None:
            return self._takes(first.pattern[0], own) and self.starts(wide[1:], narrow[1:])
        absorbed = own.pattern if isinstance(own, Repeat) else (own,)
        return all(self._takes(first.pattern[0], one) for one in absorbed) and self.starts(wide, narrow[1:])


def _description(rule: Rule) -> tuple[object, ...]:
    return rule.target, rule.environments, rule.exceptions, rule.tier, rule.affix
