"""The versions of a grammar share work, and none may see what was true only of another."""

import gc
import weakref

import pytest

import wugsmith
from wugsmith.dsl.reader import read_leniently
from wugsmith.engine.derivation import Engine

TIE = "t -> [+continuant]"
TABLE = "segment,syllabic,continuant,other\nt,-,-,0\ns,-,+,+\nz,-,+,-\na,+,+,0\n"


@pytest.mark.parametrize(
    ("word", "versions"),
    [
        ("pata", {"t -> d": "pada", "t -> s": "pasa", "a -> e\nt -> s": "pese"}),
        ("pata", {"class X = {p}\nX -> k": "kata", "class X = {t}\nX -> k": "paka"}),
        (
            "atsa",
            {"%\nts -> s": "asa", "segment ts\nts -> ʃ": "aʃa", "%\nt -> d": "adsa", "segment ts\nt -> d": "atsa"},
        ),
        ("apla", {"syllables (C)V(C)\np -> b / _ .": "abla", "syllables (C)(C)V(C)\np -> b / _ .": "apla"}),
        ("pa", {"block\na -> e\ne -> i": "pi", "block @first-match\na -> e\ne -> i": "pe"}),
        ("ti", {"t -> s / _ i": "si", "t -> s / _ i @derived": "ti"}),
    ],
)
def test_each_version_has_its_own_meaning(word, versions):
    for text, form in [*versions.items()] * 2:
        assert wugsmith.apply(wugsmith.read(text), word) == form


@pytest.mark.parametrize("above", ["", "% a new line\n"])
def test_a_rule_that_is_left_alone_is_compiled_once(above):
    grammars = [wugsmith.read("a -> e\nt -> d"), wugsmith.read(f"{above}a -> e\nt -> s")]
    (kept, edited), (again, new) = ([Engine.of(one).compiled(rule) for rule in one.rules] for one in grammars)
    assert again.branches is kept.branches
    assert new.branches is not edited.branches


def test_a_fault_names_the_line_that_its_rule_is_on_now(tmp_path):
    (tmp_path / "f.csv").write_text(TABLE)
    for blanks in (1, 3, 1):
        grammar, _ = read_leniently('inventory "f.csv"' + "\n" * blanks + TIE, str(tmp_path / "g.rules"))
        fault = Engine.of(grammar).apply(["ta"]).faults[0]
        assert fault.place.line == blanks + 1
        assert f"on line {blanks + 1}," in fault.cause


def test_two_lines_that_read_alike_each_name_their_own_fault(tmp_path):
    (tmp_path / "f.csv").write_text(TABLE)
    grammar, _ = read_leniently(f'inventory "f.csv"\n{TIE}\nz -> t\n{TIE}', str(tmp_path / "g.rules"))
    faults = Engine.of(grammar).apply(["ta", "za", "sa"]).faults
    assert {word: fault.place.line for word, fault in faults.items()} == {0: 2, 1: 4}


def test_an_edit_to_the_feature_table_is_seen(tmp_path):
    (tmp_path / "g.rules").write_text(f'inventory "f.csv"\n{TIE}')
    for other, form in (("+", "sa"), ("-", "za")):
        (tmp_path / "f.csv").write_text(TABLE.replace("t,-,-,0", f"t,-,-,{other}"))
        assert wugsmith.apply(wugsmith.load(tmp_path / "g.rules"), "ta") == form


@pytest.mark.parametrize(
    ("rule", "needed"),
    [
        ("σ -> ∅ / _ #", "syllables CV"),
        ("class stops = {p}\nstop -> t", "test /stop/ => t"),
        ("a -> e / _ $)", "syllables CV\nfeet iamb"),
    ],
)
def test_a_rule_is_refused_once_the_line_that_it_needs_is_gone(rule, needed):
    assert not read_leniently(f"{needed}\n{rule}")[1]
    assert read_leniently(rule)[1]


def test_an_old_version_is_let_go():
    def inventory_of(count):
        grammar = wugsmith.read(f"class X = {{{'p, ' * count}t}}\nX -> [+voice]")
        assert wugsmith.apply(grammar, "ta") == "da"
        return weakref.ref(Engine.of(grammar).inventory)

    first, *_, last = map(inventory_of, range(1, 25))
    gc.collect()
    assert first() is None
    assert last() is not None


def test_a_word_alone_has_only_its_own_rules_compiled():
    grammar = wugsmith.read("k -> x\np -> f / _ C0 i\na -> e / # C _\ne -> i / _ t\nt -> d / _ #")
    engine, tried = Engine(grammar), []
    engine.compiled = lambda rule: tried.append(grammar.position(rule)) or engine.compiler.compiled(rule)
    assert (engine.apply(["pata"]).lines, tried) == (["pita"], [2, 3])
