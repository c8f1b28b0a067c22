"""The chosen contexts of each change, as rules with their counts and their example words."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from wugsmith.engine.grammar import Block, Rule, Scope, Statement
from wugsmith.learner.albright_hayes.selection import Choice, Evidence
from wugsmith.learner.albright_hayes.sites import Sites
from wugsmith.learner.common.changes import Change
from wugsmith.learner.common.examples import write_examples
from wugsmith.learner.common.generalisation import Context, environment
from wugsmith.learner.common.natural_classes import NaturalClasses


class Paragraph(NamedTuple):
    """The rules of one change, and how many pairs attest it."""

    pairs: int
    rules: list[Rule]


def paragraph(
    sites: Sites, change: Change, evidence: Evidence, chosen: Sequence[Choice], classes: NaturalClasses, examples: int
) -> Paragraph:
    """A change's rules, best first. If none is context-free, one that never applies gives the context-free rate."""
    template = sites.templates[change]

    def counted(context: Context, confidence: float | None = None) -> Rule:
        covered = sites.covered(context)
        hits = sites.words(covered & evidence.right)
        misses = sites.words(covered) & ~hits
        return template.rule(
            environment(context, classes),
            confidence=confidence,
            hits=(round(sites.count(hits)), round(sites.count(covered))),
            comment=write_examples(sites.lemmas(hits, examples + 1), sites.lemmas(misses, examples + 1), examples),
        )

    rules = [counted(choice.context, choice.confidence) for choice in chosen]
    rules.sort(key=_merit, reverse=True)
    if all(choice.context != template.anywhere for choice in chosen):
        rules.append(replace(counted(template.anywhere), exists=0, comment="the context-free rate"))
    return Paragraph(len(sites.microrules[change]), rules)


def block(cell: str | None, paragraphs: Sequence[Paragraph]) -> list[Statement]:
    """One cell's block, with the commonest change first."""
    lines: list[Statement] = [Block("", "best", Scope((cell,))) if cell else Block("morphology", "best")]
    for number, (_, (first, *rest)) in enumerate(sorted(paragraphs, key=lambda change: -change.pairs)):
        lines += [replace(first, gap=number > 0), *rest]
    return lines


def _merit(rule: Rule) -> tuple[float, float]:
    _, scope = rule.hits or (0, 0)
    return rule.confidence or 0, scope
