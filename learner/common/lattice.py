"""Every context that minimal generalisation reaches from a set of microrules, without comparing all pairs.

The microrules form a trie on each side of the change. The contexts that keep just the segments of one left node and
one right node are the closure of the microrules' next segments, and sharing features is an `&` of bits.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import chain, islice
from operator import and_
from typing import NamedTuple

from wugsmith.engine.patterns import Boundary
from wugsmith.learner.common.generalisation import Context, Side
from wugsmith.learner.common.index import Index, rows_of
from wugsmith.learner.common.natural_classes import NaturalClasses

# A head is what a side has next, as bits: these two flags, then one for the segment itself, then its bundle.
_LAST_SEGMENT = 1  # the word ends after this segment
_NO_SEGMENT = 2  # the word ends here
_FLAG_BITS = 2
_MANY_ALIKE = 64  # heads with the same features, as in a script of thousands of letters
_FEW_SITES = 8  # at a node. Among more, nearly every generalisation covers one
_LEFT, _RIGHT = 0, 1  # the sides of a context


class _Microrule(NamedTuple):
    left_heads: list[int]  # by depth
    right_heads: list[int]
    context: Context
    change: int
    first: bool  # of its change, so that it meets nothing


class Lattice:
    def __init__(self, classes: NaturalClasses) -> None:
        self.classes = classes
        self._bundle_shift = _FLAG_BITS + len(classes.segments)
        self._width = self._bundle_shift + len(classes.values)  # of a head
        identity = (1 << self._bundle_shift) - 1 - _LAST_SEGMENT  # the bits that tell just what stands next
        self._identities = identity << self._width | identity  # in a left head and a right head, side by side
        self._heads = {
            segment: 1 << (_FLAG_BITS + index) | classes.bundles[segment] << self._bundle_shift
            for index, segment in enumerate(classes.segments)
        }
        values = (1 << len(classes.values)) - 1
        self._telling = (
            values & ~reduce(and_, classes.bundles.values(), values)
        ) << self._bundle_shift  # not everyone's
        self._lacks: dict[Side, int] = {(segment,): self._telling & ~head for segment, head in self._heads.items()}
        self._slots = cache(self._find_slots)

    def generalisations(
        self, microrules: Sequence[tuple[Context, int]], sites: Sequence[Context] | None = None
    ) -> Iterator[Context]:
        """Each generalisation of some microrules, once. They come with their changes, in the order of hearing.

        For one change, that is the generalisation of every set of two or more, in whatever order. Among rivals, a
        microrule meets those of its own change and all the generalisations so far, which have doppelgängers.
        With `sites`, many of those that cover none of them are left out.
        """
        coded = []
        heard: set[int] = set()
        for context, change in microrules:
            left, right = self._heads_of(context.left), self._heads_of(context.right)
            coded.append(_Microrule(left, right, context, change, first=change not in heard))
            heard.add(change)
        covered = Index(sites or ()).covered
        for left_depth, sharing_left in _forks(coded, _LEFT):
            shared_left = sharing_left[0].context.left[:left_depth]
            if sites is not None and not covered(Context(shared_left)):
                continue
            for right_depth, sharing in _forks(sharing_left, _RIGHT):
                node = Context(shared_left, sharing[0].context.right[:right_depth])
                rows = covered(node) if sites else 0
                if sites is None or rows.bit_count() > _FEW_SITES:
                    yield from self._at_node(sharing, node)
                elif rows:
                    lacks = {self._lacking(sites[row], node) for row in rows_of(rows).tolist()}
                    yield from self._at_node(sharing, node, lacks)

    def _at_node(self, sharing: list[_Microrule], node: Context, lacks: Collection[int] = (0,)) -> Iterator[Context]:
        """The generalisations that keep just these segments of each side, and ask for nothing in one of the `lacks`."""
        width, identities = self._width, self._identities
        right_half = (1 << width) - 1
        left, right = node
        left_depth, right_depth = len(left), len(right)
        headed = ((rule.left_heads[left_depth] << width | rule.right_heads[right_depth], rule) for rule in sharing)
        for heads in _closure(_thinned(headed, identities)):
            # A shared segment belongs to a deeper node.
            if not heads & identities and not all(map(heads.__and__, lacks)):
                yield Context(left + self._slots(heads >> width), right + self._slots(heads & right_half))

    def _lacking(self, site: Context, node: Context) -> int:
        """As heads, the feature values that a site's next segments beyond a node don't have."""
        left, right = site.left[len(node.left) :][:1], site.right[len(node.right) :][:1]
        return self._lacks.get(left, self._telling) << self._width | self._lacks.get(right, self._telling)

    def _heads_of(self, side: Side) -> list[int]:
        """The head at each depth of a microrule's side. Past the edge there is nothing."""
        heads = [self._heads[slot] for slot in side if isinstance(slot, str)]
        if heads:
            heads[-1] |= _LAST_SEGMENT
        return [*heads, _NO_SEGMENT, 0]

    def _find_slots(self, head: int) -> Side:
        members = self.classes.members(head >> self._bundle_shift)
        if len(members) == len(self.classes.segments):
            return ()
        return (members, Boundary.WORD) if head & _LAST_SEGMENT else (members,)


def _thinned(microrules: Iterable[tuple[int, _Microrule]], identities: int) -> Iterator[tuple[int, _Microrule]]:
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


def _closure(microrules: Iterable[tuple[int, _Microrule]]) -> dict[int, None]:
    """The generalisations of the microrules' heads, as an ordered set. No two things are compared twice."""
    general: dict[int, None] = {}
    general_met: dict[int, int] = {}  # for each head, how many of the generalisations it has met
    by_change: dict[int, list[int]] = {}  # the distinct heads of each change
    fellows_met: dict[tuple[int, int], int] = {}  # for each head and change, how many of those it has met
    for heads, microrule in microrules:
        fellows = by_change.setdefault(microrule.change, [])
        key = heads, microrule.change
        if key in fellows_met and len(by_change) == 1:  # without rivals, it has met all but itself
            general[heads] = None
            continue
        if not microrule.first:
            new_general = islice(reversed(general), len(general) - general_met.get(heads, 0))
            new_fellows = fellows[fellows_met.get(key, 0) :]
            general.update(dict.fromkeys([heads & other for other in chain(new_general, new_fellows)]))
            general_met[heads] = len(general)
        is_new = key not in fellows_met
        fellows_met[key] = len(fellows)
        if is_new:
            fellows.append(heads)
    return general


def _forks(microrules: list[_Microrule], side: int) -> Iterator[tuple[int, list[_Microrule]]]:
    """The nodes of one side's trie at which two or more microrules part ways or end, each with its depth."""
    nodes = [(0, microrules)]
    while nodes:
        depth, sharing = nodes.pop()
        branches: dict[Side, list[_Microrule]] = {}
        for microrule in sharing:
            branches.setdefault(microrule.context[side][depth : depth + 1], []).append(microrule)
        ended = () in branches
        if len(sharing) > 1 and (ended or len(branches) > 1):
            yield depth, sharing
        if not ended:
            nodes += [(depth + 1, branch) for branch in branches.values() if len(branch) > 1]
