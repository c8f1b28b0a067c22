"""Illicit sequences, and the repairs that the data shows for them.

A change is tried on every stem. Where it gives an illicit sequence, and a small edit there gives the attested form,
that edit is a repair.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from wugsmith.learner.albright_hayes.sites import Sites
from wugsmith.learner.common.alignment import single_edit
from wugsmith.learner.common.changes import Change, Position
from wugsmith.learner.common.corpus import EDGE, Pair, Word

LEAST_WORDS = 2  # that attest a change or a repair
LEAST_REPAIR_PERCENT = 1  # of the pairs must need one kind of inferred repair, for it to be no accident
LEAST_AFFIX_PERCENT = 5  # of the words must show an affix as it stands, for it to be tried as the underlying form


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

    longest_repair = 2  # segments

    def __init__(self, sequences: Sequence[Word]) -> None:
        self._any = re.compile("|".join(re.escape(_tabbed(sequence)) for sequence in sequences))
        self._lengths = sorted(set(map(len, sequences)))

    def forbids(self, word: Word) -> bool:
        return bool(self._lengths) and self._any.search(_tabbed(word)) is not None

    def contexts(self, before: Word, old: Word, after: Word) -> Iterator[tuple[Word, Word]]:
        """The ways to see a repair's site as part of a sequence, the smallest first."""
        for length in self._lengths:
            room = max(length - len(old), 0)
            for left in range(room, -1, -1):
                right = room - left
                fits = left <= len(before) and right <= len(after)
                breaks_it_up = bool(old) or length == 1 or (left > 0 and right > 0)
                if fits and breaks_it_up:
                    yield _last(before, left), after[:right]

    def repairs(self, targets: Sequence[Sites]) -> Counter[Repair]:
        """Those of any change that is attested well enough."""
        found: Counter[Repair] = Counter()
        for sites in targets:
            for change, microrules in sites.microrules.items():
                if len(microrules) >= LEAST_WORDS:
                    found.update(_repairs(sites, change, self))
        return found


class Unattested:
    """The sequences that no word has: two segments, and any edge of the word beside them, or one at an edge."""

    longest_repair = 1  # segment

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self._least = max(LEAST_WORDS, len(pairs) * LEAST_REPAIR_PERCENT / 100)
        running = (EDGE, *(symbol for pair in pairs for symbol in (*pair.stem, EDGE, *pair.form, EDGE)))
        self._bigrams = set(_ngrams(running, 2))
        self._edge_trigrams = {trigram for trigram in _ngrams(running, 3) if EDGE in trigram}

    def forbids(self, word: Word) -> bool:
        ends = (end for end in (word[:3], word[-3:]) if len(end) == 3 and EDGE in end)
        return not (self._edge_trigrams.issuperset(ends) and self._bigrams.issuperset(_ngrams(word, 2)))

    def contexts(self, before: Word, old: Word, after: Word) -> Iterator[tuple[Word, Word]]:
        """A gap may be an accident, so a context keeps an edge that stands beside it."""
        if not old:
            widths = [(1, 1)]
        elif after == (EDGE,):
            widths = [(0, 1), (1, 0)]
        else:
            widths = [(1, 0), (0, 1)]
        for left, right in widths:
            if EDGE not in _last(before, left) + after[:right]:
                if after[right:] == (EDGE,):
                    right += 1
                elif len(before) == left + 1:  # only the edge is left
                    left += 1
            yield _last(before, left), after[:right]

    def repairs(self, targets: Sequence[Sites]) -> Counter[Repair]:
        """Those of each underlying affix, if enough words need a repair of that kind."""
        found: list[Repair] = []
        for sites in targets:
            if not sites.target.has_two_parts and sites.target.position is not Position.INSIDE:
                found += self._of_underlying_form(sites)
        kinds = Counter((repair.old, repair.new) for repair in found)
        return Counter(repair for repair in found if kinds[repair.old, repair.new] >= self._least)

    def _of_underlying_form(self, sites: Sites) -> list[Repair]:
        """The repairs of the one rival affix that then accounts for most words, if it is a majority."""
        words = len(set(sites.rows.tolist()))
        attested = {change: len(microrules) for change, microrules in sites.microrules.items()}
        repairs = {
            change: list(_repairs(sites, change, self))
            for change, count in attested.items()
            if count >= LEAST_WORDS and 100 * count > LEAST_AFFIX_PERCENT * words
        }
        explained = {change: attested[change] + len(repairs[change]) for change in repairs}
        best = max(repairs, key=lambda change: (explained[change], attested[change]), default=None)
        return repairs[best] if best is not None and explained[best] > words / 2 else []


Illicit: TypeAlias = Listed | Unattested


def _repairs(sites: Sites, change: Change, illicit: Illicit) -> Iterator[Repair]:
    """A repair for each word that the change gets wrong by one illicit sequence."""
    for candidate, form in sites.misses(change):
        if not illicit.forbids((EDGE, *candidate, EDGE)):
            continue
        edit = single_edit(candidate, form)
        if max(len(edit.old), len(edit.new)) > illicit.longest_repair:
            continue
        before, after = (EDGE, *candidate[: edit.start]), (*candidate[edit.end :], EDGE)
        for left, right in illicit.contexts(before, edit.old, after):
            repair = Repair(left, edit.old, edit.new, right)
            if illicit.forbids(repair.sequence):
                yield repair
                break


def _last(word: Word, count: int) -> Word:
    return word[len(word) - count :]


def _tabbed(word: Word) -> str:
    """Text in which a search finds only whole segments."""
    return "\t" + "\t".join(word) + "\t"


def _ngrams(word: Word, length: int) -> Iterator[Word]:
    return zip(*[word[start:] for start in range(length)], strict=False)
