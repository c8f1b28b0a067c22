"""How one word lines up with another, and how far apart they are.

`edits` and `distance` treat all segments alike. `Aligner` and `Neighbourhood` take a cost for each substitution.
"""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache, lru_cache
from itertools import groupby, islice, pairwise, starmap
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wugsmith.learner.common.corpus import Word

Distances: TypeAlias = NDArray[np.float32]
_SHAPES = 1 << 14  # of pairs of words, whose alignments are remembered
_TABLE_CELLS = 1 << 17  # that are filled at once, and fit in a processor's cache


class Edit(NamedTuple):
    """A stretch of one word, where it starts, and what another word has in its place."""

    start: int
    old: Word
    new: Word

    @property
    def end(self) -> int:
        return self.start + len(self.old)


class Run(NamedTuple):
    """Segments that stem and form share, and where they start in each."""

    stem: int
    form: int
    length: int


def shared_ends(one: Sequence[object], other: Sequence[object]) -> tuple[int, int]:
    """How many segments two words share at the start, and then at the end."""
    most = min(len(one), len(other))
    if one[:most] == other[:most]:
        return most, 0
    start = end = 0
    while one[start] == other[start]:
        start += 1
    while end < most - start and one[-1 - end] == other[-1 - end]:
        end += 1
    return start, end


def single_edit(stem: Word, form: Word) -> Edit:
    """All that lies between the shared ends, as one edit."""
    start, end = shared_ends(stem, form)
    return Edit(start, stem[start : len(stem) - end], form[start : len(form) - end])


def edits(stem: Word, form: Word, compared_as: tuple[Word, Word] | None = None) -> list[Edit]:
    """The stretches that differ, once the longest shared ones are matched (Ratcliff and Obershelp's method).

    `compared_as` gives the two words segment for segment, without what should not count, such as stress.
    """
    old, new = compared_as or (stem, form)
    both = old + new
    stretches = _differences(tuple(map(both.index, both)), len(old))
    return [Edit(start, stem[start:end], form[form_start:form_end]) for start, end, form_start, form_end in stretches]


@lru_cache(_SHAPES)
def _differences(shape: tuple[int, ...], cut: int) -> list[tuple[int, int, int, int]]:
    """Two words end to end, with a number for each segment: `grow ~ grew` and `swim ~ swam` are aligned only once."""
    steps = SequenceMatcher(None, shape[:cut], shape[cut:], autojunk=False).get_opcodes()
    return [step[1:] for step in steps if step[0] != "equal"]


def size(found: Iterable[Edit]) -> int:
    """How many segments some edits change."""
    return sum(max(len(edit.old), len(edit.new)) for edit in found)


def distance(one: Word, other: Word) -> int:
    """About how many segments must change to make one word the other: never fewer than Levenshtein counts."""
    return size(edits(one, other))


def is_slip(one: Word, other: Word) -> bool:
    """Whether one segment is added, lost or changed, or two neighbours are swapped."""
    swaps = ((*one[:at], one[at + 1], one[at], *one[at + 2 :]) for at in range(len(one) - 1))
    return one != other and (distance(one, other) == 1 or other in swaps)


class Operation(NamedTuple):
    """One segment inserted, deleted or changed, or two swapped, in a word whose segments are bytes."""

    at: int
    old: bytes
    new: bytes

    @property
    def is_swap(self) -> bool:
        return len(self.old) == 2

    def applied(self, word: bytes) -> bytes:
        return word[: self.at] + self.new + word[self.at + len(self.old) :]


class Aligner:
    """The cheapest alignment of two words, remembered. An insertion, a deletion or a swap of neighbours costs 1."""

    def __init__(self, costs: Sequence[Sequence[float]]) -> None:
        self.costs = costs
        self.distances = _Distances(self)  # by pair of words: a dictionary, so that many can be looked up at once
        self.operations = cache(self._operations)
        self._middle = cache(self._aligned)

    def distance(self, old: bytes, new: bytes) -> float:
        start, end = shared_ends(old, new)
        return self._middle(old[start : len(old) - end], new[start : len(new) - end])[0]

    def _operations(self, old: bytes, new: bytes) -> tuple[Operation, ...]:
        start, end = shared_ends(old, new)
        _, found = self._middle(old[start : len(old) - end], new[start : len(new) - end])
        return tuple(Operation(at + start, *change) for at, *change in found)

    def _aligned(self, old: bytes, new: bytes) -> tuple[float, list[Operation]]:
        table = [[float(j) for j in range(len(new) + 1)]]
        for i, segment in enumerate(old, 1):
            above, costs, row = table[-1], self.costs[segment], [float(i)]
            for j, other in enumerate(new, 1):
                cost = min(above[j - 1] + costs[other], above[j] + 1, row[-1] + 1)
                if i > 1 and j > 1 and segment == new[j - 2] and other == old[i - 2]:
                    cost = min(cost, table[-2][j - 2] + 1)
                row.append(cost)
            table.append(row)
        return round(table[-1][-1], 2), self._traced(old, new, table)

    def _traced(self, old: bytes, new: bytes, table: list[list[float]]) -> list[Operation]:
        found, i, j = [], len(old), len(new)
        while i or j:
            if i and j and table[i][j] == table[i - 1][j - 1] + self.costs[old[i - 1]][new[j - 1]]:
                taken, given = 1, 1
            elif i and table[i][j] == table[i - 1][j] + 1:
                taken, given = 1, 0
            elif j and table[i][j] == table[i][j - 1] + 1:
                taken, given = 0, 1
            else:
                taken, given = 2, 2
            i, j = i - taken, j - given
            if old[i : i + taken] != new[j : j + given]:
                found.append(Operation(i, old[i : i + taken], new[j : j + given]))
        return found[::-1]


class _Distances(dict[tuple[bytes, bytes], float]):
    def __init__(self, aligner: Aligner) -> None:
        self._measure = aligner.distance

    def __missing__(self, pair: tuple[bytes, bytes]) -> float:
        distance = self[pair] = self._measure(*pair)
        return distance


class Neighbourhood:
    """Words to measure others against, all at once, by the cheapest alignment (Wagner and Fischer's table).

    `costs` has a row and a column for each of the `segments`. `indel` is the cost of inserting or deleting one.
    """

    def __init__(self, words: Sequence[Word], segments: Sequence[str], costs: Distances, indel: float) -> None:
        self._number = {segment: number for number, segment in enumerate(segments)}
        self._costs, self._indel = costs, np.float32(indel)
        # Neighbours that begin alike share that part of the table. It has a row for each beginning, shortest first.
        rows: dict[tuple[int, str], int] = {}  # by the row before, and the next segment
        last_rows = [0] * len(words)
        going: Sequence[int] = range(len(words))
        ends = [1]  # of the rows of each length
        for at in range(max(map(len, words))):
            going = [number for number in going if len(words[number]) > at]
            for number in going:
                last_rows[number] = rows.setdefault((last_rows[number], words[number][at]), len(rows) + 1)
            ends.append(len(rows) + 1)
        self._last_rows, self._levels = np.array(last_rows), list(starmap(slice, pairwise(ends)))
        self._before = np.array([0, *(row for row, _ in rows)])
        self._segments = np.array([0, *(self._number[segment] for _, segment in rows)])

    def distances(self, words: Iterable[Word]) -> Iterator[tuple[Word, Distances]]:
        """Each word with its distance from every neighbour."""
        most = _TABLE_CELLS // len(self._before) + 1
        for _, group in groupby(sorted(dict.fromkeys(words), key=len), len):
            while batch := list(islice(group, most)):
                yield from zip(batch, self._last_cells(batch), strict=True)

    def _last_cells(self, words: list[Word]) -> Distances:
        """The words are of one length, and their tables are filled side by side, a segment at a time."""
        cells = np.zeros((len(self._before), len(words)), np.float32)
        for length, level in enumerate(self._levels, 1):
            cells[level] = length * self._indel
        diagonal = cells.take(self._before, axis=0)
        for segments in zip(*words, strict=True):
            costs = self._costs.take([self._number[segment] for segment in segments], axis=0).T
            substituted = diagonal + costs.take(self._segments, axis=0)
            cells[0] += self._indel
            for level in self._levels:
                own = cells[level]
                diagonal[level] = before = cells.take(self._before[level], axis=0)
                np.minimum(own, before, out=own)
                own += self._indel
                np.minimum(own, substituted[level], out=own)
        return cells.take(self._last_rows, axis=0).T.copy()
