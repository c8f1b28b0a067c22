"""Rules that look idle and work, and edits that look harmless and aren't."""

import pytest

import wugsmith
from wugsmith.engine.analysis.lint.static import lint
from wugsmith.engine.grammar import Grammar


def kinds(text, words=()):
    return [one.kind for one in wugsmith.check(wugsmith.read(text), words) if not one.note]


def changed_words(old, new, words=()):
    found = wugsmith.diff(wugsmith.read(old), wugsmith.read(new), words)
    return [(row["word"], row["old"], row["new"]) for row in found.words]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("V -> [-nasal]", "tĩ"),
        ("V -> [+voice]", "ti̥"),
        ("[a, +nasal, -voice] -> e", "tḁ̃"),
        ("{i, u}ː -> a", "tuː"),
        ("class T = {p, t}\nTʰ -> f", "tʰa"),
        ("V -> [-diphthong]", "ta͡i"),
        ("[+nasal] -> [+voice]", "n̥a"),
        ("[+nasal, -sonorant] -> s", "z̃a"),
        ("[V, +diphthong, +nasal, +long] -> a", "tõː͡i"),
        ("[+prenasal, affricate, +round] -> n", "ⁿd͡zʷa"),
        ("[V, tone=214] -> e", "ma˨˩˦"),
        ("[+syllabic, -sonorant, +stress] -> a", "ˈs̩"),
        ("a ˈe -> a ˈe", "ˈaˈe"),
        ("[a, +stress] -> ∅\nˈa -> o", "tˈaa"),
        ("ˈe -> a\n[i, +stress] -> ∅\nˈe -> o", "tˈie"),
        ("a -> e / _ i @tier=V\nu -> w\na -> o / _ i @tier=V", "aui"),
        ("syllables (C)V(C)\nt -> s / _ .\ni -> j\nt -> d / _ .", "atia"),
        ("class X = {k, ɡ}\nclass Y = {∅, x}\na -> e / _ t\nX -> Y\na -> o / _ t", "akt"),
        ("block @first-match\n-d / [+voice] _\n-t / [+nasal] _", "an̥"),
        ("block @first-match\n-d / # C0 _\n-t / a _ #", "ta"),
        ("block @first-match\n-d / {p, t, k} _\n-t / [plosive, -voice, velar] _", "akʰ"),
    ],
)
def test_the_last_rule_works_on_a_word_that_the_file_never_hints_at(text, word):
    grammar = wugsmith.read(text)
    assert wugsmith.apply(grammar, word) != wugsmith.apply(Grammar(grammar.statements[:-1]), word)
    assert [str(one) for one in lint(grammar)] == []


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("[+front, +back] -> a", "impossible"),
        ("[C, +stress] -> t", "impossible"),
        ("[+trill, +tap, +diphthong] -> r", "impossible"),
        ("inventory english\n[+click] -> k", "impossible"),
        ("[+round] -> [+labial]", "vacuous"),
        ("{ã, õ} -> [+nasal]", "vacuous"),
        ("V + C -> V + C", "vacuous"),
        ("inventory letters\nV -> V", "vacuous"),
        ("V -> [+stress]\n[V, -stress] -> ə", "shadowed"),
        ("V -> [-nasal]\n[V, +nasal] -> a", "shadowed"),
        ("V -> ˈV\n[V, -stress] -> ə", "shadowed"),
        ("[C, -sonorant] -> [-voice] / V _ #\nb -> m / V _ #", "shadowed"),
        ("syllables (C)V(C)\nt -> s / _ .\nt -> d / _ .", "shadowed"),
    ],
)
def test_a_true_finding(text, kind):
    assert kinds(text) == [kind]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("V -> [-nasal]\ntest /mõ/ => mo", ()),
        ("r: a -> e\na -> o\ntest /ta/[-r] => to", ()),
        ("r: a -> e\na -> o", ["ta", "ta[-r]"]),
        ("cells pl\n-i @cell=pl\nd -> t / _ #\nlexicon\nx /pa/\ntest /pad/ => pat", ()),
        ('cells "PL;NOM" "SG;DAT"\n-m @tags="PL;DAT"\nlexicon\nx /pa/\ntest x => pam @cell="PL;DAT"', ()),
        (
            'cells "PL;NOM" "SG;DAT"\nr: -m @tags="PL;DAT" @marked\nlexicon\nx /pa/ [+r]\ntest x => pam @cell="PL;DAT"',
            (),
        ),
    ],
)
def test_a_known_word_shows_the_rule_at_work(text, words):
    assert kinds(text, words) == []


def test_an_optional_rule_that_matches_in_vain_is_not_called_unmatched():
    assert kinds("V -> [-nasal] @optional\nlexicon\nx /pa/") == ["vacuous"]


def test_a_dot_needs_a_template_or_dotted_words():
    rule = "t -> s / _ ."
    assert kinds(rule) == kinds(f"{rule}\nlexicon\nx /atka/") == kinds(rule, ["at"]) == ["no-syllables"]
    assert kinds(f"syllables (C)V(C)\n{rule}") == kinds(f"{rule}\nlexicon\nx /at.ka/") == []
    assert kinds(f"{rule}\ntest /at.ka/ => as.ka") == kinds(rule, ["at.ka"]) == []


@pytest.mark.parametrize(
    ("old", "new", "word", "outputs"),
    [
        ("∅ -> $1 / V=1 t _ | _ k V=1", "∅ -> $1 / _ k V=1 | V=1 t _", "otki", ("otoki", "otiki")),
        (
            "s -> [αvoice] / [αvoice] _ | _ [αvoice]",
            "s -> [αvoice] / _ [αvoice] | [αvoice] _",
            "ast",
            ("azt", "ast"),
        ),
        ("a -> e / k _", "a -> e / _ | k _", "ta", ("ta", "te")),
        ("{aː, V} -> e", "{V, aː} -> e", "taː", ("te", "teː")),
        ("{p, t} {t, p} -> {t, p} {p, t}", "{p, t} {p, t} -> {p, t} {p, t}", "apt", ("atp", "apt")),
        ("a -> á", "a -> a˦", "ta", ("tá", "ta˦")),
        ("syllables (C)V(C)", "syllables (C)(C)V(C)", "at.ra", ("at.ra", "a.tra")),
    ],
)
def test_an_edit_that_changes_a_word_is_listed_with_it(old, new, word, outputs):
    assert changed_words(old, new, [word]) == [(word, *outputs)]
    assert wugsmith.diff(wugsmith.read(old), wugsmith.read(new), ["u"]).changes


@pytest.mark.parametrize(
    ("old", "new"), [("pa.ta", "pat.a"), ("pata", "pa.ta"), ("pata", "ˈpata"), ("ˈpata", "ˌpata"), ("páta", "pàta")]
)
def test_entries_that_differ_only_in_dots_stress_or_tone(old, new):
    assert changed_words(f"lexicon\nx /{old}/", f"lexicon\nx /{new}/") == [("x", old, new)]


def test_a_name_that_moves_to_another_rule_takes_its_exceptions_along():
    lexicon = "lexicon\nx /ta/ [-r]"
    found = wugsmith.diff(
        wugsmith.read(f"r: a -> e\nt -> d\n{lexicon}"), wugsmith.read(f"a -> e\nr: t -> d\n{lexicon}")
    )
    assert found.changes["change"] == ["changed", "changed"]
    assert found.words.rows[0][2:4] == ["da", "te"]


def test_a_doublet_that_gets_a_lemma_of_its_own():
    assert not changed_words("lexicon\nx /ta/\nx /ti/", "lexicon\nx /ti/\nx /ta/")
    assert changed_words("lexicon\nx /ta/\nx /ti/", "lexicon\nx /ta/\ny /ti/") == [("x", "ti", "ta")]


def test_a_renamed_mark_in_a_test_is_no_difference():
    text = "{0}: a -> e @marked\ntest /ta/[+{0}] => te"
    assert not wugsmith.diff(wugsmith.read(text.format("up")), wugsmith.read(text.format("raise")))


def test_a_form_outside_the_paradigm():
    text = "cells pl\n-i @cell=pl\nd -> {} / _ #\nlexicon\nx /pad/"
    assert changed_words(text.format("t"), text.format("s")) == [("x", "pat", "pas")]


def test_made_up_words_have_what_a_feature_change_works_on():
    assert changed_words("V -> [-nasal]", "V -> V")


def test_the_words_do_not_rest_on_the_list_of_edits(monkeypatch):
    monkeypatch.setattr("wugsmith.engine.analysis.diff.normal_form.NormalForms.rewrite", lambda self, rule: "alike")
    monkeypatch.setattr("wugsmith.engine.analysis.diff.normal_form.NormalForms.context", lambda self, rule: "alike")
    assert changed_words("a -> e\nlexicon\nx /ta/", "a -> o\nlexicon\nx /ta/") == [("x", "te", "to")]
    assert changed_words("a -> e", "a -> o")


def test_parse_heeds_the_dots_that_a_form_is_typed_with():
    grammar = wugsmith.read("lexicon\nx /pa.ta/\ny /pat.a/")
    assert wugsmith.parse(grammar, "pa.ta")["lemma"] == ["x"]
    assert wugsmith.parse(grammar, "pata")["lemma"] == ["x", "y"]


def test_parse_gives_no_entry_that_cannot_be_derived():
    grammar = wugsmith.read("a -> e @optional\ne -> ee @repeat\nlexicon\nx /ta/")
    assert wugsmith.parse(grammar, "ta")["stem"] == [None]


@pytest.mark.parametrize(
    "text",
    [
        "∅ -> . / V _ V\nlexicon\nx /tai/",
        ". -> ∅\nlexicon\nx /ta.i/",
        "∅ -> . / V _ C V\nt -> s / . _\nlexicon\nx /ata/",
        "r: ∅ -> . / V _ V @marked\nlexicon\nx /tai/ [+r]",
        "syllables (C)V(C)\nV . t -> V t .\nt -> s / _ .\nlexicon\nx /ata/",
    ],
)
def test_a_rule_that_only_writes_or_deletes_a_dot_is_at_work(text):
    assert wugsmith.check(wugsmith.read(text)) == []


def test_a_written_dot_is_a_difference_and_can_feed():
    lexicon = "lexicon\nx /ata/"
    found = wugsmith.diff(
        wugsmith.read(f"r: ∅ -> . / V _ C\n{lexicon}"), wugsmith.read(f"r: ∅ -> . / C _ V\n{lexicon}")
    )
    assert found.words.rows == [["x", None, "a.ta", "at.a", "r"]]
    (row,) = wugsmith.orderings(wugsmith.read(f"p: ∅ -> . / V _ C\nq: t -> s / . _\n{lexicon}")).rows
    assert row == ["p", "q", "feeding", "yes", "x", "a.sa", "a.ta"]


def test_parse_knows_an_output_that_reads_back_as_other_segments():
    assert wugsmith.parse(wugsmith.read("segment ts\n-s\nlexicon\nx /at/"), "ats")["lemma"] == ["x"]
