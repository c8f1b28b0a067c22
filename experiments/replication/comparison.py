"""The published tables of both sources, beside our figures."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from statistics import fmean, stdev
from typing import Any, NamedTuple

from wugsmith.engine.errors import WugsmithError
from wugsmith.experiments.corpus import read_corpus
from wugsmith.experiments.notes import Tell
from wugsmith.experiments.replication import handout, thesis
from wugsmith.experiments.replication.published import PUBLISHED, TABLES
from wugsmith.experiments.replication.verbs import MEANT, MIXED_2, MIXED_5, VERBS, WEAK_1, Verbs
from wugsmith.experiments.simulation.workers import Job, Pool
from wugsmith.learner.common.corpus import Progress
from wugsmith.tables.java_files import is_java_file
from wugsmith.tables.optional_libraries import require
from wugsmith.tables.requests import listed
from wugsmith.tables.results import Results, Value
from wugsmith.tables.table import Table

HANDOUT_VERBS = 2181
HEADER = ("table", "row", "measure", "published", "ours", "sd", "lowest", "highest", "runs")
_SMALL_SETS = {"3.1", "3.2", "3.3"}
_LARGE_CORPUS = {"4.1", "4.2", "4.3", "4.4", "4.6"}
_RATED = {"4.3", "4.4", "4.5"}
_ENGLISH_HANDOUT = {"27", "50", "60", "61"}


class Data(NamedTuple):
    """What the experiments run on. The handout's tables are read only if they are needed."""

    verbs: Verbs
    ratings: Table | None
    handout: Any
    romance: Mapping[str, Any]  # by language; None where there is no table
    encoding: str | None


@dataclass
class Plan:
    """The jobs that give the figures, and notes on what stands in for the authors' data."""

    jobs: list[Job] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __add__(self, other: "Plan") -> "Plan":
        return Plan(self.jobs + other.jobs, self.notes + other.notes)


def chosen_tables(tables: Sequence[str] | str) -> set[str]:
    names = {str(name).strip("() ") for name in listed(tables)}
    if unknown := sorted(names - {*TABLES}):
        raise WugsmithError(f"there is no table {unknown[0]}", hint=f"The tables are {', '.join(TABLES)}.")
    return names or {*TABLES}


def make_plan(tables: set[str], data: Data, seeds: int, strong_share: float, tell: Tell) -> Plan:
    plan = Plan()
    if not data.ratings and (unrated := sorted(tables & _RATED)):
        plan.notes.append(f"{', '.join(unrated)}: not run. People's ratings aren't bundled: give them with --ratings.")
        tables = tables - _RATED
    plan += _chapter_4(tables, data, seeds)
    if tables & _SMALL_SETS:
        plan += _chapter_3(tables, data.verbs, seeds, strong_share)
    if tables & _SMALL_SETS or "4.2" in tables:
        plan.notes.append(
            f"Weak 1 and Weak 2: {len(data.verbs.unseen):,} verbs stand in, from {data.verbs.unseen_source}."
        )
    if tables & _ENGLISH_HANDOUT:
        plan += _english_handout(data, tell)
    if "50" in tables:
        for language, table in data.romance.items():
            plan += _romance(language, table, data.encoding, tell)
    if "2.1" in tables:
        plan += _regression()
    return plan + Plan([handout.arithmetic])


def _chapter_4(tables: set[str], data: Data, seeds: int) -> Plan:
    plan, verbs = Plan(), data.verbs
    if tables & _LARGE_CORPUS:
        for learner, seed in product(("ML", "EL", "DL"), range(seeds)):
            plan.jobs.append(partial(thesis.large_corpus, learner, verbs, data.ratings, seed, tables))
        plan.notes.append(
            f"Chapter 4: Dunbar's corpus isn't public. The data's {len(verbs.corpus.pairs[:VERBS]):,} most frequent "
            f"verbs stand in, at {verbs.tokens:,} tokens an epoch."
        )
    if data.ratings and "4.5" in tables:
        plan.jobs.append(partial(thesis.rival_models, verbs, data.ratings))
        plan.notes += [
            f"4.5: the data's {len(verbs.corpus.pairs):,} verbs stand in for Albright and Hayes's 4,253.",
            "4.5: `rescaled` is weak - strong after a line is fitted to these same ratings in each class.",
        ]
    return plan


def _chapter_3(tables: set[str], verbs: Verbs, seeds: int, strong_share: float) -> Plan:
    note = (
        f"Chapter 3: the Mixed sets aren't public. Each seed draws {MIXED_2} and {MIXED_5} verbs from the data, "
        f"{strong_share:.0%} of them strong, adds {MEANT} like meant for Mixed 6, and {WEAK_1} unseen for Weak 1."
    )
    return Plan(
        [partial(thesis.small_sets, verbs.mixed(seed, strong_share), seed, tables) for seed in range(seeds)], [note]
    )


def _english_handout(data: Data, tell: Tell) -> Plan:
    if data.handout is not None:
        inventory, encoding = (None, handout.ENCODING) if is_java_file(data.handout) else ("english", data.encoding)
        corpus = read_corpus(data.handout, inventory, encoding=encoding, takes_inventory=False, tell=tell)
        return Plan([partial(handout.english, data.handout, corpus)])
    corpus = replace(data.verbs.corpus, pairs=data.verbs.corpus.pairs[:HANDOUT_VERBS])
    note = (
        f"Handout: the data's {len(corpus.pairs):,} most frequent verbs stand in for the authors' own. "
        "Give their full2181.in with --handout-data."
    )
    return Plan([partial(handout.english, None, corpus)], [note])


def _romance(language: str, table: Any, encoding: str | None, tell: Tell) -> Plan:
    if table is None:
        return Plan(notes=[f"50: no {language} verbs are bundled. To count its islands, give --{language.lower()}."])
    corpus = read_corpus(table, "ipa", encoding=encoding, takes_inventory=False, tell=tell)
    return Plan([partial(handout.romance, language, corpus)])


def _regression() -> Plan:
    try:
        require("statsmodels", "statistics")
    except WugsmithError as error:
        return Plan(notes=[f"2.1: not run, since {error}"])
    return Plan([thesis.regression])


def carry_out(plan: Plan, tables: set[str], pool: Pool, progress: Progress, tell: Tell) -> Results:
    """A row for each published figure of these tables, with ours beside it."""
    found: dict[tuple[str, str, str], list[float | None]] = defaultdict(list)
    for done, (_, figures) in enumerate(pool(plan.jobs), 1):
        for cell, figure in figures.items():
            found[cell].append(figure)
        progress(done / len(plan.jobs))
    for note in plan.notes:
        tell(note)
    rows = []
    for cell in sorted((cell for cell in PUBLISHED if cell.table in tables), key=lambda cell: float(cell.table)):
        if missing := found[cell].count(None):
            tell(f"{', '.join(cell)}: no figure in {missing} runs, for too few items or all alike.")
        ours = [figure for figure in found[cell] if figure is not None]
        rows.append((*cell, PUBLISHED[cell] or None, *_summary(ours)))
    return Results(HEADER, rows)


def _summary(figures: list[float]) -> tuple[Value, ...]:
    """Sums are exact, so the order in which the runs ended doesn't matter."""
    if len(figures) < 2:
        return next(iter(figures), None), None, None, None, len(figures)
    return fmean(figures), stdev(figures), min(figures), max(figures), len(figures)
