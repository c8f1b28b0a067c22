"""What a stem undergoes to become a form, told apart from where: a prefix, and a set of edits to the rest."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple, TypeAlias

from wugsmith.learner.common.alignment import Edit, edits, shared_ends, single_edit, size
from wugsmith.learner.common.changes import Gap, Position, Target
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.scoring.candidates import without_stress

PREFIX_SHARE, PREFIX_WORDS = 0.02, 3  # the least support for a prefix: a share of the lexicon, and a count
Replacements: TypeAlias = tuple[tuple[Word, Word], ...]  # each edit's old and new segments, without its place


class Alternation(NamedTuple):
    """`keep ~ kept` and `feel ~ felt` share one, whatever stands between its edits. It may have any number."""

    target: Target
    edits: Replacements


class Analysis(NamedTuple):
    prefix: Word
    change: Alternation
    start: int  # of the change's first edit in the stem


class Analyser:
    """A prefix is chosen by a stem's start and the other edits mostly by its end, so the two are kept apart."""

    def __init__(self, pairs: Iterable[tuple[Word, Word]]) -> None:
        self._edits, self._analysis = cache(_edits), cache(_analysis)
        by_pair = [self._edits(stem, form) for stem, form in pairs]
        first_edits = [found[0] for found in by_pair if found]
        added = Counter(edit.new for edit in first_edits if edit.start == 0 and not edit.old)
        least = max(PREFIX_WORDS, PREFIX_SHARE * len(by_pair))
        self.prefixes = sorted((prefix for prefix, count in added.items() if count >= least), key=len, reverse=True)

    def __call__(self, stem: Word, form: Word) -> Analysis:
        return self._analysis(*self._without_prefix(stem, form), len(stem))

    def _without_prefix(self, stem: Word, form: Word) -> tuple[Word, tuple[Edit, ...]]:
        """A prefix may also stand inside the word, as after a German particle, if that takes no more editing."""
        found = self._edits(stem, form)
        for prefix in self.prefixes:
            shared, _ = shared_ends(stem, form)
            for start in range(min(shared + 1, len(stem))):
                end = start + len(prefix)
                if form[start:end] == prefix and len(form) > end:
                    rest = self._edits(stem, form[:start] + form[end:])
                    plainly_added = start == 0 and stem[:end] != prefix
                    if plainly_added or size(rest) + len(prefix) <= size(found):
                        return prefix, rest
        return (), found


def _analysis(prefix: Word, rest: tuple[Edit, ...], length: int) -> Analysis:
    """Of a stem with so many segments."""
    if not rest:
        return Analysis(prefix, Alternation(Target((), Position.END), ()), length)
    first, last = rest[0], rest[-1]
    if last.end < length:
        target = Target(first.old, Position.INSIDE)
    elif len(rest) == 1:
        target = Target(first.old, Position.END)
    else:
        target = Target(first.old, Position.INSIDE, Gap.ANYTHING, last.old)
    return Analysis(prefix, Alternation(target, tuple((edit.old, edit.new) for edit in rest)), first.start)


def _edits(stem: Word, form: Word) -> tuple[Edit, ...]:
    """Stress counts only if nothing else does, and what is added to a whole stem is a suffix."""
    if stem == form:
        return ()
    old, new, length = stem, form, len(stem)
    if form[:length] != stem:
        old, new = tuple(map(without_stress, stem)), tuple(map(without_stress, form))
    if old == new:
        return (single_edit(stem, form),)
    if new[:length] == old:
        return (Edit(length, (), form[length:]),)
    return tuple(edits(stem, form, compared_as=(old, new)))
