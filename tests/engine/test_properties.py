import random
import re

import pytest

import wugsmith
from wugsmith.engine.derivation import Engine

# Each element as we write it, and as a regular expression.
PLAIN = [("a", "a"), ("i", "i"), ("p", "p"), ("n", "n"), ("C", "[ptn]"), ("V", "[ai]"), ("{p, a}", "[pa]"), ("[]", ".")]
VARIED = [("C0", "[ptn]*"), ("(V)", "[ai]?"), ("(C V)*", "([ptn][ai])*"), ("{a, p i}", "(a|pi)"), ("...", ".*")]
VARIED += [("C{1,2}", "[ptn]{1,2}"), ("((t) V0)*", "[tai]*")]
CHANGES = ["∅", "a", "t", "ni", "pat"]


def pattern(rng, elements, most):
    chosen = rng.choices(elements, k=rng.randint(0, most))
    return " ".join(ours for ours, _ in chosen), "".join(theirs for _, theirs in chosen)


def environment(rng):
    (left, before), (right, after) = pattern(rng, PLAIN + VARIED, 2), pattern(rng, PLAIN + VARIED, 2)
    start, end = rng.random() < 0.2, rng.random() < 0.2
    return f"{'#' * start} {left} _ {right} {'#' * end}", (".*" * (not start) + before, after + ".*" * (not end))


def rewritten(word, target, change, environments, exceptions, direction):
    """The notation's definition, a gap at a time."""
    done, start = "", 0
    while start <= len(word):

        def holds(contexts, end, before=done if direction else word[:start]):
            return any(re.fullmatch(left, before) and re.fullmatch(right, word[end:]) for left, right in contexts)

        ends = [end for end in range(start, len(word) + 1) if re.fullmatch(target, word[start:end])]
        end = max((end for end in ends if holds(environments, end) and not holds(exceptions, end)), default=None)
        done += "" if end is None else change
        done, start = (done, end) if end and end > start else (done + word[start : start + 1], start + 1)
    return done


def words(rng, letters="ptnai"):
    return ["".join(rng.choices(letters, k=rng.randint(1, 7))) for _ in range(12)]


@pytest.mark.parametrize("seed", range(10))
def test_the_engine_agrees_with_regular_expressions(seed):
    rng = random.Random(seed)
    for _ in range(40):
        direction = rng.choice(["", "@ltr"])
        target, expression = pattern(rng, PLAIN if direction else PLAIN + VARIED, 2)
        change = rng.choice(CHANGES)
        environments = dict(environment(rng) for _ in range(rng.randint(1, 2)))
        exceptions = dict(environment(rng) for _ in range(rng.random() < 0.2))
        rule = f"{target or '∅'} -> {change} / {' | '.join(environments)} {''.join('// ' + one for one in exceptions)}"
        stems = words(rng)
        contexts = (environments.values(), exceptions.values())
        expected = [rewritten(stem, expression, change.strip("∅"), *contexts, direction) for stem in stems]
        assert wugsmith.apply(wugsmith.read(f"{rule} {direction}"), stems) == expected, f"{rule} {direction}"
        engine = Engine(wugsmith.read(f"{rule} {direction}"))  # alone, no other word gets the rule through the sieve
        assert [engine.apply([stem]).lines[0] for stem in stems] == expected, f"{rule} {direction}"


def test_right_to_left_mirrors_left_to_right():
    rng = random.Random(0)
    for _ in range(150):
        parts = [[ours for ours, _ in rng.choices([*PLAIN, *VARIED[:2]], k=rng.randint(0, 2))] for _ in range(3)]
        change, stems = rng.choice(CHANGES), words(rng)
        (target, left, right), (tegrat, tfel, thgir) = ([" ".join(part[::way]) for part in parts] for way in (1, -1))
        forward = wugsmith.read(f"{target or '∅'} -> {change} / {left} _ {right} @ltr")
        backward = wugsmith.read(f"{tegrat or '∅'} -> {change[::-1]} / {thgir} _ {tfel} @rtl")
        mirrored = wugsmith.apply(backward, [stem[::-1] for stem in stems])
        assert wugsmith.apply(forward, stems) == [form[::-1] for form in mirrored], wugsmith.write(forward)


RULES = [
    "V -> [+stress] / _ C0 #",
    "V -> ∅ / _ V",
    "C=1 V=2 -> $1 $2 $1 $2 / # _",
    "[-son] -> [αvoice] / _ [C, αvoice] @rtl",
    "a -> i / _ i @tier=V @optional",
    "a i -> i @tier=V @ltr",
    "∅ -> a / C _ C @optional @ltr",
    "C -> ∅ / _ # @repeat",
    "n -> ∅ / _ .",
    "t -> [+continuant] / _ + i",
    "∅ -> t / V + _",
    "-i / C _",
    "a- @optional",
    "-∅",
    "{a i, p} -> {e, ∅} @rightmost",
    "i -> j",
    "p -> f @marked=m",
    "block b @first-match",
    "block c",
]


@pytest.mark.parametrize("seed", range(6))
def test_a_batch_equals_its_words_one_by_one_and_their_traces(seed):
    rng = random.Random(seed)
    for _ in range(6):
        lexicon = ["last: a -> o / _ # @marked=m", "lexicon", "x /pa/ [+m]", "y /pa/", "z /ti/ =/na/"]
        text = "\n".join(["syllables (C)V(C)", *rng.choices(RULES, k=6), *lexicon])
        stems = [*words(rng, ["p", "t", "n", "a", "i", "+", "ˈa", "á", "ˈti"]), "pa", "p a", "ti", "p☃", "pi[+m]"]
        batch = Engine(wugsmith.read(text)).apply(stems)
        engine = Engine(wugsmith.read(text))
        alone = [engine.apply([stem]) for stem in stems]
        assert batch.forms == [one.forms[0] for one in alone], text
        assert [fault.cause for fault in batch.faults.values()] == [one.faults[0].cause for one in alone if one.faults]
        traced = [{} for _ in stems]
        for derivation in engine.trace(stems):
            traced[derivation.word] |= dict.fromkeys(derivation.surface)
        assert list(map(tuple, traced)) == batch.forms, text


def test_a_large_input_keeps_its_order_and_its_faults_their_lines(cli, tmp_path):
    stems = words(random.Random(0)) * 30_000
    stems[250_001] = "p☃"
    (tmp_path / "g.rules").write_text("a -> e / _ C\n")
    (tmp_path / "words.txt").write_text("\n".join(stems) + "\n", encoding="utf-8")
    expected = re.sub("a(?=[ptn])", "e", "\n".join(stems).replace("p☃", "") + "\n")
    done = cli("apply", "g.rules", "-i", "words.txt")
    assert (done.code, done.out == expected, done.err.split(": ")[0]) == (1, True, "words.txt:250002:2")
    outputs = Engine(wugsmith.load("g.rules")).apply(stems)
    assert (outputs.text == expected, outputs.faults[250_001].place.line) == (True, 250_002)
