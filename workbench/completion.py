"""What could come next: a feature, a class, a mark, an option, or an IPA symbol after a backslash."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as Kind

from wugsmith.dsl.options import BLOCK_OPTIONS, RULE_OPTIONS
from wugsmith.dsl.parser import KEYWORDS
from wugsmith.dsl.quoting import label
from wugsmith.dsl.tokens import tokens
from wugsmith.engine.sounds.features import BUNDLES, GROUPS
from wugsmith.engine.sounds.inventory import INVENTORIES
from wugsmith.workbench.document import Document

TRIGGERS = list("[+-@=\\{}%:_|")  # those after the backslash occur in X-SAMPA
_OPTIONS = {"block": list(BLOCK_OPTIONS), "test": ["cell"], "entry": ["frequency"]}


class Symbol(NamedTuple):
    text: str
    xsampa: str
    name: str


def completions(document: Document, position: types.Position, asked: bool) -> types.CompletionList:
    """Unless `asked`, a sign was typed, and a list is welcome only in brackets, an option or a symbol's name."""
    number, column = document.cursor(position)
    before = document.lines[number][:column]
    if typed := re.search(r"\\(\S*)$", before):
        span = document.range(number, typed.start(), column)
        items = [
            types.CompletionItem(
                symbol.text,
                kind=Kind.Constant,
                detail=f"\\{symbol.xsampa}  {symbol.name}",
                filter_text=typed[0],  # they are already chosen, and in a way that minds case
                sort_text=f"{rank:03}",
                text_edit=types.TextEdit(span, symbol.text),
            )
            for rank, symbol in enumerate(symbols_for(typed[1]))
        ]
        return types.CompletionList(is_incomplete=True, items=items)
    word, choices = _choices(document, before, asked)
    span = document.range(number, column - len(word), column)
    items = [
        types.CompletionItem(name, kind=kind, text_edit=types.TextEdit(span, name))
        for kind, names in choices.items()
        for name in dict.fromkeys(names)
    ]
    return types.CompletionList(is_incomplete=False, items=items)


def _choices(document: Document, before: str, asked: bool) -> tuple[str, dict[Kind, Iterable[str]]]:
    """The word that is being typed, and the names that fit there."""

    def last(pattern: str) -> str:
        return next(iter(re.findall(f"(?:{pattern})$", before)), "")

    grammar, found = document.grammar, tokens(before, document.classes)
    kinds = [token.kind for token in found]
    statement = found[0].text if kinds[:1] == ["keyword"] else "entry" if kinds[:1] == ["lemma"] else "rule"
    unclosed = [token.kind for token in found if token.kind in ("matrix", "marks") and not token.text.endswith("]")]
    if "comment" in kinds:
        return "", {}
    if unclosed == ["marks"]:
        return last(r"\w[\w.-]*"), {Kind.Function: grammar.marks}
    if unclosed:
        inventory = document.engine.inventory
        bundles = [name for name, values in BUNDLES.items() if {*values} <= {*inventory.names}]
        groups = GROUPS if inventory.phonetic and re.search(r"([α-ν]|\b[a-m]:)[a-z]*$", before) else ()
        features = [*inventory.names, *bundles, *groups]
        return last(r"[A-Za-z][\w-]*"), {Kind.Property: features, Kind.Class: document.classes}
    if option := re.search(r'@(marked|cell)="?(?:[^\s"]*\|)?([^\s"|]*)$', before):
        return option[2], {Kind.Function: grammar.marks} if option[1] == "marked" else {Kind.EnumMember: grammar.cells}
    if option := re.search(r"@([\w-]*)$", before):
        return option[1], {Kind.Keyword: _OPTIONS.get(statement, RULE_OPTIONS)}
    if not asked:
        return "", {}
    if re.fullmatch(r"\s*inventory\s+\w*", before):
        return last(r"\w+"), {Kind.EnumMember: INVENTORIES}
    if re.fullmatch(r"\s*test\s+[^\s/]*", before):
        return last(r"\S+"), {Kind.Variable: (label(entry.lemma) for entry in grammar.entries)}
    if re.fullmatch(r"\s*\w*", before):
        return last(r"\w+"), {Kind.Keyword: KEYWORDS, Kind.Class: document.classes}
    if statement in ("rule", "class", "syllables"):
        return last("[A-Z][a-z]*"), {Kind.Class: document.classes}
    return "", {}


def symbols_for(typed: str) -> list[Symbol]:
    """The symbol with this X-SAMPA code, those whose code starts so, and those with such words in their names."""
    words = [word for word in typed.lower().split("-") if word]

    def rank(symbol: Symbol) -> int | None:
        if symbol.xsampa.startswith(typed):
            return int(symbol.xsampa != typed)
        if " ".join(words) in symbol.name.split(", "):
            return 2
        own = re.findall(r"\w+", symbol.name)
        every = [*own, *unicodedata.name(symbol.text[0]).lower().split()[3:]]
        if words and len(typed) > 1 and all(any(name.startswith(word) for name in every) for word in words):
            return 2 + len(own) + 10 * (not {*words} <= {*every})
        return None

    ranked = [(place, symbol) for symbol in symbols() if (place := rank(symbol)) is not None]
    return [symbol for _, symbol in sorted(ranked, key=lambda pair: pair[0])]


@cache
def symbols() -> list[Symbol]:
    text = files("wugsmith.workbench").joinpath("symbols.tsv").read_text(encoding="utf-8")
    return [Symbol(*line.replace("◌", "").split("\t")) for line in text.splitlines()[1:]]
