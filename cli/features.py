"""`wugsmith features`."""

from typing import Annotated

import typer

import wugsmith
from wugsmith.experiments.analyses.segments import inventory_grammar


def command(
    query: Annotated[list[str], typer.Argument(metavar="SEGMENT...|MATRIX", help="Segments, a matrix or a class.")],
    grammar: Annotated[
        str | None, typer.Option("--grammar", "-g", metavar="GRAMMAR", help="Use its inventory and its classes.")
    ] = None,
    inventory: Annotated[
        str | None, typer.Option("--inventory", metavar="NAME", help="ipa (the default), english or a feature table.")
    ] = None,
    among: Annotated[
        str | None, typer.Option("--among", metavar="SEGMENTS", help="The language's segments, with spaces between.")
    ] = None,
) -> None:
    """Show a segment's features, a matrix's segments, or the smallest matrix for some segments.

    \b
    Examples:
      wugsmith features ŋ
      wugsmith features "[+nasal, +labial]"
      wugsmith features p t k --inventory english
      wugsmith features i u --among "i e a o u"
    """
    if grammar and inventory:
        raise typer.BadParameter("a grammar brings its own inventory", param_hint="--inventory")
    language = inventory_grammar(inventory) if inventory else grammar
    print(wugsmith.features(query, language, among=among))
