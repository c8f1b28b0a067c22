"""Golden files: the forms that a grammar is known to give. Every later release must read this format.

UTF-8 text: the header below, then a row for each form, with tabs between the cells and no quoting.
"""

import os
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from wugsmith.engine.errors import Place, WugsmithError
from wugsmith.tables.files import read_text

HEADER = ("lemma", "stem", "cell", "form")


class Row(NamedTuple):
    lemma: str  # empty for a word outside the lexicon
    stem: str
    cell: str = ""
    form: str = ""
    place: Place | None = None


def golden_path(grammar_path: str) -> str:
    return grammar_path.removesuffix(".rules") + ".golden"


def read_golden(path: str) -> list[Row] | None:
    """The rows; None if there is no such file."""
    if not os.path.lexists(path):
        return None
    header, *lines = unicodedata.normalize("NFC", read_text(path)).split("\n")
    if tuple(header.split()) != HEADER:
        hint = f"Its first line must be {', '.join(HEADER)}, with tabs between."
        raise WugsmithError("this is not a golden file", Place(path, 1, 1, header), hint)
    return [_row(Place(path, number, 1, line)) for number, line in enumerate(lines, 2) if line.strip()]


def _row(place: Place) -> Row:
    cells = [cell.strip() for cell in place.text.split("\t")]
    padding = [""] * (len(HEADER) - len(cells))  # an editor may trim tabs from the end
    lemma, stem, cell, form, *surplus = cells + padding
    if len(cells) == 1 or any(surplus) or not (lemma or stem):
        hint = "A row is a lemma, a stem, a cell and a form, with tabs between. Only a new word has no lemma."
        raise WugsmithError("this is not a row of a golden file", place, hint)
    return Row(lemma, stem, cell, form, place)


def golden_text(rows: Iterable[Row]) -> str:
    lines = [HEADER, *((row.lemma, row.stem, row.cell, row.form) for row in rows)]
    return "".join("\t".join(cells) + "\n" for cells in lines)
