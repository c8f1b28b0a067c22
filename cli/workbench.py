"""`wugsmith workbench`."""

import os
import webbrowser
from threading import Thread
from typing import Annotated

import typer

from wugsmith.cli.output import say


def command(
    file: Annotated[
        str | None,
        typer.Argument(metavar="[FILE]", help="A grammar, a table or a folder. By default, the current folder."),
    ] = None,
    export: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="Write a static site instead, with FILE in it. It runs in the browser alone."),
    ] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, metavar="N", help="The port to listen on.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Write, learn and wug-test in a browser, with results that follow every keystroke.

    The page reads and saves files only under the folder that is opened, or that FILE is in.

    \b
    Examples:
      wugsmith workbench
      wugsmith workbench turkish.rules
      wugsmith workbench --export site problems/
    """
    folder, first = _folder_and_name(file)
    if export:
        from wugsmith.workbench.web.site import export_site

        export_site(export, folder if file else None, first, say)
        return
    from wugsmith.workbench.web.server import serve

    def announce(address: str) -> None:
        print(address, flush=True)
        say("The workbench is at this address. Ctrl-C stops it.")
        if browser:  # some browsers return only when they are closed
            Thread(target=webbrowser.open, args=[address], daemon=True).start()

    serve(folder, first, port, announce)


def _folder_and_name(file: str | None) -> tuple[str, str | None]:
    if file is None or os.path.isdir(file):
        return file or ".", None
    folder, name = os.path.split(os.path.realpath(file))
    if not os.path.isdir(folder):
        raise typer.BadParameter(f"there is no folder {os.path.dirname(file)}", param_hint="FILE")
    return folder, name
