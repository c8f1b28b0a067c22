"""The training words part-way through their derivations, indexed for counting what stands round each site.

The tape follows the analysis: it makes the edits that the analysis calls for, as rules are found for them.
It matches only what a `Context` can say: segments, classes, `#`, `+`, `C0` and `...`, in words that are plain strings
of segments. To it a sign is a segment, and a diphthong's tone is on the last vowel alone. So what it finds is only a
proposal: in `support.py` the engine derives every word, counts for each rule, and refuses a rule that derives none.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple, TypeAlias

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask, offsets, ranges
from wugsmith.learner.common.corpus import EDGE
from wugsmith.learner.compact.alphabet import DESTRESS, PLUS, STRESS
from wugsmith.learner.compact.classes import Classes, Group
from wugsmith.learner.compact.edits import Change, Edit, Stage


class Move(Enum):
    BOUNDARY = "+"
    SKIP = "C0"
    SKIP_TO_BOUNDARY = "C0 +"
    STRETCH_TO_BOUNDARY = "... +"


Step: TypeAlias = Group | Move
Chain: TypeAlias = tuple[Step, ...]
TARGET, LEFT, RIGHT, FIRST, LAST = range(5)
LOST = 1  # the gap at which a failed match stays


class Context(NamedTuple):
    """`left` and `right` are read outwards from the target; `first` and `last` inwards from the word's start and
    the stem's end."""

    target: Chain = ()
    left: Chain = ()
    right: Chain = ()
    first: Chain = ()
    last: Chain = ()

    def with_chain(self, side: int, chain: Chain) -> "Context":
        return Context._make((*self[:side], chain, *self[side + 1 :]))


class Sites(NamedTuple):
    """Where a change could happen: each site's first gap, its word, and whether the change does happen there."""

    gap: Ints
    row: Ints
    wanted: Mask

    def only(self, chosen: Mask | Ints) -> "Sites":
        return Sites(self.gap[chosen], self.row[chosen], self.wanted[chosen])

    @property
    def hits(self) -> "Sites":
        return self.only(self.wanted)

    @property
    def misses(self) -> "Sites":
        return self.only(~self.wanted)

    @property
    def rightmost(self) -> "Sites":
        """The last site of each word."""
        return self.only(np.diff(self.row, append=-1) != 0)


class Tape:
    """Gap n lies before `symbol[n]`. Each word has room to grow."""

    def __init__(
        self, classes: Classes, texts: Sequence[str], edits: Sequence[Sequence[Edit]], stem_end: str = EDGE
    ) -> None:
        self.classes, self.texts, self.pending = classes, list(texts), [list(own) for own in edits]
        self.needing: dict[Change, set[int]] = defaultdict(set)
        for row, own in enumerate(edits):
            for edit in own:
                self.needing[edit.change].add(row)
        self.open = np.ones(len(texts), bool)  # the words that the present block may still change
        self.exclusive = False
        self.end_sign = stem_end  # what shows where the stem ends: EDGE, the last PLUS, or nothing
        self.room = np.array([len(t) + sum(len(e.text) for e in own) + 2 for t, own in zip(texts, edits, strict=True)])
        self.start = offsets(self.room) + 3
        size = int(self.room.sum()) + 4
        self.symbol, self.owner = np.zeros(size, np.intp), np.full(size, -1)
        self.symbol[2] = ord(EDGE)
        self.boundary = np.zeros(size, bool)
        self.jumps = {(move, way): np.full(size, LOST) for move in Move for way in (-1, 1)}
        self.stem_end = np.full(size, LOST)
        self._write(np.arange(len(texts)))

    def changes(self, stage: Stage) -> list[Change]:
        return [change for change in self.needing if change.stage == stage]

    def begin_block(self, exclusive: bool) -> None:
        """In an exclusive block, a word takes the first rule that fits it and no other."""
        self.open[:], self.exclusive = True, exclusive

    def seed(self, change: Change) -> Context:
        """The least that a rule for this change must say."""
        left, right = ((Move.BOUNDARY,) if edge == PLUS else (frozenset(EDGE),) if edge else () for edge in change[-2:])
        target = tuple(self.classes.matched[code] for code in change.old)
        if change.new in (STRESS, DESTRESS):  # where there is nothing to change, it doesn't matter if the rule applies
            bare = self.classes.alphabet.bare
            target = (frozenset(code for code in target[0] if (bare(code) == code) == (change.new == STRESS)),)
        return Context(target, left, right)

    def sites(self, change: Change) -> Sites:
        seed = self.seed(change)
        if seed.target:
            gaps = np.flatnonzero(self.classes.mask(seed.target[0]).take(self.symbol))
        elif EDGE in change[-2:]:
            gaps = self.start if change.left else np.flatnonzero((self.owner >= 0) & (self.symbol == ord(EDGE)))
        else:
            gaps = np.flatnonzero(self.boundary if PLUS in change[-2:] else self.owner >= 0)
        wanted = np.zeros(len(self.symbol), bool)
        for row in self.needing[change]:
            for edit in self.pending[row]:
                if edit.change == change:
                    wanted[self._gap(row, edit)] = True
        sites = Sites(gaps, self.owner.take(gaps), wanted.take(gaps))
        return sites.only(self.matches(seed, gaps) & (sites.row >= 0) & self.open.take(sites.row))

    def make(self, change: Change, sites: Sites) -> None:
        """Make the change at these sites, which all want it."""
        gaps, rows = set(sites.gap.tolist()), np.unique(sites.row)
        for row in rows.tolist():
            own = self.pending[row]
            for n in reversed([n for n, one in enumerate(own) if one.change == change and self._gap(row, one) in gaps]):
                start, end, text, *_ = own.pop(n)
                self.texts[row] = self.texts[row][:start] + text + self.texts[row][end:]
                own[n:] = [later.shifted(len(text) - end + start) for later in own[n:]]
            if all(edit.change != change for edit in own):
                self.needing[change].discard(row)
        self._write(rows)
        self.open[rows] = not self.exclusive

    def meeting(self, context: Context, sites: Sites) -> Sites:
        return sites.only(self.matches(context, sites.gap))

    def matches(self, context: Context, gaps: Ints) -> Mask:
        ends = self.ends(context, gaps)
        alive = np.ones(len(gaps), bool)
        for chain, end in zip(context, ends, strict=False):
            if chain:
                alive &= end != LOST
        if context.first:
            alive &= ends[FIRST] <= ends[LEFT]
        if context.last:
            alive &= ends[LAST] >= ends[RIGHT]
        return alive

    def ends(self, context: Context, gaps: Ints) -> list[Ints]:
        """The gap at which each chain of the context stops."""
        chains = context if context.first or context.last else context[:FIRST]
        return [self.walk(chain, *origin) for chain, origin in zip(chains, self.origins(context, gaps), strict=False)]

    def origins(self, context: Context, gaps: Ints) -> Iterator[tuple[Ints, int]]:
        """The gap at which each chain starts, and the way that it goes."""
        after = gaps + len(context.target)
        yield from ((gaps, 1), (gaps, -1), (after, 1))
        yield self.start.take(self.owner.take(gaps)), 1
        yield self.stem_end.take(after, mode="clip"), -1

    def walk(self, chain: Chain, gaps: Ints, way: int) -> Ints:
        for step in chain:
            if isinstance(step, Move):
                gaps = self.jumps[step, way].take(gaps, mode="clip")
            else:
                gaps = np.where(self.classes.mask(step).take(self.ahead(gaps, way)), gaps + way, LOST)
        return gaps

    def ahead(self, gaps: Ints, way: int) -> Ints:
        return self.symbol.take(gaps if way > 0 else gaps - 1, mode="clip")

    def _gap(self, row: int, edit: Edit) -> int:
        return int(self.start[row]) + edit.start - self.texts[row].count(PLUS, 0, edit.start)

    def _write(self, rows: Ints) -> None:
        if not len(rows):
            return
        room, texts = self.room[rows], [self.texts[row] for row in rows.tolist()]
        padded = "".join(text.ljust(n + text.count(PLUS), EDGE) for text, n in zip(texts, room.tolist(), strict=True))
        codes = np.frombuffer(padded.encode("utf-32-le", "surrogatepass"), np.uint32)
        plus = codes == ord(PLUS)
        symbol, boundary = codes[~plus], np.r_[False, plus[:-1]][~plus]
        gaps = ranges(self.start[rows], room)
        edge, consonant = symbol == ord(EDGE), self.classes.mask(self.classes.consonants)[symbol]
        within = ~edge | np.r_[False, ~edge[:-1]]
        self.symbol[gaps], self.boundary[gaps] = symbol, boundary
        self.owner[gaps] = np.where(within, rows.repeat(room), -1)
        for way, passable in ((1, consonant), (-1, np.r_[False, consonant[:-1]])):
            stop = _next(~passable | boundary, way)
            self.jumps[Move.BOUNDARY, way][gaps] = np.where(boundary, gaps, LOST)
            self.jumps[Move.SKIP, way][gaps] = gaps[_next(~passable, way)]
            self.jumps[Move.SKIP_TO_BOUNDARY, way][gaps] = np.where(boundary[stop], gaps[stop], LOST)
        stop = _next(edge, 1)
        if self.end_sign == PLUS:
            stop = _next(boundary, -1)[stop]
        self.stem_end[gaps] = gaps[stop]
        self.jumps[Move.STRETCH_TO_BOUNDARY, 1][gaps] = np.where(gaps[stop] >= gaps, gaps[stop], LOST)


def _next(stops: Mask, way: int) -> Ints:
    """For each place, the nearest stop in one direction, itself included."""
    places = np.arange(len(stops))
    if way < 0:
        return np.maximum.accumulate(np.where(stops, places, 0))
    return np.minimum.accumulate(np.where(stops, places, len(stops) - 1)[::-1])[::-1]
