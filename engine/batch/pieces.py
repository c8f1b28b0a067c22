"""Words cut into pieces at each +, labelled with their morphemes, and joined again."""

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask, marked, offsets, owners, ranks, tabulate, where
from wugsmith.engine.batch.codes import FLAGS, MORPHEME, ROW_EDGE, SHIFT, has, is_row_edge
from wugsmith.engine.batch.words import Words


def in_morphemes_of(model: Words, words: Words) -> Words:
    """The same words in other symbols, with the morphemes of the model's stretches between boundaries."""
    old_cuts, cuts = inner_boundaries(model), inner_boundaries(words)
    old = cut(model, old_cuts)
    numbers = np.maximum.reduceat(model.alphabet.morpheme_numbers(old.codes), old.edges[:-1])
    old_counts, counts = piece_counts(model, old_cuts), piece_counts(words, cuts)
    row, rank = owners(counts), ranks(counts)
    piece = offsets(old_counts).take(row) + np.minimum(rank, old_counts.take(row) - 1)
    return joined(labelled(cut(words, cuts), numbers.take(piece)), rank == 0)


def inner_boundaries(words: Words) -> Ints:
    at = where(has(words.codes, MORPHEME))
    return at[~is_row_edge(words.codes.take(at)) & ~is_row_edge(words.codes.take(at - 1))]


def piece_counts(words: Words, cuts: Ints) -> Ints:
    return np.bincount(words.rows(cuts), minlength=len(words)) + 1


def cut(words: Words, cuts: Ints) -> Words:
    return Words(words.alphabet, np.insert(words.codes, cuts, ROW_EDGE), words.style.repeat(piece_counts(words, cuts)))


def joined(pieces: Words, opens: Mask) -> Words:
    is_inner_edge = marked(len(pieces.codes), pieces.edges[:-1][~opens])
    return Words(pieces.alphabet, pieces.codes[~is_inner_edge], pieces.style[opens])


def labelled(pieces: Words, numbers: Ints) -> Words:
    """With each piece in the morpheme that has its number."""
    alphabet, count = pieces.alphabet, len(pieces.alphabet.texts)
    keys = (numbers * count).astype(np.int32).repeat(pieces.sizes) + (pieces.codes[1:] >> SHIFT)
    twins = tabulate(lambda key: alphabet.in_morpheme(key % count, key // count), keys)
    codes = (pieces.codes & FLAGS).astype(alphabet.dtype)
    codes[0] = ROW_EDGE
    codes[1:] |= twins.astype(alphabet.dtype)
    return pieces.in_place(codes)
