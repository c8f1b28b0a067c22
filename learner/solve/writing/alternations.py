"""The pairs of forms that show a rule at work: one morpheme, changed in one form and unchanged in the other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.learner.common.sound_changes import NOTHING, SoundChange
from wugsmith.learner.solve.writing.histories import History, Morpheme, Slot, Slots
from wugsmith.learner.solve.writing.spelling import Spell

_MOST_TRIED = 200  # changes of one kind that are searched for a pair; and forms that are searched for its other half
_MOST_PARTNERS = 3  # unchanged forms for each change
_MOST_OF_A_KIND = 12  # alternations


class Site(NamedTuple):
    """A segment of a surface form, or a gap between two."""

    history: History
    start: int
    end: int


class Alternation(NamedTuple):
    old: str  # as it is in the unchanged form
    new: str  # with the stress and tone that it would have there
    morpheme: Morpheme
    opposite: Morpheme  # the underlying form that the opposite rule would start from
    changed: History
    unchanged: Site

    def text(self, spell: Spell) -> str:
        """`/poroɡ/: porok ~ poroɡa`."""
        return f"{self.morpheme.text(spell)}: {self.pair}"

    @property
    def pair(self) -> str:
        return f"{self.changed.form.text} ~ {self.unchanged.history.form.text}"


class _Application(NamedTuple):
    history: History
    before: Slots
    change: SoundChange


class Evidence:
    """The histories, by the morphemes that they hold and by the rules that change them. The plainest come first."""

    def __init__(self, inventory: Inventory, histories: Sequence[History]) -> None:
        self.inventory = inventory
        self.histories = sorted(histories, key=lambda history: len(history.steps))
        self.holding: dict[Morpheme, list[History]] = defaultdict(list)
        self._applications: dict[int, list[_Application]] = defaultdict(list)
        for history in self.histories:
            for morpheme in history.morphemes:
                self.holding[morpheme].append(history)
            for position, before, changes in history.steps:
                self._applications[position] += [_Application(history, before, change) for change in changes]

    def undergoer(self, position: int) -> History | None:
        """The plainest form that a rule changes."""
        return next((application.history for application in self._applications[position]), None)

    def stems_changed_by(self, position: int) -> set[int]:
        """The paradigms in whose stem a rule changes or deletes a segment."""
        slots = (before[len(change.left)] for _, before, change in self._applications[position] if change.old)
        return {slot.morpheme.number for slot in slots if slot.morpheme.kind == "stem"}

    def alternations(self, position: int) -> list[Alternation]:
        """Some for each kind of change that a rule makes."""
        kinds: dict[tuple[str, str], list[_Application]] = defaultdict(list)
        for application in self._applications[position]:
            kinds[application.change.old, application.change.new].append(application)
        found: list[Alternation] = []
        for applications in kinds.values():
            pairs = (pair for one in applications[:_MOST_TRIED] for pair in islice(self._pairs(one), _MOST_PARTNERS))
            found += islice(pairs, _MOST_OF_A_KIND)
        return sorted(found, key=_obscurity)

    def _pairs(self, application: _Application) -> Iterator[Alternation]:
        history, before, change = application
        if change.old == NOTHING:
            yield from self._pairs_for_insertion(application)
            return
        slot = before[len(change.left)]
        if slot.place is None or not slot.is_faithful or not _shows(history, slot, change.new):
            return
        opposite = slot.morpheme.edited(slot.place, slot.place + 1, change.new)
        for other in self.holding[slot.morpheme][:_MOST_TRIED]:
            at = other.find(slot)
            if at is not None and self.is_kept(other.surface[at], change.new):
                old = other.surface[at].segment
                new = change.new if old == change.old else self._with_prosody(change.new, like=old)
                yield Alternation(old, new, slot.morpheme, opposite, history, Site(other, at, at + 1))

    def is_kept(self, slot: Slot, rival: str) -> bool:
        """Whether a segment is as it was underlyingly. Stress and tone count only if its rival differs in no more."""
        if slot.place is None or slot.is_faithful:
            return slot.is_faithful
        key = self.inventory.identity(slot.segment).key
        is_prosodic = rival != NOTHING and self.inventory.identity(rival).key == key
        return not is_prosodic and self.inventory.identity(slot.morpheme.word[slot.place]).key == key

    def _with_prosody(self, segment: str, like: str) -> str:
        if segment == NOTHING or self.inventory.is_vowel(segment) != self.inventory.is_vowel(like):
            return segment
        return str(self.inventory.phone(like)._replace(base=self.inventory.phone(segment).base))

    def _pairs_for_insertion(self, application: _Application) -> Iterator[Alternation]:
        """The gap is known by a segment beside it: an affix's, if it touches one."""
        history, before, change = application
        gap = len(change.left)
        beside = [(before[at], gap - at) for at in (gap - 1, gap) if 0 <= at < len(before)]
        for slot, offset in sorted(beside, key=lambda one: one[0].morpheme.kind == "stem")[:1]:
            if slot.place is None:
                continue
            opposite = slot.morpheme.edited(slot.place + offset, slot.place + offset, change.new)
            for other in self.holding[slot.morpheme][:_MOST_TRIED]:
                at = other.find(slot)
                if at is not None and _lacks(other.surface, at + offset, change.new):
                    site = Site(other, at + offset, at + offset)
                    yield Alternation(NOTHING, change.new, slot.morpheme, opposite, history, site)


def _shows(history: History, slot: Slot, new: str) -> bool:
    """Whether no later rule has hidden the change."""
    at = history.find(slot)
    return new == (NOTHING if at is None else history.surface[at].segment)


def _lacks(slots: Slots, gap: int, segment: str) -> bool:
    """Whether nothing was inserted here, and no neighbour could be taken for the segment."""
    return all(slot.place is not None and slot.segment != segment for slot in slots[max(gap - 1, 0) : gap + 1])


def _obscurity(alternation: Alternation) -> tuple[int, bool]:
    """The best pair shows no other rule, and is from one paradigm."""
    steps = len(alternation.changed.steps) + len(alternation.unchanged.history.steps)
    return steps, alternation.morpheme.kind != "stem"
