"""Grammars and rules as text for `print`, and as HTML for Jupyter."""

from wugsmith.dsl.export.html import grammar_html, rule_html
from wugsmith.dsl.printer import Printer, print_grammar
from wugsmith.engine.grammar import Grammar, Rule


def text(shown: Grammar | Rule) -> str:
    return print_grammar(shown) if isinstance(shown, Grammar) else Printer(Grammar()).statement(shown)


def brief(shown: Grammar | Rule) -> str:
    return repr(shown) if isinstance(shown, Grammar) else text(shown)


def html(shown: Grammar | Rule) -> str:
    return grammar_html(shown) if isinstance(shown, Grammar) else rule_html(shown)
