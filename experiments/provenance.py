"""The comment that heads a learned grammar: its data, and the command that would learn it again."""

import hashlib
import os
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import Any, NamedTuple

from wugsmith.engine.grammar import Grammar, InventoryDeclaration, Statement
from wugsmith.engine.wording import counted
from wugsmith.experiments.corpus import content_of
from wugsmith.experiments.learner_options import flag_of
from wugsmith.learner.common.corpus import Corpus
from wugsmith.tables.columns import Columns
from wugsmith.tables.files import FilePath, name_of

LINE_WIDTH = 100  # characters
CHECKSUM_DIGITS = 12


class Source(NamedTuple):
    """The data to learn from, as the user named it, and how to read it."""

    table: Any
    inventory: FilePath | None = None
    columns: Columns = None
    encoding: str | None = None
    illicit: FilePath | Sequence[str] | None = None


def header(source: Source, corpus: Corpus, learner: str, settings: Any) -> list[str]:
    """Every option is spelt out. There is no folder or date, which would change the file's bytes."""
    flags = {"--learner": learner, **source_flags(source, corpus.declarations)}
    flags |= {flag_of(option): getattr(settings, option.name) for option in fields(settings)}
    data = f"{counted(len(corpus.pairs), 'pair')} (checksum {checksum(map(content_of, corpus.pairs))})"
    return [f"Learned from {data} by", *command_lines("learn", source.table, flags.items())]


def checksum(rows: Iterable[object]) -> str:
    text = "".join(f"{row}\n" for row in rows)
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:CHECKSUM_DIGITS]


def command_lines(command: str, table: Any, flags: Iterable[tuple[str, Any]]) -> list[str]:
    """A command as it would be typed, without the flags whose value is None."""
    name = os.path.basename(name_of(table)) if isinstance(table, str | os.PathLike) else "TABLE"
    lines = [f"  wugsmith {command} {_quoted(name)}"]
    for text in (_spelt(flag, value) for flag, value in flags if value is not None):
        if len(lines[-1]) + len(text) < LINE_WIDTH:
            lines[-1] += f" {text}"
        else:
            lines.append(f"    {text}")
    return lines


def source_flags(source: Source, declarations: tuple[Statement, ...]) -> dict[str, Any]:
    flags = {}
    inventory = source.inventory or Grammar(declarations).every(InventoryDeclaration)[0].name
    if inventory != "custom":
        flags["--inventory"] = os.path.basename(inventory)
    if source.columns is not None:
        flags["--columns"] = source.columns if isinstance(source.columns, str) else ",".join(source.columns)
    if isinstance(source.illicit, str | os.PathLike):
        flags["--illicit"] = os.path.basename(source.illicit)
    elif source.illicit is not None:
        flags["--illicit"] = "SEQUENCES"
    return flags


def _spelt(flag: str, value: Any) -> str:
    if isinstance(value, bool):
        return flag if value else f"--no-{flag.removeprefix('--')}"
    if isinstance(value, Grammar):
        value = os.path.basename(value.source) or "GRAMMAR"
    return f"{flag} {_quoted(str(value))}"


def _quoted(text: str) -> str:
    """For a shell. Bytes that aren't UTF-8, and line breaks, are escaped as in `$'caf\\xe9.tsv'`."""
    if text.isprintable():
        return shlex.quote(text)
    escaped = (letter if letter.isprintable() and letter not in "\\'" else _escaped(letter) for letter in text)
    return f"$'{''.join(escaped)}'"


def _escaped(letter: str) -> str:
    return "".join(f"\\x{byte:02x}" for byte in os.fsencode(letter))
