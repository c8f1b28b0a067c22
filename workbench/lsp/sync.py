"""Keeping the server's copy of each open file the same as the editor's."""

from typing import Any

from lsprotocol import types
from pygls.protocol import LanguageServerProtocol, lsp_method

from wugsmith.workbench.text import edited


class SyncingProtocol(LanguageServerProtocol):
    """pygls would place an edit by `str.splitlines`, which also ends a line at a form feed, U+0085 and others."""

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> Any:
        text = self.workspace.get_text_document(params.text_document.uri).source
        for change in params.content_changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                text = edited(text, change.range, change.text, self.workspace.position_codec)
            else:
                text = change.text
        whole = types.TextDocumentContentChangeWholeDocument(text)
        yield from super().lsp_text_document__did_change(
            types.DidChangeTextDocumentParams(params.text_document, [whole])
        )
