import pytest

from wugsmith import WugsmithError
from wugsmith.experiments.corpus import read_corpus
from wugsmith.experiments.simulation.responses import Response, classify, guess_weak, pattern
from wugsmith.experiments.simulation.watching import Study, watch
from wugsmith.learner.common.corpus import Pair
from wugsmith.learner.dunbar.learner import Learner
from wugsmith.learner.dunbar.options import ML
from wugsmith.learner.dunbar.phonology import Prediction
from wugsmith.learner.dunbar.signals import split_suffix


def analysed(stem, form):
    return Prediction(tuple(form), *split_suffix(tuple(stem), tuple(form), 3))


@pytest.mark.parametrize(
    "base, suffix, response",
    [
        ("ræŋ", "", Response.CORRECT),
        ("ræŋ", None, Response.CORRECT),  # a listener can't hear that the null suffix is missing
        ("rɪŋ", "", Response.UNMARKED),
        ("rɪŋ", None, Response.UNMARKED),
        ("rɪŋ", "d", Response.REGULARISED),
        ("ræŋ", "d", Response.DOUBLY_MARKED),
        ("rʌŋ", "", Response.OTHER),
        ("rʌŋ", "d", Response.OTHER),
        ("rɪŋ", "n", Response.OTHER),
    ],
)
def test_kinds_of_answer(base, suffix, response):
    said = Prediction(tuple(base + (suffix or "")), tuple(base), None if suffix is None else tuple(suffix))
    assert classify(said, tuple("rɪŋ"), analysed("rɪŋ", "ræŋ"), {tuple("ræŋ")}, {("d",), ("t",)}) == response


def test_weak_words_are_told_by_the_usual_suffix_after_their_ending():
    weak = "bæn bænd, plæn plænd, wɔk wɔkt, wɑnt wɑntəd"
    strong = "bɝn bɝnt, hɪt hɪt, kʌt kʌt, sɪŋ sæŋ, min mɛnt"
    words = [text.split() for text in f"{weak}, {strong}".split(",")]
    pairs = [Pair(tuple(stem), tuple(form), stem) for stem, form in words]
    assert guess_weak(pairs, [analysed(*word) for word in words]) == [True] * 4 + [False] * 5


@pytest.mark.parametrize(
    "stem, form, name",
    [("kip", "kɛpt", "i>ɛ -t"), ("hɪt", "hɪt", "-∅"), ("sɪŋ", "sæŋ", "ɪ>æ -∅"), ("atak", "otuk", "a>o a>u -∅")],
)
def test_patterns(stem, form, name):
    assert pattern(tuple(stem), analysed(stem, form)) == name


def test_schedules():
    corpus = read_corpus([("pa", "pad")])
    assert Study(corpus, checkpoints=4).schedule(10_000) == [10, 100, 1000, 10_000]
    assert Study(corpus, every=40, at=(0, 50, 999)).schedule(100) == [0, 40, 50, 80, 100]
    assert Study(corpus, checkpoints=1).schedule(7) == Study(corpus).schedule(7) == [7]
    assert Study(corpus).schedule(0) == [0]
    with pytest.raises(WugsmithError, match="1,000,000 checkpoints are too many"):
        Study(corpus, every=1).schedule(1_000_000)


def test_a_row_a_token_and_doublets():
    corpus = read_corpus([("dajv", "dov"), ("dajv", "dajvd"), *[("lʌv", "lʌvd")] * 3])
    record = watch(Learner(corpus, ML()), Study(corpus, probes=7), [0, 500])
    assert [(item.form, item.frequency, item.kind) for item in record.items] == [
        ("dov", 1, "strong"),
        ("dajvd", 1, "weak"),
        ("lʌvd", 3, "weak"),
    ]
    assert record.counts.tolist() == [[[0, 7, 0, 0, 0]] * 3, [[7, 0, 0, 0, 0]] * 3]
    assert record.mistakes == [["dajv", "dajv", "lʌv"], [None] * 3]
