import sys
from pathlib import Path

import pytest

import wugsmith

TOUR = Path(__file__).parent.parent / "docs" / "tour.ipynb"


def test_the_example_notebook_runs(tmp_path):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    notebook = nbformat.read(TOUR, 4)
    nbclient.NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [cell.outputs[-1].data for cell in notebook.cells if cell.cell_type == "code"]
    grammar, rule, trace, orderings, wugs, frame, evaluation, diff, learned = (one["text/html"] for one in shown)
    assert "epenthesis" in grammar and "stack matrix" in rule and 'class="derivation"' in trace
    assert "bleeding" in orderings and "wˈʌɡz" in wugs and "--share" in wugs and "dataframe" in frame
    assert "wrong: 1 row" in evaluation and "glˈæsɪz" in diff and "6 entries" in learned
    assert all(len(one["text/plain"]) < 2000 for one in shown)


def test_text_stays_text():
    grammar = wugsmith.read('block "<b>"\nr: a -> e % <i>\nlexicon\n"<b>" /ta/')
    table = {"lemma": ["<b>"], "stem": ["ta"], "form": ["ti"]}
    for shown in (
        grammar,
        wugsmith.trace(grammar, "ta"),
        wugsmith.evaluate(grammar, table),
        wugsmith.parse(grammar, "te"),
    ):
        html = shown._repr_html_().replace("<p><b>", "")
        assert "&lt;b&gt;" in html and "<b>" not in html and "<i>" not in html


def test_a_grammar_prints_as_its_file_and_a_rule_as_its_line():
    grammar = wugsmith.load("polish")
    assert wugsmith.read(str(grammar)) == grammar
    assert str(grammar.rules[-1]).split() == "devoicing: [-sonorant] -> [-voice] / _ #".split()
    assert repr(wugsmith.read("a -> e")) == "<Grammar grammar: 1 rule, 0 entries>"


def test_a_long_grammar_is_cut_short():
    html = wugsmith.read("\n".join(f"r{number}: a -> e" for number in range(500)))._repr_html_()
    assert "440 more rules" in html and ">r59<" in html and ">r60<" not in html


def test_display_needs_no_pandas(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    assert "lut" in wugsmith.trace("polish", lemma="ice", cell="singular")._repr_html_()
