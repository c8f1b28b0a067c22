"""Each segment of each form, followed through the engine's derivation from its morpheme to the surface."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

from wugsmith.engine.analysis.case_runs import RecordedRun
from wugsmith.engine.derivation import Engine
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.sound_changes import NOTHING, SoundChange, sound_changes
from wugsmith.learner.solve.writing.forms import Form
from wugsmith.learner.solve.writing.spelling import Spell


class Morpheme(NamedTuple):
    kind: str  # stem, prefix or suffix
    number: int  # a stem's paradigm, or the position of an affix among the grammar's rules
    word: Word

    def text(self, spell: Spell) -> str:
        """`/poroɡ/`, `/-a/`, `/ku-/`."""
        spelt = spell(self.word) or "∅"
        return {"prefix": f"/{spelt}-/", "suffix": f"/-{spelt}/"}.get(self.kind, f"/{spelt}/")

    def edited(self, start: int, end: int, segment: str) -> "Morpheme":
        """With a segment, or nothing, in place of a stretch."""
        return self._replace(word=(*self.word[:start], *filter(None, [segment]), *self.word[end:]))


class Slot(NamedTuple):
    """A segment in a word."""

    segment: str
    morpheme: Morpheme
    place: int | None  # in the morpheme; None if a rule inserted it

    @property
    def is_faithful(self) -> bool:
        return self.place is not None and self.morpheme.word[self.place] == self.segment


Slots: TypeAlias = tuple[Slot, ...]


class Step(NamedTuple):
    position: int  # of the rule
    before: Slots
    changes: list[SoundChange]


class History(NamedTuple):
    form: Form
    morphemes: tuple[Morpheme, ...]
    steps: tuple[Step, ...]  # of the rules that changed it, affixes aside
    surface: Slots

    def underlying(self, spell: Spell) -> str:
        """`poroɡ+a`."""
        return "+".join(spell(morpheme.word) for morpheme in self.morphemes if morpheme.word)

    def find(self, slot: Slot) -> int | None:
        """Where an underlying segment is on the surface, changed or not."""
        same = (at for at, own in enumerate(self.surface) if own.place == slot.place and own.morpheme == slot.morpheme)
        return next(same, None)


def histories(run: RecordedRun, forms: Sequence[Form]) -> list[History]:
    """The run has a case for each form. A form that is listed, or that an optional rule gives, has no history."""
    engine, events, readings = run.engine, run.record.events, run.readings
    stems, cases = engine.segments(readings.words), readings.word.tolist()
    found = [_beginning(forms[case], stem) for case, stem in zip(cases, stems, strict=True)]
    rows = zip(events.reading.tolist(), events.position.tolist(), engine.segments(events.after), strict=True)
    for reading, position, result in rows:
        affix = engine.grammar.schedule[position].rule.affix
        history = found[reading]
        found[reading] = _affixed(history, affix, position, result) if affix else _changed(history, position, result)
    unlisted = (history for history, listed in zip(found, readings.listed.tolist(), strict=True) if not listed)
    return [history for history in unlisted if word_of(history.surface) == history.form.word]


def word_of(slots: Slots) -> Word:
    return tuple([slot.segment for slot in slots])


def text_of(engine: Engine, slots: Slots) -> str:
    """With a `+` between morphemes."""
    return "+".join(engine.join(word_of(tuple(part))) for _, part in groupby(slots, lambda slot: slot.morpheme))


def _slots(morpheme: Morpheme) -> Slots:
    return tuple(Slot(segment, morpheme, place) for place, segment in enumerate(morpheme.word))


def _beginning(form: Form, word: Word) -> History:
    stem = Morpheme("stem", form.row, word)
    return History(form, (stem,), (), _slots(stem))


def _affixed(history: History, kind: str, position: int, result: Word) -> History:
    form, morphemes, steps, slots = history
    if kind == "prefix":
        prefix = Morpheme(kind, position, result[: len(result) - len(slots)])
        return History(form, (prefix, *morphemes), steps, _slots(prefix) + slots)
    suffix = Morpheme(kind, position, result[len(slots) :])
    return History(form, (*morphemes, suffix), steps, slots + _slots(suffix))


def _changed(history: History, position: int, result: Word) -> History:
    """An inserted segment joins the morpheme on its left."""
    form, morphemes, steps, before = history
    changes = sound_changes(word_of(before), result)
    if not changes:
        return history
    slots = list(before)
    for change in reversed(changes):
        at = len(change.left)
        if change.old == NOTHING:
            slots.insert(at, Slot(change.new, before[at - 1].morpheme if at else morphemes[0], None))
        elif change.new == NOTHING:
            del slots[at]
        else:
            slots[at] = slots[at]._replace(segment=change.new)
    return History(form, morphemes, (*steps, Step(position, before, changes)), tuple(slots))
