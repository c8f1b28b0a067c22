"""On random languages, the learner's quick counts are the engine's, and its rules are those of the slow algorithm."""

import random
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wugsmith
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar
from wugsmith.experiments.corpus import read_corpus
from wugsmith.learner.albright_hayes.islands import Tally
from wugsmith.learner.common.generalisation import Context, generalise
from wugsmith.learner.common.index import Index, rows_of
from wugsmith.learner.common.lattice import Lattice
from wugsmith.learner.common.natural_classes import NaturalClasses

EXAMPLES = 15
SEGMENTS = ["p", "t", "d", "n", "s", "a", "i", "ˈa", "ˈi"]
CLASSES = NaturalClasses(Engine(Grammar()), SEGMENTS)
stretches = st.lists(st.sampled_from(SEGMENTS), max_size=3).map(tuple)
microrules = st.lists(st.builds(Context.of, stretches, stretches), min_size=1, max_size=7)
CHANGES = [
    lambda stem: stem + " d",
    lambda stem: stem + " t",
    lambda stem: stem + " i d",
    lambda stem: stem,
    lambda stem: "n i " + stem,
    lambda stem: "n i " + stem + " t",
    lambda stem: stem.replace("i", "a", 1),
    lambda stem: stem.replace("t", "t s", 1),
    lambda stem: stem.replace("ˈ", "") + " ˈa s",
    lambda stem: stem.rpartition(" ")[0] or stem,
]
stems = st.lists(st.sampled_from(SEGMENTS), min_size=1, max_size=5).map(" ".join)
forwards = st.builds(lambda stem, change: (stem, change(stem)), stems, st.sampled_from(CHANGES))
languages = st.builds(
    lambda pairs, backwards: [pair[::-1] if backwards else pair for pair in pairs],
    st.lists(forwards, min_size=1, max_size=14),
    st.booleans(),
)
options = st.fixed_dictionaries(
    {"doppelgangers": st.booleans(), "illicit": st.sampled_from([None, ["td", "pd#", "dd", "dt"]])}
)


def learn(pairs, learner="albright-hayes", **more):
    grammar = wugsmith.learn(pairs, learner, inventory="ipa", tell=lambda note: None, **more)
    return wugsmith.read(wugsmith.write(grammar))


def join(one, other):
    return generalise(one, other, CLASSES, edges=True)


@given(microrules)
def test_the_lattice_is_the_closure_of_pairwise_generalisation(contexts):
    expected = {join(*pair) for pair in combinations(contexts, 2)}
    while more := {join(one, other) for one in expected for other in contexts} - expected:
        expected |= more
    found = list(Lattice(CLASSES).generalisations([(context, 0) for context in contexts]))
    assert len(found) == len(expected) and set(found) == expected


@given(microrules, st.data())
def test_a_doppelganger_meets_the_later_microrules_of_its_new_change(contexts, data):
    heard = [(context, data.draw(st.integers(0, 1))) for context in contexts]
    expected = set()
    for number, (context, change) in enumerate(heard):
        if kin := [earlier for earlier, its in heard[:number] if its == change]:
            expected |= {join(context, other) for other in [*kin, *expected]}
    assert set(Lattice(CLASSES).generalisations(heard)) == expected


@given(microrules, microrules)
def test_every_generalisation_that_covers_a_site_is_kept_in_its_order(contexts, sites):
    lattice, covered, heard = Lattice(CLASSES), Index(sites).covered, [(context, 0) for context in contexts]
    every, kept = lattice.generalisations(heard), lattice.generalisations(heard, sites)
    assert list(filter(covered, kept)) == list(filter(covered, every))


@given(microrules)
def test_the_index_finds_what_a_context_covers(contexts):
    contexts += [join(*pair) for pair in combinations(contexts, 2)]
    index = Index(contexts)
    for one in contexts:
        assert rows_of(index.covered(one)).tolist() == [
            row for row, other in enumerate(contexts) if join(one, other) == one
        ]


@pytest.mark.parametrize("learner", ["albright-hayes", "pinker-prince"])
@settings(max_examples=EXAMPLES)
@given(languages, options)
def test_every_count_is_what_the_engine_derives_from_the_file(learner, pairs, options):
    grammar = learn(pairs, learner, **(options if learner == "albright-hayes" else {}))
    block, rules = grammar.blocks[0]
    tally = Tally(grammar, block, read_corpus(pairs, "ipa").pairs, 0.75)
    assert [rule.hits for rule in rules] == [tally.counted(rule).hits for rule in rules]


@settings(max_examples=EXAMPLES)
@given(languages, options, st.data())
def test_dropping_rules_changes_no_score(pairs, options, data):
    known = sorted({segment for pair in pairs for word in pair for segment in word.split()})
    wugs = data.draw(st.lists(st.lists(st.sampled_from(known), min_size=1, max_size=5).map(" ".join), max_size=20))
    tests = (
        wugsmith.wug(learn(pairs, keep_all=keep, **options), [stem for stem, _ in pairs] + wugs)
        for keep in (False, True)
    )
    few, every = ({(row["stem"], row["form"]): row["score"] for row in test} for test in tests)
    assert few == every


@settings(max_examples=EXAMPLES)
@given(languages)
def test_every_attested_form_is_a_candidate(pairs):
    test = wugsmith.wug(learn(pairs), [stem for stem, _ in pairs])
    found = {(row["stem"], row["form"].replace(" ", "")) for row in test if row["form"]}
    assert {(stem, form.replace(" ", "")) for stem, form in pairs if form.count("ˈ") < 2} <= found


def typed_language(style, seed):
    """Pairs in which each syllable is one of the style's, with two rival suffixes."""
    draw = random.Random(seed)
    syllables = {
        "downstep": "pa ti ꜜna ꜜki ku",
        "linking": "pa ti na‿ki ku",
        "accents": "pa ti na ku",
        "diphthongs": "pai⁵¹ ti³⁵ nau³⁵ ka⁵¹",
        "dots": "pa ˈti nan ku",
        "boundaries": "pa ti na+ki ku",
    }[style].split()
    joint = "." if style == "dots" else ""
    stems = {joint.join(draw.sample(syllables, draw.randint(1, 3))) for _ in range(16)}
    suffixes = ["ta", "ꜜni" if style == "downstep" else "ni"]
    return [
        (accent + stem, accent + stem + joint + suffixes[draw.random() < (0.8 if "i" in stem[-3:] else 0.2)])
        for stem in sorted(stems)
        for accent in [draw.choice("¹²") if style == "accents" else ""]
    ]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("style", ["downstep", "linking", "accents", "diphthongs", "dots", "boundaries"])
def test_counts_are_the_engines_on_words_as_typed(style, seed):
    pairs = typed_language(style, seed)
    grammar = learn(pairs, keep_all=True)
    block, rules = grammar.blocks[0]
    tally = Tally(grammar, block, read_corpus(pairs, "ipa").pairs)
    assert [rule.hits for rule in rules] == [tally.counted(rule).hits for rule in rules]
    assert len({pair for rule in rules for pair in tally.outcomes(rule)[0]}) == len(pairs)


@pytest.mark.parametrize(
    "pairs, word",
    [
        ([("ta⁵¹", "te⁵¹"), ("pau³⁵", "peu³⁵"), ("nai⁵¹", "nei⁵¹")], "pau³⁵"),
        ([("na", "ne"), ("pataꜜ", "pataꜜn")], "pataꜜ"),
        ([("¹pa", "¹kupa"), ("²ti", "²kuti")], "¹pa"),
    ],
)
def test_a_change_that_the_engine_would_make_otherwise_is_refused(pairs, word):
    with pytest.raises(wugsmith.WugsmithError, match=f"can't follow a change at a sign .* as in {word}"):
        learn(pairs)


def test_a_tied_diphthong_is_one_segment():
    grammar = learn([("pa͡i⁵¹", "pe͡i⁵¹"), ("na͡i⁵¹", "ne͡i⁵¹")])
    assert wugsmith.apply(grammar, "pa͡i⁵¹") == "pe͡i⁵¹"
