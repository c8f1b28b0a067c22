"""The walk over markings orders rules itself, and witnesses sum up a record. Both must agree with the trace."""

from random import Random

import pytest

import wugsmith
from wugsmith.engine.derivation import Engine
from wugsmith.engine.trace import Status
from wugsmith.learner.scoring.candidates import Wug
from wugsmith.learner.scoring.markings import markings_in_use, morphology
from wugsmith.learner.scoring.walk import derivable
from wugsmith.learner.scoring.witnesses import call_witnesses

CHANGES = ["a -> i", "i -> u", "u -> a", "t -> p", "a -> a", "V -> ∅", "∅ -> i"]
CONTEXTS = ["p _", "_ t", "_ #", "C _ C", "_ + t", "C _ // _ p"]
OPTIONS = ["", "", "@optional", "@leftmost", "@rightmost", "@ltr", "@rtl", "@cell=past", "@tags=present", "@exists=0.2"]
AFFIXES = ["-t", "-pa / V _", "-∅ / t _", "ta-", "-i / C _"]
SIMULTANEOUS = [*CHANGES, "a -> u", "t V -> pi", "V t -> ∅", "∅ -> u / _ t", "∅ -> ∅ / _ #"]
GIFTS = ["", "@gives=A", "@gives=B", "@gives=+strong"]
CONDITIONS = ["", "", "@tags=A", "@tags=!B", '@tags="past;B"']


def random_stem(random):
    return "".join(random.choice("pt") + random.choice("aiu") for _ in range(2)) + random.choice(["", "t"])


def random_grammar(random, modes, tagged=False):
    lines, marks = ["cells past present"], []
    for block in range(3):
        mode = random.choice(modes)
        lines.append(f"block b{block} {mode} {random.choice(['', '', '@cell=past', *(['@tags=!A'] * tagged)])}")
        for name in (f"r{block}{number}" for number in range(3)):
            if mode == "@simultaneous":
                body = f"{random.choice(SIMULTANEOUS)} {random.choice(['', '', '@leftmost', '@rightmost'])}"
            elif random.random() < 0.3:
                body = f"{random.choice(AFFIXES)} {random.choice(['', '', '@optional'])}"
            else:
                body = f"{random.choice(CHANGES)} / {random.choice(CONTEXTS)} {random.choice(OPTIONS)}"
            if mode == "@best":
                body = body.replace("@optional", "")
            if tagged:
                body += f" {random.choice(GIFTS)} {'' if '@tags' in body else random.choice(CONDITIONS)}"
            marked = random.choice(["", "", "@marked", "@marked=strong"])
            lines.append(f"{name}: {body} {marked} @confidence=0.{random.randint(1, 9)}")
            marks.append({"": f"-{name}", "@marked": f"+{name}", "@marked=strong": "+strong"}[marked])
    if tagged:
        lines += ["block last", "-u @marked=strong", '-a @tags="A;B"']
    lines.append("lexicon")
    for number in range(6):
        carried = ", ".join(dict.fromkeys(random.sample(marks, 3)))
        lines.append(f"w{number} /{random_stem(random)}/ [{carried}] {random.choice(['', '', '', 'past=/pu/'])}")
    return wugsmith.read("\n".join(lines))


def walked_and_derived(seed, modes, tagged=False):
    random = Random(seed)
    engine = Engine(random_grammar(random, modes, tagged))
    wugs = [Wug(random_stem(random), cell) for cell in ("past", "present") for _ in range(3)]
    if tagged:
        wugs += [wug._replace(tags=("A",)) for wug in wugs]
    markings = [
        ", ".join(("+" if plus else "-") + name for name, plus in marking)
        for marking in markings_in_use(engine.grammar)
    ]
    for wug, candidates in zip(wugs, derivable(engine, wugs, every_marking=False), strict=True):
        typed = [f"{wug.stem}[][{marks} {' '.join(wug.tags)}]" for marks in markings]
        outputs = engine.apply(typed, cells=[wug.cell] * len(markings))
        yield {candidate.text for candidate in candidates}, {form for forms in outputs.forms for form in forms}


@pytest.mark.parametrize("seed", range(30))
def test_the_candidates_are_what_the_engine_derives_under_each_marking(seed):
    for walked, derived in walked_and_derived(seed, ["", "@first-match"]):
        assert walked == derived


@pytest.mark.parametrize("seed", range(40))
def test_so_they_are_with_tags_gifts_and_simultaneous_blocks(seed):
    for walked, derived in walked_and_derived(seed, ["", "@first-match", "@simultaneous"], tagged=True):
        assert walked == derived


STRESS = [
    *("feet trochee @ltr", "feet trochee @rtl", "feet iamb @rtl", "feet moraic-trochee @rightmost @extrametrical=σ"),
    *(
        "V -> [-stress]",
        "[V, -stress] -> ∅ / V C _ C V",
        "t -> p / $( _",
        "V -> [+long] / _ $)",
        "σ -> ∅ / σ σ _ #",
        "-ta",
    ),
]
TONE = ["associate", "associate @rtl", "-Ⓗ", "Ⓛ-", "-ta", "Ⓗ -> Ⓛ", "V -> ∅ / _ # @keep-tone", "V -> i / t _"]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(("first", "bodies", "melody"), [("feet iamb @ltr", STRESS, ""), ("", TONE, "ⓁⒽ")])
def test_so_they_are_with_feet_and_tones(first, bodies, melody, seed):
    random = Random(seed)
    rules = [
        f"r{number}: {body} {random.choice(['', '@marked'])}" for number, body in enumerate(random.sample(bodies, 6))
    ]
    last = ["block @simultaneous", "p -> t / $( _"] if first else []
    engine = Engine(wugsmith.read("\n".join(["syllables (C)V(C)", first, *rules, *last])))
    stems = [random_stem(random) + random.choice(["", "a", "ipa"]) + melody for _ in range(4)]
    markings = [f"[+{name}]" for marking in markings_in_use(engine.grammar) for name, _ in marking]
    for stem, candidates in zip(stems, derivable(engine, list(map(Wug, stems)), every_marking=False), strict=True):
        outputs = engine.apply([stem + marks for marks in ["", *markings]])
        assert {candidate.text for candidate in candidates} == {form for forms in outputs.forms for form in forms}


def test_forms_that_differ_only_in_their_feet_stay_apart():
    text = "syllables CV\nfeet trochee @ltr\nagain: feet trochee @rtl @marked\nV -> [-stress]\n"
    grammar = wugsmith.read(text + "block @simultaneous\nt -> k / $( _")
    expected = wugsmith.apply(grammar, ["tatata", "tatata[+again]"])
    assert len(set(expected)) == 2
    assert list(wugsmith.wug(grammar, "tatata")["form"]) == expected


@pytest.mark.parametrize("scorer", ["cues", "nsfc", "analogy"])
@pytest.mark.parametrize(("name", "stem"), [("latin-to-spanish", "plectum"), ("mende", "paloⒽⓁ")])
def test_a_bundled_grammar_with_prosody_gives_what_apply_does(name, stem, scorer):
    test = wugsmith.wug(name, stem, scorer=scorer)
    unmarked = [item.candidate.text for item in test.items if item.candidate.unmarked]
    assert (
        unmarked
        == [wugsmith.apply(name, stem, cell=item.wug.cell) for item in test.items if item.candidate.unmarked]
        != []
    )


@pytest.mark.parametrize("text", ["block @cyclic\na -> e", "block @phrase\na -> e", "a -> e @derived"])
def test_cycles_and_phrases_are_refused(text):
    with pytest.raises(wugsmith.WugsmithError, match="a wug test can't follow"):
        wugsmith.wug(wugsmith.read(text), "pa")


def test_a_stem_that_a_best_rule_matches_in_too_many_ways_fails_alone():
    grammar = wugsmith.read("block @best\nundouble: ...=1 $1 -> $1")
    test = wugsmith.wug(grammar, ["papa", "a" * 1000], strict=False)
    assert test["form"][0] == "pa"
    assert ["too many ways" in fault.cause for fault in test.faults] == [True]


VERBS = """
block roots @first-match
  en: e n -> ∅ / _ # {}
block ablaut @simultaneous
  a: i -> a @marked @gives={}
  u: i -> u @marked @gives={}
block suffixes @first-match
  -∅ {}
  -te
lexicon
  sing /siŋen/ [+a] @tags=V @seen=past
  mix /misen/ past:/mosen/
"""


@pytest.mark.parametrize("every_marking", [False, True])
@pytest.mark.parametrize("root", ["", "@gives=EN"])
@pytest.mark.parametrize(("gift", "asks"), [("STRONG", "@tags=STRONG"), ("+strong", "@marked=strong")])
def test_the_strong_suffix_comes_only_with_ablaut_and_the_citation_ending_never_stays(gift, asks, root, every_marking):
    engine = Engine(wugsmith.read(VERBS.format(root, gift, gift, asks)))
    [found] = derivable(engine, [Wug("plinen", "past")], every_marking)
    assert {(one.text, one.unmarked) for one in found} == {("plinte", True), ("plan", False), ("plun", False)}


def test_a_form_that_takes_a_given_mark_is_unmarked():
    engine = Engine(wugsmith.read("∅ -> ∅ / x _ # @gives=+umlaut\numlaut: u -> y @marked\n-ə"))
    [[candidate]] = derivable(engine, [Wug("bux")], every_marking=False)
    assert (candidate.text, candidate.unmarked) == ("byxə", True)


def test_many_marked_rivals_for_one_site_are_all_counted():
    rules = "".join(f"r{number}: i -> {vowel} @marked\n" for number, vowel in enumerate("aeou" * 6))

    def shares(mode):
        [found] = derivable(Engine(wugsmith.read(f"block b {mode}\n{rules}")), [Wug("pit")], every_marking=True)
        return {candidate.text: candidate.markings for candidate in found}

    assert shares("@simultaneous").keys() == shares("@first-match").keys()
    assert shares("@simultaneous")["pit"] == pytest.approx(2**-24)


@pytest.mark.parametrize("seed", range(15))
def test_the_winner_of_a_best_block_is_among_the_candidates(seed):
    for walked, derived in walked_and_derived(seed, ["", "@first-match", "@best"]):
        assert walked >= derived


def test_a_marking_that_no_best_rule_allows_passes_through():
    engine = Engine(wugsmith.read("block @best\ni: -i @marked\nu: -u @marked\nlexicon\nx /pat/ [+i, +u]\ny /kat/ [+i]"))
    [found] = derivable(engine, [Wug("mut")], every_marking=False)
    assert {one.text: (one.markings, one.unmarked) for one in found} == {
        "mut": (0.25, True),
        "muti": (0.5, False),
        "mutu": (0.25, False),
    }


@pytest.mark.parametrize("seed", range(20))
def test_witnesses_are_those_of_the_trace(seed):
    random = Random(seed)
    grammar = random_grammar(random, ["", "@first-match", "@best"])
    engine, entries = Engine(grammar), grammar.entries
    traces = engine.trace(
        [entry.stem for entry in entries], [entry.lemma for entry in entries], ["past"] * len(entries)
    )

    def lemmas(rule, *statuses):
        return [
            trace.entry.lemma
            for trace in traces
            if any(step.rule is rule and step.status in statuses for step in trace.steps)
        ]

    found = derivable(engine, [Wug(random_stem(random), "past") for _ in range(3)], every_marking=False)
    candidates = [candidate for candidates in found for candidate in candidates]
    call_witnesses(engine, "past", candidates)
    for candidate in candidates:
        rules = [rule for rule in candidate.rules if rule.mark or rule in morphology(grammar)]
        if not rules:
            assert candidate.support == candidate.exceptions == ()
            continue
        undergoers = [lemmas(rule, Status.APPLIED, Status.VACUOUS) for rule in rules]
        rarest = rules[undergoers.index(min(undergoers, key=len))]
        assert set(candidate.support) == set.intersection(*map(set, undergoers))
        assert list(candidate.exceptions) == lemmas(rarest, Status.UNMARKED, Status.EXCEPTION, Status.PREEMPTED)


def test_a_word_that_an_earlier_suffix_takes_is_an_exception_to_a_later_one():
    text = "block @first-match\n-i @marked=odd\n-s / t _\nlexicon\npat /pat/ [+odd]\nkit /kit/"
    rows = {row["form"]: row for row in wugsmith.wug(wugsmith.read(text), "mut", scorer="nsfc")}
    assert (rows["muts"]["support"], rows["muts"]["exceptions"]) == ("kit", "pat")


def test_a_wug_is_given_tags_in_its_brackets():
    grammar = wugsmith.read("block @first-match\n-n @tags=FEM\n-s\nlexicon\nx /pata/ @tags=FEM\ny /kito/")
    assert [row["form"] for row in wugsmith.wug(grammar, ["muta[FEM]", "muta"])] == ["mutan", "mutas"]
    with pytest.raises(wugsmith.WugsmithError, match="Did you mean FEM"):
        wugsmith.wug(grammar, "muta[FEMM]")
