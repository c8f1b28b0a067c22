"""Stages, loans and spelling."""

import pytest

import wugsmith
from wugsmith.dsl.printer import print_grammar

SPANISH = """
block reading @from-spelling
  c -> k
  qu -> kʷ
  ō -> oː
  ll -> lː
stage "Latin"
lenition: {t, k} -> {d, ɡ} / V _ V
oː -> o
block @to-spelling
  k -> c
  lː -> ll
stage "Old Spanish"
lː -> ʎ
spirants: d -> ð / V _ V
block writing @to-spelling
  ʎ -> y
  k -> c
  kʷ -> cu
  ð -> đ
lexicon
  life /vita/
  boat /boteda/ @stage="Old Spanish"
  go /ire/ =/kaʎa/
test life => viđa
test life => vida @stage="Old Spanish"
test /focō/ => fokoː @stage=Latin
"""


def derived(text, words, **options):
    return wugsmith.apply(wugsmith.read(text), words, **options)


def test_each_stage_has_a_column_in_its_own_spelling():
    table = derived(SPANISH, ["Callō", "vita", "boteda"], stages=True)
    assert table.header == ["stem", "Latin", "Old Spanish", "output"]
    assert table.rows == [
        ("Callō", "kalːoː", "Callo", "Cayo"),
        ("vita", "vita", "vida", "viđa"),
        ("boteda", "", "boteda", "boteđa"),
    ]


@pytest.mark.parametrize("stage", ["Latin", "Old Spanish"])
def test_stopping_at_a_stage_gives_its_column(stage):
    words = ["Callō", "vita", "boteda", "focō"]
    assert derived(SPANISH, words, until=stage) == derived(SPANISH, words, stages=True)[stage]


def test_a_typed_word_enters_at_since_and_a_lemma_at_its_own_stage():
    assert derived(SPANISH, "mateda", since="Old Spanish") == "mateđa"
    assert derived(SPANISH, [], lemma="life", since="Old Spanish") == ["viđa"]
    assert derived(SPANISH, ["ata"], since="Old Spanish", stages=True).header == ["stem", "Old Spanish", "output"]


def test_a_listed_form_is_spelt():
    assert derived(SPANISH, "ire") == "caya"


def test_a_loan_enters_between_two_stages_with_no_rule_between():
    table = derived("stage A\nstage B\na -> e\nlexicon\nx /pa/ @stage=B", ["pa"], stages=True)
    assert table.rows == [("pa", "", "pa", "pe")]


def test_a_stage_ends_a_block():
    assert derived("block @first-match\na -> e\nstage A\ne -> i\ni -> u", "pa") == "pu"


def test_a_stage_has_the_variants_and_the_template_of_its_time():
    assert derived("t -> d @optional\nstage A\nd -> t", ["ta"], stages=True).rows == [("ta", "ta ~ da", "ta")]
    text = "syllables (C)(C)V\nx -> h\nstage A\nsyllables (C)V(C)\nh -> x"
    assert derived(text, ["mosta"], stages=True, syllables=True).rows == [("mosta", "mo.sta", "mos.ta")]


def test_stages_in_phrases_and_cycles():
    text = "block @cyclic\na -> e / _ #\nstage A\nblock @phrase\ne -> ∅ / _ # V"
    assert derived(text, ["[[pa]ta] ok"], stages=True).rows == [("[[pa]ta] ok", "pete ok", "pet ok")]


FROM, TO = "block @from-spelling\n", "block @to-spelling\n"


@pytest.mark.parametrize(
    ("text", "word", "output"),
    [
        (FROM + "σ -> s\nο -> o\nφ -> pʰ\nς -> s", "Σοφος", "sopʰos"),
        (FROM + "с -> s\nо -> o\nк -> k\nь -> ∅", "Сокь", "sok"),
        (FROM + "क -> ka\nकि -> ki", "ककि", "kaki"),
        (FROM + "c -> s / _ {e, i}\nc -> k", "cˈeca", "sˈeka"),
        ("class Front = {e, ī}\n" + FROM + "c -> s / _ Front\nī -> iː", "cīceca", "siːseca"),
        (FROM + "s -> z / V _ V", "sasa", "saza"),
        (FROM + "C=1 $1 -> $1ː", "atta", "atːa"),
        (FROM + "Q -> χ\nq -> k", "Qaq", "χak"),
        (FROM + "h -> ∅ / # _", "*haha", "*aha"),
        (FROM + "c -> k\n" + TO + "k -> qu", "*Ceca", "*Quequa"),
        (FROM + "c -> k\n" + TO + "k -> qu", "CECA", "QUEQUA"),
        (FROM + "ı -> ɯ\n" + TO + "ɯ -> ı", "İlık", "İlık"),
        (FROM + "ı -> ɯ\n" + TO + "ɯ -> ı", "Ilık", "Ilık"),
        ("phrases\n" + FROM + "c -> k\n" + TO + "k -> q", "ca Ca", "qa Qa"),
        (FROM + "c -> k\nblock\nk -> ɡ / + _", "a+ca", "aɡa"),
        (FROM + "c -> k\nblock @cyclic\nk -> ɡ / # _", "[a[ca]]", "aɡa"),
        (TO + 'ʔ -> "\'"\nʃ -> š\nɲ -> ny', "ˈʃo.ɲaʔ", "šonya'"),
        (TO + "ˈa -> á / _ #", "ɡaˈta", "gatá"),
        (TO + "ˈV -> V '\u0301'", "ˈpata", "páta"),
        (TO + "ɔ -> ọ", "ɔ́kɔ̀", "ọ́kọ̀"),
        (TO + "∅ -> . / V _ V", "pai", "pa.i"),
        (TO + "+ -> '-'", "pa+ta", "pa-ta"),
        (TO + "a -> A\nk -> к", "k a t", "кAt"),
        (TO + "x -> h", "xan⁵¹", "han⁵¹"),
        ("macron length\n[V, -long] -> ∅ / _ #", "oktō", "oktō"),
        ("macron length\nō -> u", "ōko", "uko"),
        ("macron length\nV̄ -> V / _ #", "ōkō", "ōko"),
        ("macron length\na -> [+long]", "pa", "pā"),
        ("macron length\na -> [+long]", "poːpa", "poːpaː"),
        ("macron length\np -> b", "pṓ", "bṓ"),
        ("a -> e", "pā", "pē"),
        ("stage -> x\nmacron -> y", "stagemacron", "xy"),
    ],
)
def test_spelling(text, word, output):
    grammar = wugsmith.read(text)
    assert wugsmith.apply(grammar, word) == output
    assert wugsmith.read(print_grammar(grammar)) == grammar


def test_the_grammar_is_printed_back():
    grammar = wugsmith.read(SPANISH)
    assert wugsmith.read(print_grammar(grammar)) == grammar


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (SPANISH, {"until": "Old Spansh"}, "no stage Old Spansh\nDid you mean Old Spanish"),
        (SPANISH, {"since": "Old Spanish", "until": "Latin"}, "Latin is earlier than Old Spanish"),
        ("a -> e", {"stages": True}, "has no stages"),
        (FROM + "c -> k", {}, "no spelling rule reads the letter þ(?s:.*)Add a rule"),
        ("stage A\nlexicon\nx /a/ @stage=B", {}, "3:.*no stage B"),
        ("stage A\nstage A", {}, "already a stage A"),
        ("a -> e\n" + FROM + "c -> k", {}, "must come first"),
        (TO + "k -> c\nblock\na -> e", {}, "rules on sounds follow"),
        ("block @to-spelling @first-match", {}, "can't be @first-match"),
        ("macron tone", {}, "can't be tone"),
    ],
)
def test_bad_input(text, options, message):
    with pytest.raises(wugsmith.WugsmithError, match=message):
        derived(text, "þa", **options)


def test_test_lines_and_the_golden_file_go_by_stage(tmp_path):
    path = tmp_path / "g.rules"
    path.write_text(SPANISH, encoding="utf-8")
    assert wugsmith.run_tests(path, update=True)
    golden = (tmp_path / "g.golden").read_text(encoding="utf-8").splitlines()
    assert golden[:2] == ["lemma\tstem\tcell\tform\tstage", "life\tvita\t\tvita\tLatin"]
    assert wugsmith.run_tests(path)
    path.write_text(SPANISH.replace("{d, ɡ}", "{ð, ɡ}"), encoding="utf-8")
    verdict = wugsmith.run_tests(path)
    assert verdict.changes.rows == [("life in Old Spanish", "", "vida", "viða")]
    assert [failure.cause for failure in verdict.failures] == ["life in Old Spanish gives viða, not vida"]


def test_a_trace_shows_the_stages():
    rows = wugsmith.trace(wugsmith.read("a: a -> e\nstage A\ne: e -> i\nstage B"), "pa").rows
    assert [list(row) for row in rows[1:-1]] == [["a", "pe"], ["stage A", "[pe]"], ["e", "pi"], ["stage B", "[pi]"]]


def test_a_history_has_only_the_rules_that_changed_the_word():
    [table] = wugsmith.histories(wugsmith.read(SPANISH), ["vita"])
    assert table["step"] == [
        "underlying",
        "stage Latin",
        "lenition",
        "stage Old Spanish",
        "spirants",
        "ð -> đ",
        "surface",
    ]
    assert table["form"][-3:] == ["viða", "viđa", "viđa"]


@pytest.mark.parametrize("text", [TO + "k -> c", "macron length\na -> e", "a -> e\nstage A"])
def test_the_export_to_foma_refuses(text):
    with pytest.raises(wugsmith.WugsmithError, match="spelling|macron|stage"):
        wugsmith.foma(wugsmith.read(text))
