"""Derivations as a textbook's table: a column a word, and a row a rule."""

from collections.abc import Sequence
from dataclasses import dataclass

from wugsmith.dsl.printer import Printer
from wugsmith.engine.grammar import Grammar, run_order
from wugsmith.engine.trace import Derivation
from wugsmith.tables.results import Results

MOST_RULES = 40  # a longer table leaves out the rules that match no word


@dataclass(frozen=True, repr=False)
class Trace(Results):
    """The table, and the derivations behind it."""

    derivations: Sequence[Derivation] = ()

    def __repr__(self) -> str:
        return "\n".join(self.aligned())

    def _repr_html_(self) -> str:
        from wugsmith.dsl.export.html import styled, table_html

        return styled(table_html(self, "derivation"))


def derivation_table(grammar: Grammar, derivations: Sequence[Derivation]) -> Trace:
    turns = [{id(step.rule): step for step in derivation.steps} for derivation in derivations]
    order = (rule for block, rules in grammar.blocks for rule in run_order(block, rules))
    rules = [rule for rule in order if any(id(rule) in steps for steps in turns)]
    shown = [
        rule
        for rule in rules
        if len(rules) <= MOST_RULES
        or any(id(rule) in steps and steps[id(rule)].status != "no match" for steps in turns)
    ]
    printer = Printer(grammar)
    rows = [["underlying", *(f"/{one.underlying}/" for one in derivations)]]
    if any(one.marks for one in derivations):
        rows.append(["marks", *(f"[{', '.join(one.marks)}]" if one.marks else "" for one in derivations)])
    if any(one.listed for one in derivations):
        rows.append(["listed form", *(" ~ ".join(one.surface) if one.listed else "—" for one in derivations)])
    for rule in shown:
        results = (steps[id(rule)].result if id(rule) in steps else "" for steps in turns)
        rows.append([rule.name or printer.rule(rule), *results])
    if len(shown) < len(rules):
        rows.append([f"{len(rules) - len(shown):,} other rules", *("—" for _ in derivations)])
    rows.append(["surface", *(" ~ ".join(f"[{form}]" for form in one.surface) for one in derivations)])
    headings = (
        " ".join(filter(None, [one.entry.lemma if one.entry else one.underlying, one.cell])) for one in derivations
    )
    return Trace(["", *headings], rows, derivations)
