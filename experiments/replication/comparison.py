"""The published tables of both sources, beside our figures."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean, stdev
from typing import Any

from wugsmith.engine.errors import WugsmithError
from wugsmith.experiments.corpus import read_corpus, to_stderr
from wugsmith.experiments.replication import handout, thesis
from wugsmith.experiments.replication.published import PUBLISHED, TABLES, Cell
from wugsmith.experiments.replication.verbs import MEANT, MIXED_2, MIXED_5, VERBS, WEAK_1, Verbs
from wugsmith.experiments.simulation.workers import Job, check_count, workers
from wugsmith.learner.common.corpus import Progress
from wugsmith.tables.java_files import is_java_file
from wugsmith.tables.optional_libraries import require
from wugsmith.tables.results import Results, Value

HANDOUT_VERBS = 2181


def replicate(
    tables: Sequence[str] | str = (),
    *,
    data: Any = "english-verbs",
    unseen: Any = None,
    ratings: Any = None,
    handout_data: Any = None,
    italian: Any = None,
    spanish: Any = None,
    strong_share: float = 0.5,
    seeds: int = 10,
    jobs: int | None = None,
    scheduler: str | None = None,
    encoding: str | None = None,
    progress: Progress = lambda share: None,
    tell: Callable[[str], None] = to_stderr,
) -> Results:
    """A row for each published figure: ours beside it, as a mean over `seeds` with its spread.

    `tables` picks some, such as "4.1" or "27". `data` is a table of English verbs, `unseen` one of other weak verbs,
    and `ratings` one of rated wug forms. `handout_data`, `italian` and `spanish` are for the handout's figures.
    `strong_share` is the share of strong verbs in the small sets of chapter 3.
    `tell` is told what stands in for the data that isn't public, and why any figure is missing.
    """
    check_count("seeds", seeds)
    if not 0 <= strong_share <= 1:
        raise WugsmithError(f"strong_share must lie from 0 to 1, not {strong_share}")
    chosen = _chosen(tables)
    verbs = Verbs.read(data, unseen, encoding, tell)
    rated = None if ratings is None else thesis.read_ratings(ratings, encoding)
    notes = []
    if not rated and (unrated := sorted(chosen & {"4.3", "4.4", "4.5"})):
        notes.append(f"{', '.join(unrated)}: not run. People's ratings aren't bundled: give them with --ratings.")
    wanted = chosen if rated else chosen - {"4.3", "4.4", "4.5"}

    work: list[Job] = []
    if wanted & {"4.1", "4.2", "4.3", "4.4", "4.6"}:
        learners = [(name, seed) for name in ("ML", "EL", "DL") for seed in range(seeds)]
        work += [partial(thesis.large_corpus, name, verbs, rated, seed, wanted) for name, seed in learners]
        notes.append(
            f"Chapter 4: Dunbar's corpus isn't public. The data's {len(verbs.corpus.pairs[:VERBS]):,} most frequent "
            f"verbs stand in, at {verbs.tokens:,} tokens an epoch."
        )
    if rated and "4.5" in wanted:
        work.append(partial(thesis.rival_models, verbs, rated))
        notes.append(f"4.5: the data's {len(verbs.corpus.pairs):,} verbs stand in for Albright and Hayes's 4,253.")
        notes.append("4.5: `rescaled` is weak - strong after a line is fitted to these same ratings in each class.")
    if wanted & {"3.1", "3.2", "3.3"}:
        work += [partial(thesis.small_sets, verbs.mixed(seed, strong_share), seed, wanted) for seed in range(seeds)]
        notes.append(
            f"Chapter 3: the Mixed sets aren't public. Each seed draws {MIXED_2} and {MIXED_5} verbs from the data, "
            f"{strong_share:.0%} of them strong, adds {MEANT} like meant for Mixed 6, and {WEAK_1} unseen for Weak 1."
        )
    if wanted & {"3.1", "3.2", "3.3", "4.2"}:
        notes.append(f"Weak 1 and Weak 2: {len(verbs.unseen):,} verbs stand in, from {verbs.unseen_source}.")
    if wanted & {"27", "50", "60", "61"}:
        work.append(_handout(handout_data, verbs, encoding, notes, tell))
    for language, table in {"Italian": italian, "Spanish": spanish}.items() if "50" in wanted else ():
        if table is None:
            notes.append(f"50: no {language} verbs are bundled. To count its islands, give --{language.lower()}.")
        else:
            work.append(partial(handout.romance, language, read_corpus(table, "ipa", encoding=encoding, tell=tell)))
    if "2.1" in wanted:
        try:
            require("statsmodels", "statistics")
            work.append(thesis.regression)
        except WugsmithError as error:
            notes.append(f"2.1: not run, since {error}")
    work.append(handout.arithmetic)

    found: dict[Cell, list[float | None]] = defaultdict(list)
    with workers(jobs, scheduler) as pool:
        for done, (_, figures) in enumerate(pool(work), 1):
            for cell, figure in figures.items():
                found[cell].append(figure)
            progress(done / len(work))
    cells = sorted((cell for cell in PUBLISHED if cell[0] in chosen), key=lambda cell: float(cell[0]))
    for cell in (cell for cell in cells if None in found[cell]):
        notes.append(f"{', '.join(cell)}: no figure in {found[cell].count(None)} runs, for too few items or all alike.")
    for note in notes:
        tell(note)
    rows = [
        (*cell, PUBLISHED[cell] or None, *_summary([one for one in found[cell] if one is not None])) for cell in cells
    ]
    return Results(("table", "row", "measure", "published", "ours", "sd", "lowest", "highest", "runs"), rows)


def _chosen(tables: Sequence[str] | str) -> set[str]:
    names = {str(name).strip("() ") for name in ([tables] if isinstance(tables, str) else tables)}
    if unknown := sorted(names - {*TABLES}):
        raise WugsmithError(f"there is no table {unknown[0]}", hint=f"The tables are {', '.join(TABLES)}.")
    return names or {*TABLES}


def _handout(table: Any, verbs: Verbs, encoding: str | None, notes: list[str], tell: Callable[[str], None]) -> Job:
    if table is not None:
        inventory, encoding = (None, handout.ENCODING) if is_java_file(table) else ("english", encoding)
        return partial(handout.english, table, read_corpus(table, inventory, encoding=encoding, tell=tell))
    corpus = replace(verbs.corpus, pairs=verbs.corpus.pairs[:HANDOUT_VERBS])
    notes.append(
        f"Handout: the data's {len(corpus.pairs):,} most frequent verbs stand in for the authors' own. "
        "Give their full2181.in with --handout-data."
    )
    return partial(handout.english, None, corpus)


def _summary(figures: list[float]) -> tuple[Value, ...]:
    """Sums are exact, so the order in which the runs ended doesn't matter."""
    if len(figures) < 2:
        return next(iter(figures), None), None, None, None, len(figures)
    return fmean(figures), stdev(figures), min(figures), max(figures), len(figures)
