"""The learner orders its rules itself. On any grammar that it accepts, it must derive what the engine does."""

from random import Random

import pytest

from wugsmith.dsl.reader import read_grammar
from wugsmith.engine.derivation import Engine
from wugsmith.experiments.corpus import read_corpus
from wugsmith.learner.dunbar.learner import Learner
from wugsmith.learner.dunbar.learning import missed
from wugsmith.learner.dunbar.options import DL, ML
from wugsmith.learner.dunbar.writing import grammar_of

CHANGES = ["a -> i", "i -> u", "u -> a", "t -> p", "{a, u} -> i", "∅ -> t"]
CONTEXTS = ["p _", "_ t", "V _ #", "C _ C", "C _ // _ p", "# C _"]
OPTIONS = ["", "@leftmost", "@rightmost", "@ltr", "@rtl", "@exists=0"]
SUFFIXES = ["-t", "-pa / V _", "-∅ / t _", "-i / C _", "-u / a C _"]


def corpus_of(*rows):
    return read_corpus([dict(zip(("lemma", "stem", "form", "cell"), row, strict=False)) for row in rows], "ipa")


def random_grammar(random):
    marks = []

    def rule(name, body):
        marked = random.choice(["", "", "@marked", "@marked=strong"])
        marks.append({"": f"-{name}", "@marked": f"+{name}", "@marked=strong": "+strong"}[marked])
        return f"{name}: {body} {marked}"

    lines = [f"block changes {random.choice(['', '@first-match'])}"]
    for number in range(4):
        lines.append(
            rule(f"c{number}", f"{random.choice(CHANGES)} / {random.choice(CONTEXTS)} {random.choice(OPTIONS)}")
        )
    lines += ["block suffixes @first-match", *(rule(f"s{number}", random.choice(SUFFIXES)) for number in range(3))]
    lines += ["block phonology", "t -> s / _ + i", "lexicon"]
    for number in range(8):
        stem = "".join(random.choice("pt") + random.choice("aiu") for _ in range(2)) + random.choice(["", "t"])
        lines.append(f"w{number} /{stem}/ [{', '.join(dict.fromkeys(random.sample(marks, 3)))}]")
    return read_grammar("\n".join(lines))


@pytest.mark.parametrize("seed", range(25))
def test_an_untrained_child_says_what_the_engine_derives(seed):
    grammar = random_grammar(Random(seed))
    corpus = corpus_of(*((entry.lemma, entry.stem, entry.stem) for entry in grammar.entries))
    said = Learner(corpus, ML(start=grammar)).probe()
    derived = Engine(grammar).apply(
        [entry.stem for entry in grammar.entries], [entry.lemma for entry in grammar.entries]
    )
    assert [("".join(answer.form),) for (answer,) in said] == derived.forms


@pytest.mark.parametrize("kind", [ML, DL])
def test_the_counts_in_comments_are_those_of_the_trace(corpus, kind):
    child = Learner(corpus, kind())
    child.train(6 * child.epoch)
    grammar = grammar_of(child)
    engine, pairs = Engine(grammar), corpus.pairs
    traces = engine.trace([pair.stem_text(engine) for pair in pairs], [pair.lemma for pair in pairs])
    for rule in grammar.rules:
        statuses = []
        for trace in traces:
            for step in trace.steps:
                if step.rule is rule and step.status != "no match":
                    statuses.append(step.status)
                if step.rule.affix and step.status == "applied":
                    break
        expected = f"takes {statuses.count('applied')} of {len(statuses)}" if statuses else "takes no word"
        assert rule.comment.partition(":")[0] == expected


def test_a_listed_form_is_not_counted():
    start = read_grammar("regular: -d\nlexicon\ngo /ɡo/ =/wɛnt/")
    child = Learner(corpus_of(("go", "ɡo", "wɛnt"), ("see", "si", "sid")), ML(start=start))
    assert grammar_of(child).rules[0].comment == "takes 1 of 1: see sid"


def test_the_order_of_tags_makes_no_second_cell():
    corpus = corpus_of(("a", "pa", "pas", "N;PL"), ("b", "ti", "tis", "PL;N"))
    child = Learner(corpus, ML())
    child.train(200)
    assert missed(grammar_of(child), corpus.pairs) == []
    assert ["".join(answer.form) for (answer,) in child.probe()] == ["pas", "tis"]
