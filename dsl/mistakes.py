"""Errors in a grammar, and their places: first a column in a token, then in the line, and at last in the file."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

from lark import Token

from wugsmith.engine.errors import Place, WugsmithError
from wugsmith.engine.grammar import Statement

MOST_ERRORS = 100  # of a kind that takes time to explain

P = ParamSpec("P")
T = TypeVar("T")


class DeclarationMistake(WugsmithError):
    """Its hint shows a declaration to write, which is no help to a user who has no file to write it in."""


def column_at(where: Token | int) -> int:
    return where if isinstance(where, int) else where.column or 1


def mistake(cause: str, where: Token | int, hint: str = "") -> WugsmithError:
    """An error at a token or a column. `on_line` adds the file and the line."""
    return WugsmithError(cause, _in_line(column_at(where)), hint)


def declaration_mistake(cause: str, column: int, hint: str) -> DeclarationMistake:
    return DeclarationMistake(cause, _in_line(column), hint)


def _in_line(column: int) -> Place:
    return Place("", 0, column)


def shifted(error: WugsmithError, column: int) -> WugsmithError:
    """An error in a stretch of text that starts at `column`."""
    offset = error.place.column - 1 if error.place else 0
    return error.moved(_in_line(column + offset))


def at_column(column: int, read: Callable[P, T], /, *arguments: P.args, **keywords: P.kwargs) -> T:
    """Call a function whose errors count columns from the start of a token at `column`."""
    try:
        return read(*arguments, **keywords)
    except WugsmithError as error:
        raise shifted(error, column) from None


def on_line(error: WugsmithError, line: Place) -> WugsmithError:
    """The error on this line, unless it has a file of its own."""
    if error.place and not error.place.file:
        return error.moved(line.at(error.place.column))
    return error.placed(line)


def fault(statement: Statement, cause: str, at: str, hint: str = "") -> WugsmithError:
    """An error that points to the first `at` in the statement's line."""
    place = statement.place
    if place and at and at in place.text:
        place = place.at(place.text.index(at) + 1)
    return WugsmithError(cause, place, hint)
