"""Compounds, glosses and slots."""

import random

import pytest

import wugsmith
from wugsmith.dsl.printer import print_grammar
from wugsmith.dsl.testing.lines import failed_tests

TURKISH = """
block number
  -lar @tags=PL
block possessor @first-match
  -m / V _ @tags=1SG
  -ɯm @tags=1SG
  -mɯz @tags=1PL @gloss=our
block case @first-match
  -da @tags=LOC
  -dan @tags=ABL
  -∅ @tags=NOM
block harmony
  {a, ɯ} -> {e, i} / {e, i} C0 _ @ltr
  d -> t / [-voice] _
lexicon
  house /ev/
  street /sokak/
  su /su/ @gloss="fresh water"
"""
RENDAKU = """
rendaku: k -> ɡ / + _
lexicon
  fog /kiri/
  chain /kusari/ [-rendaku]
"""
GERMAN = """
block plural @first-match @cell=plural
  -ən @tags=FEM
  -ə @tags="!FEM"
block
  umlaut: a -> ɛ @marked
lexicon
  wife /frau/ @tags=FEM
  town /ʃtat/ [+umlaut]
  bank /bank/ [+umlaut]
  bench /bank/
"""


def glossed(text, word, **options):
    [row] = wugsmith.apply(wugsmith.read(text), word, gloss=True, **options)
    return f"{row['morphemes']} {row['gloss']}"


@pytest.mark.parametrize(
    ("text", "word", "cell", "output"),
    [
        (RENDAKU, "asa+kiri", None, "asaɡiri"),
        (RENDAKU, "asa+kusari", None, "asakusari"),
        (RENDAKU, "kusari+kama", None, "kusariɡama"),
        (RENDAKU, "a+kusari+kiri+kusari", None, "akusariɡirikusari"),
        (RENDAKU, "asa+kusari[]", None, "asaɡusari"),
        (RENDAKU + "whole /a+kusari/", "a+kusari", None, "aɡusari"),
        (RENDAKU.replace("+ _", "+ _ @optional"), "a+kiri+kusari", None, "akirikusari ~ aɡirikusari"),
        ("phrases" + RENDAKU, "a+kusari a+kiri", None, "akusari aɡiri"),
        ("block @cyclic" + RENDAKU, "[[[a][kusari]][kiri]]", None, "akusariɡiri"),
        ("block @simultaneous" + RENDAKU, "a+kusari+ka", None, "akusariɡa"),
        ("block @from-spelling\nc -> k\nblock" + RENDAKU.replace("/k", "/c"), "a+cusari+ca", None, "akusariɡa"),
        ("k -> x / + _\nx -> k" + RENDAKU, "a+kusari", None, "akusari"),
        (GERMAN, "ʃtat+frau", "plural", "ʃtɛtfrauən"),
        (GERMAN, "frau+ʃtat", "plural", "frauʃtɛtə"),
        (GERMAN, "bank+frau", None, "bɛnkfrau ~ bankfrau"),
        ("∅ -> ∅ / u _ # @gives=+umlaut" + GERMAN, "ʃtat+frau", None, "ʃtɛtfrɛu"),
    ],
)
def test_each_member_of_a_compound_keeps_its_marks_and_tags(text, word, cell, output):
    assert wugsmith.apply(wugsmith.read(text), word, cell=cell) == output


@pytest.mark.parametrize(
    ("text", "word", "cell", "interlinear"),
    [
        (TURKISH, "ev", "PL;1SG;LOC", "ev-ler-im-de house-PL-1SG-LOC"),
        (TURKISH, "sokak", "ABL", "sokak-tan street-ABL"),
        (TURKISH, "ev", "NOM", "ev house.NOM"),
        (TURKISH, "su", "1PL", "su-mɯz fresh.water-our"),
        (TURKISH, "at", "PL", "at-lar at-PL"),
        (TURKISH, "sokak+ev", "PL", "sokak-ev-ler street-house-PL"),
        (TURKISH, "house-PL-1SG-LOC", None, "ev-ler-im-de house-PL-1SG-LOC"),
        (TURKISH, "fresh.water-our", None, "su-mɯz fresh.water-our"),
        (TURKISH, "house.NOM", None, "ev house.NOM"),
        (TURKISH, "at-LOC", None, "at-ta at-LOC"),
        (TURKISH, "street+house-PL", None, "sokak-ev-ler street-house-PL"),
        ("phrases" + TURKISH, "house-LOC street", None, "ev-de sokak house-LOC street"),
        ("-d @cell=past\nlexicon\ngo /ɡo/ past=/wɛnt/", "ɡo", "past", "wɛnt go.past"),
        ("∅ -> um / # C _ @gloss=AV\nlexicon\nwrite /sulat/", "sulat", None, "s<um>ulat <AV>write"),
        ("ɡə- @gloss=PTCP\n-t @gloss=PTCP", "zaɡ", None, "ɡə-zaɡ-t PTCP-zaɡ-PTCP"),
        ("-d @gloss=PST\n∅ -> ə / d + _ d", "nid", None, "nid-əd nid-PST"),
        ("-d @gloss=PST\n∅ -> ə / d _ + d", "nid", None, "nidə-d nid-PST"),
        ("-i @gloss=PL\na i -> i", "pa", None, "p-i pa-PL"),
        ("-a @gloss=F\nt -> d @optional", "at", None, "at-a ~ ad-a at-F ~ at-F"),
        ("-ka @gloss=F\nblock @to-spelling\nk -> c", "ak", None, "ac-ca ak-F"),
        ("syllables (C)V\n-a @gloss=F\nσ -> [+stress] / _ #", "pat", None, "paˈt-a pat-F"),
    ],
)
def test_glosses(text, word, cell, interlinear):
    assert glossed(text, word, cell=cell) == interlinear
    assert wugsmith.read(print_grammar(wugsmith.read(text))) == wugsmith.read(text)


@pytest.mark.parametrize("name", ["turkish", "english-past", "yawelmani"])
def test_glossing_changes_no_form(name):
    grammar, rng = wugsmith.load(name), random.Random(0)
    lemmas = [rng.choice(grammar.entries).lemma for _ in range(30)]
    for cell in grammar.cells[:4] or [None]:
        table = wugsmith.apply(grammar, [], lemma=lemmas, cell=cell, gloss=True)
        assert table["output"] == wugsmith.apply(grammar, [], lemma=lemmas, cell=cell)
        assert [text.replace("-", "") for text in table["morphemes"]] == table["output"]


def test_glossed_input_needs_no_flag():
    assert wugsmith.apply(wugsmith.read(TURKISH), ["house-PL-LOC", "ev"]) == ["evlerde", "ev"]


@pytest.mark.parametrize(
    ("word", "cell", "message"),
    [
        ("ev", "LOC;ABL", "LOC and ABL compete for the block case(?s:.*)Keep one"),
        ("house-LOC-ABL", None, "LOC and ABL compete"),
        ("house-LOK", None, "Did you mean LOC"),
    ],
)
def test_bad_tags(word, cell, message):
    with pytest.raises(wugsmith.WugsmithError, match=message):
        wugsmith.apply(wugsmith.read(TURKISH), word, cell=cell)


def test_a_test_line_does_not_excuse_two_tags_for_one_slot():
    (failure,) = failed_tests(wugsmith.read(TURKISH + '\ntest house => evde @cell="LOC;ABL"'))
    assert failure.cause == "LOC and ABL compete for the block case, in the cell LOC;ABL"


@pytest.mark.parametrize(
    "text",
    [
        'block @first-match\n-a @tags="PL;GEN"\n-s @tags=GEN\n-n @tags=PL',
        'cells "GEN;PL"\nblock @first-match\n-a @tags=PL\n-s @tags=GEN',
    ],
)
def test_a_specific_affix_or_a_named_cell_is_no_clash(text):
    assert wugsmith.apply(wugsmith.read(text), "p", cell="GEN;PL") == "pa"


def test_a_word_with_a_lemma_of_its_own_is_one_new_stem():
    assert wugsmith.apply(wugsmith.read(RENDAKU), "asa+kusari", lemma="new") == "asaɡusari"
