from collections import Counter
from itertools import combinations
from random import Random

import pytest

import wugsmith
from wugsmith.engine.derivation import Engine
from wugsmith.learner.scoring import walk


def scores(text, stem, **options):
    test = wugsmith.wug(wugsmith.read(text), stem, **options)
    return dict(zip(test["form"], test["score"], strict=True))


def random_grammar(random):
    def rule(name, body):
        return f"{name}: {body} {random.choice(['', '@marked', '@marked'])}"

    changes = [
        rule(f"c{n}", f"{' -> '.join(random.sample('aiu', 2))} / {random.choice(['_', 'p _', '_ t', '_ C #'])}")
        for n in range(4)
    ]
    suffixes = [
        rule(f"s{n}", f"-{random.choice('td∅')} / {random.choice(['_', 'i C _', 't _', 'a C _'])}") for n in range(2)
    ]
    return wugsmith.read("\n".join([*changes, "block suffixes @first-match", *suffixes, "last: -d"]))


def brute_force(grammar, stem):
    """Derive the stem under every set of marks, and count those in which each mark matters and a suffix attaches."""
    marks = [("+" if rule.mark else "-") + rule.name for rule in grammar.rules]
    sets = [some for size in range(len(marks) + 1) for some in combinations(marks, size)]
    counts = Counter()
    for some, derivation in zip(sets, Engine(grammar).trace([f"{stem}[{', '.join(s)}]" for s in sets]), strict=True):
        mattered = set()
        for step in derivation.steps:
            mattered |= {{"applied": "+", "exception": "-"}.get(step.status, "") + step.rule.name}
            if step.rule.affix and step.status == "applied":
                counts[derivation.surface[0]] += mattered >= set(some)
                break
    return {form: count / counts.total() for form, count in counts.items() if count}


@pytest.mark.parametrize("seed", range(20))
def test_nsfc_is_the_count_over_all_markings(seed):
    grammar = random_grammar(Random(seed))
    stems = ["pit", "tapik", "put"]
    test = wugsmith.wug(grammar, stems, scorer="nsfc")
    for stem in stems:
        found = {row["form"]: row["score"] for row in test if row["stem"] == stem}
        assert found == pytest.approx(brute_force(grammar, stem))


def test_the_worked_example_of_the_thesis():
    text = "one: i -> ɪ @marked\nblock suffixes @first-match\ntwo: -d\nthree: -d / ɪ _"
    assert scores(text, "pli") == pytest.approx({"plid": 1 / 3, "plɪd": 2 / 3})


def test_duplicate_rules_that_give_astronomically_many_markings():
    idle = [f"idle{n}: s -> s @marked" for n in range(1100)]  # more markings than a float can count
    backing = [f"back{n}: ɪ -> ʌ @marked" for n in range(99)]
    assert scores("\n".join([*idle, *backing, "-d"]), "sɪŋ") == pytest.approx({"sʌŋd": 0.99, "sɪŋd": 0.01})


def test_a_shared_mark_holds_for_all_its_rules():
    text = "ɪ -> ʌ @marked=strong\nblock @first-match\n-ən @marked=strong\n-t"
    assert scores(text, "sɪŋ") == {"sɪŋt": 0.5, "sʌŋən": 0.5}


def test_phonology_has_exceptions_only_if_an_entry_is_one():
    text = "-d\nblock\ndevoicing: d -> t / [-voice] _\nlexicon\nwalk /wɔk/"
    assert scores(text, "mɪk", scorer="nsfc") == {"mɪkt": 1}
    assert scores(text + " [-devoicing]", "mɪk", scorer="nsfc") == {"mɪkt": 0.5, "mɪkd": 0.5}


def test_a_rule_that_is_not_believed_in_offers_nothing():
    assert scores("back: ɪ -> ʌ @marked @exists=0.2\n-d", "sɪŋ") == {"sɪŋd": 1}


BEST = """
block @best
  -d @confidence=0.6
  -d / [+nasal] _ @confidence=0.8 @hits=8/9  % hum, moan; but swim
  ɪ -> ʌ @confidence=0.1
block
  devoicing: d -> t / [-voice] _
"""


def test_a_best_block_scores_each_site_by_its_best_rule():
    assert scores(BEST, "bɪlɪŋ") == {"bɪlɪŋd": 0.8, "bʌlɪŋ": 0.1, "bɪlʌŋ": 0.1}
    assert scores(BEST, "mak") == {"makt": 0.6}


def test_a_best_rule_shows_its_hits_its_words_and_the_production_share():
    row = next(iter(wugsmith.wug(wugsmith.read(BEST), "bɪlɪŋ")))
    assert row["share"] == pytest.approx(0.8)
    assert (row["rule"], row["support"], row["exceptions"]) == ("-d / [+nasal] _ (8/9)", "hum, moan", "swim")


def test_too_many_forms_is_a_fault_of_that_stem_alone(monkeypatch):
    monkeypatch.setattr(walk, "MOST_FORMS", 5)
    grammar = wugsmith.read("a: a -> e @marked\ni: i -> e @marked\nu: u -> o @marked")
    test = wugsmith.wug(grammar, ["patiku", "pa"], strict=False)
    assert test["form"] == [None, "pa", "pe"]
    assert "its markings give over 5 forms" in str(test.faults[0])


def test_an_optional_affix_leaves_a_variant_to_the_next():
    grammar = "block @first-match\n-t @optional\n-d"
    assert set(scores(grammar, "pa")) == {"pat", "pad"}
