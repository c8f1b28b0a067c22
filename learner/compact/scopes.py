"""Sets of cells, and the shortest way to say them in tags."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from wugsmith.engine.batch.arrays import Mask
from wugsmith.engine.grammar import Scope
from wugsmith.engine.tags import ordered_tags, split_tags, tags

ROOM = 600_000  # cells times combinations of tags: the most that we search
REMEMBERED = 200  # scopes of several alternatives that later rules may take over whole
TERM_COST, TAG_COST = 0.6, 0.05  # in words: what a further alternative, and a further tag, must gain
CERTAIN = 100_000.0  # the cost of a cell that a scope must not take
SURPRISE = 4  # in nats, at each cell that contradicts a scope
REUSE = 0.03  # the prior of a remembered scope


class Reach(NamedTuple):
    """The cells that a rule serves."""

    cells: Mask
    scope: Scope


class Paradigm:
    """The cells of the data, and candidate scopes: column n of `serving` has the cells that `terms[n]` takes."""

    def __init__(self, names: Sequence[str | None]) -> None:
        self.names = names
        self.everywhere = Reach(np.ones(len(names), bool), Scope())
        found = _conjunctions([name or "" for name in names])
        self.terms: list[tuple[str, ...]] = [(term,) for term in found.values()]
        self.conjunctions = len(found)
        self.serving = np.zeros((len(names), len(found) + REMEMBERED), np.float32)
        self.serving[:, : len(found)] = [[bits >> cell & 1 for bits in found] for cell in range(len(names))]
        self.sizes = np.array([*(len(split_tags(term)) for term in found.values()), *[2] * REMEMBERED], np.float32)
        self.simple = np.flatnonzero(self.sizes <= 2)
        self.simply_serving = self.serving[:, self.simple]
        self.prior = self._flat_prior()

    def describe(self, worth: np.ndarray) -> Reach:
        """The scope that gains most, given what each cell is worth: less than nothing if the rule should keep out."""
        worth, cells = worth.astype(np.float32), np.zeros(len(self.names), bool)
        chosen: list[str] = []
        costs = TERM_COST + TAG_COST * self.sizes
        costs[self.conjunctions :] += 1  # a remembered scope is long
        while (worth > 0).any():
            open_cells = np.flatnonzero(worth)
            gains = worth[open_cells] @ self.serving[open_cells] - costs
            best = int(gains.argmax())
            if gains[best] <= (0 if chosen else -costs[best]):
                break
            chosen += self.terms[best]
            cells |= self.serving[:, best] > 0
            worth[cells] = 0
        return self.reach(chosen, cells)

    def exactly(self, wanted: Mask, unwanted: Mask) -> Reach:
        return self.describe(5 * wanted - CERTAIN * unwanted)

    def guess(self, hits: np.ndarray, misses: np.ndarray) -> np.ndarray:
        """For each cell, the chance that a change happens there, given where it was seen to and seen not to."""
        seen = np.flatnonzero(hits + misses)
        fit = np.sign(hits - misses)[seen].astype(np.float32) @ self.serving[seen]
        chances = self.prior * np.exp(SURPRISE * (fit - fit.max()))
        return self.serving @ (chances / chances.sum())  # type: ignore[no-any-return]

    def expect(self, hits: Mask, seen: Mask) -> None:
        """Learn which scopes are usual. Each row is a stem and a change: the cells that show it, and all the stem's."""
        serving, flat = self.simply_serving, self._flat_prior()
        missed = (seen & ~hits).astype(np.float32) @ serving
        fits = ((hits.astype(np.float32) @ serving == hits.sum(1)[:, None]) & (missed == 0)).astype(np.float32)
        visible = (seen.astype(np.float32) @ serving > 0).astype(np.float32)
        fits, visible = fits[fits.any(1)], visible[fits.any(1)]
        prior = flat[self.simple]
        for _ in range(
            20
        ):  # a scope that misses all of a stem's cells is never seen, so each is divided by its chances
            shown = prior * ((1 / (fits @ prior)) @ fits) + 5 * flat[self.simple]
            prior = shown / ((1 / (visible @ prior)) @ visible + 5)
            prior /= prior.sum()
        self.prior = 0.05 * flat
        self.prior[self.simple] += prior

    def remember(self, reach: Reach) -> None:
        """Offer a scope of several alternatives to later rules."""
        known = (self.serving[:, self.conjunctions :] == reach.cells[:, None]).all(0).any()
        if len(reach.scope.tags) > 1 and not known and len(self.terms) < self.serving.shape[1]:
            self.serving[:, len(self.terms)] = reach.cells
            self.simply_serving = self.serving[:, self.simple]
            self.prior[len(self.terms)] = REUSE
            self.terms.append(reach.scope.tags)

    def reach(self, terms: Sequence[str], cells: Mask) -> Reach:
        """Tags, or whole cells where the names have no parts or where that is shorter."""
        if "" in terms:
            return self.everywhere
        names = tuple(name or "" for name, served in zip(self.names, cells, strict=True) if served)
        whole = all(len(tags(name)) == 1 for name in names) or len("".join(names)) < len("".join(terms))
        return Reach(cells, Scope(cells=names) if whole and all(names) else Scope(tags=tuple(dict.fromkeys(terms))))

    def _flat_prior(self) -> np.ndarray:
        prior = 0.2**self.sizes * self.serving.any(0)
        return prior / prior.sum()  # type: ignore[no-any-return]


def _conjunctions(names: Sequence[str]) -> dict[int, str]:
    """Sets of cells as bits, each with the shortest combination of tags that picks it out. Every lone cell is there."""
    ordered = list(map(ordered_tags, names))
    everything = (1 << len(names)) - 1
    having: dict[str, int] = {}
    for cell, own in enumerate(ordered):
        for tag in own:
            having[tag] = having.get(tag, 0) | 1 << cell
    having |= {f"!{tag}": everything & ~bits for tag, bits in having.items()}
    found = {everything: ""}

    def cells_of(term: Iterable[str]) -> int:
        bits = everything
        for tag in term:
            bits &= having[tag]
        return bits

    def offer(terms: Iterable[tuple[str, ...]]) -> None:
        for term in dict.fromkeys(terms):
            if len(found) * len(names) < ROOM and (bits := cells_of(term)):
                found.setdefault(bits, ";".join(term))

    negations = [tag for tag in having if tag.startswith("!")]
    for size in range(1, 5):
        offer(term for own in ordered for term in combinations(own, size))
        if size == 2:
            offer((negation,) for negation in negations)
        if size == 3:
            offer((tag, negation) for tag in having if tag not in negations for negation in negations)
    for cell, own in enumerate(ordered):
        term = list(own)
        for negation in negations:
            if having[negation] >> cell & 1 and cells_of(term) & ~having[negation]:
                term.append(negation)
        found.setdefault(1 << cell, ";".join(term))
    return found
