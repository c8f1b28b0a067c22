"""The tags of a paradigm cell, and which blocks and rules serve it."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from wugsmith.engine.grammar import Placed, Scope

POSSESSOR = "PSS"  # what its brackets hold describes another word
_NESTED = re.compile(r"([^()]+)\((.*)\)")


def split_tags(cell: str, separators: str = ";") -> list[str]:
    """A cell's tags in order, each whole: `N;NOM(DEF;PL)` has `N` and `NOM(DEF;PL)`."""
    found, depth = [""], 0
    for character in unicodedata.normalize("NFC", cell):
        if character == "(":
            depth += 1
        elif character == ")":
            depth = max(depth - 1, 0)
        if character in separators and depth == 0:
            found.append("")
        else:
            found[-1] += character
    return [tag.strip() for tag in found if tag.strip()]


def _unpacked(tag: str) -> tuple[str, list[str]]:
    """A tag's head, and the tags in its brackets."""
    nested = _NESTED.fullmatch(tag)
    if not nested:
        return tag, []
    return nested[1].strip(), split_tags(nested[2], ";,")


def _paths(tag: str) -> list[str]:
    """`NOM(DEF;PL)` says `NOM`, `NOM(DEF)` and `NOM(PL)`."""
    head, inner = _unpacked(tag)
    return [head, *(f"{head}({path})" for one in inner for path in _paths(one))]


def _parts(tag: str) -> list[str]:
    head, inner = _unpacked(tag)
    if head == POSSESSOR:
        return _paths(tag)
    return [*(part for one in inner for part in _parts(one)), *_paths(tag)]


def ordered_tags(cell: str) -> list[str]:
    """All that `@tags=` can ask of a cell. `N;NOM(DEF;PL)` has N, DEF, PL, NOM, NOM(DEF) and NOM(PL)."""
    return list(dict.fromkeys(part for tag in split_tags(cell) for part in _parts(tag)))


@lru_cache(1 << 16)
def tags(cell: str) -> frozenset[str]:
    """`ordered_tags` as a set, which identifies a cell: `V;PST` and `PST;V` are one."""
    return frozenset(ordered_tags(cell))


class Condition(NamedTuple):
    """One alternative of `@tags=`. A cell must have all of `needed`, and must lack some of each of `banned`."""

    needed: frozenset[str]
    banned: tuple[frozenset[str], ...]

    def holds(self, have: frozenset[str]) -> bool:
        return self.needed <= have and not any(ban <= have for ban in self.banned)


@lru_cache(1 << 16)
def condition(text: str) -> Condition:
    written = split_tags(text)
    needed = frozenset(path for tag in written if not tag.startswith("!") for path in _paths(tag))
    return Condition(needed, tuple(frozenset(_paths(tag[1:])) for tag in written if tag.startswith("!")))


def serves(scope: Scope, cell: str | None, cut: bool = False) -> bool:
    """Whether a block or a rule applies in a cell. `cut` is its grammar's `has_cut_tags`."""
    have = tags(cell or "")
    if scope.cells and have not in map(tags, scope.cells):
        return False
    if not scope.tags:
        return True
    if cut:
        return any(_holds_of_pieces(text, cell or "") for text in scope.tags)
    return any(condition(text).holds(have) for text in scope.tags)


def runs_in(placed: Placed, cell: str | None) -> bool:
    """Whether both a rule and its block serve a cell."""
    return serves(placed.block.scope, cell) and serves(placed.rule.scope, cell)


def _holds_of_pieces(text: str, cell: str) -> bool:
    """A condition on a cell, when both are cut at every semicolon, brackets or not."""
    have = _pieces(cell)
    return all(piece[1:] not in have if piece.startswith("!") else piece in have for piece in _pieces(text))


@lru_cache(1 << 16)
def _pieces(text: str) -> frozenset[str]:
    return frozenset(filter(None, map(str.strip, unicodedata.normalize("NFC", text).split(";"))))
