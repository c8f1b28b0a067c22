"""`wugsmith fmt`."""

import codecs
import sys
from pathlib import Path
from typing import Annotated

import typer

from wugsmith.cli.flags import EncodingOption
from wugsmith.cli.output import say
from wugsmith.dsl.formatting import formatted
from wugsmith.dsl.saving import write_whole
from wugsmith.engine.errors import WugsmithError
from wugsmith.tables.files import BYTE_ORDER_MARK, LINE_END, name_of, read_saved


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
            _format(file, check, encoding)
        except WugsmithError as error:
            failed = True
            say(error)
    raise typer.Exit(failed)


def _format(file: str, check: bool, encoding: str | None) -> None:
    saved = read_saved(file, encoding)
    old = LINE_END.sub("\n", saved.text)
    new = formatted(old, name_of(file), encoding)
    changed = new.removesuffix("\n") != old.removesuffix("\n")
    if check:
        if changed:
            raise WugsmithError(f"{file} is not in the canonical layout", hint=f"Run: wugsmith fmt {file}")
    elif file == "-":
        sys.stdout.write(new)
    elif changed:
        try:
            content, note = saved.encoded(new), ""
        except UnicodeEncodeError as error:  # with the mark it still opens under the same --encoding
            content = saved._replace(mark=BYTE_ORDER_MARK, codec=codecs.lookup("utf-8")).encoded(new)
            note = f", and saved it as UTF-8, since {encoding} has no {error.object[error.start]}"
        write_whole(file, content, was=saved.content)
        say(f"formatted {file}{note}")
