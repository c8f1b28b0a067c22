"""The islands of reliability in a grammar."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from wugsmith.dsl.printer import Printer
from wugsmith.dsl.reader import read_grammar
from wugsmith.engine.cells import cell_faults
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import Place, WugsmithError, did_you_mean
from wugsmith.engine.grammar import ClassDeclaration, Grammar, InventoryDeclaration, Rule, SegmentDeclaration, in_force
from wugsmith.engine.grammar import confidence as confidence_of
from wugsmith.experiments.corpus import read_corpus, to_stderr
from wugsmith.files import GrammarLike, load
from wugsmith.learner.albright_hayes.islands import Group, Tally, groups
from wugsmith.learner.albright_hayes.options import check_level
from wugsmith.learner.common.examples import read_examples
from wugsmith.tables.columns import Columns
from wugsmith.tables.results import Results, Value

HEADER = ("change", "rule", "hits", "scope", "reliability", "confidence", "context_free", "support", "exceptions")


def islands(
    grammar: GrammarLike,
    *,
    change: str | None = None,
    stem: str | None = None,
    top: int | None = None,
    data: Any = None,
    rules: Sequence[str] = (),
    confidence: float = 0.75,
    columns: Columns = None,
    encoding: str | None = None,
    tell: Callable[[str], None] = to_stderr,
) -> Results:
    """The rules of a `@best` block whose confidence is above their change's context-free rate, best first.

    `change` keeps one change, `stem` the rules that match it, and `top` each change's best few. The counts are the
    file's own. With `data`, a table of pairs, they are taken afresh, with a lower limit at the level `confidence`;
    and then `rules` may name rules of your own to count instead, islands or not.
    """
    grammar = load(grammar)
    check_level("confidence", confidence)
    if rules and data is None:
        raise WugsmithError("there are no pairs to count these rules on", hint="Name a table with --data.")
    engine, printer = Engine.of(grammar), Printer(grammar)
    own = [_read_rule(text, grammar) for text in ([rules] if isinstance(rules, str) else rules)]
    blocks = [(block, own or written) for block, written in grammar.blocks if block.mode == "best"]
    if not blocks:
        hint = "Learn one with `wugsmith learn TABLE --learner albright-hayes`."
        raise WugsmithError(f"{grammar.source or 'the grammar'} has no @best block, and so no islands", hint=hint)
    found = [group for block, written in blocks for group in groups(block, written, engine.inventory)]
    found = found if change is None else _of_change(found, change, printer)
    if data is not None:
        pairs = read_corpus(data, None, columns, encoding, given=[grammar], tell=tell).pairs
        refused = cell_faults(grammar, (pair.cell for pair in pairs))
        for pair in pairs:
            if pair.cell in refused:
                raise refused[pair.cell].placed(pair.place)
        tallies = {id(block): Tally(grammar, block, pairs, confidence) for block, _ in blocks}
        found = [tallies[id(group.block)].recounted(group) for group in found]
    word = None if stem is None else engine.read(engine.split([stem]))
    rows: list[list[Value]] = []
    for group in found:
        rate = _reliability(max(group.rules, key=lambda rule: _counts(rule)[1]))
        chosen = [
            rule
            for rule in sorted(filter(in_force, group.rules), key=confidence_of, reverse=True)
            if (own or confidence_of(rule) > rate) and (word is None or engine.matches(rule, word)[0])
        ]
        cell = "|".join(group.block.scope.cells + group.block.scope.tags)
        rows += ([cell, *_described(group, rule, rate, printer)] for rule in chosen[:top])
    start = 0 if any(any(block.scope) for block, _ in blocks) else 1
    return Results(("cell", *HEADER)[start:], [row[start:] for row in rows])


def _described(group: Group, rule: Rule, rate: float, printer: Printer) -> Iterator[Value]:
    yield from (printer.rule(group.change), printer.rule(rule), *_counts(rule))
    yield from (_reliability(rule), confidence_of(rule), rate)
    yield from map(", ".join, read_examples(rule.comment))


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
