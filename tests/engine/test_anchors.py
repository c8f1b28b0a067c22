"""A long batch is searched by several anchors at once, and a short one by the rarest. They must agree."""

import random

import numpy as np
import pytest

import wugsmith
from wugsmith.engine import limits
from wugsmith.engine.batch.arrays import where
from wugsmith.engine.derivation import Engine

RULES = [
    "a -> e / t _ k",
    "{a, i} -> u / # {t, k} _ #",
    "∅ -> u / # _ {t, k} a",
    "# t a -> k",
    "t -> s / a + _ i",
    "k -> ∅ / _ + {a, i} #",
    "{t, k} -> s / {a, i} C* _ #",
    "∅ -> s / i (C) _ V (C) k",
    "C=1 a -> $1 $1 / i _",
    "a -> i / i _ @tier=V",
    "a -> i / i t _ @ltr",
]
SHORT = 1000  # words


@pytest.fixture(scope="module")
def words():
    rng = random.Random(0)
    pieces = ["a", "i", "t", "k", "pʰ", "a+t", "k+i"]
    return ["".join(rng.choices(pieces, k=rng.randint(1, 6))) for _ in range(12_000)]


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("share", [None, 0.7], ids=["every row", "some rows"])
def test_a_long_batch_gives_what_short_ones_do(words, rule, share):
    engine = Engine(wugsmith.read(rule))
    chosen = np.random.default_rng(0).random(len(words)) < (share or 1)

    def rewritten(span):
        rows = chosen[span] if share else None
        return engine.spell(engine.rewrite(engine.grammar.rules[0], engine.read(words[span]), rows)[0], True)

    whole = rewritten(slice(None))
    assert whole == [word for start in range(0, len(words), SHORT) for word in rewritten(slice(start, start + SHORT))]
    assert whole != words


@pytest.mark.parametrize("share", [0, 0.001, 0.05, 0.5])
def test_where_finds_every_true_position(share):
    mask = np.random.default_rng(0).random(30_003) < share
    mask[-1] = share > 0
    assert where(mask).tolist() == np.flatnonzero(mask).tolist()


@pytest.mark.parametrize("before", [0, 1, 498, 499, 500, 1000])
def test_a_word_is_too_long_wherever_it_lies(before):
    engine = Engine(wugsmith.read("a -> e"))
    words = engine.read(["t" * before, "a" * limits.WORD_LENGTH, "a" * (limits.WORD_LENGTH + 1)])
    assert list(words.faults()) == [2]
