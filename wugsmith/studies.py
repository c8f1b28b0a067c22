"""Grammars and learners measured against data, against people and against the published tables.

Each function imports its own study, so that a command pays for no other.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar
from wugsmith.engine.history.uses import first_use, refuse_history
from wugsmith.experiments.evaluation.summary import Evaluation
from wugsmith.experiments.notes import Tell, to_stderr, unheard
from wugsmith.files import GrammarLike, load
from wugsmith.learner.common.corpus import Progress
from wugsmith.learner.registry import DEFAULT_LEARNER
from wugsmith.tables.columns import Columns
from wugsmith.tables.files import FilePath
from wugsmith.tables.optional_libraries import require
from wugsmith.tables.pairs import read_pairs
from wugsmith.tables.reader import read_table
from wugsmith.tables.requests import Names, listed
from wugsmith.tables.results import Results

if TYPE_CHECKING:
    from wugsmith.experiments.simulation.simulations import Simulation
    from wugsmith.experiments.wugs.scoring import Weights

Grammars: TypeAlias = GrammarLike | Sequence[GrammarLike] | Mapping[str, GrammarLike] | None


def evaluate(
    grammar: Grammars,
    table: Any,
    *,
    scorer: str | Sequence[str] = (),
    cell: str | None = None,
    from_cell: str | None = None,
    tags: Names = None,
    weights: "Weights" = None,
    fit: bool = False,
    errors: bool = False,
    learner: str | Sequence[str] = (),
    folds: int = 10,
    inventory: FilePath | None = None,
    seed: int = 0,
    columns: Columns = None,
    encoding: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Evaluation:
    """A grammar's accuracy on a table; or, if that has ratings, productions, choices or responses, its fit to people.

    Several grammars or scorers stand side by side. With no grammar, each `learner` is cross-validated, under those
    of `options` that it has. The result is the summary; its `tables` hold `paired`, `wrong`, `worst` and so on,
    and its `svg()` is a plot.

    A grammar with stages, loans or a spelling is scored at each stage that has a column, and its errors are traced
    to rules, in the tables `errors` and `suspects`. `errors` asks for that of any grammar.
    """
    from wugsmith.experiments.evaluation.observations import is_experiment

    grammars, scorers, learners = _by_name(grammar), _split_at_commas(scorer), _split_at_commas(learner)
    if grammars and (learners or options or inventory):
        needless = next(iter(options), "learner" if learners else "inventory")
        hint = "Give a grammar to test it, or learners and their options to cross-validate them."
        raise WugsmithError(f"a grammar takes no {needless}", hint=hint)
    if tags and not grammars:
        raise WugsmithError("cross-validation takes no tags but the table's", hint="Give it a column such as gender.")
    source = read_table(table, columns, encoding)
    if errors and (not grammars or is_experiment(source)):
        raise WugsmithError("errors are traced only for a grammar and a table of attested forms")
    if is_experiment(source):
        from wugsmith.experiments.evaluation.models import Contest
        from wugsmith.experiments.evaluation.ratings import fit_to_people

        if not grammars:
            raise WugsmithError("ratings test a grammar, and none was given", hint="Learn one from real words first.")
        return fit_to_people(Contest(grammars, scorers, weights, fit, from_cell), source, cell, tags, seed)
    from wugsmith.experiments.evaluation.accuracy import accuracy, cross_validation

    if scorers or fit or from_cell or weights is not None:
        source.index("rating")  # these need that column, and this says that it is missing
    if errors or any(first_use(one, stages=True) for one in grammars.values()):
        from wugsmith.experiments.evaluation.cascade.report import by_stage

        return by_stage(grammars, source, columns, cell, tags, seed)
    pairs = read_pairs(source, columns, encoding)
    if grammars:
        return accuracy(grammars, pairs, cell, tags, seed)
    return cross_validation(learners or [DEFAULT_LEARNER], pairs, folds, seed, inventory, options, progress or unheard)


def _split_at_commas(names: str | Sequence[str]) -> list[str]:
    return [name.strip() for text in listed(names) for name in text.split(",")]


def _by_name(given: Grammars) -> dict[str, Grammar]:
    """Each grammar, by the name that its rows go under."""
    if isinstance(given, Mapping):
        return {name: load(grammar) for name, grammar in given.items()}
    if isinstance(given, Grammar | str | os.PathLike):
        given = [given]
    named: dict[str, Grammar] = {}
    for number, grammar in enumerate(given or (), 1):
        name = (os.path.basename(grammar.source) or "grammar") if isinstance(grammar, Grammar) else os.fspath(grammar)
        named[f"{name} {number}" if name in named else name] = load(grammar)
    return named


def simulate(
    table: Any,
    learner: str | Sequence[str] = "dunbar-ml",
    *,
    output: FilePath | None = None,
    seeds: int = 10,
    seed: int = 0,
    probes: int = 5,
    checkpoints: int = 12,
    every: int | None = None,
    at: int | Sequence[int] = (),
    unseen: Any = None,
    plots: str | None = "png",
    jobs: int | None = None,
    scheduler: str | None = None,
    inventory: FilePath | None = None,
    columns: Columns = None,
    encoding: str | None = None,
    progress: Progress = unheard,
    tell: Tell = to_stderr,
    **options: Any,
) -> "Simulation":
    """Train `seeds` children, seeded from `seed` up, for each learner and each combination of `options`.

    An option is one value or a list. Each word, and each in the table `unseen`, is asked for `probes` times at each
    checkpoint. With an `output` folder, each child is saved as it ends and is never trained twice, and the tables and
    plots are written there. `jobs` limits the cores used, and `scheduler` is the address of a dask cluster.
    """
    from wugsmith.experiments.corpus import read_corpus
    from wugsmith.experiments.simulation.folder import open_folder, write_results
    from wugsmith.experiments.simulation.grid import make_grid
    from wugsmith.experiments.simulation.sweep import sweep
    from wugsmith.experiments.simulation.watching import Study
    from wugsmith.experiments.simulation.words import read_unseen, weak_by_class
    from wugsmith.experiments.simulation.workers import check_count, workers

    for name, count in {"seeds": seeds, "probes": probes, "checkpoints": checkpoints}.items():
        check_count(name, count)
    if every is not None:
        check_count("every", every)
    check_count("seed", seed, least=0)
    at = tuple(at) if isinstance(at, Iterable) else (at,)
    for trials in at:
        check_count("at", trials, least=0)
    if plots not in (None, "png", "pdf", "svg"):
        raise WugsmithError(f"plots are png, pdf or svg, not {plots}")
    grid = make_grid(learner, options, range(seed, seed + seeds))
    inputs = [path for path in (table, unseen, inventory) if isinstance(path, str | os.PathLike)]
    if isinstance(table, str) and table == "-":  # it is needed twice, and can be read only once
        table = read_table(table, columns, encoding)
    corpus = read_corpus(table, inventory, columns, encoding, given=grid.grammars(), tell=tell)
    weak = weak_by_class(corpus, table, columns, encoding)
    novel = () if unseen is None else read_unseen(unseen, corpus, columns, encoding, tell)
    study = Study(corpus, weak, novel, probes, checkpoints, every, at)
    with workers(jobs, scheduler) as pool:
        folder = None if output is None else open_folder(Path(output), inputs)
        simulation = sweep(study, grid, pool, folder, progress, tell)
    if folder:
        write_results(simulation, folder, plots, tell)
    return simulation


def free_rider(
    table: Any = None,
    classes: Any = None,
    *,
    by: Sequence[str] = (),
    attempts: int = 10,
    floor: float | None = None,
    yang: int | None = None,
    seed: int = 0,
    columns: Columns = None,
    encoding: str | None = None,
    tell: Tell = to_stderr,
) -> Results:
    """Regress log correct usage on the log frequencies of a verb and of the rest of its class: a row a classification.

    `table` has `lemma`, `frequency`, and `usage` or `correct` and `attempts`, with a row for each child. It may be a
    simulation or its folder, and by default it is Dunbar's appendix B. `classes` has a `lemma` column and one for each
    classification, of which `by` picks some; by default the table's own `class` column, or else appendix C.
    A usage counts from so many `attempts`. A frequency of zero counts as `floor`. With `yang`, the usage is that of
    Yang's model after so many trials.
    """
    from wugsmith.experiments.free_rider.children import read_children
    from wugsmith.experiments.free_rider.fits import THESIS_FLOOR, Method, fit_table, half_least_frequency
    from wugsmith.experiments.simulation.workers import check_count

    check_count("attempts", attempts)
    if floor is not None and not 0 <= floor < float("inf"):
        raise WugsmithError(f"floor must be 0 or more, not {floor}")
    require("statsmodels", "statistics")
    data = read_children(table, columns, encoding)
    if floor is None:
        floor = THESIS_FLOOR if table is None else half_least_frequency(data)
    return fit_table(data, classes, listed(by), Method(floor, attempts, yang, seed), encoding, tell)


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
    progress: Progress = unheard,
    tell: Tell = to_stderr,
) -> Results:
    """A row for each published figure: ours beside it, as a mean over `seeds` with its spread.

    `tables` picks some, such as "4.1" or "27". `data` is a table of English verbs, `unseen` one of other weak verbs,
    and `ratings` one of rated wug forms. `handout_data`, `italian` and `spanish` are for the handout's figures.
    `strong_share` is the share of strong verbs in the small sets of chapter 3.
    `tell` is told what stands in for the data that isn't public, and why any figure is missing.
    """
    from wugsmith.experiments.replication.comparison import Data, carry_out, chosen_tables, make_plan
    from wugsmith.experiments.replication.thesis import read_ratings
    from wugsmith.experiments.replication.verbs import Verbs
    from wugsmith.experiments.simulation.workers import check_count, workers

    check_count("seeds", seeds)
    if not 0 <= strong_share <= 1:
        raise WugsmithError(f"strong_share must lie from 0 to 1, not {strong_share}")
    chosen = chosen_tables(tables)
    verbs = Verbs.read(data, unseen, encoding, tell)
    rated = None if ratings is None else read_ratings(ratings, encoding)
    romance = {"Italian": italian, "Spanish": spanish}
    plan = make_plan(chosen, Data(verbs, rated, handout_data, romance, encoding), seeds, strong_share, tell)
    with workers(jobs, scheduler) as pool:
        return carry_out(plan, chosen, pool, progress, tell)
