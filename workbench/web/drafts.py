"""A grammar and its words as they stand in the page, saved or not."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

from wugsmith.engine.grammar import Grammar
from wugsmith.workbench.document import Document
from wugsmith.workbench.web.folder import Folder

WORDS = "words"  # what messages call the box of words
CACHED = 4  # enough for the text being typed, the last good one, and the one before the edit


@dataclass(frozen=True)
class Draft:
    folder: Folder
    name: str = "grammar.rules"
    grammar: str = ""
    words: str = ""
    unsaved: tuple[tuple[str, str], ...] = ()  # the name and text of each other file that has changes in the page
    visit: int = 0  # the page raises this when included files may have changed, so that they are read afresh

    @classmethod
    def sent(cls, folder: Folder, fields: dict[str, Any]) -> Self:
        draft = cls(folder, **fields)
        return replace(draft, unsaved=tuple((name, text) for name, text in draft.unsaved))  # JSON has only lists

    def reading(self) -> AbstractContextManager[None]:
        """In the block, what is typed in the page stands in for files."""
        held = {self.folder.path(name): text for name, text in self.unsaved} | {WORDS: self.words}
        return self.folder.confining({name: text.encode(errors="replace") for name, text in held.items()})

    @property
    def document(self) -> Document:
        return _document(self.folder.path(self.name), self.grammar, self.unsaved, self.visit)

    def checked_grammar(self) -> Grammar:
        for error in self.document.errors:
            raise error
        return self.document.grammar


@lru_cache(CACHED)
def _document(path: str, text: str, unsaved: tuple[tuple[str, str], ...], visit: int) -> Document:
    """It may include other files, so the last two arguments are part of the key."""
    return Document(path, text)
