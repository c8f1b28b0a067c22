"""What a code is: a symbol's number, shifted left to make room for flags about the gap before it.

A batch has a row for each input. The edge between rows is a symbol, and nothing matches across it. Any other boundary
is a flag, so a rule looks past it unless it names it. Cycles and the words of a phrase have dividers: see `Alphabet`.
"""

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask, marked, where

MORPHEME = 1
SYLLABLE = 2
FIXED = 4  # a template leaves the gap as it is, whether a syllable edge or not
TONE_HERE = 8  # where the tone letters of the syllable before were typed
WORD = 16  # between two words of a phrase, as a rule sees it
FOOT_START, FOOT_END = 32, 64
FOOT_FLAGS = FOOT_START | FOOT_END
SYLLABLE_FLAGS = SYLLABLE | FIXED | TONE_HERE

SHIFT = 7  # bits for flags, none of them free. Nothing else depends on the number, but each halves NARROW_SYMBOLS.
FLAGS = (1 << SHIFT) - 1
NARROW_SYMBOLS = 1 << (15 - SHIFT)  # so many fit in 16-bit codes, which are quicker

NOTHING = 0  # a hole, which hands its flags on to the next symbol
ROW_EDGE = 1 << SHIFT

_FEW_SYMBOLS = 10  # comparing a batch with up to so many is quicker than a look-up


def is_row_edge(codes: Ints) -> Mask:
    edges: Mask = codes | FLAGS == ROW_EDGE | FLAGS
    return edges


def has(codes: Ints, flags: int) -> Mask:
    """Whether the gap before each has any of the flags."""
    flagged: Mask = codes & flags > 0
    return flagged


def any_has(codes: Ints, flags: int) -> bool:
    return bool(np.bitwise_or.reduce(codes) & flags)


def symbols_of(codes: Ints, count: int) -> Ints:
    """Their numbers, out of the `count` that there are, in the narrowest integers: those compare soonest."""
    symbols = np.empty(len(codes), np.min_scalar_type(count))
    return np.right_shift(codes, SHIFT, out=symbols, casting="unsafe")


def among(symbols: Ints, chosen: list[int], count: int) -> Mask:
    """Whether each is one of those chosen, out of the `count` that there are."""
    if not 0 < len(chosen) <= _FEW_SYMBOLS:
        return marked(count, np.array(chosen, np.intp)).take(symbols)
    found: Mask = symbols == chosen[0]
    for symbol in chosen[1:]:
        found |= symbols == symbol
    return found


def positions(codes: Ints, symbols: list[int], count: int) -> Ints:
    """Where any of these symbols is, out of the `count` that there are."""
    return where(among(symbols_of(codes, count), symbols, count))


def closed(codes: Ints) -> Ints:
    """Without its holes."""
    solid = codes >= ROW_EDGE
    holes = where(~solid)
    flags = codes.take(holes)
    codes = codes[solid]
    heirs = holes - np.arange(len(holes))
    for bit in range(int(flags.max(initial=NOTHING)).bit_length()):
        codes[heirs[has(flags, 1 << bit)]] |= 1 << bit
    return codes
