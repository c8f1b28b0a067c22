"""`check` and `check --order` on grammars with spelling and loans."""

import pytest

import wugsmith

READING = "block reading @from-spelling\n  c -> k\n  ch -> x\nblock sounds\n"
WRITING = "block writing @to-spelling\n  {k, ð} -> {c, d}\n"


def orderings(text, words=()):
    return [tuple(row) for row in wugsmith.orderings(wugsmith.read(text), words).rows]


def findings(text):
    return {finding.kind: finding.cause for finding in wugsmith.check(wugsmith.read(text))}


def test_an_ordering_is_crucial_even_if_the_spelling_hides_it():
    text = READING + "voicing: t -> d / V _ V\nspirants: d -> ð / V _ V\n" + WRITING
    assert orderings(text, ["cata"]) == [("voicing", "spirants", "feeding", "yes", "cata", "kaða", "kada")]


def test_a_loan_shows_only_the_orderings_since_it_entered():
    text = "a: t -> d\nstage Old\nb: d -> z\nc: z -> r\nlexicon\n  loan /tada/ @stage=Old\n"
    assert orderings(text) == [("b", "c", "feeding", "yes", "loan", "tara", "taza")]


def test_the_word_next_door_is_read_as_segments():
    text = READING + "apocope: e -> ∅ / _ #\nblock sandhi @phrase\n  assimilation: n -> ŋ / _ # k\n" + WRITING
    assert [row[:4] for row in orderings(text, ["pane casa"])] == [("apocope", "assimilation", "feeding", "yes")]


def test_the_orderings_of_latin_to_spanish():
    rows = {tuple(row[:2]): tuple(row[2:4]) for row in wugsmith.orderings("latin-to-spanish").rows}
    assert rows["lenition", "degemination"] == ("counterfeeding", "yes")
    assert rows["short-vowels", "length-loss"] == ("counterfeeding", "yes")


def test_a_loans_mark_is_idle_if_its_rule_ran_before_it_entered():
    text = "early: t -> d\nstage Old\nlate: p -> b\nlexicon\n  own /tapa/\n  loan /tapa/ [-{}] @stage=Old\n"
    assert any("early" in cause for cause in findings(text.format("early")).values())
    assert not any("late" in cause for cause in findings(text.format("late")).values())


def test_what_reaches_the_surface_is_found_behind_a_spelling():
    found = findings("segment I = i [0back]\nsyllables (C)V\n" + READING + WRITING + "lexicon\n  one /cIt/\n")
    assert "kIt" in found["archiphoneme"] and "no room for t" in found["stray-consonant"]


@pytest.mark.parametrize(
    "tool", [wugsmith.check, wugsmith.orderings, lambda grammar, words: wugsmith.diff(grammar, grammar, words)]
)
def test_an_unread_letter_is_reported_at_its_row(tool):
    with pytest.raises(wugsmith.WugsmithError, match="no spelling rule reads the letter ж") as caught:
        tool(wugsmith.read(READING + "k -> x"), ["ca", "caж"])
    assert caught.value.place.line == 2 and "Add a rule" in caught.value.hint


def test_an_unread_letter_in_an_entry_is_reported_at_its_line():
    grammar = wugsmith.read(READING + "k -> x\nlexicon\n  good /ca/\n  bad /caж/")
    assert [finding.place.line for finding in wugsmith.check(grammar) if finding.kind == "fault"] == [8]
    assert ":8:" in wugsmith.orderings(grammar).notes[0]
