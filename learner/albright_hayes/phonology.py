"""Phonology from illicit sequences.

A change is tried on every stem. Where it gives an illicit sequence, and a small repair there gives the attested
form, that repair is a phonological rule.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wugsmith.engine.grammar import Environment, Rule
from wugsmith.engine.patterns import Boundary, Element, Matrix, Pattern, Set, segments
from wugsmith.learner.albright_hayes.sites import Sites
from wugsmith.learner.common.alignment import shared_ends
from wugsmith.learner.common.changes import Position
from wugsmith.learner.common.corpus import EDGE, Pair, Word
from wugsmith.learner.common.natural_classes import NaturalClass, NaturalClasses


class Repair(NamedTuple):
    left: Word
    old: Word
    new: Word
    right: Word

    @property
    def sequence(self) -> Word:
        return self.left + self.old + self.right


class Listed:
    """The illicit sequences that the user gives. Each is mended wherever it stands."""

    longest_repair = 2

    def __init__(self, sequences: Sequence[Word]) -> None:
        self._any = re.compile("|".join(re.escape(_spaced(sequence)) for sequence in sequences) or "(?!)")
        self._lengths = sorted(set(map(len, sequences)))

    def forbids(self, word: Word) -> bool:
        return self._any.search(_spaced(word)) is not None

    def contexts(self, before: Word, old: Word, after: Word) -> Iterator[tuple[Word, Word]]:
        """The ways to see a repair's site as part of a sequence, the smallest first."""
        for length in self._lengths:
            room = max(length - len(old), 0)
            for left in range(room, -1, -1):
                if left <= len(before) and room - left <= len(after) and (old or length == 1 or 0 < left < room):
                    yield before[len(before) - left :], after[: room - left]

    def repairs(self, all_sites: Sequence[Sites]) -> Counter[Repair]:
        """Those of any change that two words attest."""
        changes = [(sites, change) for sites in all_sites for change, own in sites.own.items() if len(own) > 1]
        return Counter(repair for sites, change in changes for repair in _repairs(sites.misses(change), self))


class Unattested:
    """The sequences that no word has: two segments, and any edge of the word beside them, or one at an edge."""

    longest_repair = 1

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self._least = max(2, len(pairs) / 100)  # words that need one kind of repair, for it to be no accident
        running = (EDGE, *(symbol for pair in pairs for symbol in (*pair.stem, EDGE, *pair.form, EDGE)))
        self._pairs = set(_runs(running, 2))
        self._at_edges = {run for run in _runs(running, 3) if EDGE in run}

    def forbids(self, word: Word) -> bool:
        ends = (end for end in (word[:3], word[-3:]) if len(end) == 3 and EDGE in end)
        return not (self._at_edges.issuperset(ends) and self._pairs.issuperset(_runs(word, 2)))

    def contexts(self, before: Word, old: Word, after: Word) -> Iterator[tuple[Word, Word]]:
        """A gap may be an accident, so a context keeps an edge that stands beside it."""
        sides = [(0, 1), (1, 0)] if after == (EDGE,) else [(1, 0), (0, 1)]
        for left, right in sides if old else [(1, 1)]:
            inner = before[len(before) - left :], after[:right]
            if EDGE not in inner[0] + inner[1]:
                right += after[right:] == (EDGE,)
                left += len(after) > right and len(before) == left + 1
            yield before[len(before) - left :], after[:right]

    def repairs(self, all_sites: Sequence[Sites]) -> Counter[Repair]:
        """Those of the one rival affix that then accounts for most words, if it is a majority: the underlying form."""
        found: list[Repair] = []
        for sites in all_sites:
            if sites.target.gap or sites.target.position is Position.INSIDE:
                continue
            half = len(set(sites.rows.tolist())) / 2
            analyses = [
                (len(own) + len(repairs := list(_repairs(sites.misses(change), self))), len(own), repairs)
                for change, own in sites.own.items()
                if len(own) > max(1, half / 10)
            ]
            explained, _, repairs = max(analyses, key=lambda analysis: analysis[:2], default=(0, 0, []))
            found += repairs if explained > half else []
        kinds = Counter((repair.old, repair.new) for repair in found)
        return Counter(repair for repair in found if kinds[repair.old, repair.new] >= self._least)


def find_phonology(all_sites: Sequence[Sites], illicit: Listed | Unattested, classes: NaturalClasses) -> list[Rule]:
    """One repair for each sequence, the best attested. Those that differ in one neighbour make one rule."""
    support = illicit.repairs(all_sites)
    chosen = {repair.sequence: repair for repair, _ in reversed(support.most_common())}
    kinds: dict[tuple[Word, Word], list[Repair]] = {}
    for repair in sorted(chosen.values()):
        kinds.setdefault((repair.old, repair.new), []).append(repair)
    groups: dict[Repair, frozenset[str]] = {}
    for repairs in kinds.values():
        fewer = min(_grouped(repairs, on_left=True), _grouped(repairs, on_left=False), key=len)
        groups |= fewer
    rules, mended = [], set[Word]()
    for frame, triggers in sorted(groups.items(), key=lambda group: len(group[1])):  # the narrower rule goes first
        # A rule takes in a whole natural class of triggers, if that touches nothing licit or to be mended otherwise.
        for wider in _classes_around(triggers, classes):
            extra = {_filled(frame, trigger) for trigger in wider - triggers}
            if all(illicit.forbids(sequence) and (sequence in mended or sequence not in chosen) for sequence in extra):
                triggers = wider
                break
        mended |= {_filled(frame, trigger) for trigger in triggers}
        left, old, right = (_pattern(part, triggers, classes) for part in (frame.left, frame.old, frame.right))
        rules.append(Rule(old, segments(*frame.new), (Environment(left, right),) if left or right else ()))
    return rules


def _classes_around(triggers: frozenset[str], classes: NaturalClasses) -> Iterator[NaturalClass]:
    """Those that one feature names, and then the smallest."""
    if len(triggers) > 1:
        for value in classes.shared(triggers):
            yield frozenset(classes.engine.members(Matrix((value,)), classes.segments))
        yield classes.closure(triggers)


def _repairs(misses: list[tuple[Word, Word]], illicit: Listed | Unattested) -> Iterator[Repair]:
    for candidate, form in misses:
        word = (EDGE, *candidate, EDGE)
        if not illicit.forbids(word):
            continue
        start, end = shared_ends(candidate, form)
        before, old, after = word[: start + 1], word[start + 1 : len(word) - 1 - end], word[len(word) - 1 - end :]
        new = form[start : len(form) - end]
        if max(len(old), len(new)) <= illicit.longest_repair:
            options = (Repair(left, old, new, right) for left, right in illicit.contexts(before, old, after))
            for repair in options:
                if illicit.forbids(repair.sequence):
                    yield repair
                    break


_TRIGGER = ""  # in a frame, the neighbour that varies


def _grouped(repairs: list[Repair], on_left: bool) -> dict[Repair, frozenset[str]]:
    """The repairs as frames, each with the segments that trigger it from one side."""
    groups: dict[Repair, frozenset[str]] = {}
    for repair in repairs:
        near = repair.left[-1:] if on_left else repair.right[:1]
        if near in ((), (EDGE,)):
            frame, near = repair, ()
        elif on_left:
            frame = repair._replace(left=(*repair.left[:-1], _TRIGGER))
        else:
            frame = repair._replace(right=(_TRIGGER, *repair.right[1:]))
        groups[frame] = groups.get(frame, frozenset()).union(near)
    return groups


def _filled(frame: Repair, trigger: str) -> Word:
    return tuple(trigger if symbol == _TRIGGER else symbol for symbol in frame.sequence)


def _pattern(symbols: Word, triggers: frozenset[str], classes: NaturalClasses) -> Pattern:
    def element(symbol: str) -> Element:
        if symbol == _TRIGGER:
            named, listed = classes.describe(triggers), tuple((classes.literal(one),) for one in sorted(triggers))
            return Set(listed) if isinstance(named, Matrix) and 1 < len(listed) <= len(named.terms) else named
        return Boundary.WORD if symbol == EDGE else classes.literal(symbol)

    return tuple(map(element, symbols))


def _spaced(word: Word) -> str:
    return "\t" + "\t".join(word) + "\t"


def _runs(word: Word, length: int) -> Iterator[Word]:
    return zip(*[word[start:] for start in range(length)], strict=False)
