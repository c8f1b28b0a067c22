"""What a rule writes over each stretch that its target matches. The engine is asked, so the two can't disagree."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from math import prod
from typing import NamedTuple, TypeAlias

from wugsmith.dsl.export.foma.patterns import FEWER_SEGMENTS, Patterns, Witness, names
from wugsmith.dsl.export.foma.regex import Unexportable, sequence, union
from wugsmith.engine.batch.codes import MORPHEME, SHIFT
from wugsmith.engine.batch.edits import AFTER, BEFORE, WITHIN
from wugsmith.engine.grammar import Environment, Rule
from wugsmith.engine.patterns import Boundary, Capture, Copy, Element, Null, Pattern, Repeat, walk
from wugsmith.engine.rules.rewriting import Rewriter
from wugsmith.engine.rules.sites import Finder

MOST_STRETCHES = 100_000


class Star(NamedTuple):
    pattern: Pattern


Group: TypeAlias = tuple[str, ...]  # segments that the rule treats alike
Shape: TypeAlias = tuple[Element | Star, ...]  # a row of one-segment elements and stars
Stretch: TypeAlias = tuple[Group | Star, ...]  # a shape, with one group chosen for each element


class Rewritten(NamedTuple):
    old: Stretch
    new: list[str]  # symbols
    stress: str | None  # that is left without a vowel, if any


class Change:
    """One target and its change."""

    def __init__(self, patterns: Patterns, rule: Rule, target: Pattern, change: Pattern) -> None:
        self.patterns, self.symbols, self.rule, self.target = patterns, patterns.symbols, rule, target
        self.rewriter = Rewriter.of(self.symbols.engine.matcher, rule, target, change)
        self.lengths: set[int] = set()  # of the new stretches that need a Carry
        self.passes_stress = self.erases = False  # whether the rule reaches a vowel or a boundary outside its sites
        bracketed = tuple(element for element in target if not isinstance(element, Boundary))
        if any(isinstance(element, Boundary) for element in walk(bracketed)):
            raise Unexportable("has a boundary inside brackets in its target", "Write a rule for each choice.")
        copied = set(names(target, change))
        used = [
            *(target[slot] for slot in self.rewriter.sources.values()),
            *(element for element in walk(target) if isinstance(element, Capture) and element.number in copied),
            *(element for element in walk(target) if isinstance(element, Copy) or names((element,))),
        ]
        self.individual = patterns.reachable(tuple(used))  # the segments that can matter to what is written
        self.shapes = list(dict.fromkeys(self._shapes(target)))
        self._check_stars(used)
        self.kinds = self._kinds()

    def sites(self, witnesses: list[Witness]) -> str:
        """Each old stretch, `To`, and the new stretch."""
        groups = [list(map(self._groups, shape)) for shape in self.shapes]
        if sum(prod(map(len, choices)) for choices in groups) > MOST_STRETCHES:
            raise Unexportable(f"has a target that matches in over {MOST_STRETCHES:,} ways", FEWER_SEGMENTS)
        stretches = [stretch for choices in groups for stretch in product(*choices)]
        # By the new stretch's length and its orders, and then by the new stretch itself.
        olds: dict[tuple[int, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for rewritten in self._written(stretches, witnesses):
            orders = self._orders(rewritten)
            olds[len(rewritten.new), orders][sequence(rewritten.new)].append(self._regex(rewritten.old))
        sites = []
        for (length, orders), olds_by_new in olds.items():
            pairs = union(f"{union(old)} To {new}" for new, old in olds_by_new.items())
            sites.append(self._carried(pairs, length) + orders)
        return union(sites)

    def _orders(self, rewritten: Rewritten) -> str:
        """What a site asks of the word around it: to take a stress, or to lose a boundary."""
        orders = ""
        if rewritten.stress is not None:
            self.passes_stress = True
            orders += f' "<{rewritten.stress}>"'
        if self.rewriter.erase & (AFTER if rewritten.old else BEFORE | AFTER):
            self.erases = True
            orders += ' "<erase>"'
        return orders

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

    def _regex(self, stretch: Stretch) -> str:
        return sequence(
            f"[{self.patterns.regex(part.pattern, {}, '')}]*" if isinstance(part, Star) else self.symbols.any_of(part)
            for part in stretch
        )

    def _written(self, stretches: list[Stretch], witnesses: list[Witness]) -> Iterator[Rewritten]:
        """Run the change on a sample of each stretch: what it writes, and any stress that it has no vowel for."""
        symbols, engine = self.symbols, self.symbols.engine
        frame = Environment((Boundary.WORD, *(element for element, _ in witnesses)), (Boundary.WORD,))
        target = tuple(Null.NULL if isinstance(element, Boundary) else element for element in self.target)
        probe = replace(self.rule, target=target, environments=(frame,), exceptions=(), tier=None)
        samples = [[group[0] for group in stretch if not isinstance(group, Star)] for stretch in stretches]
        words = engine.read([(*(segment for _, segment in witnesses), *sample) for sample in samples])
        matches = Finder(engine.matcher, probe, target, (frame,)).find(words, None).in_order()
        if not len(matches):
            return
        edits = self.rewriter.edits(words.codes, matches, self.rule)
        codes, segments = iter(edits.codes.tolist()), engine.alphabet.segments
        for row, length, orphan in zip(words.rows(edits.start), edits.lengths, edits.orphan, strict=True):
            new = [self._token(next(codes)) for _ in range(length)]
            yield Rewritten(stretches[row], new, symbols.stress(segments[orphan]) if orphan else None)
        symbols.add(sorted(filter(None, {segments[code >> SHIFT] for code in edits.codes.tolist()})))

    def _token(self, code: int) -> str:
        segment = self.symbols.engine.alphabet.segments[code >> SHIFT]
        if segment:
            return self.symbols.symbol(segment)
        return '"<+>"' if code == MORPHEME else '"<fault>"'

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
        stars = [element for shape in self.shapes for element in shape if isinstance(element, Star)]
        starred = self.patterns.reachable(sum((star.pattern for star in stars), ()))
        if any(isinstance(element, Star) for shape in self._shapes(tuple(used)) for element in shape):
            hint = "Copying a stretch of any length has no finite-state form. Bound it, as in C{0,3}."
            raise Unexportable("copies or rewrites a stretch of any length", hint)
        ambiguous = starred & self.individual and (len(self.shapes) > 1 or len(stars) > 1)
        if ambiguous or (self.rewriter.keeps_stress and any(map(self.symbols.stress, starred))):
            what = "has a star in its target that can take a stressed vowel, or a segment that the change depends on"
            raise Unexportable(what, "Bound it, as in V{1,2}, or move it into the context.")

    def _kinds(self) -> dict[str, object]:
        """A segment's kind is itself if it can matter, and otherwise its stress and the elements that it matches."""
        leaves = {leaf for shape in self.shapes for leaf in shape}
        extensions = [self.patterns.reachable(leaf.pattern if isinstance(leaf, Star) else (leaf,)) for leaf in leaves]

        def kind(segment: str) -> object:
            if segment in self.individual:
                return segment
            return self._riding(segment), tuple(segment in extension for extension in extensions)

        return {segment: kind(segment) for segment in self.patterns.visible}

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
