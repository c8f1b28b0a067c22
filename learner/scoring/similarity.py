"""How alike two words sound: what it costs to align their segments."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wugsmith.engine.batch.arrays import Mask, where
from wugsmith.learner.common.alignment import Neighbourhood
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.natural_classes import NaturalClasses
from wugsmith.learner.scoring.candidates import SHOWN

INDEL = 0.6  # the cost of inserting or deleting a segment, as in Albright and Hayes (2003)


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


def neighbourhood(classes: NaturalClasses, words: Sequence[Word]) -> Neighbourhood:
    """Words to measure others against."""
    return Neighbourhood(words, classes.segments, segment_distances(classes), INDEL)


def nearest(names: Sequence[str], similarity: NDArray[Any], among: Mask) -> tuple[str, ...]:
    """The few most similar of some words, the earliest first among equals."""
    rows = where(among)
    values = similarity.take(rows)
    if len(rows) > SHOWN:
        close = values >= np.partition(values, -SHOWN)[-SHOWN]
        rows, values = rows[close], values[close]
    closest = rows.take(np.argsort(-values, kind="stable")[:SHOWN])
    return tuple(dict.fromkeys(names[row] for row in closest.tolist()))
