from pathlib import Path

import wugsmith

AWKWARD = Path(__file__).parent.parent / "awkward.rules"


def test_a_grammar_without_words_or_rules():
    assert "no words yet" in wugsmith.report(wugsmith.read("a -> e\ne -> i"))
    assert 'id="rules"' not in wugsmith.report(wugsmith.read(""))


def test_a_learned_rules_own_hits_are_plotted():
    grammar = wugsmith.read("block @best\n-d @hits=90/100\ni -> a @hits=3/4")
    assert "i -&gt; a (line 3): 3 of 4" in wugsmith.report(grammar, ["sit"])


def test_bad_rows_failing_tests_and_lint_are_on_the_page(cli):
    Path("g.rules").write_text("class X = {t}\na -> e\ntest /ta/ => ti\n", encoding="utf-8")
    Path("words.txt").write_text("ta\nt7\n", encoding="utf-8")
    assert cli("report", "g.rules", "words.txt", "-o", "r.html") == (0, "", "")
    page = Path("r.html").read_text(encoding="utf-8")
    assert all(text in page for text in ("t7", "test, line 3", "nothing uses the class X"))
    assert cli("report", "g.rules", "words.txt").out == page


def test_an_input_is_never_overwritten(cli):
    Path("g.rules").write_text("a -> e\n", encoding="utf-8")
    assert cli("report", "g.rules", "-o", "g.rules").code == 1
    assert Path("g.rules").read_text(encoding="utf-8") == "a -> e\n"


def test_the_page_tells_no_path():
    assert str(AWKWARD.parent) not in wugsmith.report(AWKWARD)
