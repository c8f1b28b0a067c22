"""Text to a batch of words."""

import wugsmith
from wugsmith.engine.derivation import Engine


def test_a_part_of_a_segment_is_no_sign_until_it_stands_alone():
    """Once there is a sign, every rule pays for looking past it."""
    engine = Engine(wugsmith.read("a -> e"))
    assert engine.apply(["pʰa", "kʷʰa"]).forms == [("pʰe",), ("kʷʰe",)]
    assert not engine.alphabet.sign.ever()
    engine.apply(["ʰ"])
    assert engine.alphabet.sign.ever()
