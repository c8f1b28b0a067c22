"""Stems for a wug experiment: pronounceable, not words, and telling."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from math import log1p
from os.path import commonprefix
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wugsmith.engine.analysis.transcription import entry_stems
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.learner.common.corpus import EDGE, Word
from wugsmith.learner.scoring.attestation import real_words
from wugsmith.learner.scoring.candidates import Candidate, sound, without_stress
from wugsmith.learner.scoring.lexicon import Lexicon

COMMON = 0.05  # the share of the stems that a prosodic shape must have for wugs to take it first
TRIES = 20  # joins that are tried in one shape, for each stem that is wanted
ENOUGH_PARTS = 20  # recurring starts or rhymes, below which the rare ones are used too
NEAR_TOP, NEAR_TOP_A_STEM = 50, 10  # the stems that `varied` chooses among: at least, and for each that is wanted
_TINY = 1e-9  # against a division by zero


class Condition(NamedTuple):
    """Whether a stem lies in an island for the regular form, and in one for an irregular."""

    regular: bool
    irregular: bool


CONDITIONS = {
    "both": Condition(regular=True, irregular=True),
    "regular": Condition(regular=True, irregular=False),
    "irregular": Condition(regular=False, irregular=True),
    "neither": Condition(regular=False, irregular=False),
}


class _Nucleus(NamedTuple):
    """A stem's prosodic shape is one of these for each vowel."""

    stressed: bool
    starts_rhyme: bool


class Stimulus(NamedTuple):
    stem: Word
    regular: Candidate
    irregular: Candidate


def novel_stems(engine: Engine, cell: str | None, count: int, seed: int, avoid: Collection[Word] = ()) -> list[Word]:
    """The start of one real stem with the rhyme of another, of the same prosodic shape. The shortest shapes come first.

    So every cluster and rhyme is attested, and so are the two segments at the join.
    """
    if not (pairs := real_words(engine, cell)):
        raise WugsmithError(f"stimuli are made from real words, and no entry was seen in {cell}")
    lexicon = Lexicon(engine, pairs, stress=True)
    real = [*avoid, *(pair.stem for pair in pairs), *(pair.form for pair in pairs)]
    real += entry_stems(engine, [entry for entry in engine.grammar.entries if entry.seen is not None])
    taken = {sound(word, stress=False) for word in real}
    stems = list(dict.fromkeys(pair.stem for pair in pairs))
    neighbours = {pair for stem in stems for pair in pairwise((EDGE, *stem))}
    random, found = Random(seed), dict[Word, None]()
    for alike in _by_shape(stems, lexicon):
        for start, rhyme in _joins(alike, lexicon, random, TRIES * count):
            attested = (start[-1] if start else EDGE, rhyme[0]) in neighbours
            if attested and not _echoes(start, rhyme) and sound(start + rhyme, stress=False) not in taken:
                found[start + rhyme] = None
            if len(found) == count:
                return list(found)
    return list(found)


def _by_shape(stems: Sequence[Word], lexicon: Lexicon) -> list[list[Word]]:
    """The stems of each prosodic shape: the common shapes first, and of those the shortest."""
    shapes: dict[tuple[_Nucleus, ...], list[Word]] = {}
    for stem in stems:
        shape = tuple(
            _Nucleus(stressed=segment != without_stress(segment), starts_rhyme=at == lexicon.rhyme(stem))
            for at, segment in enumerate(stem)
            if segment in lexicon.vowels
        )
        shapes.setdefault(shape, []).append(stem)
    order = sorted(shapes, key=lambda shape: (len(shapes[shape]) < COMMON * len(stems), len(shape)))
    return [shapes[shape] for shape in order]


def _joins(stems: Sequence[Word], lexicon: Lexicon, random: Random, most: int) -> Iterator[tuple[Word, Word]]:
    """Starts and rhymes of these stems, paired at random."""
    starts = _usual(stem[: lexicon.rhyme(stem)] for stem in stems)
    rhymes = _usual(stem[lexicon.rhyme(stem) :] for stem in stems)
    pairings = len(starts) * len(rhymes)
    for number in random.sample(range(pairings), min(pairings, most)):
        rhyme, start = divmod(number, len(starts))
        yield starts[start], rhymes[rhyme]


def _usual(parts: Iterable[Word]) -> list[Word]:
    """Those that recur, since a rare one may be a loan; or all, in a lexicon too small to tell."""
    counts = Counter(parts)
    recurring = [part for part, count in counts.items() if count > 1]
    return recurring if len(recurring) >= ENOUGH_PARTS else list(counts)


def _echoes(start: Word, rhyme: Word) -> bool:
    """Languages avoid a cluster whose last consonant returns after the vowel, as in *spip* and *plil*."""
    return len(start) > 1 and start[-1:] == rhyme[1:2]


def crossed(scored: Mapping[Word, Sequence[Candidate]], count: int) -> dict[str, list[Stimulus]]:
    """Albright and Hayes's (2003) design: an island for the regular, for an irregular, for both, or for neither.

    A stem's regular form is the one whose change is both common and reliable, and its irregular the next best.
    """
    pool = []
    for stem, candidates in scored.items():
        regular = max(candidates, key=_regular_merit)
        if others := [candidate for candidate in candidates if candidate is not regular]:
            pool.append(Stimulus(stem, regular, max(others, key=_irregular_merit)))
    leads = _leads(pool)
    design = {}
    for number, (name, condition) in enumerate(CONDITIONS.items()):
        clearness = np.where(condition, leads, -leads).min(axis=1)
        ranked = [pool[row] for row in np.argsort(-clearness, kind="stable").tolist() if clearness[row] > 0]
        quota = len(range(number, count, len(CONDITIONS)))  # the stems are dealt to the conditions in turn
        design[name] = [ranked[row] for row in varied([stimulus.stem for stimulus in ranked], quota)]
    return design


def _leads(pool: Sequence[Stimulus]) -> NDArray[np.float64]:
    """How far each stem lies inside an island (up to 1) or outside (down to -1): a column for each of its forms.

    The shore is the median reliability for regular forms, and half the highest for irregular ones.
    """
    figures = np.array([(reliability(stimulus.regular), reliability(stimulus.irregular)) for stimulus in pool])
    if not pool or not np.ptp(figures, axis=0).all():
        hint = "It takes a lexicon in which several stems share a minor pattern. Or use --against GRAMMAR."
        raise WugsmithError("this grammar has no islands of reliability to cross", hint=hint)
    regular, irregular = figures.T
    leads: NDArray[np.float64] = figures - [np.median(regular), irregular.max() / 2]
    leads /= np.where(leads > 0, leads.max(axis=0), -leads.min(axis=0)).clip(_TINY)
    return leads


def reliability(candidate: Candidate) -> float:
    return candidate.reasons["island"].value


def _regular_merit(candidate: Candidate) -> float:
    return reliability(candidate) * log1p(candidate.precedents)


def _irregular_merit(candidate: Candidate) -> tuple[float, float]:
    return reliability(candidate), candidate.score


def disagreement(one: Sequence[Candidate], other: Sequence[Candidate]) -> float:
    """The share of productions on which two grammars differ, from 0 to 1."""
    shares: dict[str, float] = {}
    for sign, candidates in ((1, one), (-1, other)):
        for candidate in candidates:
            shares[candidate.identity] = shares.get(candidate.identity, 0) + sign * candidate.share
    return sum(map(abs, shares.values())) / 2


def varied(ranked: Sequence[Word], count: int) -> list[int]:
    """Which stems to take: the best, except that no ending comes again before the others near the top have come."""
    shared = len(commonprefix([stem[::-1] for stem in ranked]))  # an ending that all have, like German -en
    seen = Counter[Word]()
    repeats = []  # for each stem, how many better ones end like it
    for stem in ranked[: max(NEAR_TOP_A_STEM * count, NEAR_TOP)]:
        ending = stem[-(shared + 2) :]
        repeats.append(seen[ending])
        seen[ending] += 1
    freshest = sorted(range(len(repeats)), key=repeats.__getitem__)
    return sorted(freshest[:count])
