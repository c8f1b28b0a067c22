"""A user's own grammar, made ready for a learner to add its lines to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wugsmith.engine.grammar import (
    Block,
    Cells,
    Comment,
    Entry,
    Grammar,
    Include,
    InventoryDeclaration,
    Lexicon,
    Rule,
    SegmentDeclaration,
    Statement,
    Test,
)
from wugsmith.engine.tags import tags


def self_contained(grammar: Grammar, declarations: Sequence[Statement], cells: Sequence[str | None]) -> list[Statement]:
    """The grammar's lines with its included files written out, and with the data's segments and cells declared."""
    lines = _with_declarations(list(_inlined(grammar.statements)), declarations)
    declared = {tags(cell) for line in grammar.every(Cells) for cell in line.names}
    if declared and (undeclared := tuple(cell for cell in cells if cell and tags(cell) not in declared)):
        first = next(n for n, line in enumerate(lines) if isinstance(line, Cells))
        lines.insert(first + 1, Cells(undeclared))
    return lines


def _inlined(statements: Sequence[Statement], outermost: bool = True) -> Iterator[Statement]:
    """With included files written out, less their tests, since a learned file stands alone."""
    block, resumes = Block(), False
    lexicons: list[Statement] = []  # of files without rules, which go last so as not to divide a block
    for line in statements:
        if isinstance(line, Include):
            inner = list(_inlined(line.statements, outermost=False))
            first = next((one for one in inner if isinstance(one, Rule | Block)), None)
            if line.comment:
                yield Comment(line.comment, gap=line.gap)
            if isinstance(first, Rule):
                yield Block(gap=True)
            if first is None:
                at = next((n for n, one in enumerate(inner) if isinstance(one, Lexicon)), len(inner))
                lexicons += inner[at:]
                inner = inner[:at]
            yield from inner
            resumes |= first is not None
        elif outermost or not isinstance(line, Test):
            if resumes and isinstance(line, Rule):
                yield replace(block, name="", comment="")
            block, resumes = line if isinstance(line, Block) else block, resumes and not isinstance(line, Rule | Block)
            yield line
    yield from lexicons


def with_headings(lines: Sequence[Statement]) -> Iterator[Statement]:
    """With the `lexicon` line again wherever a new or included block has come between entries."""
    in_lexicon = False
    for line in lines:
        if isinstance(line, Entry) and not in_lexicon:
            yield Lexicon(gap=True)
        if isinstance(line, Lexicon | Entry | Block):
            in_lexicon = not isinstance(line, Block)
        yield line


def _with_declarations(lines: list[Statement], declarations: Sequence[Statement]) -> list[Statement]:
    """The corpus's inventory and segment lines hold the user's, and stand where the first of those did."""
    own = [n for n, line in enumerate(lines) if isinstance(line, InventoryDeclaration | SegmentDeclaration)]
    at = own[0] if own else 0
    first, *others = declarations
    if own and isinstance(lines[at], InventoryDeclaration):
        first = replace(first, comment=lines[at].comment, gap=lines[at].gap)
    kept = [line for n, line in enumerate(lines) if n > at or not own if not isinstance(line, InventoryDeclaration)]
    return [*lines[:at], first, *(line for line in others if line not in kept), *kept]
