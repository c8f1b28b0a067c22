"""The edit that `wugsmith fmt` would make to an open file."""

from wugsmith.dsl.formatting import formatted
from wugsmith.engine.errors import WugsmithError
from wugsmith.tables.files import BYTE_ORDER_MARK, line_end
from wugsmith.workbench.document import Document
from wugsmith.workbench.text import Edit, Position, Span


def formatting(document: Document) -> Edit | None:
    """A file with a mistake is left alone, since its bad lines would be lost."""
    old = "\n".join(line.typed for line in document.layout)
    try:
        new = formatted(old, document.path)
    except WugsmithError:
        return None
    if old.startswith(BYTE_ORDER_MARK):
        new = BYTE_ORDER_MARK + new
    if new == old:
        return None
    last_line = document.span(len(document.lines) - 1, 0, len(document.lines[-1]))
    return Edit(Span(Position(0, 0), last_line.end), new.replace("\n", line_end(document.text)))
