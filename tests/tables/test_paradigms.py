import pytest

from wugsmith.engine.errors import WugsmithError
from wugsmith.tables.paradigms.reader import read_paradigms

FORMS = [("lug", "luga"), ("sat", "sada"), ("mirok", "miroka")]
GLOSSES = ["meadow", "big garden", "world"]


@pytest.fixture
def read(tmp_path):
    def call(text, name="nouns.txt", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_paradigms(tmp_path / name, **options)

    return call


def forms(table):
    return [tuple(form and form.text for form in row.forms) for row in table.rows]


def refusal(read, text, **options):
    with pytest.raises(WugsmithError) as raised:
        read(text, **options)
    return raised.value


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("sg\tpl\nlug\tluga\nsat\tsada\nmirok\tmiroka\n", ("sg", "pl")),
        ("lug\tluga\nsat\tsada\nmirok\tmiroka\n", ("c1", "c2")),
        ("lug,luga\nsat,sada\nmirok,miroka\n", ("c1", "c2")),
        ("lug luga\nsat sada\nmirok miroka\n", ("c1", "c2")),
        ("c1 c2\nlug luga\nsat sada\nmirok miroka\n", ("c1", "c2")),
        ("A;B\nlug;luga\nsat;sada\nmirok;miroka\n", ("A", "B")),
        ("nominative genitive\nlug luga\nsat sada\nmirok miroka\n", ("nominative", "genitive")),
        ("nom sg  gen sg\nlug     luga\nsat     sada\nmirok   miroka\n", ("nom sg", "gen sg")),
        ("nom sg  gen sg\nlug  luga\nsat  sada\nmirok  miroka\n", ("nom sg", "gen sg")),
        ("N;NOM\tN;GEN\nlug\tluga\nsat\tsada\nmirok\tmiroka\n", ("N;NOM", "N;GEN")),
        ("[lug] [luga]\n[sat] [sada]\n/mirok/ /miroka/\n", ("c1", "c2")),
        ("lug-∅ lug-a\nsat sad-a\nmirok mirok+a\n", ("c1", "c2")),
        ("1. lug luga\n2. sat sada\n3. mirok miroka\n", ("c1", "c2")),
        ("(3) a. lug luga\nsat sada\nb. mirok miroka\n", ("c1", "c2")),
        ("lug ~ luga\nsat ~ sada\nmirok ~ miroka\n", ("c1", "c2")),
        ("lug luga 'lea, mead'\nsat sada 'yard, plot'\nmirok miroka 'world'\n", ("c1", "c2")),
        ('"sg","pl"\n"lug","luga"\n"sat", "sada"\n"mirok", "miroka"\n', ("sg", "pl")),
        ("my N   your-own N\nlug    luga\nsat    sada\nmirok  miroka\n", ("my N", "your-own N")),
        ("a. lug luga\nb. sat sada\nc. mirok miroka\n", ("c1", "c2")),
        ("Problem 3: nouns\n\nsg pl\nlug luga\n% checked\nsat sada\nmirok miroka\n", ("sg", "pl")),
        ("Problem 3\nsg\tpl\nlug\tluga\nsat\tsada\nmirok\tmiroka\n", ("sg", "pl")),
        ("| sg | pl |\n|---|:--|\n| lug | luga |\n| sat | sada |\n| mirok | miroka |\n", ("sg", "pl")),
        ("sg\tpl\tfreq\tnotes\nlug\tluga\t3\nsat\tsada\t4\trare\nmirok\tmiroka\t1\n", ("sg", "pl")),
        ("sg\t\tpl\nlug\t\tluga\nsat\t\tsada\nmirok\t\tmiroka\n", ("sg", "pl")),
        ("sg\t\tpl\nlug\t\tluga\nsat\t\tsada\nmirok\tmiroka\n", ("sg", "pl")),
        ("lug\t\tluga\nsat\t\tsada\nmirok\tmiroka\n", ("c1", "c2")),
    ],
)
def test_paradigms_as_they_are_typed(read, text, cells):
    table = read(text)
    assert (table.cells, forms(table)) == (cells, FORMS)


@pytest.mark.parametrize(
    "text",
    [
        "lug luga 'meadow'\nsat sada 'big garden'\nmirok miroka 'world'\n",
        "‘meadow’ lug luga\n‘big garden’ sat sada\n‘world’ mirok miroka\n",
        'lug luga "meadow"\nsat sada "big garden"\nmirok miroka "world"\n',
        "sg pl\nlug luga 'meadow'\nsat sada 'big garden'\nmirok miroka 'world'\n",
        "sg\tpl\nlug\tluga\t'meadow'\nsat\tsada\t'big garden'\nmirok\tmiroka\t'world'\n",
        "sg     pl\nlug    luga    meadow\nsat    sada    big garden\nmirok  miroka  world\n",
        "gloss,sg,pl\nmeadow,lug,luga\nbig garden,sat,sada\nworld,mirok,miroka\n",
        "\tsg\tpl\nmeadow\tlug\tluga\nbig garden\tsat\tsada\nworld\tmirok\tmiroka\n",
        "sg,pl,sens\nlug,luga,meadow\nsat,sada,big garden\nmirok,miroka,world\n",
        "lug\tluga\tmeadow\nsat\tsada\tbig garden\nmirok\tmiroka\tworld\n",
        "lug\tluga 'meadow'\nsat\tsada 'big garden'\nmirok\tmiroka 'world'\n",
    ],
)
def test_glosses_first_or_last(read, text):
    table = read(text)
    assert (forms(table), [row.gloss for row in table.rows]) == (FORMS, GLOSSES)


def test_what_is_told_by_its_look_is_noted(read):
    assert read("lug luga meadow\nsat sada garden\nmirok miroka world\n").notes == [
        "Read column 3 (meadow) as glosses, not as forms.",
        "The table has no header, so its cells are called c1, c2.",
    ]


def test_a_glottal_stop_opens_no_gloss(read):
    table = read("'ama 'amata 'dog'\nt'ik t'ikta 'cat's \"eye\"'\n")
    assert forms(table) == [("'ama", "'amata"), ("t'ik", "t'ikta")]
    assert [row.gloss for row in table.rows] == ["dog", 'cat\'s "eye"']


@pytest.mark.parametrize(
    "text",
    [
        "sg\tpl\nlug\tluga\n\tsada\nmirok\t\n",
        "sg pl\nlug luga\n— sada\nmirok -\n",
        "sg     pl\nlug    luga\n       sada\nmirok\n",
        "lug    luga\n       sada\nmirok\n",
    ],
)
def test_gaps(read, text):
    assert forms(read(text)) == [("lug", "luga"), (None, "sada"), ("mirok", None)]


def test_columns_line_up_though_accents_take_no_room(read):
    table = read("tã́mã́  tã́mã́ki tã́mã́su\npol           polsu\nsemi  semiki  semisu\n".replace("ki t", "ki  t"))
    assert forms(table)[1] == ("pol", None, "polsu")


def test_segments_may_be_spaced(read):
    assert forms(read("l u g    l u g a\ns a t    s a d a\n")) == [("l u g", "l u g a"), ("s a t", "s a d a")]
    assert forms(read("l u g\ns a t\n")) == [("l u g",), ("s a t",)]


def test_short_forms_are_no_spaced_segments(read):
    assert forms(read("a an\ni in\no on\nu u\n")) == [("a", "an"), ("i", "in"), ("o", "on"), ("u", "u")]


@pytest.mark.parametrize(
    "text",
    [
        "lug\nsat\n",
        "word\nlug\nsat\n",
        "Data\nlug\nsat\n",
        "lemma\tform\nw1\tlug\nw2\tsat\n",
        "lug 'a field'\nsat 'yard'\n",
    ],
)
def test_one_column_is_a_list_of_words(read, text):
    table = read(text)
    assert (table.cells, forms(table)) == (("",), [("lug",), ("sat",)])


@pytest.mark.parametrize("first", ["no", "du", "pl"])
def test_a_word_that_could_be_a_heading_stays_in_its_list(read, first):
    assert forms(read(f"{first}\nsat\n")) == [(first,), ("sat",)]


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("lemma,cell,form\nx,sg,lug\ny,sg,sat\nx,pl,luga\n", ("sg", "pl")),
        ("form,gloss,cell\nlug,x,sg\nsat,y,sg\nluga,x,pl\n-,y,pl\n", ("sg", "pl")),
        ("x sg lug\nx pl luga\ny sg sat\n", ("sg", "pl")),
        ("stem,cell,form\nx,sg,lug\ny,sg,sat\nx,pl,luga\n", ("sg", "pl")),
        ("x\tlug\tN;SG\nx\tluga\tN;PL\ny\tsat\tN;SG\n", ("N;SG", "N;PL")),
    ],
)
def test_a_long_table_is_pivoted(read, text, cells):
    table = read(text)
    assert (table.cells, forms(table)) == (cells, [("lug", "luga"), ("sat", None)])
    assert [row.lemma for row in table.rows] == ["x", "y"]


def test_lemmas_that_could_be_forms_are_noted(read):
    assert "If the lemmas are forms too" in read("lemma,pl\nlug,luga\nsat,sada\n").notes[0]
    assert not read("lemma,pl\nw1,luga\nw2,sada\n").notes


def test_python_objects():
    pandas = pytest.importorskip("pandas")
    columns = dict(zip(["sg", "pl"], zip(*FORMS, strict=True), strict=True))
    for source in (FORMS, [("sg", "pl"), *FORMS], columns, pandas.DataFrame(columns), pandas.DataFrame(FORMS)):
        assert forms(read_paradigms(source)) == FORMS
    assert forms(read_paradigms([{"sg": "lug", "pl": "luga"}, {"pl": "sada"}])) == [("lug", "luga"), (None, "sada")]


def test_a_workbook_row_may_end_early(tmp_path):
    from xlsxwriter import Workbook

    with Workbook(tmp_path / "nouns.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([("sg", "pl"), ("lug", "luga"), ("sat",)]):
            sheet.write_row(number, 0, row)
    assert forms(read_paradigms(tmp_path / "nouns.xlsx")) == [("lug", "luga"), ("sat", None)]


def test_a_doubtful_first_row_is_settled_by_an_option(read):
    text = "yksi monta\nlug luga\nsat sada\n"
    assert "--header" in refusal(read, text).hint
    assert read(text, header=True).cells == ("yksi", "monta")
    assert len(read(text, header=False).rows) == 3


def test_columns_are_named_or_picked(read):
    table = read("lug meadow\nsat yard\nmirok globe\n", columns="form,gloss")
    assert (table.cells, table.rows[0].gloss) == (("",), "meadow")
    table = read("Noun,sg,pl\nlug,lug,luga\n", columns="lemma=Noun")
    assert (table.cells, table.rows[0].lemma) == (("sg", "pl"), "lug")


def test_a_grammar_names_the_cells(read):
    assert read("lug luga\nsat -\n", cells=["sg", "pl"]).cells == ("sg", "pl")
    assert read("monta\nluga\n", cells=["yksi", "monta"]).cells == ("monta",)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("sg\tpl\nlug\tluga\nsat\n", 3, "this row has 1 cell, but the table has 2 columns"),
        ("sg pl\nlug luga\nsat sada sadu\n", 3, "this row has 3 cells, but the table has 2 columns"),
        ("sg,pl\nlug,luga\nsat,sada,sadu\nmir,mira\n", 3, "this row has 3 cells, but the table has 2 columns"),
        ("lug luga lugu\nsat sadu\nmirok miroka miroku\n", 2, "this row has 2 cells, but the table has 3 columns"),
        ("sg pl\nlug luga ~ lugi\n", 2, "luga ~ lugi is more than one form, and a cell takes only one"),
        ("sg\tpl\nlug\tluga, lugi\n", 2, "luga, lugi is more than one form, and a cell takes only one"),
        ("sg\tpl\nlug\tluga/lugi\n", 2, "luga/lugi is more than one form, and a cell takes only one"),
        ("sg\tpl\nlug\tluga lugi\nsat\tsada\n", 2, "luga lugi has a space in it, so it could be two forms"),
        ("sg\tpl\nlug\t*luga\n", 2, "*luga is starred"),
        ("sg\tpl\nlug\tNA\n", 2, "NA is ambiguous: it could be a gap or a word"),
        ("boat lat ladi\nhorn rok roki\n", 1, "column 1 could be forms or glosses"),
        ("sg\tpl\nlug\t∅\nsat\tsada\n", 2, "∅ has no sounds in it"),
        ("sg\tsg\nlug\tluga\n", 1, "the table has two sg columns"),
        ("sg\t\tpl\nlug\tlugu\tluga\n", 1, "column 2 has no name"),
        (
            "lug meadow\nsat hedge\nmirok planet\n",
            1,
            "the two columns have little in common, so either could be glosses",
        ),
        ("lemma,cell,form\nx,sg,lug\nx,sg,luk\n", 3, "x already has the form lug in the cell sg, on line 2"),
        ("lemma,cell,form\nx,sg,lug\nx,,luga\n", 3, "this row has no cell"),
    ],
)
def test_bad_tables_get_the_row_and_the_cause(read, text, line, cause):
    error = refusal(read, text)
    assert (error.place.line, error.cause) == (line, cause)


@pytest.mark.parametrize("text", ["", "\n\n", "sg\tpl\n", "sg\tpl\n-\t-\n", "lemma\tgloss\nx\ty\n"])
def test_a_table_without_forms(read, text):
    assert "forms" in refusal(read, text).cause
