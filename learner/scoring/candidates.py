"""A wug stem, and a form that might be its past tense, plural or the like."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple, TypeAlias
from unicodedata import normalize

from wugsmith.engine.grammar import Rule
from wugsmith.engine.sounds.suprasegmentals import STAR
from wugsmith.learner.common.corpus import Progress, Word

SHOWN = 6  # real words that are named for a candidate, and against it
TIE_BAR = "\u0361"
Asked: TypeAlias = Word | str  # a form to be scored: its segments, or its letters if the grammar spells its forms


class Cells(NamedTuple):
    """The cell whose form is asked for, and the one that a wug is given in, if it is not given as a stem."""

    asked: str | None
    given: str | None = None


class Wug(NamedTuple):
    stem: str  # as typed, less its brackets
    cell: str | None = None
    tags: tuple[str, ...] = ()  # those in its brackets
    given_in: str | None = None  # if `stem` is no underlying form, but the surface form in this cell

    @property
    def cells(self) -> Cells:
        return Cells(self.cell, self.given_in)


class Reason(NamedTuple):
    """One cue's part in a score."""

    value: float
    points: float  # the value times the cue's weight
    words: str = ""  # the real words behind it


class Cues(NamedTuple):
    """What a score is made of, by the cue's name."""

    values: Mapping[str, float]
    weights: Mapping[str, float]
    words: Mapping[str, str]


@dataclass(slots=True)
class Candidate:
    form: Word
    text: str  # written as the stem was typed
    rules: tuple[Rule, ...] = ()  # those of its best derivation
    markings: float = 0.0  # the share of the stem's markings that give it; 0 if the grammar doesn't derive it
    unmarked: bool = False  # it is what the stem gives with no marks
    confidence: float = 0.0  # that of its best rule in a `@best` block
    score: float = 0.0
    strength: float = 0.0  # what the production share is proportional to
    share: float = 0.0
    underlying: tuple[str, ...] = ()  # the stems that give it, for a wug that was given as a surface form
    precedents: int = 0  # real words that undergo the same change; only `cues` counts them
    support: tuple[str, ...] = ()
    exceptions: tuple[str, ...] = ()
    cues: Cues | None = None
    is_spelt: bool = False  # the text is in letters, and the form is its best pronunciation

    @property
    def reasons(self) -> dict[str, Reason]:
        values, weights, words = self.cues or Cues({}, {}, {})
        return {cue: Reason(value, value * weights[cue], words.get(cue, "")) for cue, value in values.items()}

    @property
    def identity(self) -> str:
        """What two candidates share if a participant couldn't tell them apart."""
        return as_read(self.text) if self.is_spelt else sound(self.form)


class Trial(NamedTuple):
    """A stem, and the candidates that a scorer is to fill in."""

    stem: Word
    tags: frozenset[str]
    candidates: list[Candidate]


@dataclass(frozen=True)
class Settings:
    words: bool = False  # find supporting words and exceptions
    explain: bool = False
    weights: Mapping[str, float] | None = None
    progress: Progress = field(default=lambda share: None)


def few(words: Iterable[str]) -> tuple[str, ...]:
    """The first few, and how many more there are."""
    names = tuple(dict.fromkeys(words))
    if len(names) <= SHOWN + 1:
        return names
    return (*names[:SHOWN], f"{len(names) - SHOWN:,} more")


@cache
def without_stress(segment: str) -> str:
    return segment.lstrip("ˈˌ")


def unstressed(word: Word) -> Word:
    return tuple(filter(None, map(without_stress, word)))


def sound(word: Word, stress: bool = True) -> str:
    """What two transcriptions of one form share, however they divide it into segments."""
    return "".join(word if stress else unstressed(word)).replace(TIE_BAR, "").replace(STAR, "")


def as_read(spelling: str) -> str:
    """What two ways to type one spelling share."""
    return normalize("NFC", spelling.lower().replace(STAR, ""))


def is_heard_as(form: Word, typed: Word) -> bool:
    """A form that is typed without stress may have any."""
    return sound(form, stress=typed != unstressed(typed)) == sound(typed)
