from itertools import product

import pytest

import wugsmith
from wugsmith.engine.derivation import Engine

SLOTS = """block negation
  ma- @tags=NEG
block number
  -lar @tags=PL
block possessor @first-match
  -im @tags=1SG
  -in @tags=2SG
block case @first-match
  -da @tags=LOC
  -in @tags=GEN
  -a @tags=DAT
block phonology
"""
LEXICON = "\nlexicon\n house /ev/\n horse /at/\n room /oda/\n oak /od/\n go /kit/ PL:/var/\n"
CHOICES = [("", "NEG"), ("", "PL"), ("", "1SG", "2SG"), ("", "LOC", "GEN", "DAT")]
SPELT = "block reading @from-spelling\n c -> k\n sh -> ʃ\nstage Old\n"
WRITING = "block writing @to-spelling\n ʃ -> sch\n k -> c\nlexicon\n cat /cash/\n tea /ʃak/ @stage=Old\n"


@pytest.mark.parametrize(
    "phonology",
    [
        "a -> e / {e, i} C0 _ @ltr",
        "V -> [αback, βround] / [+syllabic, αback, βround] C0 _ @ltr",
        "V -> ∅ / V + _\n∅ -> ə / C + _ C",
        "[-sonorant] -> [αvoice] / [-sonorant, αvoice] _ @optional",
        "[+nasal] -> [αplace] / _ [-sonorant, αplace]",
        "r=1 + d=2 -> $2 $1",
        "a + i -> eː\neː -> j e",
        "∅ -> $1 / # (C V)=1 _ @tags=PL",
        "syllables (C)V(C)\nfeet trochee\n[+syllabic, -stress] -> ə\nˈa -> o",
        "block writing @to-spelling\n k -> qu\n a -> á / _ #\n i -> ı",
    ],
)
def test_the_search_finds_what_listing_every_cell_does(phonology):
    grammar = wugsmith.read(SLOTS + phonology + LEXICON)
    cells = [";".join(filter(None, choice)) or None for choice in product(*CHOICES)]
    lemmas, cells = zip(*product([entry.lemma for entry in grammar.entries], cells), strict=True)
    outputs = Engine.of(grammar).apply([""] * len(cells), lemmas, cells).forms
    listed = {(form, lemma, cell) for forms, lemma, cell in zip(outputs, lemmas, cells, strict=True) for form in forms}
    found = wugsmith.parse(grammar, sorted({form for form, _, _ in listed}), guess=False)
    assert len(listed) > 100
    assert {(row["form"], row["lemma"], row["cell"]) for row in found} == listed


def test_entries_come_before_guessed_stems_and_both_are_glossed():
    grammar = wugsmith.read(SLOTS + "a -> e / {e, i} C0 _ @ltr" + LEXICON)
    assert wugsmith.parse(grammar, "evlerimde")["gloss"] == ["house-PL-1SG-LOC"]
    guessed = wugsmith.parse(grammar, "evlerimde", guess=True)
    assert guessed["lemma"][:2] == ["house", None]
    assert "tel-PL-1SG-LOC" in wugsmith.parse(grammar, "tellerimde", top=None)["gloss"]


def test_a_bare_stem_is_in_no_cell():
    assert [(row["lemma"], row["cell"]) for row in wugsmith.parse("turkish-nouns", "øn")] == [("front", None)]


def test_listed_forms_ablaut_and_a_tag_that_is_only_banned():
    grammar = wugsmith.read('i -> a @tags=PST\n-s @tags="!PL"\nlexicon\n sing /siŋ/\n go /ɡo/ PST=/went/')
    assert wugsmith.parse(grammar, ["saŋs", "saŋ", "went"])["cell"] == ["PST", "PST;PL", "PST"]


def test_a_search_that_gives_up_says_so():
    rules = "".join(f"i -> e @tags=T{number}\n" for number in range(12))
    found = wugsmith.parse(wugsmith.read(rules + "lexicon\n sit /sit/"), "set")
    assert len(found.rows) == 12
    assert "too many cells" in found.notes[0]


@pytest.mark.parametrize("cells", ["", "cells SG PL\n"])
def test_spelling_and_loans(cells):
    grammar = wugsmith.read(cells + SPELT + "-ik @tags=PL\n" + WRITING)
    found = wugsmith.parse(grammar, ["caschic", "Schacic", "qoq"])
    assert (found["stem"], found["cell"]) == (["cash", "ʃak", None], ["PL", "PL", None])
    assert found.notes[0].startswith("No entry or rule gives the letter q (U+0071, latin small letter q) in qoq, o ")
    assert found.notes[1:] == ["No stems were guessed, since a @from-spelling block can't be undone."]
    assert "letter 7 " in wugsmith.parse(grammar, "cas7").notes[0]
    assert "letter" not in wugsmith.parse(grammar, "Cicca").notes[0]
    with pytest.raises(wugsmith.WugsmithError, match="can't undo a @from-spelling block"):
        wugsmith.parse(grammar, "caschic", guess=True)
