"""Syllable edges through an edit. They are the syllables', so they don't simply stay in their gaps as a + does."""

from functools import lru_cache

import numpy as np

from wugsmith.engine.batch import styles
from wugsmith.engine.batch.arrays import Ints, Mask, any_of, counts_before, marked, offsets, owners, ranges, where
from wugsmith.engine.batch.codes import (
    FIXED,
    FOOT_END,
    FOOT_FLAGS,
    ROW_EDGE,
    SYLLABLE,
    SYLLABLE_FLAGS,
    TONE_HERE,
    has,
    is_row_edge,
)
from wugsmith.engine.batch.edits import ANYWHERE, CLOSES, DIVIDES, ENDS_FOOT, JOINS, OPENS, STARTS_FOOT, Edits
from wugsmith.engine.batch.words import Words


def edited(words: Words, edits: Edits) -> Words:
    """`Words.edited`, with the edges that the words were typed with, or that the edits write, looked after."""
    if not len(edits.start):
        return words
    if any_of(edits.dots & (ANYWHERE | DIVIDES)):
        words = _with_dots(words, edits)
    if not words.styled(styles.SHOWS_SYLLABLES):
        return words.edited(edits)
    edits = edits._replace(codes=edits.codes.copy())
    codes, shown = words.codes.copy(), words.style.take(words.rows(edits.start)) & styles.SHOWS_SYLLABLES > 0
    new_vowels = np.bincount(edits.written_by[words.alphabet.vowel(edits.codes)], minlength=len(shown))
    vowels_before = counts_before(words.alphabet.vowel(codes))
    old_vowels = vowels_before.take(edits.end) - vowels_before.take(edits.start)
    _around_insertions(words, codes, edits, shown, new_vowels > 0)
    _within_rewrites(words, codes, edits, shown)
    _beside_feet(codes, edits)
    result = words.in_place(codes).edited(edits)
    shortened = marked(len(words), words.rows(edits.start[shown & (new_vowels < old_vowels)]))
    return _without_empty_syllables(result, shortened) if shortened.any() else result


def _with_dots(words: Words, edits: Edits) -> Words:
    """Erase the dots that the edits' targets name. A word in which a rule writes a new dot shows its dots."""
    codes, style = words.codes.copy(), words.style.copy()
    codes[edits.gaps(edits.dots)] &= ~SYLLABLE_FLAGS
    joined = edits.gaps(edits.dots * (edits.dots & JOINS > 0))
    codes[joined[words.codes.take(joined) & SYLLABLE > 0]] |= FIXED
    style[words.rows(edits.start[edits.dots & DIVIDES > 0])] |= styles.DOTTED
    return Words(words.alphabet, codes, style)


def _around_insertions(words: Words, codes: Ints, edits: Edits, shown: Mask, has_vowel: Mask) -> None:
    """What is inserted at an edge joins the syllable before, unless it is an onset or follows a syllable's tone."""
    vowel, toned = words.alphabet.vowel, words.alphabet.toned
    chosen = where(shown & (edits.start == edits.end) & (edits.lengths > 0) & (edits.dots & (CLOSES | DIVIDES) == 0))
    gap, first = edits.start.take(chosen), offsets(edits.lengths).take(chosen)
    before, after, written = codes.take(gap - 1), codes.take(gap), edits.codes.take(first)
    flags, has_vowel = after & SYLLABLE_FLAGS, has_vowel.take(chosen)
    is_onset = (edits.dots.take(chosen) & OPENS > 0) & ~is_row_edge(after)
    is_onset |= ~has_vowel & (vowel(after) | is_row_edge(before))
    lengthens_nucleus = vowel(before) & vowel(written) & ~toned(written)
    is_syllable = has_vowel & (flags & TONE_HERE > 0) & ~lengthens_nucleus
    edits.codes[first] |= flags * (is_onset | is_syllable)
    codes[gap[is_onset]] &= ~SYLLABLE_FLAGS


def _beside_feet(codes: Ints, edits: Edits) -> None:
    """What is inserted at a foot's edge is outside the foot, unless its rule puts it inside."""
    chosen = where((edits.start == edits.end) & (edits.lengths > 0) & (edits.dots & ENDS_FOOT == 0))
    gap = edits.start.take(chosen)
    passed = codes.take(gap) & np.where(edits.dots.take(chosen) & STARTS_FOOT, FOOT_FLAGS, FOOT_END)
    edits.codes[offsets(edits.lengths).take(chosen)] |= passed
    codes[gap] &= ~passed


def _within_rewrites(words: Words, codes: Ints, edits: Edits, shown: Mask) -> None:
    """Where several segments are rewritten, an edge among them keeps its place before an onset."""
    inner = np.maximum(edits.end - edits.start - 1, 0) * shown
    flagged = np.unique(owners(inner)[has(codes.take(ranges(edits.start + 1, inner)), SYLLABLE)])
    if not len(flagged):
        return
    old_vowel, new_vowel = words.alphabet.vowel(codes).tolist(), words.alphabet.vowel(edits.codes).tolist()
    solid = (edits.codes >= ROW_EDGE).tolist()
    columns = (edits.start, edits.end, offsets(edits.lengths), edits.lengths)
    for start, end, first, length in zip(*(column.take(flagged).tolist() for column in columns), strict=True):
        slots = [slot for slot in range(first, first + length) if solid[slot]]
        old, new = tuple(old_vowel[start:end]), tuple(new_vowel[slot] for slot in slots)
        if old == new:
            continue
        for gap in range(start + 1, end):
            if flags := codes[gap] & SYLLABLE_FLAGS:
                codes[gap] &= ~SYLLABLE_FLAGS
                place = _new_gap(old, new, gap - start)
                if place == len(slots):
                    codes[end] |= flags
                elif place is not None:
                    edits.codes[slots[place]] |= flags


@lru_cache(1 << 12)
def _new_gap(old: tuple[bool, ...], new: tuple[bool, ...], gap: int) -> int | None:
    """Where an edge goes when one row of vowels (true) and consonants becomes another; None if two syllables merge."""
    vowels = [index for index, is_vowel in enumerate(new) if is_vowel]
    before, after = old[:gap], old[gap:]
    onset = after.index(True) if any(after) else len(after)
    if not any(after) or not vowels:
        nucleus = len(new)
    elif not any(before):
        nucleus = vowels[0]
    else:
        later = [index for index in vowels[1:] if not (onset and new[index - 1])] or vowels[1:]
        if not later:
            return None
        nucleus = min(later, key=lambda index: abs(vowels.index(index) - sum(before)))
    floor = max((index + 1 for index in vowels if index < nucleus), default=0)
    return max(nucleus - onset, floor)


def _without_empty_syllables(words: Words, rows: Mask) -> Words:
    """In these words a syllable with no nucleus becomes the next one's onset if that has none, or else a coda."""
    codes, alphabet = words.codes.copy(), words.alphabet
    nuclei_before = counts_before(alphabet.vowel(codes) | alphabet.toned(codes))
    opens_word, ends_word = marked(len(codes), words.edges[:-1] + 1), is_row_edge(codes)
    while True:
        gaps = where((codes & SYLLABLE > 0) | opens_word | ends_word)[1:]
        left, right = gaps[:-1], gaps[1:]
        empty = (nuclei_before.take(left) == nuclei_before.take(right)) & ~ends_word.take(left)
        empty &= rows.take(words.rows(left)) & ~(opens_word.take(left) & ends_word.take(right))
        if not empty.any():
            return words.in_place(codes)
        left, right = left[empty], right[empty]
        is_onset = opens_word.take(left) | alphabet.vowel(codes.take(right))
        codes[np.where(is_onset, right, left)] &= ~SYLLABLE_FLAGS
