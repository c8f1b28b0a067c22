"""One child, trained in steps and asked for every word at each checkpoint."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wugsmith.engine.errors import WugsmithError
from wugsmith.experiments.simulation.responses import Response, classify, guess_weak, pattern
from wugsmith.learner.common.corpus import Corpus, Pair, Word
from wugsmith.learner.dunbar.learner import Learner, Row

Key: TypeAlias = tuple[Word, Word, str, str | None]  # a pair without its frequency and place

FIRST_CHECKPOINT = 10
MOST_ANSWERS = 5_000_000  # checkpoints times words, which one child's record holds in memory


@dataclass(frozen=True)
class Study:
    """What is done with every child of a simulation."""

    corpus: Corpus
    weak: Mapping[Key, bool] = field(default_factory=dict)  # where the table says; the rest are guessed
    unseen: tuple[Pair, ...] = ()
    probes: int = 5
    checkpoints: int = 12  # spread evenly on a log scale, unless `every` or `at` places them
    every: int | None = None
    at: tuple[int, ...] = ()

    def schedule(self, end: int) -> list[int]:
        """The numbers of trials after which a child is probed. The last is the end of its training."""
        count = (end // self.every if self.every else 0) + len(self.at) or self.checkpoints
        most = max(100, MOST_ANSWERS // max(500, len(self.corpus.pairs) + len(self.unseen)))
        if count > most:
            hint = f"Training lasts {end:,} trials. Probe less often, or train for fewer epochs."
            raise WugsmithError(f"{count:,} checkpoints are too many: the limit is {most:,}", hint=hint)
        if self.every or self.at:
            points = [*self.at, *(range(self.every, end, self.every) if self.every else ())]
        else:
            points = [round(float(f"{point:.2g}")) for point in np.geomspace(max(end, 1), FIRST_CHECKPOINT, count)[1:]]
        return [*sorted({point for point in points if point < end}), end]


class Item(NamedTuple):
    """A word that the child is asked for."""

    lemma: str
    stem: str
    form: str
    cell: str | None
    frequency: float
    kind: str  # weak, strong or unseen
    pattern: str


class Record(NamedTuple):
    """What one child said and believed. Each list after `trials` has a member for each checkpoint."""

    items: list[Item]
    epoch: int
    trials: list[int]
    counts: NDArray[np.int64]  # checkpoint, item, response
    mistakes: list[list[str | None]]  # each item's commonest wrong form
    beliefs: list[list[Row]]

    def shares(self, *kinds: str, tokens: bool = False) -> NDArray[np.float64] | None:
        """Each response's share at each checkpoint, over types or tokens of some kinds. None if there are none."""
        weights = np.array([(item.kind in kinds) * (item.frequency if tokens else 1.0) for item in self.items])
        totals = np.einsum("cir,i->cr", self.counts, weights)
        return totals / totals.sum(axis=1, keepdims=True) if weights.any() else None


def watch(child: Learner, study: Study, trials: list[int]) -> Record:
    """Train a child up to each number of trials in turn. Probing it doesn't change what it learns."""
    heard = _merged(study.corpus.pairs)
    pairs = heard + _merged(study.unseen)
    analyses = [child.analysis(pair) for pair in heard]
    guesses = guess_weak(heard, analyses)
    kinds = [
        "weak" if study.weak.get(pair[:4], guess) else "strong" for pair, guess in zip(heard, guesses, strict=True)
    ]
    kinds += ["unseen"] * (len(pairs) - len(heard))
    analyses += child.phonology.analyse(pairs[len(heard) :], child.options.longest_suffix)

    forms: dict[tuple[str, Word, str | None], set[Word]] = defaultdict(set)
    weak_suffixes: dict[str | None, set[Word | None]] = defaultdict(set)
    for pair, analysis, kind in zip(pairs, analyses, kinds, strict=True):
        forms[pair.lemma, pair.stem, pair.cell].add(pair.form)
        weak_suffixes[pair.cell] |= {analysis.suffix} if kind == "weak" else set()

    text = cache(child.engine.join)
    items = [
        Item(pair.lemma, text(pair.stem), text(pair.form), pair.cell, pair.frequency, kind, pattern(pair.stem, one))
        for pair, one, kind in zip(pairs, analyses, kinds, strict=True)
    ]
    record = Record(items, child.epoch, trials, np.zeros((len(trials), len(pairs), len(Response)), int), [], [])
    for checkpoint, counts in zip(trials, record.counts, strict=True):
        child.train(checkpoint - child.trials)
        mistakes = []
        for row, (pair, answers) in enumerate(zip(pairs, child.probe(pairs, study.probes), strict=True)):
            right, wrong = forms[pair.lemma, pair.stem, pair.cell], None
            for said, times in Counter(answers).most_common():
                response = classify(said, pair.stem, analyses[row], right, weak_suffixes[pair.cell])
                if kinds[row] == "weak" and response in (Response.REGULARISED, Response.DOUBLY_MARKED):
                    response = Response.OTHER  # the wrong allomorph
                counts[row, response] += times
                wrong = wrong or (text(said.form) if response else None)
            mistakes.append(wrong)
        record.mistakes.append(mistakes)
        record.beliefs.append(child.beliefs())
    return record


def _merged(pairs: Sequence[Pair]) -> list[Pair]:
    """Each pair once, with the frequency of all its rows."""
    totals: dict[Key, float] = defaultdict(float)
    for pair in pairs:
        totals[pair[:4]] += pair.frequency
    return [Pair(*key, frequency) for key, frequency in totals.items()]
