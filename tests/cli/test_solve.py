from pathlib import Path

import pytest

import wugsmith

NOUNS = """\
sg    pl     gloss
bup   bubi   'drum'
lat   ladi   'boat'
rok   roɡi   'horn'
mes   mezi   'wall'
dap   dapi   'root'
ɡot   ɡoti   'goat'
zuk   zuki   'bee'
nos   nosi   'nose'
dom   domi   'house'
vol   voli   'ox'
-     miɡi   'milk'
"""
WORDS = "tal mul sol pal ilkop kalma nulpi saram iri puri kore maru uri tari".split()


@pytest.fixture
def solve(cli):
    Path("nouns.txt").write_text(NOUNS, encoding="utf-8")
    Path("words.txt").write_text("\n".join(WORDS), encoding="utf-8")
    return lambda *arguments: cli("solve", *arguments)


def stems(grammar):
    return {entry.lemma: entry.stem for entry in grammar.entries}


def test_the_file_derives_the_table(solve):
    run = solve("nouns.txt", "-o", "nouns.rules")
    assert (run.code, run.out) == (0, "")
    assert run.err.endswith("Wrote nouns.rules: 1 rule, 1 affix and 11 stems.\n")
    grammar = wugsmith.load("nouns.rules")
    assert (stems(grammar)["boat"], stems(grammar)["goat"]) == ("lad", "ɡot")
    assert wugsmith.paradigms(grammar).rows[:2] == [("drum", "bup", "bubi"), ("boat", "lat", "ladi")]


def test_the_printed_grammar_is_the_file_and_the_functions(solve):
    solve("nouns.txt", "-o", "nouns.rules")
    text = Path("nouns.rules").read_text(encoding="utf-8")
    assert text == solve("nouns.txt").out == wugsmith.write(wugsmith.solve("nouns.txt"))
    assert text.splitlines()[1] == "%   wugsmith solve nouns.txt --inventory ipa"


def test_a_file_is_replaced_only_by_force_and_an_input_never(solve):
    Path("mine.rules").write_text("a -> e\n")
    assert "may hold hand edits" in solve("nouns.txt", "-o", "mine.rules").err
    assert "only a grammar may replace it" in solve("nouns.txt", "--fill", "mine.rules").err
    assert solve("nouns.txt", "--from", "mine.rules", "-o", "mine.rules", "--force").code == 1
    assert solve("nouns.txt", "-o", "nouns.txt", "--force").code == 1
    assert solve("nouns.txt", "--fill", "nouns.txt").code == 1
    assert solve("nouns.txt", "-o", "both", "--fill", "both").code == 2
    assert (Path("mine.rules").read_text(), Path("nouns.txt").read_text(encoding="utf-8")) == ("a -> e\n", NOUNS)
    assert solve("nouns.txt", "-o", "mine.rules", "--force").code == 0


def test_a_bad_row_leaves_no_file(solve):
    Path("bad.txt").write_text(NOUNS + "kel   pasu   'cup'\n", encoding="utf-8")
    run = solve("bad.txt", "-o", "bad.rules")
    assert (run.code, run.err.splitlines()[0]) == (1, "bad.txt:13:1: pasu has nothing in common with kel")
    assert not Path("bad.rules").exists()


def test_an_underived_form_is_told_and_is_no_failure(solve):
    Path("odd.txt").write_text(NOUNS + "kel   kelun  'cup'\n", encoding="utf-8")
    run = solve("odd.txt", "-o", "odd.rules")
    assert run.code == 0
    assert "kelun" in run.err
    assert wugsmith.apply("odd.rules", lemma="cup", cell="pl") == ["kelun"]


def test_alternatives_are_shown_and_are_grammars(solve):
    best, second = wugsmith.solutions("nouns.txt", alternatives=1)
    assert best.cost <= second.cost
    assert wugsmith.apply(second.grammar, lemma="boat", cell="pl") == ["ladi"]
    shown = solve("nouns.txt", "--alternatives", 1).err
    assert f"Analysis 2 costs {second.cost:.1f}, against {best.cost:.1f}:\n" in shown
    assert all(line in shown for line in second.summary.splitlines())


def test_the_file_states_a_runner_ups_rule(solve):
    printed = solve("nouns.txt", "--alternatives", 1).out
    ending = " ".join(printed.partition("The runners-up:")[2].replace("%", " ").split())
    assert " -> [+voice] / " in ending
    assert " _ V in place of final-devoicing" in ending


def test_the_filled_table_is_printed_or_written(solve):
    printed = solve("nouns.txt", "--fill", "-").out
    assert printed.splitlines()[-1] == "milk\tmik\tmiɡi\tsg\t"
    assert "cells sg pl" in solve("nouns.txt", "--fill", "full.tsv").out
    assert Path("full.tsv").read_text(encoding="utf-8") == printed
    assert stems(wugsmith.solve("full.tsv")) == stems(wugsmith.solve("nouns.txt"))


def test_new_rows_are_filled_from_a_solved_grammar(solve):
    solve("nouns.txt", "-o", "nouns.rules")
    Path("new.csv").write_text("gloss,pl\nfrog,ʒabi\n", encoding="utf-8")
    run = solve("new.csv", "--from", "nouns.rules", "--fill", "-")
    assert run.out.splitlines() == ["lemma\tsg\tpl\tfilled\tundecided", "frog\tʒap\tʒabi\tsg\t"]


def test_the_users_rule_is_kept(solve):
    mine = wugsmith.read("hardening: [-sonorant] -> [-voice] / _ #")
    grammar = wugsmith.solve("nouns.txt", start=mine)
    assert [rule.name for rule in grammar.rules if not rule.affix] == ["hardening"]
    assert stems(grammar)["boat"] == "lad"


def test_a_list_of_words_is_searched_for_allophones(solve):
    assert solve("words.txt", "--compare", "l r", "-o", "words.rules").code == 0
    grammar = wugsmith.load("words.rules")
    assert wugsmith.apply(grammar, lemma=WORDS) == WORDS
    assert not {"l", "r"} <= set("".join(stems(grammar).values()))


def test_options_for_the_other_kind_of_table(solve):
    assert "--compare is for a list of words" in solve("nouns.txt", "--compare", "l r").err
    run = solve("words.txt", "--fill", "-", "-o", "words.rules")
    assert (run.code, Path("words.rules").exists()) == (1, False)
    assert "a list of words has no gaps to fill" in run.err


def test_progress_goes_from_nothing_to_all():
    shares = []
    wugsmith.solve([("lat", "ladi"), ("dom", "domi")], progress=shares.append, tell=lambda note: None)
    assert shares == sorted(shares)
    assert 0 <= shares[0] <= shares[-1] <= 1


@pytest.mark.parametrize(("row", "fault"), [("muŋ,-", "is too unlike muŋ"), ("lasp,laspi", "can't be made to give")])
def test_a_row_must_be_of_the_entry_that_it_names(solve, row, fault):
    solve("nouns.txt", "-o", "nouns.rules")
    Path("new.csv").write_text(f"sg,pl,gloss\n{row},boat\n", encoding="utf-8")
    run = solve("new.csv", "--from", "nouns.rules", "--fill", "-")
    assert (run.code, run.out) == (1, "")
    assert f"new.csv:2:1: this row goes with your entry boat /lad/, which {fault}" in run.err


def test_a_listed_form_need_not_be_like_its_stem():
    mine = wugsmith.read("cells sg pl\n-i @cell=pl\nlexicon\nman /lad/ pl=/muŋ/")
    assert stems(wugsmith.solve({"man": {"pl": "muŋ"}, "ox": {"sg": "vol", "pl": "voli"}}, start=mine))["man"] == "lad"


def test_the_other_entries_of_a_solved_grammar_keep_their_forms(solve):
    table = {"child": {"sg": "kint", "pl": "kindir"}, "picture": {"sg": "balt", "pl": "baldir"}}
    (answer,) = wugsmith.solutions(table, start=wugsmith.solve("nouns.txt"))
    assert wugsmith.apply(answer.grammar, lemma=["boat", "child"], cell="pl") == ["ladi", "kindir"]
    assert answer.filled()["lemma"] == ["child", "picture"]


def test_additions_and_changed_forms_are_told(solve):
    Path("mine.rules").write_text("cells sg pl\n-i @cell=pl\nlexicon\nfrog /ʒab/\n", encoding="utf-8")
    run = solve("nouns.txt", "--from", "mine.rules", "--fill", "-")
    assert "Added to your grammar:\n  final-devoicing: [-sonorant] -> [-voice] / _ #\n" in run.err
    assert "1 form of your entries that are not in the table: frog (sg) was ʒab, and is now ʒap." in run.err


@pytest.mark.parametrize("compare", [("l", "r"), [("l", "r")], ["l r"]])
def test_sounds_to_compare_may_be_a_sequence(solve, compare):
    assert wugsmith.solve("words.txt", compare=compare) == wugsmith.solve("words.txt", compare="l r")


@pytest.mark.parametrize("options", [{"alternatives": "2"}, {"alternatives": 1.5}, {"compare": [1, 2]}])
def test_options_of_the_wrong_type_are_refused(solve, options):
    with pytest.raises(wugsmith.WugsmithError, match=r"whole number|can't compare"):
        wugsmith.solutions("words.txt", **options)


def test_fill_is_refused_before_a_list_is_solved(solve):
    assert solve("words.txt", "--compare", "l r", "--fill", "-").err.count("[l]") == 0
