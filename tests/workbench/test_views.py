"""The views of an open document, as a program with no language server sees them."""

import subprocess
import sys

from wugsmith.workbench import names
from wugsmith.workbench.completion import Completion, Kind, completions
from wugsmith.workbench.diagnostics import Diagnostic, Severity, diagnostics
from wugsmith.workbench.document import Document
from wugsmith.workbench.hover import Hover, Paragraph, hover
from wugsmith.workbench.text import Edit, Position, Span


def span(line, start, end):
    return Span(Position(line, start), Position(line, end))


def test_the_views_need_no_protocol():
    views = ", ".join(f"wugsmith.workbench.{name}" for name in "completion diagnostics formatting hover names".split())
    code = f"import sys; sys.modules.update(pygls=None, lsprotocol=None); import {views}"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_diagnostic_and_a_completion():
    document = Document("mine.rules", "a -> [+nasl]\n")
    message = "unknown feature nasl\nDid you mean nasal?"
    assert diagnostics(document) == [Diagnostic(span(0, 6, 11), message, Severity.ERROR)]
    offered = completions(document, Position(0, 10))
    assert (offered.typed, offered.span) == ("nas", span(0, 7, 10))
    assert Completion("nasal", Kind.FEATURE) in offered.items


def test_hover_gives_text_without_markdown():
    document = Document("mine.rules", "r_1: a -> e @marked\nlexicon\nx /pa/ [+r_1]\n")
    found = hover(document, Position(0, 1))
    assert found == Hover(span(0, 0, 3), [found.paragraphs[0], Paragraph("[+r_1]: x")])
    assert found.paragraphs[0].aligned and found.paragraphs[0].text.split() == "r_1: a -> e @marked".split()


def test_a_rename_goes_by_the_unsaved_text_of_another_file(tmp_path):
    inner, outer = (str(tmp_path.resolve() / name) for name in ("inner.rules", "outer.rules"))
    for name in ("inner.rules", "outer.rules"):
        (tmp_path / name).touch()
    unsaved = {inner: "raising: e -> i\n", outer: 'include "inner.rules"\nlexicon\nx /pe/ [-raising]\n'}
    name = names.name_at(Document(inner, unsaved[inner], unsaved=unsaved), Position(0, 2))
    assert names.rename(name, "up") == {inner: [Edit(span(0, 0, 7), "up")], outer: [Edit(span(2, 9, 16), "up")]}
