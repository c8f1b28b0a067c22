"""A slip in a cell or a lemma is never taken for something else."""

import re
from itertools import product

import pytest

import wugsmith
from wugsmith import WugsmithError

PLURAL = "-i @cell=plural\n"
TAGGED = "-ler @tags=PL\n-de @tags=LOC\n"
PAST = "-d\nlexicon\nring /ɹɪŋ/ =/ɹæŋ/\nwalk /wɔk/\n"
CASES = "cells N;SG;NOM N;PL;NOM N;SG;LOC N;SG;ABL\n-ler @tags=PL\n-de @tags=LOC\n"


def refusal(call, *arguments, **options):
    with pytest.raises(WugsmithError) as caught:
        call(*arguments, **options)
    return caught.value


def row(**columns):
    return {name: [value] for name, value in columns.items()}


@pytest.mark.parametrize(
    ("text", "cell", "cause", "form"),
    [
        (PLURAL, "pl", "no cell pl", "ev"),
        (PLURAL, "bare form", "no cell bare form", "ev"),
        (PLURAL + "test /ev/ => ev @cell=singular\n", "dual", "no cell dual", "ev"),
        (TAGGED, "PL;NOM", "no tag NOM", "evler"),
        (TAGGED, "N;LOC(PL)", "no tag N", "evlerde"),
        ("-i\n", "plural", "no cell plural", "evi"),
        ("cells singular plural\n" + PLURAL, "singular;plural", "no cell singular;plural", "ev"),
        (CASES + "-den @cell=N;SG;ABL\n", "N;PL;ABL", "no rule expresses its ABL", "evler"),
        (CASES + "-den @tags=SG;ABL\n", "N;PL;ABL", "no rule expresses its ABL", "evler"),
        ("cells M;SG F;SG F;PL\n-a @tags=F;SG\n-e @tags=PL\n", "M;PL", "no rule tells it from F;PL", "eve"),
        ("cells A;X B;Y\nblock @first-match\n-a @tags=A\n-i @tags=Y\n-o\n", "A;Y", "no rule expresses its Y", "eva"),
    ],
)
def test_a_cell_is_refused_and_the_line_in_the_hint_admits_it(text, cell, cause, form):
    grammar = wugsmith.read(text)
    for call in (wugsmith.trace, wugsmith.wug, wugsmith.parse, wugsmith.latex):
        assert cause in refusal(call, grammar, "ev", cell=cell).cause
    assert cause in refusal(wugsmith.paradigms, grammar, "ev", cells=cell).cause
    assert cause in refusal(wugsmith.foma, grammar, cell=cell).cause
    error = refusal(wugsmith.apply, grammar, "ev", cell=cell)
    assert cause in error.cause
    line = re.search("`(cells .*)`", error.hint)[1]
    assert wugsmith.apply(wugsmith.read(f"{line}\n{text}"), "ev", cell=cell) == form


@pytest.mark.parametrize(
    ("text", "cell", "form"),
    [
        (TAGGED, "LOC;PL", "evlerde"),
        (TAGGED, "LOC(PL)", "evlerde"),
        (CASES, "N;PL;LOC", "evlerde"),
        (CASES, "N;PL;ABL", "evler"),
        ("cells N;PL N;LOC\ne -> i @tags=PL\n∅ -> o / _ # @tags=LOC\n", "N;PL;LOC", "ivo"),
        (PLURAL + "test /ev/ => ev @cell=singular\n", "singular", "ev"),
    ],
)
def test_a_cell_that_can_be_built(text, cell, form):
    assert wugsmith.apply(wugsmith.read(text), "ev", cell=cell) == form


def test_a_learned_grammar_gives_an_unseen_cell_its_form_or_an_error():
    persons, tenses = {"1": "mi", "2": "so", "3": "ku"}, {"PST": "la", "FUT": "ne", "PRS": "ro"}
    forms = {f"V;{person};{tense}": persons[person] + tenses[tense] for person, tense in product(persons, tenses)}
    forms["V;1;PST"] = "zu"
    unseen = forms.pop("V;3;FUT")
    pairs = [(stem, prefix + stem, cell) for cell, prefix in forms.items() for stem in ("bata", "dig", "fep", "hov")]
    grammar = wugsmith.learn(pairs, inventory="letters", tell=lambda note: None)
    try:
        assert wugsmith.apply(grammar, "wag", cell="V;3;FUT") == unseen + "wag"
    except WugsmithError as error:
        assert "can't build the cell V;3;FUT" in error.cause


def test_eval_counts_a_cell_that_cannot_be_built_as_wrong():
    grammar = wugsmith.read(CASES + "-den @tags=SG;ABL\n")
    result = wugsmith.evaluate(grammar, [("ev", "evlerde", "N;PL;LOC"), ("ev", "evler", "N;PL;ABL")])
    assert result.tables["summary"]["accuracy"] == [50]
    assert "can't build the cell N;PL;ABL" in result.faults[0].cause


def test_a_cell_column_is_a_label_only_where_it_cannot_matter():
    one, two = ({"stem": ["ta", "ta"], "cell": ["V;PST", other]} for other in ("V;PST", "V;PRS"))
    assert wugsmith.apply(wugsmith.read("-d"), one)["output"] == ["tad", "tad"]
    assert wugsmith.wug(wugsmith.read("-d"), one)["form"] == ["tad", "tad"]
    assert wugsmith.apply(wugsmith.read("a -> e"), two)["output"] == ["te", "te"]
    assert "no cell V;PST" in refusal(wugsmith.apply, wugsmith.read("-d"), two).cause


def test_a_cell_left_out_is_an_error_where_the_bare_stem_cannot_be_meant():
    rules = "-o @cell=first\n-re @cell=infinitive\nt -> d / _ + V\n"
    grammar = wugsmith.read("cells first infinitive\n" + rules)
    table = [{"stem": "pat", "cell": "first"}, {"stem": "kat", "cell": ""}]
    assert "no cell was chosen" in refusal(wugsmith.apply, grammar, table).cause
    assert "--cell" in refusal(wugsmith.evaluate, grammar, [("pat", "pado")]).hint
    assert wugsmith.apply(grammar, ["pat", "pat+a"]) == ["pat", "pada"]
    assert wugsmith.apply(wugsmith.read("cells bare first infinitive\n" + rules), "pat") == "pat"


def test_paradigms_need_their_cells_listed():
    assert "cells PL LOC" in refusal(wugsmith.paradigms, wugsmith.read(TAGGED), "ev").hint


def test_a_test_line_with_a_slip_loads_and_then_fails():
    verdict = wugsmith.run_tests(wugsmith.read(PLURAL + "test /ev/ => ev @cell=pl\n"))
    assert [(one.cause, one.place.line) for one in verdict.failures] == [("the grammar has no cell pl", 2)]


def test_latex_refuses_the_lemma_that_test_does():
    grammar = wugsmith.read("a -> e\ntest kala => kele\n")
    assert str(refusal(wugsmith.latex, grammar)) == str(wugsmith.run_tests(grammar).failures[0])


def test_tags_cut_by_the_first_release_keep_their_meaning():
    grammar = wugsmith.read(
        'cells ADJ;PL N;NOM(DEF;PL) N;NOM(DEF;SG)\n-e @tags=PL\n-er @tags="PL)"\n-n @tags="NOM(DEF"'
    )
    assert wugsmith.paradigms(grammar, "bil").rows == [("bil", "bile", "bilern", "biln")]


def test_a_word_must_be_its_lemmas_stem():
    grammar = wugsmith.read(PAST)
    for call in (wugsmith.apply, wugsmith.trace, wugsmith.paradigms, wugsmith.latex):
        assert refusal(call, grammar, "wɪŋ", lemma="ring").cause == "wɪŋ is not the stem of ring, which is /ɹɪŋ/"
    assert "not the stem" in refusal(wugsmith.apply, grammar, "walk", lemma="ring").cause
    assert "not the stem" in refusal(wugsmith.apply, grammar, row(lemma="ring", stem="wɪŋ")).cause
    assert wugsmith.apply(grammar, "/ˈɹɪŋ/", lemma="ring") == "ɹæŋ"


def test_a_table_may_cite_a_lemma_by_a_surface_form():
    result = wugsmith.evaluate("polish", row(lemma="ice", stem="lut", cell="plural", form="lodi"))
    assert result.tables["summary"]["accuracy"] == [100]


def test_an_unlisted_lemma_with_a_listed_stem():
    grammar, wring = wugsmith.read(PAST), row(lemma="wring", stem="ɹɪŋ", form="ɹɪŋd")
    assert "Did you mean ring?" in refusal(wugsmith.apply, grammar, "ɹɪŋ", lemma="Ring").hint
    assert "no lemma wring" in refusal(wugsmith.apply, grammar, wring).cause
    assert wugsmith.apply(grammar, "ɹɪŋ[]", lemma="wring") == "ɹɪŋd"
    assert wugsmith.apply(grammar, row(lemma="wring", stem="ɹɪŋ[]"))["output"] == ["ɹɪŋd"]
    assert wugsmith.apply(grammar, wring, new_lemmas=True)["output"] == ["ɹɪŋd"]
    assert wugsmith.apply(grammar, row(lemma="wok", stem="wɔk"))["output"] == ["wɔkd"]
    assert wugsmith.evaluate(grammar, wring).tables["summary"]["accuracy"] == [100]


def test_a_lemma_is_no_stem():
    for call in (wugsmith.apply, wugsmith.trace, wugsmith.wug, wugsmith.latex):
        assert "--lemma ice" in refusal(call, "polish", "ice", cell="plural").hint
    assert wugsmith.apply("polish", "/ice/", cell="plural") == "icei"
    assert wugsmith.apply("polish", [*["kot"] * 200, "ice"], cell="plural")[-1] == "icei"
    assert wugsmith.apply(wugsmith.read("-d\nlexicon\nwalk /walk/"), "walk") == "walkd"


@pytest.mark.parametrize("options", [[], ["--trace"], ["--paradigm"], ["--format", "tsv"]])
def test_a_file_of_lemmas_is_no_list_of_stems(cli, tmp_path, options):
    words = tmp_path / "words.txt"
    words.write_text("kot\nice\n", encoding="utf-8")
    run = cli("apply", "polish", "-i", str(words), "--cell", "plural", *options)
    assert run.code == 1
    assert "words.txt:2:1: ice is a lemma" in run.err
    words.write_text("kot\n/ice/\n", encoding="utf-8")
    assert "icei" in cli("apply", "polish", "-i", str(words), "--cell", "plural", *options).out


def test_a_slip_in_a_rules_tag_refuses_the_cells_that_it_was_meant_for():
    grammar = wugsmith.read('cells "N;SG" "N;PL"\n-i @tags=Pl\n')
    assert refusal(wugsmith.apply, grammar, "pat", cell="N;PL").hint.startswith("Did you mean PL?")
    assert wugsmith.apply(grammar, "pat", cell="N;SG") == "pat"
