"""What a stem undergoes to become a form, told apart from where: a prefix, and a set of edits to the rest."""

from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

from wugsmith.learner.common.alignment import shared_ends
from wugsmith.learner.common.changes import Gap, Position, Target
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.scoring.candidates import unstressed

PREFIX_SHARE, PREFIX_WORDS = 0.02, 3  # the least support for a prefix


class Edit(NamedTuple):
    start: int
    old: Word
    new: Word


class Change(NamedTuple):
    """`keep ~ kept` and `feel ~ felt` share one change, whatever stands between its two edits."""

    target: Target
    edits: tuple[tuple[Word, Word], ...]


class Analysis(NamedTuple):
    prefix: Word
    change: Change
    start: int  # of the change's first edit in the stem


def edits(stem: Word, form: Word) -> list[Edit]:
    """The stretches that differ, once the longest shared ones are matched. Stress counts only if nothing else does."""
    old, new = (tuple(unstressed((segment,)) for segment in word) for word in (stem, form))
    if old == new:
        start, end = shared_ends(stem, form)
        return [Edit(start, stem[start : len(stem) - end], form[start : len(form) - end])] * (stem != form)
    if new[: len(old)] == old:
        return [Edit(len(stem), (), form[len(stem) :])]
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [Edit(i, stem[i:j], form[k:m]) for kind, i, j, k, m in steps if kind != "equal"]


class Analyser:
    """A prefix is chosen by a stem's start and the other edits mostly by its end, so the two are kept apart."""

    def __init__(self, pairs: Iterable[tuple[Word, Word]]) -> None:
        self.edits = cache(edits)
        found = [self.edits(*pair) for pair in pairs]
        added = Counter(some[0].new for some in found if some and some[0][:2] == (0, ()))
        least = max(PREFIX_WORDS, PREFIX_SHARE * len(found))
        self.prefixes = sorted((prefix for prefix, count in added.items() if count >= least), key=len, reverse=True)

    def __call__(self, stem: Word, form: Word) -> Analysis:
        prefix, rest = self._without_prefix(stem, form)
        first, last = (rest[0], rest[-1]) if rest else [Edit(len(stem), (), ())] * 2
        final = last.start + len(last.old) == len(stem)
        if len(rest) > 1 and final:
            target = Target(first.old, Position.INSIDE, Gap.ANYTHING, last.old)
        else:
            target = Target(first.old, Position.END if final else Position.INSIDE)
        return Analysis(prefix, Change(target, tuple(edit[1:] for edit in rest)), first.start)

    def _without_prefix(self, stem: Word, form: Word) -> tuple[Word, list[Edit]]:
        """A prefix may also stand inside the word, as after a German particle, if that takes no more editing."""
        found = self.edits(stem, form)
        for prefix in self.prefixes:
            for at in range(min(shared_ends(stem, form)[0] + 1, len(stem))):
                if form[at : (end := at + len(prefix))] == prefix and len(form) > end:
                    rest = self.edits(stem, form[:at] + form[end:])
                    if _size(rest) + len(prefix) <= _size(found) or (not at and stem[:end] != prefix):
                        return prefix, rest
        return (), found


def _size(found: Iterable[Edit]) -> int:
    return sum(max(len(edit.old), len(edit.new)) for edit in found)
