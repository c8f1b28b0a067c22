"""The one kind of error that a user's mistake raises, and the place that it points to."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple, Self
from unicodedata import combining

_SHOWN_BEFORE, _SHOWN = 100, 160  # characters of a long line: before the column, and in all


class Place(NamedTuple):
    """A position in a file. Lines and columns count from 1, and `text` is the whole line."""

    file: str
    line: int = 1
    column: int = 1
    text: str = ""

    def at(self, column: int) -> "Place":
        return self._replace(column=column)

    def excerpt(self) -> list[str]:
        """The line, and under it a caret at the column."""
        start = max(0, self.column - _SHOWN_BEFORE)
        text = self.text[start : start + _SHOWN].replace("\t", " ")
        indent = sum(not combining(letter) for letter in text[: self.column - 1 - start])
        return [f"  {text}", f"  {' ' * indent}^"]

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class WugsmithError(Exception):
    """A fault in a grammar, a word or a table: its cause, its place and how to mend it."""

    def __init__(self, cause: str, place: Place | None = None, hint: str = "") -> None:
        super().__init__(cause, place, hint)
        self.cause, self.place, self.hint = cause, place, hint

    def placed(self, place: Place | None) -> Self:
        """The same error, at `place` unless it knows its own."""
        return self.moved(self.place or place)

    def moved(self, place: Place | None) -> Self:
        """The same error, with all its fields, at another place."""
        error = type(self)(self.cause, place, self.hint)
        vars(error).update(vars(self), place=place)
        return error

    def __str__(self) -> str:
        lines = [f"{self.place}: {self.cause}" if self.place else self.cause]
        if self.place and self.place.text:
            lines += self.place.excerpt()
        if self.hint:
            lines.append(self.hint)
        return "\n".join(lines)


def did_you_mean(name: str, known: Iterable[str], otherwise: str = "") -> str:
    """A hint that offers the known name nearest to `name`."""
    names = {candidate.casefold(): candidate for candidate in known}
    near = get_close_matches(name.casefold(), names, n=1)
    return f"Did you mean {names[near[0]]}?" if near else otherwise
