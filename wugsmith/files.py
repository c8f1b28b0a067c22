"""Grammars from files and text, and back."""

from typing import TypeAlias

from wugsmith.tables.files import FilePath
from wugsmith.dsl.saving import check_output, write_whole
from wugsmith.dsl.file_kinds import Kind
from wugsmith.engine.grammar import Grammar

GrammarLike: TypeAlias = Grammar | FilePath


def load(grammar: GrammarLike, encoding: str | None = None) -> Grammar:
    """The grammar in a `.rules` file, or the bundled one of that name. A grammar is given back as it is."""
    if isinstance(grammar, Grammar):
        return grammar
    from wugsmith.dsl.reader import load_grammar

    return load_grammar(grammar, encoding)


def read(text: str) -> Grammar:
    """The grammar that a text in the rule notation gives."""
    from wugsmith.dsl.reader import read_grammar

    return read_grammar(text)


def write(grammar: Grammar, path: FilePath | None = None, *, force: bool = False) -> str:
    """A grammar's text, saved at `path` if one is given. An existing file is replaced only with `force`."""
    from wugsmith.dsl.printer import print_grammar

    text = print_grammar(grammar)
    if path is not None:
        check_output(path, kind=Kind.GRAMMAR, force=force)
        write_whole(path, text)
    return text
