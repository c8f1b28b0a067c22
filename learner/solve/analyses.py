"""An analysis of a table, what it costs, and how it is improved without changing its premises."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from math import inf, log2
from statistics import fmean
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
        self.goal = self._goal(range(len(self.rows)))
        self.tape = lru_cache(_TAPES_KEPT)(self._tape)
        self.morpheme_cost = cache(self._morpheme_cost)

    def cost(self, analysis: Analysis) -> float:
        tape = self.tape(analysis.affixes, analysis.stems)
        return round(float(self.lexicon_cost(analysis) + induction.cost(tape, analysis.rules)), 3)

    def lexicon_cost(self, analysis: Analysis) -> float:
        distances = iter(self.tape(analysis.affixes, analysis.stems).errors)
        unfaithful = sum(fmean([next(distances) for _ in cells]) for cells in self.filled)
        abstractness = self.morphology.abstractness(analysis.affixes, analysis.stems)
        length = sum(map(self.morpheme_cost, (*analysis.affixes.all, *analysis.stems)))
        return length + costs.UNFAITHFULNESS * unfaithful + costs.ABSTRACTNESS * abstractness

    def settled(self, analysis: Analysis, trusted: Rules | None = None, limit: float = inf) -> Analysis:
        """After learning rules for the underlying forms, and choosing forms for the rules, until neither helps.

        No rule is added that would take the cost past the `limit` even if it mended everything.
        """
        while True:
            tape, allowed = self.tape(analysis.affixes, analysis.stems), limit - self.lexicon_cost(analysis)
            rules = self.inducer.grown(tape, induction.pruned(tape, analysis.rules), limit=allowed)
            rules = rules if trusted is None else self.inducer.revised(tape, rules, trusted)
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
        goal = self._goal(row for row, _ in candidates)
        tape = Tape.of(goal, self._attached(analysis.affixes, candidates))
        distances, errors = iter(tape.errors), iter(tape.through(analysis.rules).errors)
        goal.forget()
        prices: list[dict[Form, Price]] = [{} for _ in self.rows]
        for row, stem in candidates:
            cost = self.morpheme_cost(stem) + costs.UNFAITHFULNESS * fmean([next(distances) for _ in self.filled[row]])
            error = costs.ERROR * sum(next(errors) for _ in self.filled[row])
            prices[row][stem] = Price(round(cost, 3), round(error, 3))
        return prices

    def wrong_rows(self, analysis: Analysis) -> list[int]:
        errors = iter(self.tape(analysis.affixes, analysis.stems).through(analysis.rules).errors)
        return [row for row, cells in enumerate(self.filled) if sum(next(errors) for _ in cells)]

    def _tape(self, affixes: Affixes, stems: tuple[Form, ...]) -> Tape:
        return Tape.of(self.goal, self._attached(affixes, enumerate(stems)))

    def _attached(self, affixes: Affixes, stems: Iterable[tuple[int, Form]]) -> list[Form]:
        return [affixes.attached(stem, cell) for row, stem in stems for cell in self.filled[row]]

    def _goal(self, rows: Iterable[int]) -> Goal:
        places = [(row, cell) for row in rows for cell in self.filled[row]]
        surfaces = [self.rows[row][cell] or b"" for row, cell in places]
        return Goal(self.sounds, surfaces, [(self.numbers[row], cell) for row, cell in places], self.work)

    def _morpheme_cost(self, form: Form) -> float:
        accents = sum(self.sounds.is_accented[code] for code in form)
        vowels = sum(self.sounds.is_vowel[code] for code in form)
        return round(float(costs.SEGMENT * len(form) + costs.ACCENT_PLACE * accents * log2(max(vowels, 1))), 3)


class Price(NamedTuple):
    stem: float
    error: float
