"""`wugsmith fmt`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import wugsmith
from wugsmith.cli.flags import EncodingOption
from wugsmith.cli.output import say
from wugsmith.engine.errors import WugsmithError


def command(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Grammar files; - is standard input.")],
    check: Annotated[bool, typer.Option("--check", help="Change nothing; exit 1 if a file would change.")] = False,
    encoding: EncodingOption = None,
) -> None:
    """Put grammar files in the canonical layout. Comments and encoding stay, and a file with a mistake is left alone.

    \b
    Examples:
      wugsmith fmt past.rules
      wugsmith fmt --check *.rules
    """
    failed = False
    for file in map(str, files):
        try:
            text = wugsmith.fmt(file, check=check, encoding=encoding, tell=say)
            if file == "-" and not check:
                sys.stdout.write(text)
        except WugsmithError as error:
            failed = True
            say(error)
    raise typer.Exit(failed)
