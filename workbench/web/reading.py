"""What the editor needs after every keystroke. It imports little, so that a page in a browser starts soon."""

from dataclasses import dataclass

from wugsmith.workbench.diagnostics import Diagnostic, mistakes
from wugsmith.workbench.text import Position, Span
from wugsmith.workbench.web.drafts import Draft


@dataclass(frozen=True)
class Colour:
    span: Span
    kind: str  # of its token


@dataclass(frozen=True)
class Reading:
    colours: list[Colour]
    mistakes: list[Diagnostic]


def read(draft: Draft, first: int, last: int) -> Reading:
    """The colours of the editor's lines from `first` to `last`, and every line that can't be read."""
    document = draft.document
    lines = range(document.cursor(Position(first, 0)).line, document.cursor(Position(last + 1, 0)).line + 1)
    colours = [
        Colour(document.span(line, token.start, token.end), token.kind)
        for line in lines
        for token in document.tokens(line)
    ]
    return Reading(colours, mistakes(document))
