import io
import json
import re
from base64 import b64decode, b64encode

import openpyxl
import pytest

from wugsmith.workbench.web.jobs import run_job
from wugsmith.workbench.web.requests import Desk

SECRET = "not for the page"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "secret.rules").write_text(SECRET)
    (tmp_path / "work").mkdir()
    return tmp_path / "work"


@pytest.fixture
def ask(folder):
    def reply(function, draft=None, **arguments):
        request = json.dumps({"function": function, "draft": draft or {}, **arguments})
        return json.loads(Desk(str(folder)).answer(request))

    return reply


def mistakes(ask, grammar, **draft):
    return [one["message"] for one in ask("read", {"grammar": grammar, **draft}, first=0, last=9)["answer"]["mistakes"]]


def test_only_the_lines_in_view_are_coloured_and_in_utf16(ask):
    reading = ask("read", {"grammar": "a -> b\n𐌰: c -> d\n\n\ne -> f"}, first=1, last=1)["answer"]
    starts = [(one["kind"], *one["span"]["start"].values()) for one in reading["colours"]]
    assert starts == [("rule", 1, 0), ("segments", 1, 4), ("operator", 1, 6), ("segments", 1, 9)]


@pytest.mark.parametrize("line", ['include "../secret.rules"', 'inventory "../secret.rules"', 'include "link.rules"'])
def test_a_grammar_reads_nothing_outside_the_folder(ask, folder, line):
    (folder / "link.rules").symlink_to(folder.parent / "secret.rules")
    (message,) = mistakes(ask, line)
    assert "outside the folder" in message


def test_a_grammar_may_include_the_library_and_unsaved_files(ask, folder):
    (folder / "base.rules").write_text("a -> ")
    assert mistakes(ask, 'include "english-weak-verbs.rules"') == []
    assert mistakes(ask, 'include "base.rules"') != []
    assert mistakes(ask, 'include "base.rules"', unsaved=[["base.rules", "a -> e"]]) == []


def test_an_included_file_is_read_again_on_a_new_visit(ask, folder):
    assert mistakes(ask, 'include "base.rules"') != []
    (folder / "base.rules").write_text("a -> e")
    assert mistakes(ask, 'include "base.rules"', visit=1) == []


@pytest.mark.parametrize("name", ["../secret.rules", "link.rules", "up/secret.rules", "../work2/new.rules"])
def test_no_file_outside_the_folder_is_opened_or_saved(ask, folder, name):
    (folder / "link.rules").symlink_to(folder.parent / "secret.rules")
    (folder / "up").symlink_to(folder.parent)
    (folder.parent / "work2").mkdir()
    replies = [
        ask("open_file", name=name),
        ask("version", name=name),
        ask("save", {"name": name, "grammar": "a -> e"}, version=None),
    ]
    assert all("outside the folder" in reply["error"] for reply in replies)
    assert "outside the folder" in ask("open_bundled", name=str(folder.parent / "secret.rules"))["error"]
    assert ask("listing")["answer"]["files"] == []
    assert (folder.parent / "secret.rules").read_text() == SECRET


def test_the_listing_has_grammars_and_tables_and_nothing_hidden(ask, folder):
    for name in ("b.rules", "a.tsv", "notes.pdf", ".hidden.rules", ".git/x.rules", "week 2/c.RULES"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()
    listing = ask("listing")["answer"]
    assert listing["files"] == ["a.tsv", "b.rules", "week 2/c.RULES"]
    assert "yawelmani" in listing["library"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_saved_with_its_own_encoding_and_line_ends(ask, folder, encoding):
    (folder / "g.rules").write_bytes("ə -> a\r\n".encode(encoding))
    opened = ask("open_file", name="g.rules")["answer"]
    saved = ask("save", {"name": "g.rules", "grammar": "ə -> e\nnot a rule yet ["}, version=opened["version"])
    assert (folder / "g.rules").read_bytes() == "ə -> e\r\nnot a rule yet [".encode(encoding)
    assert saved["answer"] == ask("version", name="g.rules")["answer"] != opened["version"]


def test_a_save_replaces_only_the_version_that_was_opened(ask, folder):
    (folder / "g.rules").write_text("a -> e\n")
    version = ask("open_file", name="g.rules")["answer"]["version"]
    (folder / "g.rules").write_text("a -> i\n")
    draft = {"name": "g.rules", "grammar": "a -> o\n"}
    assert "changed by another program" in ask("save", draft, version=version)["error"]
    assert ask("save", draft, version=None)["error"].startswith("g.rules exists")
    assert (folder / "g.rules").read_text() == "a -> i\n"
    assert "not a name for a grammar" in ask("save", draft | {"name": "g.py"}, version=None)["error"]


def test_a_grammar_opens_with_the_table_beside_it(ask, folder):
    (folder / "g.rules").write_text("a -> e\n")
    (folder / "g.csv").write_bytes("stem,form\r\nta,te\r\n".encode("utf-16"))
    assert ask("open_file", name="g.rules")["answer"]["words"] == "stem,form\nta,te\n"


def test_a_dropped_workbook_becomes_text(ask):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["stem", "form"], ["tə", "te"], ["ka"]):
        book.active.append(row)
    book.save(file)
    dropped = ask("open_dropped", name="x.xlsx", base64=b64encode(file.getvalue()).decode())["answer"]
    assert (dropped["grammar"], dropped["words"]) == (None, "stem\tform\ntə\tte\nka\t\n")


def test_a_dropped_file_that_is_not_text_is_refused_at_its_place(ask):
    error = ask("open_dropped", name="x.csv", base64=b64encode(b"ta\nt\xe9").decode())["error"]
    assert error.startswith("x.csv:2:2: byte 0xE9")


def test_a_rename_reaches_an_included_file_and_writes_nothing(ask, folder):
    (folder / "base.rules").write_text("raise: a -> e @marked\nlexicon\n  ta /ta/ [+raise]\n")
    draft = {"grammar": 'include "base.rules"\nlexicon\n  ka /ka/ [+raise]'}
    renaming = ask("rename", draft, at={"line": 2, "character": 13}, name="up")["answer"]
    assert [edit["text"] for edit in renaming["edits"]] == ["up"]
    assert renaming["others"] == {"base.rules": "up: a -> e @marked\nlexicon\n  ta /ta/ [+up]\n"}
    assert "raise" in (folder / "base.rules").read_text()


@pytest.mark.parametrize(
    ("what", "part"),
    [("tsv", "kə"), ("csv", "kə"), ("latex", "kə"), ("word", "kə"), ("report", "kə"), ("foma", "regex")],
)
def test_downloads_have_the_typed_words(ask, what, part):
    content = b64decode(ask("download", {"grammar": "a -> ə", "words": "ka\n"}, what=what)["answer"])
    assert part in content.decode()


def job(folder, **fields):
    sent = []
    run_job(str(folder), json.dumps(fields), lambda line: sent.append(json.loads(line)))
    return sent


def test_a_job_tells_its_progress_and_gives_a_grammar(folder):
    *news, reply = job(folder, words="stem, form\npat, pati\nkon, koni\nsil, sili\n", learner="compact")
    assert "-i" in reply["answer"]["grammar"]
    assert any("progress" in item for item in news)


@pytest.mark.parametrize(
    ("words", "forms"),
    [
        ("gloss,sg,pl\nbread,xlep,xleba\nyear,ɡot,ɡoda\ncat,kot,kota\ntype,tip,tipa\ndock,dok,-\n", 9),
        ("sg,pl\nxlep,xleba\nɡot,ɡoda\nkot,kota\ntip,tipa\n", 8),
        ("xlep,xleba\nɡot,ɡoda\nkot,kota\ntip,tipa\n", 8),
        ("tal\nlata\nara\nmira\nsol\nuri\n", 6),
    ],
)
def test_a_solved_table_is_checked_against_its_grammar(ask, folder, words, forms):
    found = job(folder, words=words)[-1]["answer"]
    assert f"{forms} of {forms} right" in ask("show", found, view="words")["answer"]["html"]


def test_a_problem_is_checked_against_the_entries_that_its_glosses_name(ask):
    grammar = "cells sg pl\n-a @cell=pl\nb -> p / _ #\nlexicon\ntooth /zub/"
    words = "gloss,sg,pl\ntooth,zup,zuba\ncat,kot,kota"
    html = ask("show", {"grammar": grammar, "words": words}, view="words")["answer"]["html"]
    assert "2 of 4 right" in html
    assert "the lexicon has no lemma cat" in html
    assert not re.search(r"\d wrong", html)


def test_a_job_on_a_bad_table_names_the_place(folder):
    assert job(folder, words="stem, form\npat, pati, x, y\n", learner="compact")[-1]["error"].startswith("words:2:")
