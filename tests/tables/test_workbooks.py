"""Workbooks are read as a spreadsheet shows them, and text stays text on the way out."""

from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

import wugsmith
from wugsmith import WugsmithError
from wugsmith.dsl.saving import write_table
from wugsmith.tables.feature_table import read_feature_table
from wugsmith.tables.pairs import read_pairs
from wugsmith.tables.reader import read_table
from wugsmith.tables.results import Results

pytestmark = pytest.mark.usefixtures("cli")  # for its empty folder


def workbook(rows, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save("t.xlsx")
    return "t.xlsx"


def pairs(source):
    table = read_pairs(source)
    rows = zip(table.words("stem"), table.words("form"), table.optional("cell"), strict=True)
    return [" ".join(filter(None, row)) for row in rows]


def values(path):
    return list(openpyxl.load_workbook(path).active.values)


def test_each_merged_cell_has_the_value():
    path = workbook([["stem", "sg", "pl"], ["mi", "mia"], ["lu"]], ["B2:C2", "A3:C3"])
    assert pairs(path) == ["mi mia sg", "mi mia pl", "lu lu sg", "lu lu pl"]
    path = workbook([["lemma", "stem", "form"], ["A", "mi", "mis"], [None, None, "min"]], ["A2:A3", "B2:B3"])
    assert read_table(path).rows == [["A", "mi", "mis"], ["A", "mi", "min"]]


def test_a_merged_title_or_heading_is_no_word():
    rows = [["nouns"], ["stem", "sg", "pl"], ["Animate"], ["mi", "mia", "mis"], ["strong nouns"]]
    assert pairs(workbook(rows, ["A1:C1", "A3:C3", "A5:C5"])) == ["mi mia sg", "mi mis pl"]


@pytest.mark.parametrize("corner, merged", [(["stem", None], ["A1:A2"]), (["stem", None], []), ([None, "stem"], [])])
def test_a_header_of_two_tiers(corner, merged):
    rows = [[corner[0], "sg", None, "pl"], [corner[1], "nom", "acc", "nom", "acc"], ["m", "ma", "me", "mi", "mo"]]
    path = workbook(rows, ["B1:C1", "D1:E1", *merged])
    assert pairs(path) == ["m ma sg;nom", "m me sg;acc", "m mi pl;nom", "m mo pl;acc"]


def test_one_heading_over_two_columns_of_variants():
    path = workbook([["stem", "pl"], ["mi", "mis", "min"], ["lu", "lus", "lun"]], ["B1:C1"])
    assert pairs(path) == ["mi mis pl", "mi min pl", "lu lus pl", "lu lun pl"]


def with_formula(header, *result):
    with xlsxwriter.Workbook("t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, header)
        sheet.write(1, 0, "mi")
        sheet.write_formula(1, 1, '=A2&"s"', None, *result)
    return "t.xlsx"


@pytest.mark.parametrize("column", ["form", "pl"])
def test_a_formula_that_was_never_calculated_is_named(column):
    never = 't.xlsx:2:4: the formula =A2&"s" was never calculated'
    with pytest.raises(WugsmithError, match=never):
        read_pairs(with_formula(["stem", column]))
    with pytest.raises(WugsmithError, match=never):
        read_pairs(workbook([["stem", column], ["mi", '=A2&"s"']]))
    with pytest.raises(WugsmithError, match=never):
        read_feature_table("t.xlsx")


def test_a_formula_gives_its_result_or_is_carried_along():
    assert pairs(with_formula(["stem", "form"], "mis")) == ["mi mis"]
    assert read_table(with_formula(["stem", "note"])).rows == [["mi", '=A2&"s"']]


def test_escapes_are_decoded_once():
    write_table("t.xlsx", [Results(["stem", "note"], [("mi\r", "a\r\nb"), ("lu", "_x0041_")])])
    assert read_table("t.xlsx").rows == [["mi", "a\nb"], ["lu", "_x0041_"]]


def test_carried_text_stays_text(cli):
    Path("same.rules").write_text("")
    rows = [
        ("stem", "id", "section", "long", "class", "rating", "rt"),
        ("mi", "1", "2.10", "0.12345678901234567891", "1", "4.50", "512"),
        ("lu", "2", "2.1", "1", "2", "3", "0.5"),
    ]
    Path("t.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    expected = [(*rows[1][:5], 4.5, 512, "mi"), (*rows[2][:5], 3, 0.5, "lu")]
    assert cli("apply", "same.rules", "-i", "t.tsv", "-o", "out.xlsx").code == 0
    assert values("out.xlsx")[1:] == expected
    pytest.importorskip("pandas")
    frame = wugsmith.apply("same.rules", Path("t.tsv")).to_pandas()
    assert list(frame.itertuples(index=False, name=None)) == expected


def test_a_column_has_one_type_in_every_batch():
    write_table("out.xlsx", [Results(["section"], [(text,)]) for text in ("2.1", "2.10")])
    assert values("out.xlsx")[1:] == [("2.1",), ("2.10",)]


def test_cells_of_a_workbook_or_a_frame_keep_their_types(cli):
    Path("same.rules").write_text("")
    path = workbook([["stem", "id", "tone", "rt"], ["mi", 7, "55", 4.565], ["lu", None, "35", 1e-7]])
    assert cli("apply", "same.rules", "-i", path, "-o", "out.xlsx").code == 0
    assert values("out.xlsx")[1:] == [("mi", 7, "55", 4.565, "mi"), ("lu", None, "35", 1e-7, "lu")]
    assert cli("apply", "same.rules", "-i", path).out.splitlines()[1] == "mi\t7\t55\t4.565\tmi"
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"stem": ["mi"], "id": [2**60], "tone": ["55"], "rt": [0.1 + 0.2]})
    assert wugsmith.apply("same.rules", frame).to_pandas().drop(columns="output").equals(frame)
