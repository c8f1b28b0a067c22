"""Words made up from the rules, for a grammar that has no lexicon to try."""

from collections.abc import Iterator
from functools import cache
from itertools import chain, islice, product, zip_longest

from wugsmith.engine.analysis.cases import Case
from wugsmith.engine.analysis.language import Language
from wugsmith.engine.analysis.lint.shadowed_rules import environments
from wugsmith.engine.analysis.segment_search import SegmentSearch
from wugsmith.engine.derivation import Engine, Word
from wugsmith.engine.grammar import Grammar, Mark, Rule
from wugsmith.engine.patterns import Boundary, Capture, Class, Copy, Element, Matrix, Pattern, Repeat, Set, walk
from wugsmith.engine.rules.correspondence import uncaptured

_EACH = 24  # examples of one environment
_SIGNS = {"+", "."}
_MORE = 4000  # words, beyond one for each rule


def made_up(grammar: Grammar) -> list[Case]:
    """Words that meet each rule's description, then those one segment away from them, and then the shortest words."""
    engine = Engine.of(grammar)
    maker = _Maker(Language(engine), [one.rule for one in grammar.schedule])
    each = ([(word, rule.mark) for word in maker.examples(rule)] for rule in maker.rules)
    exact = [one for some in zip_longest(*each) for one in some if one]
    near = ((other, mark) for word, mark in exact for other in maker.neighbours(word))
    short = ((word, None) for size in range(1, 6) for word in product(maker.kinds, repeat=size))
    words = dict.fromkeys(islice(chain(exact, near, short), len(maker.rules) + _MORE))
    ordered = sorted((one for one in words if set(one[0]) - _SIGNS), key=lambda one: maker.oddness(one[0]))
    return [Case(engine.join(word), marks=(Mark(mark),) if mark else None) for word, mark in ordered]


class _Maker:
    def __init__(self, sounds: Language, rules: list[Rule]) -> None:
        self.sounds, self.inventory, self.rules = sounds, sounds.inventory, rules
        elements = (one for rule in rules for pattern in rule.patterns() for one in walk(pattern))
        singles = [one for one in dict.fromkeys([Class("V"), Class("C"), *elements]) if self.inventory.is_single(one)]
        familiar = sounds.known("a t i n u s k d l m p e o b ɡ z r".split())
        extensions = SegmentSearch(sounds)
        examples = [extensions.example(element) for element in singles]
        for rule in rules:  # what a feature change has work to do on, such as a nasal vowel for V -> [-nasal]
            for old, new in zip(map(uncaptured, rule.target), rule.change, strict=False):
                if isinstance(new, Matrix) and self.inventory.is_single(old):
                    examples.append(extensions.exception(old, new))
        pool = [*sounds.own, *familiar, *sounds.known(filter(None, examples)), *sounds.plain]
        kinds: dict[object, str] = {}
        for segment in pool:  # one segment of each kind that the rules tell apart
            kind = tuple(self.inventory.matches(element, segment) for element in singles)
            kinds.setdefault(segment if segment in familiar[:6] else kind, segment)
        self.kinds = list(kinds.values())
        self.members = cache(self._members)
        self.rank = {segment: rank for rank, segment in enumerate(self.kinds)}

    def oddness(self, word: Word) -> tuple[bool, int, int]:
        """Words with a vowel come first, then short ones, then those of familiar segments."""
        vowelless = not any(segment not in _SIGNS and self.inventory.is_vowel(segment) for segment in word)
        return vowelless, len(word), sum(self.rank.get(segment, 0) for segment in word)

    def examples(self, rule: Rule) -> Iterator[Word]:
        for left, right in environments(rule):
            whole = left + rule.target + right
            captured = {one.number: one.element for one in walk(whole) if isinstance(one, Capture)}
            yield from self._spelt(whole, captured)

    def neighbours(self, word: Word) -> Iterator[Word]:
        for at, segment in product(range(len(word) + 1), self.kinds):
            yield (*word[:at], segment, *word[at:])
            yield (*word[:at], segment, *word[at + 1 :])

    def _members(self, element: Element) -> list[Word]:
        return list(islice(((one,) for one in self.kinds if self.inventory.matches(element, one)), 3))

    def _spelt(self, pattern: Pattern, captured: dict[int, Element]) -> list[Word]:
        choices = product(*(self._choices(element, captured) for element in pattern))
        return [sum(parts, ()) for parts in islice(choices, _EACH)]

    def _choices(self, element: Element, captured: dict[int, Element]) -> list[Word]:
        if self.inventory.is_single(element):
            return self.members(element)
        match element:
            case Class(name):
                return self._choices(self.inventory.classes[name], captured)
            case Set(members):
                return [word for member in members for word in self._spelt(member, captured)[:2]]
            case Repeat(inner, least):
                once = self._spelt(inner, captured)[:1]
                return [word * max(least, 1) for word in once] + [()] * (not least)
            case Capture(inner):
                return self._choices(inner, captured)
            case Copy(number):
                return self._choices(captured[number], captured)
        if element is Boundary.SYLLABLE and not self.sounds.engine.syllabify:
            return [(".",), ()]
        return [("+",) if element is Boundary.MORPHEME else ()]
