"""The language server: each request of the protocol, handed to the module that answers it."""

import asyncio
import os
from functools import lru_cache
from importlib.metadata import version

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path

from wugsmith.dsl.formatting import formatted
from wugsmith.dsl.tokens import tokens
from wugsmith.engine.errors import WugsmithError
from wugsmith.tables.files import BYTE_ORDER_MARK, line_end, read_saved
from wugsmith.workbench import names
from wugsmith.workbench.completion import TRIGGERS, completions
from wugsmith.workbench.diagnostics import diagnostics
from wugsmith.workbench.document import Document
from wugsmith.workbench.hover import hover
from wugsmith.workbench.lsp.sync import SyncingProtocol

PAUSE = 0.005  # seconds in which edits that are already waiting overtake this one
_COLOURS = {
    **{kind: kind for kind in ("comment", "keyword", "class", "operator", "number", "variable")},
    **{"rule": "function", "mark": "function", "option": "macro", "block": "namespace", "feature": "property"},
    **{"lemma": "variable", "cell": "enumMember", "setting": "enumMember", "boundary": "keyword"},
    **dict.fromkeys(("form", "output", "quoted", "path"), "string"),
}
_LEGEND = sorted(set(_COLOURS.values()))

server = LanguageServer("wugsmith", version("wugsmith"), protocol_cls=SyncingProtocol)


def document_at(uri: str) -> Document:
    held = server.workspace.get_text_document(uri)
    return _document(uri, held.path, held.source)


@lru_cache(4)
def _document(uri: str, path: str, text: str) -> Document:
    return Document(uri, os.path.abspath(path), text, server.workspace.position_codec, _open)


def _open(path: str) -> Document:
    path, codec = os.path.abspath(path), server.workspace.position_codec
    for held in server.workspace.text_documents.values():
        if os.path.realpath(held.path) == os.path.realpath(path):
            return Document(held.uri, path, held.source, codec, _open)
    return Document(from_fs_path(path) or path, path, read_saved(path).text, codec, _open)


def _publish(uri: str) -> None:
    found, at = diagnostics(document_at(uri)), server.workspace.get_text_document(uri).version
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, at))


def _refusal(error: WugsmithError) -> JsonRpcException:
    return JsonRpcException(error.cause, types.LSPErrorCodes.RequestFailed.value)


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def did_open(params: types.DidOpenTextDocumentParams) -> None:
    _document.cache_clear()
    _publish(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
async def did_change(params: types.DidChangeTextDocumentParams) -> None:
    _document.cache_clear()
    await asyncio.sleep(PAUSE)
    uri = params.text_document.uri
    if server.workspace.get_text_document(uri).version == params.text_document.version:
        _publish(uri)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def did_save(params: types.DidSaveTextDocumentParams) -> None:
    """Another open file may include the one that was saved."""
    _document.cache_clear()
    for held in list(server.workspace.text_documents.values()):
        _publish(held.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def did_close(params: types.DidCloseTextDocumentParams) -> None:
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(params.text_document.uri, []))


@server.feature(types.TEXT_DOCUMENT_HOVER)
def on_hover(params: types.HoverParams) -> types.Hover | None:
    return hover(document_at(params.text_document.uri), params.position)


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=TRIGGERS))
def on_completion(params: types.CompletionParams) -> types.CompletionList:
    asked = not (params.context and params.context.trigger_character)
    return completions(document_at(params.text_document.uri), params.position, asked)


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def on_definition(params: types.DefinitionParams) -> list[types.Location]:
    return names.definitions(document_at(params.text_document.uri), params.position)


@server.feature(types.TEXT_DOCUMENT_REFERENCES)
def on_references(params: types.ReferenceParams) -> list[types.Location]:
    name = names.name_at(document_at(params.text_document.uri), params.position)
    uses = names.uses(name) if name else []
    return [use.location for use in uses if params.context.include_declaration or not use.token.declares]


@server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
def on_prepare_rename(params: types.PrepareRenameParams) -> types.Range | None:
    name = names.name_at(document_at(params.text_document.uri), params.position)
    return name.location.range if name else None


@server.feature(types.TEXT_DOCUMENT_RENAME)
def on_rename(params: types.RenameParams) -> types.WorkspaceEdit | None:
    _document.cache_clear()  # the files that it includes must be read afresh
    name = names.name_at(document_at(params.text_document.uri), params.position)
    try:
        return names.rename(name, params.new_name) if name else None
    except WugsmithError as error:
        raise _refusal(error) from None


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def on_formatting(params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    """A file with a mistake is left alone, since its bad lines would be lost."""
    document = document_at(params.text_document.uri)
    old = "\n".join(line.typed for line in document.layout)
    try:
        new = formatted(old, document.path)
    except WugsmithError:
        return []
    mark = BYTE_ORDER_MARK if old.startswith(BYTE_ORDER_MARK) else ""
    if mark + new == old:
        return []
    end = document.range(len(document.lines) - 1, 0, len(document.lines[-1])).end
    text = mark + new.replace("\n", line_end(document.text))
    return [types.TextEdit(types.Range(types.Position(0, 0), end), text)]


@server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, types.SemanticTokensLegend(_LEGEND, []))
def on_colours(params: types.SemanticTokensParams) -> types.SemanticTokens:
    """Colours for an editor with no syntax file. Each token's place is counted from that of the one before."""
    document = document_at(params.text_document.uri)
    data: list[int] = []
    last = types.Position(0, 0)
    for number, line in enumerate(document.lines):
        for token in tokens(line, document.classes):
            if token.kind in _COLOURS:
                span = document.range(number, token.start, token.end)
                start, length = span.start, span.end.character - span.start.character
                column = start.character - last.character if start.line == last.line else start.character
                data += (start.line - last.line, column, length, _LEGEND.index(_COLOURS[token.kind]), 0)
                last = start
    return types.SemanticTokens(data)
