"""How well scorers predict people's ratings and productions."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar
from wugsmith.experiments.evaluation import participants
from wugsmith.experiments.evaluation.correlation import Floats, bootstrap, contrasts, obstacle, weak_class
from wugsmith.experiments.evaluation.fitting import Study, fit_weights, held_out
from wugsmith.experiments.evaluation.summary import Evaluation, counted, groups
from wugsmith.experiments.wugs.scoring import Weights, read_weights, score_forms
from wugsmith.learner.scoring.candidates import Candidate, Settings
from wugsmith.learner.scoring.scorers import SCORERS, choose_scorer, usable_scorers
from wugsmith.tables.reader import Table
from wugsmith.tables.results import Results, Value

WORST = 10
_PARTICIPANT = ("participant", "subject", "speaker", "consultant", "participant id", "subject id")
_SUMMARY = ["scorer", "measure", "class", "n", "pearson", "low", "high", "spearman", "rho_low", "rho_high"]


class Model(NamedTuple):
    """A value for each item, NaN where it has none."""

    scores: Floats
    shares: Floats | None = None


@dataclass
class Experiment:
    """A table of judgements. Its items are its rows or, with a participant column, its distinct forms."""

    table: Table

    @cached_property
    def participant(self) -> str | None:
        return next((name for name in _PARTICIPANT if name in self.table), None)

    @cached_property
    def item_of_row(self) -> list[int]:
        table, numbers = self.table, dict[Hashable, int]()
        keys = zip(table.words("stem"), table.words("form"), table.optional("cell"), strict=True)
        return [numbers.setdefault(key if self.participant else row, len(numbers)) for row, key in enumerate(keys)]

    @cached_property
    def items(self) -> Table:
        rows = np.unique(self.item_of_row, return_index=True)[1].tolist()
        table = self.table
        return replace(table, rows=[table.rows[row] for row in rows], lines=[table.lines[row] for row in rows])

    @cached_property
    def stems(self) -> list[Hashable]:
        return list(zip(self.items.words("stem"), self.items.optional("cell"), strict=True))

    def by_person(self, name: str) -> tuple[list[str], Floats]:
        """The participants, and a row of each one's mean value for each item."""
        table = self.table
        people = table.column(self.participant) if self.participant else [""] * len(table)
        names = {person: index for index, person in enumerate(dict.fromkeys(people))}
        values = np.array(table.numbers(name), float)
        sums, counts = np.zeros((2, len(names), len(self.items)))
        at = [names[person] for person in people], self.item_of_row
        np.add.at(sums, at, np.nan_to_num(values))
        np.add.at(counts, at, ~np.isnan(values))
        return list(names), sums / np.where(counts, counts, np.nan)

    def mean(self, name: str) -> Floats:
        return participants.means(self.by_person(name)[1])


def fit_to_people(
    grammars: Mapping[str, Grammar],
    table: Table,
    scorers: Sequence[str],
    cell: str | None,
    weights: Weights,
    fit: bool,
    seed: int,
) -> Evaluation:
    experiment, notes = Experiment(table), list(table.notes)
    items = experiment.items
    human = {name: experiment.mean(name) for name in ("rating", "production") if name in table}
    for name in human:
        if missing := [table.lines[row] for row, value in enumerate(table.numbers(name)) if value is None]:
            notes.append(counted(missing, f"had no {name}, and so no part in those correlations"))
    models: dict[str, Model] = {}
    tables: dict[str, Results] = {}
    errors: dict[str, WugsmithError] = {}
    columns = [name for name in scorers if name in table and name not in SCORERS]
    used_columns = ("stem", "form", "lemma", "cell", "class", *human, *columns, experiment.participant or "")
    notes += table.unused_note({table.index(name) for name in used_columns if name in table})
    contestants = list(_contestants(grammars, [name for name in scorers if name not in columns], fit))
    used = [scorer for _, _, scorer in contestants]
    settings = Settings(weights=read_weights(weights, "cues" if "cues" in used else used[0]))
    for label, grammar, scorer in contestants:
        faults: dict[int, WugsmithError] = {}
        scored = [one for _, one in score_forms(Engine.of(grammar), items, cell, scorer, settings, faults)]
        models[label] = Model(*np.array([(one.score, one.share) if one else (None, None) for one in scored], float).T)
        errors |= {str(faults[row]): faults[row] for row in sorted(faults)}
        underived = [line for line, one in zip(items.lines, scored, strict=True) if one and not one.markings]
        if underived and scorer in ("nsfc", "confidence"):
            notes.append(f"{label}: " + counted(underived, "scored 0, for a form that the grammar doesn't derive"))
        if fit and scorer == "cues" and "weights" not in tables:
            models[f"{label}, refitted"], tables["weights"] = _refitted(scored, experiment, settings.weights)
            notes.append("In the refitted rows, each stem is scored by weights fitted to the other stems.")
    models |= {name: Model(experiment.mean(name)) for name in columns}
    for label, model in models.items():
        if unscored := np.array(items.lines)[np.isnan(model.scores)].tolist():
            notes.append(f"{label}: " + counted(unscored, "could not be scored, and had no part in the correlations"))
    summary = [row for label, one in models.items() for row in _summary(label, one, experiment, human, seed, notes)]
    if "rating" in human:
        tables["worst"] = _worst(models, items, human["rating"])
        if experiment.participant:
            tables |= _among_people(models, experiment, seed, notes)
    return Evaluation.of({"summary": Results(_SUMMARY, summary), **tables}, notes, list(errors.values()))


def _contestants(
    grammars: Mapping[str, Grammar], scorers: Sequence[str], fit: bool
) -> Iterator[tuple[str, Grammar, str]]:
    for name, grammar in grammars.items():
        named = usable_scorers(grammar) if "all" in scorers else [*scorers, *["cues"] * fit]
        for scorer in dict.fromkeys(choose_scorer(grammar, one) for one in named or [None]):  # type: ignore[list-item]
            yield f"{name}: {scorer}" if len(grammars) > 1 else scorer, grammar, scorer


def _refitted(
    scored: Sequence[Candidate | None], experiment: Experiment, before: Mapping[str, float] | None
) -> tuple[Model, Results]:
    from wugsmith.learner.scoring.cues import WEIGHTS, checked

    prior = np.array(list(checked(WEIGHTS if before is None else before).values()))
    ratings = experiment.mean("rating")
    rows = [row for row, one in enumerate(scored) if one and not np.isnan(ratings[row])]
    values = np.array([[reason.value for reason in one.reasons.values()] for row in rows if (one := scored[row])])
    study = Study(values, ratings[rows], [experiment.stems[row] for row in rows])
    scores = np.full(len(scored), np.nan)
    scores[rows] = held_out([study], prior)[0]
    weights = zip(WEIGHTS, fit_weights([study], prior).tolist(), prior.tolist(), strict=True)
    return Model(scores), Results(["cue", "weight", "before"], list(weights))


def _summary(
    label: str, model: Model, experiment: Experiment, human: Mapping[str, Floats], seed: int, notes: list[str]
) -> Iterator[list[Value]]:
    classes, stems = experiment.items.optional("class"), experiment.stems
    comparisons: list[tuple[str, str, Floats, list[int]]] = []
    for measure, values in human.items():
        predicted = model.scores if measure == "rating" else model.shares
        if predicted is None:
            continue
        both = np.array([predicted, values])
        comparisons += [(measure, group, both[:, rows], rows) for group, rows in groups(classes).items()]
        if measure == "rating" and len(kinds := set(filter(None, classes))) > 1:
            named = [name or "" for name in classes]
            weak = weak_class(named, stems, np.nan_to_num(values).tolist())
            firsts, seconds = contrasts(named, stems, weak)
            other = min(kinds - {weak}) if len(kinds) == 2 else "others"
            comparisons += [("difference", f"{weak} - {other}", both[:, firsts] - both[:, seconds], firsts)] * bool(
                firsts
            )
    for measure, group, both, rows in comparisons:
        known = ~np.isnan(both).any(axis=0)
        scores, ratings = both[:, known]
        figures: list[Value] = [None] * 6
        if reason := obstacle(scores, ratings):
            notes.append(f"{label}: no correlation for {measure}, {group}: {reason}.")
        else:
            linear, ranked = bootstrap(scores, ratings, [stems[row] for row in np.array(rows)[known]], seed)
            figures = [*linear, *ranked]
        yield [label, measure, group, len(scores), *figures]


def _worst(models: Mapping[str, Model], items: Table, ratings: Floats) -> Results:
    """The items farthest from the line that best turns a model's scores into ratings."""
    names = [name for name in ("lemma", "stem", "form", "cell", "class") if name in items]
    described = list(zip(*map(items.column, names), strict=True))
    rows: list[list[Value]] = []
    for label, (scores, _) in models.items():
        known = np.flatnonzero(~np.isnan(scores + ratings))
        if not obstacle(scores[known], ratings[known]):
            predicted = np.polyval(np.polyfit(scores[known], ratings[known], 1), scores)
            figures = np.array([ratings, predicted, predicted - ratings]).T.tolist()
            worst = sorted(known.tolist(), key=lambda row: -round(abs(figures[row][2]), 9))[:WORST]
            rows += [[label, *described[row], *figures[row]] for row in worst]
    return Results(["scorer", *names, "rating", "predicted", "error"], rows)


def _among_people(
    models: Mapping[str, Model], experiment: Experiment, seed: int, notes: list[str]
) -> dict[str, Results]:
    """The split-half ceiling, and the cluster analysis of the handout's (31)."""
    names, ratings = experiment.by_person("rating")
    found = {
        group: participants.ceiling(ratings[:, rows], seed)
        for group, rows in groups(experiment.items.optional("class")).items()
    }
    if lacking := [group for group, ceiling in found.items() if not ceiling]:
        notes.append(f"No ceiling for {', '.join(lacking)}: too few participants rated the same items differently.")
    ceilings: list[list[Value]] = [[group, *ceiling] for group, ceiling in found.items() if ceiling]
    everyone = np.vstack([ratings, *(model.scores for model in models.values())])
    labels = [*names, *(f"model: {label}" for label in models)]
    others = [participants.means(ratings[np.arange(len(ratings)) != index]) for index in range(len(labels))]
    agreements = list(map(participants.agreement, everyone, others))
    kept = [index for index, r in enumerate(agreements) if r is not None]
    if lacking := [label for label, r in zip(labels, agreements, strict=True) if r is None]:
        notes.append(f"Not clustered, for too few or constant ratings: {', '.join(lacking)}.")
    tree = participants.dendrogram(participants.agreements(everyone[kept])) if kept else []
    members: list[list[Value]] = [[line, labels[kept[at]], joins, agreements[kept[at]]] for at, line, joins in tree]
    return {
        "ceiling": Results(["class", *participants.Ceiling._fields], ceilings),
        "clusters": Results(["tree", "participant", "joins_at", "r_with_others"], members),
    }
