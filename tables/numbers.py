"""What a person meant by the numbers in a table's column."""

import math
import re
from collections.abc import Callable, Sequence

from wugsmith.engine.errors import Place, WugsmithError
from wugsmith.tables.values import GAPS

_MISSING = {"", "na", "n/a", "nan", "null", "none", "<na>", "#n/a"}
_GROUPED = {mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+([^\d{mark}]\d*)?") for mark in ".,"}
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
_TO_ASCII = str.maketrans("−－＋．，％", "--+.,%")
_GROUP_SPACE = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")


def numbers(texts: Sequence[str], place: Callable[[int], Place], counts: bool = False) -> list[float | None]:
    """A column's numbers, and None where it has none. The column as a whole shows which mark is the decimal one.

    Only in `counts` can a lone mark before three digits set off thousands: a rating of 4,565 is under five.
    """
    texts = list(map(_tidied, texts))
    thousands = _thousands_mark(texts, place, counts)
    values: list[float | None] = []
    for row, text in enumerate(texts):
        value = _value(text, thousands) if text else None
        if text and value is None:
            raise WugsmithError(f"{text} is not a number", place(row), "Write it as 12 or 4.5, or leave it empty.")
        values.append(value)
    return values


def _tidied(text: str) -> str:
    if text.lower() in _MISSING or text in GAPS:
        return ""
    return _GROUP_SPACE.sub("", text).translate(_TO_ASCII)


def _value(text: str, thousands: str) -> float | None:
    plain = text.replace(thousands, "").replace(",", ".")
    digits = plain.removesuffix("%").rstrip()
    if not NUMBER.fullmatch(digits) or not math.isfinite(value := float(digits)):
        return None
    return value / 100 if plain.endswith("%") else value


def _thousands_mark(texts: Sequence[str], place: Callable[[int], Place], counts: bool) -> str:
    """The mark that sets off thousands; empty if none does."""
    for mark, other in ((",", "."), (".", ",")):
        marked = [text for text in texts if mark in text]
        if not marked or not all(map(_GROUPED[mark].fullmatch, marked)):
            continue
        if any(text.count(mark) > 1 or other in text for text in marked):
            return mark
        if counts and mark == "," and any(text.isdigit() or other in text for text in texts):
            return mark
        if counts:
            text = marked[0]
            hint = f"Write the column without thousands marks ({text.replace(mark, '')}), or add a decimal ({text}0)."
            raise WugsmithError(f"{text} could be a fraction or over a thousand", place(texts.index(text)), hint)
    return ""
