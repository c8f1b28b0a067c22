"""One line of text to a draft statement, whose segments and features are still raw text."""

import os
import re
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from wugsmith.dsl import options
from wugsmith.dsl.mistakes import explained, mistake
from wugsmith.dsl.quoting import unquoted
from wugsmith.engine import grammar as model
from wugsmith.engine import limits
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.patterns import STRETCH, Boundary, Capture, Null, Repeat, Set
from wugsmith.engine.sounds.inventory import INVENTORIES

KEYWORDS = (
    "inventory",
    "include",
    "segment",
    "phonemes",
    "class",
    "syllables",
    "cells",
    "scorer",
    "block",
    "lexicon",
    "test",
)
_KEYWORD = re.compile(rf"\s*({'|'.join(KEYWORDS)})(?![^\s%\"])(?!\s*([-−–]+>|→))")
_ENTRY = re.compile(
    r"""\s*(?!test\s+/[^%]*(?:=>|⇒))("(?:[^"]|"")+"|'(?:[^']|'')+'|“[^”]+”|[^\s/%]+)\s*/((?:[^/]|//)*)/\s*"""
)
_REWRITE = re.compile(r"""[^%'"/]*([-−–]>|→)""")


class Run(NamedTuple):
    """Letters and class names with no space between them. Stars and captures go to the last of them."""

    text: str
    column: int
    quoted: bool
    postfixes: tuple[Token, ...] = ()
    is_word: bool = False  # an affix, which is no slip for a class however like one it looks


class Brackets(NamedTuple):
    """A matrix or a list of marks, with its brackets; `copy` is the number of a copy that it follows."""

    text: str
    column: int
    copy: int | None = None


class Marked(NamedTuple):
    """A set, a matrix or a copy with marks before it or after it."""

    element: Any
    marks: Run
    before: bool


class Draft(NamedTuple):
    kind: type[model.Statement]
    fields: dict[str, Any]


def postfixed(element: Any, postfix: Token, grouped: bool = False) -> Any:
    """Brackets before a star or a count only group; anywhere else they make their contents optional."""
    if postfix[0] == "=":
        return Capture(element, int(postfix[1:]))
    counts = unicodedata.normalize("NFKC", re.sub("(?=[⁰¹²³⁴-⁹])", ",", postfix, count=1)).strip("{} ")
    least, comma, most = (part.strip() for part in counts.replace("*", "0").partition(","))
    low = int(least or 0)
    high = int(most) if most else low if postfix[0] == "{" and not comma else None
    if max(low, high or 0) > limits.COUNT or (high is not None and high < max(low, 1)):
        raise mistake(
            f"{postfix} is not a count",
            postfix,
            f"Counts go up from the least to the most, {limits.COUNT} at the highest.",
        )
    return Repeat(element.pattern if grouped else (element,), low, high)


class _Group(NamedTuple):
    pattern: tuple[Any, ...]


def _ungrouped(element: Any) -> Any:
    return Repeat(element.pattern, 0, 1) if isinstance(element, _Group) else element


@v_args(inline=True)
class _Drafter(Transformer[Token, Any]):
    def run(self, token: Token) -> Run:
        quoted = token.type == "QUOTED"
        return Run(unquoted(token) if quoted else str(token), (token.column or 1) + quoted, quoted)

    def matrix(self, token: Token) -> Brackets:
        return Brackets(str(token), token.column or 1)

    def copy(self, token: Token) -> Brackets:
        change = token.lstrip("$0123456789")
        number = token[1 : len(token) - len(change)]
        return Brackets(change, (token.column or 1) + 1 + len(number), int(number))

    def sign(self, token: Token) -> Any:
        return STRETCH if token in ("...", "…") else Null.NULL if token in "∅Ø" else Boundary(token)

    def set(self, *members: Any) -> Set:
        return Set(members)

    def group(self, pattern: Any) -> _Group:
        return _Group(pattern)

    def postfix(self, element: Any, postfix: Token) -> Any:
        if isinstance(element, Run):
            return element._replace(postfixes=(*element.postfixes, postfix))
        grouped = isinstance(element, _Group) and postfix[0] != "="
        return postfixed(element if grouped else _ungrouped(element), postfix, grouped)

    def marked(self, element: Any, marks: Token) -> Marked:
        return Marked(_ungrouped(element), self.run(marks), before=False)

    def stressed(self, stress: Token, element: Any) -> Marked:
        return Marked(_ungrouped(element), self.run(stress), before=True)

    def pattern(self, *elements: Any) -> tuple[Any, ...]:
        return () if elements == (Null.NULL,) else tuple(map(_ungrouped, elements))

    def environment(self, left: Any, right: Any) -> model.Environment:
        return model.Environment(left or (), right or ())

    def _all(self, *children: Any) -> tuple[Any, ...]:
        return children

    environments = options = _all

    def labels(self, *labels: Token) -> tuple[str, ...]:
        return tuple(map(unquoted, labels))

    def tier(self, element: Any) -> Any:
        return _ungrouped(element)

    def rewrite(self, target: Any, change: Any) -> dict[str, Any]:
        return {"target": target, "change": change}

    def suffix(self, change: Any) -> dict[str, Any]:
        return {"target": (), "change": change, "affix": "suffix"}

    def prefix(self, change: Any) -> dict[str, Any]:
        return {"target": (), "change": change, "affix": "prefix"}

    def rule(
        self, name: Token | None, body: Any, environments: Any, exceptions: Any, given: Any, comment: Any
    ) -> Draft:
        label = name[:-1] if name else ""
        fields = {"name": label, "environments": environments or (), "exceptions": exceptions or ()}
        return Draft(model.Rule, body | fields | options.of_rule(given, label) | _comment(comment))

    def entry(self, marks: Token | None, listed: Any, given: Any, comment: Token | None) -> Draft:
        fields = {"marks": options.marks(marks), "listed": listed}
        return Draft(model.Entry, fields | options.of_entry(given) | _comment(comment))

    def listed(self, *children: Any) -> tuple[model.ListedForm, ...]:
        pairs = zip(children[::2], children[1::2], strict=True)
        return (
            tuple(model.ListedForm(unquoted(form).strip(), cell and unquoted(cell)) for cell, form in pairs)
            if children
            else ()
        )

    def declaration(self, draft: Draft, comment: Token | None) -> Draft:
        return Draft(draft.kind, draft.fields | _comment(comment))

    def inventory(self, name: Token) -> Draft:
        is_table = unquoted(name) not in INVENTORIES
        if is_table and name.type == "WORD" and "." not in name:
            raise mistake(
                f"there is no inventory {name}", name, 'Use ipa, english, letters or "a-table.tsv".', INVENTORIES
            )
        return Draft(model.InventoryDeclaration, {"name": unquoted(name), "table": () if is_table else None})

    def include(self, path: Token) -> Draft:
        return Draft(model.Include, {"path": unquoted(path)})

    def segment(self, symbols: Any, like: Token | None, features: Token | None) -> Draft:
        fields = {"symbols": symbols, "like": like and unquoted(like), "features": features and self.matrix(features)}
        return Draft(model.SegmentDeclaration, fields)

    def phonemes(self, symbols: Any) -> Draft:
        return Draft(model.Phonemes, {"symbols": symbols})

    def class_(self, name: Token, element: Any) -> Draft:
        if not re.fullmatch(r"[^\W\d_]+", name):
            raise mistake(f"{name} can't name a class", name, "Use letters alone, as in FrontVowel.")
        return Draft(model.ClassDeclaration, {"name": str(name), "element": _ungrouped(element)})

    def syllables(self, template: Any) -> Draft:
        return Draft(model.Syllables, {"template": template})

    def cells(self, names: Any) -> Draft:
        return Draft(model.Cells, {"names": names})

    def scorer(self, name: Token) -> Draft:
        return Draft(model.Scorer, {"name": str(name)})

    def block(self, name: Token | None, given: Any) -> Draft:
        return Draft(model.Block, {"name": unquoted(name or "")} | options.of_block(given))

    def lexicon(self) -> Draft:
        return Draft(model.Lexicon, {})

    def test(self, subject: Token, *rest: Any) -> Draft:
        fields: dict[str, Any] = {"lemma": unquoted(subject)}
        if subject.type == "FORM":
            fields, rest = {"word": unquoted(subject).strip(), "marks": options.marks(rest[0])}, rest[1:]
        forms = tuple(unquoted(f).strip() if f.type == "FORM" else "" if f in ("∅", "Ø") else str(f) for f in rest[:-1])
        return Draft(model.Test, fields | {"forms": forms} | options.of_test(rest[-1]))


def _comment(token: Token | None) -> dict[str, str]:
    return {"comment": token[1:].removeprefix(" ").rstrip()} if token else {}


@cache
def _lark() -> Lark:
    """Lark keeps its tables in the user's cache folder, since building them takes longer than most commands."""
    syntax = files("wugsmith.dsl").joinpath("notation.lark").read_text(encoding="utf-8")
    folder = os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "wugsmith")
    with suppress(OSError):
        os.makedirs(folder, exist_ok=True)
    tables, starts = os.path.join(folder, "notation"), ["rule", "entry", "declaration"]
    return Lark(syntax, parser="lalr", start=starts, transformer=_Drafter(), cache=tables)


@lru_cache(1 << 14)
def _parse(text: str, start: str) -> Draft:
    try:
        return _lark().parse(text, start)  # type: ignore[return-value]
    except UnexpectedInput as error:
        raise explained(error, text, start, KEYWORDS) from None


@lru_cache(1 << 14)
def parse_line(line: str, in_lexicon: bool) -> Draft:
    """An error's place has its column and nothing more."""
    if in_lexicon and (entry := _ENTRY.match(line)) and (entry[1][0] in "'\"" or not _REWRITE.match(line)):
        try:
            fields = _parse(line[entry.end() :], "entry").fields
        except WugsmithError as error:
            raise mistake(error.cause, entry.end() + (error.place.column if error.place else 1), error.hint) from None
        return Draft(model.Entry, {"lemma": unquoted(entry[1]), "stem": entry[2].replace("//", "/").strip(), **fields})
    if line.lstrip().startswith("%"):
        return Draft(model.Comment, {"text": line.lstrip()[1:].removeprefix(" ").rstrip()})
    if _KEYWORD.match(line):
        return _parse(line, "declaration")
    if in_lexicon and not _REWRITE.match(line):
        hint = "An entry looks like `sting /stɪŋ/ [+backing]`. Quote a lemma with spaces; start affixes with `block`."
        raise mistake(
            "an entry needs a lemma and then a stem between slashes", len(line) - len(line.lstrip()) + 1, hint
        )
    return _parse(line, "rule")
