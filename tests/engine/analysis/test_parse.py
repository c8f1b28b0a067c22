import pytest

import wugsmith
from wugsmith.engine.analysis.parsing.parser import Parser
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Entry, Grammar
from wugsmith.engine.grammar import Test as TestLine

UNGUESSED = ("mende", "palestinian-cycle", "latin-to-spanish")  # see test_prosody.py; the last has a spelling
SMALL = [name for name in wugsmith.bundled()["name"] if name not in ("english-past", "english-verbs", *UNGUESSED)]


def stems(text, form, **options):
    found = wugsmith.parse(wugsmith.read(text), form, top=None, **options)
    return {row["stem"] + (row["marks"] or "") for row in found if row["stem"]}


def test_entries_cells_homophones_and_listed_forms():
    assert wugsmith.parse("russian", "porok").rows == [
        ["porok", "threshold", "poroɡ", None, "nominative"],
        ["porok", "vice", "porok", None, "nominative"],
    ]
    assert wugsmith.parse("english-past", ["wˈɛnt", "sæŋ", "[d ˈoʊ v]"])["lemma"] == ["go", "sing", "dive"]


@pytest.mark.parametrize(
    ("text", "form", "expected"),
    [
        ("[-sonorant] -> [-voice] / _ #", "rat", {"rat", "rad"}),
        ("[-sonorant] -> [-voice] / _ #", "rad", set()),
        ("[-sonorant] -> [-voice] / _ #", "rafʲ", {"rafʲ", "ravʲ"}),
        ("-d\n∅ -> ə / t + _ d", "atəd", {"at", "atə"}),
        ("class X = {n, l}\nX -> t / _ #", "at", {"at", "an", "al"}),
        ("{k, [+nasal]} -> t / _ #\nlexicon\nma /ma/", "at", {"at", "ak", "am"}),
        ("ɡə-\n-t", "ɡəmaxt", {"max"}),
        ("-a\n{e, o} -> ∅ / _ + a", "ta", {"t", "te", "to"}),
        ("C=1 r -> r $1", "arta", {"arta", "atra"}),
        ("([]*)=1 -> $1 $1 / # _ #", "bukubuku", {"buku"}),
        ("C=1 $1 -> $1", "ata", {"ata", "atta"}),
        ("V -> [-long] / _ #", "ta", {"ta", "taː"}),
        ("a -> e", "tˈeke", {"tˈeke", "tˈake", "tˈeka", "tˈaka"}),
        ("a n -> [+nasal] ∅", "tã", {"tã", "tan"}),
        ("{a i, a u} -> {e, o}", "to", {"to", "tau"}),
        ("i -> u / u _ @tier=V @ltr", "kutunu", {"kutunu", "kutinu", "kutuni", "kutini"}),
        ("t -> ∅ / _ # @optional", "ka", {"ka", "kat"}),
        ("r: a -> e @marked", "te", {"te", "ta[+r]"}),
        ("block @best\n-d @confidence=0.5\ni -> a @confidence=0.9", "sad", {"sa", "sid"}),
        ("inventory letters\ny -> i / C _ #\n-ed", "tried", {"try", "tri"}),
    ],
)
def test_possible_stems(text, form, expected):
    assert stems(text, form) == expected


def test_the_bound_on_marks():
    text = "p: a -> e @marked\nq: e -> i @marked\nr: i -> u @marked"
    assert stems(text, "tu") == {"tu", "ti[+r]", "te[+q, +r]"}
    assert "ta[+p, +q, +r]" in stems(text, "tu", marks=3)


@pytest.mark.parametrize("name", SMALL)
def test_a_forgotten_entry_is_found_again_and_every_answer_derives_the_form(name):
    grammar = wugsmith.load(name)
    entry = next(entry for entry in grammar.entries[::-1] if all(mark.plus for mark in entry.marks))
    rest = Grammar(tuple(one for one in grammar.statements if one is not entry and not isinstance(one, TestLine)))
    cell = grammar.cells[-1] if grammar.cells else None
    form = wugsmith.apply(grammar, lemma=entry.lemma, cell=cell)[0]
    rows = [row for row in wugsmith.parse(rest, form, cell=cell, guess=True, top=None) if not row["lemma"]]
    engine = Engine.of(rest)
    assert engine.split([entry.stem])[0] in engine.split([row["stem"] for row in rows])
    outputs = [wugsmith.apply(rest, row["stem"] + (row["marks"] or "[]"), cell=row["cell"]) for row in rows]
    assert set(engine.split(outputs)) == set(engine.split([form]))


def test_a_large_lexicon_is_searched_where_it_is_likest():
    entries = [Entry(a + b + c, f"{a}a{b}i{c}") for a in "ptkmns" for b in "ptkmns" for c in "ptkmns"]
    grammar = Grammar((*wugsmith.read("-u\nlexicon\ngo /ɡo/ =/wɛnt/").statements, *entries))
    found, complete = Parser(grammar).entries(Engine.of(grammar).split(["samiku", "wɛnt"]), most=30)
    assert not complete and [[one.entry.lemma for one in own] for own in found] == [["smk"], ["go"]]


def test_the_command(cli, tmp_path, file_regression):
    (tmp_path / "forms.txt").write_text("lut\nnuʃ\nlod\n", encoding="utf-8")
    runs = [
        cli("parse", "english-plural", "ɡˈis", "wˈʌɡz", "--top", "3"),
        cli("parse", "polish", "-i", "forms.txt"),
        cli("parse", "polish", "l7t"),
        cli("parse", "polish", "lut", "--cell", "dual"),
    ]
    assert [run.code for run in runs] == [0, 1, 1, 1]
    file_regression.check("\n".join(run.out + run.err for run in runs), encoding="utf-8")
