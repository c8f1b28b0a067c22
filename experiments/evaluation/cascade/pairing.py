"""Which segment of one form answers to which of another."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import groupby, zip_longest
from typing import NamedTuple

from wugsmith.engine.derivation import Word
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.sounds.features import Features
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.learner.common.alignment import Aligner, Operation, shared_ends

NOTHING = ""
WORD_EDGE = "#"  # between the words of a phrase, it stands among the segments
# A substitution costs these and the share of features that differ: always less than a deletion and an insertion, 2.
_ANY_CHANGE, _VOWEL_FOR_CONSONANT = 0.4, 0.5
_MOST_SEGMENTS = 256  # different ones in two forms, since the aligner takes bytes


class Pair(NamedTuple):
    """Either may be `NOTHING`."""

    old: str
    new: str


def as_phrase(words: Iterable[Word]) -> Word:
    return tuple(segment for word in words if word for segment in (WORD_EDGE, *word))[1:]


def words_of_phrase(phrase: Word) -> list[Word]:
    return [tuple(word) for is_edge, word in groupby(phrase, WORD_EDGE.__eq__) if not is_edge]


def edit_distance(one: Word, other: Word) -> int:
    """The fewest segments to insert, delete or change. A swap of two neighbours counts as one."""
    return len(_operations(one, other, lambda old, new: 0 if old == new else 1))


def known_features(inventory: Inventory, segment: str) -> Features:
    """None for a letter of a spelling that looks like no segment."""
    try:
        return inventory.features(segment)
    except WugsmithError:
        return {}


class Pairing:
    """Like sounds are paired where there is a choice."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._cost = cache(self._substitution)
        self._middle = cache(self._paired)

    def pairs(self, old: Word, new: Word) -> list[Pair]:
        start, end = shared_ends(old, new)
        middle = self._middle(old[start : len(old) - end], new[start : len(new) - end])
        return [*_kept(old[:start]), *middle, *_kept(old[len(old) - end :])]

    def _paired(self, old: Word, new: Word) -> list[Pair]:
        pairs: list[Pair] = []
        read = written = 0
        for operation in _operations(old, new, self._cost):
            pairs += _kept(old[read : operation.at])
            written += operation.at - read
            read = operation.at + len(operation.old)
            given = new[written : written + len(operation.new)]
            written += len(given)
            pairs += map(Pair._make, zip_longest(old[operation.at : read], given, fillvalue=NOTHING))
        return pairs + _kept(old[read:])

    def _substitution(self, old: str, new: str) -> float:
        if old == new:
            return 0
        one, other = known_features(self._inventory, old), known_features(self._inventory, new)
        if not (one and other):
            return 1
        names = one.keys() | other.keys()
        cost = _ANY_CHANGE + sum(one.get(name) != other.get(name) for name in names) / len(names)
        return cost if self._inventory.is_vowel(old) == self._inventory.is_vowel(new) else cost + _VOWEL_FOR_CONSONANT


def _kept(segments: Word) -> list[Pair]:
    return [Pair(segment, segment) for segment in segments]


def _operations(old: Word, new: Word, cost: Callable[[str, str], float]) -> tuple[Operation, ...]:
    segments = list(dict.fromkeys(old + new))
    if len(segments) > _MOST_SEGMENTS:
        raise WugsmithError(f"a form and its output have over {_MOST_SEGMENTS} different segments")
    aligner = Aligner([[cost(one, other) for other in segments] for one in segments])
    return aligner.operations(bytes(map(segments.index, old)), bytes(map(segments.index, new)))
