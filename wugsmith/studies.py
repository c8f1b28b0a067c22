"""Measure grammars, scorers and learners against data."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar
from wugsmith.experiments.evaluation.summary import Evaluation
from wugsmith.experiments.wugs.scoring import Weights
from wugsmith.files import GrammarLike, load
from wugsmith.learner.common.corpus import Progress
from wugsmith.learner.registry import DEFAULT_LEARNER
from wugsmith.tables.columns import Columns
from wugsmith.tables.files import FilePath
from wugsmith.tables.pairs import read_pairs
from wugsmith.tables.reader import read_table


def evaluate(
    grammar: GrammarLike | Sequence[GrammarLike] | Mapping[str, GrammarLike] | None,
    table: Any,
    *,
    scorer: str | Sequence[str] = (),
    cell: str | None = None,
    weights: Weights = None,
    fit: bool = False,
    learner: str | Sequence[str] = (),
    folds: int = 10,
    inventory: FilePath | None = None,
    seed: int = 0,
    columns: Columns = None,
    encoding: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Evaluation:
    """A grammar's accuracy on a table; or, if that has a `rating` or `production` column, its fit to people.

    Several grammars or scorers stand side by side. With no grammar, each `learner` is cross-validated, under those
    of `options` that it has. The result is the summary; its `tables` hold `wrong`, `worst`, `weights` and so on.
    """
    grammars, scorers, learners = _named(grammar), _listed(scorer), _listed(learner)
    if grammars and (learners or options or inventory):
        hint = "Give a grammar to test it, or learners and their options to cross-validate them."
        raise WugsmithError(
            f"a grammar takes no {next(iter(options), 'learner' if learners else 'inventory')}", hint=hint
        )
    source = read_table(table, columns, encoding)
    rated = "rating" in source or "production" in source
    if not rated and (scorers or fit or weights is not None):
        source.index("rating")
    if rated and not grammars:
        raise WugsmithError("ratings test a grammar, and none was given", hint="Learn one from real words first.")
    if rated:
        from wugsmith.experiments.evaluation.ratings import fit_to_people

        if not len(source):
            raise WugsmithError(f"{source.source} has no rated forms", hint="Give a row to each form and its rating.")
        source.check_words("form")
        return fit_to_people(grammars, source, scorers, cell, weights, fit, seed)
    from wugsmith.experiments.evaluation.accuracy import accuracy, cross_validation

    pairs = read_pairs(source, columns, encoding)
    if grammars:
        return accuracy(grammars, pairs, cell)
    learners = learners or [DEFAULT_LEARNER]
    return cross_validation(learners, pairs, folds, seed, inventory, options, progress or (lambda share: None))


def _listed(names: str | Sequence[str]) -> list[str]:
    return [name.strip() for text in ([names] if isinstance(names, str) else names) for name in text.split(",")]


def _named(given: GrammarLike | Sequence[GrammarLike] | Mapping[str, GrammarLike] | None) -> dict[str, Grammar]:
    if isinstance(given, Mapping):
        return {name: load(one) for name, one in given.items()}
    named: dict[str, Grammar] = {}
    for number, one in enumerate([given] if isinstance(given, Grammar | str | os.PathLike) else given or (), 1):
        name = (os.path.basename(one.source) or "grammar") if isinstance(one, Grammar) else os.fspath(one)
        named[f"{name} {number}" if name in named else name] = load(one)
    return named
