"""Errors, lint and failing tests, each at its place in the editor's text."""

import os
import re
from dataclasses import dataclass
from enum import Enum

from wugsmith.checks import check
from wugsmith.dsl.testing.lines import failed_tests
from wugsmith.engine.analysis.lint.static import lint
from wugsmith.engine.errors import Place, WugsmithError
from wugsmith.engine.grammar import Grammar
from wugsmith.workbench.document import Document
from wugsmith.workbench.text import Span

MOST_DIAGNOSTICS = 500
QUICK_STEPS = 20_000  # entries times cells times rules: up to here the lint also derives the lexicon
_NOT_WORDS = ("matrix", "marks", "operator")  # kinds of token that are too wide or too slight to underline


class Severity(Enum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True)
class Diagnostic:
    span: Span
    message: str
    severity: Severity


def diagnostics(document: Document) -> list[Diagnostic]:
    """Lint and tests wait until every line is right: without one of its lines, a grammar would fail for no reason."""
    if document.errors:
        return mistakes(document)
    problems = _failures_and_lint(document.grammar)
    return [_diagnostic(document, error, severity) for error, severity in problems[:MOST_DIAGNOSTICS]]


def mistakes(document: Document) -> list[Diagnostic]:
    """The lines that can't be read, which are quick to find."""
    return [_diagnostic(document, error, Severity.ERROR) for error in document.errors[:MOST_DIAGNOSTICS]]


def _failures_and_lint(grammar: Grammar) -> list[tuple[WugsmithError, Severity]]:
    steps = len(grammar.entries) * max(len(grammar.cells), 1) * len(grammar.rules)
    problems: list[tuple[WugsmithError, Severity]] = []
    try:
        problems += [(failure, Severity.ERROR) for failure in failed_tests(grammar)]
        for finding in check(grammar) if steps <= QUICK_STEPS else lint(grammar):
            if finding.place and finding.place.file == grammar.source:
                problems.append((finding, Severity.NOTE if finding.note else Severity.WARNING))
    except WugsmithError as error:
        problems.append((error, Severity.ERROR))
    return problems


def _diagnostic(document: Document, error: WugsmithError, severity: Severity) -> Diagnostic:
    message, place = f"{error.cause}\n{error.hint}".strip(), error.place
    if place is None:
        return Diagnostic(_whole_line(document, 0), message, severity)
    path = os.path.abspath(place.file)
    if path == os.path.abspath(document.path):
        return Diagnostic(_word_at(document, place), message, severity)
    message = f"{os.path.basename(path)}:{place.line}:{place.column}: {message}"
    return Diagnostic(_whole_line(document, _line_naming(document, path)), message, severity)


def _whole_line(document: Document, line: int) -> Span:
    return document.span(line, 0, len(document.lines[line]))


def _word_at(document: Document, place: Place) -> Span:
    """From a place to the end of the word that stands there, or just after a sign; or else one character."""
    line, start = min(place.line, len(document.lines)) - 1, place.column - 1
    words = (token for token in document.tokens(line) if token.end > start and token.kind not in _NOT_WORDS)
    word = next(words, None)
    return document.span(line, start, word.end if word and word.start <= start + 1 else start + 1)


def _line_naming(document: Document, path: str) -> int:
    """The `include` line that brings in another file, or else the `inventory` line, which may name a table."""
    for number, included in document.includes.items():
        if any(member.path == path for member in included.family):
            return number
    return next((number for number, line in enumerate(document.lines) if re.match(r"\s*inventory\s", line)), 0)
