"""Syntax errors, in a linguist's words."""

import re
from collections.abc import Iterable

from lark import Token, UnexpectedCharacters, UnexpectedInput

from wugsmith.engine.errors import Place, WugsmithError, did_you_mean
from wugsmith.engine.sounds.symbols import named, unknown

_RULE = "A rule looks like `a -> e / _ n`, a suffix like `-d` and a prefix like `un-`."
_ENTRY = "After the stem may come [+marks], cell=/form/ and @frequency=12, in that order."
_SHAPES = {
    "inventory": '`inventory ipa` or `inventory "features.tsv"`',
    "include": '`include "other.rules"`',
    "segment": "`segment tʃ dʒ` or `segment I [+syllabic, +high]`",
    "phonemes": "`phonemes p t k a i u`",
    "class": "`class Front = {i, e}`",
    "syllables": "`syllables (C)V(C)`",
    "cells": "`cells singular plural`",
    "scorer": "`scorer nsfc`",
    "block": "`block suffixes @first-match`",
    "lexicon": "`lexicon`, with the entries on the lines below",
    "test": "`test sting => stʌŋ` or `test /nid/ => nidəd`",
}
_ARROW = r"(?:[-−–]>|→)"
# Tried in order on a rule that doesn't parse: what the line looks like, the cause, and the hint.
_SLIPS = [
    (r"^\s*(#\s|#$|//|;|!)", "this line is not a rule", "Comments start with %, since # is the word edge."),
    (r"^\s*\(?[0-9]+[a-z]?[.)]", "a rule can't start with a number", "Name it instead, as in `rule1: a -> e`."),
    (rf"/[^/\s_]+/\s*{_ARROW}|{_ARROW}\s*/[^/\s_]+/", "a rule's segments take no slashes", _RULE),
    (r"^\s*\S+\s+/[^/_]*/", "an entry stands outside the lexicon", "Put a line that says `lexicon` above it."),
    (rf"^(?!.*{_ARROW})[^>]*?=?>", "a rule's arrow is -> or →", _RULE),
    (rf"^\s*(\S+:\s+)?{_ARROW}", "the rule has no target", "For an insertion, write ∅ (or Ø) before the arrow."),
    (rf"{_ARROW}\s*(/|@|$)", "the rule has no change", "For a deletion, write ∅ (or Ø) after the arrow."),
    (rf"(^|\s)0\s*{_ARROW}|{_ARROW}\s*0", "0 is not the null segment", "Write ∅ or Ø."),
    (rf"{_ARROW}.*{_ARROW}", "the line has two arrows", "Write one rule a line."),
    (r"\$(?![0-9])", "$ starts a copy, such as $1", "A syllable edge is a dot, and a word edge is #."),
    (r"_.*[CV]_[0-9]|[CV]_[0-9].*_", "an underscore is the focus", "For any number of consonants, write C0 or C₀."),
    (r"\{[^{}]*_", "a set can't hold the focus", "Separate environments with |, as in `/ V _ | _ V`."),
    (r"^[^{\[/]*,|_[^{\[_]*,[^_]*$", "a list of segments needs braces", "Write a set, as in {p, t, k}."),
    (r"^[^/]*_", "the environment has no / before it", _RULE),
    (r"/[^_/|]*($|[/|@])(?<!//)", "the environment has no focus", "Put _ where the target stands, as in `/ V _ V`."),
    (r"_[^_/|,]+_", "the environment has two foci", "Separate environments with |, as in `/ V _ | _ V`."),
]


def mistake(cause: str, where: object, hint: str = "", known: Iterable[str] = (), typed: str = "") -> WugsmithError:
    """An error at a token or a column. The reader adds the file and the line."""
    column = where if isinstance(where, int) else getattr(where, "column", None) or 1
    return WugsmithError(cause, Place("", 0, column), did_you_mean(typed or str(where), known, hint))


def explained(error: UnexpectedInput, line: str, start: str, keywords: Iterable[str]) -> WugsmithError:
    token = None if isinstance(error, UnexpectedCharacters) else getattr(error, "token", None)
    ended = isinstance(token, Token) and token.type in ("$END", "COMMENT")
    code = re.sub(r"""("[^"]*"|'[^']*')|%.*""", lambda found: "q" * len(found[1] or ""), line).rstrip()
    column = len(code) + 1 if ended else error.column
    if opened := _unclosed(code):
        cause = (
            f"this {code[opened - 1]} is never closed"
            if code[opened - 1] in "([{'\""
            else f"this {code[opened - 1]} closes nothing"
        )
        quote = 'A stress mark is ˈ (U+02C8); a literal apostrophe is "\'".' if code[opened - 1] == "'" else ""
        quote = unknown("σ", "ipa").hint if "σ" in code else quote
        return mistake(cause, opened, quote or "Brackets come in pairs, and a matrix holds no brackets.")
    cause = "the line ends too soon" if ended else f"{_found(line[column - 1 :])} doesn't belong here"
    first = code.split()[0] if code.split() else ""
    if start == "entry":
        return mistake(cause, column, _ENTRY)
    if start == "declaration":
        return mistake(
            cause, column, f"Write it as {_SHAPES[next(word for word in _SHAPES if first.startswith(word))]}."
        )
    if not re.search(_ARROW, code) and "/" not in code and (hint := did_you_mean(first, keywords)):
        return mistake(f"{first} starts no statement", code.index(first) + 1, hint)
    for shape, slip, hint in _SLIPS:
        if re.search(shape, code[:2000]):
            return mistake(slip, code.index(first) + 1 if shape.startswith(r"^\s") else column, hint)
    return mistake(cause, column, _RULE if ended else f"To mean the symbol itself, quote it. {_RULE}")


def _found(rest: str) -> str:
    return rest.split()[0][:20] if rest[0].isprintable() and rest.strip() else named(rest[0])


def _unclosed(code: str) -> int:
    """The column of a bracket or quote without its fellow, or 0."""
    open_at: list[int] = []
    for index, letter in enumerate(code):
        if letter in "([{":
            open_at.append(index)
        elif letter in ")]}":
            if not open_at or code[open_at[-1]] + letter not in ("()", "[]", "{}"):
                return (open_at[-1] if open_at else index) + 1
            open_at.pop()
        elif letter in "'\"":
            return index + 1
    return open_at[-1] + 1 if open_at else 0
