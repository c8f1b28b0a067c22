"""foma, running an export, must give what the engine gives."""

import random
import re
import shutil
import subprocess
from dataclasses import replace

import pytest

import wugsmith
from wugsmith.dsl.export.foma import supported
from wugsmith.engine.derivation import Engine
from wugsmith.engine.frozen import frozen
from wugsmith.engine.grammar import Block, Grammar, Statement

needs_foma = pytest.mark.skipif(not shutil.which("foma"), reason="foma is not installed")

REFUSED = {
    "finnish-assibilation": "is @derived",
    "latin-to-spanish": "is a `macron` line",
    "turkish-nouns": "Add a `cells` line",
    "mandarin-sandhi": "has tone letters",
    "mende": "is `associate`",
    "palestinian-cycle": "is @cyclic",
}


def look_up(script, words, folder):
    (folder / "g.foma").write_text(script, encoding="utf-8")
    text = {"cwd": folder, "capture_output": True, "encoding": "utf-8", "check": True, "timeout": 60}
    built = subprocess.run(["foma", "-q", "-l", "g.foma", "-e", "save stack g.bin", "-s"], **text)
    assert "rror" not in built.stdout + built.stderr
    found = subprocess.run(["flookup", "-i", "g.bin"], input="".join(f"{word}\n" for word in words), **text).stdout
    forms = [[line.split("\t")[1] for line in lines.split("\n")] for lines in found.split("\n\n")[:-1]]
    return [set(some) - {"+?"} for some in forms]


def disagreements(grammar, words, folder):
    asked = [(word, cell) for cell in [None, *grammar.cells] for word in words]
    ours = Engine(grammar).apply([word for word, _ in asked], None, [cell for _, cell in asked]).forms
    theirs = look_up(wugsmith.foma(grammar), [word + (f"@{cell}" if cell else "") for word, cell in asked], folder)
    if grammar.syllabification().template:  # the network writes a stress before its vowel
        ours = [[re.sub("([ˈˌ])([^aeiouãĩũəɛɔ]+)", r"\2\1", form) for form in forms] for forms in ours]
    return [row for row in zip(asked, map(set, ours), theirs, strict=True) if row[1] != row[2]]


def random_words(rng, segments, count):
    return [
        "".join(rng.choice(segments) + "+" * (rng.random() < 0.15) for _ in range(rng.randint(1, 7)))
        for _ in range(count)
    ]


@needs_foma
@pytest.mark.parametrize("name", sorted({*wugsmith.bundled()["name"]} - {"english-verbs", "english-past", *REFUSED}))
def test_bundled_grammars(name, tmp_path):
    """english-past takes foma some seconds to compile, so benchmarks/foma_export.py checks that one."""
    grammar = wugsmith.load(name)
    stems = [entry.stem for entry in grammar.entries]
    segments = [segment for stem in Engine(grammar).split(stems) for segment in stem]
    words = [*stems, *(stem.replace("ˈ", "") for stem in stems), *random_words(random.Random(1), segments, 200)]
    special = {entry.stem for entry in grammar.entries if entry.marks or entry.tags or entry.listed or entry.stems}
    for (word, _), _, theirs in disagreements(grammar, words, tmp_path):  # only a compound may be left out
        assert not theirs and "+" in word.strip("+") and special & set(word.split("+")), word


HEAD = "phonemes p b t d n i u a\nsyllables (C)V(C)\n"
SEGMENTS = ["p", "b", "t", "d", "n", "i", "u", "a", "a", "ˈa", "ˈi"]
CONTEXTS = ["C", "V", "p", "a", "[+voice]", "{t, i}", "C0", "(V)", "+", "ˈV", "{C, #}", "(C V)*", "C{1,2}", "...", "."]
REWRITES = [
    *("p -> b", "a -> i", "V -> ∅", "C -> ∅", "∅ -> a", "∅ -> t n", "{p, t} -> {b, d}", "V -> [+stress]", "a -> ˈu a"),
    *("V C -> i", "V C0 -> ∅", "C C0 -> n", "C0 -> t", "(p) a -> u", "V V -> a", "{a i, u} -> {i, ∅}", "V n -> ∅ d"),
    *("C=1 V=2 -> $2 $1", "C=1 $1 -> $1", "V=1 -> $1 $1", "+ a -> i", "C + -> ∅", "a + C -> u", "+ -> ∅", "t -> t + i"),
    *("# C -> n", "V # -> ∅", "-ta", "-∅", "ni-", "[-sonorant] -> [-voice]", "V -> [+nasal]"),
]
BOUND = [
    "[-sonorant] -> [αvoice] / _ [-sonorant, αvoice]",
    "[-sonorant] -> [-αvoice] / [-sonorant, αvoice] V0 _ | _ [αvoice] #",
    "[V, +high] -> [αround, αback] / [V, αround] C0 _",
    "[C, αvoice] -> ∅ / _ [C, αvoice]",
    "[C, αvoice] -> n // [αvoice] _",
    "∅ -> $1 / V=1 C _ C",
    "V -> $1 / _ C0 V=1",
    "∅ -> i / C=1 _ $1",
]
OPTIONS = ["", "", "", "@ltr", "@rtl", "@leftmost", "@rightmost", "@optional", "@optional @ltr", "@tier=V", "@tier=C"]


def random_rule(rng):
    def environment():
        left, right = (rng.sample(CONTEXTS, rng.choice([0, 1, 1, 2])) for _ in range(2))
        return " ".join([*["#"] * (rng.random() < 0.15), *left, "_", *right, *["#"] * (rng.random() < 0.15)])

    rule = rng.choice(BOUND)
    if rng.random() < 0.85:
        rule = f"{rng.choice(REWRITES)} / {' | '.join(environment() for _ in range(rng.choice([1, 1, 2])))}"
        rule += f" // {environment()}" * (rng.random() < 0.25)
    return f"{rule} {rng.choice(OPTIONS)}"


def random_grammar(rng):
    """A block of rules, and then one that shows where they left the boundaries."""
    while True:
        mode = rng.choice(["", "", "@first-match", "@best"])
        rules = [random_rule(rng) + f" @confidence={rng.random():.2f}" * (mode == "@best") for _ in range(2)]
        text = "\n".join([HEAD, f"block one {mode}", *rules, "block two", "∅ -> d d d / _ +"])
        try:
            wugsmith.foma(grammar := wugsmith.read(text))
            return text, grammar
        except wugsmith.WugsmithError:
            continue


@needs_foma
@pytest.mark.parametrize("seed", range(30))
def test_random_grammars(seed, tmp_path):
    rng = random.Random(seed)
    text, grammar = random_grammar(rng)
    assert disagreements(grammar, random_words(rng, SEGMENTS, 300), tmp_path) == [], text


CONDITIONS = 'X X Y !X !Y "X;Y" "X|Y" "X;!Y" "X;pl" "X|pl" F "F;X" !F'.split()
GIFTS = 'X X Y +m F "X;+m"'.split()
TAGGED_LEXICON = """
lexicon
  one /pat/ @tags=F
  two /pat/ [+m]
  three /tˈiba/ [+m] pl:/tu+b/ @tags=F
  four /nu/ "F;sg":/ni/ F:/na/ pl=/di/
"""


def random_morphology(rng, modes):
    """Blocks whose rules give tags and marks and ask for them, and then one that shows what each word has got."""

    def sometimes(chance, option):
        return option if rng.random() < chance else ""

    def rule():
        plain = random_rule(rng) if rng.random() < 0.8 else f"∅ -> ∅ / {rng.choice(CONTEXTS)} _ #"
        asks = sometimes(0.3, f"@tags={rng.choice(CONDITIONS)}") + sometimes(0.15, " @marked=m")
        return f"{plain} {asks} {sometimes(0.6, f'@gives={rng.choice(GIFTS)}')}"

    def is_exported(lines):
        try:
            return wugsmith.foma(wugsmith.read("\n".join(lines)))
        except wugsmith.WugsmithError:
            return False

    lines = ["phonemes p b t d n i u a\nsyllables (C)V(C)\ncells sg pl"]
    shown = ["block", "-dd @tags=X", "-bb @tags=Y", "-nn @tags=F", "-tt @marked=m", TAGGED_LEXICON]
    for mode in modes:
        lines.append(f"block {mode} {sometimes(0.3, f'@tags={rng.choice(CONDITIONS)}')}")
        for _ in range(3 if mode == "@simultaneous" else 2):
            lines.append(next(one for one in iter(rule, None) if is_exported([*lines, one, *shown])))
    return "\n".join([*lines, *shown])


@needs_foma
@pytest.mark.parametrize("seed", range(12))
def test_random_tags_gifts_and_simultaneous_blocks(seed, tmp_path):
    rng = random.Random(seed)
    text = random_morphology(rng, rng.sample(["@simultaneous", rng.choice(["", "@first-match", "@best"])], 2))
    stems = ["pat", "tiba", "tˈiba", "nu", *random_words(rng, SEGMENTS, 60)]
    words = [stem + brackets for stem in stems for brackets in ("", "[F]", "[][+m]", "[F, +m]")]
    assert disagreements(wugsmith.read(text), words, tmp_path) == [], text


@needs_foma
@pytest.mark.parametrize(
    "rules",
    [
        "a -> i\ni -> a",
        "t a -> n\na a -> u\n∅ -> p / _ a\n∅ -> b / t _",
        "a -> a / _ t @gives=X\na -> i\n∅ -> ∅ / i _ @gives=X",
        "C0 -> t\n∅ -> i / _ C",
        "t a -> n @rightmost\na a -> u @leftmost @gives=X\na -> i @tags=!X",
    ],
)
def test_simultaneous_rules_compete_for_sites(rules, tmp_path):
    grammar = wugsmith.read(f"{HEAD}block @simultaneous\n{rules}\nblock\n-dd @tags=X\n∅ -> ∅ / d _ @gives=X")
    assert disagreements(grammar, random_words(random.Random(1), ["t", "a", "a", "i"], 300), tmp_path) == []


@needs_foma
def test_a_block_is_judged_before_its_own_gifts(tmp_path):
    grammar = wugsmith.read(f"{HEAD}block @tags=!X\na -> i @gives=X @optional\n-t @tags=X\nblock @tags=!X\n-n")
    assert look_up(wugsmith.foma(grammar), ["pa", "pu"], tmp_path) == [{"pan", "pit"}, {"pun"}]


MARKED = """
phonemes p t k ɡ a e i
cells one many
raise: a -> e @marked
front: e -> i
block plural @cell=many
  -ta
lexicon
  bare /pak/
  raised /pak/ [+raise]
  exempt /kep/ [-front]
  stressed /tˈapa/ [+raise]
  compound /ka+ta/
  odd /ɡa/ [+raise] many=/pi/
"""


@needs_foma
def test_entries_marks_and_listed_forms(tmp_path):
    words = ["pak", "pˈak", "p+ak", "kep", "tapa", "tapˈa", "kata", "ga", "ɡa", "tat[+raise]", "pak[-front]", "pet"]
    assert disagreements(wugsmith.read(MARKED), words, tmp_path) == []
    script = wugsmith.foma(wugsmith.read(MARKED), cell="many")
    assert look_up(script, ["pak", "ɡa", "pʰa"], tmp_path) == [{"pakta", "pikta"}, {"pi"}, set()]


@needs_foma
def test_text_stays_text(tmp_path):
    grammar = wugsmith.read(
        """inventory letters
        block one @cell="V;PST"  % 50%; regex a; <b> "
          Word: {'0', '?', '%'} -> {'"', ';', '\\'} / _ {'#', '!', ' '}  % ; quit
        lexicon
          a_b /0!/ [-Word]
        """
    )
    assert disagreements(grammar, ["0!", "a0!", "?#%!", "a% b", "Word"], tmp_path) == []
    assert look_up(wugsmith.foma(grammar), ["0#?!%!@V;PST"], tmp_path) == [{'"#;!\\!'}]


@needs_foma
def test_a_segment_that_is_one_only_when_spaced(tmp_path):
    grammar = wugsmith.read("t -> d\nlexicon\n  odd /pa/ =/tʃ a/")
    assert look_up(wugsmith.foma(grammar), ["tʃa", "pa"], tmp_path) == [{"dʃa"}, {"tʃa"}]


def test_refusals_name_the_rule(file_regression):
    messages = []
    for text in [
        "settle: a -> e / _ C0 e @repeat",
        "double: ([]*)=1 -> $1 $1 / # _ #",
        "a -> e / # ([]*)=1 _ $1 #",
        "far: V -> [αback] / [V, αback] ... _",
        "V V* -> a",
        "syllables CV\nV -> ∅ / . _ @ltr",
        "V V -> a @tier=V",
        "block one @first-match\n  a -> e @optional",
        "-s @tags=PL",
        "lexicon\n  tener /tener/ PFV:/tuver/",
    ]:
        with pytest.raises(wugsmith.WugsmithError) as refusal:
            wugsmith.foma(wugsmith.read(text))
        messages.append(f"{refusal.value}\n")
    file_regression.check("\n".join(messages), encoding="utf-8")


@frozen
class Feet(Statement):
    pass


def test_what_is_not_listed_as_supported_is_refused_by_name(monkeypatch):
    (rule,) = wugsmith.read("a -> e @optional").rules
    monkeypatch.setitem(supported.STATEMENTS, type(rule), supported.STATEMENTS[type(rule)] - {"optional"})
    plain = replace(rule, optional=False)
    for statements, refusal in [
        ((Feet(), plain), "is a `feet` line"),
        ((Block(mode="cyclic"), plain), "is @cyclic"),
        ((replace(plain, sites="alternate"),), "is @alternate"),
        ((rule,), "is @optional"),
    ]:
        with pytest.raises(wugsmith.WugsmithError, match=f"can't export to foma: .* {refusal}"):
            wugsmith.foma(Grammar(statements))


def test_a_grammar_without_segments_is_exported():
    assert "define Segment [~[?*]];" in wugsmith.foma(wugsmith.read("inventory custom"))


@pytest.mark.parametrize("name", REFUSED)
def test_bundled_prosody_that_is_refused(name):
    with pytest.raises(wugsmith.WugsmithError, match=REFUSED[name]):
        wugsmith.foma(name)


@pytest.mark.parametrize(
    "text, cause",
    [
        ("feet iamb\nt -> d / $( _", "has a foot's edge"),
        ("feet iamb @keep", "is @keep"),
        ("σ -> ∅ / _ #", "does more to a σ"),
        ("a -> i / [σ, αback] _ [αback]", "σ with a tone or a variable"),
        ("a -> i / _ .\nsyllables CV\nt -> d", "second `syllables`"),
        ("block @phrase\nt # V -> # t V", "more or less than one segment"),
        ("block @phrase\nr: t -> d\nlexicon\nx /at/ [-r]", "marks or tags"),
        ("block @phrase\nt -> d\nblock\nd -> n", "follows a @phrase block"),
        ("block @phrase\nt -> d / σ _", "phrasal and mentions syllables"),
        ("phrases\ncells sg pl", "phrases in several cells"),
        ("feature tonic", "`feature` line"),
        ("u -> i @keep-tone", "@keep-tone"),
    ],
)
def test_prosody_that_is_refused(text, cause):
    with pytest.raises(wugsmith.WugsmithError, match=re.escape(cause)):
        wugsmith.foma(wugsmith.read(HEAD + text))


PROSODIC_SEGMENTS = ["p", "t", "t", "n", "tː", "a", "a", "i", "u", "aː", "ˈa", "ˌi"]
TEMPLATES = ["(C)V(C)", "(C)(C)V(V)(C)", "CV"]
WEIGHTS = ["", "", "heavy Vː", "heavy Vː | V n | V V"]
SYLLABLES = ["σ", "σ", "[σ, +heavy]", "[σ, -heavy]", "ˈσ", "[σ, -stress]", "[σ, +high, -heavy]"]


def random_feet(rng):
    options = [
        ["trochee", "moraic-trochee", "iamb"],
        ["@ltr", "@rtl", "@leftmost", "@rightmost"],
        ["", "@main=first", "@main=last"],
        ["", "@extrametrical=σ", "@extrametrical=C"],
        ["", "@degenerate"],
    ]
    return "feet " + " ".join(map(rng.choice, options))


def random_syllable_rule(rng):
    left, right = (" ".join(rng.sample([*SYLLABLES, "σ*", "C"], rng.choice([0, 1, 1, 2]))) for _ in range(2))
    on_syllable = f"{rng.choice(SYLLABLES)} -> {rng.choice(['[+stress]', '[-stress]', '[+long]', '[+primary]'])}"
    rewrite = rng.choice([on_syllable, on_syllable, "t -> n", "∅ -> p", "V -> ∅"])
    exception = rng.choice(["", "", "// _ #", "// σ σ _"])
    options = rng.choice(["", "", "@leftmost", "@rightmost"])
    return f"{rewrite} / {rng.choice(['', '#'])} {left} _ {right} {rng.choice(['', '#'])} {exception} {options}"


@needs_foma
@pytest.mark.parametrize("seed", range(24))
@pytest.mark.parametrize("invent", [random_feet, random_syllable_rule])
def test_random_feet_and_syllables(invent, seed, tmp_path):
    rng = random.Random(seed)
    head = f"phonemes p t tː n a aː i iː u uː\nsyllables {rng.choice(TEMPLATES)}\n{rng.choice(WEIGHTS)}"
    text = f"{head}\n{invent(rng)}"
    assert disagreements(wugsmith.read(text), random_words(rng, PROSODIC_SEGMENTS, 400), tmp_path) == [], text


@needs_foma
@pytest.mark.parametrize("seed", range(20))
def test_random_phrases(seed, tmp_path):
    rng = random.Random(seed)

    def side():
        return " ".join(rng.sample(["C", "V", "#", "#", "+", "C0", "{C, #}", "t"], rng.choice([0, 1, 2])))

    def rule():
        rewrite = rng.choice(["t -> d", "C -> ∅", "V -> ∅", "a -> i n", "V -> [+stress]"])
        option = rng.choice(["", "", "@leftmost", "@rightmost", "@optional"])
        return f"{rewrite} / {rng.choice(['', '', '##'])} {side()} _ {side()} {rng.choice(['', '', '##'])} {option}"

    text = f"{HEAD}u -> i / _ #\nblock sandhi @phrase\n{rule()}\n{rule()}"
    words = ["".join(rng.choices([*SEGMENTS, "t+a"], k=rng.randint(1, 3))) for _ in range(100)]
    phrases = [" ".join(rng.choices(words, k=rng.randint(1, 3))) for _ in range(300)]
    assert disagreements(wugsmith.read(text), phrases, tmp_path) == [], text


COMPOUNDS = """cells SG PL
-s @cell=PL
rendaku: k -> ɡ / + _
lexicon
 fog /kiri/
 chain /kusari/ [-rendaku]
 ox /ok/ PL:/ik/
 man /man/ PL=/men/
 anchor /ok+kusari/
"""


@needs_foma
def test_a_compound_is_right_or_is_left_out_with_a_warning(tmp_path):
    grammar, notes = wugsmith.read(COMPOUNDS), []
    right = ["ta+kiri@PL", "ok+kusari@PL", "ta+kusarin@SG", "ta+ok@SG", "ok+ta@PL", "man+ta@PL"]
    left_out = ["ta+kusari@SG", "kusari+kiri@SG", "ta+kusari+ta@PL", "ta+ok@PL", "ta+man@PL"]
    script = wugsmith.foma(grammar, tell=notes.append)
    stems, cells = zip(*(word.split("@") for word in right), strict=True)
    assert look_up(script, right, tmp_path) == list(map(set, Engine(grammar).apply(stems, None, cells).forms))
    assert look_up(script, left_out, tmp_path) == [set()] * len(left_out)
    assert "That concerns chain, ox, man." in notes[0] and notes[0] in script
    wugsmith.foma(wugsmith.read("k -> ɡ / + _\nlexicon\n fog /kiri/"), tell=notes.append)
    assert len(notes) == 1
