"""The language server: each request of the protocol, handed to the view that answers it."""

import asyncio
import os
from functools import lru_cache
from importlib.metadata import version
from typing import Protocol

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path

from wugsmith.engine.errors import WugsmithError
from wugsmith.workbench import names
from wugsmith.workbench.completion import TRIGGERS, completions
from wugsmith.workbench.diagnostics import diagnostics
from wugsmith.workbench.document import Document
from wugsmith.workbench.formatting import formatting
from wugsmith.workbench.hover import hover
from wugsmith.workbench.lsp import protocol
from wugsmith.workbench.lsp.sync import SyncingProtocol, units_of
from wugsmith.workbench.text import Position

PAUSE = 0.005  # seconds in which edits that are already waiting overtake this one
_CACHED_DOCUMENTS = 4

server = LanguageServer("wugsmith", version("wugsmith"), protocol_cls=SyncingProtocol)


class _AtPosition(Protocol):
    """A request about one place in a file."""

    text_document: types.TextDocumentIdentifier
    position: types.Position


def _document(uri: str) -> Document:
    held = server.workspace.get_text_document(uri)
    return _version_of(os.path.abspath(held.path), held.source)


@lru_cache(_CACHED_DOCUMENTS)
def _version_of(path: str, text: str) -> Document:
    """A file may include any other, so this cache is cleared whenever one changes."""
    unsaved = {os.path.realpath(held.path): held.source for held in server.workspace.text_documents.values()}
    return Document(path, text, units_of(server.workspace), unsaved)


def _uri(path: str) -> str:
    """The editor's own name for a file, if it has the file open."""
    for held in server.workspace.text_documents.values():
        if os.path.realpath(held.path) == os.path.realpath(path):
            return str(held.uri)
    return from_fs_path(path) or path


def _place(request: _AtPosition) -> tuple[Document, Position]:
    return _document(request.text_document.uri), protocol.read_position(request.position)


def _location(location: names.Location) -> types.Location:
    return types.Location(_uri(location.path), protocol.as_range(location.span))


def _publish(uri: str) -> None:
    found = [protocol.as_diagnostic(diagnostic) for diagnostic in diagnostics(_document(uri))]
    held = server.workspace.get_text_document(uri)
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, held.version))


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def did_open(params: types.DidOpenTextDocumentParams) -> None:
    _version_of.cache_clear()
    _publish(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
async def did_change(params: types.DidChangeTextDocumentParams) -> None:
    _version_of.cache_clear()
    await asyncio.sleep(PAUSE)
    uri = params.text_document.uri
    if server.workspace.get_text_document(uri).version == params.text_document.version:
        _publish(uri)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def did_save(params: types.DidSaveTextDocumentParams) -> None:
    """Another open file may include the one that was saved."""
    _version_of.cache_clear()
    for held in list(server.workspace.text_documents.values()):
        _publish(held.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def did_close(params: types.DidCloseTextDocumentParams) -> None:
    _version_of.cache_clear()
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(params.text_document.uri, []))


@server.feature(types.TEXT_DOCUMENT_HOVER)
def on_hover(params: types.HoverParams) -> types.Hover | None:
    found = hover(*_place(params))
    return protocol.as_hover(found) if found else None


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=TRIGGERS))
def on_completion(params: types.CompletionParams) -> types.CompletionList:
    asked = not (params.context and params.context.trigger_character)
    return protocol.as_completion_list(completions(*_place(params), asked))


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def on_definition(params: types.DefinitionParams) -> list[types.Location]:
    return [_location(location) for location in names.definitions(*_place(params))]


@server.feature(types.TEXT_DOCUMENT_REFERENCES)
def on_references(params: types.ReferenceParams) -> list[types.Location]:
    name = names.name_at(*_place(params))
    uses = names.uses(name) if name else []
    return [_location(use.location) for use in uses if params.context.include_declaration or not use.token.declares]


@server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
def on_prepare_rename(params: types.PrepareRenameParams) -> types.Range | None:
    name = names.name_at(*_place(params))
    return protocol.as_range(name.location.span) if name else None


@server.feature(types.TEXT_DOCUMENT_RENAME)
def on_rename(params: types.RenameParams) -> types.WorkspaceEdit | None:
    _version_of.cache_clear()  # the files that it includes must be read afresh
    name = names.name_at(*_place(params))
    if name is None:
        return None
    try:
        edits = names.rename(name, params.new_name)
    except WugsmithError as error:
        raise JsonRpcException(error.cause, types.LSPErrorCodes.RequestFailed.value) from None
    return types.WorkspaceEdit(changes={_uri(path): protocol.as_edits(edits[path]) for path in edits})


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def on_formatting(params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    edit = formatting(_document(params.text_document.uri))
    return protocol.as_edits([edit] if edit else [])


@server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, protocol.LEGEND)
def on_colours(params: types.SemanticTokensParams) -> types.SemanticTokens:
    return protocol.semantic_tokens(_document(params.text_document.uri))
