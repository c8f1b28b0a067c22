"""Whatever the notation gains is refused by those who order rules themselves, until they list it."""

from dataclasses import fields, replace

import pytest

import wugsmith
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.frozen import frozen
from wugsmith.engine.grammar import Grammar, Rule, Statement
from wugsmith.experiments.corpus import read_corpus
from wugsmith.learner.dunbar.learner import Learner
from wugsmith.learner.dunbar.options import ML
from wugsmith.learner.scoring.walk import SUPPORTED

BLOCK, RULE = wugsmith.read("block changes\na -> i").statements


@frozen
class NewStep(Statement):
    pass


@frozen
class RuleWithNewOption(Rule):
    novel: bool = False


def wug(grammar):
    wugsmith.wug(grammar, "pa")


def train(grammar):
    Learner(read_corpus([{"stem": "pa", "form": "pi"}], "ipa"), ML(start=grammar))


@pytest.mark.parametrize(
    "use, statements, message",
    [
        (wug, (BLOCK, RULE, NewStep()), "a wug test can't follow this line"),
        (wug, (replace(BLOCK, mode="novel"), RULE), "a wug test can't follow this block's mode"),
        (wug, (BLOCK, replace(RULE, sites="novel")), "a wug test can't follow this rule's sites"),
        (train, (BLOCK, RULE, NewStep()), "Dunbar's learners can't follow this line"),
        (train, (replace(BLOCK, mode="novel"), RULE), "this block cannot be trained further"),
        (train, (BLOCK, replace(RULE, sites="novel")), "this rule cannot be trained further"),
    ],
)
def test_what_is_not_listed_is_refused(use, statements, message):
    with pytest.raises(WugsmithError, match=message):
        use(Grammar(statements))


def test_a_new_option_is_refused_only_where_it_is_used():
    rule = RuleWithNewOption(**{option.name: getattr(RULE, option.name) for option in fields(RULE)})
    assert SUPPORTED[Rule].unsupported(rule) == []
    assert SUPPORTED[Rule].unsupported(replace(rule, novel=True)) == ["novel"]


@pytest.mark.parametrize(
    "text, name",
    [
        ("block b @simultaneous\na -> i", "@simultaneous"),
        ("a -> i @gives=X", "@gives"),
        ("lexicon\nx /pa/ @tags=FEM", "@tags"),
        ("lexicon\nx /pa/ PL:/pe/", "listed stems"),
    ],
)
def test_dunbars_learners_name_what_they_refuse(text, name):
    with pytest.raises(WugsmithError, match=name):
        train(wugsmith.read(text))


@pytest.mark.parametrize(
    "text, name",
    [
        ("block b @simultaneous\na -> i", "@simultaneous"),
        ("a -> i @gives=X", "@gives"),
        ("lexicon\nx /pa/ @tags=FEM", "@tags"),
        ("lexicon\nx /pa/ pl:/pe/", "listed stems"),
    ],
)
def test_so_does_solve(text, name):
    rows = [{"lemma": "x", "sg": "pa", "pl": "pas"}, {"lemma": "y", "sg": "ti", "pl": "tis"}]
    with pytest.raises(WugsmithError, match=f"can't keep.*{name}"):
        wugsmith.solve(rows, start=wugsmith.read(text))
