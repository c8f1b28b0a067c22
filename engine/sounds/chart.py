"""How the IPA's letters and diacritics combine into segments. A key is a segment in the one spelling of `identity`."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from wugsmith.engine.sounds.diacritics import (
    ASPIRATED,
    DIACRITICS,
    HOLDER,
    LONG,
    MARKS,
    NASALS,
    PREFIXES,
    STOPS,
    TWINS,
    VOICING,
    decorated,
)
from wugsmith.engine.sounds.features import Features
from wugsmith.engine.sounds.letters import CEDILLA, LETTER_TWINS, TIE, letters, readable_letters

_ORDER = {mark: index for index, mark in enumerate(MARKS)}
_SAME = str.maketrans(LETTER_TWINS | TWINS)
_AFTER, _BEFORE = "".join(DIACRITICS), "".join(PREFIXES)
_PREFIX = f"(?:[{_BEFORE}][{VOICING}]?)+(?=[^{_AFTER}])"
_PREFIXED = re.compile(_PREFIX)
_PART = re.compile(f"(?:^{_PREFIX})?.[{_AFTER}{CEDILLA}]*")
_SPELT_OUT = {"ɫ": ("l", "ˠ"), "ɚ": ("ə", "˞"), "ɝ": ("ɜ", "˞")}  # letters with a diacritic built in
_GLIDES = {"w": "ʷ", "j": "ʲ"}


class Spelling(NamedTuple):
    """A segment as a core, which is a letter, an affricate or a diphthong, and the names of its diacritics."""

    core: str
    marks: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        marks = sorted(set(self.marks), key=_ORDER.__getitem__)
        before = "".join(mark[0] for mark in marks if HOLDER in mark)
        return identity(before + self.core + "".join(mark for mark in marks if HOLDER not in mark))

    def plus(self, marks: Iterable[str]) -> "Spelling":
        return Spelling(self.core, tuple(dict.fromkeys([*self.marks, *marks])))

    def less(self, marks: Iterable[str]) -> "Spelling":
        dropped = set(marks)
        return Spelling(self.core, tuple(mark for mark in self.marks if mark not in dropped))


@cache
def identity(text: str) -> str:
    """One spelling for all the ways to write a segment."""
    core, marks = peel(unicodedata.normalize("NFD", text).translate(_SAME))
    return (core + "".join(sorted(marks, key=_ORDER.__getitem__))).replace("ə˞", "ɚ").replace("ɜ˞", "ɝ")


def peel(key: str) -> tuple[str, str]:
    """A segment without the diacritics that follow it, and those."""
    core = key[0:1] + key[1:].rstrip(_AFTER)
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
    return Spelling(core, (*(mark + HOLDER if mark in PREFIXES else mark for mark in prefix), *after))


def spelt_out(key: str) -> Spelling:
    """Like `spelling_of`, but with a diacritic for what a letter or a second letter stands for: ɫ, ss, kw, mb."""
    core, marks = spelling_of(key)
    if core in _SPELT_OUT:
        return Spelling(_SPELT_OUT[core][0], (_SPELT_OUT[core][1], *marks))
    first, *rest = parts(core) or [""]
    features = composed(core)
    if not rest or not features or features["diphthong"] or core in letters():
        return Spelling(core, marks)
    bare, inner = peel(first)
    if features["long"] and bare == peel(rest[0])[0]:
        return spelt_out("".join(rest)).plus([*inner, *marks, LONG])
    if features.get("prenasal"):
        return spelt_out("".join(rest)).plus(["ⁿ" + HOLDER, *marks])
    if rest[0] in _GLIDES:
        return spelt_out(first).plus([_GLIDES[rest[0]], *marks])
    return Spelling(bare + "".join(rest), ()).plus([*inner, *marks])


def with_letter_of(key: str, model: str) -> str:
    """`lˠ` as `ɫ`, if that is how the model has it."""
    spelling, letter = spelling_of(key), spelling_of(model).core
    core, mark = _SPELT_OUT.get(letter, ("", ""))
    respelt = spelling.less([mark])._replace(core=letter).key
    return respelt if core == spelling.core and mark in spelling.marks and respelt != model else key


@cache
def privative() -> frozenset[str]:
    """Features that a segment is minus for unless it says otherwise."""
    named = {name for diacritic in MARKS.values() for name in diacritic.adds}
    named |= {name for diacritic in MARKS.values() for _, adds in diacritic.instead for name in adds}
    return frozenset(named - set(letters()["t"]) - set(letters()["j"]) | {"click", "epiglottal", "tone"})


@cache
def composed(key: str) -> Features | None:
    """The features of a letter, affricate, diphthong or the like, with any diacritics; None if it is no segment."""
    if key in readable_letters():
        return readable_letters()[key]
    core, marks = spelling_of(key)
    pieces = parts(core)
    if marks and (core in letters() or len(pieces) == 1 or key[0] in PREFIXES):
        host = composed(core)
        return host and decorated(host, marks)
    pieces = parts(key)
    if not 2 <= len(pieces) <= 3:
        return None
    known = [features for features in map(composed, pieces) if features]
    return _joined(known) if len(known) == len(pieces) else None


def tied_pair(key: str) -> Features | None:
    """The features of any two segments that a tie makes one, such as ɐ͡r or s͡m: the vowel's, or else the first's."""
    pieces = [composed(piece) for piece in parts(key)]
    if len(pieces) != 2 or not pieces[0] or not pieces[1]:
        return None
    vowels = [piece for piece in pieces if piece and piece["syllabic"]]
    return {**vowels[0], "diphthong": 1} if vowels else pieces[0]


def _joined(pieces: list[Features]) -> Features | None:
    first, last = pieces[0], pieces[-1]
    vowels = [piece for piece in pieces if piece["syllabic"]]
    long = max(piece["long"] for piece in pieces)
    if vowels and all(piece["sonorant"] and not piece["consonantal"] for piece in pieces):
        glide = first if vowels[0] is last else last
        nasal = max(piece["nasal"] for piece in pieces)
        return {**vowels[0], "diphthong": 1, "front-glide": glide.get("front", 0), "long": long, "nasal": nasal}
    if vowels:
        return None
    if first == pieces[1] and (first["continuant"] or len(pieces) > 2):  # a geminate: ss, ttʃ
        single = _joined(pieces[1:]) if len(pieces) > 2 else first
        return single and {**single, "long": 1}
    if len(pieces) == 2 and first["consonantal"] and last in (letters()["w"], letters()["j"]):
        return decorated(first, "ʷ" if last["round"] else "ʲ")
    if first["continuant"]:
        return None
    if len(pieces) == 2 and last.get("click") and not first.get("click"):  # ŋǃ, ɡǃ: how the click is made
        return {**last, **{name: first[name] for name in ("voice", "nasal", "sonorant")}}
    if first["nasal"] and not last["sonorant"]:
        stop = _joined(pieces[1:]) if len(pieces) > 2 else last
        return stop and {**stop, "prenasal": 1}
    if len(pieces) > 2:
        return None
    if first.get("click") and not last["sonorant"] and first != last:
        return {**first, "fricative-release" if last["continuant"] else "stop-release": 1}
    if last["continuant"] and not last["sonorant"]:
        return {**last, "continuant": 0, "long": long}
    if not last["continuant"] and first["nasal"] == last["nasal"]:  # a geminate, or two places at once
        return {**last, **{name: 1 for name, value in first.items() if value}, **({"long": 1} if first == last else {})}
    return None
