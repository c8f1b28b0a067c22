"""The server's copy of a text never drifts from the editor's, whatever it holds and however the editor counts."""

import asyncio
import random
import re
import sys
import unicodedata

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pytest_lsp import ClientServerConfig, LanguageClient

from wugsmith.workbench.lsp.protocol import read_range
from wugsmith.workbench.text import Edit, Position, Span, Units, edited

UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
NO_LINE_ENDS = "\f\v\x1c\x1d\x1e\x85\u2029"
PIECES = [*NO_LINE_ENDS, "\u2028", "\n", "\r", "\r\n", "\ufeff", "𐌰", "é", "e\u0301", "ʃ", "a", " "]
in_a_session = pytest.mark.asyncio(loop_scope="module")


def nfd(text):
    return unicodedata.normalize("NFD", text)


def position(text, offset, encoding):
    *above, line = re.split("\r\n|\r|\n", text[:offset])
    codec, size = UNITS[encoding]
    return types.Position(len(above), len(line.encode(codec)) // size)


def offsets(text):
    """Where a cursor can stand: anywhere but inside a CRLF."""
    return [at for at in range(len(text) + 1) if not (text[:at].endswith("\r") and text[at:].startswith("\n"))]


@pytest.mark.parametrize("encoding", UNITS)
def test_random_edits_agree_with_slicing(encoding):
    draw, text = random.Random(0), ""
    for _ in range(2000):
        start, end = sorted(draw.choices(offsets(text), k=2))
        new = "".join(draw.choices(PIECES, k=draw.randrange(12)))
        span = types.Range(position(text, start, encoding), position(text, end, encoding))
        assert edited(text, Edit(read_range(span), new), Units(encoding)) == text[:start] + new + text[end:]
        text = text[:start] + new + text[end:]


@pytest.mark.parametrize("line, column, result", [(0, 99, "𐌰!\r\nb"), (1, 99, "𐌰\r\nb!"), (7, 0, "𐌰\r\nb!")])
def test_a_position_past_an_end_is_that_end(line, column, result):
    at = Position(line, column)
    assert edited("𐌰\r\nb", Edit(Span(at, at), "!"), Units.UTF16) == result


@pytest_lsp.fixture(
    scope="module", params=UNITS, config=ClientServerConfig(server_command=[sys.executable, "-m", "wugsmith", "lsp"])
)
async def client(request, lsp_client: LanguageClient):
    general = types.GeneralClientCapabilities(position_encodings=[request.param])
    answer = await lsp_client.initialize_session(types.InitializeParams(types.ClientCapabilities(general=general)))
    lsp_client.encoding = answer.capabilities.position_encoding
    assert lsp_client.encoding == request.param
    yield
    await lsp_client.shutdown_session()


class Editor:
    """A plain model of an editor: a string, which is edited by slicing."""

    def __init__(self, client, path):
        self.client, self.path, self.version = client, path, 1
        self.file = types.TextDocumentIdentifier(path.as_uri())

    async def open(self, text):
        self.text = text
        item = types.TextDocumentItem(self.file.uri, "wugsmith", self.version, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        await asyncio.wait_for(self.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS), 60)

    def change(self, start, end, new):
        span = types.Range(*(position(self.text, at, self.client.encoding) for at in (start, end)))
        self.text = self.text[:start] + new + self.text[end:]
        return types.TextDocumentContentChangePartial(span, new)

    async def send(self, *changes):
        self.version += 1
        file = types.VersionedTextDocumentIdentifier(self.version, self.file.uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(file, changes))
        await asyncio.wait_for(self.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS), 60)

    def after(self, words):
        offset = self.text.index(words) + len(words)
        return {"text_document": self.file, "position": position(self.text, offset, self.client.encoding)}

    def slice(self, text, span):
        places = [(position(text, at, self.client.encoding), at) for at in offsets(text)]
        return slice(*(next(at for place, at in places if place == end) for end in (span.start, span.end)))

    def applied(self, text, edits):
        for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
            part = self.slice(text, edit.range)
            text = text[: part.start] + edit.new_text + text[part.stop :]
        return text

    async def formatted(self):
        params = types.DocumentFormattingParams(self.file, types.FormattingOptions(2, True))
        return self.applied(self.text, await self.client.text_document_formatting_async(params))

    async def rename(self, words, name):
        params = types.RenameParams(**self.after(words), new_name=name)
        return (await self.client.text_document_rename_async(params)).changes


@pytest.fixture
def editor(client, tmp_path):
    return Editor(client, tmp_path / "mine.rules")


@in_a_session
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
async def test_format_after_random_edits_gives_the_editors_own_text(editor, end):
    draw = random.Random(1)
    await editor.open(f"\ufeff% <>{end}% <>{end}a->e{end}")
    for _ in range(15):
        changes = []
        for _ in range(3):
            inside = draw.choice(list(re.finditer("<([^>]*)>", editor.text)))
            start, stop = sorted(draw.choices(range(inside.start(1), inside.end(1) + 1), k=2))
            new = "".join(draw.choices([*NO_LINE_ENDS, "𐌰", "e\u0301", "\u200b"], k=4))
            changes.append(editor.change(start, stop, new))
        vowel = editor.text.index("a->") + 3
        await editor.send(*changes, editor.change(vowel, vowel + 1, draw.choice("eiouɛ")))
        assert await editor.formatted() == editor.text.replace("->", " -> ")


@in_a_session
async def test_a_line_separator_ends_a_statement_as_it_does_in_the_file(editor, cli):
    await editor.open("% 𐌰\u2028a->e\ni->o\n")
    editor.path.write_text(editor.text, encoding="utf-8")
    cli("fmt", editor.path)
    assert await editor.formatted() == editor.path.read_text(encoding="utf-8") == "% 𐌰\na -> e\ni -> o\n"


@in_a_session
@pytest.mark.parametrize("above", ["\ufeff", "% a\fb\x85c\r", "% 𐌰\u2028", "% \u2028\u2028\r\n"])
async def test_each_answer_is_at_its_place(editor, client, above):
    await editor.open(above + nfd("élision: ã -> \u200bə / _ [+nasl] | ŋ _\n"))
    [error] = client.diagnostics[editor.file.uri]
    assert editor.text[editor.slice(editor.text, error.range)] == "+nasl"

    hover = await client.text_document_hover_async(types.HoverParams(**editor.after("| ")))
    assert hover.contents.value.startswith("ŋ ") and editor.text[editor.slice(editor.text, hover.range)] == "ŋ"

    offered = await client.text_document_completion_async(types.CompletionParams(**editor.after("nasl")))
    [nasal] = [item.text_edit for item in offered.items if item.label == "nasal"]
    assert editor.applied(editor.text, [nasal]) == editor.text.replace("nasl", "nasal")

    renamed = editor.applied(editor.text, (await editor.rename("lisi", "loss"))[editor.file.uri])
    assert renamed == editor.text.replace(nfd("élision"), "loss")


@in_a_session
@pytest.mark.parametrize(
    "name, template",
    [
        ("Arrière", "class {0} = [+back]\na -> e / _ C{1} | [{1}, +high] _\ni -> u / _ {0}\n"),
        ("Arrière", "class {1} = [+back]\na -> e / _ C{0} | [{1}, +high] _\n"),
        ("levé", "{0}: a -> e @marked\nlexicon\nx /pa/ [+{1}]\ny /ta/ [+{0}]\n"),
        ("été", "lexicon\n{1} /pa/\ntest {0} => pa\n"),
        ("passé", 'cells {0} b\n-t @cell="b|{1}"\nlexicon\nx /pa/ {1}=/po/\n'),
    ],
)
async def test_rename_finds_both_unicode_forms(editor, name, template):
    await editor.open(template.format(name, nfd(name)))
    for form in (name, nfd(name)):
        edits = (await editor.rename(form, "New"))[editor.file.uri]
        assert editor.applied(editor.text, edits) == template.format("New", "New")


@in_a_session
async def test_a_name_is_taken_in_either_form(editor):
    await editor.open("levé: a -> e\nother: i -> o\n")
    with pytest.raises(JsonRpcException, match="already in use"):
        await editor.rename("oth", nfd("levé"))


@in_a_session
async def test_rename_edits_a_file_that_is_not_open_once_and_in_the_right_place(editor):
    text = nfd('% a\u2028% b\fc\rinclude "mine.rules"\r\nlexicon\nété /pa/ [-levé]\n')
    outer = editor.path.with_name("outer.rules")
    outer.write_bytes(text.encode("utf-8-sig"))
    outer.with_name("same.rules").symlink_to(outer)
    editor.path.touch()
    await editor.open("levé: e -> i\n")
    changes = await editor.rename("lev", "raised")
    assert set(changes) == {editor.file.uri, outer.as_uri()}
    assert editor.applied(text, changes[outer.as_uri()]) == text.replace(nfd("levé"), "raised")
