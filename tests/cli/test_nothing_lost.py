"""Only a grammar replaces a grammar, and only by force; and `fmt` loses nothing."""

import os
import random
import unicodedata
from pathlib import Path

import pytest

import wugsmith
from wugsmith import WugsmithError
from wugsmith.dsl import formatting
from wugsmith.dsl.file_kinds import Kind, kind_of_content
from wugsmith.dsl.saving import write_whole, writing
from wugsmith.experiments.simulation.folder import README

MINE = "% Years of work.\nraising: o -> u / _ d #\nlexicon\nice /lod/\n"
FEATURES = "segment\tsyllabic\tvoice\np\t-\t-\na\t+\t+\n"
BEST = "block b @best\n-d @hits=5/9\n-d / ŋ _ @hits=4/4 @confidence=0.9\nscorer confidence\n"
COMMANDS = [
    "apply polish lud",
    "apply polish lud --trace",
    "apply polish --paradigm --format xlsx",
    "check polish",
    "check polish --order",
    "diff polish russian",
    "eval english-past v.tsv",
    "export polish --to foma --cell plural",
    "export polish --to latex",
    "free-rider",
    "islands best.rules",
    "parse polish lut",
    "replicate",
    "report polish",
    "wug best.rules blˈɪŋ",
    "wug best.rules blˈɪŋ --sum short",
    "grammars english-verbs --force",
]


def files():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def kept(cli):
    """A folder of a user's files, which must be the same after the test."""
    Path("tables").mkdir()
    texts = {
        "v.tsv": "stem\tform\nstˈɪŋ\tstˈʌŋ\n",
        "mine.rules": MINE,
        "LOUD.RULES": "not yet a grammar\n",
        "mine.txt": MINE,
        "mine": "a -> e\n",
        "slip.txt": "a -> e / n\ni -> o\n",
        "mine.golden": "lemma\tstem\tcell\tform\nice\tlod\t\tlud\n",
        "golden.bak": "lemma\tstem\tcell\tform\nice\tlod\t\tlud\n",
        "features.tsv": FEATURES,
        "outer.rules": 'inventory "tables/own.xlsx#sounds"\ninclude part.inc  % half written\n',
        "tables/own.xlsx": "a workbook",
        "part.inc": "to do\n",
    }
    for name, text in texts.items():
        Path(name).write_text(text, encoding="utf-8")
    Path("notepad.txt").write_text(MINE, encoding="utf-16", newline="\r\n")
    Path("mac.txt").write_text("inventory letters\nä -> a\n", encoding="mac-roman", newline="\r")
    os.symlink("mine.rules", "link.tsv")
    os.symlink("unborn.rules", "dangling.tsv")
    os.link("mine.rules", "twin.tsv")
    before = files()
    yield
    assert files() == before


@pytest.mark.parametrize("command", COMMANDS)
def test_no_command_replaces_a_grammar(cli, kept, command):
    run = cli(*command.split(), "-o", "mine.rules")
    assert (run.code, run.out) == (1, "")
    assert run.err == "mine.rules is a grammar, and only a grammar may replace it\nChoose another name.\n"


@pytest.mark.parametrize(
    "name, cause",
    [
        *((name, "is a grammar") for name in "LOUD.RULES mine.txt mine slip.txt notepad.txt mac.txt".split()),
        *((name, "is a grammar") for name in "link.tsv twin.tsv part.inc tables/../mine.rules".split()),
        ("mine.golden", "is a golden file"),
        ("golden.bak", "is a golden file"),
        ("features.tsv", "is a feature table"),
        ("tables/own.xlsx", "is a feature table"),
        ("new.rules", "is a name for a grammar"),
        ("dangling.tsv", "is a name for a grammar"),
        ("new.golden", "is a name for a golden file"),
    ],
)
def test_a_grammar_and_its_parts_are_known_under_any_name(cli, kept, name, cause):
    assert f"{name} {cause}" in cli("apply", "polish", "lud", "-o", name).err
    with pytest.raises(WugsmithError, match=cause):
        wugsmith.report("polish", output=name)
    with pytest.raises(WugsmithError, match=cause):
        write_whole(name, "stem\toutput\n")


@pytest.mark.parametrize("name", ["mine.golden", "features.tsv", "new.golden"])
def test_even_by_force_a_grammar_replaces_no_other_part(cli, kept, name):
    assert cli("learn", "v.tsv", "--force", "-o", name).code == 1
    assert cli("grammars", "polish", "--force", "-o", name).code == 1
    with pytest.raises(WugsmithError, match="a golden file|a feature table"):
        wugsmith.write(wugsmith.load("polish"), name, force=True)


@pytest.mark.parametrize("name", ["mine.rules", "mine.txt", "link.tsv"])
def test_a_grammar_replaces_a_grammar_only_by_force(cli, kept, name):
    assert "--force" in cli("learn", "v.tsv", "-o", name).err
    assert "--force" in cli("grammars", "polish", "-o", name).err
    with pytest.raises(WugsmithError, match="force=True"):
        wugsmith.write(wugsmith.load("polish"), name)


@pytest.mark.parametrize("name", ["mine.rules", "mine.txt"])
def test_and_by_force_it_does(cli, name):
    Path(name).write_text(MINE)
    wugsmith.write(wugsmith.read("a->e"), name, force=True)
    assert Path(name).read_text() == "a -> e\n"


def test_a_golden_file_is_not_written_through_a_link_to_a_grammar(cli):
    Path("mine.rules").write_text(MINE)
    os.symlink("mine.rules", "mine.golden")
    assert cli("test", "mine.rules", "--update").code == 1
    assert Path("mine.rules").read_text() == MINE


@pytest.mark.parametrize("name", ["curves.tsv", "curves.png"])
def test_a_simulation_spares_a_grammar_in_its_folder(cli, name):
    Path("v.tsv").write_text("stem\tform\nstɪŋ\tstʌŋ\n", encoding="utf-8")
    Path("out/runs").mkdir(parents=True)
    Path("out/runs/README").write_bytes(README)
    Path("out", name).write_text(MINE)
    run = cli("simulate", "v.tsv", "-o", "out", "--seeds", 1, "--epochs", 1, "--jobs", 1)
    assert run.code == 1 and f"{name} is a grammar" in run.err
    assert Path("out", name).read_text() == MINE


def test_a_simulation_spares_a_readme_that_it_did_not_write(cli):
    Path("runs").mkdir()
    Path("runs/README").write_text("mine")
    assert "README is in the way" in cli("simulate", "-o", ".").err
    assert files() == {"runs/README": b"mine"}


def test_a_grammar_of_one_long_line_is_a_grammar(cli):
    text = f"class Many = {{{', '.join(['p', 't'] * 1000)}}}\n"
    wugsmith.write(wugsmith.read(text), "g.rules")
    assert Path("g.rules").read_text() == text


def test_the_refusal_comes_before_the_work(cli, kept, monkeypatch):
    monkeypatch.setattr(wugsmith, "evaluate", lambda *_, **__: pytest.fail("the work began"))
    assert "is a grammar" in cli("eval", "english-verbs", "-o", "mine.txt").err


def test_a_grammar_saved_during_the_work_stands(cli):
    with pytest.raises(WugsmithError, match="is a grammar"), writing("out.txt") as file:
        file.write(b"stem\toutput\n")
        Path("out.txt").write_text(MINE)
    assert files() == {"out.txt": MINE.encode()}


@pytest.mark.parametrize("command", [one for one in COMMANDS if one not in ("replicate", "free-rider")])
def test_an_earlier_output_is_replaced_as_ever(cli, command):
    Path("v.tsv").write_text("stem\tform\nstˈɪŋ\tstˈʌŋ\n", encoding="utf-8")
    Path("best.rules").write_text(BEST, encoding="utf-8")
    cli(*command.split(), "-o", "out.txt")
    assert Path("out.txt").stat().st_size
    assert cli("apply", "polish", "lud", "-o", "out.txt").code == 0


@pytest.mark.parametrize(
    "text",
    [
        "rule\tconfidence\na -> e\t\ni -> o\t\n",
        "stem,voiced,output\nlud,+,lut\n",
        "lemma\tcount\ngo\t5\n",
        "lud\nlut\n",
    ],
)
def test_a_table_is_not_taken_for_a_grammar_or_features(text):
    assert kind_of_content(text.encode()) is Kind.OTHER


def test_any_bytes_can_be_told():
    draw = random.Random(0)
    assert {kind_of_content(draw.randbytes(2000)) for _ in range(20)} == {Kind.OTHER}


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "mark, codec, options",
    [
        ("", "utf-8", []),
        ("\ufeff", "utf-8", []),
        ("\ufeff", "utf-16-le", []),
        ("\ufeff", "utf-16-be", []),
        ("", "cp1252", ["--encoding", "windows-1252"]),
    ],
)
def test_fmt_keeps_the_encoding_and_the_line_ends(cli, end, mark, codec, options):
    Path("g.rules").write_bytes(f"{mark}%schön{end}a->e{end}".encode(codec))
    assert cli("fmt", "g.rules", *options).code == 0
    assert Path("g.rules").read_bytes() == f"{mark}% schön{end}a -> e{end}".encode(codec)
    assert cli("fmt", "--check", "g.rules", *options).code == 0


def test_fmt_turns_to_utf8_if_the_encoding_lacks_a_symbol(cli):
    Path("g.rules").write_text("a->Ø %schön\n", encoding="cp1252")
    assert "saved it as UTF-8, since cp1252 has no ∅" in cli("fmt", "g.rules", "--encoding", "cp1252").err
    assert wugsmith.write(wugsmith.load("g.rules", "cp1252")) == "a -> ∅  % schön\n"


@pytest.mark.parametrize(
    "comment",
    ["page\f two", "a\x85b\u2029c", "שלום\u200f!", "hy\u00adphen", unicodedata.normalize("NFD", "été 5% ou 6%\u200b")],
)
def test_fmt_keeps_a_comment_as_typed(cli, comment):
    Path("g.rules").write_text(f"%{comment}\nlexicon\n'5%' /pa/ %{comment}\n", encoding="utf-8")
    assert cli("fmt", "g.rules").code == 0
    expected = f'% {comment}\nlexicon\n  "5%"          /pa/  % {comment}\n'
    assert Path("g.rules").read_text(encoding="utf-8") == expected


def test_fmt_leaves_a_file_that_was_saved_in_the_meantime(cli, monkeypatch):
    Path("g.rules").write_text("a->e\n")
    monkeypatch.setattr(os, "fsync", lambda _: Path("g.rules").write_text("a->i\n"))
    run = cli("fmt", "g.rules")
    assert run.code == 1 and "g.rules was changed in the meantime" in run.err
    assert files() == {"g.rules": b"a->i\n"}


def test_fmt_never_writes_another_grammar(cli, monkeypatch):
    Path("g.rules").write_text("a->e\n")
    monkeypatch.setattr(formatting, "print_grammar", lambda _: "a -> i\n")
    assert cli("fmt", "g.rules").code == 1
    assert files() == {"g.rules": b"a->e\n"}
