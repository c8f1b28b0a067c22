"""The islands of reliability in a grammar."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from wugsmith.dsl.printer import Printer
from wugsmith.dsl.reader import read_grammar
from wugsmith.engine.cells import cell_faults
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import Place, WugsmithError, did_you_mean
from wugsmith.engine.grammar import ClassDeclaration, Grammar, InventoryDeclaration, Rule, SegmentDeclaration, in_force
from wugsmith.engine.grammar import confidence as confidence_of
from wugsmith.experiments.corpus import read_corpus
from wugsmith.experiments.notes import Tell, unheard
from wugsmith.learner.albright_hayes.islands import Group, Tally, groups
from wugsmith.learner.common.examples import read_examples
from wugsmith.tables.columns import Columns
from wugsmith.tables.requests import raise_first
from wugsmith.tables.results import Results, Value

HEADER = ("change", "rule", "hits", "scope", "reliability", "confidence", "context_free", "support", "exceptions")


class Recount(NamedTuple):
    """Pairs to count the rules on afresh, and the level of their lower confidence limit."""

    table: Any
    level: float
    columns: Columns = None
    encoding: str | None = None
    tell: Tell = unheard


def find_islands(
    grammar: Grammar,
    rules: Sequence[str],
    recount: Recount | None,
    change: str | None = None,
    stem: str | None = None,
    top: int | None = None,
) -> Results:
    """The grammar's islands; or, if the user gives `rules`, those rules, whether they are islands or not."""
    engine, printer = Engine.of(grammar), Printer(grammar)
    asked = [_read_rule(text, grammar) for text in rules]
    blocks = [(block, asked or written) for block, written in grammar.blocks if block.mode == "best"]
    if not blocks:
        hint = "Learn one with `wugsmith learn TABLE --learner albright-hayes`."
        raise WugsmithError(f"{grammar.source or 'the grammar'} has no @best block, and so no islands", hint=hint)
    found = [group for block, its_rules in blocks for group in groups(block, its_rules, engine.inventory)]
    if change is not None:
        found = _of_change(found, change, printer)
    if recount:
        found = _recounted(grammar, found, recount)
    word = None if stem is None else engine.read(engine.split([stem]))
    scoped = any(any(block.scope) for block, _ in blocks)
    rows: list[list[Value]] = []
    for group in found:
        context_free = _reliability(max(group.rules, key=_scope))
        chosen = sorted(filter(in_force, group.rules), key=confidence_of, reverse=True)
        if not asked:
            chosen = [rule for rule in chosen if confidence_of(rule) > context_free]
        if word is not None:
            chosen = [rule for rule in chosen if engine.matches(rule, word).any()]
        cell = ["|".join(group.block.scope.cells + group.block.scope.tags)] if scoped else []
        rows += ([*cell, *_described(group, rule, context_free, printer)] for rule in chosen[:top])
    return Results(("cell", *HEADER) if scoped else HEADER, rows)


def _recounted(grammar: Grammar, found: list[Group], recount: Recount) -> list[Group]:
    pairs = read_corpus(
        recount.table, None, recount.columns, recount.encoding, given=[grammar], tell=recount.tell
    ).pairs
    refused = cell_faults(grammar, (pair.cell for pair in pairs))
    raise_first(refused[pair.cell].placed(pair.place) for pair in pairs if pair.cell in refused)
    blocks = {id(group.block): group.block for group in found}
    tallies = {identity: Tally(grammar, block, pairs, recount.level) for identity, block in blocks.items()}
    return [tallies[id(group.block)].recounted(group) for group in found]


def _described(group: Group, rule: Rule, context_free: float, printer: Printer) -> list[Value]:
    support, exceptions = map(", ".join, read_examples(rule.comment))
    figures = (*_counts(rule), _reliability(rule), confidence_of(rule), context_free)
    return [printer.rule(group.change), printer.rule(rule), *figures, support, exceptions]


def _scope(rule: Rule) -> int:
    _, scope = _counts(rule)
    return scope


def _counts(rule: Rule) -> tuple[int, int]:
    if rule.hits is None:
        raise WugsmithError("this rule has no @hits", rule.place, "Add them, or count every rule with --data TABLE.")
    return rule.hits


def _reliability(rule: Rule) -> float:
    hits, scope = _counts(rule)
    return hits / scope if scope else 0.0


def _of_change(found: list[Group], change: str, printer: Printer) -> list[Group]:
    def plain(text: str) -> str:
        """Without spaces, context or `[o, -stress]`."""
        return re.sub(r"\[(\w+),-stress]", r"\1", "".join(text.partition("/")[0].replace("→", "->").split()))

    names = [printer.rule(group.change) for group in found]
    chosen = [group for group, name in zip(found, names, strict=True) if plain(name) == plain(change)]
    if not chosen:
        hint = did_you_mean(change, names, f"The commonest are: {'; '.join(list(dict.fromkeys(names))[:5])}")
        raise WugsmithError(f"the grammar has no change {change}", hint=hint)
    return chosen


def _read_rule(text: str, grammar: Grammar) -> Rule:
    """One rule, under the grammar's segments and classes. They follow it, so that an error is on line 1."""
    lines = [*grammar.every(InventoryDeclaration), *grammar.every(SegmentDeclaration), *grammar.every(ClassDeclaration)]
    rules = read_grammar("\n".join([text, *map(Printer(grammar).statement, lines)]), "<rule>").rules
    if len(rules) != 1:
        raise WugsmithError("this is not one rule", Place("<rule>", text=text), "Write one, such as -d / [+nasal] _")
    return rules[0]
