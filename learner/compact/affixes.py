"""The affixes at one end of the word: each cell's default, its rivals, and the pieces that cells share."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from os.path import commonprefix

import numpy as np

from wugsmith.engine.batch.arrays import Mask, marked
from wugsmith.learner.common.corpus import EDGE
from wugsmith.learner.compact.alphabet import PLUS
from wugsmith.learner.compact.edits import Change, Edit, Ending, Stage
from wugsmith.learner.compact.laws import Law
from wugsmith.learner.compact.morphemes import outer_morphemes
from wugsmith.learner.compact.rows import Rows
from wugsmith.learner.compact.scopes import Paradigm, Reach
from wugsmith.learner.compact.tape import Context

USUAL = 0.15  # the share of a cell that an allomorph needs, to have a say in how affixes are taken apart


class Affixes:
    """A word takes one inner affix, which may depend on its stem, and then its cell's outer pieces."""

    def __init__(self, endings: Sequence[Ending], rows: Rows, way: int) -> None:
        self.rows, self.way, self.cells = rows, way, rows.cell.tolist()
        self.stage = Stage.SUFFIXES if way > 0 else Stage.PREFIXES
        seen: list[Counter[str]] = [Counter() for _ in rows.paradigm.names]
        for cell, ending in zip(self.cells, endings, strict=True):
            seen[cell][ending.affix] += 1
        commonest = [min(own, key=lambda one: (-own[one], one), default="") for own in seen]
        usual = [
            {affix for affix, n in own.items() if n > max(1, USUAL * own.total()) or affix == first}
            for own, first in zip(seen, commonest, strict=True)
        ]
        self.outer = outer_morphemes(usual, rows.paradigm)
        pieces = [[text for text, reach in self.outer if reach.cells[cell]] for cell in range(len(seen))]
        self.defaults = [affix.removesuffix("".join(own)) for affix, own in zip(commonest, pieces, strict=True)]
        self.pieces: list[list[str]] = []  # for each word, with the inner affix first
        self.special: list[bool] = []  # whether that is other than the default
        for cell, ending in zip(self.cells, endings, strict=True):
            tail = "".join(pieces[cell])
            fits = ending.affix.endswith(tail) or _regularise(ending, [self.defaults[cell], *pieces[cell]])
            self.pieces.append([ending.affix.removesuffix(tail), *pieces[cell]] if fits else [ending.affix])
            self.special.append(fits and self.pieces[-1][0] != self.defaults[cell])

    def attested(self) -> dict[Change, Mask]:
        """The cells in which each inner affix occurs."""
        cells: dict[str, list[int]] = defaultdict(list)
        for cell, (inner, *_) in zip(self.cells, self.pieces, strict=True):
            cells[inner].append(cell)
        return {self._change(inner): marked(len(self.defaults), np.array(own)) for inner, own in cells.items()}

    def edits(self, texts: Sequence[str]) -> list[list[Edit]]:
        """What each word needs, if the default won't do."""
        ends = (len(text) * (self.way > 0) for text in texts)
        return [
            [Edit(end, end, (PLUS + inner)[:: self.way], self._change(inner))] if special else []
            for end, (inner, *_), special in zip(ends, self.pieces, self.special, strict=True)
        ]

    def attached(self) -> list[str]:
        """Every word has a suffix, if only a null one, so that a boundary always shows where its stem ends."""
        return [
            "".join(PLUS + piece for piece in (own if own[0] or special or self.way > 0 else own[1:]))
            for own, special in zip(self.pieces, self.special, strict=True)
        ]

    def default_laws(self) -> Iterator[Law]:
        taking: dict[str, list[int]] = defaultdict(list)
        for row in (row for row, special in enumerate(self.special) if not special):
            taking[self.defaults[self.cells[row]]].append(row)
        for affix, reach in _defaults({cell: self.defaults[cell] for cell in self.cells}, self.rows.paradigm):
            if affix or (self.way > 0 and any(len(self.pieces[row]) == 1 for row in taking[affix])):
                takers = set(self.rows.lexeme[taking[affix]].tolist())
                yield Law(self._change(affix), [Context()], reach, words=len(taking[affix]), takers=takers)

    def outer_laws(self) -> list[Law]:
        return [
            Law(self._change(text), [Context()], reach, words=int(reach.cells[self.cells].sum()))
            for text, reach in self.outer
        ]

    def _change(self, affix: str) -> Change:
        change = Change(self.stage, "", affix, right=EDGE)
        return change if self.way > 0 else change.mirrored()


def _regularise(ending: Ending, pieces: list[str]) -> bool:
    """Restate a rare allomorph as the usual pieces and a change to one of them, if that is possible."""
    usual, affix = "".join(pieces), ending.affix
    start = len(commonprefix([usual, affix]))
    kept = len(commonprefix([usual[start:][::-1], affix[start:][::-1]]))
    end, seams = len(usual) - kept, list(accumulate(map(len, pieces), initial=0))
    if ending.affix_edits or any(start < seam < end for seam in seams):
        return False
    old, new = usual[start:end], affix[start : len(affix) - kept]
    edges = ("", EDGE) if start == len(usual) else (PLUS, "") if start in seams else ("", "")
    ending.affix, ending.affix_edits = usual, [Edit(start, end, new, Change(Stage.AFFIX_CHANGES, old, new, *edges))]
    return True


def _defaults(affixes: dict[int, str], paradigm: Paradigm) -> Iterator[tuple[str, Reach]]:
    """Each cell's usual affix, with its scope. The last is the elsewhere case: no affix, if any cell has none."""
    attested = marked(len(paradigm.names), np.array(list(affixes)))
    waiting, uses = attested.copy(), Counter(affixes.values())
    for affix in sorted(uses, key=lambda one: (not one, uses[one], one)):
        wanted = marked(len(attested), np.array([cell for cell, own in affixes.items() if own == affix]))
        waiting &= ~wanted
        alone, in_order = (paradigm.exactly(wanted, others) for others in (attested & ~wanted, waiting))
        plain = affix and len(str(alone.scope)) < len(str(in_order.scope)) + 25
        yield affix, alone if plain else in_order


def by_cell(laws: list[Law]) -> list[Law]:
    """Affixes in the paradigm's order, each default just below its rivals. Laws that share a cell keep their order."""
    serving = np.array([law.reach.cells for law in laws], np.float32)
    overlap = serving @ serving.T > 0 if laws else serving
    placed: dict[int, None] = {}

    def place(n: int) -> None:
        for earlier in np.flatnonzero(overlap[n, :n]).tolist():
            if earlier not in placed:
                place(earlier)
        placed[n] = None

    for n in sorted(
        range(len(laws)), key=lambda n: (serving[n].all(), laws[n].contexts != [Context()], serving[n].argmax())
    ):
        place(n)
    return [laws[n] for n in placed]
