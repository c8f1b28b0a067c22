"""The user's comments, carried over to a grammar that is written afresh."""

import re
from collections.abc import Sequence
from dataclasses import replace

from wugsmith.engine.grammar import (
    Comment,
    Grammar,
    InventoryDeclaration,
    Lexicon,
    Rule,
    Scorer,
    Statement,
    flattened,
)

_ONE_OF_A_KIND = (InventoryDeclaration, Scorer, Lexicon)
_TALLY = re.compile(r"(^|; )takes (no word$|\d+ of \d+.*)")  # what an earlier run said, after any remark by hand


def remark(rule: Rule) -> str:
    """The part of a rule's comment that the user wrote."""
    return _TALLY.sub("", rule.comment.strip())


def with_comments(lines: Sequence[Statement], grammars: Sequence[Grammar]) -> list[Statement]:
    """Each comment stands above the line that it stood above or, if that line is gone, above the next."""
    lines = list(lines)
    numbers = {_identity(line): number for number, line in enumerate(lines)}
    above: list[list[Statement]] = [[] for _ in range(len(lines) + 1)]  # each line, and the end of the file
    for grammar in grammars:
        waiting: list[Statement] = []
        for old in flattened(grammar.statements):
            number = numbers.get(_identity(old))
            if isinstance(old, Comment):
                waiting.append(old)
                continue
            comment = remark(old) if isinstance(old, Rule) else old.comment
            if comment and number is not None and not lines[number].comment:
                lines[number] = replace(lines[number], comment=comment)
            elif comment and (number is None or comment not in lines[number].comment):
                waiting.append(Comment(comment))
            if waiting and number is not None:
                lines[number] = replace(lines[number], gap=old.gap)
                above[number] += waiting
                waiting = []
        above[-1] += waiting
    commented: list[Statement] = []
    for comments, line in zip(above, lines, strict=False):
        commented += [*comments, line]
    return commented + above[-1]


def _identity(line: Statement) -> object:
    """What a line and its rewritten self have in common."""
    if isinstance(line, _ONE_OF_A_KIND):
        return type(line)
    return (type(line), line.place) if line.place else line
