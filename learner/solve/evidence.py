"""What should happen at each position of a tape, and so what a change would gain or lose there."""

from typing import NamedTuple, assert_never

import numpy as np

from wugsmith.engine.batch.arrays import Ints
from wugsmith.learner.common.alignment import Operation
from wugsmith.learner.solve import costs
from wugsmith.learner.solve.changes import GONE, STAYS, Change, Kind
from wugsmith.learner.solve.possible_changes import Changes
from wugsmith.learner.solve.rules import images_at
from wugsmith.learner.solve.sounds import FOREIGN, Form
from wugsmith.learner.solve.tape import Tape

SCALE = 10  # gains are whole numbers of tenths, so that their sums are the same on every machine


class Lead(NamedTuple):
    """A change, the sites where it matters, and how much nearer the surface it would bring each."""

    change: Change
    sites: Ints
    gains: Ints

    @property
    def ceiling(self) -> float:
        """What a rule with the change would be worth if its context were perfect, and free."""
        return float(self.gains[self.gains > 0].sum()) / SCALE - costs.RULE - self.change.base_cost


def leads(tape: Tape, last: Tape, changes: Changes) -> list[Lead]:
    """The most promising first. Of changes that would do just the same, only the cheapest."""
    readings = [Evidence(tape, last, changes, earlier=True)]
    if readings[0].is_ambiguous:
        readings.append(Evidence(tape, last, changes, earlier=False))
    distinct: dict[tuple[object, ...], Lead] = {}
    for change in sorted(readings[0].changes, key=lambda change: change.base_cost):
        for evidence in readings if change.kind in (Kind.DELETION, Kind.INSERTION) else readings[:1]:
            lead = Lead(change, *evidence.gains(change))
            distinct.setdefault((change.kind, change.source, lead.sites.tobytes(), lead.gains.tobytes()), lead)
    return sorted(distinct.values(), key=lambda lead: -lead.ceiling)


class Evidence:
    """From aligning a stage's forms with the surface. Only what is still wrong at the `last` stage counts as a gain.

    Either of two like segments may be the one that is deleted or inserted: the `earlier`, or else the later.
    """

    def __init__(self, tape: Tape, last: Tape, changes: Changes, earlier: bool) -> None:
        self.tape, self.sounds = tape, tape.goal.sounds
        self.wanted = tape.codes.copy()
        self.inserted = np.zeros((2, len(tape.codes)), np.uint8)  # the first and the last that a gap should get
        self.swapped = np.zeros(len(tape.codes), bool)
        self.is_open = np.zeros(len(tape.codes), bool)
        self.changes: dict[Change, None] = {}  # those that might help
        self.is_ambiguous = False
        operations, surfaces = self.sounds.aligner.operations, tape.goal.surfaces
        for start, form, final, surface in zip(tape.starts.tolist(), tape.forms, last.forms, surfaces, strict=True):
            if form == surface:
                continue
            left = {operation.new for operation in operations(final, surface)} if final != surface else set()
            for operation in operations(form, surface):
                places = _equivalent(form, operation)
                place = start + (places[0] if earlier else places[-1])
                self._note(operation, place)
                if operation.new in left:
                    self.is_open[place] = True
                    self.is_ambiguous |= len(places) > 1
                    self.changes.update(dict.fromkeys(_changes_for(operation, changes)))

    def gains(self, change: Change) -> tuple[Ints, Ints]:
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

    def _note(self, operation: Operation, place: int) -> None:
        if operation.is_swap:
            self.swapped[place] = True
        elif not operation.old:
            self.inserted[:, place] = self.inserted[0, place] or operation.new[0], operation.new[0]
        else:
            self.wanted[place] = operation.new[0] if operation.new else GONE


def _equivalent(form: Form, operation: Operation) -> range:
    """The places at which the operation has the same result."""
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
