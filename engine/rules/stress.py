"""A rule that doesn't mention stress neither moves it, nor doubles it, nor, while a vowel is at hand, loses it.

Tone likewise stays in its syllable, and survives when vowels merge.
"""

from collections.abc import Callable

import numpy as np

from wugsmith.engine.batch.alphabet import Alphabet
from wugsmith.engine.batch.arrays import Ints, any_of, firsts, lasts, ranks, where
from wugsmith.engine.batch.codes import SHIFT
from wugsmith.engine.batch.edits import Edits


def in_their_syllables(alphabet: Alphabet, codes: Ints, edits: Edits, given: Callable[..., Ints]) -> Edits:
    """Where an edit writes as many vowels as it replaces, each is `given` what the one in its syllable had."""
    count, old = len(edits.start), codes.take(edits.replaced)
    was, now = where(alphabet.vowel(old)), where(alphabet.vowel(edits.codes))
    old_edit, new_edit = edits.replaced_by.take(was), edits.written_by.take(now)
    as_many = np.bincount(old_edit, minlength=count) == np.bincount(new_edit, minlength=count)
    was, now = was[as_many.take(old_edit)], now[as_many.take(new_edit)]
    written = edits.codes.copy()
    written[now] = given(written.take(now), old.take(was) >> SHIFT)
    return edits._replace(codes=written)


def conserved(alphabet: Alphabet, codes: Ints, edits: Edits) -> Edits:
    """With no more stresses than each edit replaces. A lost one goes to its first vowel, or else is an orphan."""
    count, old = len(edits.start), codes.take(edits.replaced)
    stressed = alphabet.stressed(old)
    old, old_edit = old[stressed], edits.replaced_by[stressed]
    new, new_edit = where(alphabet.stressed(edits.codes)), edits.written_by
    before, after = np.bincount(old_edit, minlength=count), np.bincount(new_edit[new], minlength=count)
    if not any_of(before != after):
        return edits

    written = edits.codes.copy()
    surplus = new[ranks(after) >= before[new_edit[new]]]
    written[surplus] = alphabet.restressed(written[surplus], np.zeros_like(surplus))

    orphan = np.zeros(count, np.intp)  # for each edit, the symbol whose stress has nowhere to go
    orphan[old_edit] = (old >> SHIFT) * (after[old_edit] == 0)
    heirs = where(alphabet.vowel(written) & (orphan[new_edit] > 0))
    heirs = heirs[firsts(new_edit[heirs])]
    written[heirs] = alphabet.restressed(written[heirs], orphan[new_edit[heirs]])
    orphan[new_edit[heirs]] = 0
    return edits._replace(codes=written, orphan=orphan)


def merged_tones(alphabet: Alphabet, codes: Ints, edits: Edits) -> Edits:
    """Where an edit would lose every tone of what it replaces, the last vowel that it writes takes the first."""
    old, old_edit, new_edit = codes.take(edits.replaced), edits.replaced_by, edits.written_by
    toned = where(alphabet.toned(old))
    toned = toned[firsts(old_edit[toned])]
    lost = np.zeros(len(edits.start), np.intp)
    lost[old_edit[toned]] = old[toned] >> SHIFT
    lost[new_edit[alphabet.toned(edits.codes)]] = 0
    heirs = where(alphabet.vowel(edits.codes) & (lost[new_edit] > 0))
    if not len(heirs):
        return edits
    heirs = heirs[lasts(new_edit[heirs])]
    written = edits.codes.copy()
    written[heirs] = alphabet.retoned(written[heirs], lost[new_edit[heirs]])
    return edits._replace(codes=written)
