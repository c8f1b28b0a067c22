"""A surface form's feet as a bracketed grid, and its tones with association lines, for any medium."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from wugsmith.engine.analysis.case_runs import Run
from wugsmith.engine.analysis.cases import Case
from wugsmith.engine.analysis.rule_parts import all_elements, features_of
from wugsmith.engine.analysis.transcription import pronouncing
from wugsmith.engine.batch.codes import FOOT_END, FOOT_START, SYLLABLE
from wugsmith.engine.batch.words import Words
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Associate
from wugsmith.engine.sounds.features import TONES
from wugsmith.engine.sounds.suprasegmentals import PRIMARY, Phone

# Lengths are in ems, and heights are from the baseline of the segments.
_LETTER, _GAP, _WORD_GAP = 0.55, 0.3, 0.9
_TONE_GAP = 0.9  # between the tones of a contour
_LEVELS = {pitch: name for name, pitch in TONES.items() if name in ("H", "M", "L")}


class Column(NamedTuple):
    """A syllable, and what stands over it at the levels of the foot and of the word."""

    syllable: str
    foot: str
    word: str


class Grid(NamedTuple):
    """As in Hayes (1995), *Metrical Stress Theory*."""

    columns: list[Column]


class Label(NamedTuple):
    text: str
    x: float  # of its middle


class Link(NamedTuple):
    """An association line."""

    tone_x: float
    segment_x: float


class Tiers(NamedTuple):
    """Equal tones in a row are drawn as one, since the engine doesn't tell the two apart."""

    segments: list[Label]
    tones: list[Label]
    links: list[Link]
    width: float


class Figure(NamedTuple):
    caption: str
    drawing: Grid | Tiers


class _Sound(NamedTuple):
    phone: Phone
    before: int  # the flags of the gap before it ...
    after: int  # ... and after it


class _Line(NamedTuple):
    level: str
    link: Link


def has_figures(engine: Engine) -> bool:
    return engine.grammar.has_feet or _has_tone(engine)


def _has_tone(engine: Engine) -> bool:
    return any(
        isinstance(rule.step, Associate)
        or rule.keep_tone
        or "tone" in features_of(engine.inventory, all_elements(rule))
        for rule in engine.grammar.rules
    )


def figures(engine: Engine, cases: Sequence[Case]) -> list[Figure]:
    """For each case's first form: a grid if the grammar builds feet, and tiers if its rules speak of tone.

    Letters have neither, so a spelt form is drawn as it is pronounced.
    """
    if not cases or not has_figures(engine):
        return []
    run, has_tone, found = Run(pronouncing(engine), cases), _has_tone(engine), []
    for case, words in _first_forms(run):
        if engine.grammar.has_feet:
            found.append(Figure(str(case), Grid([column for word in words for column in _columns(word)])))
        if has_tone and any(sound.phone.pitch for word in words for sound in word):
            found.append(Figure(str(case), _tiers(words)))
    return found


def _first_forms(run: Run) -> Iterator[tuple[Case, list[list[_Sound]]]]:
    """The words of each case's first form, or phrase."""
    forms: dict[int, dict[int, list[_Sound]]] = {}
    words = _sounds(run.engine, run.engine.compiler.with_structure(run.words))
    for case, place, word in zip(run.case.tolist(), run.place.tolist(), words, strict=True):
        forms.setdefault(case, {}).setdefault(place, word)
    for case, form in forms.items():
        if case not in run.faults and any(form.values()):
            yield run.cases[case], list(filter(None, form.values()))


def _sounds(engine: Engine, words: Words) -> Iterator[list[_Sound]]:
    codes = words.codes.tolist()
    for edge, word in zip(words.edges.tolist(), engine.segments(words, as_typed=True), strict=False):
        gaps = pairwise(codes[edge + 1 : edge + len(word) + 2])
        yield [_Sound(engine.inventory.phone(segment), *flags) for segment, flags in zip(word, gaps, strict=True)]


def _syllables(word: list[_Sound]) -> Iterator[tuple[int, int]]:
    starts = [index for index, sound in enumerate(word) if index == 0 or sound.before & SYLLABLE]
    return pairwise([*starts, len(word)])


def _columns(word: list[_Sound]) -> Iterator[Column]:
    in_foot = False
    for start, end in _syllables(word):
        stresses = {sound.phone.stress for sound in word[start:end]} - {""}
        opens, closes = bool(word[start].before & FOOT_START), bool(word[end - 1].after & FOOT_END)
        in_foot |= opens
        foot = _bracketed("×" if stresses else "." if in_foot else "", opens, closes)
        main = _bracketed("×" if PRIMARY in stresses else "", start == 0, end == len(word))
        yield Column("".join(str(sound.phone._replace(stress="")) for sound in word[start:end]), foot, main)
        in_foot &= not closes


def _bracketed(mark: str, opens: bool, closes: bool) -> str:
    """Three characters, so that the marks of a column stand in line."""
    return f"{'(' if opens else ' '}{mark or ' '}{')' if closes else ' '}"


def _tiers(words: list[list[_Sound]]) -> Tiers:
    segments: list[Label] = []
    tones: list[Label] = []
    links: list[Link] = []
    left = 0.0
    for word in words:
        bearers = _bearers(word)
        widths = [max(_width(bearer.base), _TONE_GAP * len(_levels(bearer))) for bearer in bearers]
        middles = [(start + end) / 2 for start, end in pairwise(accumulate(widths, initial=left))]
        segments += (Label(str(bearer.bare), x) for bearer, x in zip(bearers, middles, strict=True))
        lines = [line for bearer, x in zip(bearers, middles, strict=True) for line in _lines(bearer, x)]
        for level, run in groupby(lines, lambda line: line.level):
            own = [link for _, link in run]
            x = (own[0].tone_x + own[-1].tone_x) / 2
            tones.append(Label(level, x))
            links += (Link(x, link.segment_x) for link in own)
        left += sum(widths) + _WORD_GAP
    return Tiers(segments, tones, links, left - _WORD_GAP)


def _bearers(word: list[_Sound]) -> list[Phone]:
    """The segments, except that tone letters belong to a whole syllable."""
    bearers = []
    for start, end in _syllables(word):
        phones = [sound.phone for sound in word[start:end]]
        toned = [phone for phone in phones if phone.tone]
        if len(toned) == 1 and toned[0].tone_letters:
            phones = [Phone("".join(phone.base for phone in phones), tone=toned[0].tone)]
        bearers += phones
    return bearers


def _width(text: str) -> float:
    return _GAP + _LETTER * sum(not unicodedata.combining(letter) for letter in text)


def _levels(phone: Phone) -> list[str]:
    """H, M and L for a tone that is written with accents, and Chao's numbers for tone letters."""
    digits = [digit for digit, _ in groupby(str(phone.pitch or ""))]
    return digits if phone.tone_letters else [_LEVELS.get(int(digit), digit) for digit in digits]


def _lines(phone: Phone, x: float) -> Iterator[_Line]:
    """Each level of a segment's tone, with where it would stand if it were linked to no other."""
    levels = _levels(phone)
    for index, level in enumerate(levels):
        yield _Line(level, Link(x + _TONE_GAP * (index - (len(levels) - 1) / 2), x))
