import pytest

import wugsmith
from wugsmith import WugsmithError
from wugsmith.experiments.provenance import Source
from wugsmith.experiments.solving.filling import filled_table
from wugsmith.experiments.solving.problems import compared_sounds, read_problem
from wugsmith.experiments.solving.summaries import summary

HEADER = ("sg", "pl")
DEVOICING = """
cells sg pl
-i @cell=pl
devoicing: [-sonorant] -> [-voice] / _ #
lexicon
lat /lad/
mik /mik/
mori /mor/
"""


def problem(rows, given=None, notes=None, inventory=None):
    return read_problem(Source(rows, inventory), None, given, ([] if notes is None else notes).append)


def refusal(rows, **options):
    with pytest.raises(WugsmithError) as raised:
        problem(rows, **options)
    return raised.value


def test_forms_are_split_and_gaps_kept():
    (first, second) = problem([HEADER, ("[t͡ʃaːt]", "t͡ʃad-i"), ("mik", "—")]).paradigms
    assert first.forms == (("t͡ʃ", "aː", "t"), ("t͡ʃ", "a", "d", "i"))
    assert first.typed == ("t͡ʃaːt", "t͡ʃadi")
    assert (second.forms[1], second.typed[1], second.place.line) == (None, "", 3)


def test_a_row_goes_by_its_lemma_or_gloss_or_first_form():
    rows = [("lemma", *HEADER, "gloss"), ("x", "lat", "ladi", "boat"), ("", "rok", "roki", "horn"), ("", "", "mi", "")]
    assert [(row.lemma, row.gloss) for row in problem(rows).paradigms] == [("x", "boat"), ("horn", ""), ("mi", "")]


def test_homophones_get_lemmas_of_their_own():
    rows = [HEADER, ("rok", "roki"), ("rok", "roɡi"), ("rok", "roxi")]
    assert [row.lemma for row in problem(rows).paradigms] == ["rok", "rok.2", "rok.3"]


def test_a_repeated_lemma_is_noted():
    notes = []
    problem([("lemma", *HEADER), ("x", "rok", "roki"), ("x", "rok", "roɡi")], notes=notes)
    assert notes == ["<table>:3: an earlier row has the lemma x, so this one is x.2."]


def test_an_unknown_symbol_is_pointed_at():
    error = refusal([HEADER, ("lat", "ladi"), ("rok", "ro$i")])
    assert "$" in error.cause
    assert (error.place.line, error.place.text[error.place.column - 1]) == (3, "$")
    assert "--inventory letters" in error.hint


@pytest.mark.parametrize(
    "row",
    [
        ("ojs", "ojos"),
        ("ek", "ek-i"),
        ("pá", "bàː"),
        ("ták", "dèɡi"),
        ("u", "wa"),
        ("ti", "sɨ"),
        ("ˈaː", "aˈta"),
        ("ma⁵⁵", "ma²¹"),
        ("iɲɟele", "xaçele"),
    ],
)
def test_forms_may_alternate_in_nearly_everything(row):
    assert len(problem([HEADER, row]).paradigms) == 1


@pytest.mark.parametrize("row", [("ɡo", "wɛnt"), ("porok", "ʒenami"), ("kat", "milu")])
def test_forms_with_nothing_in_common(row):
    error = refusal([HEADER, ("lat", "ladi"), row])
    assert (error.place.line, error.cause) == (3, f"{row[1]} has nothing in common with {row[0]}")


def test_the_users_entry_may_be_suppletive():
    given = wugsmith.read("cells sg pl\nlexicon\ngo /ɡo/ pl=/wɛnt/")
    assert problem([("lemma", *HEADER), ("go", "ɡo", "wɛnt")], given).given is given


def test_the_users_grammar_gives_the_inventory_and_the_cells():
    given = wugsmith.read("inventory letters\ncells sg du pl")
    read = problem([("pl", "sg"), ("Wälder", "Wald")], given)
    assert read.cells == ("sg", "du", "pl")
    assert read.paradigms[0].forms == (tuple("Wald"), None, tuple("Wälder"))
    assert "none of the table's columns" in refusal([("nom", "gen"), ("a", "an")], given=given).cause


@pytest.mark.parametrize(
    ("group", "sounds"), [("l r", ("l", "r")), ("[t], [t͡ʃ]", ("t", "t͡ʃ")), ("k g x", ("k", "ɡ", "x"))]
)
def test_compared_sounds(group, sounds):
    assert compared_sounds(problem(["lat", "ɡora"]), [group]) == (sounds,)


@pytest.mark.parametrize(("group", "cause"), [("lr", "is 2 sounds"), ("l l", "needs two sounds"), ("l $", "$")])
def test_bad_comparisons(group, cause):
    with pytest.raises(WugsmithError) as raised:
        compared_sounds(problem(["lat"]), [group])
    assert cause in raised.value.cause


def test_gaps_are_filled_by_each_stem_that_would_differ():
    read = problem([HEADER, ("lat", "ladi"), ("mik", "-"), ("-", "mori")])
    rivals = [[tuple("ladi")], [tuple("miɡ")], [tuple("mor")]]
    filled = filled_table(read, wugsmith.read(DEVOICING), rivals)
    assert filled.header == ["lemma", "sg", "pl", "filled", "undecided"]
    assert filled.rows == [
        ("lat", "lat", "ladi", "", ""),
        ("mik", "mik", "miki or miɡi", "pl", "/mik/ or /miɡ/"),
        ("mori", "mor", "mori", "sg", ""),
    ]


def test_the_stems_that_a_gap_hides_are_found_unless_the_entry_is_the_users():
    grammar, rows = wugsmith.read(DEVOICING + "gol /ɡol/"), [HEADER, ("mik", "-"), ("lat", "ladi")]
    assert filled_table(problem(rows), grammar, [[], []])["pl"] == ["miki or miɡi", "ladi"]
    assert filled_table(problem(rows, given=grammar), grammar, [[], []])["pl"] == ["miki", "ladi"]


def test_a_summary_has_the_rules_and_what_else_differs():
    rival = (
        DEVOICING.replace("/lad/", "/lat/").replace("-i", "-e").replace("devoicing: [-sonorant] -> [-voice]", "e->i")
    )
    assert summary(wugsmith.read(rival), wugsmith.read(DEVOICING)).splitlines() == [
        "e -> i / _ #",
        "affixes: -e",
        "stems: lat /lat/",
    ]


def test_a_mapping_goes_from_lemma_to_cell_to_form():
    found = problem({"boat": {"sg": "lat", "pl": "ladi"}, "horn": {"pl": "roki"}})
    assert found.cells == HEADER
    assert [(row.lemma, row.typed) for row in found.paradigms] == [("boat", ("lat", "ladi")), ("horn", ("", "roki"))]
    assert "not under the names of cells" in refusal({"sg": {0: "lat"}, "pl": {0: "ladi"}}).cause


@pytest.mark.parametrize(("inventory", "count"), [(None, 1), ("letters", 0)])
def test_umlauts_in_the_ipa_are_noted(inventory, count):
    notes = []
    problem([HEADER, ("kylä", "kylät")], notes=notes, inventory=inventory)
    assert sum("centralised" in note for note in notes) == count
