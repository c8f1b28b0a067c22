import re
from collections import Counter
from random import Random

import pytest

import wugsmith
from wugsmith.dsl.printer import print_grammar
from wugsmith.dsl.reader import read_grammar
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.experiments.corpus import read_corpus
from wugsmith.learner.common.corpus import Pair
from wugsmith.learner.dunbar.derivation import inflect, inflect_often
from wugsmith.learner.dunbar.learner import Learner
from wugsmith.learner.dunbar.learning import learn, missed
from wugsmith.learner.dunbar.options import DL, EL, ML, Basic, Naive
from wugsmith.learner.dunbar.sampling import sampler
from wugsmith.learner.dunbar.writing import grammar_of


def learned(corpus, options):
    """The file's text."""
    return print_grammar(learn(corpus, options, lambda share: None).grammar)


def forms(text, *words, lemmas=None, cells=None):
    return [" ~ ".join(one) for one in Engine(read_grammar(text)).apply(words, lemmas, cells).forms]


def wrong(text, corpus):
    return {pair.lemma for pair in missed(read_grammar(text), corpus.pairs)}


def sampled(text, word, times=4000):
    counts = Counter(form for (form,) in Engine(read_grammar(text), sampler(0)).apply([word] * times).forms)
    return {form: count / times for form, count in counts.items()}


def corpus_of(text, columns="stem form", inventory="english"):
    return read_corpus([dict(zip(columns.split(), row.split(), strict=True)) for row in text.split(";")], inventory)


@pytest.fixture(scope="module")
def ml(corpus):
    return learned(corpus, ML())


@pytest.mark.parametrize("name", ["basic", "ml", "el", "dl"])
def test_learned_files(name, corpus, phonology, file_regression):
    options = {"basic": Basic(), "ml": ML(), "el": EL(phonology=read_grammar(phonology)), "dl": DL(beliefs=False)}[name]
    text = learned(corpus, options)
    assert print_grammar(read_grammar(text)) == text
    assert bool(wrong(text, corpus)) == (name == "basic")
    file_regression.check(text, encoding="utf-8", extension=".rules")


def test_the_basic_learner_cannot_tell_homophones_apart(corpus):
    assert wrong(learned(corpus, Basic()), corpus) & {"hang", "hang.execute"}


def test_the_naive_learner_suffixes_twice(corpus):
    text = learned(corpus, Naive())
    assert len(wrong(text, corpus)) >= 0.9 * len(corpus.pairs)
    assert all(re.search("[td]ə?[td]$", form) for form in forms(text, "kɪs", "pleɪ"))


def test_meant_costs_ml_a_regular_suffix_but_not_el(corpus, ml, phonology):
    el = learned(corpus, EL(phonology=read_grammar(phonology)))
    wugs = "kɹɔf", "blɔt", "ɹul"
    assert forms(el, *wugs) == ["kɹɔft", "blɔtəd", "ɹuld"] != forms(ml, *wugs)


def test_el_sees_through_a_phonology_that_changes_the_stem():
    corpus = corpus_of("weɪt weɪdəd; nid nidəd; pleɪ pleɪd; kɔl kɔld")
    phonology = read_grammar("inventory english\n∅ -> ə / {t, d} + _ d #\nt -> d / V _ ə")
    text = learned(corpus, EL(phonology=phonology))
    assert [rule.name for rule in read_grammar(text).rules] == ["suffix-d", "", ""]
    assert not wrong(text, corpus)


def test_a_seed_fixes_the_file_whatever_the_order_of_the_rows(verbs, corpus):
    text = learned(corpus, ML(epochs=5))
    assert learned(read_corpus(verbs[::-1], "english"), ML(epochs=5)) == text != learned(corpus, ML(epochs=5, seed=1))


def test_steps_and_probes_leave_the_child_as_it_would_have_been(corpus):
    watched, alone = Learner(corpus, DL()), Learner(corpus, DL())
    for trials in (1, 0, 200, 499):
        watched.train(trials)
        watched.probe(times=2), watched.beliefs(), grammar_of(watched)
    alone.train(700)
    assert watched.trials == 700
    assert watched.beliefs() == alone.beliefs()


def test_probes_agree_with_sampling_the_written_file(corpus):
    child = Learner(corpus, ML())
    child.train(4 * child.epoch)
    text = print_grammar(grammar_of(child))
    (ring,) = (pair for pair in corpus.pairs if pair.lemma == "ring")
    assert child.analysis(ring) == (ring.form, ring.form, ())
    for pair in (ring, Pair(tuple("sæŋ"), (), "wug")):
        said = Counter("".join(one.form) for one in child.probe([pair], 4000)[0])
        drawn = sampled(text, "".join(pair.stem))
        assert len(said) > 1 or pair != ring
        assert all(abs(said[form] / 4000 - drawn.get(form, 0)) < 0.04 for form in {*said, *drawn})


def test_the_site_of_a_change_and_the_stress_on_it():
    corpus = corpus_of("bɪgˈɪn bɪgˈæn; sˈɪt sˈæt; ɹˈɪŋ ɹˈæŋ; bɹˈɛstfid bɹˈɛstfɛd; fˈid fˈɛd; ənd ˈɛnd")
    text = learned(corpus, ML(epochs=200))
    assert not wrong(text, corpus)
    assert {"ɪ-to-æ", "i-to-ɛ"} <= {rule.name for rule in read_grammar(text).rules}


def test_doublets_and_cells():
    rows = "dive daɪv daɪvd past; dive daɪv doʊv past; dive daɪv daɪvz 3sg; play pleɪ pleɪd past; play pleɪ pleɪz 3sg"
    corpus = corpus_of(rows, "lemma stem form cell")
    text = learned(corpus, ML(epochs=200))
    for again in (text, learned(corpus, ML(epochs=20, start=read_grammar(text)))):
        assert forms(again, "daɪv", "daɪv", cells=["past", "3sg"]) == ["daɪvd ~ doʊv", "daɪvz"]


def test_spelling_with_spaces_and_prefixes():
    rows = [("mach", "gemacht"), ("lach", "gelacht"), ("hör zu", "gehör zut")]
    corpus = read_corpus(rows, "letters")
    assert not wrong(learned(corpus, ML(epochs=300)), corpus)


def test_hand_edits_take_effect(ml):
    assert forms(ml, "hæŋ", "sɪŋ", "pɪk") == ["hʌŋ ~ hæŋd", "sæŋ", "pɪkt"]
    assert forms(ml.replace("+æ-to-ʌ, ", ""), "hæŋ") == ["hæŋ ~ hæŋd"]
    assert forms(re.sub(r"(zero:.*) @marked", r"\1", ml), "pɪk") == ["pɪk"]
    assert forms(ml.replace("\nlexicon", "\nblock mine\n  ŋ -> n / _ #\nlexicon"), "sɪŋ") == ["sæn"]


STOCHASTIC = """inventory english
lowering: ɪ -> æ @marked @morpholexical=0.8 @exists=0.5
block suffixes @first-match
d: -d
lexicon
sing /sɪŋ/ [+lowering=0.25, -lowering=0.5, -d=0.1]
"""


def test_sampling_follows_the_beliefs():
    lowered = 0.5 * (0.8 * 0.25 + 0.2 * 0.5)
    expected = {"sæŋd": lowered * 0.9, "sæŋ": lowered * 0.1, "sɪŋd": (1 - lowered) * 0.9, "sɪŋ": (1 - lowered) * 0.1}
    assert sampled(STOCHASTIC, "sɪŋ") == pytest.approx(expected, abs=0.02)
    assert sampled(STOCHASTIC, "ɹɪŋ")["ɹæŋd"] == pytest.approx(0.1, abs=0.02)
    assert sampled(STOCHASTIC, "sɪŋ[-d]")["sæŋ"] == pytest.approx(0.1, abs=0.02)


def test_an_edit_of_marked_outweighs_the_belief_beside_it():
    edited = STOCHASTIC.replace(" @marked", "").replace(" @exists=0.5", "")
    assert sampled(edited, "ɹɪŋ") == {"ɹæŋd": 1}
    child = Learner(corpus_of("pleɪ pleɪd"), ML(start=read_grammar(edited)))
    assert ("morpholexical", "lowering", None, 0) in child.beliefs()


def test_apply_sample(cli, tmp_path):
    (tmp_path / "x.rules").write_text(STOCHASTIC, encoding="utf-8")
    first, second = (cli("apply", "x.rules", *["sɪŋ"] * 200, "--sample", "--seed", 3) for _ in range(2))
    assert first == second
    assert set(first.out.split()) == {"sɪŋd", "sæŋd", "sɪŋ", "sæŋ"}


@pytest.mark.parametrize("kind", [ML, DL])
def test_a_file_holds_all_that_it_says(corpus, kind):
    """Read back and written again without training, it is the same file."""
    text = learned(corpus, kind(epochs=6))
    assert "@morpholexical=0." in text
    assert learned(corpus, kind(epochs=0, start=read_grammar(text))) == text


def test_training_further(corpus, phonology):
    early = learned(corpus, EL(epochs=2, phonology=read_grammar(phonology)))
    edited = early.replace("\nblock phonology", "\n  mine: -ən / {z, ʒ} V _ @marked % by hand\nblock phonology")
    later = learned(corpus, EL(start=read_grammar(edited + "  go /goʊ/ =/wɛnt/\ntest go => wɛnt\n")))
    assert wrong(early, corpus) and not wrong(later, corpus)
    assert all(kept in later for kept in ("{z, ʒ} V _", "% by hand", "epenthesis", "=/wɛnt/", "test go => wɛnt"))


def test_training_a_hand_written_grammar_further():
    corpus = corpus_of("dive dˈaɪv dˈaɪvd; dive dˈaɪv dˈoʊv; sing sˈɪŋ sˈæŋ; blick blˈɪk blˈʌk", "lemma stem form")
    text = learned(corpus, ML(epochs=100, start=wugsmith.load("english-past")))
    assert not wrong(text, corpus)
    assert forms(text, "gˈoʊ", "tˈitʃ", "wˈɔk") == ["wˈɛnt", "tˈɔt", "wˈɔkt"]


def test_notes():
    corpus = corpus_of("pleɪ pleɪd 3000000; goʊ wɛnt 0", "stem form frequency")
    assert learn(corpus, Basic(epochs=1), lambda share: None).notes == (
        "The frequencies add up to 3,000,000, and were scaled to 100,000 tokens an epoch.",
        "Too rare to be heard even once: 1 of the words, such as goʊ.",
        "The grammar misses 1 of the 2 pairs, such as goʊ.",
    )


def test_bad_input(corpus, file_regression):
    def given(text):
        return read_grammar(f"inventory english\n{text}", "x.rules")

    def heard(*frequencies):
        return type(corpus)(tuple(corpus.pairs[0]._replace(frequency=one, place=None) for one in frequencies), ())

    messages = []
    for call in [
        lambda: ML(inclusion_rate=1.5),
        lambda: DL(existence_force=float("nan")),
        lambda: ML(epochs=-1),
        lambda: Basic(tokens=0),
        lambda: Basic(site="middle"),
        lambda: EL(),
        lambda: Learner(heard(1, -2), ML()),
        lambda: Learner(heard(0), ML()),
        lambda: Learner(corpus, EL(phonology=given("-d"))),
        lambda: Learner(corpus, ML(start=given("block all @best\n-d"))),
        lambda: Learner(corpus, ML(start=given("gə-"))),
        lambda: Learner(corpus, ML(start=given("block past @cell=past\n-d"))),
    ]:
        with pytest.raises(WugsmithError) as raised:
            call()
        messages.append(f"{raised.value}\n")
    file_regression.check("\n".join(messages), encoding="utf-8")


@pytest.mark.parametrize("trials", [0, 20, 300])
def test_repeated_answers_are_those_of_deriving_each_afresh(corpus, trials):
    child = Learner(corpus, DL())
    child.train(trials)
    values, morphology, one, other = child.snapshot(), child.morphology_of(None), Random(1), Random(1)
    for lexeme in child.lexemes:
        afresh = [inflect(morphology, lexeme, lambda belief: one.random() < values[belief])[0] for _ in range(20)]
        runs = inflect_often(morphology, lexeme, values, other.random, 20)
        assert [inflection for inflection, length in runs for _ in range(length)] == afresh
