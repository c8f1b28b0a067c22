"""What each segment may come out as, whatever its context. This is generous, and only spares derivations."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, product
from typing import NamedTuple, assert_never

from wugsmith.engine.analysis.language import Language
from wugsmith.engine.analysis.rule_parts import VOWEL, all_elements, captures, feature_terms
from wugsmith.engine.derivation import Engine, Word
from wugsmith.engine.grammar import Environment, Rule
from wugsmith.engine.patterns import (
    ANY,
    Boundary,
    Capture,
    Class,
    Copy,
    Element,
    Matrix,
    Null,
    Repeat,
    Segment,
    Set,
    Syllable,
    Variable,
)
from wugsmith.engine.rules.correspondence import branches, members, sources, uncaptured
from wugsmith.engine.sounds.orthography import is_letter, shown

_ALIKE = str.maketrans("ɡı", "gi")  # as spelling writes the one, and as the other's capital folds
_BASE_LETTERS = ("Ll", "Lo")  # Unicode's categories


def skeleton(text: str) -> str:
    """Its base letters: no case, diacritics, stress, tone, length or boundaries."""
    letters = unicodedata.normalize("NFD", text.casefold()).translate(_ALIKE)
    return "".join(letter for letter in letters if unicodedata.category(letter) in _BASE_LETTERS)


def morph(rule: Rule) -> Word:
    """An affix's segments, if it is spelt out. Whatever else a rule adds counts as inserted."""
    written = [element for element in rule.change if not isinstance(element, Boundary | Null)]
    segments = tuple(element.text for element in written if isinstance(element, Segment))
    return segments if rule.affix and len(segments) == len(written) else ()


class Reflexes(NamedTuple):
    """As skeletons. That of a deleted segment is empty."""

    of: dict[str, set[str]]  # by underlying segment
    inserted: set[str]


def reflexes(engine: Engine, underlying: Iterable[str]) -> Reflexes:
    fates = _Fates(engine, underlying)
    for block, rule, _ in engine.grammar.schedule:
        if block.spelling != "from" and not morph(rule):
            fates.undergo(rule)
            while (rule.repeat or rule.sites != "all" or block.domain == "cyclic") and fates.undergo(rule):
                pass

    def written(segments: set[str]) -> set[str]:
        return {skeleton(shown(segment)) for segment in segments}

    return Reflexes({old: written(new) for old, new in fates.of.items()}, written(fates.inserted) - {""})


class _Fates:
    """The segments that each may have become by now, and those that may have been inserted."""

    def __init__(self, engine: Engine, underlying: Iterable[str]) -> None:
        self.engine, self.inventory, self.language = engine, engine.inventory, Language(engine)
        self.of = {segment: {self.inventory.canonical(segment)} for segment in underlying}
        self.inserted: set[str] = set()
        self._may_match = cache(self._may_match_of)

    def undergo(self, rule: Rule) -> bool:
        """Add what a rule may do, and say whether any of that is new."""
        pools = [*self.of.values(), self.inserted]
        before = sum(map(len, pools))
        present = sorted(segment for segment in set().union(*pools) if segment and not is_letter(segment))
        changes: dict[str, set[str]] = {}
        for old, new in self._changes(rule, present):
            (changes.setdefault(old, set()) if old else self.inserted).add(new)
        for pool in pools:
            pool.update(*[changes.get(segment, ()) for segment in pool])
        return sum(map(len, pools)) > before

    def _changes(self, rule: Rule, present: list[str]) -> Iterator[tuple[str, str]]:
        """Each segment with one that may take its place. The empty string is none."""
        captured = captures(all_elements(rule))
        for target, change in branches(self.inventory, rule.target, rule.change):
            paired = sources(self.inventory, target, change)
            kept = set()
            for index, new in enumerate(change):
                old = uncaptured(target[paired[index]]) if index in paired else None
                if old is not None and (pairs := self._rewritten(old, new, present)) is not None:
                    kept.add(paired[index])
                    yield from pairs
                else:
                    yield from (("", segment) for segment in self._written(new, captured, present))
            for index, old in enumerate(target):
                if index not in kept:
                    yield from ((segment, "") for segment in self._matching(old, present))

    def _rewritten(self, old: Element, new: Element, present: list[str]) -> Iterable[tuple[str, str]] | None:
        """None if the one isn't put for the other segment by segment."""
        if isinstance(old, Syllable) and isinstance(new, Syllable):
            return self._with_values(new.nucleus, self._matching(VOWEL, present))
        if old == new:
            return ()
        if isinstance(new, Matrix):
            return self._with_values(new, self._matching(old, present))
        if isinstance(new, Segment) and self.inventory.is_single(old):
            return product(self._matching(old, present), [self._spelling(new)])
        if letters := self._letters(new):
            pairs = zip(members(self.inventory, old) or (), letters, strict=True)
            return [(segment, letter) for (one,), letter in pairs for segment in self._matching(one, present)]
        return None

    def _letters(self, new: Element) -> list[str]:
        """A set's members, if they are letters of a spelling."""
        own = list(chain(*self.inventory.listed(new) or ()))
        letters = [one.text for one in own if isinstance(one, Segment) and is_letter(one.text)]
        return letters if len(letters) == len(own) else []

    def _written(self, new: Element, captured: dict[int, Element], present: list[str]) -> list[str]:
        match new:
            case Segment():
                return [self._spelling(new)]
            case Copy(number, change):
                copied = self._matching(captured[number], present)
                return [segment for _, segment in self._with_values(change, copied)] if change else copied
            case Matrix():
                return self._matching(Matrix(tuple(feature_terms(new))), self._known(present))
            case Class() | Set() | Repeat() | Capture() | Syllable() | Boundary() | Null():
                return self._matching(new, self._known(present))
            case _:
                assert_never(new)

    def _spelling(self, new: Segment) -> str:
        return new.text if is_letter(new.text) else self.inventory.canonical(new.text)

    def _known(self, present: list[str]) -> list[str]:
        return [segment for segment in {*present, *self.language.available} if not is_letter(segment)]

    def _matching(self, element: Element, segments: list[str]) -> list[str]:
        return [segment for segment in segments if self._may_match(element, segment)]

    def _may_match_of(self, element: Element, segment: str) -> bool:
        """Whether it may be part of what the element matches, with any stress, tone or length."""
        match element:
            case Boundary() | Null():
                return False
            case Copy() | Syllable():
                return True
            case Capture(inner):
                return self._may_match(inner, segment)
            case Repeat(inner):
                return any(self._may_match(one, segment) for one in inner)
            case Set(members):
                return any(self._may_match(one, segment) for one in chain(*members))
            case Class(name) if not self.inventory.is_single(element):
                return self._may_match(self.inventory.classes[name], segment)
            case Segment() | Matrix() | Class():
                return any(self.inventory.matches(element, one) for one in self.language.variants(segment))
            case _:
                assert_never(element)

    def _with_values(self, change: Matrix, segments: list[str]) -> list[tuple[str, str]]:
        """The engine changes each segment, before neighbours that give the variables each of their values."""
        if not segments or not change.terms:
            return []
        terms = [
            term._replace(name=str(number)) if isinstance(term, Variable) else term
            for number, term in enumerate(change.terms)
        ]
        variables = [term for term in terms if isinstance(term, Variable)]
        neighbours = Environment((Boundary.WORD,), tuple(Matrix((variable,)) for variable in variables))
        words = list(product(segments, *(self._bearers(variable, segments) for variable in variables)))
        changed, source, _ = self.engine.rewrite(
            Rule((ANY,), (Matrix(tuple(terms)),), (neighbours,)), self.engine.read(words)
        )
        faults, outputs = changed.faults(), self.engine.segments(changed)
        return [(words[old][0], outputs[row][0]) for row, old in enumerate(source.tolist()) if row not in faults]

    def _bearers(self, variable: Variable, present: list[str]) -> list[str]:
        """A segment for each value that the variable may have."""
        names = self.inventory.group(variable.feature)
        known = sorted(self._known(present))
        return list({tuple(map(self.inventory.features(one).get, names)): one for one in known}.values())
