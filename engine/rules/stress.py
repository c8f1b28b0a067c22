"""A rule that doesn't mention stress neither moves it, nor doubles it, nor, while a vowel is at hand, loses it.

Tone likewise stays in its syllable, and survives when vowels merge.
"""

from collections.abc import Callable

import numpy as np

from wugsmith.engine.batch.alphabet import SHIFT, Alphabet
from wugsmith.engine.batch.arrays import Ints, firsts, offsets, ranges, where
from wugsmith.engine.batch.words import Edits


def in_their_syllables(alphabet: Alphabet, codes: Ints, edits: Edits, given: Callable[..., Ints]) -> Edits:
    """Where an edit writes as many vowels as it replaces, each is `given` what the one in its syllable had."""
    start, end, lengths, written, *_ = edits
    each = np.arange(len(start))
    old = codes.take(ranges(start, end - start))
    was, now = where(alphabet.vowel(old)), where(alphabet.vowel(written))
    old_edit, new_edit = each.repeat(end - start).take(was), each.repeat(lengths).take(now)
    as_many = np.bincount(old_edit, minlength=len(each)) == np.bincount(new_edit, minlength=len(each))
    was, now = was[as_many.take(old_edit)], now[as_many.take(new_edit)]
    written = written.copy()
    written[now] = given(written.take(now), old.take(was) >> SHIFT)
    return edits._replace(codes=written)


def conserved(alphabet: Alphabet, codes: Ints, edits: Edits) -> Edits:
    start, end, lengths, written, *_ = edits
    count = len(start)
    old = codes.take(ranges(start, end - start))
    stressed = alphabet.stressed(old)
    old, old_edit = old[stressed], np.arange(count).repeat(end - start)[stressed]
    new_edit = np.arange(count).repeat(lengths)
    new = where(alphabet.stressed(written))
    before, after = np.bincount(old_edit, minlength=count), np.bincount(new_edit[new], minlength=count)
    if (before == after).all():
        return edits

    written = written.copy()
    surplus = new[np.arange(len(new)) - offsets(after)[new_edit[new]] >= before[new_edit[new]]]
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
    start, end, lengths, written, *_ = edits
    each = np.arange(len(start))
    old, old_edit, new_edit = codes.take(ranges(start, end - start)), each.repeat(end - start), each.repeat(lengths)
    toned = where(alphabet.toned(old))
    toned = toned[firsts(old_edit[toned])]
    lost = np.zeros(len(each), np.intp)
    lost[old_edit[toned]] = old[toned] >> SHIFT
    lost[new_edit[alphabet.toned(written)]] = 0
    heirs = where(alphabet.vowel(written) & (lost[new_edit] > 0))[::-1]
    if not len(heirs := heirs[firsts(new_edit[heirs])]):
        return edits
    written = written.copy()
    written[heirs] = alphabet.retoned(written[heirs], lost[new_edit[heirs]])
    return edits._replace(codes=written)
