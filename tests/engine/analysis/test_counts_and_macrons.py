"""`check --counts`, and the note that points to `macron length`."""

import pytest

import wugsmith

HISTORY = """
block @from-spelling
  reading: c -> k
block changes
lenition: {t, k} -> {d, ɡ} / V _ V
idle: a -> a
block @to-spelling
  old: ɡ -> g
stage Old
spirants: d -> ð
block @to-spelling
  new: ð -> d
lexicon
  life /vita/
  all  /tutata/
  boat /boteda/ @stage=Old
"""


def counts(text, words=()):
    table = wugsmith.rule_counts(wugsmith.read(text), words)
    return dict(zip(table["rule"], table["words"], strict=True)), list(table.notes)


def test_a_word_counts_once_for_each_rule_that_changes_it():
    expected = {"reading": 0, "lenition": 2, "idle": 0, "old": None, "spirants": 3, "new": 3}
    assert counts(HISTORY) == (expected, ["Of 3 words."])


def test_a_word_counts_once_in_all_its_cells():
    text = "cells A B\none: -a @cell=A\ntwo: t -> d\nlexicon\n  x /pat/\n  y /pap/"
    assert counts(text)[0] == {"one": 2, "two": 1}


def test_given_words_take_the_place_of_the_lexicon_and_a_bad_one_is_named():
    found, (total, failed) = counts(HISTORY, ["Amico", "pa7"])
    assert (found["reading"], found["spirants"], total) == (1, 0, "Of 2 words.")
    assert failed.startswith("1 word could not be derived to the end, such as pa7")


def test_a_bad_word_has_its_line(tmp_path):
    (tmp_path / "words.txt").write_text("pa\n\npa7\npa7\n", encoding="utf-8")
    assert "words.txt:3:1): unknown symbol 7" in counts("a -> e", tmp_path / "words.txt")[1][1]


def test_counts_need_words():
    with pytest.raises(wugsmith.WugsmithError, match="no words to count"):
        counts("a -> e")


def test_the_command_prints_the_counts(cli, tmp_path):
    (tmp_path / "g.rules").write_text(HISTORY, encoding="utf-8")
    code, out, _ = cli("check", "g.rules", "--counts", "--format", "tsv")
    assert (code, out.splitlines()[2]) == (0, "lenition\t5\t2\tall")


@pytest.mark.parametrize(
    ("rules", "stem", "noted"),
    [
        ("[V, +long] -> [-long] / _ #", "amō", True),
        ("oː -> u", "amō", True),
        ("class Long = [V, +long]\nLong -> ∅ / _ #", "amō", True),
        ("macron length\noː -> u", "amō", False),
        ("oː -> u", "ámō", False),
        ("oː -> u\na -> á", "amō", False),
        ("oː -> u", "amoː", False),
        ("o -> u", "amō", False),
    ],
)
def test_a_macron_among_rules_of_length_gets_a_note(rules, stem, noted):
    findings = wugsmith.check(wugsmith.read(f"{rules}\nlexicon\n  love /{stem}/"))
    assert any(finding.kind == "macron" and "`macron length`" in finding.hint for finding in findings) == noted


def test_the_note_hides_no_problem():
    findings = wugsmith.check(wugsmith.read("oː -> u\nlexicon\n  love /amō/"))
    assert {finding.kind for finding in findings} == {"macron", "unmatched"}
