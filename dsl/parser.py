"""One line of text to a draft statement, whose segments and features are still raw text."""

import re
from functools import lru_cache
from typing import cast

from lark import UnexpectedInput

from wugsmith.dsl.drafter import comment_text
from wugsmith.dsl.drafts import Draft, EntryDetails, EntryDraft, ParsedLine
from wugsmith.dsl.lark_tables import notation_parser
from wugsmith.dsl.mistakes import mistake, shifted
from wugsmith.dsl.quoting import unquoted
from wugsmith.dsl.statements import KEYWORD, STEP, STEPS
from wugsmith.dsl.syntax_errors import Start, explained
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Block, Comment, Lexicon
from wugsmith.engine.regexes import compiled_on_use

_CACHED_LINES = 1 << 14  # an editor has the whole file read again at each change
_KEYWORD = re.compile(rf"\s*{KEYWORD}")
_STEP = rf"\s*(?:[^\s:%]+:\s*)?{STEP}"  # compiled on use
_LEMMA = r"""'(?:[^']|'')+'|"(?:[^"]|"")+"|“[^”]+”|[^\s/%]+"""
_TEST = r"test\s+/[^%]*(?:=>|⇒)"
_ENTRY = compiled_on_use(rf"\s*(?!{_TEST})(?P<lemma>{_LEMMA})\s*/(?P<stem>(?:[^/]|//)*)/\s*")
_REWRITE = compiled_on_use(r"""[^%'"/]*([-−–]>|→)""")


@lru_cache(_CACHED_LINES)
def parse_line(line: str, in_lexicon: bool) -> ParsedLine:
    """An error's place has its column and nothing more."""
    if in_lexicon and (entry := _entry(line)):
        return ParsedLine(entry, entry.details.comment)
    unindented = line.lstrip()
    if unindented.startswith("%"):
        return ParsedLine(Comment(comment_text(unindented)))
    if any(keyword in line for keyword in STEPS) and re.match(_STEP, line):
        return cast(ParsedLine, _parse(line, "step"))
    if _KEYWORD.match(line):
        return cast(ParsedLine, _parse(line, "declaration"))
    if in_lexicon and not _REWRITE.match(line):
        hint = "An entry looks like `sting /stɪŋ/ [+backing]`. Quote a lemma with spaces; start affixes with `block`."
        raise mistake("an entry needs a lemma and then a stem between slashes", len(line) - len(unindented) + 1, hint)
    return cast(ParsedLine, _parse(line, "rule"))


def in_lexicon_after(draft: Draft, in_lexicon: bool) -> bool:
    """The lexicon runs from its `lexicon` line to the next `block`."""
    return not isinstance(draft, Block) if in_lexicon else isinstance(draft, Lexicon)


def _entry(line: str) -> EntryDraft | None:
    """The lemma and the stem are cut off by hand, so that entries with the same details share one parse."""
    found = _ENTRY.match(line)
    if not found:
        return None
    lemma, stem = found.group("lemma", "stem")
    if lemma[0] not in "'\"" and _REWRITE.match(line):
        return None
    try:
        details = cast(EntryDetails, _parse(line[found.end() :], "entry"))
    except WugsmithError as error:
        raise shifted(error, found.end() + 1) from None
    return EntryDraft(unquoted(lemma), stem.replace("//", "/").strip(), details)


@lru_cache(_CACHED_LINES)
def _parse(text: str, start: Start) -> object:
    """What the drafter's method for the start symbol gives."""
    try:
        return notation_parser().parse(text, start)
    except UnexpectedInput as error:
        raise explained(error, text, start) from None
