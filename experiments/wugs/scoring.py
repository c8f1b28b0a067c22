"""Wug tests: the candidates for novel stems, and scores for given forms."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeAlias

from wugsmith.dsl.printer import Printer
from wugsmith.engine.cells import cell_faults, check_cell
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.faults import located
from wugsmith.engine.grammar import Grammar, Rule
from wugsmith.engine.typed import typed_word
from wugsmith.files import GrammarLike, load
from wugsmith.learner.common.corpus import Progress, Word
from wugsmith.learner.scoring.candidates import Candidate, Settings, Wug
from wugsmith.learner.scoring.scorers import choose_scorer, find, judge
from wugsmith.tables.columns import Columns
from wugsmith.tables.files import FilePath
from wugsmith.tables.java_files import read_stems
from wugsmith.tables.reader import Table, read_table
from wugsmith.tables.requests import lemmas_as_stems
from wugsmith.tables.results import Results, Value

Weights: TypeAlias = Mapping[str, float] | FilePath | None
MOST_CELLS = 24  # that are all tested when none is named


@dataclass(frozen=True, repr=False)
class WugTest(Results):
    """A table of scores, with the stem and the candidate behind each row (None in a row with a fault)."""

    items: Sequence[tuple[Wug, Candidate | None]] = ()
    faults: Sequence[WugsmithError] = field(default=())

    def _repr_html_(self) -> str:
        from wugsmith.tables.results import tables_html

        return tables_html(self, self.faults)


def wug(
    grammar: GrammarLike,
    stems: Any,
    *,
    scorer: str | None = None,
    cell: str | None = None,
    explain: bool = False,
    top: int | None = None,
    weights: Weights = None,
    columns: Columns = None,
    encoding: str | None = None,
    progress: Progress | None = None,
    strict: bool = True,
) -> WugTest:
    """The candidates for a stem, a list of stems or a table (a data frame, a `pathlib.Path`, a list of dicts).

    A table with a `form` column comes back with the `score` of each form instead. `top` keeps each stem's best few.
    A bad row raises; unless `strict`, it keeps its place with no score, and its error goes into `faults`.
    """
    engine = Engine.of(load(grammar))
    table = read_stems({"stem": [stems]} if isinstance(stems, str) else stems, columns, encoding)
    name = choose_scorer(engine.grammar, scorer)
    listing = "form" not in table
    settings = Settings(listing or explain, explain, read_weights(weights, name), progress or (lambda share: None))
    faults: dict[int, WugsmithError] = {}
    if listing:
        faults |= lemmas_as_stems(engine.lexicon, table)
        rows, items = _candidates(engine, table, cell, name, settings, top, faults)
    else:
        items = score_forms(engine, table, cell, name, settings, faults)
        rows = list(range(len(table)))
    if strict and faults:
        raise faults[min(faults)]
    added = _columns(engine.grammar, items, listing, explain)
    if listing and "cell" not in table and len({one.cell for one, _ in items}) > 1:
        added = {"cell": [one.cell for one, _ in items], **added}
    results = Table(table.header, [table.rows[row] for row in rows]).plus(**added)
    return WugTest(results.header, results.rows, items, [faults[row] for row in sorted(faults)])


def score_forms(
    engine: Engine, table: Table, cell: str | None, scorer: str, settings: Settings, faults: dict[int, WugsmithError]
) -> list[tuple[Wug, Candidate | None]]:
    """Each row's form as a candidate for its stem. A row that can't be scored has None, and adds to `faults`."""
    cells = [choices[0] for choices in _cells(engine.grammar, table, cell, 1, faults)]
    wugs = list(map(Wug, readable(engine, table, "stem", faults)[0], cells))
    forms = readable(engine, table, "form", faults)[1]
    asked: dict[Wug, list[Word]] = {}
    for row in (row for row in range(len(table)) if row not in faults):
        asked.setdefault(wugs[row], []).append(forms[row])
    judged = judge(engine, asked, scorer, settings)
    return [
        (one, find(_found(judged, one, table, row, faults), form))
        for row, (one, form) in enumerate(zip(wugs, forms, strict=True))
    ]


def readable(engine: Engine, table: Table, name: str, faults: dict[int, WugsmithError]) -> tuple[list[str], list[Word]]:
    """A column's words and their segments. One that is missing or can't be read adds to `faults`."""
    texts = [text.replace("\n", " ") for text in table.words(name)]
    words = engine.read(texts)
    for row, fault in words.faults().items():
        if typed_word(texts[row])[1] is not None:
            fault = WugsmithError("a wug stem takes no marks, since each marking is tried", hint="`apply` takes them.")
        faults.setdefault(row, table.locate(located(fault, texts[row], row), row, name))
    segments = engine.segments(words)
    for row in (row for row, word in enumerate(segments) if not word):
        faults.setdefault(row, WugsmithError(f"this row has no {name}", table.place(row, name)))
    return texts, segments


def read_weights(weights: Weights, scorer: str) -> Mapping[str, float] | None:
    if weights is not None and scorer != "cues":
        raise WugsmithError(f"the scorer {scorer} has no weights", hint="They are for --scorer cues.")
    if not isinstance(weights, str | os.PathLike):
        return weights
    table = read_table(weights, "cue,weight,before")
    values = table.numbers("weight")
    if None in values:
        raise WugsmithError("this cue has no weight", table.place(values.index(None), "weight"))
    return {name: value or 0.0 for name, value in zip(table.column("cue"), values, strict=True)}


def _candidates(
    engine: Engine,
    table: Table,
    cell: str | None,
    scorer: str,
    settings: Settings,
    top: int | None,
    faults: dict[int, WugsmithError],
) -> tuple[list[int], list[tuple[Wug, Candidate | None]]]:
    """Each row's candidates, and the row that each is from."""
    cells = _cells(engine.grammar, table, cell, MOST_CELLS, faults)
    stems = readable(engine, table, "stem", faults)[0]
    wugs = [(row, Wug(stem, one)) for row, stem in enumerate(stems) for one in cells[row]]
    judged = judge(engine, {one: () for row, one in wugs if row not in faults}, scorer, settings)
    rows: list[int] = []
    items: list[tuple[Wug, Candidate | None]] = []
    for row, one in wugs:
        found: Sequence[Candidate | None] = _found(judged, one, table, row, faults)[:top] or [None]
        rows += [row] * len(found)
        items += [(one, candidate) for candidate in found]
    return rows, items


def _found(
    judged: Mapping[Wug, list[Candidate] | WugsmithError],
    one: Wug,
    table: Table,
    row: int,
    faults: dict[int, WugsmithError],
) -> list[Candidate]:
    found = [] if row in faults else judged[one]
    if isinstance(found, WugsmithError):
        faults[row] = found if found.place else table.locate(found, row, "stem")
        return []
    return found


def cells_to_test(grammar: Grammar, cell: str | None, most: int = 1) -> Sequence[str | None]:
    """The cell that was named, or else all the grammar's if it has no more than `most`."""
    if cell:
        check_cell(grammar, cell)
        return [cell]
    if len(grammar.cells) > most or (grammar.conditions and not grammar.cells):
        example = f", such as {grammar.cells[0]}," if grammar.cells else ""
        hint = f"Name one{example} with --cell or in a column called cell."
        raise WugsmithError("the grammar has several cells, and none was chosen", hint=hint)
    return grammar.cells or [None]


def _cells(
    grammar: Grammar, table: Table, cell: str | None, most: int, faults: dict[int, WugsmithError]
) -> list[Sequence[str | None]]:
    """The cells to test each row in: its own, or else those of `cells_to_test`."""
    named = table.optional("cell")
    refused = cell_faults(grammar, named)
    others: Sequence[str | None] = [None]
    if cell or None in named:
        try:
            others = cells_to_test(grammar, cell, most)
        except WugsmithError as error:
            if cell or not any(named):
                raise
            refused[None] = error
    faults |= {row: refused[name].placed(table.place(row, "cell")) for row, name in enumerate(named) if name in refused}
    return [[name] if name else others for name in named]


def _columns(
    grammar: Grammar, items: Sequence[tuple[Wug, Candidate | None]], listing: bool, explain: bool
) -> dict[str, list[Value]]:
    printer = Printer(grammar)
    rules = {id(rule): rule for rule in grammar.rules}
    named = cache(lambda number: _rule_text(printer, rules[number]))
    values: dict[str, Callable[[Candidate], Value]] = {"form": lambda one: one.text} if listing else {}
    values["score"] = lambda one: one.score
    if listing or explain:
        values |= {
            "share": lambda one: one.share,
            "rule": lambda one: "; ".join(named(id(rule)) for rule in one.rules),
            "support": lambda one: ", ".join(one.support),
            "exceptions": lambda one: ", ".join(one.exceptions),
        }
    columns = {name: [value(one) if one else None for _, one in items] for name, value in values.items()}
    reasons = [one.reasons if one and explain else {} for _, one in items]
    cues = dict.fromkeys(cue for some in reasons for cue in some)
    columns |= {cue: [some[cue].points if some else None for some in reasons] for cue in cues}
    worded = [cue for cue in cues if any(some[cue].words for some in reasons if some)]
    return columns | {f"{cue}_words": [some[cue].words if some else None for some in reasons] for cue in worded}


def _rule_text(printer: Printer, rule: Rule) -> str:
    """A rule's name; or the rule itself, where it has none or its context and hits are what matter."""
    if rule.hits and rule.confidence is not None:
        return f"{printer.rule(rule)} ({rule.hits[0]}/{rule.hits[1]})"
    return rule.name or printer.rule(rule)
