"""Errors, lint and failing tests, each at its place in the editor's text."""

import os
import re

from lsprotocol import types
from lsprotocol.types import DiagnosticSeverity as Severity

from wugsmith.checks import check
from wugsmith.dsl.testing.lines import failed_tests
from wugsmith.dsl.tokens import tokens
from wugsmith.engine.analysis.lint import lint
from wugsmith.engine.errors import WugsmithError
from wugsmith.workbench.document import Document

MOST = 500
QUICK_STEPS = 20_000  # entries times cells times rules: up to here the lint also derives the lexicon


def diagnostics(document: Document) -> list[types.Diagnostic]:
    """Lint and tests wait until every line is right: without one of its lines, a grammar would fail for no reason."""
    grammar, errors = document.reading
    found = [(error, Severity.Error) for error in errors]
    if not errors:
        small = len(grammar.entries) * (len(grammar.cells) or 1) * len(grammar.rules) <= QUICK_STEPS
        try:
            found += [(failure, Severity.Error) for failure in failed_tests(grammar)]
            for finding in check(grammar) if small else lint(grammar):
                if finding.place and finding.place.file == grammar.source:
                    found.append((finding, Severity.Information if finding.note else Severity.Warning))
        except WugsmithError as error:
            found.append((error, Severity.Error))
    return [_diagnostic(document, error, severity) for error, severity in found[:MOST]]


def _diagnostic(document: Document, error: WugsmithError, severity: Severity) -> types.Diagnostic:
    message, place = f"{error.cause}\n{error.hint}".strip(), error.place
    if place and os.path.abspath(place.file) == document.path:
        number = min(place.line, len(document.lines)) - 1
        start = place.column - 1
        later = (token for token in tokens(document.lines[number], document.classes) if token.end > start)
        word = next((token for token in later if token.kind not in ("matrix", "marks", "operator")), None)
        end = word.end if word and word.start <= start + 1 else start + 1
    else:  # in another file, so it is shown at the line that names that file
        message = f"{os.path.basename(place.file)}:{place.line}:{place.column}: {message}" if place else message
        number = _naming_line(document, os.path.abspath(place.file)) if place else 0
        start, end = 0, len(document.lines[number])
    return types.Diagnostic(document.range(number, start, end), message, severity, source="wugsmith")


def _naming_line(document: Document, path: str) -> int:
    including = (number for number, one in document.includes.items() if any(path == m.path for m in one.family))
    inventory = (number for number, line in enumerate(document.lines) if re.match(r"\s*inventory\s", line))
    return next(including, next(inventory, 0))
