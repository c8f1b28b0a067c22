"""A CLDF wordlist is read in the dialect that its metadata states."""

import json
import socket
from pathlib import Path

import pytest

from wugsmith import WugsmithError
from wugsmith.tables.reader import read_table

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
SCHEMA = {"columns": [{"name": "ID"}, {"name": "word", "propertyUrl": f"{TERMS}form"}, {"name": "Note"}]}
HEADER = "ID,word,Note\n"


@pytest.fixture(autouse=True)
def offline(cli, monkeypatch):
    for name in ("socket", "getaddrinfo"):
        monkeypatch.setattr(socket, name, lambda *_, **__: pytest.fail("the network was used"))


def wordlist(text, encoding="utf-8", others=(), **properties):
    table = {"url": "forms.csv", "dc:conformsTo": f"{TERMS}FormTable", "tableSchema": SCHEMA} | properties
    Path("meta.json").write_text(json.dumps({"@context": "http://www.w3.org/ns/csvw", "tables": [*others, table]}))
    Path("forms.csv").write_bytes(text.encode(encoding))
    return read_table("meta.json")


@pytest.mark.parametrize(
    "dialect, text, first, note",
    [
        ({"doubleQuote": False}, HEADER + '1,mi,"say \\"mi\\""\n2,lu,\n', "1", 'say "mi"'),
        ({}, HEADER + '1,mi,"as in\n#3"\n2,lu,\n', "1", "as in\n#3"),
        ({"quoteChar": None}, HEADER + '1,mi,"open\n2,lu,shut"\n', "1", '"open'),
        ({"quoteChar": "'"}, HEADER + "1,mi,'a, b'\n2,lu,\n", "1", "a, b"),
        ({}, HEADER + "# collected, 1998\n#1,mi,\n2,lu,\n", "#1", ""),
        ({"commentPrefix": "#"}, HEADER + '#0,ka,\n"#1",mi,\n2,lu,\n', "#1", ""),
        ({"commentPrefix": None}, HEADER + "#1,mi\n2,lu,\n", "#1", ""),
        ({"skipRows": 2}, '"A\ntitle"\n\n' + HEADER + "1,mi,\n\n2,lu,\n", "1", ""),
        ({"skipColumns": 1, "delimiter": "\t"}, "n\tID\tword\tNote\nx\t1\tmi\t\ny\t2\tlu\t\n", "1", ""),
        ({"header": False}, "1,mi,\r\n2,lu,\r\n", "1", ""),
        ({"headerRowCount": 2}, HEADER + "no,Wort,Notiz\n1,mi,\n2,lu,\n", "1", ""),
        ({}, "ID,Wort,Note\n1,mi,\n2,lu,\n", "1", ""),
    ],
)
def test_dialects(dialect, text, first, note):
    table = wordlist(text, dialect=dialect)
    assert (table.rows[0], table.words("form")) == ([first, "mi", note], ["mi", "lu"])


def test_the_encoding_is_the_stated_one():
    assert wordlist(HEADER + "1,mæ,\n", "cp1252", dialect={"encoding": "windows-1252"}).words("form") == ["mæ"]


def test_no_cell_is_lost():
    assert wordlist("ID,word,Note,Tone\n1,mi,,H\n").column("tone") == ["H"]
    with pytest.raises(WugsmithError, match="forms.csv:2:.* has 4 cells, but the table has 3 columns"):
        wordlist(HEADER + "1,mi,a,b\n")
    with pytest.raises(WugsmithError, match="forms.csv:3:1: this row can't be read"):
        wordlist(HEADER + '1,mi,\n2,lu,"open\n')


def test_a_schema_and_a_dialect_may_be_files_of_their_own():
    Path("schema.json").write_text(json.dumps(SCHEMA))
    Path("dialect.json").write_text('{"delimiter": ";"}')
    table = wordlist("ID;word;Note\n1;mi;\n", tableSchema="schema.json", dialect="dialect.json")
    assert table.words("form") == ["mi"]


@pytest.mark.parametrize("part", ["url", "tableSchema", "dialect"])
def test_nothing_is_downloaded(part):
    address = {part: "https://example.invalid/part"}
    with pytest.raises(WugsmithError, match="nothing is downloaded"):
        wordlist(HEADER, **address)
    assert len(wordlist(HEADER + "1,mi,\n", others=[{"url": "languages.csv"} | address])) == 1


@pytest.mark.parametrize("text", ["Field notes,,\n" + HEADER + "1,mi,\n", "ID;word;Note\n1;mi;\n"])
def test_a_file_that_departs_from_its_dialect_is_refused(text):
    with pytest.raises(WugsmithError, match="forms.csv:1:1: this row names none of the columns"):
        wordlist(text)
