"""`--from` keeps the user's entries, and names each conflict with the data and each broken test."""

from pathlib import Path

import pytest

import wugsmith

LEARNERS = {"compact": {}, "dunbar-ml": {"epochs": 30}, "dunbar-dl": {"epochs": 60}}
REGULAR = [{"lemma": stem, "stem": stem, "form": f"{stem}d"} for stem in ("hʌm", "bæn", "pul", "fib", "sɛl", "lov")]
RULES = "block stems\n  lax: i -> ɛ @marked\nblock suffixes @first-match\n  t: -t @marked\n  regular: -d\nlexicon\n"
DREAM = {"lemma": "dream", "stem": "drim", "form": "drimd"}


def learn(rows, mine, learner="compact", **options):
    notes = []
    options |= LEARNERS.get(learner, {})
    grammar = wugsmith.learn(rows, learner, start=wugsmith.read(mine), tell=notes.append, **options)
    return wugsmith.read(wugsmith.write(grammar)), "\n".join(notes)


def entries(grammar, lemma):
    return [entry for entry in grammar.entries if entry.lemma == lemma]


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize(
    "lines, gives",
    [
        ("dream /drim/ =/drɛmt/ @frequency=7 % my dialect", "drɛmt"),
        ("dream /drim/ =/drɛmt/ =/drɛmpt/", "drɛmt ~ drɛmpt"),
        ("dream /drim/ =//", "no form"),
        ("dream /drim/ [+t, +lax]", "drɛmt"),
        ("dream /drim/ [-regular]", "drim"),
        ("dream /drem/", "dremd"),
        ("dream /drim/ =/drɛmt/\ndream /drim/ [+t]", "drɛmt"),
    ],
)
def test_an_entry_outweighs_the_data(learner, lines, gives):
    grammar, notes = learn([DREAM, *REGULAR], RULES + lines, learner)
    assert entries(grammar, "dream") == wugsmith.read(RULES + lines).entries
    assert f"<table>:1: dream: the data has drimd, but your entry at <grammar>:7 gives {gives}\n" in notes
    assert "derives 6 of the 7 forms" in notes or "misses 1 of the 7 pairs" in notes


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_table_without_lemmas_finds_an_entry_by_its_stem(learner):
    grammar, notes = learn([("drim", "drimd")], RULES + "dream /drim/ =/drɛmt/", learner)
    assert wugsmith.apply(grammar, "drim") == "drɛmt"
    assert "drim: the data has drimd" in notes


def test_only_the_listed_cell_is_kept():
    forms = {"past": "d", "plural": "z"}
    rows = [row | {"form": row["stem"] + end, "cell": cell} for row in [DREAM, *REGULAR] for cell, end in forms.items()]
    grammar, notes = learn(rows, "lexicon\ndream /drim/ past=/drɛmt/")
    assert [wugsmith.apply(grammar, "drim", cell=cell) for cell in forms] == ["drɛmt", "drimz"]
    assert "dream (past): the data has drimd" in notes and "(plural)" not in notes


def test_every_conflict_is_named():
    stems = [f"{onset}{vowel}m" for onset in "ptkbs" for vowel in "aiu"]
    mine = "-d\nlexicon\n" + "\n".join(f"{stem} /{stem}/ =/{stem}t/" for stem in stems)
    assert learn([(stem, f"{stem}d") for stem in stems], mine)[1].count("the data has") == 15


@pytest.mark.parametrize("learner", LEARNERS)
def test_doublets_and_entries_that_the_data_lacks_stay_in_order(learner):
    mine = RULES + "zoom /zum/ [+t] @frequency=3\ndream /drim/\ndream /drim/ [+t, +lax]\nbe /bi/ =/wʌz/ % odd"
    grammar, notes = learn([DREAM, *REGULAR], mine, learner)
    assert grammar.entries[:4] == wugsmith.read(mine).entries
    assert "conflict" not in notes and "yours" not in notes


def test_an_entry_that_falls_short_is_completed_and_named():
    grammar, notes = learn([DREAM | {"form": "drɛmt"}, *REGULAR], RULES + "dream /drim/ [+t]")
    assert wugsmith.apply(grammar, "drim") == "drɛmt"
    assert "changed to fit the data:\n  dream /drim/ [+t, +lax]" in notes


@pytest.mark.parametrize("learner", LEARNERS)
def test_an_underlying_stem_is_used_and_named(learner):
    grammar, notes = learn([{"lemma": "rad", "stem": "rat", "form": "radə"}], "-ə\nlexicon\nrad /rad/", learner)
    assert grammar.entries == wugsmith.read("lexicon\nrad /rad/").entries
    assert "the data has /rat/, but your entry at <grammar>:3 has /rad/" in notes


@pytest.mark.parametrize("learner", ["compact", "dunbar-ml"])
def test_what_the_new_rules_break_is_named(learner):
    rows = [(f"{onset}i{coda}", f"{onset}a{coda}d") for onset in "ptkbs" for coda in "mnl"]
    mine = "-d\nlexicon\nfin /fin/\ntest /pum/ => pumd\ntest /fim/ => fimd\ntest /pum/ => pumt"
    grammar, notes = learn(rows, mine, learner, **({"change_prior": 0} if learner != "compact" else {}))
    assert len(grammar.tests) == 3
    assert notes.endswith(
        "The new rules change forms of yours that the data lacks:\n"
        "  fin: fand, which was find\n"
        "These tests of yours fail with the learned grammar:\n"
        "  <grammar>:5: /fim/ gives famd, not fimd\n"
        "  <grammar>:6: /pum/ gives pumd, not pumt (it failed before, too)"
    )


COMMENTED = """% My verbs
inventory ipa  % broad
scorer confidence  % for wugs

% Strong verbs
block stems  % first
  % after Smith
  lax: i -> ɛ @marked=strong
  low: u -> o @marked=strong
block empty  % to do
block suffixes @first-match
  regular: -d

lexicon  % so far
  % checked
  dream /drim/ [+strong]  % mine
% Tests
test /bul/[+strong] => bold  % shared
% The end
"""


@pytest.mark.parametrize("learner", LEARNERS)
def test_comments_and_shared_marks_are_kept(learner):
    grammar, notes = learn([{"stem": "pam", "form": "pamd"}], COMMENTED, learner)
    text = wugsmith.write(grammar)
    comments = [line[line.index("%") :] for line in COMMENTED.splitlines() if "%" in line]
    assert sorted(comments, key=text.index) == comments
    assert "% checked\n  dream" in text and "scorer confidence" in text
    assert text.count("@marked=strong") == 2 and "/drim/          [+strong]" in text
    assert "yours" not in notes


def test_a_given_phonology_keeps_its_entries_and_comments():
    phonology, notes = wugsmith.read("% final\nd -> t / p + _\nlexicon\ndream /drim/ =/drɛmt/"), []
    grammar = wugsmith.learn([DREAM, *REGULAR], "dunbar-el", phonology=phonology, tell=notes.append)
    assert entries(grammar, "dream") == phonology.entries
    assert "% final" in wugsmith.write(grammar) and "the data has drimd" in notes[0]


@pytest.mark.parametrize("learner", ["compact", "dunbar-ml"])
@pytest.mark.parametrize(
    "mine",
    [
        'include "words.rules" % kept\n-d\ninclude "sounds.rules"',
        '-d\nlexicon\nbe /bi/\ninclude "sounds.rules" % kept\ngo /go/ =/wɛnt/',
    ],
)
def test_included_files_are_written_out(cli, learner, mine):
    files = {
        "words.rules": "lexicon\ngo /go/ =/wɛnt/",
        "sounds.rules": "d -> t / p + _",
        "mine.rules": mine,
        "verbs.tsv": "stem\tform\nhop\thopt\nhum\thumd",
    }
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")
    run = cli("learn", "verbs.tsv", "--from", "mine.rules", "--learner", learner)
    assert "% kept" in run.out
    assert wugsmith.apply(wugsmith.read(run.out), ["go", "tap", "ban"]) == ["wɛnt", "tapt", "band"]


def test_a_child_that_is_part_way_goes_on_hearing_its_words():
    mine = RULES + "dream /drim/ [+lax=0.9, -regular, +t=0.3]"
    grammar, notes = learn([DREAM | {"form": "drɛmt"}, *REGULAR], mine, "dunbar-ml")
    assert "conflict" not in notes
    assert wugsmith.apply(grammar, "drim") == "drɛmt"
