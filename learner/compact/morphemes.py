"""Affixes taken apart into the pieces that tags call for, so that cells share them and new cells can be built."""

from collections import defaultdict
from collections.abc import Sequence
from os.path import commonprefix
from typing import NamedTuple

import numpy as np

from wugsmith.engine.batch.arrays import Mask
from wugsmith.learner.compact.scopes import Paradigm, Reach

LEAST_SAVING = 2  # segments that a shared piece must save
LEAST_SHARE = 0.3  # of all the affixes' segments: where pieces save less, the affixes are better left whole
MANY_CELLS = 40  # a smaller paradigm has less to save


class Morpheme(NamedTuple):
    text: str
    terms: list[str]
    cells: Mask


def outer_morphemes(affixes: Sequence[set[str]], paradigm: Paradigm) -> list[tuple[str, Reach]]:
    """Given each cell's allomorphs, the pieces that all of them end in, innermost first.

    Pieces are peeled from the outside, and also from the inside where a cell has just one allomorph.
    """
    tails = [commonprefix([affix[::-1] for affix in own])[::-1] for own in affixes]
    attested = np.array([bool(own) for own in affixes])
    inner: list[Morpheme] = []  # these are kept backwards, so that one way of peeling serves both ends
    outer: list[Morpheme] = []
    while True:
        starts = [tail[::-1] * (len(own) == 1) for tail, own in zip(tails, affixes, strict=True)]
        (score, last), (rival, first) = (_best_piece(texts, attested, paradigm) for texts in (tails, starts))
        if first and rival == score:  # it is all that its cells have left, so it belongs away from what they have lost
            score, rival = (sum((one.cells & first.cells).sum() for one in side) for side in (inner, outer))
        piece, way = (first, -1) if rival > score else (last, 1)
        if piece is None:
            break
        for cell in np.flatnonzero(piece.cells).tolist():
            tails[cell] = tails[cell][::way].removesuffix(piece.text)[::way]
        _add(outer if way > 0 else inner, piece)
    saved = sum((one.cells.sum() - 1) * (len(one.text) - 1) for one in inner + outer)
    if not saved or saved < LEAST_SHARE * min(1, attested.sum() / MANY_CELLS) * sum(
        max(map(len, own), default=0) for own in affixes
    ):
        return []
    between = [tail * (bool(inner) and len(own) == 1) for tail, own in zip(tails, affixes, strict=True)]
    middles = {text: np.array([one == text for one in between]) for text in between if text}
    return [
        *((text[::-1], paradigm.reach(terms, cells)) for text, terms, cells in inner),
        *((text, paradigm.exactly(cells, attested & ~cells)) for text, cells in middles.items()),
        *((text, paradigm.reach(terms, cells)) for text, terms, cells in reversed(outer)),
    ]


def _best_piece(tails: list[str], attested: Mask, paradigm: Paradigm) -> tuple[float, Morpheme | None]:
    """An ending of all the cells with some tags. The fewer the tags, the likelier it is to be a whole morpheme."""
    serving, odds = paradigm.serving[:, : paradigm.conjunctions], 0.3 ** paradigm.sizes[: paradigm.conjunctions]
    ending: dict[str, list[int]] = defaultdict(list)
    for cell, tail in enumerate(tails):
        for at in range(len(tail)):
            ending[tail[at:]].append(cell)
    sizes = attested.astype(np.float32) @ serving
    best, found = 0.0, None
    for text, cells in ending.items():
        if (len(cells) - 1) * len(text) >= max(LEAST_SAVING, best):
            savings = (serving[cells].sum(0) == sizes) * (sizes - 1) * len(text)
            scores = savings * (savings >= LEAST_SAVING) * odds
            if scores.max() > best:
                best, term = scores.max(), int(scores.argmax())
                found = Morpheme(text, list(paradigm.terms[term]), serving[:, term] > 0)
    return best, found


def _add(peeled: list[Morpheme], new: Morpheme) -> None:
    """Join the piece to one that it always goes with, or to its like, unless a piece between them is in the way."""
    for n, old in reversed(list(enumerate(peeled))):
        inward, outward = (all(not (one.cells & own.cells).any() for one in peeled[n + 1 :]) for own in (old, new))
        if (old.cells == new.cells).all() and outward:
            peeled[n] = old._replace(text=new.text + old.text)
            return
        if old.text == new.text and not (old.cells & new.cells).any() and (inward or outward):
            del peeled[n]
            peeled.insert(
                n if outward else len(peeled), Morpheme(old.text, old.terms + new.terms, old.cells | new.cells)
            )
            return
    peeled.append(new)
