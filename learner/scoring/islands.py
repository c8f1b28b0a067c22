"""Islands of reliability: for a change at some place in a stem, the best context that the lexicon knows it in.

The contexts are those of minimal generalisation. Words that differ only far from the change, such as `come`,
`become` and `overcome`, count once.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from wugsmith.learner.common.changes import Position, Target
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.examples import write_examples
from wugsmith.learner.common.generalisation import AT_EDGE, Context
from wugsmith.learner.common.index import Index, rows_of
from wugsmith.learner.common.lattice import Lattice
from wugsmith.learner.common.reliability import LEAST_SCOPE, lower_limit
from wugsmith.learner.scoring.candidates import SHOWN, few
from wugsmith.learner.scoring.changes import Alternation
from wugsmith.learner.scoring.lexicon import Attested, Lexicon

LEVEL = 0.75  # of the confidence limit, as in Albright and Hayes (2003)
NEAR = 2  # segments before the change that tell two words apart
PREFIX_REACH = 4  # segments of a stem that choose its prefix
TWO_SIDED = 24  # sites of one change that are generalised on both sides at once
PREFIX = Target((), Position.START)


class Question(NamedTuple):
    """How reliable is this outcome for the target that starts here in this stem?"""

    target: Target
    outcome: Hashable
    stem: Word
    start: int


@dataclass
class Island:
    confidence: float = 0.0
    context: Context = Context()
    hits: int = 0  # a bit for each site
    scope: int = 0
    lemmas: Sequence[str] = ()  # of the sites

    @cached_property
    def words(self) -> str:
        """`3/4: cling, fling, sting; but bring`."""
        if not self.hits:
            return ""
        words = write_examples(self._named(self.hits), self._named(self.scope & ~self.hits), most=SHOWN + 1)
        return f"{self.hits.bit_count()}/{self.scope.bit_count()}: {words}"

    def _named(self, sites: int) -> tuple[str, ...]:
        return few(self.lemmas[row] for row in rows_of(sites).tolist())


class _Sites(NamedTuple):
    contexts: list[Context]
    lemmas: list[str]
    rows: dict[Hashable, list[int]]  # of each outcome


class Islands:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.lattice = lexicon, Lattice(lexicon.classes)
        self.attested = {change.target for change in lexicon.changes} | {PREFIX}
        self._having = cache(lambda segment: [word for word in lexicon.words if segment in word.stem])
        self._recurring: dict[Target, list[Alternation]] = {}
        for change, count in lexicon.changes.items():
            if count > 1:
                self._recurring.setdefault(change.target, []).append(change)

    def possible(self, stem: Word) -> list[Question]:
        """Every change that two or more real words undergo, at each place in the stem where it could apply."""
        inventory, segments = self.lexicon.engine.inventory, set(stem)
        return [
            Question(target, change, stem, start)
            for target, changes in self._recurring.items()
            if segments.issuperset(target.old)
            for start, _, _ in target.places(stem, inventory)
            for change in changes
            if all(segments.issuperset(old) for old, _ in change.edits)
        ]

    def best(self, questions: Iterable[Question]) -> dict[Question, Island]:
        """The answers, all at once: each island in turn, best first, claims the sites that no better one has."""
        answers = dict.fromkeys(questions, Island())
        groups: dict[Target, list[Question]] = {}
        for question in answers:
            groups.setdefault(question.target, []).append(question)
        for target, asked in groups.items():
            if target in self.attested:
                answers.update(self._answers(target, asked))
        return answers

    def _answers(self, target: Target, questions: list[Question]) -> Iterator[tuple[Question, Island]]:
        """One index has the real sites and then those that are asked about, so a context is looked up just once."""
        sites = self._sites(target)
        context_at = cache(lambda stem, start: Context.of(*self._around(target, stem, start)))
        rows: dict[Context, int] = {}
        by_outcome: dict[Hashable, dict[int, list[Question]]] = {}
        for question in questions:
            row = rows.setdefault(context_at(question.stem, question.start), len(sites.contexts) + len(rows))
            by_outcome.setdefault(question.outcome, {}).setdefault(row, []).append(question)
        every = [*sites.contexts, *rows]
        index = Index(every)
        for outcome, asked in by_outcome.items():
            undergoers = sites.rows.get(outcome, [])
            if len(undergoers) < LEAST_SCOPE:  # one site generalises to nothing
                continue
            contexts = self._generalisations([every[row] for row in undergoers], [every[row] for row in asked])
            for island, claimed in _claims(contexts, index, sites.lemmas, _as_bits(undergoers), _as_bits(asked)):
                yield from ((question, island) for row in rows_of(claimed).tolist() for question in asked[row])

    def _generalisations(self, contexts: list[Context], asked: list[Context]) -> list[Context]:
        """Two-sided contexts multiply, so a common change gets those of its first sites, and one-sided ones of all."""

        def generalised(sites: list[Context], seen: Callable[[Context], Context]) -> Iterator[Context]:
            microrules = [(context, 0) for context in dict.fromkeys(map(seen, sites))]
            return self.lattice.generalisations(microrules, list(set(map(seen, asked))))

        found = list(generalised(contexts[:TWO_SIDED], lambda context: context))
        if len(contexts) > TWO_SIDED:
            found += [Context(left, ()) for left, _ in generalised(contexts, lambda one: Context(one.left, AT_EDGE))]
            found += [Context((), right) for _, right in generalised(contexts, lambda one: Context(AT_EDGE, one.right))]
        return found

    def _sites(self, target: Target) -> _Sites:
        inventory = self.lexicon.engine.inventory
        found: dict[tuple[Hashable, Word, Word], tuple[str, Context]] = {}
        needed = target.old + target.ending
        for word in min(map(self._having, needed), key=len, default=self.lexicon.words):
            for start, _, _ in target.places(word.stem, inventory):
                before, after = self._around(target, word.stem, start)
                site = _outcome(word, target, start), before[-NEAR:], after
                if site not in found:
                    found[site] = word.lemma, Context.of(before, after)
        rows: dict[Hashable, list[int]] = {}
        for row, (outcome, _, _) in enumerate(found):
            rows.setdefault(outcome, []).append(row)
        contexts = [context for _, context in found.values()]
        return _Sites(contexts, [lemma for lemma, _ in found.values()], rows)

    def _around(self, target: Target, stem: Word, start: int) -> tuple[Word, Word]:
        """From the onset of the syllable that changes, or of the root's last; for a prefix, the first few segments."""
        if target == PREFIX:
            return (), stem[:PREFIX_REACH]
        first = self.lexicon.onset(stem, min(start, self.lexicon.rhyme(stem)))
        return stem[first:start], stem[start + len(target.old) : len(stem) - len(target.ending)]


def _as_bits(rows: Iterable[int]) -> int:
    return sum(1 << row for row in rows)


def _claims(
    contexts: list[Context], index: Index, lemmas: list[str], undergoers: int, waiting: int
) -> Iterator[tuple[Island, int]]:
    """The islands that are the best for some `waiting` rows, each with those. The rows with `lemmas` are real."""
    covered, real = list(map(index.covered, contexts)), (1 << len(lemmas)) - 1
    hits, scopes = ([(rows & among).bit_count() for rows in covered] for among in (undergoers, real))
    limits = lower_limit(hits, scopes, LEVEL)
    for at in np.argsort(-limits, kind="stable").tolist():
        rows = covered[at]
        if claimed := rows & waiting:
            yield Island(float(limits[at]), contexts[at], rows & undergoers, rows & real, lemmas), claimed
            waiting ^= claimed


def _outcome(word: Attested, target: Target, start: int) -> Hashable:
    """What a real word does at a site: its prefix, or its change; None if the change is elsewhere."""
    analysis = word.analysis
    if target == PREFIX:
        return analysis.prefix
    if analysis.change.target == target and analysis.start == start:
        return analysis.change
    return None
