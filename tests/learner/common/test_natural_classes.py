from itertools import combinations

import pytest

import wugsmith
from wugsmith.dsl.printer import Printer
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar
from wugsmith.engine.patterns import Value
from wugsmith.learner.common.generalisation import Context, environment, generalise
from wugsmith.learner.common.natural_classes import NaturalClasses

ENGINE = Engine(Grammar())
CLASSES = NaturalClasses(
    ENGINE, ["p", "t", "k", "b", "d", "f", "s", "m", "n", "ŋ", "l", "ɹ", "i", "a", "u", "ˈi", "ˈa"]
)
SCALE = "inventory custom\n" + "".join(
    f"segment {symbol} [-syllabic, sonority={rank}]\n" for rank, symbol in enumerate("tsnlj")
)


@pytest.mark.parametrize(
    ("segments", "name"),
    [
        ("m n ŋ", "[+nasal]"),
        ("p t k f s", "[-voice]"),
        ("b d", "[+voice, -sonorant]"),
        ("i a u ˈi ˈa", "V"),
        ("i ˈi", "i"),
        ("a", "[a, -stress]"),
        ("u", "u"),
        ("p ˈi", "{p, ˈi}"),
        (" ".join(CLASSES.segments), "[]"),
    ],
)
def test_names(segments, name):
    assert Printer(Grammar()).pattern((CLASSES.describe(segments.split()),)) == name


def test_a_name_matches_just_its_class():
    for pair in combinations(CLASSES.segments, 2):
        members = CLASSES.closure(pair)
        assert set(ENGINE.members(CLASSES.describe(members), CLASSES.segments)) == members >= set(pair)


def test_a_scalar_is_shared_as_a_range():
    classes = NaturalClasses(Engine(wugsmith.read(SCALE)), "tsnlj")
    assert Value("sonority", 1, 3) in classes.shared("sl")
    assert classes.closure("sl") == set("snl")
    assert "sonority" not in [value.feature for value in classes.shared("tj")]


@pytest.mark.parametrize(
    ("words", "edges", "expected"),
    [
        ("fl_ŋ ɹ_ŋ", False, "[C, +approximant] _ ŋ #"),
        ("sl_m sl_n", False, "# sl _ [+nasal, -dorsal]"),
        ("sl_m sl_n", True, "# sl _ [+nasal, -dorsal] #"),
        ("sl_m l_m", True, "l _ m #"),
    ],
)
def test_minimal_generalisation(words, edges, expected):
    one, other = (Context.of(*map(tuple, word.split("_"))) for word in words.split())
    general = generalise(one, other, CLASSES, edges)
    assert " _ ".join(map(Printer(Grammar()).pattern, environment(general, CLASSES))) == expected
    assert generalise(general, other, CLASSES, edges) == general
