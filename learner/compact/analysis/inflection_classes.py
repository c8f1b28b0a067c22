"""Tags for the classes that the citation endings make: one for each ending, and one for each set that behaves alike."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from wugsmith.learner.common.clustering import average_linkage
from wugsmith.learner.compact.constants import CLASS_LIKENESS


def ending_sets(endings: Sequence[str], cells: Sequence[int], affixes: Sequence[str]) -> list[frozenset[str]]:
    """Endings are read outwards. Besides those that take like affixes, those that end alike go together."""
    known = sorted(set(endings) - {""})
    sets = [frozenset([ending]) for ending in known]
    for size in range(2, max(map(len, known), default=0)):
        sets += _ending_alike(known, size)
    if len(known) > 2:
        sets += _clusters(known, endings, cells, affixes)
    return list(dict.fromkeys(sets))


def _ending_alike(endings: Sequence[str], size: int) -> list[frozenset[str]]:
    groups: dict[str, set[str]] = defaultdict(set)
    for ending in endings:
        groups[ending[-size:]].add(ending)
    return list(map(frozenset, groups.values()))


def _clusters(
    known: Sequence[str], endings: Sequence[str], cells: Sequence[int], affixes: Sequence[str]
) -> list[frozenset[str]]:
    """Average linkage, by the chance that two endings have the same affix in a cell that both are seen in."""
    counts = Counter(
        (ending, (cell, affix)) for ending, cell, affix in zip(endings, cells, affixes, strict=True) if ending
    )
    sizes = Counter(zip(endings, cells, strict=True))
    row = {ending: number for number, ending in enumerate(known)}
    column = {exponent: number for number, exponent in enumerate(dict.fromkeys(exponent for _, exponent in counts))}
    shares, seen = np.zeros((len(known), len(column))), np.zeros((len(known), max(cells) + 1))
    for (ending, (cell, affix)), count in counts.items():
        shares[row[ending], column[cell, affix]] = count / sizes[ending, cell]
        seen[row[ending], cell] = 1
    likeness = shares @ shares.T / (seen @ seen.T + 1)
    clusters = [frozenset([ending]) for ending in known]
    for one, other, distance in average_linkage(1 - likeness):
        if 1 - distance < CLASS_LIKENESS:
            break
        clusters.append(clusters[one] | clusters[other])
    return clusters
