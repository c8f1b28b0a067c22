"""The free-rider regression, on the thesis's children, a table of one's own, or simulated children."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import Any

from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.experiments.corpus import to_stderr
from wugsmith.experiments.free_rider.regression import Classes, Fit, Verb, as_yang_predicts, average, regress
from wugsmith.experiments.simulation.workers import check_count
from wugsmith.tables.columns import Columns, key
from wugsmith.tables.optional_libraries import require
from wugsmith.tables.reader import Table, read_table
from wugsmith.tables.results import Results, Value

THESIS_FLOOR = 1e-7  # the thesis doesn't give it; this is the power of ten that brings back its Table 2.1
_NOT_CLASSES = ("lemma", "stem", "form", "cell", "frequency", "word")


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
    tell: Callable[[str], None] = to_stderr,
) -> Results:
    """Regress log correct usage on the log frequencies of a verb and of the rest of its class: a row a classification.

    `table` has `lemma`, `frequency`, and `usage` or `correct` and `attempts`, with a row for each child. It may be a
    simulation or its folder, and by default it is Dunbar's appendix B. `classes` has a `lemma` column and one for each
    classification, of which `by` picks some; by default the table's own `class` column, or else appendix C.
    A usage counts from so many `attempts`. A frequency of zero counts as `floor`. With `yang`, the usage is that of
    Yang's model after so many trials.
    """
    check_count("attempts", attempts)
    if floor is not None and not 0 <= floor < float("inf"):
        raise WugsmithError(f"floor must be 0 or more, not {floor}")
    require("statsmodels", "statistics")
    data = _read_children(table, columns, encoding)
    settings = _verbs(data, attempts, tell)
    schemes = _schemes(data, classes, [by] if isinstance(by, str) else by, encoding)
    if floor is None:
        least = min(filter(None, data.numbers("frequency")), default=0)
        floor = THESIS_FLOOR if table is None else least / 2

    rows: list[Sequence[Value]] = []
    faults = []
    for setting, verbs in settings.items():
        for name, scheme in schemes.items():
            label = [setting, name] if "setting" in data else [name]
            chosen = scheme.get(setting) or scheme[None]
            if unclassed := [
                lemma for lemma, verb in verbs.items() if verb.usage is not None and not chosen.get(lemma)
            ]:
                tell(f"{name}: left out {len(unclassed):,} verbs that have no class, such as {unclassed[0]}.")
            try:
                children = verbs if yang is None else as_yang_predicts(verbs, chosen, yang, seed)
                rows.append([*label, *regress(children, chosen, floor)])
            except WugsmithError as error:
                faults.append(WugsmithError(f"{', '.join(map(str, label))}: {error.cause}"))
                rows.append([*label, *[None] * len(Fit._fields)])
    if len(faults) == len(rows):
        raise faults[0]
    for fault in faults:
        tell(str(fault))
    tell(f"A frequency of zero counts as {floor:g}." if floor else "Verbs with a frequency of zero were left out.")
    if any(verb.usage == 0 for verbs in settings.values() for verb in verbs.values()) and yang is None:
        tell("A usage of zero counts as half the least of the others.")
    return Results(["setting"] * ("setting" in data) + ["classification", *Fit._fields], rows)


def _bundled(name: str) -> Table:
    return read_table(str(files("wugsmith.grammars") / f"{name}.tsv"))


def _read_children(table: Any, columns: Columns, encoding: str | None) -> Table:
    if table is None:
        return _bundled("child-usage")
    if hasattr(table, "runs") and hasattr(table, "batches"):
        table = list(table["children"])
    elif isinstance(table, str | os.PathLike) and os.path.isdir(table):
        table = os.path.join(table, "children.tsv")
    return read_table(table, columns, encoding)


def _names(table: Table) -> list[str]:
    """Each row's verb. Doublets and the cells of a paradigm are verbs apart, where the table has them."""
    lemmas = table.column("lemma")
    if "" in lemmas:
        raise WugsmithError("this row has no lemma", table.place(lemmas.index(""), "lemma"))
    words = list(zip(lemmas, table.optional("cell"), table.optional("form"), strict=True))
    first = {word[0]: word for word in reversed(words)}
    return [word[0] if word == first[word[0]] else " ".join(filter(None, word)) for word in words]


def _checked(table: Table, name: str, most: Sequence[float | None] = (), limit: str = "") -> list[float | None]:
    values = table.numbers(name)
    for row, value in enumerate(values):
        if value is not None and value < 0:
            raise WugsmithError(f"{name} can't be below zero", table.place(row, name))
        if value is not None and most and value > (most[row] or 0):
            raise WugsmithError(f"{name} can't be above {limit}", table.place(row, name))
    return values


def _usages(table: Table, least: int, tell: Callable[[str], None]) -> list[float | None]:
    if "usage" not in table and not ("correct" in table and "attempts" in table):
        hint = "Give each verb's correct usage rate as `usage`, or its counts as `correct` and `attempts`."
        raise WugsmithError("the table has no usage column", table.heading(), hint)
    tried = _checked(table, "attempts") if "attempts" in table else [least] * len(table)
    if "usage" in table:
        usages = _checked(table, "usage", [1] * len(table), "1, or 100% with its sign")
    else:
        right = _checked(table, "correct", tried, "attempts")
        usages = [None if one is None or not count else one / count for one, count in zip(right, tried, strict=True)]
    kept = [usage if (count or 0) >= least else None for usage, count in zip(usages, tried, strict=True)]
    if few := kept.count(None) - usages.count(None):
        tell(f"Rows with under {least} attempts count only towards frequencies: there are {few:,}.")
    return kept


def _verbs(table: Table, attempts: int, tell: Callable[[str], None]) -> dict[str | None, dict[str, Verb]]:
    """Each setting's verbs, averaged over its children."""
    names, settings = _names(table), table.optional("setting")
    if not names:
        raise WugsmithError(f"{table.source} has no verbs")
    measures = list(zip(_checked(table, "frequency"), _usages(table, attempts, tell), strict=True))
    rows: dict[tuple[str | None, str], list[int]] = defaultdict(list)
    for row, verb in enumerate(zip(settings, names, strict=True)):
        rows[verb].append(row)
    verbs: dict[str | None, dict[str, Verb]] = defaultdict(dict)
    for (setting, name), own in rows.items():
        if not (mean := average([measures[row] for row in own])):
            raise WugsmithError(
                f"{name} has no frequency", table.place(own[0], "frequency"), "Write 0 if it is unheard."
            )
        verbs[setting][name] = mean
    return verbs


def _schemes(
    data: Table, classes: Any, by: Sequence[str], encoding: str | None
) -> dict[str, dict[str | None, Classes]]:
    """Each classification, for each setting that has its own, and under None for the rest."""
    own = classes is None and all(name in data for name in by or ["class"])
    if own:
        table, by = data, by or ["class"]
    elif classes is None or (isinstance(classes, str) and classes == "thesis"):
        table = _bundled("strong-verb-classes")
    else:
        table = read_table(classes, encoding=encoding)
    by = by or [name for name in table.header if name and key(name) not in _NOT_CLASSES]
    if not by:
        raise WugsmithError("the table of classes has no column of classes", table.heading())
    for name in (name for name in by if name not in table):
        hint = did_you_mean(name, table.header, f"The columns are {', '.join(table.header)}.")
        raise WugsmithError(f"there is no classification {name}", hint=hint)
    names = _names(table)
    return {name: _scheme(table, names, name) for name in by}


def _scheme(table: Table, names: list[str], column: str) -> dict[str | None, Classes]:
    found: dict[str | None, dict[str, list[str]]] = defaultdict(dict, {None: {}})
    for row, (setting, name, text) in enumerate(
        zip(table.optional("setting"), names, table.column(column), strict=True)
    ):
        rules = sorted({rule.strip() for rule in text.split(",")} - {""})
        if rules and found[setting].setdefault(name, rules) != rules:
            hint = "Give a verb the same class in each of its rows, with commas between its rules if it has several."
            raise WugsmithError(f"{name} has another class further up", table.place(row, column), hint)
    return dict(found)
