"""Average-linkage clustering, by a chain of nearest neighbours. SciPy has it too, but not for a browser."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Merge(NamedTuple):
    one: int
    other: int
    distance: float


def average_linkage(distances: NDArray[np.float64]) -> list[Merge]:
    """The merges, nearest first, given a square matrix. Their clusters are numbered on from the items."""
    cluster_in_row = list(range(len(distances)))
    merges: list[Merge] = []
    for gone, kept, distance in sorted(_merged_rows(distances), key=lambda merge: merge.distance):
        one, other = cluster_in_row[gone], cluster_in_row[kept]
        merged = len(distances) + len(merges)
        cluster_in_row = [merged if cluster in (one, other) else cluster for cluster in cluster_in_row]
        merges.append(Merge(min(one, other), max(one, other), distance))
    return merges


def _merged_rows(distances: NDArray[np.float64]) -> Iterator[Merge]:
    """Two rows that are each other's nearest are merged into the later, until one is left."""
    between = np.triu(distances, 1) + np.triu(distances, 1).T
    np.fill_diagonal(between, np.inf)
    sizes = dict.fromkeys(range(len(between)), 1)
    chain: list[int] = []
    while len(sizes) > 1:
        chain = chain or [min(sizes)]
        last, nearest = chain[-1], int(between[chain[-1]].argmin())
        if len(chain) == 1 or between[last, nearest] < between[last, chain[-2]]:
            chain.append(nearest)
            continue
        gone, kept = sorted([chain.pop(), chain.pop()])
        yield Merge(gone, kept, float(between[gone, kept]))
        total = sizes[gone] * between[gone] + sizes[kept] * between[kept]
        sizes[kept] += sizes.pop(gone)
        between[kept] = between[:, kept] = total / sizes[kept]
        between[gone] = between[:, gone] = np.inf
