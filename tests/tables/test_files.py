import os
import stat

import pytest

from wugsmith import WugsmithError
from wugsmith.dsl.saving import write_whole, writing
from wugsmith.tables import files
from wugsmith.tables.files import read_chunks, read_text

TEXT = "stɪŋ\n\nˈɡoʊ 𐞥\n"


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return (tmp_path / "words.txt").relative_to(tmp_path)


@pytest.mark.parametrize("size", [1, 3, 1000])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\u2028"])
@pytest.mark.parametrize("mark, encoding", [("", "utf-8"), *(("\ufeff", f"utf-{n}") for n in ("8", "16-le", "16-be"))])
def test_text_is_the_same_however_it_was_saved_and_wherever_a_chunk_ends(path, monkeypatch, size, end, mark, encoding):
    monkeypatch.setattr(files, "CHUNK_BYTES", size)
    path.write_bytes((mark + TEXT.rstrip("\n").replace("\n", end)).encode(encoding))
    chunks = list(read_chunks(path))
    assert "".join(chunks) == TEXT
    assert all(chunk.endswith("\n") for chunk in chunks)


@pytest.mark.parametrize("encoding", ["macintosh", "mac-roman", "windows-1252", "latin-1", "utf-16le"])
def test_another_encoding_is_refused_until_it_is_named(path, encoding):
    path.write_bytes("gehen\rschön\r".encode(encoding))
    with pytest.raises(WugsmithError, match="--encoding") as refusal:
        read_text(path, None)
    assert refusal.value.place[:3] == ("words.txt", 2, 8 if encoding == "utf-16le" else 4)
    assert read_text(path, encoding) == "gehen\nschön\n"


def test_an_encoding_may_have_its_web_name(path):
    path.write_bytes("schön".encode("mac-roman"))
    assert read_text(path, "x-mac-roman") == "schön\n"


def test_a_bad_byte_is_placed_in_a_later_chunk(path, monkeypatch):
    monkeypatch.setattr(files, "CHUNK_BYTES", 7)
    path.write_bytes("ʃæm\r\n".encode() * 9 + "ʃæ".encode() + b"\xff\n")
    with pytest.raises(WugsmithError, match="words.txt:10:3: byte 0xFF is not UTF-8 text"):
        read_text(path)


@pytest.mark.parametrize(
    "content, encoding, message",
    [
        (b"a\0b\0", None, "words.txt:1:2: this is not plain text"),
        (b"a\n" + b"b" * 1_300_000, None, "words.txt:2:1: this line is over 1,000,000 characters"),
        (b"a", "hex", "--encoding hex is not a known encoding"),
        (b"a", "makintosh", "Did you mean macintosh"),
    ],
    ids=["zero", "long", "no text codec", "misspelt"],
)
def test_refusals(path, content, encoding, message):
    path.write_bytes(content)
    with pytest.raises(WugsmithError, match=message):
        read_text(path, encoding)


def test_a_missing_file_gets_the_name_of_its_neighbour(path):
    path.touch()
    with pytest.raises(WugsmithError, match="can't read wrods.txt: no such file or directory\nDid you mean words.txt"):
        read_text("wrods.txt")


def test_an_interrupt_leaves_the_old_file_and_no_draft(path):
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), writing(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert path.read_text() == "old"
    assert os.listdir() == ["words.txt"]


@pytest.mark.skipif(os.name != "posix", reason="links and modes")
def test_a_replaced_file_keeps_its_mode_and_its_link(path):
    path.write_text("old")
    path.chmod(0o640)
    os.symlink(path, "link.txt")
    write_whole("link.txt", "ŋ\n")
    assert os.path.islink("link.txt")
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == ("ŋ\n".encode(), 0o640)


def test_an_input_is_known_under_any_name(path):
    path.write_text("old")
    os.link(path, "twin.txt")
    for name in ("words.txt", "./words.txt", path.absolute(), "twin.txt"):
        with pytest.raises(WugsmithError, match="is an input"):
            write_whole(name, "new", inputs=["english-past", None, path])
    assert path.read_text() == "old"


@pytest.mark.parametrize("name, message", [("no/such.txt", "there is no folder no"), (".", "it is a folder")])
def test_a_bad_output_path_is_named(path, name, message):
    with pytest.raises(WugsmithError, match=message):
        write_whole(name, "")
