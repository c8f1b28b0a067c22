"""One child, trained in steps and asked for every word at each checkpoint."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wugsmith.engine.errors import WugsmithError
from wugsmith.experiments.simulation.responses import RESPONSES, Response, classify, guess_weak, pattern
from wugsmith.learner.common.corpus import Corpus, Pair, Word
from wugsmith.learner.dunbar.learner import Learner, Row
from wugsmith.learner.dunbar.phonology import Prediction

FIRST_CHECKPOINT = 10  # trials
CHECKPOINT_LIMITS = 100, 10_000  # the limit on checkpoints stays within these, however many words there are
MOST_ANSWERS = 5_000_000  # checkpoints times words, which one child's record holds in memory


class Key(NamedTuple):
    """A pair without its frequency and place."""

    stem: Word
    form: Word
    lemma: str
    cell: str | None

    @classmethod
    def of(cls, pair: Pair) -> "Key":
        return cls(pair.stem, pair.form, pair.lemma, pair.cell)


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
        regular = end // self.every if self.every else 0
        count = (regular + len(self.at)) or self.checkpoints
        words = len(self.corpus.pairs) + len(self.unseen)
        most = int(np.clip(MOST_ANSWERS // words, *CHECKPOINT_LIMITS))
        if count > most:
            hint = f"Training lasts {end:,} trials. Probe less often, or train for fewer epochs."
            raise WugsmithError(f"{count:,} checkpoints are too many: the limit is {most:,}", hint=hint)
        if self.every or self.at:
            points = [*self.at, *(range(self.every, end, self.every) if self.every else ())]
        else:  # each to two significant figures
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
        weights = np.array([item.kind in kinds for item in self.items], float)
        if tokens:
            weights *= [item.frequency for item in self.items]
        totals = np.einsum("cir,i->cr", self.counts, weights)
        return totals / totals.sum(axis=1, keepdims=True) if weights.any() else None


class _Question(NamedTuple):
    """A word to ask for, with all that is needed to judge an answer."""

    pair: Pair
    kind: str
    analysis: Prediction
    right_forms: set[Word]
    weak_suffixes: set[Word | None]

    def judge(self, said: Prediction) -> Response:
        response = classify(said, self.pair.stem, self.analysis, self.right_forms, self.weak_suffixes)
        if self.kind == "weak" and response in (Response.REGULARISED, Response.DOUBLY_MARKED):
            return Response.OTHER  # the wrong allomorph
        return response

    def tally(self, answers: list[Prediction]) -> tuple[list[int], Word | None]:
        """How many answers there are of each kind, and the commonest wrong form."""
        counts, mistake = [0] * len(RESPONSES), None
        for said, times in Counter(answers).most_common():
            response = self.judge(said)
            counts[response] += times
            if not mistake and response is not Response.CORRECT:
                mistake = said.form
        return counts, mistake


def watch(child: Learner, study: Study, trials: list[int]) -> Record:
    """Train a child up to each number of trials in turn. Probing it doesn't change what it learns."""
    questions = _questions(child, study)
    pairs = [question.pair for question in questions]
    text = cache(child.engine.join)
    items = [
        Item(
            pair.lemma, text(pair.stem), text(pair.form), pair.cell, pair.frequency, kind, pattern(pair.stem, analysis)
        )
        for pair, kind, analysis, *_ in questions
    ]
    record = Record(items, child.epoch, trials, np.zeros((len(trials), len(pairs), len(Response)), int), [], [])
    latest: list[list[Prediction]] = [[] for _ in pairs]
    tallies: list[list[int]] = [[] for _ in pairs]
    mistakes: list[str | None] = [None] * len(pairs)
    for checkpoint, counts in zip(trials, record.counts, strict=True):
        child.train(checkpoint - child.trials)
        for row, answers in enumerate(child.probe(pairs, study.probes)):
            if answers != latest[row]:  # most words are said as they were at the checkpoint before
                tallies[row], mistake = questions[row].tally(answers)
                latest[row], mistakes[row] = answers, None if mistake is None else text(mistake)
        counts[:] = tallies
        record.mistakes.append(mistakes.copy())
        record.beliefs.append(child.beliefs())
    return record


def _questions(child: Learner, study: Study) -> list[_Question]:
    heard, unseen = _merged(study.corpus.pairs), _merged(study.unseen)
    pairs = heard + unseen
    analyses = [child.analysis(pair) for pair in heard]
    guesses = zip(heard, guess_weak(heard, analyses), strict=True)
    kinds = ["weak" if study.weak.get(Key.of(pair), guess) else "strong" for pair, guess in guesses]
    kinds += ["unseen"] * len(unseen)
    analyses += child.phonology.analyse(unseen, child.options.longest_suffix)

    forms: dict[tuple[str, Word, str | None], set[Word]] = defaultdict(set)
    weak_suffixes: dict[str | None, set[Word | None]] = defaultdict(set)
    for pair, analysis, kind in zip(pairs, analyses, kinds, strict=True):
        forms[pair.lemma, pair.stem, pair.cell].add(pair.form)
        if kind == "weak":
            weak_suffixes[pair.cell].add(analysis.suffix)
    return [
        _Question(pair, kind, analysis, forms[pair.lemma, pair.stem, pair.cell], weak_suffixes[pair.cell])
        for pair, analysis, kind in zip(pairs, analyses, kinds, strict=True)
    ]


def _merged(pairs: Sequence[Pair]) -> list[Pair]:
    """Each pair once, with the frequency of all its rows."""
    totals: dict[Key, float] = defaultdict(float)
    for pair in pairs:
        totals[Key.of(pair)] += pair.frequency
    return [Pair(*key, frequency) for key, frequency in totals.items()]
