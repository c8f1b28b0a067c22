"""The experiments of Dunbar (2008). Each function gives some figures for one seed."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from wugsmith.engine.analysis.case_runs import read
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar, InventoryDeclaration
from wugsmith.experiments.evaluation.correlation import correlations, weak_class
from wugsmith.experiments.free_rider.children import free_rider
from wugsmith.experiments.replication.published import ERRORS, REGRESSION, Figures
from wugsmith.experiments.replication.verbs import TOKENS, Verbs, as_table
from wugsmith.experiments.simulation.responses import RESPONSES, Response
from wugsmith.experiments.simulation.watching import Record, Study, watch
from wugsmith.experiments.training import learn
from wugsmith.experiments.wugs.scoring import readable, wug
from wugsmith.learner.dunbar.learner import Learner
from wugsmith.learner.dunbar.options import DL, EL, ML, Basic, Naive
from wugsmith.learner.dunbar.writing import grammar_of
from wugsmith.studies import evaluate
from wugsmith.tables.reader import Table, read_table

PHONOLOGY = """inventory english
epenthesis: ∅ -> ə / {t, d} + _ d #
devoicing: d -> t / [-voice] + _ #
"""
EARLY = range(250, 15_000, 500)  # the middle of each stretch of the trials that Table 4.6 surveys
_CHAPTER_3: dict[str, Any] = {
    "epochs": 30,
    "change_prior": 0.1,
    "change_force": 0.005,
    "suffix_force": 0.005,
    "inclusion_force": 0.005,
}
_SMALL = {
    ("3.1", "basic on Mixed 2"): Basic(epochs=10),
    ("3.1", "basic on Mixed 5"): Basic(epochs=10),
    ("3.1", "naive on Mixed 5"): Naive(epochs=10),
    ("3.2", "ML on Mixed 2"): ML(**_CHAPTER_3),
    ("3.2", "ML on Mixed 5"): ML(**_CHAPTER_3),
    ("3.3", "ML on Mixed 6"): ML(**_CHAPTER_3),
    ("3.3", "DL on Mixed 6"): DL(**_CHAPTER_3, existence_force=0.001),
}


def regression() -> Figures:
    rows = free_rider(tell=lambda note: None)
    return {("2.1", str(row["classification"]), name): float(row[name] or 0) for row in rows for name in REGRESSION}


def small_sets(sets: dict[str, Study], seed: int, tables: Collection[str]) -> Figures:
    """Tables 3.1 to 3.3."""
    figures: Figures = {}
    for (table, row), options in _SMALL.items():
        if table in tables:
            study = sets[row.partition(" on ")[2]]
            child = Learner(study.corpus, replace(options, seed=seed))
            record = watch(child, study, [child.epoch * options.epochs])
            figures[table, row, "training"] = _percent_right(record, "weak", "strong")
            figures[table, row, "unseen"] = _percent_right(record, "unseen")
    return figures


def child_of_chapter_4(name: str, verbs: Verbs, seed: int) -> Learner:
    options = {"ML": ML(), "DL": DL(epochs=1), "EL": EL(phonology=read(PHONOLOGY))}[name]
    return Learner(verbs.large().corpus, replace(options, seed=seed, tokens=verbs.tokens))


def large_corpus(name: str, verbs: Verbs, ratings: Table | None, seed: int, tables: Collection[str]) -> Figures:
    """Tables 4.1 to 4.4 and 4.6, all from one child."""
    study, child = verbs.large(), child_of_chapter_4(name, verbs, seed)
    figures: Figures = {}
    if "4.6" in tables:
        early = watch(child, replace(study, unseen=()), [trials * child.epoch // TOKENS for trials in EARLY])
        for measure in ERRORS:
            kind, response = measure.split()
            if (shares := early.shares(kind, tokens=True)) is not None:
                figures["4.6", name, measure] = 100 * float(shares[:, RESPONSES.index(response)].mean())
    for epochs in sorted({1, child.options.epochs}) if {"4.1", "4.2", "4.3", "4.4"} & {*tables} else ():
        record, grammar = watch(child, study, [epochs * child.epoch]), grammar_of(child)
        row = f"{name}, {epochs} epoch{'s' * (epochs > 1)}"
        figures["4.2", row, "sampled"] = _percent_right(record, "unseen")
        figures["4.2", row, "likeliest"] = evaluate(grammar, as_table(study.unseen))["accuracy"][-1]
        if epochs == child.options.epochs:
            figures["4.1", name, "sampled"] = _percent_right(record, "weak", "strong")
            figures["4.1", name, "likeliest"] = evaluate(grammar, as_table(study.corpus.pairs))["accuracy"][-1]
            for measure, r in fit(wug(grammar, ratings, scorer="nsfc")["score"], ratings).items() if ratings else ():
                figures["4.4" if measure == "weak - strong" else "4.3", name, measure] = r
    return figures


def rival_models(verbs: Verbs, ratings: Table) -> Figures:
    """Table 4.5: the two models of Albright and Hayes (2003), which were trained on all the verbs."""
    pairs = as_table(verbs.corpus.pairs)
    scores = {
        scorer: wug(learn(pairs, learner, inventory="english", tell=lambda note: None), ratings, scorer=scorer)["score"]
        for learner, scorer in (("albright-hayes", "confidence"), ("compact", "analogy"))
    }
    rows = {"rules": scores["confidence"], "analogy": scores["analogy"]}
    figures: Figures = {("4.5", row, measure): r for row in rows for measure, r in fit(rows[row], ratings).items()}
    return figures | {
        ("4.5", row, "rescaled"): fit(_rescaled(rows[row], ratings), ratings)["weak - strong"] for row in rows
    }


def _rescaled(scores: list[float], ratings: Table) -> list[float]:
    """The published scores are on the scale of the ratings, by a line for each class. So ours are fitted likewise."""
    lines, classes = np.column_stack([np.ones(len(scores)), scores]), np.array(ratings.column("class"))
    fitted = np.array(ratings.numbers("rating"), float)
    for rows in (classes == name for name in set(classes)):
        fitted[rows] = lines[rows] @ np.linalg.lstsq(lines[rows], fitted[rows])[0]
    return [*fitted]


def read_ratings(source: Any, encoding: str | None) -> Table:
    """The rated forms; only the core ones, which the thesis used, where a column `set` names them."""
    table = read_table(source, None, encoding)
    if "core" in (sets := table.optional("set")):
        core = [row for row, name in enumerate(sets) if name == "core"]
        table = replace(table, rows=[table.rows[row] for row in core], lines=[table.lines[row] for row in core])
    faults: dict[int, WugsmithError] = {}
    for name in ("stem", "form"):
        readable(Engine(Grammar((InventoryDeclaration("english"),))), table, name, faults)
    for row, values in enumerate(zip(table.numbers("rating"), table.column("class"), strict=True)):
        if values[0] is None or not values[1]:
            faults.setdefault(row, WugsmithError("this form needs a rating and a class", table.place(row)))
    if faults:
        raise faults[min(faults)]
    if len(set(table.column("class"))) < 2:
        raise WugsmithError("the ratings need both weak and strong forms", table.heading(), "Name them under `class`.")
    return table


def fit(scores: list[float], ratings: Table) -> dict[str, float | None]:
    """Pearson's r on the weak forms, on the strong ones, and on their differences."""
    classes, stems = ratings.column("class"), ratings.words("stem")
    human = [rating or 0.0 for rating in ratings.numbers("rating")]
    weak = weak_class(classes, stems, human)
    found = correlations(scores, human, ["weak" if name == weak else "strong" for name in classes], stems)
    return {"weak": found["weak"], "strong": found["strong"], "weak - strong": found["difference"]}


def _percent_right(record: Record, *kinds: str) -> float | None:
    shares = record.shares(*kinds)
    return None if shares is None else 100 * float(shares[-1, Response.CORRECT])
