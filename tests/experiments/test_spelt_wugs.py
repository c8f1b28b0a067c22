"""Wug tests and ratings in a spelling. Each is held to the same grammar in segments."""

import pytest

import wugsmith

READING = "block reading @from-spelling\n  {c, ch, ñ} -> {k, ʃ, ɲ}\n"
WRITING = "block writing @to-spelling\n  {k, ʃ, ɲ, ð} -> {c, ch, ñ, d}\n"
RULES = """\
cells SG PL
block plural @first-match @cell=PL
  en: -en @marked
  -a
block sounds
  spirants: d -> ð / V _ V
  devoicing: {b, d} -> {p, t} / _ #
"""
STEMS = ["kad", "ʃad", "lad", "mod", "pot", "ʃot", "kob", "lup", "ɲap", "tik"]
EN_STEMS = ["kil", "ʃil", "mil", "pel", "tin"]
TO_LETTERS = str.maketrans({"k": "c", "ʃ": "ch", "ɲ": "ñ", "ð": "d"})


def spelt(text):
    return text.translate(TO_LETTERS)


def grammar(reads=True, writes=True, rules=RULES):
    typed = spelt if reads else str
    entries = [f"  {spelt(stem)} /{typed(stem)}/" for stem in STEMS]
    entries += [f"  {spelt(stem)} /{typed(stem)}/ [+en]" for stem in EN_STEMS]
    parts = [READING if reads else "", rules, WRITING if writes else "", "lexicon\n", "\n".join(entries)]
    return wugsmith.read("".join(parts))


PLAIN, SPELT = grammar(reads=False, writes=False), grammar()


@pytest.mark.parametrize("scorer", ["cues", "analogy", "nsfc"])
@pytest.mark.parametrize(("reads", "writes"), [(True, True), (True, False), (False, True)])
def test_a_spelling_changes_no_score(scorer, reads, writes):
    typed, written = spelt if reads else str, spelt if writes else str
    stems, forms = ["ʃid", "ʃid", "ʃid", "ɲil"], ["ʃiða", "ʃiðen", "ʃuðeɲ", "ɲilen"]
    ask = {"cell": "PL", "scorer": scorer, "explain": True}
    expected = wugsmith.wug(PLAIN, {"stem": stems, "form": forms}, **ask)
    table = {"stem": list(map(typed, stems)), "form": list(map(written, forms))}
    got = wugsmith.wug(grammar(reads, writes), table, **ask)
    assert [item.candidate.form for item in got.items] == [item.candidate.form for item in expected.items]
    assert got["score"] == pytest.approx(expected["score"])
    assert (got["support"], got["rule"]) == (expected["support"], expected["rule"])


def test_candidates_are_spelt_and_keep_their_capitals():
    assert wugsmith.wug(SPELT, ["Chid", "ÑIL"], cell="PL", top=1)["form"] == ["Chida", "ÑILA"]


def test_candidates_that_are_spelt_alike_are_one():
    rules = "block sounds\n  spirants: d -> ð @marked\n"
    test = wugsmith.wug(wugsmith.read(READING + rules + WRITING), "cada", scorer="nsfc")
    assert (test["form"], test["score"]) == (["cada"], [1])


def test_a_spelling_rule_may_be_marked():
    test = wugsmith.wug(wugsmith.read("block writing @to-spelling\n  greek: k -> ch @marked\n  k -> c\n"), "ka")
    assert sorted(test["form"]) == ["ca", "cha"]


def test_a_wug_goes_through_every_stage_and_only_the_last_spelling():
    text = "macron length\nt -> d\nblock old @to-spelling\n  d -> dh\nstage Old\nd -> z\nlexicon\n  x /di/ @stage=Old\n"
    assert wugsmith.wug(wugsmith.read(text), "tā")["form"] == ["zā"]


def test_a_spelt_surface_form_hides_several_stems():
    expected = wugsmith.wug(PLAIN, "ʃit", from_cell="SG", cell="PL")
    got = wugsmith.wug(SPELT, "Chit", from_cell="SG", cell="PL")
    assert {"Chida", "Chita"} <= set(got["form"])
    assert got["form"] == [spelt(form).capitalize() for form in expected["form"]]
    assert got["score"] == pytest.approx(expected["score"])


def test_an_allophone_is_heard_behind_its_letter():
    assert wugsmith.wug(SPELT, "chida", from_cell="PL", cell="SG", top=1)["form"] == ["chit"]


def test_stimuli_are_spelt():
    other = grammar(rules=RULES.replace("  -a\n", "  -o\n"))
    design = wugsmith.design(SPELT, 15, against=other, cell="PL")
    assert len(design) == 15 and not set("kʃɲð") & set("".join(design["stem"] + design["output"]))
    assert design["output"] == [stem + "a" for stem in design["stem"]]
    chosen = wugsmith.design(SPELT, 1, against=other, among=["Chod", "ñic"], avoid=["ñic"], cell="PL")
    assert chosen["output"] == ["Choda"]


@pytest.mark.parametrize("column", ["stem", "form"])
def test_an_unread_letter_spoils_only_its_row(column):
    table = {"stem": ["chid", "chid"], "form": ["chida", "chida"]} | {column: ["chid", "chжd"]}
    test = wugsmith.wug(SPELT, table, cell="PL", strict=False)
    (fault,) = test.faults
    assert "no spelling rule reads the letter" in fault.cause and fault.place and fault.hint
    assert test["score"][0] is not None and test["score"][1] is None


def test_ratings_in_a_spelling():
    stems, forms = ["ʃid", "ʃid", "ɲil", "ɲil", "kut", "kut"], ["ʃiða", "ʃiðen", "ɲila", "ɲilen", "kuta", "kuten"]
    ratings = {"rating": [6, 3, 4, 6, 7, 1]}
    expected = wugsmith.evaluate({"g": PLAIN}, {"stem": stems, "form": forms} | ratings, cell="PL")
    table = {"stem": list(map(spelt, stems)), "form": list(map(spelt, forms))} | ratings
    assert str(wugsmith.evaluate({"g": SPELT}, table, cell="PL")) == str(expected)


def test_typed_responses_are_tallied_whatever_their_capitals():
    responses = ["chida", "Chida", "CHIDEN", "ñilen", "Ñilen", "ñila"]
    table = {"participant": list("abcabc"), "stem": ["chid"] * 3 + ["ñil"] * 3, "response": responses}
    result = wugsmith.evaluate(SPELT, table, cell="PL")
    assert not result.faults and any("into 4 forms" in note for note in result.notes)


def test_a_sound_that_only_the_spelling_names_can_be_heard():
    plurals = wugsmith.read("cells SG PL\n-s @cell=PL\nblock writing @to-spelling\n  ʃ -> sh\n")
    test = wugsmith.wug(plurals, "Shap", from_cell="SG", cell="PL")
    assert (test["form"], test["underlying"]) == (["Shaps"], ["ʃap, shap"])
