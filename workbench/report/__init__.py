"""One self-contained web page about a grammar: the workbench's views, frozen."""

import gzip
import json
import os
from base64 import b64encode
from importlib.resources import files
from itertools import takewhile
from typing import Any, NamedTuple

from wugsmith.dsl.printer import print_grammar
from wugsmith.dsl.reader import read_grammar
from wugsmith.dsl.saving import check_output, write_whole
from wugsmith.dsl.sources import source_files
from wugsmith.engine.cells import check_cell
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Comment, Grammar
from wugsmith.files import GrammarLike, load
from wugsmith.learner.scoring.scorers import choose_scorer
from wugsmith.tables.columns import Columns
from wugsmith.tables.files import FilePath
from wugsmith.tables.html_templates import render
from wugsmith.workbench.views import STYLE_SHEETS, Subject, View, derivation, drawn, offered
from wugsmith.workbench.views.derivations import derivations

_ASSETS = files("wugsmith.workbench.assets")
_FONTS = {"Charis SIL": ("Regular", "Italic", "Bold"), "Noto Sans Symbols": ("Regular",)}
_COMPRESSION = 4  # of gzip's 9: the derivations are so alike that more gains little


class Section(NamedTuple):
    view: View
    content: str = ""
    failure: WugsmithError | None = None


def report(
    grammar: GrammarLike,
    *tables: Any,
    output: FilePath | None = None,
    scorer: str | None = None,
    cell: str | None = None,
    columns: Columns = None,
    encoding: str | None = None,
) -> str:
    """A page of searchable words with their derivations, typeset rules, ordering, features, wugs, errors and plots.

    Each table has words to derive, attested forms to compare, or ratings. The page is saved at `output`, if given.
    """
    grammar = load(grammar)
    if output is not None:
        paths = [table for table in tables if isinstance(table, str | os.PathLike)]
        check_output(output, [*source_files(grammar), *paths])
    if cell:
        check_cell(grammar, cell)
    subject = Subject(_with_lines(grammar), tables, cell, choose_scorer(grammar, scorer), columns, encoding)
    sources = [table.source for table in subject.tables]
    page = _page(subject)
    if output is not None:
        write_whole(output, page, [*source_files(grammar), *sources])
    return page


def _with_lines(grammar: Grammar) -> Grammar:
    """The views know a rule by its line. One that a program made has the line that it would be saved on."""
    if all(rule.place for rule in grammar.rules):
        return grammar
    return read_grammar(print_grammar(grammar), grammar.source or "<grammar>")


def _page(subject: Subject) -> str:
    grammar = subject.grammar
    sections = [_section(view, subject) for view in offered(subject)]
    return render(
        "workbench.report/page.html",
        grammar=grammar,
        title=os.path.basename(grammar.source).removesuffix(".rules").strip("<>") or "grammar",
        opening_comments=takewhile(lambda statement: isinstance(statement, Comment), grammar.statements),
        sections=sections,
        answers=_base64(gzip.compress(json.dumps(_answers(subject)).encode(), _COMPRESSION, mtime=0)),
        style_sheets=STYLE_SHEETS,
        fonts=[(family, style, _font(family, style)) for family, styles in _FONTS.items() for style in styles],
        script=(_ASSETS / "report.js").read_text(encoding="utf-8"),
    )


def _section(view: View, subject: Subject) -> Section:
    """A view that fails, for whatever reason, says so and leaves the others standing."""
    try:
        return Section(view, drawn(view.name, subject))
    except WugsmithError as error:
        return Section(view, failure=error)
    except Exception as error:
        return Section(view, failure=WugsmithError(f"this could not be worked out ({type(error).__name__})"))


def _answers(subject: Subject) -> dict[str, Any]:
    """All that the views' script may ask for: each word's derivation, and the words that each line changes."""
    faults = subject.outputs.faults
    words = [word for word in dict.fromkeys([*subject.derivable, *subject.cited]) if word not in faults]
    tables = {word.key: table for word, table in derivations(subject, words)}
    tables |= {word.key: derivation(subject, word.key) for word in faults}
    numbers = {key: number for number, key in enumerate(tables)}
    undergoers: dict[int | None, list[int]] = {}
    for position, changed in subject.usage.changed.items():
        undergoers.setdefault(subject.rule_names.at(position).line, []).extend(numbers[word.key] for word in changed)
    return {"keys": list(tables), "derivations": list(tables.values()), "undergoers": undergoers}


def _font(family: str, style: str) -> str:
    return _base64((_ASSETS / f"{family.replace(' ', '')}-{style}.woff2").read_bytes())


def _base64(content: bytes) -> str:
    return b64encode(content).decode("ascii")
