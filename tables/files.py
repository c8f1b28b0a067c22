"""Text in from any editor, and files out whole or not at all."""

import codecs
import io
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import BinaryIO, NamedTuple, TypeAlias

import webencodings

from wugsmith.engine.errors import Place, WugsmithError, did_you_mean
from wugsmith.tables.kinds import Kind, kind_by_name, kind_of_content, kind_of_file
from wugsmith.tables.signals import tidy_exit

FilePath: TypeAlias = str | os.PathLike[str]

BYTE_ORDER_MARK = "\ufeff"
LINE_END = re.compile("\r\n?|[\n\u2028]")
CHUNK_BYTES = 700_000
LONGEST_LINE = 1_000_000
_ENCODING_HINT = "Save it as UTF-8, or name its encoding with --encoding, such as windows-1252, macintosh or utf-16le."


def name_of(path: FilePath) -> str:
    """What messages call a file."""
    return "<stdin>" if path == "-" else os.fspath(path)


def read_text(path: FilePath, encoding: str | None = None) -> str:
    """A whole file, with "\\n" at the end of every line."""
    return "".join(read_chunks(path, encoding))


def read_chunks(path: FilePath, encoding: str | None = None) -> Iterator[str]:
    """A file, or standard input for "-", in runs of whole lines that each end in "\\n".

    A byte-order mark settles the encoding; without one it is `encoding`, or else UTF-8.
    """
    with reading(path) as file:
        yield from _decoded(file, name_of(path), encoding)


def _decoded(file: io.BufferedReader, name: str, encoding: str | None) -> Iterator[str]:
    decoder = webencodings.IncrementalDecoder(_encoding(encoding or "utf-8"), "strict")
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    line, rest, ended = 1, "", False
    while not ended:
        data = file.read1(CHUNK_BYTES)
        ended = not data
        try:
            text = rest + line_ends.decode(decoder.decode(data, ended), ended).replace("\u2028", "\n")
        except UnicodeDecodeError as error:
            before = rest + line_ends.decode(error.object[: error.start].decode(error.encoding, "replace"), True)
            cause = f"byte 0x{error.object[error.start]:02X} is not {decoder.encoding.name.upper()} text"
            raise WugsmithError(cause, _end_of(before, name, line), _ENCODING_HINT) from None
        if "\0" in text:
            place = _end_of(text[: text.index("\0")], name, line)
            raise WugsmithError("this is not plain text: it holds a zero byte", place, _ENCODING_HINT)
        if ended and text and not text.endswith("\n"):
            text += "\n"
        if len(text) > LONGEST_LINE and not 0 <= text.find("\n") <= LONGEST_LINE:
            raise WugsmithError(f"this line is over {LONGEST_LINE:,} characters long", Place(name, line))
        cut = text.rfind("\n") + 1
        rest = text[cut:]
        if cut:
            yield text[:cut]
            line += text.count("\n")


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
    codec = webencodings.decode(content, _encoding(encoding or "utf-8"))[1].codec_info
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
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            yield file  # type: ignore[misc]
    except OSError as error:
        folder, name = os.path.split(path)
        missing = isinstance(error, FileNotFoundError) and os.access(folder or ".", os.R_OK)
        hint = did_you_mean(name, os.listdir(folder or ".")) if missing else ""
        raise WugsmithError(f"can't read {name_of(path)}: {_reason(error)}", hint=hint) from None


def write_whole(
    path: FilePath, content: str | bytes, inputs: Iterable[FilePath | None] = (), *, was: bytes | None = None
) -> None:
    """Replace a file in one step, as `writing` does. Text is written as UTF-8."""
    data = content.encode() if isinstance(content, str) else content
    with writing(path, inputs, kind_of_content(data), was=was) as file:
        file.write(data)


@contextmanager
def writing(
    path: FilePath, inputs: Iterable[FilePath | None] = (), kind: Kind = Kind.OTHER, *, was: bytes | None = None
) -> Iterator[BinaryIO]:
    """A draft that takes the place of `path` when the block ends well. Until then the old file stands.

    Every file is written here. `was` is what the file must still hold, if the draft is an edit of that.
    """
    check_writable(path, inputs)
    if was is None:
        _check_kind(path, kind)
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device can't be replaced
            with open(path, "wb") as file:
                yield file
            return
        target = os.path.realpath(path)
        with _draft_beside(target) as draft:
            with open(draft, "xb") as file:
                if os.path.exists(target):
                    os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
                yield file
                file.flush()
                os.fsync(file.fileno())
            if was is None:
                _check_kind(path, kind)  # a grammar may have been saved there in the meantime
            elif read_bytes(path) != was:
                raise WugsmithError(f"{path} was changed in the meantime, so it is left alone", hint="Run this again.")
            os.replace(draft, target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise WugsmithError(f"can't write {path}: {_reason(error)}", hint="The file is as it was.") from None


@contextmanager
def _draft_beside(target: str) -> Iterator[str]:
    """The name for a file that is gone after the block, even if the process is told to stop."""
    draft = os.path.join(os.path.dirname(target), f".wugsmith-{os.urandom(6).hex()}")
    with tidy_exit():
        try:
            yield draft
        finally:
            with suppress(OSError):
                os.remove(draft)


def check_output(
    path: FilePath, inputs: Iterable[FilePath | None] = (), kind: Kind = Kind.OTHER, *, force: bool = True
) -> None:
    """Refuse what `writing` would, before long work starts. Without `force`, refuse any file with something in it."""
    check_writable(path, inputs)
    _check_kind(path, kind)
    if not force and os.path.isfile(path) and os.path.getsize(path):
        hint = "Choose another name, or replace it with --force (in Python, force=True)."
        raise WugsmithError(f"{path} exists, and may hold hand edits", hint=hint)


def _check_kind(path: FilePath, kind: Kind) -> None:
    """A grammar, a golden file or a feature table gives way only to its like."""
    name, exists = os.fspath(path), os.path.isfile(path)
    try:
        held = kind_by_name(name) or (kind_of_file(name) if exists else Kind.OTHER)
    except OSError as error:
        raise WugsmithError(f"can't tell what {path} holds: {_reason(error)}", hint="Choose another name.") from None
    if held in (kind, Kind.OTHER):
        return
    if exists:
        raise WugsmithError(f"{path} is {held}, and only {held} may replace it", hint="Choose another name.")
    raise WugsmithError(f"{path} is a name for {held}, which this is not", hint="Choose a name with another ending.")


def check_writable(path: FilePath, inputs: Iterable[FilePath | None] = ()) -> None:
    """Refuse a path at which no file can be written, or that is one of `inputs`."""
    folder = os.path.dirname(path) or "."
    if not os.path.isdir(folder):
        raise WugsmithError(f"can't write {path}: there is no folder {folder}")
    if os.path.isdir(path):
        raise WugsmithError(f"can't write {path}: it is a folder")
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise WugsmithError(f"can't write {path}: it is read-only")
    if os.path.isfile(path) and any(_is_file(source, path) for source in inputs if source):
        raise WugsmithError(f"{path} is an input, so it can't be the output too", hint="Choose another name.")


def split_sheet(path: FilePath) -> tuple[str, str]:
    """`verbs.xlsx#strong` is the sheet `strong` of a workbook."""
    file, _, sheet = os.fspath(path).rpartition("#")
    return (file, sheet) if file.lower().endswith((".xlsx", ".xlsm")) else (os.fspath(path), "")


def _is_file(source: FilePath, path: FilePath) -> bool:
    """Whether reading `source` reads `path`. A CLDF metadata file stands for its table too."""
    try:
        files = [split_sheet(source)[0]]
        if files[0].lower().endswith(".json"):
            from wugsmith.tables.cldf import form_table

            with suppress(WugsmithError):
                files.append(form_table(files[0])[0])
        return any(os.path.samestat(os.fstat(0) if file == "-" else os.stat(file), os.stat(path)) for file in files)
    except OSError:  # a bundled name is no path
        return False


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


def _reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
