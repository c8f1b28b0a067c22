"""However the words are cut into batches, the outputs and the faults are the same."""

import gc

import wugsmith
from wugsmith.engine import derivation, limits
from wugsmith.engine.derivation import Engine
from wugsmith.engine.variants import Batch

GRAMMAR = wugsmith.read("raise: a -> e @marked\nblock @cell=past\n-d\nlexicon\npat /pat/ [+raise]\nkat /kat/")


def test_threads_beside_a_large_lexicon_keep_lemmas_cells_and_lines(monkeypatch):
    words = ["pat", "kat", "ta", "k!t", "", "pat"] * 50
    asked = words, [None, None, None, None, "pat", "new"] * 50, ["past", None, "past"] * 100
    whole = Engine(GRAMMAR).apply(*asked)
    for name, value in {"BATCH": 70, "LARGE": 10, "_LARGE_LEXICON": 1}.items():
        monkeypatch.setattr(derivation, name, value)
    cut = Engine(GRAMMAR).apply(*asked)
    assert cut.lines == whole.lines == ["petd", "kat", "tad", "", "pet", "patd"] * 50
    assert list(map(str, cut.faults.values())) == list(map(str, whole.faults.values()))


def test_a_crowded_batch_is_cut_even_if_one_word_is_most_of_it(monkeypatch):
    grammar, words = wugsmith.read("a -> e @optional"), ["a", "ta" * 8]
    whole = Engine(grammar).apply(words).lines
    monkeypatch.setattr(limits, "CROWD", 10)
    assert Engine(grammar).apply(words).lines == whole


def test_a_fingerprint_is_the_same_anywhere_in_a_long_batch():
    prints = Engine(GRAMMAR).read(["pataka", "kapata"] * 10_000).fingerprints()
    assert prints[0] != prints[1]
    assert prints.tolist() == prints[:2].tolist() * 10_000


def test_a_batch_is_freed_without_the_collector():
    gc.collect()
    gc.disable()
    try:
        before = sum(type(one) is Batch for one in gc.get_objects())
        Engine(GRAMMAR).apply(["pat"], None, ["past"])
        assert sum(type(one) is Batch for one in gc.get_objects()) == before
    finally:
        gc.enable()
