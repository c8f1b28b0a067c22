import io
import json
from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from wugsmith import WugsmithError
from wugsmith.dsl.saving import write_table
from wugsmith.tables import files
from wugsmith.tables import reader as tables
from wugsmith.tables.pairs import read_pairs
from wugsmith.tables.reader import read_table, stream_input, stream_table
from wugsmith.tables.results import Results


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(text, name="t.tsv"):
    Path(name).write_bytes(text.encode())
    return name


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save("t.xlsx")
    return "t.xlsx"


def pairs(source, columns=None):
    table = read_pairs(source, columns)
    rows = zip(table.words("stem"), table.words("form"), table.optional("cell"), strict=True)
    return [" ".join(filter(None, row)) for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        "stem\tform\nnan\tnull\ntrue\tna\n",
        "Stem,FORM\nnan,null\ntrue,na",
        'sep=;\n"stem";"form"\n"nan";"null"\n"true";"na"\n',
        "Past tense, by class;;\nCollected 1998;;\n;;\nstem;form;\nnan;null;\n;;\ntrue;na;\n",
        "# my verbs\nstem | form\nnan | null\ntrue | na\n",
        "\t stem \tform\u00a0\t\t\n\t/nan/ \t[null]\t\t\n\n\t⟨true⟩\t / na /\t\t\n",
        "stem,form\nnan,null\n\ufeffstem,form\ntrue,na\n",
        'form\tnotes\tstem\nnull\t"two\nlines, ""quoted"""\tnan\nna\t"open\ttrue\n',
        "lemma,form\nnan,null\ntrue,na\n",
    ],
)
def test_one_table_in_many_shapes(text):
    assert pairs(saved(text)) == ["nan null", "true na"]


def test_english_words_are_not_taken_for_a_header():
    assert pairs(saved("walk,walked\nform,formed\nstem,stems\n"), "stem,form")[1:] == ["form formed", "stem stems"]
    assert read_table(saved("word\nstem\nform\n", "w.txt")).words("stem") == ["word", "stem", "form"]
    assert read_table(["stem", "form"]).words("stem") == ["stem", "form"]


def test_columns_are_named_in_order_or_picked():
    assert pairs(saved("a,b\n"), "form,stem") == ["b a"]
    assert pairs(saved("stem,form\na,b\n"), ["stem", "form"]) == ["a b"]
    assert pairs(saved("Nouns\nstem,sg,pl\nx,a,b\n"), "stem=SG,form=pl") == ["a b"]


def test_a_quote_in_a_tsv_file_may_be_a_stress_mark(monkeypatch):
    monkeypatch.setattr(files, "CHUNK_BYTES", 5)
    text = 'stem\tform\tnote\n"sIN\t"s{N\tx\n"a"b\tb"\t"\n"ɡoʊ"\twɛnt\t"one\ntwo\nthree"\n'
    assert read_table(saved(text)).rows == [
        ['"sIN', '"s{N', "x"],
        ['"a"b', 'b"', '"'],
        ["ɡoʊ", "wɛnt", "one\ntwo\nthree"],
    ]


def test_a_column_without_a_name_is_carried_along():
    results = read_table(saved("stem,output,,\na,x,check this,\n")).plus(output=["b"])
    assert (results.header, results.rows) == (["stem", "old_output", "", "output"], [("a", "x", "check this", "b")])


@pytest.mark.parametrize(
    "name, texts, values",
    [
        ("rating", "4,565|5|NA|", [4.565, 5, None, None]),
        ("rating", "4.565|−1,5|50 %|1e-2", [4.565, -1.5, 0.5, 0.01]),
        ("frequency", "1,147|950", [1147, 950]),
        ("frequency", "1,147|0,5", [1.147, 0.5]),
        ("frequency", "1.147|0.500", [1.147, 0.5]),
        ("frequency", "1.147|1.234.567", [1147, 1234567]),
        ("frequency", "1.147,5|2.000|3,25", [1147.5, 2000, 3.25]),
        ("frequency", "1,147.5|2,000|3.25", [1147.5, 2000, 3.25]),
        ("frequency", "1 147|12\u202f000|1'000", [1147, 12000, 1000]),
    ],
)
def test_numbers(name, texts, values):
    text = f"stem;{name}\n" + "".join(f"a;{text}\n" for text in texts.split("|"))
    assert read_table(saved(text)).numbers(name) == values


def test_unimorph_needs_no_header():
    assert pairs(saved("go\twent\tV;PST\n\nbe in\tis in\tV;PRS;NOM(3,SG)\n", "eng")) == [
        "go went V;PST",
        "be in is in V;PRS;NOM(3,SG)",
    ]
    assert pairs(saved("go\tV;PST\twent\n")) == pairs(saved("go\twent\tV;PST\tgo|ed\n")) == ["go went V;PST"]


def test_a_wide_table_has_a_pair_for_each_cell():
    table = read_pairs(saved("no,stem,gloss,past,ptcp\n1,dive,swim,dived ~ /dove/,dived\n2,can,may,could,—\n3,x,y,,\n"))
    assert pairs(table) == ["dive dived past", "dive dove past", "dive dived ptcp", "can could past"]
    assert table.column("gloss")[3] == "may"
    assert table.place(2, "form")[1:3] == (2, 28)
    assert table.notes == (
        "Read as paradigms: the stem is the column stem, and the cells are past, ptcp.",
        "Columns not used: no, gloss.",
        "Left out rows that lack a stem or any form: 1, the first on line 4.",
    )
    assert pairs(saved("gloss,sg,pl\nclub,klup,klubi\n")) == ["klup klubi pl"]
    assert pairs(saved('klup,"klubi, kluby"\n'), "sg,pl") == ["klup klubi pl", "klup kluby pl"]
    assert pairs(saved("sg,pl\nklup,klubi/kluby\n"), "stem=pl") == ["klubi/kluby klup sg"]


@pytest.mark.parametrize(
    "text, columns, expected",
    [
        ("ID,Language_ID,Parameter_ID,Form,Stem\n1,en,GO,went,go\n2,en,SEE,saw,see\n", None, ["go went", "see saw"]),
        ("ID,Language_ID,Parameter_ID,Form,Stem\n1,en,p,went,go\n2,en,p,saw,see\n", None, ["go went p", "see saw p"]),
        ("ID,Language_ID,Parameter_ID,Form,Cell\n1,en,GO,go,a\n2,en,GO,went,b\n", None, ["go went b"]),
        ("ID,Language_ID,Parameter_ID,Form,Lemma\n1,en,a,go,GO\n2,en,b,went,GO\n", "stem=b", ["went go a"]),
        (
            "ID,Language_ID,Parameter_ID,Form,Segments\n1,la,X,octo,o k t o\n2,it,X,otto,o tː o\n",
            None,
            ["o k t o o tː o it"],
        ),
        ("ID,Language_ID,Parameter_ID,Form,Stem\n1,en,GO,went,go\n2,de,GO,ging,geh\n", "language=de", ["geh ging"]),
        ("form_id,lexeme,cell,phon_form\n1,GO,a,go\n2,GO,b,went\n3,GO,c,#DEF#\n", None, ["go went b"]),
    ],
)
def test_wordlists(text, columns, expected):
    assert pairs(saved(text, "forms.csv"), columns) == expected


def test_cldf_metadata_says_what_each_column_is():
    terms = "http://cldf.clld.org/v1.0/terms.rdf#"
    columns = [
        {"name": "concept", "propertyUrl": terms + "parameterReference"},
        {"name": "word", "titles": {"de": ["Wort"]}, "propertyUrl": terms + "form"},
        {"name": "sounds", "propertyUrl": terms + "segments", "separator": "."},
        {"name": "Cell", "default": "sg"},
        {"name": "Language_ID", "virtual": True, "propertyUrl": terms + "languageReference"},
    ]
    table = {"url": "my%20data.txt", "dc:conformsTo": terms + "FormTable", "tableSchema": {"columns": columns}}
    saved(json.dumps({"dialect": {"delimiter": ";"}, "null": "?", "tables": [table]}), "meta.json")
    saved('Wort;concept;sounds;Cell\n# a "comment\nTag;DAY;t.aː.k;\nTage;DAY;t.aː.ɡ.ə;pl\n?;DAY;?;du\n', "my data.txt")
    assert pairs("meta.json") == ["t aː k t aː ɡ ə pl"]
    assert read_pairs("meta.json").place(0, "form")[:2] == ("my data.txt", 4)
    with pytest.raises(WugsmithError, match="is an input"):
        write_table("my data.txt", [], inputs=["meta.json"])


def test_a_workbook_gives_text_and_numbers():
    rows = [["Verbs"], [], [None, "Stem", "Form", "Frequency"], [None, True, " nan ", 1.234], [None, "a", "b", 7, "x"]]
    table = read_pairs(workbook(notes=[["About these data"]], verbs=rows))
    assert (pairs(table), table.numbers("frequency"), table.lines) == (["true nan", "a b"], [1.234, 7], [4, 5])


def test_one_of_several_sheets_is_named():
    path = workbook(weak=[["stem", "form"], ["a", "b"]], strong=[["stem", "form"], ["c", "d"]])
    assert pairs(f"{path}#strong") == ["c d"]
    with pytest.raises(WugsmithError, match="several sheets: weak, strong\nName one, as in 't.xlsx#weak'"):
        read_table(path)


def test_a_table_too_wide_or_a_workbook_too_large_is_refused(monkeypatch):
    with pytest.raises(WugsmithError, match="over 16,384 columns"):
        read_table(saved("stem" + ",a" * 16_384))
    monkeypatch.setattr("wugsmith.tables.workbook.LARGEST_WORKBOOK", 1000)
    with pytest.raises(WugsmithError, match="unpacks to over 1,000 bytes"):
        read_table(workbook(verbs=[["stem"]]))


def test_python_objects_are_tables():
    for data in ([("a", "b")], {"a": "b"}, {"Stem": ["a"], "form": ("b",)}, [{"form": "b", "stem": "a"}]):
        assert pairs(data) == ["a b"]
    assert pairs(Results(["stem", "form"], [("a", "b")])) == ["a b"]


def test_frames_go_in_and_come_out():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"lemma": ["x", None], "stem": ["nan", "b"], "rating": [4.565, None]}).set_index("lemma")
    table = read_table(frame)
    assert (table.optional("lemma"), table.numbers("rating")) == (["x", None], [4.565, None])
    out = table.plus(score=[0.5, None]).to_pandas()
    assert (list(out["stem"]), out["score"].sum(), out["rating"].sum()) == (["nan", "b"], 0.5, 4.565)
    assert read_table(frame["stem"]).words("stem") == ["nan", "b"]


@pytest.mark.parametrize(
    "text, listed",
    [
        ("stem\nform\n", True),
        ("splɪŋ[+backing, +zero]\n", True),
        ("s p l ɪ ŋ\t\n\tɡoʊ\n", True),
        ("stem,lemma\na,b\n", False),
        ("go\twent\tV;PST\n", False),
    ],
)
def test_a_word_list_is_told_from_a_table(text, listed):
    assert isinstance(next(stream_input(saved(text, "input.txt"))), str) == listed


def test_a_streamed_table_keeps_a_bad_row_in_its_place():
    batches = list(stream_table(saved("stem,note\na,\nb,\nc,x,y\nd\ne,z\n"), size=2))
    assert [batch.words("stem") for batch in batches] == [["a", "b"], ["c", "d"], ["e"]]
    assert [list(batch.faults) for batch in batches] == [[], [0], []]
    assert batches[1].rows[0] == ["c", "x,y"]


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\ufeffstem\tform\r\nʃ\tʒ".encode("utf-16-le"))))
    assert pairs("-") == ["ʃ ʒ"]


def test_refusals(file_regression, monkeypatch):
    monkeypatch.setattr(tables, "MOST_ROWS", 5)
    wordlist = "ID,Language_ID,Parameter_ID,Form"
    cases = [
        ("t.csv", "klup,klubi\n", None),
        ("t.csv", "stem,from\na,b\n", None),
        ("t.csv", "stem,form\na,b\n", "stem=stme"),
        ("t.csv", "stem,form\na,b\n", "root=stem"),
        ("t.csv", "stem,form,Form\na,b,c\n", None),
        ("t.csv", "stem,form,rating\na,b,4,5\n", None),
        ("t.csv", 'stem,form\n"a,b\nc,d\n', None),
        ("t.csv", "stem,form\na,#NAME?\n", None),
        ("t.csv", "stem,form,frequency\na,b,often\n", None),
        ("t.csv", "stem;form;frequency\na;b;950\nc;d;1.147\n", None),
        ("t.csv", "lemma,sg,pl\ndog,pies,psy\n", None),
        ("t.csv", "stem,form\n" + "a,b\n" * 6, None),
        ("t.csv", "stem,form\na," + "b" * 140_000, None),
        ("t.csv", f"{wordlist}\n1,en,GO,go\n", None),
        ("t.csv", f"{wordlist},Stem\n1,en,GO,went,go\n2,de,GO,ging,geh\n", None),
        ("t.csv", f"{wordlist},Cell\n1,en,GO,go,present\n", "stem=presnet"),
        ("t.json", "{", None),
        ("t.json", "[]", None),
        ("t.xlsx", "stem,form\n", None),
        ("t.xls", "", None),
    ]
    messages = []
    for name, text, columns in cases:
        with pytest.raises(WugsmithError) as refusal:
            read_pairs(saved(text, name), columns).numbers("frequency")
        messages.append(f"{refusal.value}\n")
    file_regression.check("\n".join(messages), encoding="utf-8")


PIECES = ["stem", "form", "lemma", "cell", "frequency", "Parameter_ID", "Segments", "V;PST", " ~ ", "#DEF#", "1,234"]


@settings(max_examples=300, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.sampled_from([*PIECES, *'\t\t,,;\n\n\n" a/[']), max_size=30),
    st.sampled_from([None, None, "stem,form", "a,b,c", "stem=a", "stem=form", "form=stem", "language=a"]),
)
def test_any_text_gives_pairs_or_a_refusal(pieces, columns):
    with suppress(WugsmithError):
        table = read_pairs(saved("".join(pieces)), columns)
        assert all(len(row) == len(table.header) for row in table.rows)
        assert all(table.place(row, name).line > 0 for row in range(len(table)) for name in ("stem", "form"))


@pytest.mark.parametrize("suffix", ["tsv", "csv", "xlsx"])
def test_what_is_written_reads_back(suffix):
    words = ["-d", "=ka", "+a", "@b", '"sIN', 'a"b', "a\tb", "a,b;c", "two\nlines", "007", "1e5", "true", "nan", "ʃ"]
    write_table(f"out.{suffix}", [Results(["stem", "score"], [(word, 0.25)]) for word in words])
    table = read_table(f"out.{suffix}")
    assert (table.column("stem"), set(table.numbers("score"))) == (words, {0.25})


def test_in_a_workbook_words_stay_text_and_numbers_are_numbers():
    write_table("out.xlsx", [Results(["=form", "frequency", "score"], [("=ka", "12", 0.5), ("-d", "", None)])])
    cells = [cell for row in openpyxl.load_workbook("out.xlsx").active for cell in row if cell.value]
    assert [cell.value for cell in cells if cell.data_type == "n"] == [12, 0.5]
    assert {(cell.value, cell.number_format) for cell in cells if cell.data_type == "s"} == {
        (text, "@") for text in ("=form", "frequency", "score", "=ka", "-d")
    }


def test_results_show_as_text_and_as_html():
    results = Results(["form", "score"], [("n̩<b>", 0.5), ("ab", 1e-9), ("c", None)])
    assert repr(results) == "form  score\nn̩<b>  0.500\nab    1e-09\nc"
    assert "n̩&lt;b&gt;" in results._repr_html_()
    assert (results["score"], next(iter(results))) == ([0.5, 1e-9, None], {"form": "n̩<b>", "score": 0.5})
