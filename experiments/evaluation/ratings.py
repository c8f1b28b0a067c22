"""How well scorers predict people's ratings, productions and choices."""

from collections.abc import Mapping, Sequence

import numpy as np

from wugsmith.engine.derivation import Engine
from wugsmith.experiments.evaluation import participants
from wugsmith.experiments.evaluation.comparisons import choice_table, correlation_table, paired_table
from wugsmith.experiments.evaluation.judgements import Experiment, has_choices
from wugsmith.experiments.evaluation.misfits import item_table, panels, worst_table
from wugsmith.experiments.evaluation.models import Contest, Model, run_models
from wugsmith.experiments.evaluation.observations import observe
from wugsmith.experiments.evaluation.responses import response_column
from wugsmith.experiments.evaluation.summary import Evaluation, groups, rows_note
from wugsmith.experiments.notes import Tell, once
from wugsmith.tables.requests import Names
from wugsmith.tables.results import Results, Value
from wugsmith.tables.table import Table

_USED_ROLES = ("stem", "form", "lemma", "cell", "class", "participant", "rating", "production")


def fit_to_people(contest: Contest, table: Table, cell: str | None, tags: Names, seed: int) -> Evaluation:
    notes = list(table.notes)
    tell = once(notes.append)
    is_orthography = any(
        grammar.is_spelt() or Engine.of(grammar).inventory.name == "letters" for grammar in contest.grammars.values()
    )
    observed = observe(table, is_orthography, tell)
    notes += _unused_note(table, contest.score_columns(table))
    experiment = observed.experiment
    models, faults, weights = run_models(contest, experiment, cell, tags, tell)
    for label, model in models.items():
        if unscored := np.array(experiment.items.lines)[np.isnan(model.scores)].tolist():
            tell(f"{label}: " + rows_note(unscored, "could not be scored, and had no part in the correlations"))

    tables = {"summary": correlation_table(models, observed, seed, tell)}
    if observed.choices:
        tables["choices"] = choice_table(models, observed, observed.choices, seed)
    if len(models) > 1:
        tables["paired"] = paired_table(models, observed, seed)
    if weights is not None:
        tables["weights"] = weights
    tables["worst"] = worst_table(models, observed)
    if "rating" in observed.measures and experiment.has_participants:
        tables["ceiling"] = _ceilings(experiment, seed, tell)
        tables["clusters"] = _clusters(models, experiment, tell)
    tables["items"] = item_table(models, observed)
    return Evaluation.of(tables, notes, observed.faults + faults, panels(models, observed))


def _unused_note(table: Table, score_columns: Sequence[str]) -> list[str]:
    used = {*table.tag_columns, *(table.index(name) for name in (*_USED_ROLES, *score_columns) if name in table)}
    if has_choices(table):
        used.add(table.index("choice"))
    if role := response_column(table):
        used |= {table.index(role), *table.option_columns}
    return table.unused_note(used)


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
