"""Compounds in every tool."""

import pytest

import wugsmith
from wugsmith.engine.derivation import Engine

RENDAKU = "rendaku: k -> ɡ / + _\nlexicon\n fog /kiri/\n morning /asa/\n chain /kusari/ [-rendaku]\n"
IRREGULAR = "cells SG PL\n-s @cell=PL\nlexicon\n man /man/ PL=/men/\n ox /ok/ PL:/ik/"


def test_parse_gives_members_before_guessed_stems():
    found = wugsmith.parse("japanese-rendaku", ["kawahimo", "teɡami"])
    assert found["gloss"] == ["leather-cord", "kawahimo", "hand-paper", "hand-god", "teɡami"]
    assert found["marks"][0] == "[]+[-rendaku]"
    assert wugsmith.parse("japanese-rendaku", "kawabimo", guess=False)["stem"] == [None]


def test_parse_finds_an_inflected_compound():
    assert wugsmith.parse("turkish-nouns", "kedievlerimde", guess=False)["gloss"] == ["cat-house-PL-1SG-LOC"]


@pytest.mark.parametrize(
    ("wug", "forms"),
    [("bal+kusari", {"balkusari"}), ("bal+kiri", {"balɡiri"}), ("kusari+kama", {"kusariɡama", "kusarikama"})],
)
def test_only_a_novel_member_is_the_wug(wug, forms):
    assert set(wugsmith.wug(wugsmith.read(RENDAKU), wug)["form"]) == forms


def test_a_mark_is_idle_only_if_it_changes_no_compound(cli, tmp_path):
    (tmp_path / "g.rules").write_text(RENDAKU + " sky /sora/ [-rendaku]", encoding="utf-8")
    said = cli("check", str(tmp_path / "g.rules")).out
    assert "no effect on sky" in said and "chain" not in said


def test_a_trace_says_why_a_member_is_barred():
    derivations = Engine.of(wugsmith.read(RENDAKU)).trace(["asa+kusari", "kusari+asa"])
    assert [one.steps[0].result for one in derivations] == ["— (marked [-rendaku])", "—"]


def test_only_the_head_takes_its_listed_stem():
    assert wugsmith.apply(wugsmith.read(IRREGULAR), ["ok+ok", "man+ta"], cell="PL") == ["okiks", "mantas"]


def test_a_listed_head_and_a_loan_are_errors():
    with pytest.raises(wugsmith.WugsmithError, match="man, has the listed form men"):
        wugsmith.apply(wugsmith.read(IRREGULAR), "ta+man", cell="PL")
    with pytest.raises(wugsmith.WugsmithError, match="tea is a loan"):
        wugsmith.apply(wugsmith.read("a -> o\nstage Old\nlexicon\n tea /ta/ @stage=Old"), "ta+pa")
