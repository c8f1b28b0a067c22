"""How the IPA's letters and diacritics combine into segments. A key is a segment in the one spelling of `key_of`."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from wugsmith.engine.patterns import MINUS, PLUS
from wugsmith.engine.sounds.diacritics import (
    ASPIRATED,
    DIACRITICS,
    HOLDER,
    LABIALISED,
    LONG,
    MARKS,
    NASALS,
    PALATALISED,
    PREFIXES,
    STOPS,
    TWINS,
    VELARISED,
    VOICING,
    decorated,
)
from wugsmith.engine.sounds.features import Features
from wugsmith.engine.sounds.letters import CEDILLA, LETTER_TWINS, TIE, letters, readable_letters
from wugsmith.engine.sounds.places import DEPENDENTS

_ORDER = {mark: index for index, mark in enumerate(MARKS)}
_SAME = str.maketrans(LETTER_TWINS | TWINS)
_AFTER, _BEFORE = "".join(DIACRITICS), "".join(PREFIXES)
_PREFIX = f"(?:[{_BEFORE}][{VOICING}]?)+(?=[^{_AFTER}])"
_PREFIXED = re.compile(_PREFIX)
_PART = re.compile(f"(?:^{_PREFIX})?.[{_AFTER}{CEDILLA}]*")
_GLIDES = {"w": LABIALISED, "j": PALATALISED}
_MOST_PARTS = 3  # letters in a segment, as in a triphthong or ntʃ


class Spelling(NamedTuple):
    """A segment as a core, which is a letter, an affricate or a diphthong, and the names of its diacritics."""

    core: str
    marks: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        marks = sorted(set(self.marks), key=_ORDER.__getitem__)
        before = "".join(mark[0] for mark in marks if HOLDER in mark)
        return key_of(before + self.core + "".join(mark for mark in marks if HOLDER not in mark))

    def plus(self, marks: Iterable[str]) -> "Spelling":
        return Spelling(self.core, tuple(dict.fromkeys([*self.marks, *marks])))

    def less(self, marks: Iterable[str]) -> "Spelling":
        dropped = set(marks)
        return Spelling(self.core, tuple(mark for mark in self.marks if mark not in dropped))


# Letters with a diacritic built in.
_SPELT_OUT = {"ɫ": Spelling("l", (VELARISED,)), "ɚ": Spelling("ə", ("˞",)), "ɝ": Spelling("ɜ", ("˞",))}


class TiedPair(NamedTuple):
    """Two letters that only a tie makes one segment, such as ɐ͡r or s͡m. The head is the vowel, or else the first."""

    before: str
    head: str
    after: str

    @property
    def key(self) -> str:
        return key_of(self.before + self.head + self.after)

    @property
    def features(self) -> Features:
        features = composed(self.head) or {}
        return {**features, "diphthong": PLUS} if features.get("syllabic") else features


@cache
def key_of(text: str) -> str:
    """One spelling for all the ways to write a segment."""
    core, marks = peel(unicodedata.normalize("NFD", text).translate(_SAME))
    return (core + "".join(sorted(marks, key=_ORDER.__getitem__))).replace("ə˞", "ɚ").replace("ɜ˞", "ɝ")


def peel(key: str) -> tuple[str, str]:
    """A segment without the diacritics that follow it, and those."""
    core = key[:1] + key[1:].rstrip(_AFTER)
    return core, key[len(core) :]


def parts(key: str) -> list[str]:
    """The letters of a segment, each with its own diacritics."""
    return _PART.findall(key)


def leads(mark: str, after_vowel: bool, before_vowel: bool) -> bool:
    """Whether a raised letter between two segments belongs to the second, as in aⁿda and aʰka but not adⁿa."""
    return not before_vowel and (mark in NASALS + STOPS or (mark == ASPIRATED and after_vowel))


def is_stray(text: str) -> bool:
    """Whether the text is raised letters with no segment to belong to."""
    return text[0] in PREFIXES and not text.strip(_AFTER)


def tied(key: str) -> str:
    return TIE.join(parts(key))


def spelling_of(key: str) -> Spelling:
    """The core and the diacritics on either side of it."""
    found = _PREFIXED.match(key)
    prefix = found[0] if found else ""
    core, after = peel(key[len(prefix) :])
    before = [mark + HOLDER if mark in PREFIXES else mark for mark in prefix]
    return Spelling(core, (*before, *after))


def spelt_out(key: str) -> Spelling:
    """Like `spelling_of`, but with a diacritic for what a letter or a second letter stands for: ɫ, ss, kw, mb."""
    core, marks = spelling_of(key)
    if core in _SPELT_OUT:
        return _SPELT_OUT[core].plus(marks)
    first, *rest = parts(core) or [""]
    features = composed(core)
    if not rest or not features or features["diphthong"] or core in letters():
        return Spelling(core, marks)
    bare, inner = peel(first)
    second, _ = peel(rest[0])
    if features["long"] and bare == second:
        return spelt_out("".join(rest)).plus([*inner, *marks, LONG])
    if features.get("prenasal"):
        return spelt_out("".join(rest)).plus(["ⁿ" + HOLDER, *marks])
    if rest[0] in _GLIDES:
        return spelt_out(first).plus([_GLIDES[rest[0]], *marks])
    return Spelling(bare + "".join(rest)).plus([*inner, *marks])


def with_letter_of(key: str, model: str) -> str:
    """`lˠ` as `ɫ`, if that is how the model has it."""
    spelling, letter = spelling_of(key), spelling_of(model).core
    built_in = _SPELT_OUT.get(letter)
    if not built_in or built_in.core != spelling.core or not set(built_in.marks) <= set(spelling.marks):
        return key
    respelt = spelling.less(built_in.marks)._replace(core=letter).key
    return key if respelt == model else respelt


@cache
def privative() -> frozenset[str]:
    """Features that a segment is minus for unless it says otherwise."""
    named = {name for diacritic in MARKS.values() for name in diacritic.adds}
    named |= {name for diacritic in MARKS.values() for _, adds in diacritic.instead for name in adds}
    binary = {*letters()["t"], *letters()["j"]}  # between them, these two have a value for each of Hayes's
    return frozenset((named - binary) | {"click", "epiglottal", "tone"})


@cache
def composed(key: str) -> Features | None:
    """The features of a letter, affricate, diphthong or the like, with any diacritics; None if it is no segment."""
    if key in readable_letters():
        return readable_letters()[key]
    core, marks = spelling_of(key)
    if marks and (core in letters() or len(parts(core)) == 1 or key[0] in PREFIXES):
        host = composed(core)
        return decorated(host, marks) if host else None
    pieces = parts(key)
    if not 1 < len(pieces) <= _MOST_PARTS:
        return None
    known = [features for features in map(composed, pieces) if features]
    return _joined(known) if len(known) == len(pieces) else None


def tied_pair(key: str) -> TiedPair | None:
    """None unless the key is two segments."""
    pieces = parts(key)
    if len(pieces) != 2:
        return None
    first, second = pieces
    of_first, of_second = composed(first), composed(second)
    if not of_first or not of_second:
        return None
    if of_second["syllabic"] and not of_first["syllabic"]:
        return TiedPair(first, second, "")
    return TiedPair("", first, second)


def _joined(pieces: list[Features]) -> Features | None:
    """The features of letters in a row, if they make a known kind of segment."""
    first, *rest = pieces
    if any(piece["syllabic"] for piece in pieces):
        return _diphthong(pieces)
    if not rest:
        return first
    if first == rest[0] and (first["continuant"] or len(rest) > 1):  # a geminate: ss, ttʃ
        single = _joined(rest)
        return {**single, "long": PLUS} if single else None
    if len(rest) == 1:
        return _two_consonants(first, rest[0])
    if _is_prenasalised(first, rest[-1]):  # ntʃ
        affricate = _joined(rest)
        return {**affricate, "prenasal": PLUS} if affricate else None
    return None


def _diphthong(pieces: list[Features]) -> Features | None:
    """It has the features of its first vowel."""
    if not all(piece["sonorant"] and not piece["consonantal"] for piece in pieces):
        return None
    vowel = next(piece for piece in pieces if piece["syllabic"])
    glide = pieces[0] if vowel is pieces[-1] else pieces[-1]
    shared = {name: max(piece[name] for piece in pieces) for name in ("long", "nasal")}
    return {**vowel, "diphthong": PLUS, "front-glide": glide.get("front", MINUS), **shared}


def _two_consonants(first: Features, second: Features) -> Features | None:
    for glide, mark in _GLIDES.items():
        if first["consonantal"] and second == letters()[glide]:  # kw, tj
            return decorated(first, mark)
    if first["continuant"]:
        return None
    if second.get("click") and not first.get("click"):  # ŋǃ, ɡǃ: how the click is made
        return {**second, **{name: first[name] for name in ("voice", "nasal", "sonorant")}}
    if _is_prenasalised(first, second):  # mb
        return {**second, "prenasal": PLUS}
    if first.get("click") and not second["sonorant"] and first != second:  # ǃχ, ǃq
        return {**first, "fricative-release" if second["continuant"] else "stop-release": PLUS}
    if second["continuant"] and not second["sonorant"]:  # an affricate
        return {**second, "continuant": MINUS, "long": max(first["long"], second["long"])}
    if first == second:  # a geminate: tt
        return {**first, "long": PLUS}
    if not second["continuant"] and first["nasal"] == second["nasal"]:
        return _doubly_articulated(first, second)
    return None


def _is_prenasalised(first: Features, last: Features) -> bool:
    return bool(first["nasal"]) and not first["continuant"] and not last["sonorant"]


def _doubly_articulated(first: Features, second: Features) -> Features:
    """Two closures at once, as in t͡p, have the plus values of both.

    But the tongue body is in one place: where it is raised, as for the k of k͡ʡ; failing that, where it is lowered;
    and else where it is at the release.
    """
    pooled = {**second, **{name: PLUS for name, value in first.items() if value}}
    if "back" in first and "back" in second:
        tongue = max(second, first, key=lambda closure: (closure.get("high", MINUS), closure.get("low", MINUS)))
        pooled |= {name: tongue[name] for name in DEPENDENTS["dorsal"] if name in tongue}
    return pooled
