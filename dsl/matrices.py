"""What stands between a matrix's brackets."""

import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import NamedTuple

from wugsmith.dsl.mistakes import at_column, mistake
from wugsmith.dsl.quoting import unquoted
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.patterns import ANY_TONE, MINUS, PLUS, Matrix, Value, Variable, unspecified
from wugsmith.engine.regexes import compiled_on_use
from wugsmith.engine.sounds.features import BUNDLES, TONES, long_name
from wugsmith.engine.sounds.letters import letters

VARIABLES = dict(zip("abcdefghijklm", "αβγδεζηθικλμν", strict=True))  # `a:voice` is `αvoice`
_GREEK = "".join(VARIABLES.values())
_LONGEST_TERM = 2000  # characters, as in a long set
_MOST_TERMS = 1 << 12  # that are remembered. The lines of a large inventory have few between them.
_NEAR_A_FEATURE = 0.85  # difflib's ratio, from which a new feature is taken for a slip
_START = rf"[-+−–0{_GREEK}]|[a-m]:"
_TERM = compiled_on_use(
    rf"""(?:[^\s,;'"{{]+|'(?:[^']|'')+'|"[^"]+"|\{{[^{{}}]*\}}|[^\s,;]|(?<=[-+−–=:])\s+|\s+(?![\s,;]|$|{_START}))+"""
)
_PARTS = compiled_on_use(
    rf"(?P<sign>[-+−–]|0(?=[^\W\d]))?\s*(?:(?P<greek>[{_GREEK}])\s*(?=\w)|(?P<latin>[a-m]):\s*(?=\w))?"
    r"(?P<name>'.+'|\".+\"|[^=]+?)(?:\s*=\s*(?P<low>-?\w+)(?:\s*\.\.\s*(?P<high>-?\w+))?)?"
)


class RawTerm(NamedTuple):
    term: Value | Variable  # read as a feature, whatever it names
    column: int
    quoted: bool


def terms(text: str, column: int) -> Iterator[RawTerm]:
    """The terms of a matrix whose opening bracket is at `column`."""
    for typed, at in _typed_terms(text, column):
        term, quoted = at_column(at, _term, typed)
        yield RawTerm(term, at, quoted)


def _typed_terms(text: str, column: int) -> Iterator[tuple[str, int]]:
    """Each with its column."""
    for found in _TERM.finditer(text[1:-1]):
        indent = len(found[0]) - len(found[0].lstrip())
        yield found[0].strip(), column + 1 + found.start() + indent


@lru_cache(_MOST_TERMS)
def _term(text: str) -> tuple[Value | Variable, bool]:
    """The term, and whether its name is quoted."""
    parts = _PARTS.fullmatch(text) if len(text) < _LONGEST_TERM else None
    if not parts or (parts["low"] and (parts["sign"] or parts["greek"] or parts["latin"])):
        raise mistake(f"{text} is not a feature value", 1, "Write +nasal, -voice, αplace or height=2.")
    quoted, minus = parts["name"][0] in "'\"", parts["sign"] in ("-", "−", "–")
    name = unquoted(parts["name"]) if quoted else " ".join(parts["name"].split())
    term: Value | Variable
    if parts["greek"] or parts["latin"]:
        term = Variable(parts["greek"] or VARIABLES[parts["latin"]], name, opposite=minus)
    elif parts["low"]:
        term = Value(name, _level(parts["low"]), _level(parts["high"] or parts["low"]))
    elif parts["sign"] == "0":
        term = unspecified(name)
    elif minus:
        term = Value(name, MINUS, MINUS)
    elif long_name(name) == "tone" and not quoted:
        term = ANY_TONE
    else:
        term = Value(name, PLUS, PLUS)
    return term, quoted


def segment_features(text: str, column: int, phonetic: bool) -> Matrix:
    """The matrix of a `segment` line. A new feature is welcome, unless it looks like a slip for one of the IPA's."""
    value = _segment_values(phonetic)
    try:
        return Matrix(tuple(map(value, map(str.strip, _TERM.findall(text[1:-1])))))
    except WugsmithError:  # only a mistake needs its column
        for typed, at in _typed_terms(text, column):
            at_column(at, value, typed)
        raise


@cache
def _segment_values(phonetic: bool) -> Callable[[str], Value]:
    known = [*letters()["t"], *letters()["i"]]  # a consonant and a vowel have every feature between them

    @lru_cache(_MOST_TERMS)
    def value(text: str) -> Value:
        term, _ = _term(text)
        term = Value("tone", PLUS, PLUS) if term == ANY_TONE else term
        if not isinstance(term, Value) or term.low < term.high:
            raise mistake("a segment has one value for each feature", 1, "Write +nasal, -voice or height=2.")
        name = long_name(term.feature)
        if (
            phonetic
            and name not in (*known, *BUNDLES)
            and (near := get_close_matches(name, known, n=1, cutoff=_NEAR_A_FEATURE))
        ):
            raise mistake(f"unknown feature {term.feature}", 1, f"Did you mean {near[0]}?")
        return term

    return value


def _level(text: str) -> int:
    if re.fullmatch("[HML]{1,9}", text):
        return int("".join(str(TONES[level]) for level in text))
    if not re.fullmatch(r"-?[0-9]{1,9}", text):
        raise mistake(f"{text} is not a value", 1, "Use a whole number or, for tone, H, M, L, or a contour such as HL.")
    return int(text)
