"""Stems for a wug experiment: pronounceable, not words, and telling."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from math import log1p
from random import Random
from typing import NamedTuple

import numpy as np

from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.learner.common.alignment import shared_ends
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.scoring.candidates import Candidate, sound, unstressed
from wugsmith.learner.scoring.lexicon import Lexicon, derived_pairs

CONDITIONS = {"both": (True, True), "regular": (True, False), "irregular": (False, True), "neither": (False, False)}
COMMON = 0.05  # the share of the stems that a prosodic shape must have for wugs to take it


class Stimulus(NamedTuple):
    stem: Word
    regular: Candidate
    irregular: Candidate


def novel_stems(engine: Engine, cell: str | None, count: int, seed: int, avoid: Collection[Word] = ()) -> list[Word]:
    """The start of one real stem with the rhyme of another, of the same prosodic shape. The shortest shapes come first.

    So every cluster and rhyme is attested, and so are the two segments at the join.
    """
    pairs = derived_pairs(engine, cell)
    lexicon = Lexicon(engine, pairs, stress=True)
    words = {sound(word, stress=False) for word in (*avoid, *(word for pair in pairs for word in pair[1:]))}
    stems = list(dict.fromkeys(stem for _, stem, _ in pairs))
    joins = {pair for stem in stems for pair in pairwise(("#", *stem))}
    shapes: dict[tuple[tuple[bool, bool], ...], list[Word]] = {}  # by which vowels have stress, and start the rhyme
    for stem in stems:
        nuclei = [at for at, segment in enumerate(stem) if segment in lexicon.vowels]
        shape = tuple((stem[at : at + 1] != unstressed(stem[at : at + 1]), at == lexicon.rhyme(stem)) for at in nuclei)
        shapes.setdefault(shape, []).append(stem)
    random, found = Random(seed), dict[Word, None]()
    for shape in sorted(shapes, key=lambda shape: (len(shapes[shape]) < COMMON * len(stems), len(shape))):
        starts = _usual(stem[: lexicon.rhyme(stem)] for stem in shapes[shape])
        rhymes = _usual(stem[lexicon.rhyme(stem) :] for stem in shapes[shape])
        for number in random.sample(range(size := len(starts) * len(rhymes)), min(size, 20 * count)):
            start, rhyme = starts[number % len(starts)], rhymes[number // len(starts)]
            if (("#", *start)[-1], rhyme[0]) in joins and sound(start + rhyme, stress=False) not in words:
                if not _echoes(start, rhyme):
                    found[start + rhyme] = None
                if len(found) == count:
                    return list(found)
    return list(found)


def _usual(parts: Iterable[Word]) -> list[Word]:
    """Those that recur, since a rare one may be a loan; or all, in a lexicon too small to tell."""
    counts = Counter(parts)
    recurring = [part for part, count in counts.items() if count > 1]
    return recurring if len(recurring) >= 20 else list(counts)


def _echoes(start: Word, rhyme: Word) -> bool:
    """Languages avoid a cluster whose last consonant returns after the vowel, as in *spip* and *plil*."""
    return len(start) > 1 and start[-1:] == rhyme[1:2]


def crossed(scored: Mapping[Word, Sequence[Candidate]], count: int) -> dict[str, list[Stimulus]]:
    """Albright and Hayes's (2003) design: an island for the regular, for an irregular, for both, or for neither.

    A stem's regular form is the one whose change is both common and reliable, and its irregular the next best.
    """
    pool = []
    for stem, candidates in scored.items():
        regular = max(candidates, key=lambda one: reliability(one) * log1p(one.precedents))
        if others := [one for one in candidates if one is not regular]:
            pool.append(Stimulus(stem, regular, max(others, key=_irregular_merit)))
    figures = np.array([(reliability(one.regular), reliability(one.irregular)) for one in pool]).reshape(-1, 2)
    if not pool or not np.ptp(figures, axis=0).all():
        hint = "It takes a lexicon in which several stems share a minor pattern. Or use --against GRAMMAR."
        raise WugsmithError("this grammar has no islands of reliability to cross", hint=hint)
    leads = figures - [np.median(figures[:, 0]), figures[:, 1].max() / 2]
    leads /= np.where(leads > 0, leads.max(axis=0), -leads.min(axis=0)).clip(1e-9)
    design = {}
    for number, (name, inside) in enumerate(CONDITIONS.items()):
        clearness = (leads * np.where(inside, 1, -1)).min(axis=1)
        ranked = [pool[row] for row in np.argsort(-clearness, kind="stable").tolist() if clearness[row] > 0]
        chosen = varied([one.stem for one in ranked], len(range(number, count, len(CONDITIONS))))
        design[name] = [ranked[row] for row in chosen]
    return design


def reliability(candidate: Candidate) -> float:
    return candidate.reasons["island"].value


def _irregular_merit(candidate: Candidate) -> tuple[float, float]:
    return reliability(candidate), candidate.score


def disagreement(one: Sequence[Candidate], other: Sequence[Candidate]) -> float:
    """The share of productions on which two grammars differ, from 0 to 1."""
    shares: dict[str, float] = {}
    for sign, candidates in ((1, one), (-1, other)):
        for candidate in candidates:
            shares[sound(candidate.form)] = shares.get(sound(candidate.form), 0) + sign * candidate.share
    return sum(map(abs, shares.values())) / 2


def varied(ranked: Sequence[Word], count: int) -> list[int]:
    """Which stems to take: the best, except that no ending comes again before the others near the top have come."""
    seen, turns = Counter[Word](), []
    shared = min((shared_ends(ranked[0][::-1], stem[::-1])[0] for stem in ranked), default=0)
    for stem in ranked[: max(10 * count, 50)]:
        turns.append(seen[ending := stem[-shared - 2 :]])
        seen[ending] += 1
    return sorted(sorted(range(len(turns)), key=turns.__getitem__)[:count])
