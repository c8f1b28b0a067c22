"""A word's edge inside a row is a boundary like any other, and the edge of the row is not."""

import numpy as np
import pytest

import wugsmith
from wugsmith.engine.batch.codes import NARROW_SYMBOLS
from wugsmith.engine.derivation import Engine


def in_phrases(rule, words, phrases):
    engine = Engine.of(grammar := wugsmith.read(rule))
    rows = engine.lexicon.read(words).joined(np.array(phrases))
    return engine.spell(engine.compiler.compiled(grammar.rules[0]).apply(rows).words)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("n -> m / _ p", ["am pan", "pan"]),
        ("n -> ŋ / _ #", ["aŋ paŋ", "paŋ"]),
        ("p -> b / # _", ["an ban", "ban"]),
        ("n -> ∅ / _ #", ["a pa", "pa"]),
    ],
)
def test_a_rule_looks_across_words_but_not_across_rows(rule, expected):
    assert in_phrases(rule, ["an", "pan", "pan"], [0, 0, 1]) == expected


def test_spaced_words_are_divided_by_a_hash():
    assert in_phrases("n -> m / _ p", ["a n", "p a"], [0, 0]) == ["a m # p a"]


def test_more_symbols_than_narrow_codes_hold():
    letters = [chr(0x4E00 + number) for number in range(2 * NARROW_SYMBOLS)]
    grammar = wugsmith.read("inventory letters\na -> b / _ + #\n∅ -> x / + _ a")
    assert wugsmith.apply(grammar, [f"{letter}+a" for letter in letters]) == [f"{letter}xa" for letter in letters]
