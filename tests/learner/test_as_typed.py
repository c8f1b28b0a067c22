"""A learned file spells words as the data does, and says where it came from whatever the file's name."""

import os
from pathlib import Path

import pytest

import wugsmith

# Two regular pairs and a suppletive one.
STYLES = {
    "tone": [("pan⁵¹", "pan⁵¹tə³"), ("miŋ³⁵", "miŋ³⁵tə³"), ("kol⁵⁵", "sur²¹")],
    "stress": [("ˈplan", "ˈplanə"), ("aˈmik", "aˈmikə"), ("ˈkol", "ˈstur")],
    "dots": [("pa.ta", "pa.ta.ni"), ("mi.ko", "mi.ko.ni"), ("le.do", "sur.bu")],
    "boundaries": [("un+pat", "un+pat+ə"), ("mik", "mik+ə"), ("re+kol", "s+ur")],
    "ties": [("t͡ʃan", "t͡ʃanə"), ("t͜sik", "t͜sikə"), ("t͜ʃol", "d͡ʒur")],
    "spaces": [("tʃ a n", "tʃ a n ə"), ("m i k", "m i k ə"), ("k o l", "s u r")],
}


def learn(rows, learner="compact", **options):
    return wugsmith.read(wugsmith.write(wugsmith.learn(rows, learner, inventory="ipa", **options)))


@pytest.mark.parametrize("style", STYLES)
def test_entries_are_as_typed(style):
    rows = STYLES[style]
    grammar = learn(rows)
    assert {(entry.lemma, entry.stem) for entry in grammar.entries} == {(stem, stem) for stem, _ in rows}
    assert [listed.form for entry in grammar.entries for listed in entry.listed] == [rows[2][1]]


@pytest.mark.parametrize("style", STYLES)
def test_derived_forms_are_as_typed(style):
    rows = STYLES[style]
    assert wugsmith.apply(learn(rows), [stem for stem, _ in rows]) == [form.replace("+", "") for _, form in rows]


@pytest.mark.parametrize("style", STYLES)
def test_dunbars_entries_are_as_typed(style):
    rows = STYLES[style]
    stem = rows[0][0]
    grammar = learn([*rows, (stem, stem)], "dunbar-ml")  # a doublet needs a mark
    assert (stem, stem) in {(entry.lemma, entry.stem) for entry in grammar.entries}


@pytest.mark.parametrize("learner", ["compact", "albright-hayes", "dunbar-basic"])
def test_dots_fall_where_the_data_has_them(learner):
    rows = [("a.pat", "a.pa.ta"), ("o.kapl", "o.ka.pla"), ("i.mant", "i.man.ta"), ("u.siŋ", "u.siŋ.a")]
    grammar = learn(rows, learner)
    assert wugsmith.apply(grammar, [stem for stem, _ in rows]) == [form for _, form in rows]


def test_a_stem_typed_in_two_ways_is_one_word():
    grammar = learn([("ˈpan", "ˈpanə", "a"), ("pˈan", "pˈani", "b"), ("ˈmik", "ˈmikə", "a"), ("ˈmik", "ˈmiki", "b")])
    assert len(grammar.entries) == 2


@pytest.mark.parametrize("name, shown", [(b"caf\xe9.tsv", r"$'caf\xe9.tsv'"), (b"a\nb's.tsv", r"$'a\x0ab\x27s.tsv'")])
def test_a_file_name_that_is_no_line_of_text(cli, name, shown):
    Path(os.fsdecode(name)).write_text("stem\tform\npa\tpat\nki\tkit\n")
    assert cli("learn", os.fsdecode(name), "-o", "out.rules").code == 0
    assert f"wugsmith learn {shown} --learner" in Path("out.rules").read_text(encoding="utf-8")
    assert wugsmith.apply("out.rules", "mu") == "mut"


@pytest.mark.parametrize("learner", ["compact", "albright-hayes", "dunbar-ml"])
def test_a_script_of_thousands_of_letters(learner):
    stems = [chr(0x5000 + n) + chr(0x6000 + n * 7 % 900) for n in range(1200)]
    grammar = wugsmith.learn([(stem, f"{stem}们") for stem in stems], learner)
    assert wugsmith.apply(grammar, "朋友") == "朋友们"
    assert "segment" not in wugsmith.write(grammar)


def test_each_part_of_a_nested_tag_is_usable():
    ends = {"N;NOM(INDF;PL)": "er", "N;NOM(DEF;PL)": "er", "N;NOM(DEF;SG)": "on", "N;GEN(DEF;PL)": "er"}
    rows = [(stem, stem + end, cell) for stem in ("bil", "hat", "kop") for cell, end in ends.items()]
    grammar = wugsmith.learn(rows)
    assert {rule.scope.tags for rule in grammar.rules} <= {("PL",), ("SG",), ()}
    assert wugsmith.apply(grammar, "mus", cell="N;GEN(PL;DEF)") == "muser"
