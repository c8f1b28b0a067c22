from dataclasses import replace

import pytest

from wugsmith.dsl.formatting import formatted
from wugsmith.dsl.printer import Printer, print_grammar
from wugsmith.dsl.reader import read_grammar
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Comment, Grammar, InventoryDeclaration
from wugsmith.learner.solve.problem import Paradigm, Problem, Solution
from wugsmith.learner.solve.writing.grammar import written

IPA = Engine(Grammar())
DEVOICING = "[-sonorant] -> [-voice] / _ #"
HARMONY = "V -> [αback] / [V, αback] C0 + C0 _ @repeat"


def words(texts):
    """`-` is a null affix, and `?` a gap."""
    return tuple(None if text == "?" else () if text == "-" else IPA.split([text])[0] for text in texts)


def rules(*lines):
    return tuple(read_grammar("\n".join(lines), "<test>").rules)


def analysis(table, suffixes, found, prefixes="", given=None):
    """Each row of the table is a stem and its forms. Its lemma is `w1`, `w2` and so on."""
    rows = [row.split() for row in table.split(";")]
    cells = ("sg", "pl", "du")[: len(suffixes.split())]
    paradigms = tuple(Paradigm(f"w{n}", words(forms), tuple(forms)) for n, (_, *forms) in enumerate(rows, 1))
    stems = words(stem for stem, *_ in rows)
    heard = [*stems, *(form for paradigm in paradigms for form in paradigm.forms if form)]
    phonemes = tuple(sorted({segment for word in heard for segment in word}))
    before = words(prefixes.split() or "-" * len(cells))
    solution = Solution(phonemes, before, words(suffixes.split()), stems, ((),) * len(stems), found, 20.0)
    return Problem(cells, paradigms, (InventoryDeclaration("ipa"),), given), solution


def said(grammar):
    """The comments that have lines of their own, unwrapped."""
    return " ".join(line.text for line in grammar.every(Comment))


@pytest.fixture
def key(cli, tmp_path):
    """Write a solution, and hold the file to all that is asked of every one."""

    def write(problem, solution, *runners_up, **options):
        grammar, notes = written(problem, solution, runners_up, **options)
        text = print_grammar(grammar)
        assert read_grammar(text, "key.rules") == grammar
        assert formatted(text, "key.rules") == text
        assert all(len(line.text) <= 106 for line in grammar.every(Comment))
        (tmp_path / "key.rules").write_text(text, encoding="utf-8")
        checked = cli("check", "key.rules")
        assert checked.code == 0 and "no problems" in checked.out + checked.err
        if not any("your entries" in note for note in notes):
            for row in problem.paradigms:
                for cell, form, typed in zip(problem.cells, row.forms, row.typed, strict=True):
                    assert not form or Engine(grammar).apply([""], [row.lemma], [cell]).lines == [typed]
        return grammar, notes

    return write


def test_the_whole_file(key):
    table = "lod lut lodi; kot kot koti; bor bur bori; mur mur muri"
    grammar, notes = key(*analysis(table, "- i", rules("o -> u / _ [+voice] #", "d -> t / _ #")))
    assert notes == ()
    assert print_grammar(grammar).splitlines() == [
        "inventory ipa",
        "cells sg pl",
        "",
        "block affixes",
        "  -i                              @cell=pl",
        "",
        "% Crucial orders, each with the *form that the other order would give:",
        "% - raising before final-devoicing, which counterbleeds it: /lod/ gives lut, not *lot.",
        "block phonology",
        "  % Not /bur/ with u -> o before r: mur ~ muri keeps its u.",
        "  raising:        o -> u / _ [+voice] #  % /bor/: bur ~ bori",
        "",
        "  % Not /lot/ with t -> d before i: kot ~ koti keeps its t.",
        "  final-devoicing: d -> t / _ #  % /lod/: lut ~ lodi",
        "",
        "lexicon",
        "  w1            /lod/",
        "  w2            /kot/",
        "  w3            /bor/",
        "  w4            /mur/",
    ]


@pytest.mark.parametrize(
    ("table", "suffixes", "rule", "argument"),
    [
        (
            "rab rap raba; kan kan kana",
            "- a",
            DEVOICING,
            "No pair rules out /rap/ with p -> b in raba: only simplicity",
        ),
        ("lak la laka; lat la lata", "- a", "C -> ∅ / _ #", "choose between k (la ~ laka) and t (la ~ lata)."),
        ("lak la laka; ma ma maa", "- a", "C -> ∅ / _ #", "with ∅ -> k between a and a: ma ~ maa has no k there."),
        ("tabl tabil tabla; sabil sabil sabila", "- a", "∅ -> i / C _ C #", "sabil ~ sabila keeps its i."),
        # A k before a is no evidence against t͡ʃ -> k, and a t͡ʃ before i may come from the rule itself.
        ("mak maka mat͡ʃi; t͡ʃim t͡ʃima t͡ʃimi", "a i", "k -> t͡ʃ / _ i", "No pair rules out /mat͡ʃ/"),
        # The stem that alternates can't testify for itself.
        ("ass as assi", "- i", "C=1 -> ∅ / $1 _ #", "No pair rules out /as/"),
    ],
)
def test_the_case_against_the_opposite_rule(key, table, suffixes, rule, argument):
    grammar, _ = key(*analysis(table, suffixes, rules(rule)))
    assert argument in said(grammar)


def test_an_acute_once_in_every_word_is_stress(key):
    found = rules("V -> [tone=H] / _ C0 V C0 #", "[o, -tone] -> a / _ C0 [tone=H]")
    grammar, _ = key(*analysis("tom tóma tamíle; lam láma lamíle", "a ile", found))
    assert [rule.name for rule in grammar.rules if rule.name] == ["stress", "reduction"]
    assert "Not /tam/ with á -> ó before a syllable with a: lamíle ~ láma keeps its á." in said(grammar)


def test_rules_of_one_kind_are_told_apart_by_their_segments(key):
    grammar, _ = key(*analysis("pe pi pen; to tu ton", "- n", rules("e -> i / _ #", "o -> u / _ #")))
    assert [rule.name for rule in grammar.rules if rule.name] == ["e-final-raising", "o-final-raising"]
    assert "No two rules are crucially ordered" in said(grammar)


@pytest.mark.parametrize(
    ("table", "stem"),
    [("klˈub ˈklup ˈkluba", "ˈklub"), ("klˈub klˈup klˈuba", "klˈub"), ("ru⁵¹b ru⁵¹p ru⁵¹ba", "ru⁵¹b")],
)
def test_stress_and_tone_stand_where_the_table_has_them(key, table, stem):
    grammar, _ = key(*analysis(table, "- a", rules(DEVOICING)))
    assert grammar.entries[0].stem == stem
    assert grammar.rules[-1].comment.startswith(f"/{stem}/: ")


def test_a_prefix_and_a_suffix_are_two_lines(key):
    grammar, _ = key(*analysis("tak tak ɡetakt; lis ? ɡelist", "- t", (), prefixes="- ɡe"))
    assert [Printer(grammar).rule(rule) for rule in grammar.rules] == ["ɡe-", "-t"]


def test_exceptions_are_marked_or_listed(key):
    grammar, notes = key(*analysis("rab rap raba; klub klub kluba; man man mena", "- a", rules(DEVOICING)))
    assert print_grammar(grammar).splitlines()[-2:] == [
        "  w2            /klub/          [-final-devoicing]",
        "  w3            /man/           pl=/mena/",
    ]
    assert notes == (
        "These forms are underived, so their entries list them:\n"
        "  w3 (pl): the table has mena, but the rules give mana",
        "These stems are marked as exceptions to a rule:\n  w2: [-final-devoicing]",
    )


def test_a_rule_that_does_no_work_is_dropped(key):
    grammar, _ = key(*analysis("rab rap raba", "- a", rules("s -> z / V _ V", DEVOICING)))
    assert [rule.name for rule in grammar.rules if rule.name] == ["final-devoicing"]


@pytest.mark.parametrize(
    ("table", "suffixes", "rule", "sites", "repeat"),
    [
        ("rab rap raba", "- a", f"{DEVOICING} @repeat", "all", False),
        ("tul tul tulu; til til tily", "- u", HARMONY, "ltr", False),
        ("ast ast azdba", "- ba", "[-sonorant] -> [+voice] / _ [-sonorant, +voice] @repeat", "rtl", False),
    ],
)
def test_a_repeating_rule_is_put_plainly(key, table, suffixes, rule, sites, repeat):
    grammar, _ = key(*analysis(table, suffixes, rules(rule)))
    assert (grammar.rules[-1].sites, grammar.rules[-1].repeat) == (sites, repeat)


def test_the_phonemes_are_listed_if_a_change_chooses_among_them(key):
    spirants = rules("[-sonorant, +voice] -> [+continuant] / V _ V")
    needed, _ = key(*analysis("pad pad paða", "- a", spirants))
    idle, _ = key(*analysis("rab rap raba", "- a", rules(DEVOICING)))
    assert "phonemes a d p ð" in print_grammar(needed)
    assert "phonemes" not in print_grammar(idle)


def test_undecided_forms_are_confirmed_and_follow_the_gloss(key):
    problem, solution = analysis("rab rap raba; kot kot ?", "- a", rules(DEVOICING))
    problem = replace(problem, paradigms=(problem.paradigms[0], problem.paradigms[1]._replace(gloss="cat")))
    grammar, _ = key(problem, replace(solution, rivals=(words(["rap"]), words(["kod"]))))
    assert [entry.comment for entry in grammar.entries] == ["", "cat; or /kod/"]
    assert "The data leave 1 stem undecided" in said(grammar)


def test_harmony_leaves_a_suffix_undecided(key):
    grammar, _ = key(*analysis("tul tul tulu; til til tily", "- u", rules(HARMONY)))
    assert [rule.comment for rule in grammar.rules] == ["or /-y/", "/-u/: tily ~ tulu"]
    assert "Not " not in said(grammar)


def test_runners_up(key):
    problem, best = analysis("rab rap raba; kot kot kota", "- a", rules(DEVOICING))
    other = replace(best, stems=words(["rap", "kot"]), rules=rules("[-sonorant] -> [+voice] / V _ V"), cost=26.5)
    narrower = replace(best, rules=rules("b -> p / _ #"), cost=27)
    grammar, _ = key(problem, best, narrower)
    assert "Analysis 2 costs 27.0: the same underlying forms; another statement of final-devoicing." in said(grammar)
    grammar, _ = key(problem, best, other, rule_text=Printer(Grammar()).rule)
    assert said(grammar).endswith(
        "This analysis costs 20.0, which is the length of its description. The runners-up: - Analysis 2 costs 26.5: "
        "/rap/ for /rab/; [-sonorant] -> [+voice] / V _ V in place of final-devoicing; 1 form underived."
    )


OWN_GRAMMARS = [
    "% Mine.\n[-sonorant] -> [-voice] / _ #",
    "cells sg pl\n-i @cell=pl  % plural\n% Why not?\nmine: [-sonorant] -> [-voice] / _ #\nlexicon\nw1 /lod/  % ice",
    "block late @first-match\nmine: [-sonorant] -> [-voice] / _ #\nlexicon\nw2 /kot/\ntest w2 => kot",
    "phonemes d t o\nblock mine\n[-sonorant] -> [-voice] / _ #\ntest /lad/ => lat",
]


@pytest.mark.parametrize("text", OWN_GRAMMARS)
def test_the_users_lines_stay_as_they_are(key, text):
    given = read_grammar(text, "own.rules")
    found = (*rules("o -> u / _ [+voice] #"), given.rules[-1], *rules("i -> e / r _"))
    grammar, notes = key(*analysis("lod lut lodi; kot kot koti; bor bur bore", "- i", found, given=given))
    assert notes == ()
    assert [line for line in grammar.statements if line in given.statements] == list(given.statements)
    assert [rule.name for rule in grammar.rules if not rule.affix] == ["raising", given.rules[-1].name, "lowering"]
    assert sum(bool(rule.affix) for rule in grammar.rules) == 1
    assert sorted(entry.lemma for entry in grammar.entries) == ["w1", "w2", "w3"]


def test_the_users_entry_is_kept_though_it_is_wrong(key):
    given = read_grammar("lexicon\nw2 /kot/", "own.rules")
    grammar, notes = key(*analysis("rab rap raba; kot kot koda", "- a", rules(DEVOICING), given=given))
    assert grammar.entries[0] == given.entries[0]
    assert notes == (
        "These forms are underived, and your entries for them are kept as they are:\n"
        "  w2 (pl): the table has koda, but the rules give kota",
    )


def test_letters_have_no_features_to_name_a_rule_by(key):
    problem, solution = analysis("rab rap raba; sup sup supa", "- a", rules("b -> p / _ #"))
    grammar, _ = key(replace(problem, declarations=(InventoryDeclaration("letters"),)), solution)
    assert grammar.rules[-1].name == "b-to-p"
    assert "sup ~ supa keeps its p" in said(grammar)


def test_a_list_of_words_has_no_cells(key):
    problem, solution = analysis("ata ada; ta ta; oki oki; ana ama", "-", rules("[-sonorant] -> [+voice] / V _ V"))
    grammar, _ = key(replace(problem, cells=("",)), solution)
    assert grammar.cells == []
    assert grammar.rules[0].comment == "/ata/: ada"
    assert print_grammar(grammar).splitlines()[-1] == "  w4            /ana/           =/ama/"


def test_with_no_form_derived_all_are_listed(key):
    grammar, notes = key(*analysis("rab mi tu", "- a", rules(DEVOICING)))
    assert len(grammar.entries[0].listed) == 2 and len(notes) == 1
