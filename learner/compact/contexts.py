"""The search for one rule's context: add the condition that tells most for its length, until none pays."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask, firsts
from wugsmith.learner.common.corpus import EDGE
from wugsmith.learner.compact.alphabet import PLUS
from wugsmith.learner.compact.classes import SEGMENT_COST, SHAPE_COST, Group
from wugsmith.learner.compact.rows import Rows
from wugsmith.learner.compact.tape import FIRST, LAST, LEFT, RIGHT, TARGET, Chain, Context, Move, Sites, Tape

SAMPLE = 1500  # of the sites without the change, this many stand for all when conditions are compared
LARGEST_SET = 12
LONGEST = 12  # conditions in a context
FAR_COST, SCOPE_COST, MEMBER_COST, MOVE_COST = 4, 4, 5, 1.5  # in bits: of `...`, a scope, a set's member, `+` or `C0`
DOUBT = 1  # counterexamples that we suppose and haven't seen
KINSHIP = 0.4  # each of n words of one stem counts for n to minus this power
WORD_EDGE = frozenset(EDGE)


class Probe(NamedTuple):
    """A place to put a class: after `steps` more on one side, or at its step numbered `narrows`."""

    side: int
    steps: Chain
    cost: float
    narrows: int | None = None

    def filled(self, context: Context, group: Group | None) -> Context:
        chain = context[self.side]
        if self.narrows is None or group is None:
            return context.with_chain(self.side, (*chain, *self.steps, *([group] if group else [])))
        wide = chain[self.narrows]
        narrow = (group, wide) if isinstance(wide, Move) else (wide & group,)
        return context.with_chain(self.side, (*chain[: self.narrows], *narrow, *chain[self.narrows + 1 :]))


class Grown(NamedTuple):
    context: Context
    cost: float  # in bits
    sites: Sites  # those that meet it, in the cells that the search kept to


class Search:
    def __init__(self, tape: Tape, rows: Rows) -> None:
        self.tape, self.rows, self.paradigm, self.cells, self.classes = (
            tape,
            rows,
            rows.paradigm,
            rows.cell,
            tape.classes,
        )
        self.heads, self.paths = rows.head[rows.lexeme], _paths(tape)

    def cost(self, context: Context) -> float:
        steps = (
            MOVE_COST if isinstance(step, Move) else self.classes.cost(step) for chain in context for step in chain
        )
        return sum(steps) + FAR_COST * (bool(context.first) + bool(context.last))

    def grow(self, context: Context, sites: Sites, price: float, scoped: bool = True) -> Iterator[Grown]:
        """Ever narrower contexts from one that the sites all meet. A bit of description costs `price`."""
        scope_costs = 0.0
        yield Grown(context, self.cost(context), sites)
        for _ in range(LONGEST):
            if sites.wanted.all() or not sites.wanted.any():
                return
            sample, weights = self._weighed(sites)
            gain, narrower = self._best_class(context, sample, weights, price)
            by_scope, scope_cost, cells = self._best_scope(sample, weights, price) if scoped else (0.0, 0.0, None)
            if max(gain, by_scope) <= 0:
                return
            if cells is not None and by_scope > gain:
                sites, scope_costs = sites.only(cells.take(self.cells.take(sites.row))), scope_costs + scope_cost
            else:
                context, sites = narrower, sites.only(self.tape.matches(narrower, sites.gap))
            yield Grown(context, self.cost(context) + scope_costs, sites)

    def shorter(self, context: Context) -> Iterator[Context]:
        """The contexts that name one segment fewer in a set."""
        for side, chain in list(enumerate(context))[LEFT:]:
            for n, step in enumerate(chain):
                for group in () if isinstance(step, Move) else self.classes.shorter(step):
                    yield context.with_chain(side, (*chain[:n], group, *chain[n + 1 :]))

    def _weighed(self, sites: Sites) -> tuple[Sites, np.ndarray]:
        """The words of one stem and its compounds are not independent witnesses. A sample stands for many sites."""
        keys = 2 * self.heads.take(sites.row) + sites.wanted
        others = np.flatnonzero(~sites.wanted)
        words = np.bincount(keys[firsts(2 * sites.row + sites.wanted)])
        if len(others) <= 2 * SAMPLE:
            return sites, words.take(keys) ** -KINSHIP
        spread = (np.arange(SAMPLE) * 0.6180339887 % 1 * len(others)).astype(np.intp)  # even, and in step with nothing
        chosen = np.r_[np.flatnonzero(sites.wanted), others[spread]]
        weights = words.take(keys[chosen]) ** -KINSHIP * np.where(sites.wanted[chosen], 1, len(others) / SAMPLE)
        return sites.only(chosen), weights

    def _best_scope(self, sites: Sites, weights: np.ndarray, price: float) -> tuple[float, float, Mask]:
        paradigm = self.paradigm
        counts = _counts(self.cells.take(sites.row)[None], sites.wanted, weights, len(paradigm.names))[:, 0]
        costs = SCOPE_COST + 2 * paradigm.sizes[paradigm.simple]
        gains = _gains(counts @ paradigm.simply_serving, counts.sum(1)) - price * costs
        best = gains.argmax()
        return gains[best], costs[best], paradigm.simply_serving[:, best] > 0

    def _best_class(self, context: Context, sites: Sites, weights: np.ndarray, price: float) -> tuple[float, Context]:
        """The gain and the cost of the best further class or boundary, and the context with it."""
        found = list(self._probes(context, sites.gap))
        if not found:
            return 0, context
        classes, probes = self.classes, [probe for probe, _ in found]
        counts = _counts(np.array([seen for _, seen in found]), sites.wanted, weights, len(classes.alphabet.segments))
        totals = np.array([weights[sites.wanted].sum(), weights[~sites.wanted].sum()], np.float32)
        probe_costs = np.array([probe.cost for probe in probes], np.float32)[:, None]
        last = [probe.steps[-1] if probe.steps else None for probe in probes]

        named = _gains(classes.by_group(counts), totals) - price * (probe_costs + classes.costs)
        named[np.outer([step is Move.SKIP for step in last], classes.with_consonants)] = -1
        within = [one.narrows is not None and isinstance(context[one.side][one.narrows], Move) for one in probes]
        named[np.outer(within, classes.with_others)] = -1
        bare = _gains(counts[:, :, 1:].sum(2, keepdims=True), totals) - price * probe_costs
        bare[[step not in (Move.BOUNDARY, Move.SKIP_TO_BOUNDARY) for step in last]] = -1
        # A set takes segments in order of their record, the best first; or all of C or V but the worst.
        apart = classes.by_family(counts)
        record = apart[0] / (apart[0] + apart[1] + DOUBT) - 1e-6 * apart[1] * (apart[0] == 0)
        rows, sizes = np.arange(len(probes))[:, None], np.arange(1, min(LARGEST_SET, record.shape[1]) + 1)
        orders = [np.argsort(-record, kind="stable")[:, : len(sizes)]]
        sets = [apart[:, rows, orders[0]].cumsum(2)]
        for kind in classes.kinds:
            orders.append(np.argsort(np.where(kind, record, 2), kind="stable")[:, : len(sizes)])
            own = apart * kind
            sets.append(np.maximum(own.sum(2, keepdims=True) - own[:, rows, orders[-1]].cumsum(2), 0))
        set_costs = MEMBER_COST * sizes + np.array([SEGMENT_COST - MEMBER_COST, SHAPE_COST, SHAPE_COST])[:, None]
        listed = _gains(np.concatenate(sets, 2), totals) - price * (probe_costs + set_costs.ravel())

        gains = max((named, bare, listed), key=np.ndarray.max)
        row, column = divmod(int(gains.argmax()), gains.shape[1])
        group = None
        if gains is named:
            group = classes.groups[column]
        elif gains is listed:
            kind, size = divmod(column, len(sizes))
            group = frozenset().union(*(classes.families[n] for n in orders[kind][row, : size + 1]))
            group = (group, classes.consonants - group, classes.vowels - group)[kind]
        return gains[row, column], probes[row].filled(context, group)

    def _probes(self, context: Context, gaps: Ints) -> Iterator[tuple[Probe, Ints]]:
        """Each place where the context could say more, and the symbol that each site has there."""
        tape, ends = self.tape, [gaps] * len(context)
        consonant = self.classes.mask(self.classes.consonants)
        for side, (chain, (at, way)) in enumerate(zip(context, tape.origins(context, gaps), strict=True)):
            for n, step in enumerate(chain):
                if not isinstance(step, Move) and len(step) > 1:
                    yield Probe(side, (), -1, n), tape.ahead(at, way)
                elif step in (Move.SKIP, Move.SKIP_TO_BOUNDARY):
                    seen = tape.ahead(at, way)
                    yield (
                        Probe(side, (), 0, n),
                        seen * (consonant.take(seen) & ~(tape.boundary.take(at) & (step != Move.SKIP))),
                    )
                at = tape.walk((step,), at, way)
            ends[side] = at
            if side in (FIRST, LAST) and self._may_reach_far(context, side):
                free = at < ends[LEFT] if side == FIRST else at > ends[RIGHT]
                yield Probe(side, (), 0 if chain else FAR_COST), tape.ahead(at, way) * free
            elif side in (LEFT, RIGHT) and chain[-1:] != (WORD_EDGE,) and not self._is_vague(chain):
                # An insertion that named the same boundary on both sides wouldn't say where it goes.
                taken = not context[TARGET] and not chain and context[LEFT + RIGHT - side][:1] == (Move.BOUNDARY,)
                taken |= bool(chain) and isinstance(chain[-1], Move)
                reached: dict[Chain, Ints] = {(): at}
                for path, cost in self.paths:
                    if path:
                        reached[path] = tape.walk(path[-1:], reached[path[:-1]], way)
                    if not (taken and path[:1] in ((Move.BOUNDARY,), (Move.SKIP_TO_BOUNDARY,))):
                        seen = tape.ahead(reached[path], way)
                        yield Probe(side, path, cost), (seen > 0) * ord(PLUS) if self._is_vague(path) else seen
                if side == RIGHT and tape.end_sign == PLUS and self._may_reach_far(context, LAST) and not context.last:
                    path = (Move.STRETCH_TO_BOUNDARY,)
                    yield Probe(side, path, FAR_COST), tape.ahead(tape.walk(path, at, way), way)

    def _is_vague(self, chain: Chain) -> bool:
        """Among several suffixes, `C0 +` may stop at any of their boundaries, so nothing may follow it."""
        return not self.tape.end_sign and chain[-1:] == (Move.SKIP_TO_BOUNDARY,)

    def _may_reach_far(self, context: Context, side: int) -> bool:
        if side == FIRST:
            return WORD_EDGE not in context.left
        passed = {WORD_EDGE, Move.BOUNDARY, Move.SKIP_TO_BOUNDARY, Move.STRETCH_TO_BOUNDARY}
        return bool(self.tape.end_sign) and passed.isdisjoint(context.right)


def _paths(tape: Tape) -> list[tuple[Chain, float]]:
    """What a context may step over on the way to its next class. Each path comes after its own beginning."""
    c, v, plus, skip = tape.classes.consonants, tape.classes.vowels, Move.BOUNDARY, Move.SKIP
    paths: list[Chain] = [(), (plus,), (skip,), (c,), (v,), (v, plus), (skip, v), (skip, v, skip)]
    paths += [(Move.SKIP_TO_BOUNDARY,), (skip, v, Move.SKIP_TO_BOUNDARY)]
    if not tape.end_sign:
        paths += [(c, plus), (v, c), (v, c, plus), (v, v), (v, v, plus), (c, v), (c, v, c), (c, v, c, plus)]
    return [(path, MOVE_COST * len(path)) for path in paths]


def _counts(symbols: Ints, wanted: Mask, weights: np.ndarray, size: int) -> np.ndarray:
    """For sites with the change and for sites without, how often each row of `symbols` has each value."""
    rows = len(symbols)
    keys = symbols + (np.arange(rows) * size)[:, None] + ~wanted * (rows * size)
    return np.bincount(keys.ravel(), np.tile(weights, rows), 2 * rows * size).astype(np.float32).reshape(2, rows, size)


def _gains(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """The bits saved in picking out the changed sites that each condition keeps: Quinlan's FOIL gain."""
    hits, misses = counts
    before = np.float32(np.log2(totals[0] / (totals.sum() + DOUBT)))
    gains = hits * (np.log2((hits + 1e-6) / (hits + misses + DOUBT)) - before)
    return gains  # type: ignore[no-any-return]
