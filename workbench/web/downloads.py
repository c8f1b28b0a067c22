"""The files that can be downloaded from a draft."""

import io
from base64 import b64encode
from typing import Literal, TypeAlias, assert_never

from wugsmith import exports
from wugsmith.tables.writer import write_batches
from wugsmith.workbench import views
from wugsmith.workbench.report import report
from wugsmith.workbench.web.drafts import Draft
from wugsmith.workbench.web.results import subject

Download: TypeAlias = Literal["tsv", "csv", "xlsx", "latex", "word", "foma", "report"]
MOST_EXAMPLES = 24  # words whose derivations are typeset


def download(draft: Draft, what: Download) -> str:
    """In base64."""
    return b64encode(_content(subject(draft), what)).decode()


def _content(subject: views.Subject, what: Download) -> bytes:
    match what:
        case "tsv" | "csv" | "xlsx":
            file = io.BytesIO()
            write_batches(file, [views.words_table(subject)], what)
            return file.getvalue()
        case "latex":
            words, cell = _examples(subject)
            return exports.latex(subject.grammar, words, cell=cell, document=True).encode()
        case "word":
            words, cell = _examples(subject)
            return exports.html(subject.grammar, words, cell=cell).encode()
        case "foma":
            return exports.foma(subject.grammar).encode()
        case "report":
            return report(subject.grammar, *subject.tables).encode()
        case _:
            assert_never(what)


def _examples(subject: views.Subject) -> tuple[list[str], str | None]:
    """The user's first words, in the first one's cell. Without any, an export picks its own."""
    cases = subject.given_cases
    cell = cases[0].cell if cases else None
    return [case.text for case in cases if case.cell == cell][:MOST_EXAMPLES], cell
