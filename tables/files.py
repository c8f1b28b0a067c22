"""Reading files: their bytes, or their text as any editor saved it."""

import codecs
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import chain
from typing import NamedTuple, TypeAlias

import webencodings

from wugsmith.engine.errors import Place, WugsmithError, did_you_mean
from wugsmith.engine.regexes import compiled_on_use
from wugsmith.tables.arrivals import arrivals
from wugsmith.tables.confinement import check_readable, held_content

FilePath: TypeAlias = str | os.PathLike[str]

BYTE_ORDER_MARK = "\ufeff"
LINE_END = compiled_on_use("\r\n?|[\n\u2028]")
CHUNK_BYTES = 500_000
LONGEST_LINE = 1_000_000  # characters
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
UTF8 = "utf-8"  # the encoding of a file that no --encoding governs; None is one that the user left unnamed
_ENCODING_HINT = "Save it as UTF-8, or name its encoding with --encoding, such as windows-1252, macintosh or utf-16le."


def name_of(path: FilePath) -> str:
    """What messages call a file."""
    return "<stdin>" if path == "-" else os.fspath(path)


def read_text(path: FilePath, encoding: str | None = UTF8) -> str:
    """A whole file, with "\\n" at the end of every line."""
    return "".join(read_chunks(path, encoding))


def read_chunks(path: FilePath, encoding: str | None = None) -> Iterator[str]:
    """A file, or standard input for "-", in runs of whole lines that each end in "\\n".

    A byte-order mark settles the encoding; without one it is `encoding`, or else UTF-8.
    """
    return filter(None, chunks_and_pauses(path, encoding))


def chunks_and_pauses(path: FilePath, encoding: str | None = None) -> Iterator[str]:
    """`read_chunks`, with "" wherever a pipe or a terminal has no more for now: its sender may await an answer."""
    with reading(path) as file:
        yield from _decoded(file, name_of(path), encoding)


def _decoded(file: io.BufferedReader, name: str, encoding: str | None) -> Iterator[str]:
    decoder = webencodings.IncrementalDecoder(_encoding(encoding or "utf-8"), "strict")
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    line, unfinished = 1, ""
    for count, data in enumerate(chain(arrivals(file, CHUNK_BYTES), [b""])):
        if data is None:
            yield ""
            continue
        ended = not data
        # The decoder would hold back a first line that is shorter than a byte-order mark.
        is_short = count == 0 and not encoding and len(data) < len(codecs.BOM_UTF8) and data.endswith(b"\n")
        try:
            text = unfinished + line_ends.decode(decoder.decode(data, ended or is_short), ended).replace("\u2028", "\n")
        except UnicodeDecodeError as error:
            readable = error.object[: error.start].decode(error.encoding, "replace")
            place = _end_of(unfinished + line_ends.decode(readable, final=True), name, line)
            cause = f"byte 0x{error.object[error.start]:02X} is not {decoder.encoding.name.upper()} text"
            raise WugsmithError(cause, place, "Save it as UTF-8." if encoding == UTF8 else _ENCODING_HINT) from None
        if ended and text and not text.endswith("\n"):
            text += "\n"
        _check_plain(text, data, name, line)
        whole_lines = text[: text.rfind("\n") + 1]
        unfinished = text[len(whole_lines) :]
        if whole_lines:
            yield whole_lines
            line += whole_lines.count("\n")


def _check_plain(text: str, data: bytes, name: str, first_line: int) -> None:
    if 0 in data and "\0" in text:  # bytes are far quicker to search
        place = _end_of(text[: text.index("\0")], name, first_line)
        raise WugsmithError("this is not plain text: it holds a zero byte", place, _ENCODING_HINT)
    if len(text) > LONGEST_LINE and "\n" not in text[: LONGEST_LINE + 1]:
        raise WugsmithError(f"this line is over {LONGEST_LINE:,} characters long", Place(name, first_line))


def read_bytes(path: FilePath) -> bytes:
    with reading(path) as file:
        return file.read()


class Saved(NamedTuple):
    """A text file just as it was saved, so that an edit of it can be saved alike."""

    content: bytes
    text: str  # with its own line ends, and without the mark
    mark: str  # the byte-order mark, if it has one
    codec: codecs.CodecInfo

    def encoded(self, text: str) -> bytes:
        """A text whose lines end in "\\n", as this file would hold it."""
        return self.codec.encode(self.mark + text.replace("\n", line_end(self.text)))[0]


def read_saved(path: FilePath, encoding: str | None = None) -> Saved:
    content = read_bytes(path)
    for _ in _decoded(io.BufferedReader(io.BytesIO(content)), name_of(path), encoding):
        pass  # bytes that aren't text get the usual error
    _, found_encoding = webencodings.decode(content, _encoding(encoding or "utf-8"))
    codec = found_encoding.codec_info
    text = codec.decode(content)[0]
    mark = BYTE_ORDER_MARK if text.startswith(BYTE_ORDER_MARK) else ""
    return Saved(content, text.removeprefix(mark), mark, codec)


def line_end(text: str) -> str:
    """The way that a text's first line ends."""
    found = re.search("\r\n?|\n", text)
    return found[0] if found else "\n"


@contextmanager
def reading(path: FilePath) -> Iterator[io.BufferedReader]:
    """A file's bytes, or standard input's for "-"."""
    if (held := held_content(os.fspath(path))) is not None:
        yield io.BufferedReader(io.BytesIO(held))
        return
    check_readable(os.fspath(path))
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            yield file  # type: ignore[misc]
    except OSError as error:
        folder, name = os.path.split(path)
        missing = isinstance(error, FileNotFoundError) and os.access(folder or ".", os.R_OK)
        hint = did_you_mean(name, os.listdir(folder or ".")) if missing else ""
        raise WugsmithError(f"can't read {name_of(path)}: {reason_for(error)}", hint=hint) from None


def split_sheet(path: FilePath) -> tuple[str, str]:
    """`verbs.xlsx#strong` is the sheet `strong` of a workbook."""
    file, _, sheet = os.fspath(path).rpartition("#")
    return (file, sheet) if file.lower().endswith(WORKBOOK_SUFFIXES) else (os.fspath(path), "")


def _encoding(label: str) -> webencodings.Encoding:
    try:
        if known := webencodings.lookup(label):
            return known
        "a".encode(label)  # Python has more names, but also codecs that aren't for text
        return webencodings.Encoding(label, codecs.lookup(label))
    except (LookupError, UnicodeError):
        hint = did_you_mean(label, webencodings.LABELS, _ENCODING_HINT)
        raise WugsmithError(f"--encoding {label} is not a known encoding", hint=hint) from None


def _end_of(text: str, name: str, first_line: int) -> Place:
    return Place(name, first_line + text.count("\n"), len(text) - text.rfind("\n"))


def reason_for(error: OSError) -> str:
    """The system's words for a failure, to end a message with."""
    return (error.strerror or str(error)).lower()
