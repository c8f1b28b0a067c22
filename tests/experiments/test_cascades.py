"""`eval` on a cascade: a rule is broken, and the report must lead to it."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wugsmith
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.experiments.evaluation.cascade.pairing import Pairing

CASCADE = """
lenition:   {p, t} -> {b, d} / V _ V
stage Early
fronting:   k -> s / _ [V, +front, -low]
merger:     {i, e, u, o} -> a / _ #
prothesis:  ∅ -> e / # _ s C
syncope:    a -> ∅ / V l _ #
stage Middle
spirants:   d -> ð
"""
STEMS = ["".join(parts) for parts in product(["p", "t", "m", "sp"], "aou", "ptkl", "aeiou")]


def attested(text=CASCADE, stems=STEMS):
    table = wugsmith.apply(wugsmith.read(text), stems, stages=True)
    return {name: table[name] for name in table.header}


def evaluated(text, table=None, **options):
    return wugsmith.evaluate(wugsmith.read(text), table or attested(), **options)


def without(name):
    return "\n".join(line for line in CASCADE.split("\n") if not line.startswith(name))


def picked(table, *names):
    return [tuple(row[name] for name in names) for row in table]


def test_a_right_cascade_has_nothing_to_report():
    result = evaluated(CASCADE)
    assert picked(result, "stage", "accuracy", "distance") == [("Early", 100, 0), ("Middle", 100, 0), ("form", 100, 0)]
    assert [len(result.tables[name]) for name in ("errors", "suspects", "wrong")] == [0, 0, 0]


def test_an_error_is_counted_at_the_stage_where_it_begins():
    result = evaluated(without("fronting"))
    assert picked(result, "right", "distance", "newly_wrong") == [(240, 0, 0), (216, 0.1, 24), (216, 0.1, 0)]
    assert picked(result.tables["errors"], "stage", "output", "attested", "wrong", "right") == [
        ("Middle", "k", "s", 24, 36)
    ]


def test_a_context_is_found_though_a_later_merger_hides_it():
    (error,) = evaluated(without("fronting")).tables["errors"]
    assert (error["wrong_in"], error["right_in"], error["after"], error["before"]) == (24, 0, "lenition", "merger")
    repaired = CASCADE.replace("_ [V, +front, -low]", error["context"])
    assert evaluated(repaired)["accuracy"] == [100] * 3


def test_a_missing_insertion_is_found_among_the_gaps():
    errors = evaluated(without("prothesis")).tables["errors"]
    assert picked(errors, "output", "attested", "context", "wrong_in", "right_in") == [("∅", "e", "_ s", 60, 0)]


@pytest.mark.parametrize(
    ("sound", "broken", "suspect"),
    [
        ("{b, d} / V _ V", "{b, d} / _ V", ("lenition", "changed")),
        ("{b, d} / V _ V", "{b, d} / a _ V", ("lenition", "missed")),
        ("k -> s", "k -> x", ("fronting", "changed")),
        ("V l _ #", "V {l, b} _ #", ("syncope", "changed")),
        ("V l _ #", "o l _ #", ("syncope", "missed")),
        ("# _ s C", "# _ {s, m}", ("prothesis", "changed")),
        ("# _ s C", "# _ s C a", ("prothesis", "missed")),
        ("d -> ð", "d -> ð / a _", ("spirants", "missed")),
    ],
)
def test_the_broken_rule_is_the_first_suspect_of_its_kind(sound, broken, suspect):
    suspects = picked(evaluated(CASCADE.replace(sound, broken)).tables["suspects"], "rule", "did")
    assert next(one for one in suspects if one[1] == suspect[1]) == suspect


def test_a_stage_may_be_unattested_or_have_variants():
    table = {"stem": ["pata", "mata", "tota"], "early": ["pada", "", "tota ~ toda"], "form": ["-", "mada", "toða"]}
    result = evaluated(CASCADE, table)
    assert picked(result, "stage", "rows", "right") == [("Early", 2, 2), ("form", 2, 1)]
    assert result.notes == ["Stages with no column of attested forms: Middle."]
    # With no form to clear it, the earlier rule is under suspicion too.
    assert result.tables["suspects"]["rule"] == ["lenition", "spirants"]


def test_spellings_and_loans_are_followed():
    text = """
block @from-spelling
  c -> k
stage Latin
lenition: {t, k} -> {d, ɡ} / V _ V
stage Old
spirants: {d, ɡ} -> {ð, ɣ}
block @to-spelling
  {ð, ɣ} -> {d, q}
  k -> c
lexicon
  petal /petalo/ @stage=Old
"""
    table = {"stem": ["Amico", "*vita", "petalo"], "Old": ["amiɡo", "*vida", "petalo"], "form": ["Amigo", "vida", ""]}
    result = evaluated(text, table)
    assert picked(result, "rows", "right") == [(3, 3), (2, 1)]
    assert picked(result.tables["errors"], "output", "attested") == [("q", "g")]
    assert result.tables["suspects"]["rule"] == ["spirants", "line 9"]


@pytest.mark.parametrize(
    ("text", "stem", "form", "rules"),
    [
        ("one: t -> d @optional\ntwo: a -> e / d _\nthree: a -> o", "tam", "dim", ["two"]),
        ("block @cyclic\n  one: t -> d / _ #\nblock last\n  two: a -> e", "[[pat]a]", "pete", ["one"]),
    ],
)
def test_any_grammar_can_have_its_errors_traced(text, stem, form, rules):
    assert evaluated(text, [(stem, form)], errors=True).tables["suspects"]["rule"] == rules


def test_two_cascades_are_compared_at_each_stage():
    grammars = {"new": wugsmith.read(CASCADE), "old": wugsmith.read(without("fronting"))}
    tables = wugsmith.evaluate(grammars, attested()).tables
    assert picked(tables["paired"], "measure", "lead") == [("Early", 0), ("Middle", 10), ("form", 10)]
    assert tables["errors"]["grammar"] == ["old"]


@pytest.fixture
def files(tmp_path):
    def write(table):
        (tmp_path / "g.rules").write_text(CASCADE, encoding="utf-8")
        (tmp_path / "t.tsv").write_text(table, encoding="utf-8")
        return "g.rules", "t.tsv"

    return write


def test_bad_cells_are_reported_and_the_rest_are_scored(cli, files):
    table = "stem\tEarly\tMidle\npata\tpada\tx\npa7a\tpada\tx\nmata\tma7a\tx\n\tpada\tx\n"
    code, out, err = cli("eval", *files(table), "--format", "tsv")
    assert code == 1
    assert out.splitlines()[1].split("\t")[1:5] == ["Early", "all", "3", "1"]
    assert all(text in err for text in ("t.tsv:3:3", "t.tsv:4:8", "this row has no stem", "Columns not used: Midle."))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("stem\tErly\npata\tpada\n", "with its stage (Early, Middle)"),
        ("Early\tform\npada\tpaða\n", "--columns stem="),
        ("stem\tEarly\n", "has no words"),
    ],
)
def test_a_table_that_cannot_be_scored_says_why(cli, files, table, message):
    code, _, err = cli("eval", *files(table))
    assert code and message in err


words = st.lists(st.sampled_from("ptkai"), max_size=6).map(tuple)


@given(words, words)
def test_a_pairing_keeps_both_words(old, new):
    pairs = Pairing(Inventory(wugsmith.read(""))).pairs(old, new)
    assert (tuple(pair.old for pair in pairs if pair.old), tuple(pair.new for pair in pairs if pair.new)) == (old, new)


def test_a_late_fault_leaves_the_earlier_stages_right():
    grammar = wugsmith.read("t -> d\nstage Old\nd -> [+click, +trill]")
    result = wugsmith.evaluate(grammar, {"stem": ["ata"], "Old": ["ada"], "form": ["ara"]})
    assert (result["right"], len(result.faults)) == ([1, 0], 1)


def test_an_error_in_a_phrase_is_traced_to_its_rule():
    grammar = wugsmith.read("raising: o -> u\nblock sandhi @phrase\n  assimilation: n -> m / _ # [-sonorant]")
    table = {"stem": ["on pa", "on ta", "an ta ko", "an la"], "form": ["um pa", "un ta", "an ta ku", "anla"]}
    tables = wugsmith.evaluate(grammar, table, errors=True).tables
    assert [row[1:5] for row in tables["errors"].rows] == [["m", "n", 2, 1]]
    assert tables["suspects"]["rule"] == ["assimilation"]


READS_C = "block reading @from-spelling\n  c -> k\nstage Latin\nlenition: k -> g / V _ V\nstage Old\n"


@pytest.mark.parametrize(("declaration", "written"), [("", "ɡaɡo"), ("segment g\n", "gago")])
def test_a_history_writes_one_g(declaration, written):
    grammar = wugsmith.read(declaration + READS_C)
    tables = wugsmith.evaluate(grammar, {"stem": ["gaco", "ɡaco"], "Old": ["kago", "kaɡo"]}).tables
    assert tables["wrong"]["output"] == [written] * 2 and tables["errors"]["output"] == [written[0]]
    assert "changed" not in tables["suspects"]["did"]


def test_a_misspelt_stage_in_a_heading_gets_a_suggestion():
    result = wugsmith.evaluate(wugsmith.read(READS_C), {"stem": ["ca"], "Olde": ["ka"], "form": ["ka"]})
    assert any("no stage Olde. Did you mean Old?" in note for note in result.notes)
