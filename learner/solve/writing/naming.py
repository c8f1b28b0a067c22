"""A name of its own for each rule that the search found."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from wugsmith.engine.analysis.case_runs import RecordedRun
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Rule
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.names import Names, letters
from wugsmith.learner.common.process_names import named
from wugsmith.learner.common.sound_changes import sound_changes
from wugsmith.learner.solve.writing.draft import Draft
from wugsmith.learner.solve.writing.forms import Form, cases_of, confirmed
from wugsmith.learner.solve.writing.layout import laid_out

Seen: TypeAlias = list[tuple[Word, Word]]  # words before and after a rule
_MOST_WORDS = 1000  # that are read to name a rule


def with_names(draft: Draft, forms: Sequence[Form]) -> Draft:
    """A found rule is dropped if it has no part in any form that comes out right."""
    engine, rules = Engine(laid_out(draft)), draft.found
    seen = _work(RecordedRun(engine, cases_of(draft, forms)), forms, rules)
    accent_is_stress = _accent_is_stress(engine.inventory, forms)
    wishes = [named(engine, rule, words, accent_is_stress) for rule, words in zip(rules, seen, strict=True)]
    segments = [_only_segment(words) for words in seen]
    namesakes, twins = Counter(wishes), Counter(zip(wishes, segments, strict=True))
    names = Names(draft.own.marks)
    for rule, words, wish, segment in zip(rules, seen, wishes, segments, strict=True):
        tells_apart = segment and namesakes[wish] > twins[wish, segment] and segment not in wish.split("-")
        name = f"{segment}-{wish}" if tells_apart else wish
        draft = draft.with_rule(rule, replace(rule, name=names.new(rule.name or name)) if words else None)
    return draft


def _work(run: RecordedRun, forms: Sequence[Form], rules: Sequence[Rule]) -> list[Seen]:
    """What each rule does in the forms that come out right."""
    engine, events = run.engine, run.record.events
    helps = events.changed & np.array(confirmed(run, forms), bool)[run.readings.word[events.reading]]
    work = []
    for rule in rules:
        rows = np.flatnonzero(helps & (events.position == engine.grammar.position(rule)))[:_MOST_WORDS]
        before, after = engine.segments(events.before.take(rows)), engine.segments(events.after.take(rows))
        work.append(list(zip(before, after, strict=True)))
    return work


def _only_segment(seen: Seen) -> str:
    """The one segment that a rule changes or inserts, as in `e-raising`; or the empty text."""
    segments = {change.old or change.new for word, result in seen for change in sound_changes(word, result)}
    return letters(segments.pop()) if len(segments) == 1 else ""


def _accent_is_stress(inventory: Inventory, forms: Sequence[Form]) -> bool:
    """Whether the table has one kind of accent, and has it just once in each word of several syllables."""
    pitches: set[int] = set()
    for form in forms:
        accents = [pitch for segment in form.word if (pitch := inventory.identity(segment).pitch)]
        if len(accents) != 1 and sum(map(inventory.is_vowel, form.word)) > 1:
            return False
        pitches.update(accents)
    return len(pitches) == 1
