from wugsmith.learner.common.examples import read_examples, write_examples
from wugsmith.learner.common.notes import listing, variants


def test_examples_read_back():
    comment = write_examples(["fling", "cling", "sling"], ["bring"], 2)
    assert comment == "fling, cling, …; but bring"
    assert read_examples(comment) == (["fling", "cling", "…"], ["bring"])
    assert write_examples(["fling"], ["bring"], 0) == ""


def test_a_note_names_the_first_few_cases():
    assert listing("Odd", ["a", "b", "c"], 2) == ["Odd:\n  a\n  b\n  and 1 more"]
    assert listing("Odd", []) == []
    assert [variants(["a", "b", "a"]), variants([])] == ["a ~ b", "no form"]
