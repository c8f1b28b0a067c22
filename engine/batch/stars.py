"""The `*` of a reconstruction, which is no part of what a word is."""

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask, where
from wugsmith.engine.batch.codes import FLAGS
from wugsmith.engine.batch.words import Words


def unstarred(words: Words) -> Words:
    star = words.alphabet.star
    return words.without(star.positions(words.codes)) if star.ever() else words


def look_up_prints(words: Words, stress: bool = True) -> Ints:
    """The fingerprints by which a word is found, whatever its boundaries and stars."""
    return unstarred(words).fingerprints(boundaries=False, stress=stress)


def starred_like(models: Words, words: Words, rows: Mask) -> Words:
    """With a star in each of these rows if its model has one, and with none if not."""
    wanted, present = _stars(models), _stars(words)
    lacking = where(rows & (wanted > 0) & (present == 0))
    words = words.with_codes(np.insert(words.codes, words.edges.take(lacking) + 1, wanted.take(lacking)))
    at = words.alphabet.star.positions(words.codes)
    return words.without(at[(rows & (wanted == 0)).take(words.rows(at))])


def _stars(words: Words) -> Ints:
    """The code of each word's star, or 0."""
    at, codes = words.alphabet.star.positions(words.codes), np.zeros(len(words), np.intp)
    codes[words.rows(at)] = words.codes.take(at) & ~FLAGS
    return codes
