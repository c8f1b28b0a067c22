"""The places in the stems where a set of rival changes could apply, and which of them each change gets right.

The engine makes the changes, and an `Index` matches the contexts, within the limits that `subset` states.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from wugsmith.engine.batch.arrays import Ints, lasts
from wugsmith.engine.batch.words import Words
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Rule
from wugsmith.engine.patterns import Element, Segment
from wugsmith.learner.albright_hayes.plain_words import refusal, with_tones_spread
from wugsmith.learner.albright_hayes.stress import Stress
from wugsmith.learner.albright_hayes.templates import Template
from wugsmith.learner.common.changes import Change, Cuts, Target
from wugsmith.learner.common.corpus import Pair, Word
from wugsmith.learner.common.generalisation import Context
from wugsmith.learner.common.index import Index, bits, rows_of

Spelling: TypeAlias = Callable[[str], Element]  # how a rule writes a segment of its target


class Place(NamedTuple):
    """A pair's row, and where in its stem a change starts."""

    row: int
    start: int


class Rivals(NamedTuple):
    """Changes with one target, each with the places where it is attested. Their rules all look past the same signs."""

    target: Target
    unseen: frozenset[str]
    places: dict[Change, list[Place]]


class Cell:
    """The pairs of one cell, and their changes."""

    def __init__(
        self, pairs: Sequence[Pair], engine: Engine, stress: Stress, signs: frozenset[str], by_token: bool
    ) -> None:
        self.pairs, self.engine, self.stress, self.by_token = pairs, engine, stress, by_token
        self.frequencies = np.array([pair.frequency for pair in pairs])
        commonest = np.argsort(-self.frequencies, kind="stable")
        self.ranks = commonest.argsort()
        self.lemmas_by_rank = [pairs[row].lemma for row in commonest.tolist()]
        self.stems = engine.read([pair.stem for pair in pairs])
        self.forms = engine.read([pair.form for pair in pairs])
        self.attested = self.forms.fingerprints()
        self.in_context = [stress.in_context(stem) for stem in with_tones_spread(pairs, engine)]
        self.rivals = _rivals(pairs, stress, signs)

    def rewritten(self, words: Words, rules: Sequence[Rule]) -> Words:
        for rule in rules:
            words, _, _ = self.engine.rewrite(rule, words)
        return words


def _rivals(pairs: Sequence[Pair], stress: Stress, signs: frozenset[str]) -> list[Rivals]:
    places: dict[Change, list[Place]] = {}
    for row, pair in enumerate(pairs):
        change, start = stress.change(pair.stem, pair.form)
        places.setdefault(change, []).append(Place(row, start))
    rivals: dict[tuple[Target, frozenset[str]], Rivals] = {}
    for change, attested in places.items():
        target = change.target
        unseen = signs.difference(target.old, target.ending, change.new, change.ending)
        rivals.setdefault((target, unseen), Rivals(target, unseen, {})).places[change] = attested
    return list(rivals.values())


class Sites:
    """One target's sites, in order of word. A set of sites is an integer with a bit for each.

    `rows` has each site's pair, and `microrules` the sites at which each change is attested.
    """

    def __init__(self, cell: Cell, rivals: Rivals, exactly: Spelling) -> None:
        self.cell, self.target = cell, rivals.target
        spelling, self.rows, sites = _find_sites(cell, rivals, exactly)
        self.templates = {change: Template(change, spelling) for change in rivals.places}
        self.contexts = [_context(cell.in_context[row], cuts, rivals.unseen) for row, cuts in sites]
        self.covered = Index(self.contexts).covered
        numbers = {(row, cuts.start): number for number, (row, cuts) in enumerate(sites)}
        self.microrules = {change: [numbers[place] for place in places] for change, places in rivals.places.items()}
        self.attested = cell.attested[self.rows]
        self._frequencies, self._ranks = cell.frequencies[self.rows], cell.ranks[self.rows]
        last_in_word = lasts(self.rows)
        self._last, self._not_last = bits(last_in_word), bits(~last_in_word)
        # How many words have any of some sites.
        self.count: Callable[[int], float] = self._tokens if cell.by_token else self._types

    @cached_property
    def candidates(self) -> dict[Change, Words]:
        """What each change makes of each site, before any phonology."""
        candidates = {}
        for change, template in self.templates.items():
            words, _ = self.cell.engine.proposals(template.context_free, self.cell.stems)
            if len(words) != len(self.rows):
                raise refusal(self.cell.pairs[self.rows[self.microrules[change][0]]])
            candidates[change] = self.cell.rewritten(words, self.cell.stress.rules)
        return candidates

    def outcomes(self, change: Change, phonology: Sequence[Rule] = ()) -> Ints:
        """The fingerprint of the form that the change, and then the phonology, give at each site."""
        return self.cell.rewritten(self.candidates[change], phonology).fingerprints(boundaries=False)

    def misses(self, change: Change) -> list[tuple[Word, Word]]:
        """The candidates that are nearly the right length but wrong, each with the attested form."""
        words = self.candidates[change]
        near = abs(words.sizes - self.cell.forms.sizes[self.rows]) <= 1
        wrong = np.flatnonzero(near & (self.outcomes(change) != self.attested))
        forms = [self.cell.pairs[row].form for row in self.rows[wrong].tolist()]
        return list(zip(self.cell.engine.segments(words.take(wrong)), forms, strict=True))

    def words(self, sites: int) -> int:
        """The words that have any of these sites, each as its last site."""
        # A word's bits in `_not_last` are all ones, so adding any to them carries into the bit of its last site.
        carried = (sites & self._not_last) + self._not_last
        return (carried | sites) & self._last

    def lemmas(self, words: int, most: int) -> list[str]:
        """The commonest of these words."""
        ranks = np.sort(self._ranks[rows_of(words)])
        return [self.cell.lemmas_by_rank[rank] for rank in ranks[:most].tolist()]

    def _types(self, sites: int) -> float:
        return (self.words(sites) if self._not_last else sites).bit_count()

    def _tokens(self, sites: int) -> float:
        return float(self._frequencies[rows_of(self.words(sites))].sum())


def _find_sites(cell: Cell, rivals: Rivals, exactly: Spelling) -> tuple[Spelling, Ints, list[tuple[int, Cuts]]]:
    """The plainest spelling by which the engine finds just the target's sites; their rows; and the sites themselves.

    `a` is easier to read than `[a, -stress]`, where it matches no more.
    """
    change = next(iter(rivals.places))
    attested = {place.row for places in rivals.places.values() for place in places}
    for spelling in (Segment, exactly):
        _, rows = cell.engine.proposals(Template(change, spelling).context_free, cell.stems)
        sites = [
            (row, cuts)
            for row in sorted(attested.union(rows.tolist()))
            for cuts in rivals.target.places(cell.pairs[row].stem, cell.engine.inventory)
        ]
        if [row for row, _ in sites] == rows.tolist():
            return spelling, rows, sites
    engine_counts, target_counts = Counter(rows.tolist()), Counter(row for row, _ in sites)
    raise refusal(cell.pairs[min((engine_counts - target_counts) | (target_counts - engine_counts))])


def _context(stem: Word, cuts: Cuts, unseen: frozenset[str]) -> Context:
    before, after = stem[: cuts.start], stem[cuts.end : cuts.stop]
    if unseen:
        before = tuple(segment for segment in before if segment not in unseen)
        after = tuple(segment for segment in after if segment not in unseen)
    return Context.of(before, after)
