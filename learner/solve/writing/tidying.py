"""The found rules as a linguist would state them: named, with a direction, and with nothing that does no work."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from wugsmith.engine.analysis.case_runs import RecordedRun
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Rule
from wugsmith.learner.common.names import Names
from wugsmith.learner.common.process_names import HARMONY, Side, contexts, named
from wugsmith.learner.solve.writing.draft import Draft
from wugsmith.learner.solve.writing.forms import Form, cases_of, derived
from wugsmith.learner.solve.writing.layout import laid_out

_MOST_WORDS = 1000  # that are read to name a rule


def with_names(draft: Draft, forms: Sequence[Form]) -> Draft:
    """A found rule that changes no form is dropped."""
    engine = Engine(laid_out(draft))
    events = RecordedRun(engine, cases_of(draft, forms)).record.events
    names = Names(draft.own.marks)
    for rule in draft.found:
        rows = np.flatnonzero(events.changed & (events.position == engine.grammar.position(rule)))[:_MOST_WORDS]
        seen = zip(engine.segments(events.before.take(rows)), engine.segments(events.after.take(rows)), strict=True)
        name = names.new(rule.name or named(engine, rule, seen)) if len(rows) else ""
        draft = draft.with_rule(rule, replace(rule, name=name) if name else None)
    return draft


def with_directions(draft: Draft, forms: Sequence[Form]) -> Draft:
    """Each rule that repeats is stated in the plainest way that loses no form."""
    repeating = [rule for rule in draft.found if rule.repeat]
    right = derived(draft, forms) if repeating else set()
    for rule in repeating:
        trials = (draft.with_rule(rule, plainer) for plainer in _plainer(rule))
        draft = next((trial for trial in trials if derived(trial, forms) >= right), draft)
    return draft


def _plainer(rule: Rule) -> Iterator[Rule]:
    """A harmony keeps its direction even where the words are too short to need it."""
    once = replace(rule, repeat=False)
    directed = [replace(once, sites="ltr"), replace(once, sites="rtl")]
    if not contexts(rule, Side.LEFT):
        directed.reverse()
    yield from [*directed, once] if HARMONY in rule.name else [once, *directed]
