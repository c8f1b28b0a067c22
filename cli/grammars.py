"""`wugsmith grammars`."""

from typing import Annotated

import typer

import wugsmith
from wugsmith.cli.flags import FormatOption
from wugsmith.cli.output import emit, say


def command(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="The grammar to copy out.")] = None,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="PATH", help="The copy's name, or a folder for it.")
    ] = ".",
    force: Annotated[bool, typer.Option("--force", help="Replace files that exist.")] = False,
    format: FormatOption = None,
) -> None:
    """List the bundled grammars, or copy one out to edit, with its golden file and all that it includes.

    \b
    Examples:
      wugsmith grammars
      wugsmith grammars yawelmani
      wugsmith grammars english-past -o my-past.rules
    """
    if name is not None:
        say(f"wrote {', '.join(wugsmith.copy_bundled(name, output, force=force))}")
    elif output != ".":
        raise typer.BadParameter("name the grammar to copy", param_hint="--output")
    else:
        emit(wugsmith.bundled(), format=format)
