"""How alike two words sound: what it costs to align their segments."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wugsmith.engine.batch.arrays import Mask, where
from wugsmith.learner.common.natural_classes import NaturalClasses
from wugsmith.learner.scoring.candidates import SHOWN

INDEL = 0.6  # the cost of inserting or deleting a segment, as in Albright and Hayes (2003)
BYTE = 8  # bits
_ABSENT = -1  # below any similarity


def segment_distances(classes: NaturalClasses) -> NDArray[np.float32]:
    """Frisch, Pierrehumbert and Broe's measure: of the natural classes that hold either segment, those without both."""
    bundles = [classes.bundles[segment] for segment in classes.segments]
    natural = {(1 << len(bundles)) - 1}  # each class has a bit for each of its segments
    by_value = (
        sum(1 << index for index, bundle in enumerate(bundles) if bundle >> value & 1)
        for value in range(len(classes.values))
    )
    for having in sorted(by_value, key=int.bit_count):  # the small classes first, as they have few overlaps
        if having not in natural:
            natural.update([having & other for other in natural])
    natural.update(1 << index for index in range(len(bundles)))
    member = _bits(list(natural), len(bundles))
    shared = member.T @ member
    distances: NDArray[np.float32] = 1 - shared / (shared.diagonal()[:, None] + shared.diagonal() - shared)
    return distances


def _bits(sets: Sequence[int], width: int) -> NDArray[np.float32]:
    """A row of ones and zeros for each set."""
    size = width // BYTE + 1
    packed = np.frombuffer(b"".join([one.to_bytes(size, "little") for one in sets]), np.uint8).reshape(-1, size)
    return np.unpackbits(packed, axis=1, count=width, bitorder="little").astype(np.float32)


def nearest_words(similarity: NDArray[Any], among: Mask) -> list[list[int]]:
    """For each row, the columns of the few most similar of some words, the earliest first among equals."""
    columns, rows = where(among), np.arange(len(similarity))
    left = similarity.take(columns, axis=1)
    nearest = np.empty((len(rows), min(SHOWN, len(columns))), np.intp)
    for best in nearest.T:
        best[:] = left.argmax(axis=1)
        left[rows, best] = _ABSENT
    return list(columns.take(nearest).tolist())
