import pytest

from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar
from wugsmith.learner.common.changes import Gap, Position, Target


@pytest.mark.parametrize(
    "target, places",
    [
        (Target(("a",), Position.INSIDE), [(0, 1, 6), (2, 3, 6), (5, 6, 6)]),
        (Target(("a",), Position.START), [(0, 1, 6)]),
        (Target((), Position.END), [(6, 6, 6)]),
        (Target(("t",), Position.END), []),
        (Target(("a",), Position.INSIDE, Gap.ANYTHING, ("a",)), [(0, 1, 5), (2, 3, 5)]),
        (Target(("a",), Position.INSIDE, Gap.CONSONANTS, ("a",)), [(2, 3, 5)]),
        (Target(("a",), Position.INSIDE, Gap.ANYTHING, ("o",)), []),
    ],
)
def test_the_places_of_a_target(target, places):
    assert list(target.places(tuple("apanta"), Engine(Grammar()).inventory)) == places
