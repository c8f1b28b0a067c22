"""A draft and its explanations as the lines of a file. The user's own lines stay as they are, in their order."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from textwrap import wrap

from wugsmith.engine.grammar import (
    Block,
    Cells,
    Comment,
    Entry,
    Grammar,
    InventoryDeclaration,
    Lexicon,
    Phonemes,
    Rule,
    Scope,
    Statement,
    Test,
)
from wugsmith.learner.common.given import self_contained, with_headings
from wugsmith.learner.common.names import Names
from wugsmith.learner.solve.writing.draft import Draft

WIDTH = 106  # characters in a line of comment, without its indent and its %
_JOINT = re.compile(" (~|->) ")
_TIE = "\N{NO-BREAK SPACE}"


@dataclass(frozen=True)
class Explanations:
    """Sentences, by where they stand. Each starts a line."""

    affixes: Sequence[str] = ()
    rules: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by name
    orders: Sequence[str] = ()
    lexicon: Sequence[str] = ()
    ending: Sequence[str] = ()


def laid_out(draft: Draft, explanations: Explanations | None = None) -> Grammar:
    told = explanations or Explanations()
    lines = _own_lines(draft)
    names = Names(line.name for line in lines if isinstance(line, Block))
    lines = _with_declarations(lines, draft)
    lines = _with_affixes(lines, draft, told, names)
    lines = _with_rules(lines, draft, told, names)
    lines = _with_entries(lines, draft, told)
    return Grammar((*lines, *_comments(told.ending, gap=True)))


def _comments(sentences: Sequence[str], gap: bool = False) -> list[Statement]:
    texts = [text for sentence in sentences for text in _wrapped(sentence)]
    return [Comment(text, gap=gap and number == 0) for number, text in enumerate(texts)]


def _wrapped(sentence: str) -> list[str]:
    """A pair of forms, or a change, stays on one line."""
    tied = _JOINT.sub(rf"{_TIE}\1{_TIE}", sentence)
    return [line.replace(_TIE, " ") for line in wrap(tied, WIDTH, break_long_words=False, break_on_hyphens=False)]


def _own_lines(draft: Draft) -> list[Statement]:
    """The declarations, or the user's grammar with them and with its included files written out."""
    problem = draft.problem
    if problem.given is None:
        return list(problem.declarations)
    declarations = list(problem.declarations)
    if not any(isinstance(line, InventoryDeclaration) for line in declarations):
        declarations[:0] = problem.given.every(InventoryDeclaration)[:1] or [InventoryDeclaration("ipa")]
    return self_contained(problem.given, declarations, problem.cells)


def _above(lines: Sequence[Statement], at: int) -> int:
    """Where the comments that belong to a line start. Those at the top of the file belong to the file."""
    start = at
    while 0 < start < len(lines) and isinstance(lines[start - 1], Comment) and not lines[start].gap:
        start -= 1
    return start or at


def _first(lines: Sequence[Statement], kinds: tuple[type[Statement], ...]) -> int:
    """The place above the first line of these kinds, or the end."""
    return _above(lines, next((at for at, line in enumerate(lines) if isinstance(line, kinds)), len(lines)))


def _with_declarations(lines: list[Statement], draft: Draft) -> list[Statement]:
    new: list[Statement] = [Phonemes(draft.phonemes)] if draft.phonemes else []
    if any(draft.problem.cells) and not draft.own.every(Cells):
        new.append(Cells(tuple(dict.fromkeys([*filter(None, draft.problem.cells), *draft.own.cells]))))
    at = _first(lines, (Block, Rule, Lexicon, Entry, Test))
    return [*lines[:at], *new, *lines[at:]]


def _with_affixes(lines: list[Statement], draft: Draft, told: Explanations, names: Names) -> list[Statement]:
    if not draft.affixes:
        return lines
    at = _first(lines, (Block, Rule, Lexicon, Entry, Test))
    new = [*_comments(told.affixes, gap=True), Block(names.new("affixes")), *draft.affixes]
    opening = next((line for line in lines[at:] if isinstance(line, Block | Rule)), None)
    if isinstance(opening, Rule):  # the user's first rules had no `block` line
        new.append(Block(names.new("phonology")))
    return [*lines[:at], *new, *lines[at:]]


def _with_rules(lines: list[Statement], draft: Draft, told: Explanations, names: Names) -> list[Statement]:
    """Found rules go above the user's next rule, or else below all of theirs."""
    found, waiting, orders = set(map(id, draft.found)), [], told.orders
    for rule in (*draft.rules, None):
        if rule and id(rule) in found:
            waiting.append(rule)
        elif waiting:
            lines = _with_run(lines, rule, list(_explained(waiting, told)), orders, names)
            waiting, orders = [], ()
    return lines


def _with_run(
    lines: list[Statement], next_rule: Rule | None, run: list[Statement], orders: Sequence[str], names: Names
) -> list[Statement]:
    """The run gets a block of its own, unless the user's block at that place will do."""
    ruled = [at for at, line in enumerate(lines) if isinstance(line, Block | Rule)]
    at = next((at for at in ruled if lines[at] is next_rule), None)
    if at is None:
        at = ruled[-1] + 1 if ruled else _first(lines, (Lexicon, Entry, Test))
    else:
        opening = max((place for place in ruled if place < at and isinstance(lines[place], Block)), default=None)
        if opening is None or _is_plain(lines[opening]):
            at = _above(lines, at)
            return [*lines[:at], *_comments(orders, gap=True), *run, *lines[at:]]
        at = _above(lines, opening)
    return [*lines[:at], *_comments(orders, gap=True), Block(names.new("phonology")), *run, *lines[at:]]


def _is_plain(block: Statement) -> bool:
    return isinstance(block, Block) and block.mode == "in-turn" and block.scope == Scope()


def _explained(rules: Sequence[Rule], told: Explanations) -> Iterator[Statement]:
    for number, rule in enumerate(rules):
        yield from _comments(told.rules.get(rule.name, ()), gap=number > 0)
        yield rule


def _with_entries(lines: list[Statement], draft: Draft, told: Explanations) -> list[Statement]:
    entries = dict.fromkeys(draft.entries[row] for row in draft.new_rows)
    if not entries:
        return list(with_headings(lines))
    lexicon = [at for at, line in enumerate(lines) if isinstance(line, Lexicon | Entry)]
    ruled = [at for at, line in enumerate(lines) if isinstance(line, Block | Rule)]
    new = [*_comments(told.lexicon, gap=True), *([] if lexicon else [Lexicon()]), *entries]
    at = (lexicon or ruled)[-1] + 1 if lexicon or ruled else _first(lines, (Test,))
    return list(with_headings([*lines[:at], *new, *lines[at:]]))
