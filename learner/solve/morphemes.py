"""Where the affixes of a table might end, and the shapes that its stems and affixes take."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from wugsmith.learner.solve.sounds import PLUS, Form, Sounds

Row: TypeAlias = tuple[Form | None, ...]  # a paradigm's form in each cell

_SLACK = 0.55  # a cut is considered if its affix is no further than this from fitting best
_MOST_STEMS = 24  # candidates for one paradigm
_MOST_ALLOMORPHS = 7  # of an affix
_SHARED = 0.75  # of the rows, for an ending to count as a cell's own
_ALIKE = 0.7  # segments no further apart than this count as one in finding a paradigm's core


class Affixes(NamedTuple):
    prefixes: tuple[Form, ...]
    suffixes: tuple[Form, ...]

    @staticmethod
    def of(forms: Sequence[Form]) -> "Affixes":
        cells = len(forms) // 2
        return Affixes(tuple(forms[:cells]), tuple(forms[cells:]))

    @property
    def all(self) -> tuple[Form, ...]:
        return (*self.prefixes, *self.suffixes)

    def attached(self, stem: Form, cell: int) -> Form:
        return bytes([PLUS]).join(filter(None, (self.prefixes[cell], stem, self.suffixes[cell])))


class Morphology:
    def __init__(self, sounds: Sounds, rows: Sequence[Row]) -> None:
        self.sounds, self.rows, self.cells = sounds, rows, range(len(rows[0]))
        self.stems, self.allomorphs = cache(self._stems), cache(self._allomorphs)
        self.unaccented = cache(self._unaccented)
        self._cuts, self._best_match = cache(self._find_cuts), cache(self._find_best_match)

    def distance(self, one: Form, other: Form) -> float:
        return self.sounds.aligner.distances[one, other]

    def first_guesses(self) -> list[Affixes]:
        """What is usually left beside a paradigm's core; what nearly always is; and what a cell's forms share."""
        befores, afters = self._remainders()
        columns = [[form for row in self.rows if (form := row[cell])] for cell in self.cells]
        usual = Affixes(tuple(map(self._medoid, befores)), tuple(map(self._medoid, afters)))
        least = Affixes(tuple(map(_beginning, befores)), tuple(map(_ending, afters)))
        shared = Affixes(
            tuple(map(_longest, usual.prefixes, (_beginning([form[:-1] for form in forms]) for forms in columns))),
            tuple(map(_longest, usual.suffixes, (_ending([form[1:] for form in forms]) for forms in columns))),
        )
        return list(dict.fromkeys([usual, least, shared]))

    def _remainders(self) -> tuple[list[list[Form]], list[list[Form]]]:
        befores: list[list[Form]] = [[] for _ in self.cells]
        afters: list[list[Form]] = [[] for _ in self.cells]
        for row in self.rows:
            forms = {cell: form for cell, form in enumerate(row) if form}
            if len(forms) > 1:
                for cell, (start, end) in zip(forms, self._core_spans(list(forms.values())), strict=True):
                    befores[cell].append(forms[cell][:start])
                    afters[cell].append(forms[cell][end:])
        return befores, afters

    def _core_spans(self, forms: Sequence[Form]) -> list[tuple[int, int]]:
        """Where in each form the stretch is that best matches what all of them have."""
        core = min(forms, key=len)
        for form in forms:
            start, end, _, _ = self._best_match(core, form)
            core = core[start:end]
        return [self._best_match(core, form)[2:] for form in forms]

    def _find_best_match(self, core: Form, form: Form) -> tuple[int, int, int, int]:
        """The best local alignment (Smith and Waterman's): its start and end in the core, and then in the form."""
        distances = self.sounds.aligner.costs
        best = 0.0, 0, 0, 0, 0
        # Each cell has a score, and where its stretch starts in the core and in the form.
        above = [(0.0, 0, j) for j in range(len(form) + 1)]
        for i, old in enumerate(core, 1):
            row = [(0.0, i, 0)]
            for j, new in enumerate(form, 1):
                match = 1 - distances[old][new] / _ALIKE
                steps = ((above[j - 1], match), (above[j], -_ALIKE), (row[-1], -_ALIKE))
                row.append(max((0.0, i, j), *((score + gain, k, m) for (score, k, m), gain in steps)))
                score, core_start, form_start = row[-1]
                if round(score, 6) > best[0]:
                    best = round(score, 6), core_start, i, form_start, j
            above = row
        return best[1:]

    def _medoid(self, forms: Sequence[Form]) -> Form:
        counts = Counter(forms)
        commonest = [form for form, _ in counts.most_common(2 * _MOST_ALLOMORPHS)]

        def spread(form: Form) -> float:
            return sum(self.distance(form, other) * count for other, count in counts.items())

        return min(commonest, key=spread, default=b"")

    def _find_cuts(self, form: Form, prefix: Form, suffix: Form) -> dict[Form, float]:
        """What may be left of the form without its affixes, each with how badly the affixes then fit."""
        prefix, suffix = prefix.replace(bytes([PLUS]), b""), suffix.replace(bytes([PLUS]), b"")
        starts = {at: self.distance(prefix, form[:at]) for at in range(min(len(prefix) + 2, len(form)))}
        first = max(len(form) - len(suffix) - 1, 1)
        ends = {at: self.distance(suffix, form[at:]) for at in range(first, len(form) + 1)}
        misfits = sorted(
            (starts[start] + ends[end], form[start:end]) for start in starts for end in ends if start < end
        )
        return {stem: misfit for misfit, stem in reversed(misfits) if misfit <= misfits[0][0] + _SLACK}

    def _allomorphs(self, row: int, affixes: Affixes) -> dict[int, Form]:
        """The stem as each cell shows it. Where the cut is in doubt, it is the one most like the other cells'."""
        cuts = self._row_cuts(row, affixes)

        def misfit(cell: int, stem: Form) -> float:
            others = [other for at, other in cuts.items() if at != cell]
            apart = [min(self.distance(stem, rival) + other[rival] for rival in other) for other in others]
            return cuts[cell][stem] + sum(apart) / max(len(apart), 1)

        return {cell: min(sorted(stems), key=lambda stem: misfit(cell, stem)) for cell, stems in cuts.items()}

    def _row_cuts(self, row: int, affixes: Affixes) -> dict[int, dict[Form, float]]:
        forms = enumerate(self.rows[row])
        return {cell: self._cuts(form, affixes.prefixes[cell], affixes.suffixes[cell]) for cell, form in forms if form}

    def _stems(self, row: int, affixes: Affixes) -> list[Form]:
        """Candidates for the underlying stem: its allomorphs, commonest first, and mixtures of them."""
        shown = [stem for stem, _ in Counter(self.allomorphs(row, affixes).values()).most_common()]
        found = dict.fromkeys(shown)
        for _ in range(2):
            for stem in list(found)[:_MOST_STEMS]:
                found.update(dict.fromkeys(self.mixtures(stem, shown)))
        doubtful = [stem for stems in self._row_cuts(row, affixes).values() for stem in stems]
        stems = list(dict.fromkeys([*list(found)[:_MOST_STEMS], *doubtful]))
        return list(dict.fromkeys([*stems, *map(self.unaccented, stems)]))

    def mixtures(self, form: Form, others: Iterable[Form]) -> Iterable[Form]:
        """The form with one of the things that another has differently."""
        for other in others:
            for operation in self.sounds.aligner.operations(form, other):
                if mixture := operation.applied(form):
                    yield mixture

    def _unaccented(self, form: Form) -> Form:
        return bytes(self.sounds.bare[code] for code in form)

    def affix_allomorphs(self, cell: int, affixes: Affixes, stems: Sequence[Form]) -> tuple[list[Form], list[Form]]:
        """The cell's prefixes and its suffixes, the commonest first: what the forms have beside their stems.

        Last comes the present affix with a segment that most of those stems have next to it, and so may not be theirs.
        """
        prefixes: Counter[Form] = Counter()
        suffixes: Counter[Form] = Counter()
        for number, (row, stem) in enumerate(zip(self.rows, stems, strict=True)):
            if form := row[cell]:
                shortest = min(self.allomorphs(number, affixes).values(), key=len)
                for start, end in sorted({self._best_match(core, form)[2:] for core in (stem, shortest)}):
                    prefixes[form[:start]] += 1
                    suffixes[form[end:]] += 1
        stems_here = [stem for row, stem in zip(self.rows, stems, strict=True) if row[cell] and len(stem) > 1]
        longer_prefixes = [affixes.prefixes[cell] + first for first in _most_have([stem[:1] for stem in stems_here])]
        longer_suffixes = [last + affixes.suffixes[cell] for last in _most_have([stem[-1:] for stem in stems_here])]
        return [*_commonest(prefixes), *longer_prefixes], [*_commonest(suffixes), *longer_suffixes]


def _most_have(segments: Sequence[Form]) -> list[Form]:
    return [segment for segment, count in Counter(segments).items() if 2 * count >= len(segments) and count > 1]


def _commonest(counts: Counter[Form]) -> list[Form]:
    return [form for form, _ in counts.most_common(_MOST_ALLOMORPHS)]


def _beginning(forms: Sequence[Form]) -> Form:
    """The longest that most of the forms have, if there are several."""
    counts = Counter(form[:length] for form in forms for length in range(1, len(form) + 1))
    enough = max(_SHARED * len(forms), min(len(forms), 2))
    return max((start for start, count in counts.items() if count >= enough), key=len, default=b"")


def _ending(forms: Sequence[Form]) -> Form:
    return _beginning([form[::-1] for form in forms])[::-1]


def _longest(one: Form, other: Form) -> Form:
    return max(one, other, key=len)
