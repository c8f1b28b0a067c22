"""Gaps, headers and columns as people write them."""

from pathlib import Path

import pytest

import wugsmith
from wugsmith import WugsmithError
from wugsmith.engine.patterns import MINUS, PLUS
from wugsmith.tables.feature_table import read_feature_table
from wugsmith.tables.java_files import read_stems
from wugsmith.tables.pairs import read_pairs
from wugsmith.tables.reader import read_table

pytestmark = pytest.mark.usefixtures("cli")  # for its empty folder


def saved(text, name="t.tsv"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def pairs(source, columns=None):
    table = read_pairs(source, columns)
    rows = zip(table.words("stem"), table.words("form"), table.optional("cell"), strict=True)
    return [" ".join(filter(None, row)) for row in rows]


SHAPES = {
    "pairs": ("stem\tform\nmi\tmis\nlu\t{}\n", "mi mis"),
    "stems": ("stem\tform\nmi\tmis\n{}\tlus\n", "mi mis"),
    "doublet": ("stem\tform\nmi\tmis ~ {}\n", "mi mis"),
    "wide": ("stem\tpl\nmi\tmis\nlu\t{}\n", "mi mis pl"),
    "unimorph": ("mi\tmis\tN;PL\nlu\t{}\tN;PL\n", "mi mis N;PL"),
    "long": ("lexeme\tcell\tphon_form\nA\tsg\tmi\nA\tpl\tmis\nB\tsg\t{}\nB\tpl\tlus\n", "mi mis pl"),
    "cldf": ("Parameter_ID\tForm\tStem\nA\tmis\tmi\nB\t{}\tlu\n", "mi mis"),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("gap", ["-", "–", "—", "−", "---", "#DEF#", "#MISSING#"])
def test_a_gap_makes_no_pair(shape, gap):
    text, pair = SHAPES[shape]
    assert pairs(saved(text.format(gap))) == [pair]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("mark", ["NA", "N/A", "?"])
def test_what_could_be_a_gap_or_a_word_is_named(shape, mark):
    with pytest.raises(WugsmithError) as refusal:
        read_pairs(saved(SHAPES[shape][0].format(mark)))
    assert refusal.value.cause == f"{mark} is ambiguous: it could be a gap or a word"
    assert mark in refusal.value.place.text


def test_brackets_make_a_word_of_na():
    assert pairs(saved("stem\tform\n[NA]\t[NA]\n")) == ["NA NA"]


def test_a_table_of_gaps_has_no_pairs():
    with pytest.raises(WugsmithError, match="has no word pairs"):
        read_pairs(saved("stem\tform\nmi\t-\n"))


def test_a_dash_is_no_lemma_and_na_no_cell_of_a_paradigm():
    assert read_table(saved("lemma\tstem\n-\tmi\nA\tlu\n")).optional("lemma") == [None, "A"]
    assert pairs(saved("stem\tpl\tcount\nmi\tmis\tNA\nlu\tlus\t1e3\n")) == ["mi mis pl", "lu lus pl"]


def test_an_ambiguous_stem_fails_alone(cli):
    run = cli("apply", saved("inventory letters\n-s\n", "s.rules"), "-i", saved("stem\tid\nNA\t1\nmi\t2\n"))
    assert (run.code, run.out) == (1, "stem\tid\toutput\nNA\t1\t\nmi\t2\tmis\n")
    assert "t.tsv:2:1: NA is ambiguous" in run.err


@pytest.mark.parametrize("delimiter", "\t,|")
@pytest.mark.parametrize("columns", [None, "stem,form,cell"])
def test_a_tag_is_no_header(delimiter, columns):
    text = "ir va V;2;FORM\nir vas V;2;INFM\n".replace(" ", delimiter)
    assert pairs(saved(text), columns) == ["ir va V;2;FORM", "ir vas V;2;INFM"]


def test_a_gloss_is_no_header():
    assert pairs(saved("mi\tmis\tshape, form\nlu\tlus\tcat, dog\n"), "stem,form,gloss") == ["mi mis", "lu lus"]


def test_a_cell_may_be_called_from():
    assert pairs(saved("sg\tfrom\nmi\tmito\n"), "stem=sg") == ["mi mito from"]
    assert pairs(saved("stem\tfrom\tto\nmi\tmito\tmiba\n")) == ["mi mito from", "mi miba to"]
    assert pairs(saved("stem\tfrom\nmi\tmito\n"), "stem=stem") == ["mi mito from"]
    assert pairs("t.tsv", "form=from") == ["mi mito"]


@pytest.mark.parametrize("header", ["input\toutput", "Inputs\tOutputs", "UR\tSR", "underlying\toutput"])
def test_inputs_and_outputs_are_pairs(header):
    table = read_pairs(saved(f"{header}\nmi\tmis\n"))
    assert (pairs(table), table.notes) == (["mi mis"], ())


def test_numbers_without_a_name_are_asked_about(cli):
    saved("-s\n", "s.rules")
    saved("mi\tmis\tN;PL\t6.5\nlu\tlus\tN;PL\t2\n")
    for run in (cli("eval", "s.rules", "t.tsv"), cli("learn", "t.tsv")):
        assert run.code and not run.out
        assert "column 4 has numbers, but no name" in run.err and "--columns stem,form,cell,rating" in run.err
    assert read_table("t.tsv", "stem,form,cell,rating").numbers("rating") == [6.5, 2]
    assert read_pairs("t.tsv", "stem,form,cell,notes").notes == ("Columns not used: notes.",)
    with pytest.raises(WugsmithError, match="column 4 has numbers"):
        read_pairs([("mi", "mis", "pl", 6.5)])


@pytest.mark.parametrize(
    "text, columns, unused",
    [
        ("stem\tform\tjudgement\tfrequency\nmi\tmis\t6\t3\n", None, "judgement"),
        ("stem\tform\t\nmi\tmis\tcheck\n", None, "column 3"),
        ("mi\tmis\t6\n", "stem,form", "column 3"),
        ("mi\tmis\tN;PL\tmi|s\n", None, "column 4"),
        ("stem\tgoal\tsource\nmi\tmiba\tmito\n", None, "source"),
        ("lexeme\tcell\tphon_form\torth_form\nA\tsg\tmi\tme\nA\tpl\tmis\tmes\n", None, "orth_form"),
    ],
)
def test_a_column_that_is_not_used_is_named(text, columns, unused):
    assert f"Columns not used: {unused}." in read_pairs(saved(text), columns).notes


def test_ratings_name_the_columns_that_they_do_not_use():
    table = saved("stem\tform\trating\trater\nsplɪŋ\tsplʌŋ\t5\tAl\n")
    assert "Columns not used: rater." in wugsmith.evaluate("english-past", table).notes


def test_a_doublet_in_a_table_of_forms():
    text = "lexeme\tcell\tphon_form\nA\tsg\tmi ~ me\nA\tpl\tmis ~ min\n"
    assert sorted(pairs(saved(text))) == ["me min pl", "me mis pl", "mi min pl", "mi mis pl"]


def test_the_forms_of_a_paralex_table_are_the_input():
    saved("form_id,lexeme,cell,orth_form,phon_form\n1,A,sg,me,m i\n2,A,pl,#DEF#,#DEF#\n", "forms.csv")
    table = read_table("forms.csv")
    assert (table.words("stem"), table.gaps("stem")) == (["m i", ""], {1})
    assert "form" not in read_stems("forms.csv")


def test_a_feature_table_as_phoible_writes_it():
    text = (
        "segment,GlyphID,syllabic,nasal,voice\n"
        'p,0070,-,-,-\nmb,006D+0062,-,"+,-",+\nia,0069+0061,"-,+",-,"0,+"\n|,007C,|,|,|\n'
    )
    rows = read_feature_table(saved(text, "features.csv"))
    assert {row.symbols[0]: [(term.feature, term.low) for term in row.features.terms] for row in rows} == {
        "p": [("syllabic", MINUS), ("nasal", MINUS), ("voice", MINUS)],
        "mb": [("syllabic", MINUS), ("voice", PLUS)],
        "ia": [("syllabic", PLUS), ("nasal", MINUS), ("voice", PLUS)],
    }


def test_totals_and_remarks_are_not_words():
    table = read_pairs(saved("stem\tform\tfrequency\nsum\tsums\t１．５\nTotal\t\t1.5\n"))
    assert (pairs(table), table.numbers("frequency")) == (["sum sums"], [1.5])
    assert pairs(saved("stem\tpl\tRemarks\nmi\tmis\tchecked\n")) == ["mi mis pl"]


def test_a_report_tests_the_cells_of_a_wide_table():
    grammar = saved("cells pl\n-s @cell=pl\n", "s.rules")
    assert "milo" in wugsmith.report(grammar, Path(saved("stem\tpl\nmi\tmilo\n")))


def test_apply_passes_over_a_gap_among_the_forms(cli, tmp_path):
    (tmp_path / "g.rules").write_text("o -> u\n")
    (tmp_path / "forms.csv").write_text("lexeme,cell,phon_form\nscissor,sg,#DEF#\nscissor,pl,s o z\n")
    done = cli("apply", "g.rules", "-i", "forms.csv", "--format", "csv")
    assert (done.code, done.out.splitlines()[1:]) == (0, ["scissor,sg,#DEF#,", "scissor,pl,s o z,s u z"])
