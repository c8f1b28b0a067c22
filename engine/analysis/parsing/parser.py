"""From a surface form back to entries, or to possible stems. Every answer has been derived forward."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import groupby, pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from wugsmith.engine.analysis.case_runs import Run, batches, dots
from wugsmith.engine.analysis.cases import Case, Paradigm, at_most
from wugsmith.engine.analysis.language import Language
from wugsmith.engine.analysis.parsing.inverse_rule import Inverse, Sources
from wugsmith.engine.batch.arrays import Ints, where
from wugsmith.engine.derivation import Engine, Word
from wugsmith.engine.grammar import Entry, Grammar, Mark, Scope
from wugsmith.engine.lexicon import NO_ENTRY
from wugsmith.engine.tags import serves


class Bound(NamedTuple):
    """How far the search for stems goes."""

    marks: int = 2  # on one stem
    sites: int = 3  # at which one rule is undone
    beam: int = 500  # guesses kept from one rule to the next


class Parse(NamedTuple):
    """An entry, or with no entry a possible stem, and a cell in which it gives the form."""

    entry: Entry | None
    stem: str
    marks: tuple[Mark, ...]
    cell: str | None


class _Guess(NamedTuple):
    word: Word
    marks: frozenset[str]
    cells: int  # a bit for each cell that the rules undone so far all serve


class Parser:
    def __init__(self, grammar: Grammar, cell: str | None = None) -> None:
        self.grammar, self.engine, self.rules = grammar, Engine.of(grammar), grammar.schedule
        self.cells = [cell] if cell else Paradigm(grammar).cells
        self._inverse, self._served = cache(self._inverse_of), cache(self._served_by)

    def entries(self, forms: Sequence[Word], most: int | None = None) -> tuple[list[list[Parse]], bool]:
        """The entries behind each form, and whether all were tried. If not, those most like each form were."""
        entries = self.grammar.entries
        complete = most is None or len(entries) * len(self.cells) <= most
        tried = range(len(entries)) if complete or not most else self._likeliest(forms, most // len(self.cells))
        words = dict.fromkeys(Case(entries[number].stem, entries[number].lemma) for number in tried)
        found: list[dict[tuple[int, int], None]] = [{} for _ in forms]
        positions = {cell: position for position, cell in enumerate(self.cells)}
        for batch in batches([word._replace(cell=cell) for cell in self.cells for word in words]):
            run = Run(self.engine, batch)
            for form, row in self._matching(run, forms):
                entry = int(run.readings.entry[run.reading[row]])
                found[form][entry, positions[batch[run.case[row]].cell]] = None
        pairs = ([(entries[n], self.cells[cell]) for n, cell in sorted(own) if n != NO_ENTRY] for own in found)
        return [[Parse(entry, entry.stem, entry.marks, cell) for entry, cell in own] for own in pairs], complete

    def stems(self, form: Word, bound: Bound, most: int | None = None, known: Sequence[Parse] = ()) -> list[Parse]:
        """Stems besides the `known` ones: those with the fewest marks first, and then those most like the lexicon's."""
        guesses = sorted(costs := self._search(form, bound), key=lambda guess: (len(guess.marks), *costs[guess]))
        order = {name: position for position, name in enumerate(self.grammar.marks)}
        cases = (
            Case(self.engine.join(word), None, cell, tuple(map(Mark, sorted(marks, key=order.__getitem__))))
            for word, marks, cells in guesses
            for position, cell in enumerate(self.cells)
            if cells >> position & 1
        )
        confirmed: dict[tuple[str, str | None], list[set[Mark]]] = {}
        for word, one in zip(self.engine.split([one.stem for one in known]), known, strict=True):
            confirmed.setdefault((self.engine.join(word), one.cell), []).append(set(one.marks))
        found = []
        for batch in batches(at_most(cases, most and most // 8)[0]):
            run = Run(self.engine, batch)
            for stem, _, cell, marks in (batch[run.case[row]] for _, row in self._matching(run, [form])):
                simpler = confirmed.setdefault((stem, cell), [])
                if not any(fewer <= set(marks or ()) for fewer in simpler):
                    simpler.append(set(marks or ()))
                    found.append(Parse(None, stem, marks or (), cell))
        return found

    def dotted_as(self, text: str, parses: list[Parse]) -> list[Parse]:
        """The parses of a form, less those that give it with dots other than the ones that it was typed with."""
        (typed,) = dots(self.engine.read([text]))
        if not typed or not parses:
            return parses
        cases = [
            Case(stem, entry.lemma, cell) if entry else Case(stem, None, cell, marks)
            for entry, stem, marks, cell in parses
        ]
        run = Run(self.engine, cases)
        own = dots(self.engine.read(self.engine.spell(run.words)))
        rows = (row for _, row in self._matching(run, self.engine.split([text])) if own[row] in (0, typed))
        return [parses[case] for case in sorted({int(run.case[row]) for row in rows})]

    def _matching(self, run: Run, forms: Sequence[Word]) -> Iterator[tuple[int, int]]:
        """Each form with each row of the run that it is. A form typed without stress matches any.

        An output counts as it reads back too, since that is how it reads when it is typed: t and ʃ as a declared tʃ.
        """
        typed = self.engine.read(forms)
        prints = typed.fingerprints(boundaries=False)
        stressed = prints != typed.fingerprints(boundaries=False, stress=False)
        reread = self.engine.read(self.engine.spell(run.words))
        for stress in set(stressed.tolist()):
            wanted: dict[int, list[int]] = {}
            for form in where(stressed == stress).tolist():
                wanted.setdefault(int(prints[form]), []).append(form)
            outputs = run.words.fingerprints(boundaries=False, stress=stress)
            sought = prints[stressed == stress]
            outputs = np.where(np.isin(outputs, sought), outputs, reread.fingerprints(boundaries=False, stress=stress))
            for row in where(np.isin(outputs, sought)).tolist():
                if int(run.case[row]) not in run.faults:  # an error in one variant leaves the word with no output
                    yield from ((form, row) for form in wanted[int(outputs[row])])

    def _likeliest(self, forms: Sequence[Word], count: int) -> list[int]:
        """For each form, the entries that have the greatest share of their pairs of neighbouring segments in it."""
        holders: dict[tuple[str, str], list[int]] = {}
        for number, stem in enumerate(self._stems):
            for pair in self._pairs(stem):
                holders.setdefault(pair, []).append(number)
        sizes = self.engine.lexicon.stems.sizes
        chosen = []
        for form in forms:
            shared = np.bincount([n for pair in self._pairs(form) for n in holders.get(pair, ())], minlength=len(sizes))
            chosen.append((-shared / (sizes + 2)).argsort(kind="stable")[: max(count // len(forms), 10)])
        return sorted(set(np.concatenate([*chosen, self._listing(forms)]).tolist()))

    def _listing(self, forms: Sequence[Word]) -> Ints:
        """The entries that list one of the forms."""
        listed = [(number, one.form) for number, entry in enumerate(self.grammar.entries) for one in entry.listed]
        have = self.engine.read([form for _, form in listed]).fingerprints(False, False)
        wanted = self.engine.read(forms).fingerprints(False, False)
        return np.array([number for number, _ in listed], np.intp)[np.isin(have, wanted)]

    def _search(self, form: Word, bound: Bound) -> dict[_Guess, tuple[int, int]]:
        """Undo the rules from last to first, each or not. Gives each guess's oddness and its number of steps."""
        steps = {_Guess(form, frozenset(), (1 << len(self.cells)) - 1): 0}

        oddness = cache(self._oddness)

        def pruned(guesses: dict[_Guess, int]) -> dict[_Guess, int]:
            if len(guesses) <= bound.beam:
                return guesses
            best = sorted(guesses, key=lambda one: (len(one.marks) + guesses[one], oddness(one.word)))
            return {guess: guesses[guess] for guess in best[: bound.beam]}

        turns = groupby(
            reversed(range(len(self.rules))), lambda n: self.rules[n].group if self.rules[n].disjunctive else ~n
        )
        for _, numbers in turns:
            found: dict[_Guess, int] = {}
            dearest = max(len(one.marks) + n for one, n in steps.items()) if len(steps) >= bound.beam else inf
            for number in numbers:
                block, rule, _ = self.rules[number]
                once = rule.affix or block.mode == "best" or rule.sites in ("leftmost", "rightmost")
                latest = steps
                for _ in range(1 if once else bound.sites):
                    latest = {g: n for g, n in latest.items() if len(g.marks | {rule.mark} - {None}) + n < dearest}
                    latest = pruned({g: n for g, n in self._undone(number, latest, bound) if g not in found})
                    found |= latest
            steps = pruned(found | steps)
        return {guess: (oddness(guess.word), count) for guess, count in steps.items()}

    def _undone(self, number: int, steps: dict[_Guess, int], bound: Bound) -> Iterator[tuple[_Guess, int]]:
        mark, served = (
            self.rules[number].rule.mark,
            self._served(self.rules[number][0].scope, self.rules[number][1].scope),
        )
        by_word: dict[Word, list[_Guess]] = {}
        for guess in steps:
            if guess.cells & served and (not mark or mark in guess.marks or len(guess.marks) < bound.marks):
                by_word.setdefault(guess.word, []).append(guess)
        words = list(by_word)
        for at, word in self._inverse(number).undo(words) if words else ():
            for guess in by_word[words[at]]:
                undone = _Guess(word, guess.marks | {mark} if mark else guess.marks, guess.cells & served)
                if undone[:2] != guess[:2]:
                    yield undone, steps[guess] + 1

    def _served_by(self, *scopes: Scope) -> int:
        cut = self.grammar.has_cut_tags
        return sum(all(serves(scope, cell, cut) for scope in scopes) << at for at, cell in enumerate(self.cells))

    def _inverse_of(self, number: int) -> Inverse:
        return Inverse(self._sources, self.rules[number].rule)

    @cached_property
    def _sources(self) -> Sources:
        return Sources(Language(self.engine))

    @cached_property
    def _stems(self) -> list[Word]:
        return self.engine.segments(self.engine.lexicon.stems)

    @cached_property
    def _attested(self) -> set[tuple[str, str]]:
        return {pair for stem in self._stems for pair in pairwise(("#", *stem, "#"))}

    def _pairs(self, word: Word) -> set[tuple[str, str]]:
        return set(pairwise(("#", *map(self._sources.core, word), "#")))

    def _oddness(self, word: Word) -> int:
        """The pairs of neighbouring segments that no stem has; with no lexicon, the word's length."""
        return sum(pair not in self._attested for pair in pairwise(("#", *word, "#")))
