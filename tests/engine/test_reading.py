"""Text to a batch of words."""

import tracemalloc

import wugsmith
from wugsmith.engine.derivation import Engine


def test_a_part_of_a_segment_is_no_sign_until_it_stands_alone():
    """Once there is a sign, every rule pays for looking past it."""
    engine = Engine(wugsmith.read("a -> e"))
    assert engine.apply(["pʰa", "kʷʰa"]).forms == [("pʰe",), ("kʷʰe",)]
    assert not engine.alphabet.sign.ever()
    engine.apply(["ʰ"])
    assert engine.alphabet.sign.ever()


def test_a_character_beyond_all_that_were_met_is_read():
    engine = Engine(wugsmith.read("inventory letters\na -> e"))
    assert [engine.apply([word]).forms[0] for word in ("ba", "ca", "𐌰a")] == [("be",), ("ce",), ("𐌰e",)]


def test_an_engine_is_small():
    """The workbench makes one for each keystroke, and in a browser even untouched memory is taken."""
    grammar = wugsmith.read("a -> e")
    Engine(grammar).apply(["ʃa"])
    tracemalloc.start()
    Engine(grammar).apply(["ʃa"])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1_000_000
