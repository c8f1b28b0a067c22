"""An analysis of a table, what it costs, and how it is improved without changing its premises."""

from collections.abc import Sequence
from functools import cache, lru_cache
from math import log2
from typing import NamedTuple

from wugsmith.learner.solve import costs, induction
from wugsmith.learner.solve.induction import Inducer, Rules
from wugsmith.learner.solve.morphemes import Affixes, Morphology, Row
from wugsmith.learner.solve.sounds import Form, Sounds
from wugsmith.learner.solve.tape import Goal, Tape, Work

_TAPES_KEPT = 4
_LEAST_GAIN = 0.001


class Analysis(NamedTuple):
    affixes: Affixes
    stems: tuple[Form, ...]
    rules: Rules = ()


class Table:
    """Some of a problem's paradigms. `numbers` says which."""

    def __init__(self, inducer: Inducer, rows: Sequence[Row], numbers: Sequence[int], work: Work) -> None:
        self.inducer, self.numbers, self.work = inducer, numbers, work
        self.sounds: Sounds = inducer.changes.sounds
        self.rows = [rows[number] for number in numbers]
        self.morphology = Morphology(self.sounds, self.rows)
        self.filled = [[cell for cell, form in enumerate(row) if form] for row in self.rows]
        self.underlying = lru_cache(_TAPES_KEPT)(self._underlying)
        self.morpheme_cost = cache(self._morpheme_cost)

    def tape(self, analysis: Analysis) -> Tape:
        return self.underlying(analysis.affixes, tuple(enumerate(analysis.stems)))

    def cost(self, analysis: Analysis) -> float:
        morphemes = (*analysis.affixes.prefixes, *analysis.affixes.suffixes, *analysis.stems)
        lexicon = sum(map(self.morpheme_cost, morphemes))
        return round(lexicon + induction.cost(self.tape(analysis), analysis.rules), 3)

    def settled(self, analysis: Analysis, thorough: bool = False) -> Analysis:
        """After learning rules for the underlying forms, and choosing forms for the rules, until neither helps."""
        while True:
            tape = self.tape(analysis)
            rules = self.inducer.grown(tape, induction.pruned(tape, analysis.rules))
            rules = self.inducer.revised(tape, rules) if thorough else rules
            analysis = analysis._replace(rules=rules)
            rechosen = self.with_best_stems(analysis)
            if self.cost(rechosen) > self.cost(analysis) - _LEAST_GAIN:
                return analysis
            analysis = rechosen

    def with_best_stems(self, analysis: Analysis) -> Analysis:
        prices = self.stem_prices(analysis)
        return analysis._replace(stems=tuple(min(row, key=lambda stem: sum(row[stem])) for row in prices))

    def stem_prices(self, analysis: Analysis) -> list[dict[Form, "Price"]]:
        """What each candidate for each stem would cost. The present one comes first."""
        candidates = [
            (row, stem)
            for row, present in enumerate(analysis.stems)
            for stem in dict.fromkeys([present, *self.morphology.stems(row, analysis.affixes)])
        ]
        errors = iter(self._underlying(analysis.affixes, candidates).through(analysis.rules).errors)
        prices: list[dict[Form, Price]] = [{} for _ in self.rows]
        for row, stem in candidates:
            error = costs.ERROR * sum(next(errors) for _ in self.filled[row])
            prices[row][stem] = Price(self.morpheme_cost(stem), round(error, 3))
        return prices

    def wrong_rows(self, analysis: Analysis) -> list[int]:
        errors = iter(self.tape(analysis).through(analysis.rules).errors)
        return [row for row, cells in enumerate(self.filled) if sum(next(errors) for _ in cells)]

    def _underlying(self, affixes: Affixes, stems: Sequence[tuple[int, Form]]) -> Tape:
        words = [(row, cell, stem) for row, stem in stems for cell in self.filled[row]]
        surfaces = [self.rows[row][cell] or b"" for row, cell, _ in words]
        goal = Goal(self.sounds, surfaces, [(self.numbers[row], cell) for row, cell, _ in words], self.work)
        return Tape.of(goal, [affixes.attached(stem, cell) for _, cell, stem in words])

    def _morpheme_cost(self, form: Form) -> float:
        accents = sum(self.sounds.is_accented[code] for code in form)
        vowels = sum(self.sounds.is_vowel[code] for code in form)
        return round(float(costs.SEGMENT * len(form) + costs.ACCENT_PLACE * accents * log2(max(vowels, 1))), 3)


class Price(NamedTuple):
    stem: float
    error: float
