"""The rules of each change: their counts, their confidence, and which of them can ever decide a score."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from wugsmith.engine.batch.arrays import Ints, where
from wugsmith.learner.albright_hayes.options import Options, PinkerPrince
from wugsmith.learner.albright_hayes.sites import Sites
from wugsmith.learner.common.changes import Change
from wugsmith.learner.common.generalisation import Context, generalise
from wugsmith.learner.common.index import Index, rows_of
from wugsmith.learner.common.lattice import Lattice
from wugsmith.learner.common.natural_classes import NaturalClasses
from wugsmith.learner.common.reliability import lower_limit, upper_limit

DECIMALS = 4  # of a confidence, as it is written


class Evidence(NamedTuple):
    """Two sets of sites, for one change."""

    right: int  # where it gives the attested form
    doubtful: int  # where its output is mended by phonology that was only inferred


class Choice(NamedTuple):
    change: Change
    context: Context
    confidence: float


def most_general(
    sites: Sites, evidence: Mapping[Change, Evidence], classes: NaturalClasses, options: PinkerPrince
) -> Iterator[Choice]:
    """Pinker and Prince's rules: each change generalised over all its words, which no narrower rule outdoes in hits."""
    for change, own in sites.own.items():
        microrules = dict.fromkeys(sites.contexts[site] for site in own)
        context = reduce(lambda one, other: generalise(one, other, classes, edges=True), microrules)
        covered = sites.covered(context)
        hits, scope = sites.count(covered & evidence[change].right), sites.count(covered)
        yield Choice(change, context, round(float(lower_limit(hits, scope, options.confidence)), DECIMALS))


def most_reliable(
    sites: Sites, evidence: Mapping[Change, Evidence], lattice: Lattice, options: Options
) -> Iterator[Choice]:
    """Albright and Hayes's rules. With doppelgängers, rival changes pool their contexts."""
    for rivals in [list(sites.own)] if options.doppelgangers else [[change] for change in sites.own]:
        pool = _Pool(sites, rivals, [evidence[change] for change in rivals], lattice, options)
        for number, change in enumerate(rivals):
            for context, confidence in pool.decisive(number):
                yield Choice(change, context, confidence)


class _Pool:
    """Contexts, from general to specific, with their scope and with their hits for each of some rival changes."""

    def __init__(
        self, sites: Sites, rivals: Sequence[Change], evidence: Sequence[Evidence], lattice: Lattice, options: Options
    ) -> None:
        self.sites, self.evidence, self.options = sites, evidence, options
        microrules = sorted((site, number) for number, change in enumerate(rivals) for site in sites.own[change])
        found = lattice.generalisations([(sites.contexts[site], number) for site, number in microrules])
        # A change inside a word must have some context, unless an ending changes with it.
        general = sorted((one for one in found if any(one) or rivals[0].target.gap), key=_specificity)
        counts, reached = self._counts(general)
        # A microrule matters if no rule covers it, or if it speaks for more than one word.
        spare = set() if options.keep_all or options.by_token else set(rows_of(reached).tolist())
        uses, known = Counter(sites.contexts), set(general)
        needed = (sites.contexts[site] for site, _ in microrules if site not in spare or uses[sites.contexts[site]] > 1)
        lone = [context for context in dict.fromkeys(needed) if context not in known]
        self.contexts, self.general = general + lone, len(general)
        self.scopes, *self.hits = np.array(counts + self._counts(lone)[0], float).reshape(-1, len(rivals) + 1).T.copy()
        self.index = Index(self.contexts)

    def decisive(self, rival: int) -> Iterator[tuple[Context, float]]:
        """The rules of one change that outdo every more general one, with their confidence.

        Impugnment only ever lowers a confidence, so a rule that is outdone already needn't be tried.
        """
        limits = lower_limit(self.hits[rival], self.scopes, self.options.confidence).round(DECIMALS)
        to_beat = np.full(len(limits), -1.0)
        for row in np.flatnonzero(self.hits[rival]).tolist():
            confidence = limits[row]
            if confidence <= to_beat[row]:
                continue
            narrower = rows_of(self.index.covered(self.contexts[row]))
            if self.options.impugnment and row < self.general:
                confidence = self._impugned(confidence, rival, row, narrower[narrower < self.general])
            if confidence > to_beat[row]:
                yield self.contexts[row], float(confidence)
                if not self.options.keep_all:
                    to_beat[narrower] = np.maximum(to_beat[narrower], confidence)

    def _impugned(self, confidence: float, rival: int, row: int, narrower: Ints) -> float:
        """A confidence can't exceed the upper limit on the words that a rule covers and some narrower rule doesn't.

        The words that need no inferred phonology count as one such rule.
        """
        hits, scopes = self.hits[rival][row] - self.hits[rival][narrower], self.scopes[row] - self.scopes[narrower]
        right, doubtful = self.evidence[rival]
        if mended := doubtful and doubtful & self.sites.covered(self.contexts[row]):
            hits, scopes = (
                np.append(hits, self.sites.count(mended & right)),
                np.append(scopes, self.sites.count(mended)),
            )
        low = where(hits < confidence * (scopes + 1) - 0.5)  # an upper limit lies above the estimate
        limits = upper_limit(hits[low], scopes[low], self.options.upper_confidence) if len(low) else [1]
        return min(confidence, round(float(np.min(limits)), DECIMALS))

    def _counts(self, contexts: Sequence[Context]) -> tuple[list[float], int]:
        """Each context's scope and then its hits, end to end; and all the sites that they cover."""
        count, counts, reached = self.sites.count, [], 0
        for covered in map(self.sites.covered, contexts):
            counts.append(count(covered))
            for right, _ in self.evidence:
                counts.append(count(covered & right))
            reached |= covered
        return counts, reached


def _specificity(context: Context) -> tuple[int, int]:
    """An order in which a context comes after all that cover it."""
    slots = context.left + context.right
    return len(slots), -sum([len(slot) - 1 for slot in slots if isinstance(slot, frozenset)])
