"""A solution in a few lines: what tells it from the best one."""

from dataclasses import replace

from wugsmith.dsl.printer import Printer
from wugsmith.engine.grammar import Entry, Grammar

_STEMS_SHOWN = 5


def summary(grammar: Grammar, best: Grammar) -> str:
    """The affixes and the rules, each on a line, and the entries that the best grammar lacks."""
    printer = Printer(grammar)
    affixes = _affixes(grammar)
    lines = _rules(grammar) or ["no rules"]
    if affixes and affixes != _affixes(best):
        lines.append(f"affixes: {', '.join(affixes)}")
    shared = set(map(_uncommented, best.entries))
    entries = [entry for entry in map(_uncommented, grammar.entries) if entry not in shared]
    shown = [" ".join(printer.statement(entry).split()) for entry in entries[:_STEMS_SHOWN]]
    if len(entries) > _STEMS_SHOWN:
        shown.append(f"and {len(entries) - _STEMS_SHOWN:,} more")
    if shown:
        lines.append(f"stems: {', '.join(shown)}")
    return "\n".join(lines)


def additions(grammar: Grammar, given: Grammar) -> list[str]:
    """A note on the rules and affixes that were added to the user's grammar, if any were."""
    printer, own = Printer(grammar), set(given.rules)
    added = [replace(rule, comment="") for rule in grammar.rules if rule not in own]
    lines = [f"  {' '.join(printer.statement(rule).split())}" for rule in added]
    return ["\n".join(["Added to your grammar:", *lines])] if lines else []


def _rules(grammar: Grammar) -> list[str]:
    printer = Printer(grammar)
    return [" ".join(printer.rule(rule).split()) for rule in grammar.rules if not rule.affix]


def _affixes(grammar: Grammar) -> list[str]:
    printer = Printer(grammar)
    return [
        f"{printer.change(rule)}-" if rule.affix == "prefix" else f"-{printer.change(rule)}"
        for rule in grammar.rules
        if rule.affix
    ]


def _uncommented(entry: Entry) -> Entry:
    return replace(entry, comment="")
