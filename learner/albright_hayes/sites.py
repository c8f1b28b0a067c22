"""The places in the stems where a set of rival changes could apply, and which of them each change gets right."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from wugsmith.engine.batch.arrays import Ints, firsts
from wugsmith.engine.batch.words import Words
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Rule
from wugsmith.engine.patterns import Element, Segment
from wugsmith.learner.albright_hayes.changes import Template
from wugsmith.learner.albright_hayes.stress import Stress
from wugsmith.learner.common.changes import Change, Target
from wugsmith.learner.common.corpus import Pair, Word
from wugsmith.learner.common.generalisation import Context
from wugsmith.learner.common.index import Index, bits, rows_of


class Data:
    """The pairs of one cell, and the microrule of each under its target and its change."""

    def __init__(self, pairs: Sequence[Pair], engine: Engine, stress: Stress, by_token: bool) -> None:
        self.engine, self.stress = engine, stress
        self.pairs, self.by_token = pairs, by_token
        self.frequencies = np.array([pair.frequency for pair in pairs])
        commonest = np.argsort(-self.frequencies, kind="stable")
        self.lemmas, self.ranks = [pairs[row].lemma for row in commonest.tolist()], commonest.argsort()
        self.stems = engine.read([pair.stem for pair in self.pairs])
        self.forms = engine.read([pair.form for pair in self.pairs])
        self.attested = self.forms.fingerprints()
        self.in_context = [stress.in_context(pair.stem) for pair in self.pairs]
        self.microrules: dict[Target, dict[Change, list[tuple[int, int]]]] = {}  # each as a row and a place in it
        for row, pair in enumerate(self.pairs):
            change, start = stress.change(pair.stem, pair.form)
            self.microrules.setdefault(change.target, {}).setdefault(change, []).append((row, start))

    def rewritten(self, words: Words, rules: Sequence[Rule]) -> Words:
        for rule in rules:
            words = self.engine.rewrite(rule, words)[0]
        return words


class Sites:
    """One target's sites, in order of word. A set of sites is an integer with a bit for each."""

    def __init__(self, data: Data, target: Target, exactly: Callable[[str], Element]) -> None:
        self.data, self.target = data, target
        changes = data.microrules[target]
        for literal in (Segment, exactly):  # `a` is easier to read than `[a, -stress]`, where it matches no more
            self.templates = {change: Template(change, literal) for change in changes}
            first = self.templates[next(iter(changes))]
            self.rows = data.engine.proposals(first.context_free, data.stems)[1]
            rows, inventory = dict.fromkeys(self.rows.tolist()), data.engine.inventory
            places = [(row, *place) for row in rows for place in target.places(data.pairs[row].stem, inventory)]
            if len(places) == len(self.rows):
                break
        words = data.in_context
        self.contexts = [Context.of(words[row][:start], words[row][end:stop]) for row, start, end, stop in places]
        number = {place[:2]: site for site, place in enumerate(places)}
        self.own = {change: [number[place] for place in own] for change, own in changes.items()}
        self.covered = Index(self.contexts).covered
        last = firsts(self.rows[::-1])[::-1]
        self._last, self._others = bits(last), bits(~last)
        # How many words have any of some sites.
        self.count: Callable[[int], float] = self._tokens if data.by_token else self._types
        self.attested, self._weights, self._ranks = (
            one[self.rows] for one in (data.attested, data.frequencies, data.ranks)
        )

    @cached_property
    def candidates(self) -> dict[Change, Words]:
        """What each change makes of each site, before any phonology."""
        engine, stems = self.data.engine, self.data.stems
        made = {change: engine.proposals(one.context_free, stems)[0] for change, one in self.templates.items()}
        return {change: self.data.rewritten(words, self.data.stress.rules) for change, words in made.items()}

    def outcomes(self, change: Change, phonology: Sequence[Rule] = ()) -> Ints:
        """The fingerprint of the form that the change, and then the phonology, give at each site."""
        return self.data.rewritten(self.candidates[change], phonology).fingerprints(boundaries=False)

    def misses(self, change: Change) -> list[tuple[Word, Word]]:
        """The candidates that are nearly the right length but wrong, each with the attested form."""
        words = self.candidates[change]
        near = abs(words.sizes - self.data.forms.sizes[self.rows]) <= 1
        wrong = np.flatnonzero(near & (self.outcomes(change) != self.attested))
        forms = [self.data.pairs[row].form for row in self.rows[wrong].tolist()]
        return list(zip(self.data.engine.segments(words.take(wrong)), forms, strict=True))

    def words(self, sites: int) -> int:
        """The words that have any of these sites, each as its last site: an addition carries the others into it."""
        return ((sites & self._others) + self._others | sites) & self._last

    def _types(self, sites: int) -> float:
        return (self.words(sites) if self._others else sites).bit_count()

    def _tokens(self, sites: int) -> float:
        return float(self._weights[rows_of(self.words(sites))].sum())

    def lemmas(self, words: int, most: int) -> list[str]:
        """The commonest of these words."""
        ranks = self._ranks[rows_of(words)]
        ranks.sort()
        return list(map(self.data.lemmas.__getitem__, ranks[:most].tolist()))
