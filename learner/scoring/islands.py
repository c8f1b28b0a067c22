"""Islands of reliability: for a change at some place in a stem, the best context that the lexicon knows it in.

The contexts are those of minimal generalisation. Words that differ only far from the change, such as `come`,
`become` and `overcome`, count once.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from wugsmith.learner.common.changes import Position, Target
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.examples import write_examples
from wugsmith.learner.common.generalisation import AT_EDGE, Context
from wugsmith.learner.common.index import Index, rows_of
from wugsmith.learner.common.lattice import Lattice
from wugsmith.learner.common.reliability import lower_limit
from wugsmith.learner.scoring.candidates import SHOWN, few
from wugsmith.learner.scoring.changes import Alternation
from wugsmith.learner.scoring.lexicon import Attested, Lexicon

LEVEL = 0.75  # of the confidence limit, as in Albright and Hayes (2003)
NEAR = 2  # segments before the change that tell two words apart
PREFIX_REACH = 4  # segments of a stem that choose its prefix
TWO_SIDED = 24  # sites of one change that are generalised on both sides at once
PREFIX = Target((), Position.START)
_Wanted: TypeAlias = Callable[[Context], int]  # the questions that a context covers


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
    lookup: Index


class Islands:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.lattice = lexicon, Lattice(lexicon.classes)
        self.attested = {change.target for change in lexicon.changes} | {PREFIX}
        self._sites = cache(self._find_sites)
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
        groups: dict[tuple[Target, Hashable], list[Question]] = {}
        for question in answers:
            groups.setdefault((question.target, question.outcome), []).append(question)
        for (target, outcome), asked in groups.items():
            if target in self.attested and outcome in self._sites(target).rows:
                answers.update(self._answers(target, outcome, asked))
        return answers

    def _answers(self, target: Target, outcome: Hashable, asked: list[Question]) -> Iterator[tuple[Question, Island]]:
        covered = Index([Context.of(*self._around(target, stem, start)) for _, _, stem, start in asked]).covered
        waiting = (1 << len(asked)) - 1  # a bit for each question
        for island in self._rank(target, outcome, covered):
            if claimed := covered(island.context) & waiting:
                for row in rows_of(claimed).tolist():
                    yield asked[row], island
                waiting &= ~claimed
            if not waiting:
                break

    def _rank(self, target: Target, outcome: Hashable, is_wanted: _Wanted) -> Iterator[Island]:
        sites = self._sites(target)
        rows = sites.rows[outcome]
        undergoers = sum(1 << row for row in rows)
        contexts = self._generalisations([sites.contexts[row] for row in rows], is_wanted)
        scopes = list(map(sites.lookup.covered, contexts))
        hits = [scope & undergoers for scope in scopes]
        limits = lower_limit([hit.bit_count() for hit in hits], [scope.bit_count() for scope in scopes], LEVEL)
        for at in np.argsort(-limits, kind="stable").tolist():
            yield Island(float(limits[at]), contexts[at], hits[at], scopes[at], sites.lemmas)

    def _generalisations(self, contexts: list[Context], is_wanted: _Wanted) -> list[Context]:
        """Two-sided contexts multiply, so a common change gets those of its first sites, and one-sided ones of all."""

        def generalised(sites: Iterable[Context], kept: Callable[[Context], Context]) -> list[Context]:
            microrules = [(context, 0) for context in dict.fromkeys(sites)]
            return list(map(kept, self.lattice.generalisations(microrules, lambda found: is_wanted(kept(found)))))

        found = generalised(contexts[:TWO_SIDED], lambda context: context)
        if len(contexts) > TWO_SIDED:
            found += generalised((Context(left, AT_EDGE) for left, _ in contexts), lambda one: Context(left=one.left))
            found += generalised(
                (Context(AT_EDGE, right) for _, right in contexts), lambda one: Context(right=one.right)
            )
        return found

    def _find_sites(self, target: Target) -> _Sites:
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
        return _Sites(contexts, [lemma for lemma, _ in found.values()], rows, Index(contexts))

    def _around(self, target: Target, stem: Word, start: int) -> tuple[Word, Word]:
        """From the onset of the syllable that changes, or of the root's last; for a prefix, the first few segments."""
        if target == PREFIX:
            return (), stem[:PREFIX_REACH]
        first = self.lexicon.onset(stem, min(start, self.lexicon.rhyme(stem)))
        return stem[first:start], stem[start + len(target.old) : len(stem) - len(target.ending)]


def _outcome(word: Attested, target: Target, start: int) -> Hashable:
    """What a real word does at a site: its prefix, or its change; None if the change is elsewhere."""
    analysis = word.analysis
    if target == PREFIX:
        return analysis.prefix
    if analysis.change.target == target and analysis.start == start:
        return analysis.change
    return None
