"""A reconstruction's star has no say in whether a word is an entry."""

import pytest

import wugsmith

RULES = """
lenition: t -> d / V _ V
stage Old
apocope: a -> ∅ / _ #
lexicon
  father /*ata/ [-lenition, -apocope]
  mother /ita/ [-lenition, -apocope]
  loan /*ota/ @stage=Old
  aunt /*e+ta/ [-lenition]
  uncle /u+ta/ [-lenition]
"""
READING = "block @from-spelling\nc -> k\n"
OUTPUTS = {"ata": "ata", "ita": "ita", "ota": "ot", "eta": "et", "uta": "ut", "yta": "yd", "yta+ita": "ydaita"}


@pytest.fixture(params=["", READING], ids=["segments", "spelling"])
def grammar(request):
    return wugsmith.read(request.param + RULES)


@pytest.mark.parametrize("star", ["", "*"])
def test_a_word_finds_its_entry_and_keeps_the_star_as_typed(grammar, star):
    assert wugsmith.apply(grammar, [star + word for word in OUTPUTS]) == [star + form for form in OUTPUTS.values()]


def test_a_lemma_has_its_entrys_star_unless_the_word_is_typed(grammar):
    assert wugsmith.apply(grammar, lemma=["father", "mother"]) == ["*ata", "ita"]
    assert wugsmith.apply(grammar, ["ata", "*ita"], lemma=["father", "mother"]) == ["ata", "*ita"]


def test_members_of_compounds(grammar):
    assert wugsmith.apply(grammar, ["yta+ata", "*ita+yta", "yta+*ita"]) == ["ydaata", "*itayd", "yda*ita"]


def test_parse(grammar):
    assert wugsmith.parse(grammar, ["ata", "*ata", "ita", "*ita"])["lemma"] == ["father"] * 2 + ["mother"] * 2


def test_attested_and_rated_forms_may_lack_the_star_or_have_it():
    grammar = wugsmith.read("lenition: t -> d / V _ V\nlexicon\nfather /*ata/ [-lenition]")
    table = {"stem": ["ata", "*ata", "ata"], "form": ["ata", "ata", "*ata"]}
    assert wugsmith.evaluate(grammar, table)["right"] == [3]
    scores = wugsmith.wug(grammar, table, scorer="nsfc")["score"]
    assert scores == [0.5] * 3
