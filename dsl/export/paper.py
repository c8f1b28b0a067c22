"""A grammar's rules, derivations, paradigms and glossed examples for a paper in LaTeX."""

import os
from functools import partial

from wugsmith.dsl.export import latex as tex
from wugsmith.dsl.export.choice import (
    Choice,
    chosen_cases,
    chosen_paradigms,
    chosen_rules,
    derivations_in_print,
    sections,
)
from wugsmith.dsl.export.figures import figures
from wugsmith.dsl.export.interlinear import glossed_examples
from wugsmith.dsl.export.interlinear_latex import GlossPackage, examples_latex, gloss_package, loading
from wugsmith.dsl.printer import Printer
from wugsmith.engine.analysis.cases import Case
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar

PARTS = ("rules", "derivations", "prosody", "paradigms", "glosses")


def paper(grammar: Grammar, choice: Choice, document: bool, gloss: str | None = None) -> str:
    """Naming a package for the glosses asks for them."""
    package = gloss_package(gloss)
    if gloss and "glosses" not in choice.parts:
        choice = choice._replace(parts=[*choice.parts, "glosses"])
    texts = sections(grammar, choice, PARTS, partial(_section, grammar, choice, package))
    packages = tex.PACKAGES + loading(package) if "glosses" in choice.parts else tex.PACKAGES
    if document:
        return tex.document(os.path.basename(grammar.source).removesuffix(".rules"), packages, texts)
    preamble = f"% For xelatex or lualatex, with a font that has the IPA, and {packages}"
    return "\n".join([preamble, *texts.values()])


def _section(grammar: Grammar, choice: Choice, package: GlossPackage, part: str) -> str:
    match part:
        case "rules":
            return tex.rules_latex(grammar, chosen_rules(grammar, choice))
        case "derivations":
            return _derivations(grammar, chosen_cases(grammar, choice))
        case "prosody":
            engine = Engine.of(grammar)
            typed = chosen_cases(grammar, choice)
            cases = [Case.typed(case.stem, case.lemma, case.cell, engine.only_tags) for case in typed]
            return tex.figures_latex(figures(engine, cases))
        case "paradigms":
            return tex.table_latex(chosen_paradigms(grammar, choice))
        case _:
            return examples_latex(grammar, glossed_examples(grammar, chosen_cases(grammar, choice)), package)


def _derivations(grammar: Grammar, cases: list[Case]) -> str:
    if not cases:
        return ""
    head, lines = derivations_in_print(grammar, cases)
    rules = {line.label: grammar.schedule[line.position].rule for line in lines if line.position is not None}
    printer = Printer(grammar)
    labels = {label: tex.rule_latex(printer, rule) for label, rule in rules.items() if not rule.name}
    return tex.derivations_latex(head, lines, labels)
