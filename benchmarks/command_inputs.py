"""The files that `commands.py` runs on, drawn at random to a given size."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from importlib.resources import files
from itertools import product
from pathlib import Path
from random import Random
from typing import NamedTuple

import wugsmith
from wugsmith.engine.grammar import Entry, Grammar, Include, Test

VERBS_A_PREFIX = 4_000
PEOPLE = 10  # who answer for each wug, or whose speech is counted for each verb
ENGLISH_PREFIXES = ["", "ə", "ɹi", "dɪ", "ʌn", "mɪs"]
NOUN_SLOTS = [["PL"], ["1SG", "2SG", "3SG", "1PL", "2PL"], ["ACC", "DAT", "GEN", "LOC", "ABL"]]
NOUN_CELLS = ["PL", "ACC", "1SG;LOC", "PL;ABL"]
LATIN_STAGES = ["Western Romance", "Old Spanish"]


class Input(NamedTuple):
    unit: str  # what its size counts
    write: Callable[[Path, Random, int], None]


def counted_in(unit: str) -> Callable[[Callable[[Path, Random, int], None]], Input]:
    return lambda write: Input(unit, write)


def save(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def save_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    save(path, ("\t".join(map(str, row)) for row in (header, *rows)))


def with_lexicon(name: str, entries: Iterable[Entry]) -> Grammar:
    """A bundled grammar's rules, with other entries."""
    rules = [line for line in wugsmith.load(name).statements if not isinstance(line, Entry | Include | Test)]
    return wugsmith.read(wugsmith.write(Grammar((*rules, *entries))))


def numbered(stems: Iterable[str]) -> list[Entry]:
    return [Entry(f"w{number}", stem) for number, stem in enumerate(stems)]


def made_up(rng: Random, count: int, shapes: str, **sounds: Sequence[str]) -> list[str]:
    """Distinct words of these shapes, such as "CVC CVCV". The shapes must allow well over `count`."""
    found: dict[str, None] = {}
    choices = [[sounds[kind] for kind in shape] for shape in shapes.split()]
    while len(found) < count:
        found["".join(map(rng.choice, rng.choice(choices)))] = None
    return list(found)


def english_stems(rng: Random, count: int) -> list[str]:
    starts = _syllables(ENGLISH_PREFIXES, ["", "s"])
    syllables = _syllables("pbtdkgfsmnl", ["", "l", "ɹ"], "ˈ", "iɪɛæʌu", "ptkdzmnŋl")
    return list(map(str.__add__, rng.choices(starts, k=count), rng.choices(syllables, k=count)))


@counted_in("")
def nothing(folder: Path, rng: Random, size: int) -> None:
    """For the jobs that read no file."""


@counted_in("verbs")
def verbs(folder: Path, rng: Random, size: int) -> None:
    _write_verbs(folder, rng, size)


@counted_in("verbs")
def verbs_with_every_strong_one(folder: Path, rng: Random, size: int) -> None:
    _write_verbs(folder, rng, size, strong_first=True)


def _write_verbs(folder: Path, rng: Random, size: int, strong_first: bool = False) -> None:
    """Samples of the bundled verbs, each after the first under a made-up prefix; as a table and as a lexicon."""
    header, *bundled = (files("wugsmith.grammars") / "english-verbs.tsv").read_text(encoding="utf-8").splitlines()
    past, starts = wugsmith.load("english-past"), range(0, size, VERBS_A_PREFIX)
    prefixes = ["", *made_up(rng, len(starts) - 1, "C_V_", C="pbtdkgfvszmnl", V="əɪiu", _=" ")]
    rows, entries = [], []
    for number, (start, prefix) in enumerate(zip(starts, prefixes, strict=True)):
        rng.shuffle(bundled)
        if strong_first:
            bundled.sort(key=lambda verb: not verb.endswith("irregular"))
        chosen = [verb.split("\t") for verb in bundled[: min(size - start, VERBS_A_PREFIX)]]
        rows += [[f"{lemma}{number}", prefix + stem, prefix + form, *rest] for lemma, stem, form, *rest in chosen]
        lemmas = {lemma for lemma, *_ in chosen}
        entries += [_prefixed(entry, prefix, number) for entry in past.entries if entry.lemma in lemmas]
    save_table(folder / "verbs.tsv", header.split("\t"), rows)
    text = wugsmith.write(with_lexicon("english-past", entries), folder / "verbs.rules")
    save(folder / "edited.rules", text.replace("∅ -> ə", "∅ -> ɪ").splitlines())


def _prefixed(entry: Entry, prefix: str, number: int) -> Entry:
    def attached(form: str) -> str:
        """A form has spaces only if it needs them, as outshine does between t and ʃ."""
        return (prefix if " " in form else prefix.replace(" ", "")) + form

    listed = tuple(given._replace(form=attached(given.form)) for given in entry.listed)
    return replace(entry, lemma=f"{entry.lemma}{number}", stem=attached(entry.stem), listed=listed)


@counted_in("verbs")
def verbs_with_golden_file(folder: Path, rng: Random, size: int) -> None:
    verbs.write(folder, rng, size)
    wugsmith.run_tests(folder / "verbs.rules", update=True)


@counted_in("verbs")
def verbs_with_islands(folder: Path, rng: Random, size: int) -> None:
    verbs.write(folder, rng, size)
    learned = wugsmith.learn(folder / "verbs.tsv", "albright-hayes", inventory="english", tell=id)
    wugsmith.write(learned, folder / "learned.rules")


@counted_in("words")
def english_words(folder: Path, rng: Random, size: int) -> None:
    save(folder / "words.txt", english_stems(rng, size))


@counted_in("wugs")
def wugs(folder: Path, rng: Random, size: int) -> None:
    """Novel stems, and what people made of two forms of each: counts of choices, and typed responses."""
    stems = made_up(
        rng, size, "PR", P=ENGLISH_PREFIXES, R=_syllables("pbkgf", ["", "l", "ɹ"], "ˈ", "iɪɛæu", "ptkdzmnŋlsvbgʃ")
    )
    weak = wugsmith.apply("english-past", [f"{stem}[]" for stem in stems])
    offered = {stem: (form, f"{stem[:-2]}ʌ{stem[-1]}") for stem, form in zip(stems, weak, strict=True)}
    items = [(stem, form) for stem, forms in offered.items() for form in forms]
    trials = ((person, stem, rng.choice(forms)) for person in range(PEOPLE) for stem, forms in offered.items())
    save(folder / "words.txt", stems)
    save_table(folder / "choices.tsv", ["stem", "form", "choice"], ((*item, rng.randint(1, 20)) for item in items))
    save_table(folder / "responses.tsv", ["participant", "stem", "response"], trials)


@counted_in("nouns")
def turkish_nouns(folder: Path, rng: Random, size: int) -> None:
    """A lexicon with three slots, and each noun in one cell: as a stem and tags, as a gloss, and as a surface form."""
    entries = numbered(made_up(rng, size, "CVC CVCV CVCVC CVCCVC", C="pbtdkmnlrszj", V="aeiɯouyø"))
    grammar = with_lexicon("turkish-nouns", entries)
    wugsmith.write(grammar, folder / "nouns.rules")
    asked = [(entry, [rng.choice(slot) for slot in rng.sample(NOUN_SLOTS, 2)]) for entry in entries]
    rows = [(entry.lemma, entry.stem, ";".join(tags)) for entry, tags in asked]
    save_table(folder / "nouns.tsv", ["lemma", "stem", "cell"], rows)
    save(folder / "words.txt", ("-".join([entry.lemma, *tags]) for entry, tags in asked))
    save(folder / "forms.tsv", ["form", *wugsmith.apply(grammar, folder / "nouns.tsv")["output"]])


@counted_in("paradigms")
def turkish_paradigms(folder: Path, rng: Random, size: int) -> None:
    stems = made_up(rng, size, "CVC CVCV CVCVC CVCCVC", C="pbtdkmnlrszj", V="aeiɯouyø")
    columns = [wugsmith.apply("turkish-nouns", stems, cell=cell) for cell in NOUN_CELLS]
    rows = (
        (f"w{number}", stem, form, cell)
        for cell, forms in zip(NOUN_CELLS, columns, strict=True)
        for number, (stem, form) in enumerate(zip(stems, forms, strict=True))
    )
    save_table(folder / "paradigms.tsv", ["lemma", "stem", "form", "cell"], rows)


def _polish_stems(rng: Random, count: int) -> list[str]:
    return made_up(rng, count, "CVC CVCVC CVCCVC", C="pbtdkɡszmnlr", V="aeiou")


@counted_in("paradigms")
def polish_paradigms(folder: Path, rng: Random, size: int) -> None:
    table = wugsmith.paradigms(with_lexicon("polish", numbered(_polish_stems(rng, size))))
    cells = ["lemma", "singular", "plural"]
    save_table(folder / "paradigms.tsv", cells, zip(*(table[cell] for cell in cells), strict=True))


@counted_in("wugs")
def polish_singulars(folder: Path, rng: Random, size: int) -> None:
    """Novel surface forms, whose final devoicing hides their stems, and a lexicon of a thousand."""
    wugsmith.write(with_lexicon("polish", numbered(_polish_stems(rng, 1000))), folder / "nouns.rules")
    save(folder / "words.txt", wugsmith.apply("polish", _polish_stems(rng, size), cell="singular"))


@counted_in("words")
def allophones(folder: Path, rng: Random, size: int) -> None:
    words = made_up(rng, size, "CVCV CVCVC CVCVCV", C="ptksmnlr", V="aeiou")
    save(folder / "words.txt", wugsmith.apply(wugsmith.read("s -> ʃ / _ i\nk -> x / V _ V"), words))


@counted_in("words")
def latin_words(folder: Path, rng: Random, size: int) -> None:
    """Made-up Latin, its reflexes at three stages, and a draft of the cascade that lacks a rule."""
    stems = made_up(
        rng, size, "CVCE CVKCE CVCVCE CVKCVCE", C="ptcbdgfsmnlr", K="nrls", V="aeiouāēīōū", E=["am", "um", "em"]
    )
    save(folder / "words.txt", stems)
    table = wugsmith.apply("latin-to-spanish", stems, stages=True)
    columns = [table[name] for name in (*LATIN_STAGES, "output")]
    save_table(folder / "reflexes.tsv", ["stem", *LATIN_STAGES, "form"], zip(stems, *columns, strict=True))
    lines = wugsmith.write(with_lexicon("latin-to-spanish", [])).splitlines()
    save(folder / "draft.rules", (line for line in lines if "weak-vowels:" not in line))


@counted_in("words")
def long_words(folder: Path, rng: Random, size: int) -> None:
    save(folder / "words.txt", made_up(rng, size, "SSS SSSS SSSSS SSSSSS", S=_syllables("ptkmnlw", "aiu", ["", "n"])))


@counted_in("words")
def words_with_melodies(folder: Path, rng: Random, size: int) -> None:
    syllables, melodies = _syllables("ptkfmnl", "aeiou"), ["Ⓗ", "Ⓛ", "ⒽⓁ", "ⓁⒽ", "ⓁⒽⓁ"]
    save(folder / "words.txt", made_up(rng, size, "SSM SSSM SSSSM", S=syllables, M=melodies))


def _syllables(*parts: Sequence[str]) -> list[str]:
    return list(map("".join, product(*parts)))


@counted_in("verbs")
def children(folder: Path, rng: Random, size: int) -> None:
    """How often each of some children got each verb right."""
    rows = (
        (f"v{verb}", f"c{verb % 10}", child, rng.randint(1, 1000), rng.randint(10, 50), 50)
        for child in range(PEOPLE)
        for verb in range(size)
    )
    save_table(folder / "children.tsv", ["lemma", "class", "child", "frequency", "correct", "attempts"], rows)
