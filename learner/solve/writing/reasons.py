"""The comments of an answer key, from the derivations of the forms that the rules get right."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from wugsmith.engine.analysis.case_runs import RecordedRun
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Entry, Rule
from wugsmith.engine.wording import counted
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.examples import MORE
from wugsmith.learner.solve.writing.alternations import Evidence
from wugsmith.learner.solve.writing.draft import Draft
from wugsmith.learner.solve.writing.forms import Form, cases_of
from wugsmith.learner.solve.writing.histories import Morpheme, histories
from wugsmith.learner.solve.writing.layout import Explanations
from wugsmith.learner.solve.writing.opposites import Opposite
from wugsmith.learner.solve.writing.orders import crucial_orders
from wugsmith.learner.solve.writing.spelling import Spell
from wugsmith.learner.solve.writing.undecided import rival_affixes, rival_stems

_Line = TypeVar("_Line", Rule, Entry)
_RIVALS_SHOWN = 3  # beside an entry or an affix


def explained(
    engine: Engine, draft: Draft, forms: Sequence[Form], rivals: Sequence[Sequence[Word]]
) -> tuple[Draft, Explanations]:
    """The draft with a comment beside each line that needs one, and the comments that have lines of their own."""
    evidence = Evidence(engine.inventory, histories(RecordedRun(engine, cases_of(draft, forms)), forms))
    stems, affixes = rival_stems(engine, draft, forms, rivals), rival_affixes(engine, draft, evidence)
    undecided = {Morpheme("stem", row, stem) for row, others in stems.items() for stem in others}.union(
        *affixes.values()
    )
    orders = crucial_orders(engine, draft, evidence.histories)
    arguments = {}
    for rule in draft.found:
        example, arguments[rule.name] = _case_for(engine, draft.spell, rule, evidence, undecided)
        draft = draft.with_rule(rule, replace(rule, comment=example))
    others_of_affix = {affix.number: [one.text(draft.spell) for one in others] for affix, others in affixes.items()}
    draft = replace(
        draft,
        affixes=tuple(_open(rule, others_of_affix.get(_position(engine, rule), ())) for rule in draft.affixes),
        entries=tuple(
            _open(entry, [f"/{draft.spell(stem)}/" for stem in stems.get(row, ())])
            for row, entry in enumerate(draft.entries)
        ),
    )
    return draft, Explanations(
        affixes=_undecided_count(sum(bool(rule.comment) for rule in draft.affixes), "affix", "affixes"),
        rules=arguments,
        orders=orders,
        lexicon=[*_undecided_count(len(stems), "stem", "stems"), *_exception_count(draft)],
    )


def _undecided_count(count: int, noun: str, plural: str) -> list[str]:
    if not count:
        return []
    return [f'The data leave {counted(count, noun, plural)} undecided: what follows "or" gives the same forms.']


def _exception_count(draft: Draft) -> Iterator[str]:
    entries = [draft.entries[row] for row in draft.new_rows]
    if marked := sum(bool(entry.marks) for entry in entries):
        yield f"Exceptions, marked with the rule that they skip: {counted(marked, 'stem')}."
    if listed := sum(len(entry.listed) for entry in entries):
        yield f"Not derived by the rules, and so listed: {counted(listed, 'form')}."


def _case_for(
    engine: Engine, spell: Spell, rule: Rule, evidence: Evidence, undecided: Container[Morpheme]
) -> tuple[str, list[str]]:
    """The forms that show a rule; and the argument for its direction, where an underlying form turns on that."""
    position = _position(engine, rule)
    alternations = evidence.alternations(position)
    if not alternations:
        history = evidence.undergoer(position)
        return f"/{history.underlying(spell)}/: {history.form.text}" if history else "", []
    decided = [one for one in alternations if one.opposite.word and one.opposite not in undecided]
    if not decided or len(rule.target) > 1:
        return alternations[0].text(spell), []
    alternation, argument = Opposite(engine, position, evidence, spell).argument(decided)
    return alternation.text(spell), [argument]


def _position(engine: Engine, rule: Rule) -> int:
    position = engine.grammar.position(rule)
    assert position is not None
    return position


def _open(line: _Line, rivals: Sequence[str]) -> _Line:
    """With the other underlying forms that would do, after any gloss."""
    if not rivals:
        return line
    shown = [*rivals[:_RIVALS_SHOWN], MORE] if len(rivals) > _RIVALS_SHOWN else rivals
    return replace(line, comment="; ".join(filter(None, [line.comment, f"or {', '.join(shown)}"])))
