"""What may follow an element: a count (`*`, `0`, `₀²`, `{1,2}`), or a number to copy it by (`=1`)."""

import re
import unicodedata
from typing import NamedTuple

from lark import Token

from wugsmith.dsl.mistakes import mistake
from wugsmith.engine import limits


class Count(NamedTuple):
    least: int
    most: int | None


def capture_number(postfix: Token) -> int | None:
    """The 1 of `=1`; None if the postfix is a count."""
    return int(postfix[1:]) if postfix.startswith("=") else None


def count_of(postfix: Token) -> Count:
    least, most = count = _bounds(postfix)
    backwards = most is not None and most < max(least, 1)
    if backwards or max(least, most or 0) > limits.COUNT:
        hint = f"Counts go up from the least to the most, {limits.COUNT} at the highest."
        raise mistake(f"{postfix} is not a count", postfix, hint)
    return count


def _bounds(postfix: str) -> Count:
    if postfix == "*":
        return Count(0, None)
    divided = re.sub("(?=[⁰¹²³⁴-⁹])", ",", postfix, count=1)  # `₀²` is 0,2
    digits = unicodedata.normalize("NFKC", divided).strip("{} ")
    least, comma, most = (part.strip() for part in digits.partition(","))
    if postfix.startswith("{") and not comma:
        return Count(int(least), int(least))
    return Count(int(least or 0), int(most) if most else None)
