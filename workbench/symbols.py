"""Finding an IPA symbol by its X-SAMPA code or by its name."""

import re
import unicodedata
from enum import IntEnum, auto
from functools import cache
from importlib.resources import files
from typing import NamedTuple

_UNICODE_PREAMBLE = 3  # words at the start of a Unicode name, such as LATIN SMALL LETTER


class Symbol(NamedTuple):
    text: str
    xsampa: str
    name: str
    shown: str  # with a dotted circle for a diacritic to sit on


class Match(IntEnum):
    """How typed text finds a symbol, from the best way to the worst."""

    CODE = auto()
    START_OF_CODE = auto()
    NAME = auto()
    WORDS = auto()
    STARTS_OF_WORDS = auto()


class Rank(NamedTuple):
    match: Match
    name_length: int = 0  # in words: a plain symbol has a shorter name than its variants


def symbols_for(typed: str) -> list[Symbol]:
    """The symbol with this X-SAMPA code, those whose code starts so, and those with such words in their names."""
    ranks = {symbol: rank for symbol in every_symbol() if (rank := _rank(symbol, typed))}
    return sorted(ranks, key=lambda symbol: ranks[symbol])


def _rank(symbol: Symbol, typed: str) -> Rank | None:
    if symbol.xsampa == typed:
        return Rank(Match.CODE)
    if symbol.xsampa.startswith(typed):
        return Rank(Match.START_OF_CODE)
    words = [word for word in typed.lower().split("-") if word]
    if " ".join(words) in symbol.name.split(", "):
        return Rank(Match.NAME)
    if not words or len(typed) == 1:
        return None
    name = re.findall(r"\w+", symbol.name)
    known = {*name, *unicodedata.name(symbol.text[0]).lower().split()[_UNICODE_PREAMBLE:]}
    if known.issuperset(words):
        return Rank(Match.WORDS, len(name))
    if all(any(whole.startswith(word) for whole in known) for word in words):
        return Rank(Match.STARTS_OF_WORDS, len(name))
    return None


@cache
def every_symbol() -> list[Symbol]:
    text = files("wugsmith.workbench").joinpath("symbols.tsv").read_text(encoding="utf-8")
    _header, *rows = (row.split("\t") for row in text.splitlines())
    return [Symbol(shown.replace("◌", ""), xsampa, name, shown) for shown, xsampa, name in rows]
