"""The free-rider regression's data: children's usage of each verb, and the verbs' classes."""

import os
from collections import defaultdict
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.experiments.free_rider.regression import Classes, Verb, average
from wugsmith.experiments.notes import Tell
from wugsmith.experiments.simulation.simulations import Simulation
from wugsmith.tables.columns import Columns, key
from wugsmith.tables.reader import read_table
from wugsmith.tables.table import Table

_NOT_CLASSES = ("lemma", "stem", "form", "cell", "frequency", "word")


def _bundled(name: str) -> Table:
    return read_table(str(files("wugsmith.grammars") / f"{name}.tsv"))


def read_children(table: Any, columns: Columns, encoding: str | None) -> Table:
    if table is None:
        return _bundled("child-usage")
    if isinstance(table, Simulation):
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
    first_words = dict(zip(reversed(lemmas), reversed(words), strict=True))
    return [
        lemma if word == first_words[lemma] else " ".join(filter(None, word))
        for lemma, word in zip(lemmas, words, strict=True)
    ]


def _checked(table: Table, name: str, most: Sequence[float | None] = (), limit: str = "") -> list[float | None]:
    values = table.numbers(name)
    for row, value in enumerate(values):
        if value is not None and value < 0:
            raise WugsmithError(f"{name} can't be below zero", table.place(row, name))
        if value is not None and most and value > (most[row] or 0):
            raise WugsmithError(f"{name} can't be above {limit}", table.place(row, name))
    return values


def _usages(table: Table, least: int, tell: Tell) -> list[float | None]:
    if "usage" not in table and not ("correct" in table and "attempts" in table):
        hint = "Give each verb's correct usage rate as `usage`, or its counts as `correct` and `attempts`."
        raise WugsmithError("the table has no usage column", table.heading(), hint)
    tried = _checked(table, "attempts") if "attempts" in table else [least] * len(table)
    if "usage" in table:
        usages = _checked(table, "usage", [1] * len(table), "1, or 100% with its sign")
    else:
        counts = zip(_checked(table, "correct", tried, "attempts"), tried, strict=True)
        usages = [None if correct is None or not attempts else correct / attempts for correct, attempts in counts]
    kept = [usage if (count or 0) >= least else None for usage, count in zip(usages, tried, strict=True)]
    if few := kept.count(None) - usages.count(None):
        tell(f"Rows with under {least} attempts count only towards frequencies: there are {few:,}.")
    return kept


def verbs_by_setting(table: Table, attempts: int, tell: Tell) -> dict[str | None, dict[str, Verb]]:
    """Each setting's verbs, averaged over its children."""
    names, settings = _names(table), table.optional("setting")
    if not names:
        raise WugsmithError(f"{table.source} has no verbs")
    measures = list(zip(_checked(table, "frequency"), _usages(table, attempts, tell), strict=True))
    rows: dict[tuple[str | None, str], list[int]] = defaultdict(list)
    for row, verb in enumerate(zip(settings, names, strict=True)):
        rows[verb].append(row)
    verbs: dict[str | None, dict[str, Verb]] = defaultdict(dict)
    for (setting, name), its_rows in rows.items():
        if not (mean := average([measures[row] for row in its_rows])):
            raise WugsmithError(
                f"{name} has no frequency", table.place(its_rows[0], "frequency"), "Write 0 if it is unheard."
            )
        verbs[setting][name] = mean
    return verbs


def classifications(
    data: Table, classes: Any, by: Sequence[str], encoding: str | None
) -> dict[str, dict[str | None, Classes]]:
    """Each classification, for each setting that has its own, and under None for the rest."""
    if classes is None and all(name in data for name in by or ["class"]):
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
    return {name: _classification(table, names, name) for name in by}


def _classification(table: Table, names: list[str], column: str) -> dict[str | None, Classes]:
    found: dict[str | None, dict[str, list[str]]] = defaultdict(dict, {None: {}})
    for row, (setting, name, text) in enumerate(
        zip(table.optional("setting"), names, table.column(column), strict=True)
    ):
        rules = sorted({rule.strip() for rule in text.split(",")} - {""})
        if rules and found[setting].setdefault(name, rules) != rules:
            hint = "Give a verb the same class in each of its rows, with commas between its rules if it has several."
            raise WugsmithError(f"{name} has another class further up", table.place(row, column), hint)
    return dict(found)
