"""The table of the rules that feed, bleed and pre-empt each other."""

from collections.abc import Sequence
from dataclasses import dataclass

from wugsmith.dsl.printer import Printer
from wugsmith.engine.analysis.case_runs import Run
from wugsmith.engine.analysis.cases import Case, Paradigm, at_most, budget, entry_words, in_cells, tested_words
from wugsmith.engine.analysis.made_up_words import made_up
from wugsmith.engine.analysis.ordering.crucial import Ordering
from wugsmith.engine.analysis.ordering.crucial import orderings as find_orderings
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar
from wugsmith.engine.sounds.symbols import UnknownSymbol
from wugsmith.experiments.analyses.answers import Answers
from wugsmith.tables.results import Value

BUDGET_DIVISOR = 8  # each word meets each rule many times, so fewer are tried than in the other analyses
FEWEST_DERIVATIONS = 2000
HEADER = ["earlier", "later", "relation", "crucial", "word", "output", "if reversed"]


@dataclass(frozen=True, repr=False)
class Orderings(Answers):
    pairs: Sequence[Ordering] = ()


def order_cases(grammar: Grammar, given: Sequence[Case], exhaustive: bool = False) -> Orderings:
    notes = []
    marked = entry_words(entry for entry in grammar.entries if entry.marks or entry.stems)
    stems = list(dict.fromkeys([*marked, *given, *entry_words(grammar.entries), *tested_words(grammar)]))
    if not given and not grammar.entries:
        stems += made_up(grammar)
        notes.append("The grammar has no lexicon, so words were made up from its rules.")
    most = None if exhaustive else max(budget(grammar) // BUDGET_DIVISOR, FEWEST_DERIVATIONS)
    cases, complete = at_most(in_cells(stems, Paradigm(grammar).cells), most)
    if not complete:
        notes.append(
            f"Only {len(cases):,} derivations were tried, the marked entries first; `check --order --all` tries all."
        )
    notes += _unread_entries(grammar)
    pairs, printer = find_orderings(grammar, cases), Printer(grammar)
    return Orderings(HEADER, [_row(pair, printer) for pair in pairs], notes, pairs)


def _unread_entries(grammar: Grammar) -> list[str]:
    """A spelt stem is read only when it is derived, so a grammar loads with one that can't be."""
    faults = Run(Engine.of(grammar), entry_words(grammar.entries)).faults if grammar.reads_spelling else {}
    unread = [fault for fault in faults.values() if isinstance(fault, UnknownSymbol)]
    return [f"Left out, with any like it: {fault}" for fault in unread[:1]]


def _row(pair: Ordering, printer: Printer) -> list[Value]:
    earlier, later = (rule.name or printer.rule(rule) for rule in (pair.earlier, pair.later))
    return [earlier, later, pair.relation, "yes" if pair.crucial else "no", str(pair.case), pair.output, pair.otherwise]
