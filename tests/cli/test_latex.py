import shutil
import subprocess
from pathlib import Path

import pytest

import wugsmith

AWKWARD = Path(__file__).parent.parent / "awkward.rules"
needs_tex = pytest.mark.skipif(not (shutil.which("xelatex") and shutil.which("pdftotext")), reason="needs XeLaTeX")


def compiled(text):
    """The log, and the text of the pages."""
    Path("paper.tex").write_text(text, encoding="utf-8")
    command = ["xelatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout, subprocess.check_output(["pdftotext", "-layout", "paper.pdf", "-"], encoding="utf-8")


def test_fragments(cli, file_regression):
    run = cli("export", "polish", "--to", "latex", "--lemma", "ice", "--lemma", "cat")
    file_regression.check(run.out, extension=".tex", encoding="utf-8")


@needs_tex
def test_every_construct_compiles_and_text_stays_text(cli):
    parts = ["--part", "rules", "--part", "derivations", "--part", "paradigms"]
    log, pages = compiled(cli("export", AWKWARD, "--to", "latex", "--document", *parts).out)
    assert "Overfull" not in log
    for text in ("<b>", "50%", "a_b", "</script>", "[x]--y~^\\z{$&#", "+nasal", "left to right"):
        assert text in pages


@needs_tex
def test_the_librarys_fragments_compile_in_a_document_of_ones_own(cli):
    names = [name for name in wugsmith.bundled()["name"] if name != "english-verbs"]
    fragments = list(map(wugsmith.latex, names))
    packages = fragments[0].splitlines()[0].rpartition("and ")[2]
    head = rf"\documentclass{{article}}{packages}\setmainfont{{Charis SIL}}\tracinglostchars=3\begin{{document}}"
    _, pages = compiled("\n".join([head, *fragments, r"\end{document}"]))
    assert "ʔuɡunhun" in pages


def test_wide_and_long_tables_are_cut_to_fit():
    cells = [f"cell{number}" for number in range(20)]
    entries = "\n".join(f"w{number} /ta/" for number in range(50))
    text = wugsmith.latex(wugsmith.read(f"cells {' '.join(cells)}\nlexicon\n{entries}"), parts="paradigms")
    assert text.count(r"\begin{tabular}") == 4
    assert text.count("& ta") == 1000 and all(text.count(f"& {cell} ") == 2 for cell in cells)


def test_one_rule():
    text = wugsmith.latex("polish", rules="raising")
    assert "raising" in text and "devoicing" not in text and "underlying" not in text


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["--to", "latex", "--rule", "rasing"], 1, "the grammar has no rule rasing\nDid you mean raising?"),
        (["--to", "latex", "--part", "trees"], 1, "there is no part trees"),
        (["--to", "latex", "--lemma", "ace"], 1, "the lexicon has no lemma ace"),
        (["--to", "latex", "l7d"], 1, "unknown symbol 7"),
        (["--to", "foma", "--document"], 2, "are for --to latex"),
        (["--to", "html", "--gloss", "expex"], 2, "are for --to latex"),
        (["--to", "html", "--part", "prosody"], 1, "The parts are rules, derivations, paradigms, glosses."),
    ],
)
def test_bad_input(cli, arguments, code, message):
    run = cli("export", "polish", *arguments)
    assert (run.code, run.out) == (code, "") and message in run.err


def test_tags_gifts_and_simultaneous_blocks_are_shown():
    grammar = wugsmith.read("block @simultaneous\n  ar: a -> ∅ / _ # @gives=AR\ntest /ta/[AR] => t")
    latex, html = wugsmith.latex(grammar), grammar._repr_html_()
    assert all(said in latex for said in ("all rules at once", "gives {[}AR{]}", "marks & {[}AR{]}", "t {[}AR{]}"))
    assert "all rules at once" in html and "gives [AR]" in html


@needs_tex
@pytest.mark.parametrize("package", ["gb4e", "expex"])
def test_glossed_examples_compile_beside_the_other_parts(package, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if subprocess.run(["kpsewhich", f"{package}.sty"], capture_output=True).returncode:
        pytest.skip(f"needs {package}")
    grammar = wugsmith.read('-lar @tags=PL\na -> e / e C0 _\nlexicon\n"a_b//50%" /ev/')
    text = wugsmith.latex(grammar, "ev", cell="PL", parts=["rules", "derivations"], document=True, gloss=package)
    _, pages = compiled(text)
    assert "(1)" in pages and "ev-ler" in pages and "a_b//50%-pl" in pages.lower()


def test_a_phrase_is_glossed_word_by_word_and_a_stem_keeps_its_capitals():
    grammar = wugsmith.read("phrases\n-i @tags=ACC\nlexicon\nI /ben/\nhouse /ev/")
    lines = wugsmith.latex(grammar, "ben house-ACC", gloss="expex").splitlines()
    assert lines[3:5] == [r"\gla {ben} {ev-i} //", r"\glb {I} {house-\textsc{acc}} //"]
    with pytest.raises(wugsmith.WugsmithError, match="Use gb4e or expex"):
        wugsmith.latex(grammar, gloss="linguex")


def test_stages_and_spelling_are_set_and_feet_are_drawn_over_segments():
    text = wugsmith.latex("latin-to-spanish", "octō")
    for said in ("reads the spelling", r"\textbf{stage Old Spanish}", "stage Old Spanish & {[}ˈotʃo{]}", "{[}ocho{]}"):
        assert said in text
    grid = wugsmith.latex("latin-to-spanish", "octō", parts="prosody")
    assert "flushleft" in grid and "tʃo" in grid and "cho" not in grid
