"""What a rule writes over each stretch that its target matches. The engine is asked, so the two can't disagree."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from math import prod
from typing import NamedTuple, TypeAlias

from wugsmith.dsl.export.foma.patterns import FEWER_SEGMENTS, Patterns, names
from wugsmith.dsl.export.foma.regex import Unexportable, sequence, union
from wugsmith.engine.batch.alphabet import MORPHEME, SHIFT
from wugsmith.engine.batch.words import AFTER, BEFORE, WITHIN
from wugsmith.engine.grammar import Environment, Rule
from wugsmith.engine.patterns import Boundary, Capture, Copy, Element, Null, Pattern, Repeat, walk
from wugsmith.engine.rules.rewriting import Rewriter
from wugsmith.engine.rules.sites import Finder

MOST_STRETCHES = 100_000


class Star(NamedTuple):
    pattern: Pattern


Group: TypeAlias = tuple[str, ...]  # segments that the rule treats alike
Shape: TypeAlias = tuple[Element | Star, ...]  # a row of one-segment elements and stars
Witness: TypeAlias = tuple[Element, str]  # gives a variable or a capture of the context its value


class Change:
    """One target and its change."""

    def __init__(self, patterns: Patterns, rule: Rule, target: Pattern, change: Pattern) -> None:
        self.patterns, self.symbols, self.rule, self.target = patterns, patterns.symbols, rule, target
        self.rewriter = Rewriter(self.symbols.engine.matcher, rule, target, change)
        self.lengths: set[int] = set()  # of the new stretches that need a Carry
        self.passes_stress = self.erases = False  # whether the rule reaches a vowel or a boundary outside its sites
        if any(isinstance(one, Boundary) for element in target for one in list(walk((element,)))[1:]):
            raise Unexportable("has a boundary inside brackets in its target", "Write a rule for each choice.")
        copied = set(names(target, change))
        used = [
            *(target[slot] for slot in self.rewriter.sources.values()),
            *(one for one in walk(target) if isinstance(one, Capture) and one.number in copied),
            *(one for one in walk(target) if isinstance(one, Copy) or names((one,))),
        ]
        self.individual = patterns.reachable(tuple(used))  # the segments that can matter to what is written
        self.shapes = list(dict.fromkeys(self._shapes(target)))
        self._check_stars(used)
        self.kinds = self._kinds()

    def sites(self, witnesses: list[Witness]) -> str:
        """Each old stretch, `To`, and the new stretch."""
        count = sum(prod(len(self._groups(one)) for one in shape) for shape in self.shapes)
        if count > MOST_STRETCHES:
            raise Unexportable(f"has a target that matches in over {MOST_STRETCHES:,} ways", FEWER_SEGMENTS)
        stretches = [one for shape in self.shapes for one in product(*map(self._groups, shape))]
        olds: dict[tuple[int, str], dict[str, list[str]]] = {}
        for stretch, (new, order) in self._written(stretches, witnesses):
            erases = bool(self.rewriter.erase & (AFTER if stretch else BEFORE | AFTER))
            self.passes_stress |= bool(order)
            self.erases |= erases
            order += ' "<erase>"' * erases
            olds.setdefault((len(new), order), {}).setdefault(sequence(new), []).append(self._regex(stretch))
        return union(
            self._carried(union(f"{union(old)} To {new}" for new, old in pairs.items()), length) + order
            for (length, order), pairs in olds.items()
        )

    def _carried(self, pairs: str, length: int) -> str:
        """With the morpheme boundaries that the old stretch may have, and those of them that the new one keeps."""
        if self.shapes == [()]:
            return pairs
        erase, old = self.rewriter.erase, f'[[{pairs} / ["+" | "<.>"]] & [Unit* To'
        if erase & BEFORE:
            return f"{old} Token*]]"
        if erase & WITHIN:
            return f'{old} ("+") Token*] & Same(["+" ?*], [?* To "+" ?*])]'
        self.lengths.add(length)
        return f"{old} ?*] & Carry{length}]"

    def _regex(self, stretch: tuple[Group | Star, ...]) -> str:
        return sequence(
            f"[{self.patterns.regex(one.pattern, {}, '')}]*" if isinstance(one, Star) else self.symbols.any_of(one)
            for one in stretch
        )

    def _written(
        self, stretches: list[tuple[Group | Star, ...]], witnesses: list[Witness]
    ) -> Iterator[tuple[tuple[Group | Star, ...], tuple[list[str], str]]]:
        """Run the change on a sample of each stretch: what it writes, and any stress that it has no vowel for."""
        symbols, engine = self.symbols, self.symbols.engine
        frame = Environment((Boundary.WORD, *(element for element, _ in witnesses)), (Boundary.WORD,))
        target = tuple(Null.NULL if isinstance(one, Boundary) else one for one in self.target)
        probe = replace(self.rule, target=target, environments=(frame,), exceptions=(), tier=None)
        samples = [[one[0] for one in stretch if not isinstance(one, Star)] for stretch in stretches]
        words = engine.read([(*(segment for _, segment in witnesses), *sample) for sample in samples])
        matches = Finder(engine.matcher, probe, target, (frame,)).find(words, None).in_order()
        if not len(matches):
            return
        edits = self.rewriter.edits(words.codes, matches)
        codes, segments = iter(edits.codes.tolist()), engine.alphabet.segments
        for row, length, orphan in zip(words.rows(edits.start), edits.lengths, edits.orphan, strict=True):
            new = [self._token(next(codes)) for _ in range(length)]
            yield stretches[row], (new, f' "<{symbols.stress(segments[orphan])}>"' if orphan else "")
        symbols.add(sorted(filter(None, {segments[code >> SHIFT] for code in edits.codes.tolist()})))

    def _token(self, code: int) -> str:
        segment = self.symbols.engine.alphabet.segments[code >> SHIFT]
        return self.symbols.one(segment) if segment else '"<+>"' if code == MORPHEME else '"<fault>"'

    def _shapes(self, pattern: Pattern) -> list[Shape]:
        choices = [self._element_shapes(element) for element in pattern]
        if prod(map(len, choices)) > MOST_STRETCHES:
            raise Unexportable(f"has a target with over {MOST_STRETCHES:,} shapes", "Split the rule.")
        return [sum(chosen, ()) for chosen in product(*choices)]

    def _element_shapes(self, element: Element) -> list[Shape]:
        if self.patterns.segments(element, {}) is not None:
            return [(element,)]
        if not isinstance(element, Repeat):
            return [shape for part in self.patterns.parts(element) or [()] for shape in self._shapes(part)]
        if element.most is None:
            return [(*shape, Star(element.pattern)) for shape in self._shapes(element.pattern * element.least)]
        return [shape for n in range(element.least, element.most + 1) for shape in self._shapes(element.pattern * n)]

    def _check_stars(self, used: list[Element]) -> None:
        """A sample leaves its stars empty, so nothing that a star can match may bear on what is written."""
        stars = [one for shape in self.shapes for one in shape if isinstance(one, Star)]
        starred = self.patterns.reachable(sum((star.pattern for star in stars), ()))
        if any(isinstance(one, Star) for shape in self._shapes(tuple(used)) for one in shape):
            hint = "Copying a stretch of any length has no finite-state form. Bound it, as in C{0,3}."
            raise Unexportable("copies or rewrites a stretch of any length", hint)
        ambiguous = starred & self.individual and (len(self.shapes) > 1 or len(stars) > 1)
        if ambiguous or (self.rewriter.keeps_stress and any(map(self.symbols.stress, starred))):
            what = "has a star in its target that can take a stressed vowel, or a segment that the change depends on"
            raise Unexportable(what, "Bound it, as in V{1,2}, or move it into the context.")

    def _kinds(self) -> dict[str, object]:
        """A segment's kind is itself if it can matter, and otherwise its stress and the elements that it matches."""
        leaves = {one for shape in self.shapes for one in shape}
        sets = [self.patterns.reachable(one.pattern if isinstance(one, Star) else (one,)) for one in leaves]
        return {
            one: one if one in self.individual else (*self._riding(one), *(one in some for some in sets))
            for one in self.patterns.visible
        }

    def _riding(self, segment: str) -> tuple[object, ...]:
        """What the engine may hand on from a segment that it doesn't otherwise use."""
        inventory = self.symbols.inventory
        phone = inventory.phone(segment)
        return phone.stress, phone.tone, self.rewriter.spans and inventory.is_vowel(segment)

    def _groups(self, element: Element | Star) -> list[Group | Star]:
        if isinstance(element, Star):
            return [element]
        groups: dict[object, list[str]] = {}
        for segment in self.patterns.segments(element, {}) or ():
            groups.setdefault(self.kinds[segment], []).append(segment)
        return list(map(tuple, groups.values()))
