"""Lark's parser for the notation. Its tables are cached, since building them takes longer than most commands."""

import hashlib
import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import get_args

import lark

from wugsmith.dsl.drafter import Callbacks
from wugsmith.dsl.syntax_errors import Start
from wugsmith.tables.cache_folder import cache_folder


@cache
def notation_parser() -> lark.Lark:
    """Lark's own cache is for one version of Python. This one can be made for a browser's."""
    syntax = Path(__file__).with_name("notation.lark").read_text(encoding="utf-8")
    starts = list(get_args(Start))
    drafter = Path(__file__).with_name("drafter.py").read_text(encoding="utf-8")  # its callbacks are pickled too
    key = hashlib.sha256(f"{lark.__version__} {starts} {syntax} {drafter}".encode()).digest()
    path = os.path.join(cache_folder(), "notation")
    with suppress(Exception), open(path, "rb") as file:  # a damaged pickle may raise anything
        if file.read(len(key)) == key:
            return lark.Lark.load(file)
    parser = lark.Lark(syntax, parser="lalr", start=starts, transformer=Callbacks())
    with suppress(OSError):
        _save(parser, key, path)
    return parser


def _save(parser: lark.Lark, key: bytes, path: str) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    draft = f"{path}.{os.getpid()}"  # another process may be reading
    with open(draft, "wb") as file:
        file.write(key)
        parser.save(file)
    os.replace(draft, path)
