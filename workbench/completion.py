"""What could come next: a feature, a class, a mark, a tag, an option, or an IPA symbol after a backslash."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple, get_args

from wugsmith.dsl.letter_runs import SIGMA, SIGMA_TWIN
from wugsmith.dsl.options import (
    ASSOCIATE_OPTIONS,
    BLOCK_OPTIONS,
    ENTRY_OPTIONS,
    FEET_OPTIONS,
    MAIN_FEET,
    RULE_OPTIONS,
    TEST_OPTIONS,
)
from wugsmith.dsl.quoting import label
from wugsmith.dsl.statements import KEYWORDS
from wugsmith.dsl.tokens import Token, tokens
from wugsmith.engine.grammar import FootType
from wugsmith.engine.sounds.features import BUNDLES, GROUPS
from wugsmith.engine.sounds.inventory import INVENTORIES
from wugsmith.engine.tags import tags_in
from wugsmith.engine.traits import known_tags
from wugsmith.workbench.document import Document
from wugsmith.workbench.symbols import symbols_for
from wugsmith.workbench.text import Position, Span

TRIGGERS = list("[+-@=\\{}%:_|")  # those after the backslash occur in X-SAMPA
_OPTIONS = {  # of statements other than rules
    "block": BLOCK_OPTIONS,
    "test": TEST_OPTIONS,
    "entry": ENTRY_OPTIONS,
    "feet": FEET_OPTIONS,
    "associate": ASSOCIATE_OPTIONS,
}
_FOOT_SETTINGS = {"main": MAIN_FEET, "extrametrical": (SIGMA, "C")}

# Each of these is searched for in the line up to the cursor.
_SYMBOL = re.compile(r"\\(\S*)$")
_AFTER_VARIABLE = re.compile(r"([α-ν]|\b[a-m]:)[a-z]*$")
_OPTION = re.compile(r"@([\w-]*)$")
_OPTION_VALUE = re.compile(r'@(?P<option>marked|cell|seen)="?(?:[^\s"]*\|)?(?P<value>[^\s"|]*)$')
_STAGE_VALUE = re.compile(r'@stage=(?P<quote>"?)(?P<value>(?<=")[^"]*|[^\s"]*)$')
_FOOT_VALUE = re.compile(r"@(?P<option>main|extrametrical)=(?P<value>\w*)$")
_TAG_VALUE = re.compile(r'@(?:tags|gives)="?(?:[^\s"]*[;|(,])?(?P<sign>[!+]?)(?P<value>[^\s";|(,]*)$')


class Kind(Enum):
    SYMBOL = "symbol"
    FEATURE = "feature"
    CLASS = "class"
    MARK = "mark"
    LEMMA = "lemma"
    KEYWORD = "keyword"
    SETTING = "setting"  # a cell, a tag or an inventory


@dataclass(frozen=True)
class Completion:
    text: str
    kind: Kind
    detail: str = ""


@dataclass(frozen=True)
class Completions:
    """What may take the place of `typed`, which lies at `span`."""

    typed: str
    span: Span
    items: list[Completion]
    ranked: bool = False  # the items are already chosen for `typed`, and in order, so an editor mustn't filter them


class _Choices(NamedTuple):
    """The word that is being typed, and the names that fit there."""

    typed: str
    names: Mapping[Kind, Iterable[str]]


_NOTHING = _Choices("", {})


def completions(document: Document, position: Position, asked: bool = True) -> Completions:
    """Unless `asked`, a sign was typed, and a list is welcome only in brackets, an option or a symbol's name."""
    line, column = document.cursor(position)
    before = document.lines[line][:column]
    if code := _SYMBOL.search(before):
        items = [Completion(sign.text, Kind.SYMBOL, f"\\{sign.xsampa}  {sign.name}") for sign in symbols_for(code[1])]
        return Completions(code[0], document.span(line, code.start(), column), items, ranked=True)
    typed, names = _choices(document, before, asked)
    items = [Completion(name, kind) for kind in names for name in dict.fromkeys(names[kind])]
    return Completions(typed, document.span(line, column - len(typed), column), items)


def _choices(document: Document, before: str, asked: bool) -> _Choices:
    grammar, so_far = document.grammar, tokens(before, document.classes)
    if any(token.kind == "comment" for token in so_far):
        return _NOTHING
    unclosed = [token.kind for token in so_far if token.kind in ("matrix", "marks") and not token.text.endswith("]")]
    if unclosed == ["marks"]:
        typed = _ending(before, r"\w[\w.-]*")
        is_signed = before.removesuffix(typed).rstrip().endswith(tuple("+-−–"))
        tags = grammar.stem_tags if so_far[0].text == "test" and not is_signed else ()
        return _Choices(typed, {Kind.SETTING: tags, Kind.MARK: grammar.marks})
    if unclosed:
        return _in_matrix(document, before)
    if setting := _OPTION_VALUE.search(before):
        if setting["option"] == "marked":
            return _Choices(setting["value"], {Kind.MARK: grammar.marks})
        return _Choices(setting["value"], {Kind.SETTING: grammar.cells})
    if setting := _STAGE_VALUE.search(before):
        names = grammar.stages if setting["quote"] else map(label, grammar.stages)
        return _Choices(setting["value"], {Kind.SETTING: names})
    if setting := _FOOT_VALUE.search(before):
        return _Choices(setting["value"], {Kind.SETTING: _FOOT_SETTINGS[setting["option"]]})
    if tag := _TAG_VALUE.search(before):
        if tag["sign"] == "+":
            return _Choices(tag["value"], {Kind.MARK: grammar.marks})
        return _Choices(tag["value"], {Kind.SETTING: sorted(known_tags(grammar) | tags_in(grammar.cells))})
    if option := _OPTION.search(before):
        return _Choices(option[1], {Kind.KEYWORD: _OPTIONS.get(_statement(so_far), RULE_OPTIONS)})
    return _on_request(document, before, _statement(so_far)) if asked else _NOTHING


def _in_matrix(document: Document, before: str) -> _Choices:
    inventory = document.engine.inventory
    features = [*inventory.names]
    features += [name for name, values in BUNDLES.items() if set(values) <= set(inventory.names)]
    if inventory.phonetic and _AFTER_VARIABLE.search(before):
        features += GROUPS
    if any(sign in before[before.rindex("[") :] for sign in (SIGMA, SIGMA_TWIN)):
        features += ["heavy", "light"]
    return _Choices(_ending(before, r"[A-Za-z][\w-]*"), {Kind.FEATURE: features, Kind.CLASS: document.classes})


def _on_request(document: Document, before: str, statement: str) -> _Choices:
    if re.fullmatch(r"\s*inventory\s+\w*", before):
        return _Choices(_ending(before, r"\w+"), {Kind.SETTING: INVENTORIES})
    if re.fullmatch(r"\s*test\s+[^\s/]*", before):
        lemmas = [label(entry.lemma) for entry in document.grammar.entries]
        return _Choices(_ending(before, r"\S+"), {Kind.LEMMA: lemmas})
    if re.fullmatch(r"\s*\w*", before):
        return _Choices(_ending(before, r"\w+"), {Kind.KEYWORD: KEYWORDS, Kind.CLASS: document.classes})
    if statement == "macron":
        return _Choices(_ending(before, r"\w+"), {Kind.SETTING: ["length"]})
    if statement == "feet":
        return _Choices(_ending(before, r"[\w-]+"), {Kind.SETTING: get_args(FootType)})
    if statement in ("rule", "class", "syllables", "heavy"):
        return _Choices(_ending(before, "[A-Z][a-z]*"), {Kind.CLASS: document.classes})
    return _NOTHING


def _statement(line: Sequence[Token]) -> str:
    """A line's keyword, or else "entry" or "rule"."""
    if keyword := next((token.text for token in line if token.kind == "keyword"), None):
        return keyword
    return "entry" if line and line[0].kind == "lemma" else "rule"


def _ending(text: str, pattern: str) -> str:
    ending = re.search(f"(?:{pattern})$", text)
    return ending[0] if ending else ""
