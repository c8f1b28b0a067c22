"""How alike two words sound: the cheapest way to align them, segment by segment."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wugsmith.engine.batch.arrays import Mask, where
from wugsmith.learner.common.alignment import shared_ends
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.natural_classes import NaturalClasses
from wugsmith.learner.scoring.witnesses import SHOWN

INDEL = np.float32(0.6)  # the cost of inserting or deleting a segment


def segment_distances(classes: NaturalClasses) -> NDArray[np.float32]:
    """Frisch, Pierrehumbert and Broe's measure: of the natural classes that hold either segment, those without both."""
    bundles: set[int] = set()
    for bundle in classes.bundles.values():
        bundles.update([bundle & other for other in bundles], [bundle])
    groups = {*map(classes.members, bundles), *(frozenset([segment]) for segment in classes.segments)}
    member = np.array([[segment in group for segment in classes.segments] for group in groups], np.float32)
    shared = member.T @ member
    distances: NDArray[np.float32] = 1 - shared / (shared.diagonal()[:, None] + shared.diagonal() - shared)
    return distances


class Neighbourhood:
    """Words to measure others against."""

    def __init__(self, classes: NaturalClasses, words: Sequence[Word]) -> None:
        self._number = {segment: index for index, segment in enumerate(classes.segments)}
        self._costs = segment_distances(classes)
        lengths = np.array(list(map(len, words)))
        self._order = np.argsort(-lengths, kind="stable")  # longest first, so that a column holds no padding
        ordered = [words[row] for row in self._order.tolist()]
        self._columns = [
            np.array([self._number[word[at]] for word in ordered[: np.count_nonzero(lengths > at)]])
            for at in range(lengths.max())
        ]

    def distances(self, words: Iterable[Word]) -> Iterator[tuple[Word, NDArray[np.float32]]]:
        """Each word with its distance from every neighbour. Words that begin alike share that part of the work."""
        sizes = [len(self._order), *map(len, self._columns)]
        table, previous = [[np.full(size, at * INDEL) for at, size in enumerate(sizes)]], Word()
        for word in sorted(set(words)):
            del table[shared_ends(word, previous)[0] + 1 :]
            for segment in word[len(table) - 1 :]:
                costs, above = self._costs[self._number[segment]], table[-1]
                row = [above[0] + INDEL]
                for column, diagonal, up in zip(self._columns, above, above[1:], strict=False):
                    gap = np.minimum(up, row[-1][: len(up)]) + INDEL
                    row.append(np.minimum(gap, diagonal[: len(up)] + costs.take(column)))
                table.append(row)
            distances = np.empty(len(self._order), np.float32)
            for cells, longer in zip(table[-1], [*sizes[1:], 0], strict=True):
                distances[self._order[longer : len(cells)]] = cells[longer:]
            previous = word
            yield word, distances


def nearest(names: Sequence[str], similarity: NDArray[Any], among: Mask) -> tuple[str, ...]:
    """The few most similar of some words, the earliest first among equals."""
    rows = where(among)
    values = similarity.take(rows)
    if len(rows) > SHOWN:
        close = values >= np.partition(values, -SHOWN)[-SHOWN]
        rows, values = rows[close], values[close]
    return tuple(dict.fromkeys(names[row] for row in rows.take(np.argsort(-values, kind="stable")[:SHOWN]).tolist()))
