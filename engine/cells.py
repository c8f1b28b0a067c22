"""Which paradigm cells a grammar can be asked for."""

import re
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING

from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.engine.grammar import Cells, Grammar, Scope, Scorer
from wugsmith.engine.tags import (
    asked_for,
    cell_conditions,
    least_cell,
    may_serve,
    ordered_tags,
    serves,
    stem_only_tags,
    tags,
    tags_in,
)
from wugsmith.engine.wording import abridged

if TYPE_CHECKING:
    from wugsmith.engine.exponence import Exponence

_PLAIN_NAME = re.compile(r"\w[\w;.+()-]*")


def check_cell(grammar: Grammar, cell: str) -> None:
    """Refuse a cell that the grammar doesn't name, and can't build from the tags that it names."""
    if fault := _faults(grammar, [cell]).get(cell):
        raise fault


def cell_faults(grammar: Grammar, column: Iterable[str | None]) -> dict[str | None, WugsmithError]:
    """`check_cell` for a table's column, whose cells may also be mere labels.

    They are when the grammar has no cells, and either they are all one, or it only does phonology.
    """
    cells = [cell for cell in dict.fromkeys(column) if cell]
    if not grammar.cells and not cell_conditions(grammar):
        inflects = grammar.entries or any(rule.affix for rule in grammar.rules)
        if len(set(map(tags, cells))) == 1 or not inflects:
            return {}
    return _faults(grammar, cells)


def check_declared(grammar: Grammar, cell: str) -> None:
    """Refuse a cell in the file's own lines, unless its `cells` line has it, or has each of its several tags."""
    if cell in grammar.cells or tags(cell) in map(tags, grammar.cells):
        return
    if ";" not in cell or not tags(cell) <= tags_in(grammar.cells):
        raise _unknown_cell(grammar, cell)


def check_no_cell(grammar: Grammar, words: Iterable[str]) -> None:
    """Refuse to derive stems in no cell, if that gives no form of the paradigm.

    Words that are typed with their affixes, as in `lod+i`, need no cell.
    """
    if _needs_cell(grammar) and not any("+" in word for word in words):
        hint = f"Name one with --cell or in a column called cell, or use `apply --paradigm`. {_listing(grammar)}"
        raise WugsmithError("each cell has rules of its own, and no cell was chosen", hint=hint)


def _needs_cell(grammar: Grammar) -> bool:
    learned_by_cell = grammar.every(Scorer) and len(grammar.cells) > 1  # these learners give every cell a block
    if not grammar.every(Cells) and not learned_by_cell:
        return False  # the cells that it leaves unnamed are the bare ones
    cut = grammar.has_cut_tags
    scopes = {scope for block, rules in grammar.blocks for rule in rules for scope in (block.scope, rule.scope)}

    def service(scope: Scope, cell: str | None) -> tuple[bool, bool]:
        return serves(scope, cell, cut), may_serve(grammar, scope, cell)

    def is_bare(cell: str) -> bool:
        return all(service(scope, cell) == service(scope, None) for scope in scopes)

    return not any(map(is_bare, grammar.cells))


def _faults(grammar: Grammar, cells: Sequence[str]) -> dict[str | None, WugsmithError]:
    return _new_cell_faults(grammar, cells) | _misspelt_tag_faults(grammar, cells)


def _misspelt_tag_faults(grammar: Grammar, cells: Sequence[str]) -> dict[str | None, WugsmithError]:
    """The cells that a rule would serve, but for a slip in its `@tags=`."""
    if not cell_conditions(grammar) or not grammar.every(Cells) or grammar.has_cut_tags:
        return {}
    declared, asked = tags_in(grammar.cells), _tags_asked_for(grammar)
    idle = {tag.casefold(): tag for tag in declared - asked}
    faults: dict[str | None, WugsmithError] = {}
    for slip in sorted(asked - declared):
        for near in get_close_matches(slip.casefold(), idle, n=1):
            hint = f"Did you mean {idle[near]}? If {slip} is right, list a cell that has it on the `cells` line."
            error = WugsmithError(f"a rule asks for the tag {slip}, which no cell has", hint=hint)
            faults |= {cell: error for cell in cells if idle[near] in tags(cell)}
    return faults


def _new_cell_faults(grammar: Grammar, cells: Sequence[str]) -> dict[str | None, WugsmithError]:
    in_file = [*grammar.cells, *grammar.cells_in_use]
    named = set(map(tags, in_file))
    new = [cell for cell in cells if tags(cell) not in named]
    if not new:
        return {}
    from wugsmith.engine.exponence import Exponence

    known = tags_in(in_file) | _tags_asked_for(grammar)
    tested = _tested_cells(grammar, known)
    known |= tags_in(tested)
    in_tests = set(map(tags, tested))
    exponence = Exponence(grammar, new) if grammar.every(Cells) else None
    of_stems, builds_cells = stem_only_tags(grammar) - known, bool(cell_conditions(grammar))
    faults: dict[str | None, WugsmithError] = {}
    for cell in new:
        if tags(cell) in in_tests:
            if rivalry := _rivalry(grammar, cell):
                faults[cell] = rivalry
        elif misplaced := sorted(tags(cell) & of_stems):
            hint = f"Leave it out of the cell, and type it after a new stem, as in stem[{misplaced[0]}]."
            faults[cell] = WugsmithError(f"{misplaced[0]} is a tag of stems, and no part of the cell {cell}", hint=hint)
        elif not tags(cell) or not builds_cells or grammar.has_cut_tags:
            faults[cell] = _unknown_cell(grammar, cell)
        elif unknown := _unknown_tags(cell, known):
            faults[cell] = _unknown_tag(grammar, cell, unknown[0], known)
        elif exponence and (reason := _why_not_built(grammar, exponence, cell)):
            hint = (
                "Learn from data that has this cell, or write its rules. "
                f"If the present rules give its form, add the line `{cells_line([cell])}`."
            )
            faults[cell] = WugsmithError(f"the grammar can't build the cell {cell}: {reason}", hint=hint)
            if rivalry := _rivalry(grammar, cell):
                faults[cell] = WugsmithError(f"{faults[cell].cause}; {rivalry.cause}", hint=hint)
        elif not exponence and (rivalry := _rivalry(grammar, cell)):
            faults[cell] = rivalry
    return faults


def _rivalry(grammar: Grammar, cell: str) -> WugsmithError | None:
    from wugsmith.engine.morphemes.slots import clash

    return clash(grammar, cell, lambda: _line_for(grammar, cell))


def _why_not_built(grammar: Grammar, exponence: "Exponence", cell: str) -> str | None:
    if unexpressed := exponence.unexpressed(cell):
        in_order = [tag for tag in ordered_tags(cell) if tag in unexpressed]
        return f"no rule expresses its {', '.join(in_order)}"
    if twin := exponence.look_alike(cell):
        twin_name = next(name for name in grammar.cells if tags(name) == twin)
        return f"no rule tells it from {twin_name}"
    return None


def _tags_asked_for(grammar: Grammar) -> set[str]:
    return set(asked_for(tuple(cell_conditions(grammar))))


def _unknown_tags(cell: str, known: Collection[str]) -> list[str]:
    """The cell's tags that are named nowhere, in brackets or out."""
    named = set(_unbracketed(known))
    return [tag for tag in _unbracketed(ordered_tags(cell)) if tag not in named]


def _unbracketed(nested: Iterable[str]) -> list[str]:
    return [part for tag in nested for part in re.split("[()]", tag) if part]


def _tested_cells(grammar: Grammar, known: Collection[str]) -> list[str]:
    """Without a `cells` line, a `test` line may name a cell that no rule does, unless that looks like a slip."""
    if grammar.every(Cells):
        return []
    cells = dict.fromkeys(test.cell for test in grammar.tests if test.cell)
    return [cell for cell in cells if not any(meant(tag, known) for tag in _unknown_tags(cell, known))]


def meant(name: str, known: Collection[str]) -> str | None:
    """The known name that this one misspells, abbreviates or spells out."""
    folded, spellings = name.casefold(), {candidate.casefold(): candidate for candidate in sorted(known)}
    near = get_close_matches(folded, spellings, n=1)
    near += [candidate for candidate in spellings if candidate.startswith(folded) or folded.startswith(candidate)]
    return spellings[near[0]] if near else None


def _unknown_cell(grammar: Grammar, cell: str) -> WugsmithError:
    cause = f"the grammar has no cell {cell}"
    if not grammar.cells:
        hint = f"It has no cells, so leave the cell out. If it is for this cell, add the line `{cells_line([cell])}`."
        return WugsmithError(cause, hint=hint)
    near = meant(cell, grammar.cells)
    guess = f"Did you mean {near}?" if near else _listing(grammar)
    return WugsmithError(cause, hint=f"{guess} {_declaring(grammar, cell)}")


def _unknown_tag(grammar: Grammar, cell: str, tag: str, known: Collection[str]) -> WugsmithError:
    if tag == cell and grammar.cells and meant(cell, grammar.cells):
        return _unknown_cell(grammar, cell)
    guess = did_you_mean(tag, sorted(known), "")
    cause = f"the grammar has no cell {cell}, and names no tag {tag}"
    if guess and not grammar.every(Cells):  # a first `cells` line changes too much to be offered for a slip
        return WugsmithError(cause, hint=guess)
    guess = guess or f"The tags are {abridged(sorted(known))}."
    return WugsmithError(cause, hint=f"{guess} {_declaring(grammar, cell)}")


def _declaring(grammar: Grammar, cell: str) -> str:
    return f"If the cell is right, add the line `{_line_for(grammar, cell)}`."


def _line_for(grammar: Grammar, cell: str) -> str:
    """A first `cells` line must have every cell of the file; a later one only adds to it."""
    others = [] if grammar.every(Cells) else least_cells(grammar)
    return cells_line([*others, cell])


def least_cells(grammar: Grammar) -> list[str]:
    """The cells that a file without a `cells` line names, and the least that each `@tags=` asks for."""
    known = tags_in(grammar.cells) | _tags_asked_for(grammar)
    least = filter(None, map(least_cell, cell_conditions(grammar)))
    return [*grammar.cells, *least, *_tested_cells(grammar, known)]


def cells_line(cells: Iterable[str]) -> str:
    names = {tags(cell): cell for cell in cells}.values()
    return f"cells {' '.join(map(_quoted, names))}"


def _quoted(name: str) -> str:
    return name if _PLAIN_NAME.fullmatch(name) else '"' + name.replace('"', '""') + '"'


def _listing(grammar: Grammar) -> str:
    return f"The cells are {abridged(grammar.cells)}."
