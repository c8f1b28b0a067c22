"""A rule that the search lets repeat, as a linguist would state it: in one direction, or once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wugsmith.engine.grammar import Rule
from wugsmith.learner.common.process_names import HARMONY
from wugsmith.learner.common.sides import Side, contexts
from wugsmith.learner.solve.writing.draft import Draft
from wugsmith.learner.solve.writing.forms import Form, derived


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
