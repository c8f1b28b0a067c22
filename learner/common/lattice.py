"""Every context that minimal generalisation reaches from a set of microrules, without comparing all pairs.

The microrules form a trie on each side of the change. The contexts that keep just the segments of one left node and
one right node are the closure of the microrules' next segments, and sharing features is an `&` of bits.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import chain, islice
from operator import and_
from typing import NamedTuple

from wugsmith.engine.patterns import Boundary
from wugsmith.learner.common.generalisation import Context, Side
from wugsmith.learner.common.natural_classes import NaturalClasses

_EDGE_NEXT = 1  # the word ends after this segment
_EDGE = 2
_MANY_ALIKE = 64  # heads with the same features, as in a script of thousands of letters


class _Coded(NamedTuple):
    """A microrule, with its head at each depth of each side."""

    heads: tuple[list[int], list[int]]
    context: Context
    change: int
    first: bool  # of its change, so that it meets nothing


class Lattice:
    def __init__(self, classes: NaturalClasses) -> None:
        self.classes = classes
        # A head is what a side has next: the two flags above, a bit for the segment itself, and its bundle.
        self._shift = 2 + len(classes.segments)
        self._width = self._shift + len(classes.values)
        self._itself = (1 << self._shift) - _EDGE
        self._heads = {
            segment: 4 << index | classes.bundles[segment] << self._shift
            for index, segment in enumerate(classes.segments)
        }
        self._slots = cache(self._find_slots)

    def generalisations(self, microrules: Sequence[tuple[Context, int]]) -> Iterator[Context]:
        """Each generalisation of some microrules, once. They come with their changes, in the order of hearing.

        For one change, that is the generalisation of every set of two or more, in whatever order. Among rivals, a
        microrule meets those of its own change and all the generalisations so far, which have doppelgängers.
        """
        width, one_side = self._width, (1 << self._width) - 1
        unfinished = self._itself << width | self._itself  # a shared segment belongs to a deeper node
        firsts = {change: number for number, (_, change) in reversed(list(enumerate(microrules)))}
        coded = [
            _Coded((self._coded(context.left), self._coded(context.right)), context, change, firsts[change] == number)
            for number, (context, change) in enumerate(microrules)
        ]
        for near, sharing_left in _forks(coded, 0):
            for far, sharing in _forks(sharing_left, 1):
                left, right = sharing[0].context.left[:near], sharing[0].context.right[:far]
                own = ((one.heads[0][near] << width | one.heads[1][far], one) for one in sharing)
                for heads in _closure(_thinned(own, unfinished)):
                    if not heads & unfinished:
                        yield Context(left + self._slots(heads >> width), right + self._slots(heads & one_side))

    def _coded(self, side: Side) -> list[int]:
        """The head at each depth of a microrule's side. Past the edge there is nothing."""
        heads = [self._heads[segment] for segment in side[:-1]]  # type: ignore[index]
        if heads:
            heads[-1] |= _EDGE_NEXT
        return [*heads, _EDGE, 0]

    def _find_slots(self, head: int) -> Side:
        members = self.classes.members(head >> self._shift)
        if len(members) == len(self.classes.segments):
            return ()
        return (members, Boundary.WORD) if head & _EDGE_NEXT else (members,)


def _thinned(microrules: Iterable[tuple[int, _Coded]], identities: int) -> Iterator[tuple[int, _Coded]]:
    """Heads that differ only in the `identities` of their segments generalise alike, so some can stand for all."""
    alike: dict[tuple[int, int], list[int]] = {}
    for heads, microrule in microrules:
        known = alike.setdefault((microrule.change, heads & ~identities), [])
        if heads in known:
            yield heads, microrule
        elif len(known) < _MANY_ALIKE or reduce(and_, known) & ~heads:  # or it lacks a segment that all those share
            known.append(heads)
            yield heads, microrule
        else:
            yield known[0], microrule


def _closure(microrules: Iterable[tuple[int, _Coded]]) -> dict[int, None]:
    """The generalisations of the microrules' heads. No two things are compared twice."""
    general: dict[int, None] = {}
    met: dict[int, int] = {}  # for each head, how many of the generalisations it has met
    heard: dict[int, list[int]] = {}  # the heads of each change
    kin_met: dict[tuple[int, int], int] = {}
    for heads, microrule in microrules:
        kin = heard.setdefault(microrule.change, [])
        if not microrule.first:
            newer = islice(reversed(general), len(general) - met.get(heads, 0))
            others = chain(newer, kin[kin_met.get((heads, microrule.change), 0) :])
            general.update(dict.fromkeys([heads & other for other in others]))
            met[heads] = len(general)
        known = (heads, microrule.change) in kin_met
        kin_met[heads, microrule.change] = len(kin)
        if not known:
            kin.append(heads)
    return general


def _forks(microrules: list[_Coded], side: int) -> Iterator[tuple[int, list[_Coded]]]:
    """The nodes of one side's trie at which two or more microrules part ways or end, each with its depth."""
    nodes = [(0, microrules)]
    while nodes:
        depth, sharing = nodes.pop()
        branches: dict[Side, list[_Coded]] = {}
        for microrule in sharing:
            branches.setdefault(microrule.context[side][depth : depth + 1], []).append(microrule)
        ended = () in branches
        if len(sharing) > 1 and (ended or len(branches) > 1):
            yield depth, sharing
        if not ended:
            nodes += [(depth + 1, branch) for branch in branches.values() if len(branch) > 1]
