from pathlib import Path

import pytest

import wugsmith
from wugsmith.cli import test as test_command
from wugsmith.dsl.testing.lines import failed_tests

pytest_plugins = ["pytester"]

GRAMMAR = """\
cells one many
raise: a -> e @marked
-i @cell=many
lexicon
  cat /kat/ [+raise]
  dog /doɡ/
  dog /dak/
test cat => keti @cell=many
"""


def save(text, name="g.rules"):
    Path(name).write_text(text, encoding="utf-8")


def golden():
    return Path("g.golden").read_text(encoding="utf-8")


def test_a_session(cli, file_regression):
    log = []

    def run(*arguments):
        done = cli("test", *arguments)
        log.append(f"$ wugsmith test {' '.join(arguments)}\n{done.err}{done.out}exit {done.code}\n")

    save(GRAMMAR)
    save("wuɡ\nsat[+raise]\n", "wugs.txt")
    run("g.rules")
    run("g.rules", "--update", "-i", "wugs.txt")
    log.append(golden())
    run("g.rules")
    save(GRAMMAR.replace("a -> e", "a -> o").replace("dog /dak/", "pig /piɡ/").replace("one many", "many"))
    run("g.rules")
    run("g.rules", "--update")
    save(GRAMMAR + "test cta => ket\ntest /pa/[+raise] => pa\n")
    run("g.rules", "missing.rules", "polish")
    run("polish", "--update")
    file_regression.check("\n".join(log), encoding="utf-8")


def test_the_first_golden_format_still_opens(cli):
    """These bytes are a promise: add a test for any later format, and leave this one as it is."""
    save(GRAMMAR)
    rows = ["cat\tkat\tone\tket", "cat\tkat\tmany\tketi", "dog\tdoɡ\tone\tdoɡ", "dog\tdoɡ\tmany\tdoɡi"]
    rows += ["dog\tdak\tone\tdak", "dog\tdak\tmany\tdaki", "\tpa\tone\tpa", "\tpa\tmany\tpai"]
    Path("g.golden").write_bytes("\r\n".join(["\ufefflemma\tstem\tcell\tform", *rows[::-1], ""]).encode())
    assert cli("test", "g.rules")[:2] == (0, "g.rules: passed: 1 test line, 8 golden forms\n")


def test_a_reanalysis_with_the_same_forms_passes(cli):
    save(GRAMMAR)
    cli("test", "g.rules", "--update")
    save(GRAMMAR.replace("/kat/ [+raise]", "/k e t/").replace("doɡ", "dog"))
    assert cli("test", "g.rules").code == 0


def test_a_word_typed_into_the_golden_file_is_filled_in(cli):
    save("a -> e\ntest /pa/ => pe")
    cli("test", "g.rules", "--update")
    save(golden() + "\tta\n", "g.golden")
    assert cli("test", "g.rules").code == 1
    assert cli("test", "g.rules", "--update").code == 0
    assert golden() == "lemma\tstem\tcell\tform\n\tpa\t\tpe\n\tta\t\tte\n"


@pytest.mark.parametrize(
    "text, message",
    [
        ("my notes\n", "g.golden:1:1: this is not a golden file"),
        ("lemma\tstem\tcell\tform\nwuɡ\n", "g.golden:2:1: this is not a row"),
        ("lemma\tstem\tcell\tform\n\tpa\tone\tpa\ta note\n", "g.golden:2:1: this is not a row"),
        ("lemma\tstem\tcell\tform\n\tp☃\n", "g.golden:2:1: unknown symbol"),
    ],
)
def test_a_bad_golden_file_is_reported_and_kept(cli, text, message):
    save(GRAMMAR)
    save(text, "g.golden")
    run = cli("test", "g.rules", "--update")
    assert run.code == 1 and run.err.startswith(message)
    assert golden() == text


def test_long_diffs_are_cut_short_unless_all_is_asked_for(cli):
    lexicon = "lexicon\n" + "".join(f"w{n} /p{'a' * n}/\n" for n in range(1, 51))
    save(lexicon)
    cli("test", "g.rules", "--update")
    save("p -> b\n" + lexicon)
    assert "... and 10 more" in cli("test", "g.rules").out
    assert "w50" in cli("test", "g.rules", "--all").out


@pytest.mark.parametrize(
    "text, passes",
    [
        ("test /ɡa/ => g a", True),
        ("a -> e @optional\ntest /pa/ => pe ~ pa", True),
        ("a -> e @optional\ntest /pa/ => pe", False),
        ("test /pˈa/ => ˈpa", True),
        ("test /pˈa/ => pa", False),
        ("syllables (C)V(C)\ntest /ap.a/ => a.pa", True),
        ("syllables (C)V(C)\ntest /ap.a/ => ap.a", False),
        ("grow: ∅ -> a / _ # @repeat\ntest /pa/ => pa", False),
    ],
)
def test_what_counts_as_the_same_form(text, passes):
    assert (failed_tests(wugsmith.read(text)) == []) == passes


def test_watching_follows_includes_and_outlives_mistakes(cli, monkeypatch):
    save('include "part.rules"\ntest /pa/ => pe')
    save("a -> e", "part.rules")
    edits = ["a -> [", "a -> o\n\n", "a -> e\n\n\n"]

    def pause(seconds):
        if not edits:
            raise KeyboardInterrupt
        save(edits.pop(0), "part.rules")

    monkeypatch.setattr(test_command.time, "sleep", pause)
    run = cli("test", "--watch", "g.rules")
    assert [line.split(": ")[1] for line in run.out.splitlines()] == ["passed", "FAILED", "passed"]
    assert run.code == 0 and "part.rules:1:" in run.err
    assert cli("test", "--watch", "--update", "g.rules").code == 2


def test_the_pytest_plugin(pytester):
    save(GRAMMAR)
    wugsmith.run_tests("g.rules", update=True)
    save(GRAMMAR.replace("doɡ/", "diɡ/"))
    save("a -> [", "broken.rules")
    save("a -> e", "untested.rules")
    plugin = ("-p", "wugsmith.pytest_plugin")
    result = pytester.runpytest_inprocess(*plugin)
    result.assert_outcomes(failed=2, skipped=1)
    result.stdout.fnmatch_lines(["*broken.rules:1:*", "dog*one*doɡ ~ dak*diɡ ~ dak"])
    pytester.runpytest_inprocess(*plugin, "--update-golden", "g.rules").assert_outcomes(passed=1)
    assert "diɡi" in golden()


TAGGED = "block number\n  -lar @tags=PL\nblock case\n  -da @tags=LOC\nlexicon\n  house /ev/\n"


def updated(tmp_path, text, words):
    (tmp_path / "nouns.rules").write_text(text, "utf-8")
    wugsmith.run_tests(tmp_path / "nouns.rules", update=True, words=words)
    assert wugsmith.run_tests(tmp_path / "nouns.rules")
    return (tmp_path / "nouns.golden").read_text("utf-8").splitlines()[1:]


def test_a_table_adds_its_cells_and_knows_its_lemmas(tmp_path):
    words = {"lemma": ["house", "horse"], "stem": ["ev", "at"], "cell": ["PL;LOC", "PL;LOC"]}
    assert updated(tmp_path, TAGGED, words) == ["house\tev\tPL;LOC\tevlarda", "\tat\tPL;LOC\tatlarda"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ({"lemma": ["hous"], "cell": ["PL"]}, "no lemma hous"),
        ({"stem": ["at"], "cell": ["PL;LOC"]}, "`cells` line has no PL;LOC"),
        ({"lemma": ["house"], "stem": ["at"], "cell": ["PL"]}, "house"),
    ],
)
def test_a_bad_row_adds_nothing(tmp_path, words, cause):
    with pytest.raises(wugsmith.WugsmithError, match=cause):
        updated(tmp_path, "cells PL LOC\n" + TAGGED, words)
    assert not (tmp_path / "nouns.golden").exists()
