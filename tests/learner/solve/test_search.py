"""Made-up languages, each with a known analysis that the search must find from the surface forms."""

import random

import pytest

import wugsmith
from wugsmith.dsl.printer import Printer
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar
from wugsmith.learner.solve import search as searching
from wugsmith.learner.solve.problem import Paradigm, Problem
from wugsmith.learner.solve.search import search

ENGINE = Engine(Grammar())


@pytest.fixture(autouse=True)
def short_search(monkeypatch):
    monkeypatch.setattr(searching, "ENOUGH", 10_000_000)


def problem_of(rows, given=None):
    paradigms = [
        Paradigm(f"w{number}", tuple(None if form == "-" else ENGINE.split([form])[0] for form in row))
        for number, row in enumerate(rows)
    ]
    return Problem(tuple(f"c{cell}" for cell in range(len(rows[0]))), tuple(paradigms), given=given)


def table(rules, frames, stems):
    grammar = wugsmith.read(rules)
    words = ([frame.replace("_", f"+{stem}+").strip("+") for frame in frames.split()] for stem in stems)
    return [wugsmith.apply(grammar, row) for row in words]


def solved(rows, given=None):
    solution = search(problem_of(rows, given))[0]
    return solution, list(map("".join, solution.stems)), list(map(Printer(Grammar()).rule, solution.rules))


DEVOICING = "[-sonorant] -> [-voice] / _ #"
OBSTRUENT_STEMS = "lab mod nuɡ raz lap mit nak mos ban dol zum ɡor"


@pytest.mark.parametrize(
    ("rules", "frames", "stems"),
    [
        ([DEVOICING], "_ _a", OBSTRUENT_STEMS),
        (["∅ -> i / C _ C #"], "_ _a", "katl masn tuɡr pelm kal sin butil napin tok"),
        (["[+nasal] -> [αplace] / _ [C, αplace]"], "_ an_", "pata kili tomu buna ɡora ata imu deni ukol mapi"),
        (["V -> ∅ / V _"], "_ _in _ka", "tapa kolu mite nar sul pakam lo"),
        # Counterbleeding: the vowel lengthens before a consonant that then devoices.
        (
            ["V -> [+long] / _ [+voice] #", DEVOICING],
            "_ _a",
            f"{OBSTRUENT_STEMS} teb pad kiz sut lek pis",
        ),
    ],
)
def test_it_finds_the_stems_and_the_rules_in_order(rules, frames, stems):
    _, found_stems, found_rules = solved(table("\n".join(rules), frames, stems.split()))
    assert (found_stems, found_rules) == (stems.split(), rules)


def test_a_stem_need_not_be_any_surface_form():
    stems = "kumed tolab sineɡ patuk lemop nisat kolen marul pitaz".split()
    rules = f"V -> ∅ / _ C V #\n{DEVOICING}"
    _, found, _ = solved(table(rules, "_ _a", stems))
    assert found == stems


def test_harmony_is_written_with_a_variable():
    stems = "kel tim sep pol kum dut lip nok".split()
    rows = table(
        "phonemes i e u o k l t m s p d n r\nV -> [αback, βround] / [V, αback, βround] C0 _", "_ _ler _in", stems
    )
    solution, found, rules = solved(rows)
    assert found == stems
    assert len(rules) == 1
    assert "α" in rules[0]


def test_harmony_runs_through_a_long_suffix_and_spares_the_stem():
    stems = "kel tim pal kɨm kitap kalem nimat pasik sɨlen tekɨl lamin".split()
    harmony = "phonemes i e ɨ a k l t m s p n r\nV -> [αback] / [V, αback] C0 + C0 _ @ltr"
    _, found, rules = solved(table(harmony, "_ _ler _ler+in _in+ne", stems))
    assert found == stems
    assert rules == ["V -> [αback] / [V, αback] C0 + C0 _ | + ... [V, αback] C0 _"]


def test_harmony_passes_neutral_vowels():
    stems = "kati mute soli katil putek kylæ pøte tiki sele mæki tupa kolo tyl pal kis molite senipel".split()
    solution, found, rules = solved(table("æ -> a / [V, +back] ... _", "_ _næ _llæ", stems))
    assert found == stems
    assert [rule.split(" / ")[1] for rule in rules] == ["[V, +back] ... _"]


def test_an_affix_is_found_whole_though_no_stem_has_two_forms():
    stems = "pali tomu kesa sura mino leka bota dima ɡule zako nepu ilo ama ruti".split()
    rows = table("[-sonorant] -> [+voice] / _ [-sonorant, +voice]", "ut_", stems)
    solution, found, _ = solved([[*row, "-"] for row in rows])
    assert (solution.prefixes[0], found) == (("u", "t"), stems)


def test_an_exception_is_not_bought_with_a_rule():
    rows = [*table(DEVOICING, "_ _a", [*OBSTRUENT_STEMS.split(), "nod", "maz"]), ["mod", "moda"]]
    _, _, rules = solved(rows)
    assert rules == [DEVOICING]


def test_a_gap_leaves_a_stem_undecided():
    solution, _, _ = solved([*table(DEVOICING, "_ _a", OBSTRUENT_STEMS.split()), ["luk", "-"]])
    assert solution.rivals[-1] == (("l", "u", "ɡ"),)
    assert not any(solution.rivals[:-1])


def test_the_users_rules_affixes_and_stems_are_kept():
    rules = "o -> u / _ [+voice, -nasal] #\n" + DEVOICING
    given = wugsmith.read(f"cells c0 c1\n-i @cell=c1\nmine: {DEVOICING}\nlexicon\nw0 /lab/")
    rows = table(rules, "_ _i", "lab mod noɡ roz lop mot nuk dom dol ɡor sud kuz lur".split())
    solution, stems, _ = solved(rows, given)
    assert stems[:4] == ["lab", "mod", "noɡ", "roz"]
    assert [rule is given.rules[1] for rule in solution.rules] == [False, True]


def test_the_users_stem_stands_even_if_it_is_dearer():
    given = wugsmith.read("lexicon\nw4 /lapə/")
    _, stems, _ = solved(table(DEVOICING, "_ _a", OBSTRUENT_STEMS.split()), given)
    assert stems[4] == "lapə"


def test_an_affix_that_only_some_stems_take_is_refused_by_name():
    given = wugsmith.read("cells c0 c1\nplural: -a / C _ @cell=c1")
    with pytest.raises(wugsmith.WugsmithError, match="rule plural, which is an affix that only some stems take"):
        solved([["lap", "laba"]], given)


def test_a_long_table_is_solved_with_its_rare_rule():
    generator = random.Random(1)
    shapes = ["ptkbdɡmnl", "aeiu", "ptkbdɡmnl", "aeiu", "ptkbdɡnl"]
    stems = list(dict.fromkeys("".join(map(generator.choice, shapes)) for _ in range(300)))
    stems[101], stems[203] = "tapam", "kilum"
    _, found, rules = solved(table(f"{DEVOICING}\nm -> n / _ #", "_ _a", stems))
    assert found == stems
    assert len(rules) == 2


def test_runners_up_have_other_stems_and_cost_more():
    best, second = search(problem_of(table(DEVOICING, "_ _a", OBSTRUENT_STEMS.split())), count=2)
    assert second.cost > best.cost
    assert (second.stems, second.suffixes) != (best.stems, best.suffixes)
