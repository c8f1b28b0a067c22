"""The laws for one change: first those that a word's shape and cell call for, then those that need a mark."""

from collections.abc import Iterable, Iterator
from math import log, log2, prod, sqrt
from typing import TypeAlias

import numpy as np

from wugsmith.engine.batch.arrays import Ints, firsts, marked
from wugsmith.learner.common.corpus import EDGE
from wugsmith.learner.compact.beginnings import beginnings
from wugsmith.learner.compact.contexts import WORD_EDGE, Grown, Search
from wugsmith.learner.compact.edits import Change, Stage
from wugsmith.learner.compact.laws import Law
from wugsmith.learner.compact.rows import SHORTEST_HEAD, Rows
from wugsmith.learner.compact.scopes import CERTAIN, Reach
from wugsmith.learner.compact.tape import FIRST, LAST, LEFT, RIGHT, Chain, Context, Move, Sites, Tape

Found: TypeAlias = tuple[Law, Sites] | None  # a law, and the sites that it takes care of

STEMS_A_BIT = 0.06  # how many more stems a law must get right for each bit of its context
LEAST_GAIN = 1.2  # the stems that a productive law must get right, beyond those that it gets wrong
CAUTION = 1.2  # in choosing among contexts, a stem that goes wrong counts this much
MARGIN = 0.5  # standard deviations of the exceptions, by which a law must also win
MORPH_COST = 1.2  # in stems: the most that one string in a list of beginnings costs, however long it is
ATTEMPTS = 3  # failed searches before the rest of a change is left to marks
LONGEST_HEAD = 10  # in segments
WELL_ATTESTED = 15  # words, before a law's scope is offered to later laws


class Inducer:
    """Learns where one change happens, and makes it on the tape."""

    def __init__(self, search: Search, change: Change) -> None:
        self.search, self.change = search, change
        self.tape: Tape = search.tape
        self.rows: Rows = search.rows
        self.seed, self.sites = self.tape.seed(change), self.tape.sites(change)
        self.usual = self._usual(self.sites)
        # What a bit of description must save. A few words can't save much, so there it comes cheaper.
        size = len(self.rows.cell) + 1
        self.price = prod(min(1.0, log2(words + 1) / 7) for words in (size, size / len(self.rows.paradigm.names)))
        # With one cell, a class that is small beside the lexicon is remembered, like the strong verbs of English.
        lone = len(self.rows.paradigm.names) == 1
        self.least = max(LEAST_GAIN, lone * (log(size) - 1.5))
        self.limit = search.cost(self.seed) + (26 if lone else 60)  # bits, beyond which nobody would follow a context
        self.stems_a_bit = STEMS_A_BIT * (max(1, self.least / 1.5) if lone else 1)

    def laws(self) -> Iterator[Law]:
        """Laws and marks that make the change wherever it is needed, and nowhere else."""
        tape, change = self.tape, self.change
        sites = self.sites
        for find in (self._productive, self._heads, self._minor):
            while sites.wanted.any() and (found := find(sites)):
                law, made = found
                law.words, law.takers = len(np.unique(made.row)), self.rows.lexemes(made)
                tape.make(change, made)
                if law.words >= WELL_ATTESTED:
                    self.rows.paradigm.remember(law.reach)
                yield law
                if not tape.needing[change]:
                    return
                sites = tape.sites(change)
        tape.make(change, sites.hits)  # no context tells these sites from others, so their words will be listed

    # Laws that any word may undergo

    def _productive(self, sites: Sites) -> Found:
        """Search from the top down, and also from what the changed sites have in common."""
        untried = sites
        for _ in range(ATTEMPTS):
            if self.rows.independent(untried.hits, True) <= self.least:
                break
            path = list(self.search.grow(self.seed, untried, self.price))
            if (start := self._typical(untried.hits)) != self.seed:
                path[-1:-1] = self.search.grow(start, self.tape.meeting(start, untried), self.price)
            best = (self._best(path, CAUTION), self._best(path))
            if grown := next((one for one in best if self._worth(one) > self.least), None):
                contexts = self._beginnings(sites, self._worth(grown)) or [self._revised(grown.context, sites)]
                if found := self._completed(contexts, sites):
                    return found
            if path[-1].sites is untried:
                break
            untried = untried.only(~(untried.wanted & np.isin(untried.gap, path[-1].sites.gap)))
        return None

    def _typical(self, hits: Sites) -> Context:
        """The segments that most of the changed sites have next to them."""
        tape, context, least = self.tape, self.seed, max(0.4 * len(hits.gap), 3)
        for side, way in ((RIGHT, 1), (LEFT, -1), (RIGHT, 1)):
            ends = tape.ends(context, hits.gap)[side]
            at_boundary = tape.boundary[ends] & (context[side][-1:] != (Move.BOUNDARY,))
            counts = np.bincount(np.where(at_boundary, 0, tape.ahead(ends, way)))
            code = int(counts.argmax())
            sayable = code > ord(EDGE) or (not code and (context.target or context[side]))
            if counts.max() >= least and not self.seed[side] and sayable:
                step = tape.classes.matched[chr(code)] if code else Move.BOUNDARY
                context = context.with_chain(side, (*context[side], step))
                hits = tape.meeting(context, hits)
        return context

    def _beginnings(self, sites: Sites, rival: float) -> list[Context]:
        """The strings that a change mostly follows at the start of a word, if a list of them outdoes its rival."""
        rows = self.rows
        if self.change.left or self.change.right or rows.independent(sites.hits, True) < rival + 10:
            return []

        def worth(context: Context, met: Sites) -> float:
            most = self.search.cost(self.seed) + MORPH_COST / self.stems_a_bit
            return self._worth(Grown(context, min(self.search.cost(context), most), met))

        sites = sites.only(marked(len(rows.paradigm.names), rows.cell[sites.hits.row])[rows.cell[sites.row]])
        found = beginnings(self.tape, self.seed, sites, worth, times=2)
        return list(found) if sum(found.values()) > rival + 5 else []

    def _revised(self, context: Context, sites: Sites) -> Context:
        """What was chosen early may be needless, or wrong, in the light of the rest: each side is grown afresh."""
        served = self._served(self._reach(self.tape.meeting(context, sites)), sites)
        best = Grown(context, self.search.cost(context), self.tape.meeting(context, served))
        for side in (FIRST, LAST, LEFT, RIGHT):
            start = best.context.with_chain(side, self.seed[side])
            if start != best.context:
                path = self.search.grow(start, self.tape.meeting(start, served), self.price, scoped=False)
                best = self._best([best, *path], CAUTION)
        return self._tidied(best, served)

    def _tidied(self, best: Grown, sites: Sites) -> Context:
        """Without the segments that a set names for the sake of a stem or two."""
        while True:
            shorter = (
                Grown(one, self.search.cost(one), self.tape.meeting(one, sites))
                for one in self.search.shorter(best.context)
            )
            if (tidier := self._best([best, *shorter])) is best:
                return self._plainer(best.context, best.sites.hits.gap)
            best = tidier

    def _completed(self, contexts: list[Context], sites: Sites) -> Found:
        """The law in every cell where it pays, with the contexts and the stems that are exceptions to it."""
        rows, fitting = self.rows, self._fitting(contexts, sites)
        nested = self._nested(contexts, fitting)
        law = Law(self.change, contexts, self._reach(fitting.rightmost if nested else fitting), rightmost=nested)
        allowed = self._served(law.reach, fitting)
        met = allowed.rightmost if nested else allowed
        while len(rows.lexemes(met.misses)) > LEAST_GAIN and self.change.stage not in Stage.whole_word():
            spared = met._replace(wanted=~met.wanted)
            exception = self._best(self.search.grow(self.seed, spared, self.price, scoped=False))
            if (
                self._worth(exception) <= max(LEAST_GAIN, self.least / 2)
                or exception.context.target != self.seed.target
            ):
                break
            law.exceptions.append(self._tidied(exception, spared))
            allowed = allowed.only(~self.tape.matches(law.exceptions[-1], allowed.gap))
            met = allowed.rightmost if nested else allowed
        law.bearers = rows.lexemes(met.misses)
        law.refusers, law.eligible = rows.lexemes(met.hits) - law.bearers, rows.lexemes(fitting)
        return (law, rows.of(law.refusers, met)) if len(law.refusers) > 1 else None

    def _heads(self, sites: Sites) -> Found:
        """A law for whole endings that stems with the change share and no others have, as compounds of one head do."""
        if self.change.left or self.rows.evidence(sites.hits) <= self.least or self.change.stage in Stage.whole_word():
            return None
        reach = self._reach(self.rows.of(self.rows.lexemes(sites.hits), sites), minor=True)
        heads = dict(self._endings(self.seed, self._served(reach, sites)))
        if not heads:
            return None
        made = np.isin(sites.gap, np.concatenate([own.gap for own in heads.values()]))
        law = Law(self.change, list(heads), reach)
        # With one cell, such a list stands in for marks only where most of the stems are compounds.
        needed = max(self.least, self.rows.evidence(sites.hits) / 2 * (len(self.rows.paradigm.names) == 1))
        return (law, sites.only(made)) if self.rows.evidence(sites.only(made)) > needed else None

    def _endings(self, context: Context, sites: Sites) -> Iterator[tuple[Context, Sites]]:
        """Spell a context out, first to the end of the stem and then leftwards, until all that meet it change."""
        tape, length = self.tape, sum(map(len, context)) - 1
        if self.rows.evidence(sites.hits) <= LEAST_GAIN or length > LONGEST_HEAD:
            return
        side = LEFT if context.right[-1:] in ((Move.BOUNDARY,), (WORD_EDGE,)) else RIGHT
        if side == LEFT and length >= SHORTEST_HEAD and sites.wanted.all():
            yield context, sites
            return
        ends = tape.ends(context, sites.gap)[side]
        symbols = np.where(tape.boundary[ends], 0, tape.ahead(ends, 1 if side == RIGHT else -1))
        for symbol in np.flatnonzero(np.bincount(symbols[sites.wanted]) > 1).tolist():
            if side == RIGHT or symbol > ord(EDGE):
                step = tape.classes.matched[chr(symbol)] if symbol else Move.BOUNDARY
                longer = context.with_chain(side, (*context[side], step))
                yield from self._endings(longer, tape.meeting(longer, sites))

    # Laws for marked stems

    def _minor(self, sites: Sites) -> Found:
        """A law for as many as possible of the stems that still need the change."""
        rows = self.rows
        lexemes, counts = np.unique(rows.lexeme[sites.hits.row], return_counts=True)
        singly = ({one} for one in lexemes[np.argsort(-counts, kind="stable")].tolist())
        for group in (*[set(lexemes.tolist())] * (len(lexemes) > 1), *singly):
            own = rows.of(group, sites)
            context = self._minor_context(own, len(group))
            contexts = self._spelt_out(context, own) or [context]
            met = self._fitting(contexts, own)
            met = met.rightmost if (nested := self._nested(contexts, self._fitting(contexts, sites))) else met
            reach = self._reach(met, minor=True)
            met = self._served(reach, met)
            if bearers := rows.lexemes(met.hits) - rows.lexemes(met.misses):
                law = Law(self.change, contexts, reach, marked=True, rightmost=nested, bearers=bearers)
                if len(bearers) > 1:
                    fitting = self._fitting(contexts, sites)
                    fitting = fitting.rightmost if nested else fitting
                    law.eligible, law.refusers = (
                        rows.lexemes(fitting),
                        rows.lexemes(self._served(reach, fitting.misses)),
                    )
                return law, rows.of(bearers, met)
        return None

    def _minor_context(self, sites: Sites, stems: int) -> Context:
        """What the stems' sites have in common, and whatever more it takes to miss the other sites in their words."""
        context = self.seed
        if self.change.stage in Stage.whole_word():
            return context
        if stems >= 4 and len(self.rows.paradigm.names) > 1:
            context = self._best(self.search.grow(context, sites, self.price)).context
        sites = self.tape.meeting(context, sites.only(marked(len(self.rows.cell), sites.hits.row).take(sites.row)))
        if self.change.stage not in (Stage.SUFFIXES, Stage.PREFIXES):
            context = self._shared(context, sites.hits.gap, stems)
        *_, grown = self.search.grow(context, self.tape.meeting(context, sites), price=0.02, scoped=False)
        return self._plainer(grown.context, grown.sites.hits.gap)

    def _spelt_out(self, context: Context, sites: Sites) -> list[Context]:
        """In place of a context too long to mean anything, the strings that an insertion follows in these stems."""
        if self.seed != Context() or self.search.cost(context) <= self.limit:
            return []
        inner = sites.only(sites.gap > self.tape.start[sites.row])  # the start of the word is a context of its own
        return list(beginnings(self.tape, self.seed, inner, lambda _, met: met.wanted.sum(), times=1))

    def _shared(self, context: Context, gaps: Ints, stems: int) -> Context:
        """Add the way to the stem's end, if it is the same for all, and neighbours too alike to be chance."""
        tape, classes = self.tape, self.tape.classes
        ends: list[Chain] = [(Move.BOUNDARY,), (Move.SKIP_TO_BOUNDARY,), (Move.SKIP, WORD_EDGE)]
        if not context.right and (context.target or not context.left):
            ways = (*ends, *((Move.SKIP, classes.vowels, *end) for end in ends[1:]))
            way = next((way for way in ways if tape.matches(context._replace(right=way), gaps).all()), ())
            context = context._replace(right=way)
        origins = list(tape.origins(context, gaps))
        for side in (RIGHT, LEFT):
            chain, seen = context[side], np.unique(tape.ahead(*origins[side]))
            fitting = classes.holding(seen)
            # With one cell a mark needs no help to find its site, so the onset is left open for new words to join.
            witnesses = max(stems, 2) if side == RIGHT or len(self.rows.paradigm.names) > 1 else len(seen) - 1
            if chain[:1] in ((), (Move.SKIP_TO_BOUNDARY,), (Move.SKIP,)) and len(fitting):
                shares = classes.shares[fitting]
                gains = -witnesses * np.log2(shares) * (shares < 0.35) - 1.5 * classes.costs[fitting]
                group = classes.groups[fitting[gains.argmax()]]
                closer = context.with_chain(side, (group, *chain))
                if gains.max() > 0 and not (chain and group == WORD_EDGE) and tape.matches(closer, gaps).all():
                    context = closer
        return context

    # What both kinds need

    def _fitting(self, contexts: list[Context], sites: Sites) -> Sites:
        return sites.only(np.any([self.tape.matches(one, sites.gap) for one in contexts], axis=0))

    def _nested(self, contexts: list[Context], fitting: Sites) -> bool:
        """Whether some word starts with two of the listed beginnings, though the change happens only once."""
        return len(contexts) > 1 and self.tape.exclusive and len(fitting.rightmost.gap) < len(fitting.gap)

    def _plainer(self, context: Context, gaps: Ints) -> Context:
        """Without any `C0` that stands for no consonant at every one of these sites."""
        for side in (LEFT, RIGHT):
            for n, step in reversed(list(enumerate(context[side]))):
                if step in (Move.SKIP, Move.SKIP_TO_BOUNDARY) and (n or context.target):
                    chain, kept = context[side], (Move.BOUNDARY,) * (step != Move.SKIP)
                    plainer = context.with_chain(side, (*chain[:n], *kept, *chain[n + 1 :]))
                    context = plainer if self.tape.matches(plainer, gaps).all() else context
        return context

    def _reach(self, sites: Sites, minor: bool = False) -> Reach:
        """The cells in which these sites mostly change and, for a mark, those that they lead us to expect."""
        paradigm = self.rows.paradigm
        if len(paradigm.names) == 1:
            return paradigm.everywhere
        hits, misses = self._by_cell(sites)
        # The search is greedy, and a further alternative is cheap: it must not take a bad cell along with good ones.
        worth = np.where(hits < misses, 3, 1) * (hits - misses)
        if not minor:  # a guess only breaks ties
            return paradigm.describe(worth + 0.01 * (2 * paradigm.guess(hits, misses) - 1))
        alone = len(self.rows.lexemes(sites)) == 1
        unseen = 0.3 * self.usual * (misses == 0) - CERTAIN * (misses > 0) * alone
        return paradigm.describe(20 * worth + unseen * (hits == 0))

    def _usual(self, sites: Sites) -> np.ndarray:
        """For each cell, from -1 to 1: whether stems that have the change somewhere have it there."""
        own = self.rows.of(self.rows.lexemes(sites.hits), sites)
        changed = marked(len(self.rows.cell), own.hits.row).take(own.row)
        once = firsts(own.row)
        hits, misses = self._by_cell(own._replace(wanted=changed).only(once))
        usual = (hits - misses + 2 * self.rows.paradigm.guess(hits, misses) - 1) / (hits + misses + 1)
        return np.where(self.rows.affix_cells.get(self.change, True), usual, -1)

    def _by_cell(self, sites: Sites) -> tuple[Ints, Ints]:
        cells, size = self.rows.cell.take(sites.row), len(self.rows.paradigm.names)
        return np.bincount(cells[sites.wanted], minlength=size), np.bincount(cells[~sites.wanted], minlength=size)

    def _served(self, reach: Reach, sites: Sites) -> Sites:
        return sites.only(reach.cells.take(self.rows.cell.take(sites.row)))

    def _best(self, path: Iterable[Grown], caution: float = 1.0) -> Grown:
        return max(path, key=lambda grown: (grown.cost <= self.limit, self._worth(grown, caution)))

    def _worth(self, grown: Grown, caution: float = 1.0) -> float:
        """How many stems a law gets right, less those that it gets wrong and the cost of stating it."""
        right, wrong = self.rows.independent(grown.sites.hits, True), self.rows.independent(grown.sites.misses, False)
        length = grown.cost - self.search.cost(self.seed)
        return right - caution * wrong - MARGIN * sqrt(wrong) - self.stems_a_bit * length
