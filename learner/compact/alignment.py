"""Which stretches of a stem live on in its form."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from wugsmith.learner.common.alignment import Run, best_runs
from wugsmith.learner.compact.alphabet import Alphabet

VOWEL_WORTH = 0.7  # of a kept vowel, where a kept consonant is worth 1
COMMON_SHARE, COMMON_WORTH = 0.05, 0.4  # an edge that so many stems share is probably an affix, and is worth less


class Alignment(NamedTuple):
    """The anchor is a kept segment of the stem, which parts what happens at its start from what happens at its end."""

    stem: str
    form: str
    runs: tuple[Run, ...]
    anchor: int

    def mirrored(self) -> "Alignment":
        stem, form = len(self.stem), len(self.form)
        runs = tuple(Run(stem - i - n, form - j - n, n) for i, j, n in reversed(self.runs))
        return Alignment(self.stem[::-1], self.form[::-1], runs, stem - 1 - self.anchor)

    def onward(self) -> list[Run]:
        """The anchor's run, and those after it."""
        return [run for run in self.runs if run.stem + run.length > self.anchor]


class Aligner:
    def __init__(self, alphabet: Alphabet, stems: Iterable[str]) -> None:
        self.alphabet = alphabet
        bare = {alphabet.bare(stem) for stem in stems}
        least = max(COMMON_SHARE * len(bare), 5)
        starts = Counter(stem[:n] for stem in bare for n in range(2, 8) if n < len(stem))
        ends = Counter(stem[-n:] for stem in bare for n in range(2, 8) if n < len(stem))
        self.starts, self.ends = ({edge for edge, n in edges.items() if n >= least} for edges in (starts, ends))

    def align(self, stem: str, form: str) -> Alignment | None:
        """None if the two have nothing in common."""
        old, new = self.alphabet.bare(stem), self.alphabet.bare(form)
        worth = self._worth(old)
        runs = [Run(0, new.index(old), len(old))] if old and old in new else best_runs(old, new, worth)
        if not runs:
            return None
        i, j, n = max(runs, key=lambda run: sum(worth[run.stem : run.stem + run.length]))
        anchor = i if i == j == 0 else i + n - 1 if (i + n, j + n) == (len(old), len(new)) else i + n // 2
        return Alignment(stem, form, tuple(runs), anchor)

    def _worth(self, stem: str) -> list[float]:
        start = max((n for n in range(2, 8) if stem[:n] in self.starts), default=0)
        end = len(stem) - max((n for n in range(2, 8) if stem[-n:] in self.ends), default=0)
        return [
            (VOWEL_WORTH if code in self.alphabet.vowels else 1) * (1 if start <= i < end else COMMON_WORTH)
            for i, code in enumerate(stem)
        ]
