"""The experiments of Dunbar (2008). Each function gives some figures for one seed."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wugsmith.dsl.reader import read_grammar
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar, InventoryDeclaration
from wugsmith.engine.wording import counted
from wugsmith.experiments.evaluation.accuracy import accuracy
from wugsmith.experiments.evaluation.correlation import correlations, weak_class
from wugsmith.experiments.evaluation.judgements import only_rows
from wugsmith.experiments.free_rider.children import read_children
from wugsmith.experiments.free_rider.fits import THESIS_FLOOR, Method, fit_table
from wugsmith.experiments.provenance import Source
from wugsmith.experiments.replication.published import ERRORS, REGRESSION, Figures
from wugsmith.experiments.replication.verbs import TOKENS, Verbs, as_table
from wugsmith.experiments.simulation.responses import RESPONSES, Response
from wugsmith.experiments.simulation.watching import Record, Study, watch
from wugsmith.experiments.training import train
from wugsmith.experiments.wugs.results import wug_test
from wugsmith.experiments.wugs.scoring import read_words
from wugsmith.learner.common.corpus import Pair
from wugsmith.learner.dunbar.learner import Learner
from wugsmith.learner.dunbar.options import DL, EL, ML, Basic, Naive
from wugsmith.learner.dunbar.writing import grammar_of
from wugsmith.tables.pairs import read_pairs
from wugsmith.tables.reader import read_table
from wugsmith.tables.table import Table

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
    rows = fit_table(read_children(None, None, None), None, (), Method(THESIS_FLOOR))
    return {("2.1", str(row["classification"]), name): float(row[name] or 0) for row in rows for name in REGRESSION}


def small_sets(sets: dict[str, Study], seed: int, tables: Collection[str]) -> Figures:
    """Tables 3.1 to 3.3."""
    figures: Figures = {}
    for (table, row), options in _SMALL.items():
        if table in tables:
            _, name_of_set = row.split(" on ")
            study = sets[name_of_set]
            child = Learner(study.corpus, replace(options, seed=seed))
            record = watch(child, study, [child.epoch * options.epochs])
            figures[table, row, "training"] = _percent_right(record, "weak", "strong")
            figures[table, row, "unseen"] = _percent_right(record, "unseen")
    return figures


def child_of_chapter_4(name: str, verbs: Verbs, seed: int) -> Learner:
    options = {"ML": ML(), "DL": DL(epochs=1), "EL": EL(phonology=read_grammar(PHONOLOGY))}[name]
    return Learner(verbs.large().corpus, replace(options, seed=seed, tokens=verbs.tokens))


def large_corpus(name: str, verbs: Verbs, ratings: Table | None, seed: int, tables: Collection[str]) -> Figures:
    """Tables 4.1 to 4.4 and 4.6, all from one child."""
    study, child = verbs.large(), child_of_chapter_4(name, verbs, seed)
    figures = _early_errors(name, child, study) if "4.6" in tables else {}
    if {"4.1", "4.2", "4.3", "4.4"}.isdisjoint(tables):
        return figures
    for epochs in sorted({1, child.options.epochs}):
        record = watch(child, study, [epochs * child.epoch])
        grammar = grammar_of(child)
        row = f"{name}, {counted(epochs, 'epoch')}"
        figures["4.2", row, "sampled"] = _percent_right(record, "unseen")
        figures["4.2", row, "likeliest"] = _percent_derived(grammar, study.unseen)
    figures["4.1", name, "sampled"] = _percent_right(record, "weak", "strong")
    figures["4.1", name, "likeliest"] = _percent_derived(grammar, study.corpus.pairs)
    if ratings:
        for measure, r in fit(wug_test(grammar, ratings, "nsfc")["score"], ratings).items():
            figures["4.4" if measure == "weak - strong" else "4.3", name, measure] = r
    return figures


def _early_errors(name: str, child: Learner, study: Study) -> Figures:
    """Table 4.6."""
    early = watch(child, replace(study, unseen=()), [trials * child.epoch // TOKENS for trials in EARLY])
    figures: Figures = {}
    for measure in ERRORS:
        kind, response = measure.split()
        if (shares := early.shares(kind, tokens=True)) is not None:
            figures["4.6", name, measure] = 100 * float(shares[:, RESPONSES.index(response)].mean())
    return figures


def _percent_derived(grammar: Grammar, pairs: Sequence[Pair]) -> float:
    (overall,) = accuracy({"grammar": grammar}, read_pairs(as_table(pairs)), None)["accuracy"]
    return float(overall)


def rival_models(verbs: Verbs, ratings: Table) -> Figures:
    """Table 4.5: the two models of Albright and Hayes (2003), which were trained on all the verbs."""
    source = Source(as_table(verbs.corpus.pairs), "english")
    figures: Figures = {}
    for row, learner, scorer in (("rules", "albright-hayes", "confidence"), ("analogy", "compact", "analogy")):
        scores = wug_test(train(source, learner, {}), ratings, scorer)["score"]
        figures |= {("4.5", row, measure): r for measure, r in fit(scores, ratings).items()}
        figures["4.5", row, "rescaled"] = fit(_rescaled(scores, ratings), ratings)["weak - strong"]
    return figures


def _rescaled(scores: list[float], ratings: Table) -> list[float]:
    """The published scores are on the scale of the ratings, by a line for each class. So ours are fitted likewise."""
    lines, classes = np.column_stack([np.ones(len(scores)), scores]), np.array(ratings.column("class"))
    fitted = np.array(ratings.numbers("rating"), float)
    for rows in (classes == name for name in set(classes)):
        coefficients, *_ = np.linalg.lstsq(lines[rows], fitted[rows])
        fitted[rows] = lines[rows] @ coefficients
    return [*fitted]


def read_ratings(source: Any, encoding: str | None) -> Table:
    """The rated forms; only the core ones, which the thesis used, where a column `set` names them."""
    table = read_table(source, encoding=encoding)
    if "core" in (sets := table.optional("set")):
        core = [row for row, name in enumerate(sets) if name == "core"]
        table = only_rows(table, core)
    engine = Engine(Grammar((InventoryDeclaration("english"),)))
    stems, forms = read_words(engine, table, "stem"), read_words(engine, table, "form")
    faults = forms.faults | stems.faults
    for row, (rating, kind) in enumerate(zip(table.numbers("rating"), table.column("class"), strict=True)):
        if rating is None or not kind:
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
