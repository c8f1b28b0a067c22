"""Keeping the server's copy of each open file the same as the editor's."""

from typing import Any

from lsprotocol import types
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.workspace import Workspace

from wugsmith.workbench.lsp.protocol import read_range
from wugsmith.workbench.text import Edit, Units, edited


def units_of(workspace: Workspace) -> Units:
    """What the editor has agreed to count columns in."""
    return Units(workspace.position_encoding)


class SyncingProtocol(LanguageServerProtocol):
    """pygls would place an edit by `str.splitlines`, which also ends a line at a form feed, U+0085 and others."""

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> Any:
        text = self.workspace.get_text_document(params.text_document.uri).source
        for change in params.content_changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                text = edited(text, Edit(read_range(change.range), change.text), units_of(self.workspace))
            else:
                text = change.text
        whole = types.TextDocumentContentChangeWholeDocument(text)
        yield from super().lsp_text_document__did_change(
            types.DidChangeTextDocumentParams(params.text_document, [whole])
        )
