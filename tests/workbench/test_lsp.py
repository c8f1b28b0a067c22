"""The language server, through a real client."""

import asyncio
import sys
import unicodedata
from pathlib import Path

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

pytestmark = pytest.mark.asyncio(loop_scope="module")

GRAMMAR = """\
inventory english
class Dental = {t, d}
block stem
backing: ɪ -> ʌ / C _ [+nasal] @marked  % backing, as in sting
block suffix @first-match
zero: -∅ @marked=strong
regular: -d
block phonology
epenthesis: ∅ -> ə / Dental+_d#
devoicing: d -> t / [-voice, -Dental] _ # | tʃ _
lexicon
sting /stɪŋ/ [+backing, +strong]
backing /bæk/ [-devoicing]
need /nid/
watch /wɑtʃ/
test sting => stʌŋ
"""


@pytest_lsp.fixture(
    scope="module", config=ClientServerConfig(server_command=[sys.executable, "-m", "wugsmith", "lsp", "--stdio"])
)
async def client(lsp_client: LanguageClient):
    await lsp_client.initialize_session(types.InitializeParams(client_capabilities("visual-studio-code")))
    yield
    await lsp_client.shutdown_session()
    assert await lsp_client._server.wait() == 0


class Editor:
    """One open file. Positions are counted in UTF-16, as VS Code counts them."""

    def __init__(self, client, path):
        self.client, self.path, self.version = client, path, 0
        self.file = types.TextDocumentIdentifier(path.as_uri())

    async def type(self, text):
        """Replace the text, and give each diagnostic's underlined text and message."""
        self.text, self.version = text, self.version + 1
        if self.version == 1:
            item = types.TextDocumentItem(self.file.uri, "wugsmith", 1, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        else:
            file = types.VersionedTextDocumentIdentifier(self.version, self.file.uri)
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(file, [change]))
        await asyncio.wait_for(self.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS), 60)
        self.diagnostics = self.client.diagnostics[self.file.uri]
        return [(text[slice(*span(text, one.range))], one.message) for one in self.diagnostics]

    def at(self, marked):
        """The place of ‸ in a stretch of the text."""
        *lines, last = self.text[: self.text.index(marked.replace("‸", "")) + marked.index("‸")].split("\n")
        return {"text_document": self.file, "position": types.Position(len(lines), len(last.encode("utf-16-le")) // 2)}

    async def hover(self, marked):
        found = await self.client.text_document_hover_async(types.HoverParams(**self.at(marked)))
        return found and found.contents.value

    async def complete(self, line):
        await self.type(GRAMMAR.replace("lexicon", "cells past\nlexicon") + line)
        where = self.at(f"stʌŋ\n{line}‸")
        return (await self.client.text_document_completion_async(types.CompletionParams(**where))).items

    async def definition(self, marked):
        found = await self.client.text_document_definition_async(types.DefinitionParams(**self.at(marked)))
        return [(Path(one.uri).name, one.range.start.line, one.range.start.character) for one in found]

    async def rename(self, marked, name):
        edit = await self.client.text_document_rename_async(types.RenameParams(**self.at(marked), new_name=name))
        return edit.changes

    async def format(self):
        options = types.FormattingOptions(2, True)
        return await self.client.text_document_formatting_async(types.DocumentFormattingParams(self.file, options))


def span(text, range):
    lines = text.split("\n")
    return [
        sum(len(line) + 1 for line in lines[: end.line])
        + len(lines[end.line].encode("utf-16-le")[: 2 * end.character].decode("utf-16-le"))
        for end in (range.start, range.end)
    ]


def edited(text, edits):
    for (start, end), new in sorted(((span(text, edit.range), edit.new_text) for edit in edits), reverse=True):
        text = text[:start] + new + text[end:]
    return text


@pytest.fixture
def editor(client, tmp_path):
    return Editor(client, tmp_path / "past.rules")


async def test_every_error_shows_at_once_and_goes_when_mended(editor):
    broken = GRAMMAR.replace("+nasal", "+nasl").replace("[-devoicing]", "[-devoice]")
    assert await editor.type(broken) == [
        ("+nasl", "unknown feature nasl\nDid you mean nasal?"),
        ("devoice", "no rule knows the mark devoice\nDid you mean devoicing?"),
    ]
    assert await editor.type(GRAMMAR) == []


async def test_a_failing_test_is_shown_at_its_form(editor):
    [(underlined, message)] = await editor.type(GRAMMAR.replace("=> stʌŋ", "=> stæŋ"))
    assert underlined == "stæŋ" and "stʌŋ" in message


async def test_lint_is_a_warning(editor):
    [(underlined, message)] = await editor.type(GRAMMAR + "class Unused = {p, b}\n")
    assert "Unused" in message and editor.diagnostics[0].severity == types.DiagnosticSeverity.Warning
    assert editor.diagnostics[0].range.start.line == GRAMMAR.count("\n")


async def test_a_typed_sign_opens_a_list_only_where_one_is_welcome(editor, client):
    await editor.type("a -> [+")
    context = types.CompletionContext(types.CompletionTriggerKind.TriggerCharacter, "-")
    for at, welcome in (("a -‸", False), ("[+‸", True)):
        found = await client.text_document_completion_async(types.CompletionParams(**editor.at(at), context=context))
        assert bool(found.items) == welcome


async def test_places_hold_after_astral_decomposed_and_invisible_characters(editor):
    line = unicodedata.normalize("NFD", "\ufeffinventory letters\r\n𐌰𐌱ãé -> \u200bé / _ [+vocie]\r\n")
    assert [underlined for underlined, _ in await editor.type(line)] == ["+vocie"]


async def test_an_error_in_an_included_file_is_shown_at_the_include(editor):
    editor.path.with_name("shared.rules").write_text("\na -> [+nasl]\n")
    [(underlined, message)] = await editor.type('a -> e\ninclude "shared.rules"\n')
    assert underlined == 'include "shared.rules"' and message.startswith("shared.rules:2:")


async def test_hover(editor, file_regression):
    await editor.type(GRAMMAR + "a -> [\n")
    places = ["[+na‸sal]", "/ Den‸tal+", "st‸ing /", "+str‸ong]", "test ‸sting", "% ba‸cking"]
    file_regression.check("".join([f"{at}\n{await editor.hover(at)}\n\n" for at in places]), encoding="utf-8")
    for at, segment, feature in (("| t‸ʃ _", "tʃ", "+strident"), ("| ‸tʃ _", "tʃ", "-voice"), ("-> ‸ʌ", "ʌ", "+back")):
        name, features = (await editor.hover(at)).split("  ")
        assert name == segment and feature in features.strip("[]").split(", ")


@pytest.mark.parametrize(
    "line, offered, withheld",
    [
        ("a -> e / _ [+high, -ro", {"round", "velar", "Dental"}, {"backing", "place"}),
        ("n -> [αpl", {"place"}, {"backing"}),
        ("a -> e / _ Den", {"Dental", "C"}, {"round"}),
        ("fling /flɪŋ/ [+backing, +", {"strong", "devoicing"}, {"round"}),
        ("a -> e @ma", {"marked", "ltr"}, {"best"}),
        ("block b @", {"best"}, {"ltr"}),
        ("a -> e @cell=", {"past"}, {"strong"}),
        ("test st", {"sting"}, {"strong"}),
        ("lexi", {"lexicon"}, set()),
        ("% a [", set(), {"round"}),
    ],
)
async def test_completion(editor, line, offered, withheld):
    labels = {item.label for item in await editor.complete(line)}
    assert offered <= labels and not withheld & labels


@pytest.mark.parametrize(
    "typed, symbol",
    [("S", "ʃ"), ("s", "s"), ("r\\", "ɹ"), ("{", "æ"), ("%", "ˌ"), ("schwa", "ə"), ("velar-nas", "ŋ"), ("open-o", "ɔ")],
)
async def test_a_symbol_is_typed_by_x_sampa_or_by_name(editor, typed, symbol):
    first = min(await editor.complete(f"a -> t\\{typed}"), key=lambda item: item.sort_text)
    assert edited(editor.text, [first.text_edit]).endswith(f"a -> t{symbol}")


async def test_definitions(editor):
    editor.path.with_name("shared.rules").write_text("class Low = [+low]\n")
    await editor.type(GRAMMAR + 'include "shared.rules"\ne -> i / _ CLow\n')
    assert await editor.definition("-Den‸tal") == [("past.rules", 1, 6)]
    assert await editor.definition("+back‸ing") == [("past.rules", 3, 0)]
    assert await editor.definition("+strong‸]") == [("past.rules", 5, 17)]
    assert await editor.definition("test s‸ting") == [("past.rules", 11, 0)]
    assert await editor.definition("CL‸ow") == [("shared.rules", 0, 6)]
    assert await editor.definition('"sha‸red') == [("shared.rules", 0, 0)]


@pytest.mark.parametrize(
    "at, name, changed",
    [
        ("+back‸ing", "wedge", {"backing:": "wedge:", "+backing": "+wedge"}),
        ("=str‸ong", "null", {"strong": "null"}),
        ("class Den‸tal", "T", {"Dental": "T"}),
        ("test st‸ing", "bite", {"sting /": "bite /", "test sting": "test bite"}),
    ],
)
async def test_rename_changes_the_name_and_not_its_homonyms(editor, at, name, changed):
    await editor.type(GRAMMAR)
    expected = GRAMMAR
    for old, new in changed.items():
        expected = expected.replace(old, new)
    assert edited(GRAMMAR, (await editor.rename(at, name))[editor.file.uri]) == expected


async def test_rename_reaches_a_file_that_includes_this_one(editor):
    outer = editor.path.with_name("outer.rules")
    outer.write_text('include "past.rules"\nlexicon\nbet /bet/ [-raising]\n')
    editor.path.touch()
    await editor.type("raising: e -> i\n")
    changes = await editor.rename("rai‸sing", "closing")
    assert edited(outer.read_text(), changes[outer.as_uri()]).endswith("[-closing]\n")


@pytest.mark.parametrize(
    "at, name, cause",
    [
        ("+back‸ing", "zero", "already in use"),
        ("+back‸ing", "two words", "can't name a mark"),
        ("class Den‸tal", "d", "already in use"),
        ("/ ‸C _", "Consonant", "built in"),
    ],
)
async def test_a_rename_that_would_change_the_grammar_is_refused(editor, at, name, cause):
    await editor.type(GRAMMAR)
    with pytest.raises(JsonRpcException, match=cause):
        await editor.rename(at, name)


async def test_format_gives_what_fmt_gives_and_leaves_a_broken_file_alone(editor, cli):
    await editor.type(GRAMMAR)
    editor.path.write_text(GRAMMAR, encoding="utf-8")
    cli("fmt", editor.path)
    assert edited(GRAMMAR, await editor.format()) == editor.path.read_text(encoding="utf-8") != GRAMMAR
    await editor.type(GRAMMAR + "a -> [")
    assert not await editor.format()


async def test_colours(editor, client):
    await editor.type("% 𐌰\nr: C -> ∅\n")
    found = await client.text_document_semantic_tokens_full_async(types.SemanticTokensParams(editor.file))
    assert [tuple(found.data[start : start + 3]) for start in range(0, len(found.data), 5)] == [
        *((0, 0, 4), (1, 0, 1), (0, 3, 1), (0, 2, 2), (0, 3, 1))
    ]


async def test_a_half_typed_file_never_stops_the_server(editor, client):
    for end in range(0, len(GRAMMAR), 5):
        await editor.type(GRAMMAR[:end])
        where = editor.at(GRAMMAR[:end] + "‸")
        await client.text_document_hover_async(types.HoverParams(**where))
        await client.text_document_completion_async(types.CompletionParams(**where))
        await client.text_document_definition_async(types.DefinitionParams(**where))
    assert await editor.type(GRAMMAR) == []
    assert not client.messages
