"""UniMorph 4's bracketed tags."""

import pytest

from wugsmith.engine.grammar import Scope
from wugsmith.engine.tags import ordered_tags, serves, split_tags, tags


def test_a_nested_tag_is_kept_whole():
    assert split_tags("N; NOM(DEF;PL);PSS(1,SG)") == ["N", "NOM(DEF;PL)", "PSS(1,SG)"]
    assert ordered_tags("N;NOM(DEF;PL)") == ["N", "DEF", "PL", "NOM", "NOM(DEF)", "NOM(PL)"]


def test_order_and_separators_do_not_make_another_cell():
    assert tags("V;ARG(1;SG)") == tags("ARG(SG, 1);V")
    assert tags("V;NOM(1,SG);ACC(3,PL)") != tags("V;NOM(1,PL);ACC(3,SG)")


@pytest.mark.parametrize(
    ("condition", "cell", "served"),
    [
        ("PL", "N;NOM(DEF;PL)", True),
        ("NOM", "N;NOM(DEF;PL)", True),
        ("NOM(PL)", "N;NOM(DEF;PL)", True),
        ("NOM(PL;DEF)", "N;NOM(DEF;PL)", True),
        ("N;!PL", "N;NOM(DEF;PL)", False),
        ("NOM(PL)", "V;NOM(1,SG);ACC(3,PL)", False),
        ("!NOM(1,PL)", "V;NOM(1,SG);ACC(3,PL)", True),
        ("!NOM(1,SG)", "V;NOM(1,SG);ACC(3,PL)", False),
        ("PL", "N;SG;PSS(2,PL)", False),
        ("PL", "N;ACC(SG;PSS(2,PL))", False),
        ("PSS(PL)", "N;ACC(SG;PSS(2,PL))", True),
    ],
)
def test_each_part_is_usable(condition, cell, served):
    assert serves(Scope(tags=(condition,)), cell) == served
