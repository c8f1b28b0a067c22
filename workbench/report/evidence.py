"""What the user's tables add to a report: words, attested forms and ratings."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wugsmith.engine.analysis.cases import Case
from wugsmith.engine.analysis.runs import as_entries
from wugsmith.engine.cells import check_cell
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar
from wugsmith.experiments.evaluation.ratings import Experiment
from wugsmith.experiments.evaluation.summary import Evaluation
from wugsmith.experiments.wugs.scoring import score_forms
from wugsmith.learner.scoring.candidates import Settings
from wugsmith.learner.scoring.scorers import choose_scorer
from wugsmith.studies import evaluate
from wugsmith.tables.columns import Columns
from wugsmith.tables.pairs import read_pairs
from wugsmith.tables.reader import read_table
from wugsmith.workbench.report.drawing import Point


class Rated(NamedTuple):
    source: str
    scorer: str
    points: list[Point]  # a score against a mean rating
    fit: Evaluation


@dataclass
class Evidence:
    sources: list[str] = field(default_factory=list)
    words: list[Case] = field(default_factory=list)
    accuracies: list[tuple[str, Evaluation]] = field(default_factory=list)
    ratings: list[Rated] = field(default_factory=list)
    faults: list[WugsmithError] = field(default_factory=list)


def read_evidence(
    grammar: Grammar,
    tables: Sequence[Any],
    scorer: str | None,
    cell: str | None,
    columns: Columns,
    encoding: str | None,
) -> Evidence:
    if cell:
        check_cell(grammar, cell)
    evidence, engine, scorer = Evidence(), Engine.of(grammar), choose_scorer(grammar, scorer)
    for table in (read_table(one, columns, encoding) for one in tables):
        evidence.sources.append(table.source)
        if "rating" in table:
            experiment = Experiment(table)
            items, fit = experiment.items, evaluate(grammar, table, scorer=scorer, cell=cell)
            scored = score_forms(engine, items, cell, scorer, Settings(), {})
            described = zip(items.words("stem"), items.words("form"), items.optional("class"), strict=True)
            points = [
                Point(one.score, rating, f"{stem} → {form}", kind or "")
                for (_, one), rating, (stem, form, kind) in zip(
                    scored, experiment.mean("rating").tolist(), described, strict=True
                )
                if one and rating == rating
            ]
            evidence.ratings.append(Rated(table.source, scorer, points, fit))
            evidence.faults += fit.faults
            continue
        is_paradigm = any(name in table for name in grammar.cells)
        if "form" in table or "stem" not in table or is_paradigm:
            table = read_pairs(table, columns, encoding)
            accuracy = evaluate(grammar, table, cell=cell)
            evidence.accuracies.append((table.source, accuracy))
            evidence.faults += accuracy.faults
        stems = [stem.replace("\n", " ") for stem in table.words("stem")]
        cells = [own or cell for own in table.optional("cell")]
        faults = engine.apply(stems, table.optional("lemma"), cells).faults
        evidence.faults += [table.locate(fault, row, "stem") for row, fault in faults.items()]
        cases = map(Case.typed, stems, table.optional("lemma"), cells)
        evidence.words += [case for row, case in enumerate(cases) if case.stem and row not in faults]
    evidence.words = as_entries(engine, evidence.words)
    return evidence
