"""The form in one cell of a table, without what is typed around it and between its morphemes."""

import re
import unicodedata
from dataclasses import replace
from typing import NamedTuple

from wugsmith.engine.errors import Place, WugsmithError
from wugsmith.engine.sounds.symbols import INVISIBLE
from wugsmith.engine.typed_words import bare
from wugsmith.tables.lined_up import QUOTED
from wugsmith.tables.table import Table
from wugsmith.tables.values import GAPS

_UNSEEN = dict.fromkeys(map(ord, INVISIBLE))
_GLOSSED = re.compile(rf"(.*?\S)\s+({QUOTED})")
_VARIANTS = re.compile(r".[~,;/]\s*\S|\sor\s|\(.+\)|\]\s*\[")
_BOUNDARY = re.compile(r"[-‐‑–+=][∅Ø0]$|^[∅Ø0][-‐‑–+=]|[-‐‑–+=]")  # with any null affix


class Form(NamedTuple):
    text: str
    place: Place
    gloss: str = ""  # where one follows it in its cell
    was_cut: bool = False  # into morphemes


def column_forms(table: Table, index: int) -> list[Form | None]:
    """None for a gap."""
    replace(table, roles={"form": index}).check_words("form")
    forms = [_form(text, table.place_at(row, index)) for row, text in enumerate(table.cells(index))]
    _check_spaces([form for form in forms if form])
    return forms


def _check_spaces(forms: list[Form]) -> None:
    """Spaces may divide the segments of a whole column."""
    spaced = [form for form in forms if " " in form.text]
    if spaced and len(spaced) * 2 <= len(forms):
        hint = "Give each cell one form. If this is one, close up the space."
        raise WugsmithError(f"{spaced[0].text} has a space in it, so it could be two forms", spaced[0].place, hint)


def _form(typed: str, place: Place) -> Form | None:
    if "\n" in typed:
        raise WugsmithError("this form has a line break in it", place, "Give each cell one form.")
    text, gloss = label(typed), ""
    if glossed := _GLOSSED.fullmatch(text):
        text, gloss = glossed[1], unquoted(glossed[2])
    text = bare(text)
    if not text or text in GAPS:
        return None
    if _VARIANTS.search(text):
        hint = "Keep one of them, or give each variant a row of its own."
        raise WugsmithError(f"{text} is more than one form, and a cell takes only one", place, hint)
    if text.startswith("*"):
        hint = "The table takes only attested forms. Delete the star, or write - for a gap."
        raise WugsmithError(f"{text} is starred", place, hint)
    whole = " ".join(_BOUNDARY.sub("", text).split())
    if whole in ("", "∅"):
        raise WugsmithError(f"{text} has no sounds in it", place, "For a gap, write - alone.")
    return Form(whole, place, gloss, was_cut=bool(_BOUNDARY.search(text)))


def label(text: str) -> str:
    """A text as one line of a grammar can hold it."""
    visible = "".join(letter if letter.isprintable() else " " for letter in text.translate(_UNSEEN))
    return " ".join(unicodedata.normalize("NFC", visible).split())


def unquoted(gloss: str) -> str:
    return gloss[1:-1].strip() if is_quoted(gloss) else gloss


def is_quoted(text: str) -> bool:
    return bool(re.fullmatch(QUOTED, text))
