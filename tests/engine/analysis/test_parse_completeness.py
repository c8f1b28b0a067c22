"""On random grammars of slots, `parse` must find just what deriving every stem in every cell does."""

import random
from itertools import product

import pytest

import wugsmith
from wugsmith.engine.derivation import Engine

CONSONANTS, VOWELS = "ptkbdns", "aiue"
AFFIX_SHAPES = ["V", "C", "CV", "VC", "CVC"]
STEM_SHAPES = ["VC", "CV", "CVC", "CVCV"]
REWRITES = [
    *("V -> ∅", "C -> ∅", "∅ -> i", "∅ -> n a", "a -> e", "t -> t s", "a + i -> eː", "V C -> u", "V -> [+long]"),
    *("[-sonorant] -> [-voice]", "{p, t, k} -> {b, d, ɡ}", "V -> [+nasal]", "C=1 V=2 -> $2 $1", "V=1 -> $1 j $1"),
]
ENVIRONMENTS = ["V + _", "_ + V", "C + _ C", "V _ V", "_ #", "# _", "C _ + C", "i C0 _"]
ASSIMILATIONS = [
    "[V, +high] -> [αback, αround] / [V, αround] C0 _ @ltr",
    "[-sonorant] -> [αvoice] / _ [-sonorant, αvoice] @rtl",
    "[+nasal] -> [αplace] / _ [-sonorant, αplace]",
    "V -> $1 / V=1 C0 + C0 _",
]


def made_up(rng, shapes):
    return "".join(rng.choice(CONSONANTS if kind == "C" else VOWELS) for kind in rng.choice(shapes))


def random_affix(rng, tag):
    """A prefix or a suffix, now and then with a second allomorph, or silent."""
    shape, context = ("{}-", "_ V") if rng.random() < 0.25 else ("-{}", "V _")
    if rng.random() < 0.25:
        yield f" {shape.format(made_up(rng, AFFIX_SHAPES))} / {context} @tags={tag}"
    yield f" {shape.format('∅' if rng.random() < 0.1 else made_up(rng, AFFIX_SHAPES))} @tags={tag}"


def random_rule(rng, name, tags):
    if rng.random() < 0.25:
        return f" {name}: {rng.choice(ASSIMILATIONS)}"
    option = rng.choice(["", "", "", "@optional", f"@tags={rng.choice(tags)}"])
    return f" {name}: {rng.choice(REWRITES)} / {rng.choice(ENVIRONMENTS)} {option}"


def random_entry(rng, lemma, tags):
    extras = ["", "", "[-first]", f"{rng.choice(tags)}:/{made_up(rng, STEM_SHAPES)}/"]
    return f" {lemma} /{made_up(rng, STEM_SHAPES)}/ {rng.choice(extras)}"


def random_grammar(rng):
    """Its text, and all its cells."""
    slots = [[f"{slot}{number}" for number in range(rng.randint(1, 3))] for slot in "ABCD"[: rng.randint(2, 4)]]
    tags, lines = [tag for slot in slots for tag in slot], []
    for number, slot in enumerate(slots):
        lines += [f"block slot{number} @first-match", *(line for tag in slot for line in random_affix(rng, tag))]
    lines += ["block phonology", *(random_rule(rng, name, tags) for name in ("first", "second", "third"))]
    lines += ["lexicon", *(random_entry(rng, f"w{number}", tags) for number in range(5))]
    return "\n".join(lines), [";".join(filter(None, choice)) for choice in product(*(["", *slot] for slot in slots))]


def analysis(form, lemma, cell):
    return form, lemma, frozenset((cell or "").split(";"))


@pytest.mark.parametrize("seed", range(20))
def test_the_search_finds_what_brute_force_does(seed):
    text, cells = random_grammar(random.Random(seed))
    grammar = wugsmith.read(text)
    lemmas, cells = zip(*product([entry.lemma for entry in grammar.entries], cells), strict=True)
    outputs = Engine.of(grammar).apply([""] * len(cells), lemmas, [cell or None for cell in cells]).forms
    rows = zip(outputs, lemmas, cells, strict=True)
    derived = {analysis(form, lemma, cell) for forms, lemma, cell in rows for form in forms if form}
    found = wugsmith.parse(grammar, sorted({form for form, _, _ in derived}), guess=False)
    assert len(derived) >= 10, text
    assert {analysis(row["form"], row["lemma"], row["cell"]) for row in found} == derived, text
