"""The orders of rules that are crucial, each with the wrong form that the other order gives."""

from collections.abc import Sequence

from wugsmith.engine.analysis.ordering.crucial import Ordering, orderings
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Rule
from wugsmith.learner.solve.writing.draft import Draft
from wugsmith.learner.solve.writing.forms import cases_of
from wugsmith.learner.solve.writing.histories import History
from wugsmith.learner.solve.writing.spelling import Spell

_RELATIONS = {
    "feeding": ", which it feeds",
    "bleeding": ", which it bleeds",
    "counterfeeding": ", which counterfeeds it",
    "counterbleeding": ", which counterbleeds it",
}


def crucial_orders(engine: Engine, draft: Draft, histories: Sequence[History]) -> list[str]:
    """A sentence for each pair that has a found rule in it, under a heading."""
    changed = [history for history in histories if history.steps]
    if len(draft.rules) < 2 or not draft.found or not changed:
        return []
    by_case = dict(zip(cases_of(draft, [history.form for history in changed]), changed, strict=True))
    found = set(map(id, draft.found))
    sentences: dict[tuple[int, int], str] = {}
    for ordering in sorted(orderings(engine.grammar, list(by_case)), key=lambda one: _rank(engine, one)):
        pair = id(ordering.earlier), id(ordering.later)
        is_phonology = not ordering.earlier.affix and not ordering.later.affix
        if ordering.otherwise is not None and is_phonology and found.intersection(pair):
            sentences.setdefault(pair, _sentence(draft.spell, ordering, by_case[ordering.case]))
    if not sentences:
        return ["No two rules are crucially ordered in these data."] if len(found) == len(draft.rules) else []
    return ["Crucial orders, each with the *form that the other order would give:", *sentences.values()]


def _rank(engine: Engine, ordering: Ordering) -> tuple[int, int, int]:
    """In the order of the rules. Of several relations between one pair, the first in `_RELATIONS` is told."""
    earlier, later = (engine.grammar.position(rule) or 0 for rule in (ordering.earlier, ordering.later))
    return earlier, later, [*_RELATIONS, ordering.relation].index(ordering.relation)


def _sentence(spell: Spell, ordering: Ordering, history: History) -> str:
    order = f"{_name(ordering.earlier)} before {_name(ordering.later)}{_RELATIONS.get(ordering.relation, '')}"
    wrong = "no form" if ordering.otherwise == "(no output)" else f"*{ordering.otherwise}"
    return f"- {order}: /{history.underlying(spell)}/ gives {history.form.text}, not {wrong}."


def _name(rule: Rule) -> str:
    return rule.name or "an unnamed rule"
