"""What each stretch of a line is, for colouring and for editors. A half-typed line has tokens too."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from wugsmith.dsl.matrices import terms
from wugsmith.dsl.quoting import unquoted
from wugsmith.dsl.runs import class_finder
from wugsmith.dsl.statements import KEYWORDS
from wugsmith.engine.errors import WugsmithError


class Token(NamedTuple):
    kind: str  # the name of a group in one of the patterns below
    start: int
    text: str
    declares: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def name(self) -> str:
        return unquoted(self.text)


_QUOTED = r"""'(?:[^']|'')+'|"(?:[^"]|"")+"|‘[^’]+’|“[^”]+”"""
_LABEL = rf"""(?:{_QUOTED}|[^\s,=%@/\[\]]+)"""
_FORM = r"/(?:[^/]|//)*+/?"
_ARROW = r"[-−–]+>|[→⟶]"
_TAIL = rf"""(?P<comment>%.*)|(?P<option>@(?:tier\s*=|[\w-]*))(?:(?<!=)\s*=\s*(?P<value>{_QUOTED}|[^\s%@]*))?"""

_KEYWORD = rf"\s*(?P<keyword>{'|'.join(KEYWORDS)})(?![^\s%\"])(?!\s*(?:{_ARROW}))"
_OPENINGS = [
    (re.compile(rf"\s*(?!test\s[^%]*(?:=>|⇒))(?P<lemma>{_LABEL})\s+(?=/[^/_]*/|/[^/_\s]+$)"), "entry"),
    (re.compile(rf"{_KEYWORD}(?:(?<=class)\s+(?P<class>[^\s=%]+)|(?<=test)\s+(?P<lemma>{_LABEL}))?"), ""),
    (re.compile(rf"""\s*(?:(?P<rule>[^\W_][^\s:%@/\[\]{{}}(),=|#+'"]*):(?!\s*(?:{_ARROW})))?"""), "rule"),
]
_PATTERN = re.compile(
    rf"""{_TAIL}|(?P<matrix>\[[^][%]*\]?)|(?P<quoted>{_QUOTED})|(?P<variable>\$\d*|=\s*\d+)"""
    rf"""|(?P<operator>{_ARROW}|//?|_+|\.\.\.|[-−–|*=…])|(?P<boundary>[#+.∅Ø])|(?P<number>[0-9₀-₉]+)"""
    r"""|(?P<segments>[^\s{}()\[\],|/_#+.…*$=@%'"∅Ø→⟶>\-−–0-9₀-₉]+)"""
)
_SYMBOLS = re.compile(rf"{_TAIL}|(?P<matrix>\[[^][%]*\]?)|(?P<operator>=)|(?P<symbol>{_LABEL})")
_WORDS = rf"{_TAIL}|(?P<form>{_FORM})|(?P<marks>\[[^][%]*\]?)|(?P<operator>=>|[⇒~=])"
_BODIES = {
    **dict.fromkeys(("rule", "class", "syllables"), _PATTERN),
    **dict.fromkeys(("segment", "phonemes"), _SYMBOLS),
    **dict.fromkeys(("inventory", "scorer", "lexicon"), re.compile(rf"{_TAIL}|(?P<setting>{_LABEL})")),
    "entry": re.compile(rf"{_WORDS}|(?P<cell>{_LABEL})"),
    "test": re.compile(rf"{_WORDS}|(?P<output>[^\s@%~]+)"),
    "cells": re.compile(rf"{_TAIL}|(?P<cell>{_LABEL})"),
    "block": re.compile(rf"{_TAIL}|(?P<block>{_LABEL})"),
    "include": re.compile(rf"{_TAIL}|(?P<path>{_LABEL})"),
}
_MARK = re.compile(r"(?P<operator>[-+−–])?\s*(?P<mark>[^\s,=\[\]+−–-][^\s,=\[\]]*)(?:=(?P<number>[^\s,\]]*))?")
_CLASS_LINE = re.compile(r"^[^\S\n]*class[^\S\n]+([^\W\d_]+)[^\S\n]*=", re.MULTILINE)
_DECLARING = {"class": "class", "cells": "cell", "segment": "symbol", "entry": "lemma", "rule": "rule"}


def declared_classes(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(["C", "V", *_CLASS_LINE.findall(text)]))


@lru_cache(1 << 15)
def tokens(line: str, classes: tuple[str, ...] = ("C", "V")) -> tuple[Token, ...]:
    """A line's tokens in order. A `matrix` or `marks` token is followed by the tokens that lie within it."""
    opening, kind = next((start, kind) for pattern, kind in _OPENINGS if (start := pattern.match(line)))
    kind = kind or opening["keyword"]
    found = [token._replace(declares=token.kind == _DECLARING.get(kind)) for token in _groups(opening)]
    for match in _BODIES[kind].finditer(line, opening.end()):
        for token in _groups(match):
            if token.kind == "value":
                found += _values(token, match["option"])
            elif token.kind == "segments":
                found += _classes(token, classes)
            elif token.kind == "matrix":
                found += [token, *_features(token, classes)]
            elif token.kind == "marks":
                found += [
                    token,
                    *(one for mark in _MARK.finditer(line, token.start, token.end) for one in _groups(mark)),
                ]
            else:
                found.append(
                    token._replace(declares=token.kind == _DECLARING.get(kind) and "=" not in line[: token.start])
                )
    return tuple(found)


def _groups(match: re.Match[str]) -> list[Token]:
    return sorted(
        (Token(kind, match.start(kind), text) for kind, text in match.groupdict().items() if text),
        key=lambda token: token.start,
    )


def _values(token: Token, option: str) -> Iterator[Token]:
    if option == "@marked":
        yield token._replace(kind="mark", declares=True)
    elif option == "@cell":
        quoted = token.text != token.name
        for cell in re.finditer(r"[^|\s][^|]*", token.text[1:-1] if quoted else token.text):
            yield Token("cell", token.start + quoted + cell.start(), cell[0].rstrip())
    else:
        yield token._replace(kind="number" if token.text[0].isdigit() else "setting")


def _classes(run: Token, classes: tuple[str, ...]) -> Iterator[Token]:
    done = 0
    for found in class_finder(classes).finditer(run.text):
        yield from [Token("segments", run.start + done, run.text[done : found.start()])][: found.start() - done]
        yield Token("class", run.start + found.start("name"), found["name"])
        done = found.end()
    yield from [Token("segments", run.start + done, run.text[done:])][: len(run.text) - done]


def _features(matrix: Token, classes: tuple[str, ...]) -> Iterator[Token]:
    try:
        for term, start, quoted in terms(matrix.text.removesuffix("]") + "]", matrix.start):
            at = matrix.text.find(term.feature, start - matrix.start) + matrix.start
            if at > start:
                sign = matrix.text[start - matrix.start : at - matrix.start].rstrip(" '\"")
                yield from [Token("operator" if sign in "+-−–0" else "variable", start, sign)][: len(sign)]
            for name in re.finditer(r"\S+", term.feature) if at >= start else ():
                kind = "quoted" if quoted else "class" if name[0] in classes else "feature"
                yield Token(kind, at + name.start(), name[0])
    except WugsmithError:
        return
