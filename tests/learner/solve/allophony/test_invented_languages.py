"""Lists of random words, put through a known rule of allophony or through none."""

import random
from typing import NamedTuple

import pytest

import wugsmith
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar
from wugsmith.learner.solve.allophony.analysis import solve_allophony
from wugsmith.learner.solve.problem import Paradigm, Problem


class Language(NamedTuple):
    rules: str
    compared: str = ""  # groups, divided by commas
    consonants: str = "p t k s m n l j"
    vowels: str = "i e a o u"


VOICED = "p t k b d ɡ s m n l"
LANGUAGES = {
    "spirantization": Language("{b, d, ɡ} -> {β, ð, ɣ} / V _ V", "b β, d ð, ɡ ɣ", VOICED),
    "aspiration": Language("{p, t, k} -> {pʰ, tʰ, kʰ} / # _", "p pʰ, t tʰ, k kʰ"),
    "nasal vowels": Language("V -> [+nasal] / _ [+nasal]", "a ã, i ĩ, u ũ", "p t k s m n ŋ l", "i a u"),
    "lowering": Language("{i, u} -> {e, o} / {q, χ} _ | _ {q, χ}", "i e, u o", "p t k q χ s m n", "i a u"),
    "palatalization": Language("k -> t͡ʃ / _ {i, e}", "k t͡ʃ"),
    "sibilants": Language("{s, z} -> {ʃ, ʒ} / _ i", "s ʃ, z ʒ", "p t k s z m n", "i a u e"),
    "voiceless vowels": Language("{i, u} -> {i̥, u̥} / [-voice] _ {[-voice], #}", "i i̥, u u̥", "p t k s m n"),
    "unreleased stops": Language("{p, t, k} -> {p̚, t̚, k̚} / _ {C, #}", "p p̚, t t̚, k k̚"),
    "liquids": Language("l -> r / {i, e} _", "l r", "p t k s m l"),
    "length": Language("V -> [+long] / _ [C, +voice]", "a aː, i iː, u uː", "p t k b d ɡ s z", "i a u"),
    "closed syllables": Language("{e, o} -> {ɛ, ɔ} / _ C {C, #}", "e ɛ, o ɔ"),
    "voicing": Language("{p, t, k} -> {b, d, ɡ} / [+sonorant] _ V", "p b t d k ɡ"),
    "velar nasal": Language("n -> ŋ / _ {k, ɡ}", "n ŋ", "t k ɡ n m", "i a u"),
    "harmony": Language("{e, o} -> {ɛ, ɔ} / _ C0 a", "e ɛ, o ɔ"),
    "three allophones": Language("t -> t͡ʃ / _ i\nt -> t͡s / _ u", "t t͡s t͡ʃ", "t k m n", "i a u o"),
}


def stems_of(language, count, seed):
    chance, stems = random.Random(seed), {}
    consonants, vowels = language.consonants.split(), language.vowels.split()
    while len(stems) < count:
        shapes = chance.choices(["CV", "CVC"], [3, 2], k=chance.choice([1, 2, 2, 3]))
        stems["".join(chance.choice(consonants if slot == "C" else vowels) for slot in "".join(shapes))] = None
    return list(stems)


def forms_of(grammar, stems):
    return [form for (form,) in Engine(grammar).apply(stems).forms]


def solved(language, count, seed=0, compare=True):
    stems = stems_of(language, count, seed)
    texts = forms_of(wugsmith.read(language.rules), stems)
    rows = enumerate(zip(Engine(Grammar()).split(texts), texts, strict=True))
    problem = Problem(("",), tuple(Paradigm(f"w{row}", (word,), (text,)) for row, (word, text) in rows))
    groups = [group.split() for group in language.compared.split(",")] if compare else []
    return stems, solve_allophony(problem, groups)


@pytest.mark.parametrize("name", LANGUAGES)
def test_compared_sounds_give_back_the_stems(name):
    stems, (grammar, _) = solved(LANGUAGES[name], 150)
    assert [entry.stem for entry in grammar.entries] == stems
    assert not any(entry.marks or entry.listed for entry in grammar.entries)
    assert len(grammar.rules) == len(LANGUAGES[name].rules.splitlines())


@pytest.mark.parametrize("name", ["spirantization", "palatalization", "length", "three allophones"])
def test_allophones_are_found_unasked_and_the_rules_hold_of_new_words(name):
    language = LANGUAGES[name]
    stems, (grammar, _) = solved(language, 400, compare=False)
    assert [entry.stem for entry in grammar.entries] == stems
    new = stems_of(language, 200, seed=1)
    assert forms_of(grammar, new) == forms_of(wugsmith.read(language.rules), new)


@pytest.mark.parametrize("count", [20, 2000])
def test_a_language_without_allophony_gets_no_rule(count):
    stems, (grammar, notes) = solved(Language("", consonants=VOICED), count, compare=False)
    assert ([entry.stem for entry in grammar.entries], grammar.rules) == (stems, [])
    assert notes[0].startswith("No sounds are convincingly allophones")
