"""The worked examples of appendix D. Rows that disagree with the thesis's own definitions follow the definitions."""

from typing import NamedTuple

import pytest

from wugsmith.dsl.printer import Printer
from wugsmith.dsl.reader import read_grammar
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar
from wugsmith.engine.patterns import Boundary
from wugsmith.learner.common.corpus import Corpus, Pair
from wugsmith.learner.common.generalisation import Context
from wugsmith.learner.common.natural_classes import NaturalClasses
from wugsmith.learner.dunbar.beliefs import Belief, Clock, Lesson
from wugsmith.learner.dunbar.learner import Learner
from wugsmith.learner.dunbar.notation import combined
from wugsmith.learner.dunbar.options import DL, ML
from wugsmith.learner.dunbar.signals import evidence, existence, first_difference, split_suffix

ENGLISH = read_grammar("inventory english")


@pytest.mark.parametrize(
    "word, wanted, parts",
    [
        ("rɪŋ", "ræŋ", ("ɪ", "æ", "r", "ŋ")),  # (92)
        ("θɪŋk", "θɔt", ("ɪŋk", "ɔt", "θ", "")),  # (94)
        ("stænd", "stʊd", ("æn", "ʊ", "st", "d")),
        ("wɔk", "wɔkt", ("", "t", "wɔk", "")),
        ("hæv", "hæ", ("v", "", "hæ", "")),
        ("lib", "gəlib", ("", "gə", "", "lib")),
    ],
)
def test_91_internal_change_error(word, wanted, parts):
    assert first_difference(tuple(word), tuple(wanted)) == tuple(map(tuple, parts))


def test_93_no_change():
    assert first_difference(tuple("pʊt"), tuple("pʊt")) is None


@pytest.mark.parametrize(
    "stem, form, longest, suffix",
    [
        ("rɪŋ", "ræŋ", 3, ""),  # (96)
        ("lik", "likt", 3, "t"),  # (97)
        ("kip", "kɛpt", 3, "t"),
        ("brɪŋ", "brɔt", 3, ""),
        ("nid", "nidəd", 3, "əd"),
        ("am", "amare", 3, "are"),
        ("ʌndərstænd", "ʌndərstʊd", 3, ""),
        ("ʌndərstænd", "ʌndərstʊd", 9, "ərstʊd"),  # why (32a) has a limit
    ],
)
def test_95_suffixation_error(stem, form, longest, suffix):
    assert split_suffix(tuple(stem), tuple(form), longest) == (tuple(form.removesuffix(suffix)), tuple(suffix))


def test_99_and_100_minimal_generalisation():
    table = """inventory custom
        segment r [+cons, +cont, +cor, -nas, +son]
        segment s θ [+cons, +cont, +cor, -nas, -son]
        segment m ŋ [+cons, +cont, -cor, +nas, +son]
        segment k [+cons, -cont, -cor, -nas, -son]
        segment ɑ [-cons, +low, +back]
        segment æ [-cons, +low, -back]
        segment ɪ w [-cons, -low]"""
    classes = NaturalClasses(Engine(read_grammar(table)), "rsθmŋkɑæɪw")
    ring, sing = Context.of(("r",), ("ŋ",)), Context.of(("s",), ("ŋ",))
    assert combined(ring, sing, classes) == Context((frozenset("rsθ"),), ("ŋ", Boundary.WORD))
    assert combined(Context(tuple("kɑw")), Context(tuple("kæms")), classes) == Context(("k", frozenset("ɑæ")))
    assert combined(Context(("k",)), Context(("æ",)), classes) == Context()


def test_102_belief_updater():
    """The rows up to the first anti-entropic step, after which the thesis's sums are off."""
    clock, lots = Clock(), [0.5, 0.5, 0.0]
    belief = Belief(0, Lesson(rate=0.05, force=0.0005), clock, lots.pop)
    course = []
    for good in (False, False, None, True, True, None):
        if good is not None:
            lots[:] = [0.0]  # the wait for the next trial without evidence on which two choices differ
            belief.shift(good, lots.pop)
        clock.now += 1
        lots[:] = [0.99, 0.5]  # the third choice is of the other grammoid, and then there is a long wait
        belief.catch_up(lots.pop)
        course.append(belief.value)
    assert course == pytest.approx([0, 0, 0, 0.05, 0.1, 0.0995])


class Suffix(NamedTuple):
    change: str
    number: int = 0


ED, T, ZERO, D = map(Suffix, ["ɪd", "t", "", "d"])
SKIPS, INCLUDED, EXCEPTED, APPLIES = (True, False), (True, True), (False, False), (False, True)


@pytest.mark.parametrize(
    "steps, error, expected",  # expected: the evidence for morpholexicality, and for the stem's mark
    [
        ({ED: SKIPS, T: EXCEPTED, ZERO: APPLIES}, None, {ED: (True, False), ZERO: (True, False)}),
        ({ED: SKIPS, T: APPLIES}, "ɪd", {ED: (False, True), T: (True, True)}),
        ({ED: SKIPS, T: APPLIES}, "", {T: (True, True)}),  # (103) has no evidence about the first rule
        ({ED: SKIPS, D: APPLIES}, None, {ED: (True, False), D: (False, False)}),
        ({ZERO: SKIPS, ED: APPLIES}, "", {ZERO: (False, True), ED: (True, True)}),
        ({ZERO: SKIPS, ED: EXCEPTED, T: APPLIES}, "", {ZERO: (False, True), T: (True, True)}),
        ({ZERO: INCLUDED}, None, {}),
    ],
    ids=["104", "105", "106", "107", "109", "110", "111"],
)
def test_morpholexicality_and_marking_errors(steps, error, expected):
    found = evidence([(rule, *fate) for rule, fate in steps.items()], error)
    assert {rule: (morpholexical, mark) for rule, _, morpholexical, mark in found} == expected


def test_113_and_114_existence_errors():
    narrow = Suffix("d", 1)
    assert dict(existence([(narrow, *SKIPS), (T, *EXCEPTED), (D, *APPLIES)], None)) == {narrow: False, D: True}
    assert dict(existence([(narrow, *SKIPS), (T, *APPLIES)], "d")) == {T: False}


def child_of(text, stem, form, kind):
    stem, form = Engine(ENGLISH).split([stem, form])
    others = Engine(ENGLISH).split(["ɹɪŋksɪzpɹɑbmæθʃu"])
    pairs = (Pair(stem, form, "verb"), Pair(*others * 2, "unheard", frequency=0))
    still = {name: 0 for name in kind.__dataclass_fields__ if name.endswith("force")}
    return Learner(Corpus(pairs, ENGLISH.statements), kind(start=read_grammar(f"inventory english\n{text}"), **still))


def test_87_a_whole_trial():
    grammar = """
        ank: ɪ -> æ / [+coronal] _ ŋ k # @marked @morpholexical=0.82
        ound: aɪ -> aʊ / # f _ n d # @marked @morpholexical=0.91
        block suffixes @first-match
        zero: -∅ / [-lateral, -strident] _ @marked @morpholexical=0.95
        ed: -ɪd / {t, d} _
        t: -t / [-voice] _
        d: -d / [+voice] _
        lexicon
        verb /faɪnd/ [+ound=0.11, -ed=0.5, -d=0.49]"""
    child = child_of(grammar, "faɪnd", "faʊnd", ML)
    before, rules = {row[:3]: row.belief for row in child.beliefs()}, [one.rule for one in child.every_rule()]
    child.draw = lambda: 0.6  # which makes the selections of (88)
    child.train(1)
    assert {row[:2]: round(row.belief, 3) for row in child.beliefs() if row.belief != before.get(row[:3])} == {
        ("morpholexical", "zero"): 0.9,
        ("inclusion", "zero"): 0.05,
        ("morpholexical", "ed"): 0.05,
        ("exception", "ed"): 0.7,
        ("morpholexical", "ound"): 0.86,
        ("inclusion", "ound"): 0.16,
    }
    assert [one.rule for one in child.every_rule()] == rules


def test_44_the_widest_combination_is_added_and_known_ones_are_rewarded():
    grammar = """block suffixes @first-match
        own: -t / m i n _ @exists=0.3
        unchosen: -t / s _ @exists=0.1
        near: -t / ɪ n _
        far: -t / m _"""
    child = child_of(grammar + "\nlexicon\nverb /min/ [-own]", "min", "mint", DL)
    child.draw = lambda: 0.2
    child.train(1)
    *old, new = child.every_rule()[0].change.rules
    assert [rule.exists.value for rule in old] == pytest.approx([0.4, 0.1, 1, 1])
    assert (new.context, new.exists.value) == (Context((frozenset("mn"),)), 0)
    assert Printer(Grammar()).rule(new.rule) == "-t / [+nasal, -dorsal] _"
