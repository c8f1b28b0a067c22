"""What the solver takes, and what its search gives."""

from dataclasses import dataclass
from typing import NamedTuple

from wugsmith.engine.errors import Place
from wugsmith.engine.grammar import Grammar, Rule, Statement
from wugsmith.learner.common.corpus import Word


class Paradigm(NamedTuple):
    """A row of the table. Each tuple has an item for each cell; a gap is None, and was typed as nothing."""

    lemma: str
    forms: tuple[Word | None, ...]
    typed: tuple[str, ...] = ()
    gloss: str = ""
    place: Place | None = None


@dataclass(frozen=True)
class Problem:
    """A list of words is a problem with one cell, whose name is empty."""

    cells: tuple[str, ...]
    paradigms: tuple[Paradigm, ...]
    declarations: tuple[Statement, ...] = ()  # the `inventory` and `segment` lines under which the forms were read
    given: Grammar | None = None  # the user's own rules and underlying forms, which are kept


@dataclass(frozen=True)
class Solution:
    """Each form is its cell's prefix, its paradigm's stem and its cell's suffix, put through the rules in turn.

    Some forms may come out wrong: those are the exceptions.
    """

    phonemes: tuple[str, ...]  # what a feature change chooses among
    prefixes: tuple[Word, ...]  # by cell
    suffixes: tuple[Word, ...]
    stems: tuple[Word, ...]  # by paradigm
    rivals: tuple[tuple[Word, ...], ...]  # by paradigm: other stems that give all its forms too
    rules: tuple[Rule, ...]  # those that the search found have no names yet
    cost: float  # its description length
