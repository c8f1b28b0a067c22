"""`wugsmith lsp`."""

import sys
from typing import Annotated

import typer

from wugsmith.tables.optional_libraries import require


def command(stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True) -> None:
    """Serve an editor by the Language Server Protocol, on standard input and output.

    It shows errors, lint and failing tests as you type, and gives hover, completion, go to definition, rename and
    format. The editor starts it.

    \b
    Example, in Neovim:
      vim.lsp.start({ name = "wugsmith", cmd = { "wugsmith", "lsp" } })
    """
    server = require("wugsmith.workbench.lsp.server", "lsp").server
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:  # pygls closes the stream that it is given
        server.start_io(stdout=output)
