"""One self-contained web page about a grammar."""

import json
import os
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from wugsmith.dsl.export.html import style
from wugsmith.dsl.saving import check_output, write_whole
from wugsmith.dsl.sources import source_files
from wugsmith.files import GrammarLike, load
from wugsmith.tables.columns import Columns
from wugsmith.tables.files import FilePath
from wugsmith.workbench.report import sections
from wugsmith.workbench.report.evidence import read_evidence
from wugsmith.workbench.report.survey import survey


def report(
    grammar: GrammarLike,
    *tables: Any,
    output: FilePath | None = None,
    scorer: str | None = None,
    cell: str | None = None,
    columns: Columns = None,
    encoding: str | None = None,
) -> str:
    """A page of typeset rules, a searchable lexicon with derivations, the rules' ordering, errors and plots.

    Each table has words to derive, attested forms to compare, or ratings. The page is saved at `output`, if given.
    """
    grammar = load(grammar)
    if output is not None:
        check_output(output, [*source_files(grammar), *(one for one in tables if isinstance(one, str | os.PathLike))])
    evidence = read_evidence(grammar, tables, scorer, cell, columns, encoding)
    surveyed = survey(grammar, evidence.words, cell)
    parts = {
        "Rules": sections.rules(grammar, surveyed),
        "Lexicon": sections.lexicon(surveyed),
        "Ordering": sections.ordering(grammar, evidence),
        "Errors": sections.errors(grammar, evidence),
        "Plots": sections.plots(grammar, evidence, surveyed),
    }
    parts = {name: html for name, html in parts.items() if html}
    page = Template(_asset("page.html")).substitute(
        title=escape(os.path.basename(grammar.source).removesuffix(".rules").strip("<>") or "grammar"),
        about=sections.about(grammar),
        style=style() + _asset("page.css"),
        links="".join(f'<a href="#{name.lower()}">{name}</a>' for name in parts),
        sections="\n".join(
            f'<section id="{name.lower()}"><h2>{name}</h2>{html}</section>' for name, html in parts.items()
        ),
        data=json.dumps(surveyed.data(), ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
        script=_asset("page.js"),
    )
    if output is not None:
        write_whole(output, page, [*source_files(grammar), *evidence.sources])
    return page


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")
