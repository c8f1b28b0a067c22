"""An analysis of a table, what it costs, and how its rules and its stems are fitted to each other."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from math import inf, log2
from typing import NamedTuple

from wugsmith.learner.solve import costs, induction
from wugsmith.learner.solve.given import Given
from wugsmith.learner.solve.induction import Inducer, Rules
from wugsmith.learner.solve.morphemes import Affixes, Morphology, Row
from wugsmith.learner.solve.sounds import PLUS, Form
from wugsmith.learner.solve.tape import Goal, Tape, Work

_TAPES_KEPT = 4
_LEAST_GAIN = 0.001
_SELDOM = 0.25  # of a cell's forms


class Analysis(NamedTuple):
    affixes: Affixes
    stems: tuple[Form, ...]
    rules: Rules = ()

    @property
    def premises(self) -> "Analysis":
        """Its underlying forms alone."""
        return self._replace(rules=())


class Price(NamedTuple):
    """What a stem costs in the lexicon, and in the forms that come out wrong."""

    stem: float
    error: float


class Table:
    """Some of a problem's paradigms: `numbers` says which."""

    def __init__(self, inducer: Inducer, rows: Sequence[Row], numbers: Sequence[int], given: Given, work: Work) -> None:
        self.inducer, self.rows, self.numbers, self.given, self.work = inducer, rows, numbers, given, work
        self.sounds = inducer.changes.sounds
        self.morphology = Morphology(self.sounds, rows)
        self.filled = [[cell for cell, form in enumerate(row) if form] for row in rows]
        self._given_stems = {row: given.stems[number] for row, number in enumerate(numbers) if number in given.stems}
        self._is_culminative = all(self._accents(form) <= 1 for row in rows for form in row if form)
        self._goal = self._goal_of(range(len(rows)))
        self._tape = lru_cache(_TAPES_KEPT)(self._underlying)
        self._morpheme_cost = cache(self._length_and_accents)

    def part(self, rows: Sequence[int]) -> "Table":
        numbers = [self.numbers[row] for row in rows]
        return Table(self.inducer, [self.rows[row] for row in rows], numbers, self.given, self.work)

    def with_given_affixes(self, affixes: Affixes) -> Affixes:
        return Affixes.of([self.given.affixes.get(index, form) for index, form in enumerate(affixes.all)])

    def with_given_stems(self, stems: Sequence[Form]) -> tuple[Form, ...]:
        return tuple(self._given_stems.get(row, stem) for row, stem in enumerate(stems))

    def extended(self, analysis: Analysis, rows: Sequence[int]) -> Analysis:
        """An analysis of those rows, with the best stems for all the others."""
        known = dict(zip(rows, analysis.stems, strict=True))
        stems = [known.get(row) or self._candidates(row, analysis.affixes)[0] for row in range(len(self.rows))]
        return self.with_best_stems(analysis._replace(stems=tuple(stems)))

    # Cost

    def cost(self, analysis: Analysis) -> float:
        tape = self._tape(analysis.affixes, analysis.stems)
        hidden = costs.HIDDEN_AFFIX * self._hidden_affixes(tape.through(analysis.rules))
        return round(self._lexicon_cost(analysis) + induction.cost(tape, analysis.rules) + hidden, 3)

    def wrong_rows(self, analysis: Analysis) -> list[int]:
        errors = self._by_row(
            self._tape(analysis.affixes, analysis.stems).through(analysis.rules), range(len(self.rows))
        )
        return [row for row, error in enumerate(errors) if error]

    def _lexicon_cost(self, analysis: Analysis) -> float:
        morphemes = [form for form in (*analysis.affixes.all, *analysis.stems) if form]
        distances = self._by_row(self._tape(analysis.affixes, analysis.stems), range(len(self.rows)))
        unfaithfulness = sum(self._unfaithfulness(row, distance) for row, distance in enumerate(distances))
        accented = Counter(form != self.morphology.unaccented(form) for form in morphemes)
        which_are_accented = sum(count * log2(len(morphemes) / count) for count in accented.values())
        phonemes = {self.sounds.bare[code] for code in set().union(*morphemes)}
        system = costs.PHONEME * len(phonemes) + costs.ACCENT_BIT * which_are_accented
        return sum(map(self._morpheme_cost, morphemes)) + unfaithfulness + system

    def _length_and_accents(self, form: Form) -> float:
        accents = self._accents(form)
        vowels = sum(int(self.sounds.is_vowel[code]) for code in form)
        cost = costs.SEGMENT * len(form) + costs.ACCENT_BIT * accents * log2(max(vowels, 1))
        return cost + costs.SECOND_ACCENT * max(accents - 1, 0) if self._is_culminative else cost

    def _accents(self, form: Form) -> int:
        return sum(int(self.sounds.is_accented[code]) for code in form)

    def _unfaithfulness(self, row: int, distance: float) -> float:
        return costs.UNFAITHFULNESS * distance / max(len(self.filled[row]), 1)

    def _hidden_affixes(self, surface: Tape) -> int:
        """How many affixes the rules nearly always delete. Such a one is only a way to mark its cell."""
        plus, cells = bytes([PLUS]), [cell for _, cell in surface.goal.places]
        forms = zip(cells, surface.analysed_forms, strict=False)
        lost = Counter(cell for cell, form in forms if form.startswith(plus) or form.endswith(plus))
        return sum(count > (1 - _SELDOM) * cells.count(cell) for cell, count in lost.items())

    # Fitting

    def settled(self, analysis: Analysis, trusted: Rules | None = None, limit: float = inf) -> Analysis:
        """After learning rules for the underlying forms, and choosing stems for the rules, until neither helps.

        If some rules are `trusted`, or none are, the others are revised too. No rule is added that would take the cost
        past the `limit` even if it mended everything.
        """
        while True:
            tape, allowed = self._tape(analysis.affixes, analysis.stems), limit - self._lexicon_cost(analysis)
            rules = self.inducer.grown(tape, induction.pruned(tape, analysis.rules), limit=allowed)
            if trusted is not None:
                rules = self.inducer.revised(tape, rules, trusted)
            analysis = analysis._replace(rules=rules)
            rechosen = self.with_best_stems(analysis)
            if self.cost(rechosen) > self.cost(analysis) - _LEAST_GAIN:
                return analysis
            analysis = rechosen

    def with_best_stems(self, analysis: Analysis) -> Analysis:
        prices = self._prices(analysis, undoing=self.wrong_rows(analysis))
        return analysis._replace(stems=tuple(min(row, key=lambda stem: sum(row[stem])) for row in prices))

    def rivals(self, analysis: Analysis) -> list[list[Form]]:
        """For each row, the other stems that give all its forms. A gap may hide what the rules have neutralised."""
        rows = range(len(self.rows))
        gapped = [row for row in rows if len(self.filled[row]) < len(self.rows[row])]
        rivals = []
        for row, prices in enumerate(self._prices(analysis, undoing=gapped)):
            stem, shapes = analysis.stems[row], self._candidates(row, analysis.affixes)
            right = [rival for rival, price in prices.items() if rival != stem and not price.error]
            shown = self._in_every_cell(analysis, row, [stem, *right]) if row in gapped and right else {}
            rivals.append([rival for rival in right if rival in shapes or shown[rival] != shown[stem]])
        return rivals

    def _in_every_cell(self, analysis: Analysis, row: int, stems: Sequence[Form]) -> dict[Form, list[Form]]:
        cells = self.morphology.cells
        forms = [analysis.affixes.attached(stem, cell) for stem in stems for cell in cells]
        goal = Goal(self.sounds, forms, [(self.numbers[row], cell) for _ in stems for cell in cells], self.work)
        derived = iter(Tape.of(goal, forms).through(analysis.rules).forms)
        return {stem: [next(derived) for _ in cells] for stem in stems}

    def _prices(self, analysis: Analysis, undoing: Sequence[int]) -> list[dict[Form, Price]]:
        """Of each row's candidates, the present stem first. Some rows also try stems with an alternation undone."""
        stems = [[stem, *self._candidates(row, analysis.affixes)] for row, stem in enumerate(analysis.stems)]
        alternations = self._alternations(analysis) if undoing else []
        for row in undoing:
            if row not in self._given_stems:
                stems[row] += _undone(analysis.stems[row], alternations)
        candidates = [(row, stem) for row, forms in enumerate(stems) for stem in dict.fromkeys(forms)]
        rows = [row for row, _ in candidates]
        tape = Tape.of(self._goal_of(rows), self._attached(analysis.affixes, candidates))
        distances, errors = self._by_row(tape, rows), self._by_row(tape.through(analysis.rules), rows)
        tape.goal.forget()
        prices: list[dict[Form, Price]] = [{} for _ in self.rows]
        for (row, stem), distance, error in zip(candidates, distances, errors, strict=True):
            cost = self._morpheme_cost(stem) + self._unfaithfulness(row, distance)
            prices[row][stem] = Price(round(cost, 3), round(costs.ERROR * error, 3))
        return prices

    def _candidates(self, row: int, affixes: Affixes) -> list[Form]:
        return [self._given_stems[row]] if row in self._given_stems else self.morphology.stems(row, affixes)

    def _alternations(self, analysis: Analysis) -> list[tuple[Form, Form]]:
        """Each underlying segment that the rules change or delete somewhere, with what it becomes."""
        tape = self._tape(analysis.affixes, analysis.stems)
        pairs = zip(tape.forms, tape.through(analysis.rules).forms, strict=True)
        operations = (operation for pair in pairs for operation in self.sounds.aligner.operations(*pair))
        return list(dict.fromkeys((old, new) for _, old, new in operations if len(old) == 1))

    # Tapes

    def _underlying(self, affixes: Affixes, stems: tuple[Form, ...]) -> Tape:
        return Tape.of(self._goal, self._attached(affixes, enumerate(stems)))

    def _attached(self, affixes: Affixes, stems: Iterable[tuple[int, Form]]) -> list[Form]:
        return [affixes.attached(stem, cell) for row, stem in stems for cell in self.filled[row]]

    def _goal_of(self, rows: Iterable[int]) -> Goal:
        places = [(row, cell) for row in rows for cell in self.filled[row]]
        surfaces = [self.rows[row][cell] or b"" for row, cell in places]
        return Goal(self.sounds, surfaces, [(self.numbers[row], cell) for row, cell in places], self.work)

    def _by_row(self, tape: Tape, rows: Iterable[int]) -> list[float]:
        """How far each paradigm on the tape is from its surface."""
        errors, start, sums = tape.errors, 0, []
        for row in rows:
            end = start + len(self.filled[row])
            sums.append(sum(errors[start:end]))
            start = end
        return sums


def _undone(stem: Form, alternations: Sequence[tuple[Form, Form]]) -> Iterator[Form]:
    """The stem with one segment as it might have been before the rules, or with a lost one back at its end."""
    for old, new in alternations:
        if not new:
            yield stem + old
        else:
            yield from (stem[:at] + old + stem[at + 1 :] for at, code in enumerate(stem) if code == new[0])
