from collections import Counter

import pytest

import wugsmith
from wugsmith.engine.derivation import Engine
from wugsmith.engine.rules.proposals import proposals

RULES = """
syllables (C)V(C)
block @best
-d / V _
-d
a -> e / _ t
a -> e / _ . C
a -> e / p _
a -> e / _ V @tier=V
a -> ∅ / _ C @keep-tone
a -> ∅ / _ t
∅ -> $1 / C=1 _ V
∅ -> $1 / _ V C=1
t -> [αvoice] / [αvoice, C] V _
t -> [αvoice] / _ V [αvoice, C]
u -> o
"""


@pytest.mark.parametrize("stems", [["pata", "batak", "ˈpa.tab"], ["páti", "paꜜta"], ["pa⁵¹ta³³", "bat"], []])
def test_rules_propose_together_what_each_does_alone(stems):
    engine = Engine(wugsmith.read(RULES))
    words, rules = engine.read(stems), engine.grammar.rules
    alone, first = Counter(), {}
    for number, rule in enumerate(rules):
        candidates, source = engine.proposals(rule, words)
        for candidate in zip(source.tolist(), engine.spell(candidates, boundaries=True), strict=True):
            alone[candidate] += 1
            first.setdefault(candidate, number)

    found = proposals(list(map(engine.compiled, rules)), words)
    texts = engine.spell(found.words, boundaries=True)
    together, proposers = Counter(), {}
    for source, text, proposer, votes in zip(found.source, texts, found.proposer, found.votes, strict=True):
        together[source, text] += votes
        proposers.setdefault((source, text), []).append(proposer)
    assert together == alone
    assert {candidate: min(numbers) for candidate, numbers in proposers.items()} == first


def test_an_edit_that_two_rules_propose_is_made_once():
    engine = Engine(wugsmith.read("block @best\n-d / V _\n-t\n-d"))
    found = proposals(list(map(engine.compiled, engine.grammar.rules)), engine.read(["pa", "pak"]))
    rows = zip(engine.spell(found.words), found.proposer.tolist(), found.votes.tolist(), strict=True)
    assert sorted(rows) == [("pad", 0, 2), ("pakd", 2, 1), ("pakt", 1, 1), ("pat", 1, 1)]
