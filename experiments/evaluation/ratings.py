"""How well scorers predict people's ratings and productions."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar
from wugsmith.experiments.evaluation import participants
from wugsmith.experiments.evaluation.correlation import Estimate, Floats, bootstrap, contrasts, obstacle, weak_class
from wugsmith.experiments.evaluation.fitting import Study, fit_weights, held_out
from wugsmith.experiments.evaluation.judgements import Experiment
from wugsmith.experiments.evaluation.summary import Evaluation, groups, rows_note
from wugsmith.experiments.notes import Tell
from wugsmith.experiments.wugs.scoring import Weights, read_weights, score_forms
from wugsmith.learner.scoring.candidates import Candidate, Settings
from wugsmith.learner.scoring.scorers import SCORERS, choose_scorer, usable_scorers
from wugsmith.tables.results import Results, Value
from wugsmith.tables.table import Table

WORST = 10  # items listed for each model
_SUMMARY = ["scorer", "measure", "class", "n", "pearson", "low", "high", "spearman", "rho_low", "rho_high"]


class Model(NamedTuple):
    """A value for each item, NaN where it has none."""

    scores: Floats
    shares: Floats | None = None


class _Contestant(NamedTuple):
    label: str
    grammar: Grammar
    scorer: str


class _Comparison(NamedTuple):
    """A model's values and people's, for one row of the summary."""

    measure: str
    group: str
    predicted: Floats
    observed: Floats
    items: list[int]


def fit_to_people(
    grammars: Mapping[str, Grammar],
    table: Table,
    scorers: Sequence[str],
    cell: str | None,
    weights: Weights,
    fit: bool,
    seed: int,
) -> Evaluation:
    """Each grammar under each scorer, where a scorer may also be a column of scores in the table."""
    if not len(table):
        raise WugsmithError(f"{table.source} has no rated forms", hint="Give a row to each form and its rating.")
    table.check_words("form")
    experiment = Experiment(table)
    items = experiment.items
    human = {name: experiment.mean(name) for name in ("rating", "production") if name in table}
    columns = [name for name in scorers if name in table and name not in SCORERS]
    notes = _table_notes(experiment, list(human), columns)
    contestants = list(_contestants(grammars, [name for name in scorers if name not in columns], fit))
    used = [contestant.scorer for contestant in contestants]
    settings = Settings(weights=read_weights(weights, "cues" if "cues" in used else used[0]))

    models: dict[str, Model] = {}
    tables: dict[str, Results] = {}
    errors: dict[str, WugsmithError] = {}
    for label, grammar, scorer in contestants:
        scores = score_forms(Engine.of(grammar), items, cell, scorer, settings)
        candidates = [item.candidate for item in scores.items]
        models[label] = _model(candidates)
        errors |= {str(fault): fault for _, fault in sorted(scores.faults.items())}
        underived = [items.lines[row] for row, found in enumerate(candidates) if found and not found.markings]
        if underived and scorer in ("nsfc", "confidence"):
            notes.append(f"{label}: " + rows_note(underived, "scored 0, for a form that the grammar doesn't derive"))
        if fit and scorer == "cues" and "weights" not in tables:
            models[f"{label}, refitted"], tables["weights"] = _refitted(candidates, experiment, settings.weights)
            notes.append("In the refitted rows, each stem is scored by weights fitted to the other stems.")
    models |= {name: Model(experiment.mean(name)) for name in columns}
    for label, model in models.items():
        if unscored := np.array(items.lines)[np.isnan(model.scores)].tolist():
            notes.append(f"{label}: " + rows_note(unscored, "could not be scored, and had no part in the correlations"))

    summary = _summary(models, experiment, human, seed, notes.append)
    if "rating" in human:
        tables["worst"] = _worst(models, items, human["rating"])
        if experiment.participant:
            tables["ceiling"] = _ceilings(experiment, seed, notes.append)
            tables["clusters"] = _clusters(models, experiment, notes.append)
    return Evaluation.of({"summary": summary, **tables}, notes, list(errors.values()))


def _table_notes(experiment: Experiment, measures: Sequence[str], score_columns: Sequence[str]) -> list[str]:
    table = experiment.table
    notes = list(table.notes)
    for name in measures:
        if missing := [table.lines[row] for row, value in enumerate(table.numbers(name)) if value is None]:
            notes.append(rows_note(missing, f"had no {name}, and so no part in those correlations"))
    used = ("stem", "form", "lemma", "cell", "class", *measures, *score_columns, experiment.participant or "")
    return notes + table.unused_note({table.index(name) for name in used if name in table})


def _contestants(grammars: Mapping[str, Grammar], scorers: Sequence[str], fit: bool) -> Iterator[_Contestant]:
    if fit:
        scorers = [*scorers, "cues"]
    for name, grammar in grammars.items():
        named = usable_scorers(grammar) if "all" in scorers else scorers
        chosen = [choose_scorer(grammar, scorer) for scorer in named] or [choose_scorer(grammar)]
        for scorer in dict.fromkeys(chosen):
            yield _Contestant(f"{name}: {scorer}" if len(grammars) > 1 else scorer, grammar, scorer)


def _model(candidates: Sequence[Candidate | None]) -> Model:
    scores = np.array([candidate.score if candidate else np.nan for candidate in candidates])
    return Model(scores, np.array([candidate.share if candidate else np.nan for candidate in candidates]))


def _refitted(
    candidates: Sequence[Candidate | None], experiment: Experiment, before: Mapping[str, float] | None
) -> tuple[Model, Results]:
    """Each item's score under weights fitted to the other stems, and the weights fitted to all."""
    from wugsmith.learner.scoring.cues import WEIGHTS, checked

    prior = np.array(list(checked(WEIGHTS if before is None else before).values()))
    ratings = experiment.mean("rating")
    rated = {row: candidate for row, candidate in enumerate(candidates) if candidate and not np.isnan(ratings[row])}
    rows = list(rated)
    values = np.array([[reason.value for reason in candidate.reasons.values()] for candidate in rated.values()])
    study = Study(values, ratings[rows], [experiment.stems[row] for row in rows])
    scores = np.full(len(candidates), np.nan)
    (scores[rows],) = held_out([study], prior)
    weights = zip(WEIGHTS, fit_weights([study], prior).tolist(), prior.tolist(), strict=True)
    return Model(scores), Results(["cue", "weight", "before"], list(weights))


def _summary(
    models: Mapping[str, Model], experiment: Experiment, human: Mapping[str, Floats], seed: int, tell: Tell
) -> Results:
    rows: list[list[Value]] = []
    for label, model in models.items():
        for measure, group, predicted, observed, items in _comparisons(model, experiment, human):
            known = ~np.isnan(predicted + observed)
            figures: list[Value] = [None] * (2 * len(Estimate._fields))
            if reason := obstacle(predicted[known], observed[known]):
                tell(f"{label}: no correlation for {measure}, {group}: {reason}.")
            else:
                stems = [experiment.stems[item] for item in compress(items, known)]
                pearson, spearman = bootstrap(predicted[known], observed[known], stems, seed)
                figures = [*pearson, *spearman]
            rows.append([label, measure, group, int(known.sum()), *figures])
    return Results(_SUMMARY, rows)


def _comparisons(model: Model, experiment: Experiment, human: Mapping[str, Floats]) -> Iterator[_Comparison]:
    """Scores against ratings and shares against productions, in each class and in all."""
    for measure, observed in human.items():
        predicted = model.scores if measure == "rating" else model.shares
        if predicted is not None:
            for group, items in groups(experiment.items.optional("class")).items():
                yield _Comparison(measure, group, predicted[items], observed[items], items)
        if measure == "rating" and (difference := _difference(model.scores, observed, experiment)):
            yield difference


def _difference(scores: Floats, ratings: Floats, experiment: Experiment) -> _Comparison | None:
    """Each stem's weak form less each of its other forms, if any stem has both."""
    classes = [name or "" for name in experiment.items.optional("class")]
    kinds = set(classes) - {""}
    if len(kinds) < 2:
        return None
    weak = weak_class(classes, experiment.stems, np.nan_to_num(ratings).tolist())
    firsts, seconds = contrasts(classes, experiment.stems, weak)
    if not firsts:
        return None
    group = f"{weak} - {min(kinds - {weak}) if len(kinds) == 2 else 'others'}"
    return _Comparison(
        "difference", group, scores[firsts] - scores[seconds], ratings[firsts] - ratings[seconds], firsts
    )


def _worst(models: Mapping[str, Model], items: Table, ratings: Floats) -> Results:
    """The items farthest from the line that best turns a model's scores into ratings."""
    names = [name for name in ("lemma", "stem", "form", "cell", "class") if name in items]
    described = list(zip(*map(items.column, names), strict=True))
    rows: list[list[Value]] = []
    for label, (scores, _) in models.items():
        known = np.flatnonzero(~np.isnan(scores + ratings))
        if obstacle(scores[known], ratings[known]):
            continue
        predicted = np.polyval(np.polyfit(scores[known], ratings[known], 1), scores)
        errors = predicted - ratings
        sizes = np.abs(errors[known]).round(9)  # so that rounding errors break no ties
        for row in known[np.argsort(-sizes, kind="stable")[:WORST]]:
            rows.append([label, *described[row], float(ratings[row]), float(predicted[row]), float(errors[row])])
    return Results(["scorer", *names, "rating", "predicted", "error"], rows)


def _ceilings(experiment: Experiment, seed: int, tell: Tell) -> Results:
    _, ratings = experiment.by_person("rating")
    by_class = groups(experiment.items.optional("class"))
    ceilings = {group: participants.ceiling(ratings[:, items], seed) for group, items in by_class.items()}
    if lacking := [group for group, ceiling in ceilings.items() if not ceiling]:
        tell(f"No ceiling for {', '.join(lacking)}: too few participants rated the same items differently.")
    rows: list[list[Value]] = [[group, *ceiling] for group, ceiling in ceilings.items() if ceiling]
    return Results(["class", *participants.Ceiling._fields], rows)


def _clusters(models: Mapping[str, Model], experiment: Experiment, tell: Tell) -> Results:
    """The cluster analysis of the handout's (31): the participants, with the models among them."""
    people, ratings = experiment.by_person("rating")
    everyone = np.vstack([ratings, *(model.scores for model in models.values())])
    labels = [*people, *(f"model: {label}" for label in models)]
    others = [participants.means(ratings[np.arange(len(people)) != member]) for member in range(len(labels))]
    agreements = list(map(participants.agreement, everyone, others))
    kept = [member for member, r in enumerate(agreements) if r is not None]
    if lacking := [label for label, r in zip(labels, agreements, strict=True) if r is None]:
        tell(f"Not clustered, for too few or constant ratings: {', '.join(lacking)}.")
    tree = participants.dendrogram(participants.agreements(everyone[kept])) if kept else []
    rows: list[list[Value]] = [
        [leaf.branches, labels[kept[leaf.member]], leaf.joins_at, agreements[kept[leaf.member]]] for leaf in tree
    ]
    return Results(["tree", "participant", "joins_at", "r_with_others"], rows)
