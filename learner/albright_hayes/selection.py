"""The rules of each change: their counts, their confidence, and which of them can ever decide a score."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from wugsmith.engine.batch.arrays import Ints, where
from wugsmith.engine.grammar import Rule
from wugsmith.learner.albright_hayes.options import Options, PinkerPrince
from wugsmith.learner.albright_hayes.sites import Sites
from wugsmith.learner.common.changes import Change
from wugsmith.learner.common.generalisation import Context, generalise
from wugsmith.learner.common.index import Index, bits, rows_of
from wugsmith.learner.common.lattice import Lattice
from wugsmith.learner.common.natural_classes import NaturalClasses
from wugsmith.learner.common.reliability import Floats, lower_limit, upper_limit

DECIMALS = 4  # of a confidence, as it is written


class Evidence(NamedTuple):
    """Two sets of sites, for one change."""

    right: int  # where it gives the attested form
    doubtful: int  # where its output is mended by phonology that was only inferred


class Choice(NamedTuple):
    change: Change
    context: Context
    confidence: float


def evidence_for(sites: Sites, phonology: Sequence[Rule], inferred: bool) -> dict[Change, Evidence]:
    evidence = {}
    for change in sites.microrules:
        surface = sites.outcomes(change, phonology)
        doubtful = bits(surface != sites.outcomes(change)) if inferred else 0
        evidence[change] = Evidence(bits(surface == sites.attested), doubtful)
    return evidence


def most_general(
    sites: Sites, evidence: Mapping[Change, Evidence], classes: NaturalClasses, options: PinkerPrince
) -> Iterator[Choice]:
    """Pinker and Prince's rules: each change generalised over all its words, which no narrower rule outdoes in hits."""
    for change, microrules in sites.microrules.items():
        contexts = dict.fromkeys(sites.contexts[site] for site in microrules)
        context = reduce(partial(generalise, classes=classes, edges=True), contexts)
        covered = sites.covered(context)
        hits, scope = sites.count(covered & evidence[change].right), sites.count(covered)
        yield Choice(change, context, round(float(lower_limit(hits, scope, options.confidence)), DECIMALS))


def most_reliable(
    sites: Sites, evidence: Mapping[Change, Evidence], lattice: Lattice, options: Options
) -> Iterator[Choice]:
    """Albright and Hayes's rules. With doppelgängers, rival changes pool their contexts."""
    pools = [evidence] if options.doppelgangers else [{change: evidence[change]} for change in evidence]
    for rivals in pools:
        pool = _Pool(sites, rivals, lattice, options)
        for change in rivals:
            yield from pool.decisive(change)


class _Counts(NamedTuple):
    table: Floats  # a row for each context: its scope, and then its hits for each rival
    reached: int  # all the sites that the contexts cover


class _Pool:
    """Contexts, from general to specific, with their scope and with their hits for each of some rival changes.

    The first `generalised` of them are generalisations, and the rest are microrules.
    """

    def __init__(self, sites: Sites, rivals: Mapping[Change, Evidence], lattice: Lattice, options: Options) -> None:
        self.sites, self.rivals, self.options = sites, rivals, options
        heard = sorted((site, number) for number, change in enumerate(rivals) for site in sites.microrules[change])
        found = lattice.generalisations([(sites.contexts[site], number) for site, number in heard])
        # A change inside a word must have some context, unless an ending changes with it.
        general = [context for context in found if context.left or context.right or sites.target.has_two_parts]
        general.sort(key=_specificity)
        counts = self._counts(general)
        lone = self._lone_microrules([site for site, _ in heard], set(general), counts.reached)
        self.contexts, self.generalised = general + lone, len(general)
        self.scopes, *hits = np.concatenate([counts.table, self._counts(lone).table]).T.copy()
        self.hits = dict(zip(rivals, hits, strict=True))
        self.index = Index(self.contexts)

    def decisive(self, change: Change) -> Iterator[Choice]:
        """The rules of one change that outdo every more general one.

        Impugnment only ever lowers a confidence, so a rule that is outdone already needn't be tried.
        """
        limits = lower_limit(self.hits[change], self.scopes, self.options.confidence).round(DECIMALS)
        to_beat = np.full(len(limits), -1.0)
        for row in np.flatnonzero(self.hits[change]).tolist():
            confidence = limits[row]
            if confidence <= to_beat[row]:
                continue
            narrower = rows_of(self.index.covered(self.contexts[row]))
            if self.options.impugnment and row < self.generalised:
                confidence = self._impugned(confidence, change, row, narrower[narrower < self.generalised])
            if confidence > to_beat[row]:
                yield Choice(change, self.contexts[row], float(confidence))
                if not self.options.keep_all:
                    to_beat[narrower] = np.maximum(to_beat[narrower], confidence)

    def _impugned(self, confidence: float, change: Change, row: int, narrower: Ints) -> float:
        """A confidence can't exceed the upper limit on the words that a rule covers and some narrower rule doesn't.

        The words that need no inferred phonology count as one such rule.
        """
        hits = self.hits[change][row] - self.hits[change][narrower]
        scopes = self.scopes[row] - self.scopes[narrower]
        right, doubtful = self.rivals[change]
        mended = doubtful & self.sites.covered(self.contexts[row]) if doubtful else 0
        if mended:
            hits = np.append(hits, self.sites.count(mended & right))
            scopes = np.append(scopes, self.sites.count(mended))
        # An upper limit lies above the estimate, (hits + 0.5) / (scope + 1), so only a low estimate can impugn.
        low = where(hits < confidence * (scopes + 1) - 0.5)
        if not len(low):
            return confidence
        limits = upper_limit(hits[low], scopes[low], self.options.upper_confidence)
        return min(confidence, round(float(limits.min()), DECIMALS))

    def _lone_microrules(self, heard: Sequence[int], general: set[Context], reached: int) -> list[Context]:
        """A microrule matters if no rule covers it, or if it speaks for more than one word."""
        contexts = self.sites.contexts
        spare = set() if self.options.keep_all or self.options.by_token else set(rows_of(reached).tolist())
        uses = Counter(contexts)
        needed = (contexts[site] for site in heard if site not in spare or uses[contexts[site]] > 1)
        return [context for context in dict.fromkeys(needed) if context not in general]

    def _counts(self, contexts: Sequence[Context]) -> _Counts:
        count = self.sites.count
        rights = [evidence.right for evidence in self.rivals.values()]
        counts, reached = [], 0
        for covered in map(self.sites.covered, contexts):
            counts.append(count(covered))
            counts += [count(hits) if hits else 0 for hits in map(covered.__and__, rights)]
            reached |= covered
        return _Counts(np.array(counts, float).reshape(len(contexts), 1 + len(rights)), reached)


def _specificity(context: Context) -> tuple[int, int]:
    """An order in which a context comes after all that cover it."""
    slots = context.left + context.right
    return len(slots), -sum([len(slot) - 1 for slot in slots if isinstance(slot, frozenset)])
