"""What should happen at each position of a tape, and so what a change would gain or lose there."""

from typing import assert_never

import numpy as np

from wugsmith.engine.batch.arrays import Ints
from wugsmith.learner.common.alignment import Operation
from wugsmith.learner.solve import costs
from wugsmith.learner.solve.changes import GONE, STAYS, Change, Changes, Kind
from wugsmith.learner.solve.rules import images_at
from wugsmith.learner.solve.sounds import FOREIGN, Form
from wugsmith.learner.solve.tape import Tape

SCALE = 10  # gains are whole numbers of tenths, so that their sums are the same on every machine


class Evidence:
    """From aligning a stage's forms with the surface. Only what is still wrong at the `last` stage counts as a gain."""

    def __init__(self, tape: Tape, last: Tape, changes: Changes) -> None:
        self.tape, self.sounds = tape, tape.goal.sounds
        self.wanted = tape.codes.copy()
        self.inserted = np.zeros((2, len(tape.codes)), np.uint8)  # the first and the last that a gap should get
        self.swapped = np.zeros(len(tape.codes), bool)
        self.is_open = np.zeros(len(tape.codes), bool)
        self.changes: dict[Change, None] = {}  # those that might help
        operations, surfaces = self.sounds.aligner.operations, tape.goal.surfaces
        for start, form, final, surface in zip(tape.starts.tolist(), tape.forms, last.forms, surfaces, strict=True):
            if form == surface:
                continue
            left = {operation.new for operation in operations(final, surface)} if final != surface else set()
            for operation in operations(form, surface):
                places = [start + at for at in _equivalent(form, operation)]
                self._note(operation, places)
                if operation.new in left:
                    self.is_open[places] = True
                    self.changes.update(dict.fromkeys(_changes_for(operation, changes)))

    def gains(self, change: Change) -> tuple[Ints, Ints]:
        """The sites where the change matters, and how much nearer the surface it would bring each."""
        sites = self.tape.sites(change.width)
        images, distances = images_at(self.tape, change, sites), self.sounds.distances
        codes, wanted = self.tape.codes.take(sites), self.wanted.take(sites)
        match change.kind:
            case Kind.SUBSTITUTION:
                gains = np.where(wanted == GONE, 0, distances[codes, wanted] - distances[images, wanted])
                gains[images == codes] = 0
            case Kind.DELETION:
                gains = np.where(wanted == GONE, 1, np.minimum(distances[codes, wanted] - 1, 0))
            case Kind.INSERTION:
                first, last = self.inserted[:, sites]
                gains = np.where(first, 1 - np.minimum(distances[images, first], distances[images, last]), -1)
            case Kind.METATHESIS:
                gains = np.where(self.swapped.take(sites), 1.0, np.where(images == codes, 0, -1))
            case _:
                assert_never(change.kind)
        gains[images == FOREIGN] = -1
        gains[(images == STAYS) | ((gains > 0) & ~self.is_open.take(sites))] = 0
        gains = np.rint(gains * costs.ERROR * SCALE)
        return sites[gains != 0], gains[gains != 0]

    def _note(self, operation: Operation, places: list[int]) -> None:
        if operation.is_swap:
            self.swapped[places] = True
        elif not operation.old:
            for place in places:
                self.inserted[:, place] = self.inserted[0, place] or operation.new[0], operation.new[0]
        else:
            self.wanted[places] = operation.new[0] if operation.new else GONE


def _equivalent(form: Form, operation: Operation) -> range:
    """The places at which the operation has the same result: either of two like segments may be the one deleted."""
    start = end = operation.at
    if len(operation.old) + len(operation.new) == 1:
        code = (operation.old or operation.new)[0]
        while start and form[start - 1] == code:
            start -= 1
        while end + len(operation.old) < len(form) and form[end + len(operation.old)] == code:
            end += 1
    return range(start, end + 1)


def _changes_for(operation: Operation, changes: Changes) -> list[Change]:
    if FOREIGN in operation.old:
        return []
    if operation.is_swap:
        return [changes.metathesis]
    if not operation.old:
        return changes.inserting(operation.new[0])
    return changes.substituting(operation.old[0], operation.new[0]) if operation.new else [changes.deletion]
