"""Marks that go together: inflection classes, and what a stem seen in a few cells does in the rest."""

from collections.abc import Sequence

import numpy as np

from wugsmith.engine.batch.arrays import Mask
from wugsmith.learner.compact.laws import Law

LEAST_VOTE = 0.2
OVERLAP = 0.6  # the share of their stems that two marks must have in common to become one


def complete(laws: Sequence[Law], lexemes: int) -> None:
    """Give a stem each mark that its own words say nothing about, if stems that behave like it mostly have it."""
    marking = [law for law in laws if len(law.bearers) > 1]
    if not marking:
        return
    bears = _table([law.bearers for law in marking], lexemes)
    refuses = _table([law.refusers for law in marking], lexemes)
    unknown = _table([law.eligible for law in marking], lexemes) & ~bears & ~refuses
    # For each two marks: how many stems with the one have the other, and how many lack it.
    stems = np.flatnonzero(bears.any(0))
    yes, no = (table[:, stems].astype(np.float32) for table in (bears, refuses))
    both, only = yes @ yes.T, yes @ no.T
    votes = ((both - 0.7 * only) / (both + only + 1)).T @ yes
    for n, column in np.argwhere((votes > LEAST_VOTE) & unknown[:, stems]).tolist():
        marking[n].bearers.add(int(stems[column]))


def inflection_classes(laws: Sequence[Law]) -> list[list[Law]]:
    """Marked laws in groups that can share one mark, since they apply to much the same stems and spoil none."""
    classes: list[tuple[list[Law], set[int]]] = []
    homes: dict[int, list[int]] = {}
    for law in sorted((law for law in laws if law.marked), key=lambda law: -len(law.bearers)):
        for n in sorted({n for lexeme in law.bearers for n in homes.get(lexeme, ())}):
            group, stems = classes[n]
            joined = stems | law.bearers
            if len(stems & law.bearers) >= OVERLAP * len(joined) and all(
                joined.isdisjoint(one.refusers) for one in (law, *group)
            ):
                group.append(law)
                stems |= law.bearers
                break
        else:
            n = len(classes)
            classes.append(([law], set(law.bearers)))
        for lexeme in law.bearers:
            homes.setdefault(lexeme, []).append(n)
    return [group for group, _ in classes]


def _table(sets: Sequence[set[int]], size: int) -> Mask:
    table = np.zeros((len(sets), size), bool)
    for n, members in enumerate(sets):
        table[n, list(members)] = True
    return table
