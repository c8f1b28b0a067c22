"""A solution in the notation, before it is laid out as a file."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal
from unicodedata import normalize

from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Entry, Grammar, Phonemes, Rule, Scope
from wugsmith.engine.patterns import segments
from wugsmith.engine.tags import runs_in
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.solve.problem import Problem, Solution
from wugsmith.learner.solve.writing.spelling import Spell


@dataclass(frozen=True)
class Draft:
    """The user's own rules and entries are here as the very objects that their grammar holds."""

    problem: Problem
    spell: Spell
    phonemes: tuple[str, ...]  # those that the user hasn't listed
    affixes: tuple[Rule, ...]  # those that the user hasn't given
    rules: tuple[Rule, ...]
    entries: tuple[Entry, ...]  # by paradigm

    @property
    def own(self) -> Grammar:
        """The user's grammar, which may be empty."""
        return self.problem.given or Grammar()

    @property
    def found(self) -> list[Rule]:
        return [rule for rule in self.rules if not any(rule is own for own in self.own.rules)]

    @property
    def new_rows(self) -> list[int]:
        """The paradigms that the user has no entry for."""
        own = set(map(id, self.own.entries))
        return [row for row, entry in enumerate(self.entries) if id(entry) not in own]

    def with_rule(self, old: Rule, new: Rule | None) -> "Draft":
        """With one rule replaced, or dropped."""
        rules = (new if rule is old else rule for rule in self.rules)
        return replace(self, rules=tuple(rule for rule in rules if rule))


def drafted(problem: Problem, solution: Solution, spell: Spell) -> Draft:
    own = problem.given or Grammar()
    engine = Engine(Grammar(problem.declarations))
    listed = {symbol for line in own.every(Phonemes) for symbol in line.symbols}
    bare = (normalize("NFC", engine.inventory.phone(segment).base) for segment in solution.phonemes)
    phonemes = (symbol for symbol in dict.fromkeys(bare) if symbol not in listed)
    affixes = [*_affixes(problem, "prefix", solution.prefixes), *_affixes(problem, "suffix", solution.suffixes)]
    return Draft(
        problem,
        spell,
        phonemes=tuple(symbol for symbol in phonemes if not engine.inventory.is_sign(symbol)),
        affixes=tuple(sorted(affixes, key=lambda rule: [problem.cells.index(cell) for cell in rule.scope.cells])),
        rules=solution.rules,
        entries=tuple(_entries(problem, [spell(stem) for stem in solution.stems])),
    )


def _affixes(problem: Problem, kind: Literal["prefix", "suffix"], by_cell: tuple[Word, ...]) -> Iterator[Rule]:
    own = [placed for placed in (problem.given or Grammar()).schedule if placed.rule.affix == kind]
    for cell, affix in zip(problem.cells, by_cell, strict=True):
        is_given = any(runs_in(placed, cell) for placed in own)
        if affix and not is_given:
            yield Rule((), segments(*affix), affix=kind, scope=Scope(cells=(cell,)) if cell else Scope())


def _entries(problem: Problem, stems: list[str]) -> Iterator[Entry]:
    """Of the user's doublets, a paradigm takes the one with its stem."""
    own: dict[str, list[Entry]] = defaultdict(list)
    for entry in (problem.given or Grammar()).entries:
        own[entry.lemma].append(entry)
    for paradigm, stem in zip(problem.paradigms, stems, strict=True):
        lemma = normalize("NFC", paradigm.lemma)
        candidates = [entry for entry in own[lemma] if entry.stem == stem] or own[lemma]
        yield candidates[0] if candidates else Entry(lemma, stem, comment=" ".join(paradigm.gloss.split()))
