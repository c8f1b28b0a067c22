"""Rows of text whose columns are divided by spaces, as they are typed by hand."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import combining

from wugsmith.tables.rows import BLANKS, Row

# A gloss may hold an apostrophe, but not one that starts a word: that is a second form with a glottal stop or stress.
QUOTED = r"""(?:['‘’`](?:(?!\s['‘`]).)+?['’]|["“„](?:(?!\s["“]).)+?["”“])"""
COMMENT_MARKS = ("%", "# ")
RULING = "-=:+_—–`"  # what a line across a table is drawn with, or a fence in Markdown

_BRACKETED = r"\[[^][]*\]|/[^/\s][^/]*/"
_ITEM = re.compile(rf"(?:{QUOTED}|{_BRACKETED})(?!\S)|\S+(?:(?:\s+[~/]|,) \S+)*")  # variants stay together
_SPACED_GLOSS = re.compile(rf"(?<=[^,;|] ){QUOTED}(?!\S)|^{QUOTED}(?= )", re.MULTILINE)
_NUMBERING = re.compile(r"^(\s*(\(?\d+[.)]|\(?[a-z][.)])(?=\s))+")  # as in `(3) a.`
_ALTERNATES = " ~ "
_TITLE = re.compile(r"(?!.*\S\s{2,}\S)[A-Z].*(:| \d+\b).*")  # as in `Problem 3` or `Polish: nouns`
_SEGMENT_LENGTH = 1.25  # letters: where items are shorter on average, single spaces divide segments
_TAB_STOP = 8


class _Item(NamedTuple):
    """A word, a gloss or a bracketed form, and the columns of the screen that it covers."""

    text: str
    start: int
    end: int


def lined_up_rows(text: str) -> list[Row]:
    """The rows that aren't empty or comments. A gap may be left blank only where the columns line up."""
    lines = [
        (number, line.expandtabs(_TAB_STOP))
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip(BLANKS + RULING) and not line.lstrip().startswith(COMMENT_MARKS)
    ]
    titles = [(number, [line.strip(BLANKS)]) for number, line in lines[:1] if _TITLE.fullmatch(line)]
    body = {number: _NUMBERING.sub(lambda found: " " * len(found[0]), line) for number, line in lines[len(titles) :]}
    if sum(_ALTERNATES in line for line in body.values()) >= max(2, len(body) - 1):  # then it marks no variants
        body = {number: line.replace(_ALTERNATES, "   ") for number, line in body.items()}
    items = {number: _items(line) for number, line in body.items()}
    return [*titles, *zip(items, _cells(list(items.values())), strict=True)] if items else titles


def without_glosses(text: str) -> str:
    """Less the quoted glosses that spaces set off, whose commas are no delimiters."""
    return _SPACED_GLOSS.sub("", text)


def _items(line: str) -> list[_Item]:
    def column(index: int) -> int:
        return sum(not combining(letter) for letter in line[:index])

    return [_Item(found[0].strip(BLANKS), column(found.start()), column(found.end())) for found in _ITEM.finditer(line)]


def _cells(lines: list[list[_Item]]) -> list[list[str]]:
    """By the first of these that makes a table: each item a cell, the columns that line up, or wide spaces."""
    words = [[item.text for item in line] for line in lines]
    phrases = [_phrases(line) for line in lines]
    by_phrase = [[phrase.text for phrase in line] for line in phrases]
    if _are_segments(words):
        return by_phrase
    starts = _column_starts(lines)
    if _are_even(words) and len(starts) <= len(words[0]):
        return words
    is_padded = any(len(line) > 1 for line in phrases)
    if is_padded and all(_fits(line, starts) for line in phrases):
        return [_under(starts, line) for line in lines]
    return by_phrase if all(len(line) > 1 for line in phrases) else words


def _phrases(line: list[_Item]) -> list[_Item]:
    """Items that only one space divides are joined."""
    phrases = line[:1]
    for item in line[1:]:
        last = phrases[-1]
        if item.start - last.end == 1:
            phrases[-1] = _Item(f"{last.text} {item.text}", last.start, item.end)
        else:
            phrases.append(item)
    return phrases


def _are_segments(words: list[list[str]]) -> bool:
    lengths = [sum(map(str.isalpha, word)) for line in words[1:] for word in line if any(map(str.isalpha, word))]
    return sum(lengths) < _SEGMENT_LENGTH * len(lengths)


def _are_even(rows: Sequence[Sequence[str]]) -> bool:
    return len(set(map(len, rows))) == 1


def _column_starts(lines: list[list[_Item]]) -> list[int]:
    """Where text starts after a gutter that is blank from top to bottom, unless one long phrase sticks out there."""
    covered = {column for line in lines for item in line for column in range(item.start, item.end)}
    items = Counter(item.start for line in lines for item in line)
    phrases = {phrase.start for line in lines for phrase in _phrases(line)}
    starts = sorted(column for column in covered if column - 1 not in covered)
    return [column for column in starts if column in phrases or items[column] > 1]


def _fits(phrases: list[_Item], starts: list[int]) -> bool:
    """Whether a gutter runs through each wide space."""
    return all(
        bisect_right(starts, before.end - 1) < bisect_right(starts, after.start)
        for before, after in zip(phrases, phrases[1:], strict=False)
    )


def _under(starts: list[int], line: list[_Item]) -> list[str]:
    cells: list[list[str]] = [[] for _ in starts]
    for item in line:
        cells[bisect_right(starts, item.start) - 1].append(item.text)
    return [" ".join(cell) for cell in cells]
