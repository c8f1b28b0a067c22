"""Wug tests: the candidates for novel stems, scores for given forms, and stimuli for an experiment."""

from typing import Any, Literal

from wugsmith.engine.errors import WugsmithError
from wugsmith.experiments.notes import Tell, to_stderr, unheard
from wugsmith.experiments.wugs.results import WugTest, wug_test
from wugsmith.experiments.wugs.scoring import Weights
from wugsmith.engine.history.uses import refuse_history
from wugsmith.files import GrammarLike, load
from wugsmith.learner.common.corpus import Progress
from wugsmith.tables.columns import Columns
from wugsmith.tables.java_files import read_stems
from wugsmith.tables.results import Results
from wugsmith.tables.requests import Names


def wug(
    grammar: GrammarLike,
    stems: Any,
    *,
    scorer: str | None = None,
    cell: str | None = None,
    from_cell: str | None = None,
    tags: Names = None,
    explain: bool = False,
    top: int | None = None,
    weights: Weights = None,
    columns: Columns = None,
    encoding: str | None = None,
    progress: Progress | None = None,
    strict: bool = True,
    tell: Tell = to_stderr,
) -> WugTest:
    """The candidates for a stem, a list of stems or a table (a data frame, a `pathlib.Path`, a list of dicts).

    A table with a `form` column comes back with the `score` of each form instead. `top` keeps each stem's best few.
    With `from_cell`, each wug is a surface form in that cell, and every stem that could lie behind it is weighed.
    `tags`, such as a gender, are for the stems that get none from a table's columns.
    A bad row raises; unless `strict`, it keeps its place with no score, and its error goes into `faults`.
    """
    grammar = load(grammar)
    table = read_stems({"stem": [stems]} if isinstance(stems, str) else stems, columns, encoding)
    return wug_test(
        grammar,
        table,
        scorer,
        cell=cell,
        from_cell=from_cell,
        tags=tags,
        explain=explain,
        top=top,
        weights=weights,
        progress=progress or unheard,
        strict=strict,
        tell=tell,
    )


def design(
    grammar: GrammarLike,
    count: int,
    *,
    against: GrammarLike | None = None,
    among: Any = None,
    avoid: Any = None,
    cell: str | None = None,
    tags: Names = None,
    seed: int = 0,
    tell: Tell = to_stderr,
) -> Results:
    """`count` novel stems, crossed by islands of reliability, or else those on which `against` disagrees most.

    They are made from the lexicon's sounds, or taken from the table or list `among`. None is a word in `avoid`.
    Each is judged as a stem with the `tags`, such as a gender.
    """
    from wugsmith.experiments.wugs.stimuli import MOST_STIMULI, choose_stimuli

    if not 0 < count <= MOST_STIMULI:
        raise WugsmithError(f"a design has from 1 to {MOST_STIMULI:,} stems")
    grammars = [load(grammar)] if against is None else [load(grammar), load(against)]
    return choose_stimuli(grammars, count, among, avoid, cell, tags, seed, tell)


def sum_file(grammar: GrammarLike, test: WugTest, layout: Literal["short", "long"] = "short") -> str:
    """The text of a `.sum` file for what `wug` gave with this grammar: a row for each candidate.

    The `short` layout is the one that the authors' R script reads; `long` is the command-line program's.
    """
    from wugsmith.experiments.wugs.java_summary import summary_text

    return summary_text(load(grammar), test, layout)
