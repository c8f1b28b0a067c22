"""A beam search for the stems behind a form: the rules are undone from last to first, each or not."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise
from math import inf
from typing import NamedTuple, TypeAlias

from wugsmith.engine.analysis.cases import Case
from wugsmith.engine.analysis.parsing.inverse_rule import InverseRule
from wugsmith.engine.analysis.parsing.segment_sources import SegmentSources
from wugsmith.engine.analysis.rule_parts import rounds
from wugsmith.engine.derivation import Engine, Word
from wugsmith.engine.grammar import Mark, Scope
from wugsmith.engine.tags import serves


class Bound(NamedTuple):
    """How far the search for stems goes."""

    marks: int = 2  # on one stem
    sites: int = 3  # at which one rule is undone
    beam: int = 500  # guesses kept from one rule to the next


class _Guess(NamedTuple):
    word: Word
    marks: frozenset[str]
    cells: int  # a bit for each cell that the rules undone so far all serve

    def marks_with(self, mark: str | None) -> frozenset[str]:
        return self.marks | {mark} if mark else self.marks


_Steps: TypeAlias = dict[_Guess, int]  # how many times a rule was undone to reach each guess


def bigrams(word: Word) -> Iterator[tuple[str, str]]:
    """Its pairs of neighbouring segments, the edges among them."""
    return pairwise(("#", *word, "#"))


class StemSearch:
    def __init__(self, engine: Engine, cells: Sequence[str | None]) -> None:
        self.engine, self.grammar, self.cells = engine, engine.grammar, cells
        self._inverse, self._served = cache(self._inverse_of), cache(self._cells_served)

    @cached_property
    def sources(self) -> SegmentSources:
        return SegmentSources(self.engine)

    @cached_property
    def lexicon_stems(self) -> list[Word]:
        return self.engine.segments(self.engine.lexicon.stems)

    def candidates(self, form: Word, bound: Bound) -> Iterator[Case]:
        """Unconfirmed stems: those with the fewest marks first, and then those most like the lexicon's."""
        oddness = cache(self._oddness)
        steps = self._search(form, bound, oddness)
        rank = {name: rank for rank, name in enumerate(self.grammar.marks)}
        for guess in sorted(steps, key=lambda guess: (len(guess.marks), oddness(guess.word), steps[guess])):
            stem, marks = self.engine.join(guess.word), tuple(map(Mark, sorted(guess.marks, key=rank.__getitem__)))
            yield from (Case(stem, None, cell, marks) for bit, cell in enumerate(self.cells) if guess.cells & 1 << bit)

    def _search(self, form: Word, bound: Bound, oddness: Callable[[Word], int]) -> _Steps:
        """A guess costs one for each mark and each step."""

        def pruned(steps: _Steps) -> _Steps:
            if len(steps) <= bound.beam:
                return steps
            best = sorted(steps, key=lambda guess: (len(guess.marks) + steps[guess], oddness(guess.word)))
            return {guess: steps[guess] for guess in best[: bound.beam]}

        every_cell = (1 << len(self.cells)) - 1
        beam = {_Guess(form, frozenset(), every_cell): 0}
        for positions in reversed(rounds(self.grammar.schedule)):
            ceiling = max(len(guess.marks) + beam[guess] for guess in beam) if len(beam) >= bound.beam else inf
            found: _Steps = {}
            for position in reversed(positions):
                latest = beam
                for _ in range(self._most_sites(position, bound)):
                    undone = self._undone(position, latest, bound, ceiling)
                    latest = pruned({guess: steps for guess, steps in undone if guess not in found})
                    found |= latest
            beam = pruned(found | beam)
        return beam

    def _most_sites(self, position: int, bound: Bound) -> int:
        block, rule, _ = self.grammar.schedule[position]
        applies_once = rule.affix or block.mode == "best" or rule.sites in ("leftmost", "rightmost")
        return 1 if applies_once else bound.sites

    def _undone(self, position: int, steps: _Steps, bound: Bound, ceiling: float) -> Iterator[tuple[_Guess, int]]:
        """The guesses with a rule undone at one more site, unless they would cost more than the `ceiling`."""
        block, rule, _ = self.grammar.schedule[position]
        served = self._served(block.scope, rule.scope)
        by_word: dict[Word, list[_Guess]] = {}
        for guess, count in steps.items():
            marks = len(guess.marks_with(rule.mark))
            if guess.cells & served and marks <= bound.marks and marks + count < ceiling:
                by_word.setdefault(guess.word, []).append(guess)
        if not by_word:
            return
        words = list(by_word)
        for index, word in self._inverse(position).undo(words):
            for guess in by_word[words[index]]:
                marks_now = guess.marks_with(rule.mark)
                if word != guess.word or marks_now != guess.marks:
                    yield _Guess(word, marks_now, guess.cells & served), steps[guess] + 1

    def _cells_served(self, *scopes: Scope) -> int:
        """A bit for each cell that all the scopes serve."""
        cut = self.grammar.has_cut_tags
        return sum(1 << bit for bit, cell in enumerate(self.cells) if all(serves(scope, cell, cut) for scope in scopes))

    def _inverse_of(self, position: int) -> InverseRule:
        return InverseRule(self.sources, self.grammar.schedule[position].rule)

    @cached_property
    def _attested_bigrams(self) -> set[tuple[str, str]]:
        return {bigram for stem in self.lexicon_stems for bigram in bigrams(stem)}

    def _oddness(self, word: Word) -> int:
        """The pairs of neighbouring segments that no stem has; with no lexicon, the word's length."""
        return sum(bigram not in self._attested_bigrams for bigram in bigrams(word))
