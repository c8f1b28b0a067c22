"""Grammars for finite-state tools."""

from wugsmith.dsl.export.foma.script import foma_script
from wugsmith.files import GrammarLike, load


def foma(grammar: GrammarLike, *, cell: str | None = None) -> str:
    """A foma script that leaves on the stack the network from words to their forms, in one cell or in any.

    A rule that can't be exported exactly is an error that names it.
    """
    return foma_script(load(grammar), cell)
