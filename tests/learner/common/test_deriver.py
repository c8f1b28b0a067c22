import wugsmith
from wugsmith.engine.grammar import Entry, Mark
from wugsmith.learner.common.corpus import Pair
from wugsmith.learner.common.deriver import UNDERIVED, Deriver, nearest

DERIVER = Deriver(wugsmith.read("inventory ipa\nablaut: i -> a @marked\n-t\n").statements)
PLAIN, MARKED = Entry("pin", "pin"), Entry("pin", "pin", (Mark("ablaut"),))


def test_entries_with_one_lemma_are_kept_apart():
    assert DERIVER.texts([(PLAIN, None), (MARKED, None)]) == [("pint",), ("pant",)]


def test_a_record_tells_the_same_words_right():
    pair = Pair(tuple("pin"), tuple("pant"), "pin")
    words = [(PLAIN, pair), (MARKED, pair)]
    record, right = DERIVER.record(words)
    assert right == DERIVER.right(words) == [False, True]
    assert record.events.position.tolist() == [0, 1, 1]


def test_the_nearest_variant_counts():
    assert nearest([tuple("go"), tuple("pint")], tuple("pant")) == 1
    assert nearest([], tuple("pant")) == UNDERIVED
