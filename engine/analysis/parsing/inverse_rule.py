"""One rule run backwards: the words that it might have turned into a given one.

These are only guesses, made generously. The engine sifts them by applying the rule, less its morpheme boundaries,
which a surface form doesn't show.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice, product
from typing import TypeAlias

from wugsmith.engine.analysis.language import Language
from wugsmith.engine.analysis.segment_search import SegmentSearch
from wugsmith.engine.batch.arrays import where
from wugsmith.engine.derivation import Word
from wugsmith.engine.grammar import Environment, Phonemes, Rule
from wugsmith.engine.patterns import (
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
    walk,
)
from wugsmith.engine.rules.correspondence import branches, sources, uncaptured
from wugsmith.engine.sounds import chart
from wugsmith.engine.sounds.features import GROUPS, PLACES, long_name
from wugsmith.engine.sounds.suprasegmentals import Phone

STAR = 1  # segments restored for a starred element that was deleted
_MOST = 2000  # guesses at one site
_NEAR = 2  # features, besides those that a rule states, by which an unattested segment may differ from its output
Spans: TypeAlias = tuple[Word, ...]  # what each element of a change wrote


class Sources:
    """What a segment could have been, or what could have stood where nothing does."""

    def __init__(self, sounds: Language) -> None:
        self.sounds, self.inventory, self.extensions = sounds, sounds.inventory, SegmentSearch(sounds)
        known = len(sounds.grammar.entries) + len(sounds.grammar.every(Phonemes))
        self.language = sounds.own if known else sounds.plain
        self.behind, self.lost, self.writes = cache(self._behind), cache(self._lost), cache(self._writes)
        self.core, self.fits = cache(self._core), cache(self.inventory.matches)

    def _core(self, segment: str) -> str:
        """A segment without stress, tone and length, which a rule may have carried over."""
        return self.inventory.identity(segment)[0].removesuffix("ː")

    def _writes(self, element: Element, segment: str) -> bool:
        if isinstance(element, Segment):
            return self.core(element.text) == self.core(segment)
        if listed := self.inventory.listed(element):
            return any(self.writes(member[0], segment) for member in listed)
        terms = element.terms if isinstance(element, Matrix) else ()
        return self.inventory.matches(Matrix(tuple(term for term in terms if not isinstance(term, Member))), segment)

    def _behind(self, old: Element, new: Element, segment: str) -> list[Word]:
        """The members of `old` that `new` could have made into the segment."""
        inventory, phone = self.inventory, self.inventory.phone(segment)
        if old == new:
            return [(segment,)]
        listed = [one for member in inventory.listed(old) or [(old,)] for one in walk(member)]
        named = [one.text for one in listed if isinstance(one, Segment)]
        if isinstance(new, Matrix):
            stated = {name for t in new.terms if not isinstance(t, Member) for name in self._features(t.feature)}
            have = inventory.features(segment).items()
            pool = [*self.language, *named] + [
                one
                for one in self.sounds.plain
                if len(
                    {name for name, _ in have ^ inventory.features(one).items()}
                    - stated
                    - {"stress", "primary", "tone", "long"}
                )
                <= _NEAR
            ]
        else:
            pool = named if len(named) == len(listed) else [*self.language, *named]
        marks = "" if inventory.name == "letters" else chart.peel(inventory.key(phone.base))[1]
        dressed = (
            str(Phone(own.base + extra, stress, tone))
            for own in map(inventory.phone, pool)
            for extra in {"": 0, marks: 0}
            for stress in {own.stress: 0, phone.stress: 0}
            for tone in {own.tone: 0, phone.tone: 0}
        )
        bare = self.sounds.known([str(Phone(phone.base)), str(phone._replace(stress="")), str(phone._replace(tone=""))])
        near = [one for plain in bare for one in self.sounds.variants(plain)] if isinstance(new, Matrix) else []
        return [(one,) for one in self.sounds.known([*dressed, *near]) if inventory.matches(old, one)]

    def _features(self, name: str) -> Sequence[str]:
        name = long_name(name)
        return (*GROUPS.get(name, ()), *(GROUPS["place"] if name in PLACES else ()), name)

    def _lost(self, element: Element) -> list[Word]:
        if self.inventory.is_single(element):
            found = [one for one in self.language if self.inventory.matches(element, one)]
            return [(one,) for one in found or islice(self.extensions.members((element,)), 1)]
        match element:
            case Class(name):
                return self.lost(self.inventory.classes[name])
            case Capture(inner):
                return self.lost(inner)
            case Set(members):
                return [word for member in members for word in _joined([self.lost(one) for one in member])]
            case Repeat(inner, least, most):
                counts = range(least, min(most or least + STAR, least + STAR) + 1)
                return [word for count in counts for word in _joined([self.lost(one) for one in inner * count])]
        return [()]


class Inverse:
    def __init__(self, sources_of: Sources, rule: Rule) -> None:
        self.sources, self.engine, self.inventory = sources_of, sources_of.sounds.engine, sources_of.inventory
        environments = tuple(Environment(_unbounded(left), _unbounded(right)) for left, right in rule.environments)
        self.rule = replace(
            rule,
            target=_unbounded(rule.target),
            change=_unbounded(rule.change),
            environments=environments,
            exceptions=(),
            sites="all",
        )
        self.branches = list(branches(self.inventory, self.rule.target, self.rule.change))
        edge = (Boundary.WORD,)
        around, target = environments or (Environment(),), self.rule.target
        self.initial = rule.affix == "prefix" or all(edge in (target[:1], one.left[-1:]) for one in around)
        self.final = rule.affix == "suffix" or all(edge in (target[-1:], one.right[:1]) for one in around)
        self.initial, self.final = (anchored and not rule.tier for anchored in (self.initial, self.final))
        nearest = (around[0].left[-1:], around[0].right[:1]) if len(around) == 1 and not rule.tier else ((), ())
        self.before, self.after = (one[0] if one and self.inventory.is_single(one[0]) else None for one in nearest)
        self.captured = {one.number: one.element for one in walk(sum(rule.patterns(), ())) if isinstance(one, Capture)}
        self.needs = {sources_of.core(one.text) for one in rule.change if isinstance(one, Segment)}
        self.inputs = cache(self._inputs)

    def undo(self, words: Sequence[Word]) -> list[tuple[int, Word]]:
        """Each word that the rule, at one site, turns into one of these, with that one's position."""
        guesses = [
            (at, guess) for at, word in enumerate(words) for guess in dict.fromkeys(self._guesses(word)) if guess
        ]
        if not guesses:
            return []
        outputs, source = self.engine.proposals(self.rule, self.engine.read([guess for _, guess in guesses]))
        wanted = self.engine.read(words).fingerprints(boundaries=False).take([at for at, _ in guesses])
        right = source[where(outputs.fingerprints(boundaries=False) == wanted.take(source))]
        return [guesses[row] for row in dict.fromkeys(right.tolist())]

    def _guesses(self, word: Word) -> Iterator[Word]:
        if not self.needs <= set(map(self.sources.core, word)):
            return
        for branch, (_, change) in enumerate(self.branches):
            for start in range(1 if self.initial else len(word) + 1):
                if self.before and not (start and self.sources.fits(self.before, word[start - 1])):
                    continue
                for spans in self._spans(change, word[start:]):
                    end = start + sum(map(len, spans))
                    if (not self.after) if end == len(word) else self._may_follow(word[end]):
                        yield from (word[:start] + middle + word[end:] for middle in self.inputs(branch, spans))

    def _may_follow(self, segment: str) -> bool:
        return not self.final and (not self.after or self.sources.fits(self.after, segment))

    def _spans(self, change: Pattern, rest: Word) -> Iterator[Spans]:
        """The ways in which the start of `rest` could be what the change wrote."""
        if not change:
            yield ()
            return
        if isinstance(change[0], Copy):
            single = self.inventory.is_single(self.captured[change[0].number])
            sizes: Sequence[int] = range(1, min(len(rest), 1) + 1) if single else range(len(rest) + 1)
        elif isinstance(change[0], Boundary | Null):
            sizes = [0]
        else:
            sizes = [1] if rest and self.sources.writes(change[0], rest[0]) else []
        for size in sizes:
            yield from ((rest[:size], *more) for more in self._spans(change[1:], rest[size:]))

    def _inputs(self, branch: int, spans: Spans) -> list[Word]:
        target, change = self.branches[branch]
        choices = [self.sources.lost(self.captured[one.number] if isinstance(one, Copy) else one) for one in target]
        for new, old in sources(self.inventory, target, change).items():
            choices[old] = self.sources.behind(uncaptured(target[old]), change[new], spans[new][0])
        copies: dict[int, list[Word]] = {}
        for element, span in zip(change, spans, strict=True):
            if isinstance(element, Copy) and not element.change:
                copies[element.number] = [span]
            elif isinstance(element, Copy) and element.change and element.number not in copies:
                copies[element.number] = _joined([self.sources.behind(Matrix(), element.change, one) for one in span])
        for at, element in enumerate(target):
            if isinstance(element, Capture | Copy):
                choices[at] = copies.get(element.number, choices[at])
        return _joined(choices)


def _joined(choices: list[list[Word]]) -> list[Word]:
    return [sum(parts, ()) for parts in islice(product(*choices), _MOST)]


def _unbounded(pattern: Pattern) -> Pattern:
    """Without morpheme boundaries."""
    kept: list[Element] = []
    for element in pattern:
        match element:
            case Set(members):
                kept.append(Set(tuple(map(_unbounded, members))))
            case Repeat(inner, least, most):
                kept += [Repeat(_unbounded(inner), least, most)] if _unbounded(inner) else []
            case _:
                kept += [] if element is Boundary.MORPHEME else [element]
    return tuple(kept)
