import pickle
import weakref
from copy import deepcopy
from dataclasses import FrozenInstanceError, field, replace

import pytest

from wugsmith.engine.frozen import frozen, frozen_with_keywords
from wugsmith.engine.grammar import Associate, Comment, Lexicon, Phrases
from wugsmith.engine.patterns import Class, Repeat, Segment


def test_a_class_is_built_as_a_dataclass_is():
    @frozen_with_keywords
    class Line:
        number: int = field(default=0, compare=False, repr=False)

    @frozen
    class Word(Line):
        text: str
        stress: int = 1

    first, second = Word("ta", number=3), Word("ta", 1)
    assert (first.number, second.number, Line().number) == (3, 0, 0)
    assert first == second != replace(first, stress=2)
    assert hash(first) == hash(second)
    assert repr(first).endswith("Word(text='ta', stress=1)")
    with pytest.raises(TypeError):
        Word("ta", 1, 3)


def test_only_things_of_one_kind_are_equal():
    assert Segment("C") != Class("C")
    assert Phrases() != Lexicon()
    assert len({Associate(), Associate(), Phrases(), Phrases(gap=True)}) == 2


def test_nothing_can_be_changed():
    with pytest.raises(FrozenInstanceError):
        Segment("a").text = "b"
    with pytest.raises(FrozenInstanceError):
        del Segment("a").text


@pytest.mark.parametrize("thing", [Repeat((Segment("a"),), 1), Associate(), Phrases(comment="x"), Comment("a")])
def test_pickling_keeps_every_field(thing):
    assert pickle.loads(pickle.dumps(thing)) == thing


def test_equal_elements_are_one_object_however_they_are_made():
    star = Repeat((Segment("a"),))
    others = [Repeat((Segment("a"),), 0, None), Repeat(most=None, pattern=(Segment(text="a"),)), deepcopy(star)]
    others += [replace(Repeat((Segment("a"),), 1), least=0), pickle.loads(pickle.dumps(star))]
    assert all(other is star for other in others)
    assert star != Repeat((Class("a"),))


@pytest.mark.parametrize("values, named", [((), {}), (("a", "b"), {}), (("a",), {"text": "a"}), (("a",), {"x": 1})])
def test_an_element_needs_just_its_fields(values, named):
    with pytest.raises(TypeError):
        Segment(*values, **named)


def test_an_element_that_nothing_holds_is_forgotten():
    reference = weakref.ref(Segment("held by nothing"))
    assert reference() is None
