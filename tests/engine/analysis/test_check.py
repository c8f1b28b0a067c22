import pytest

import wugsmith


def found(text, words=()):
    return [(one.place.line, one.kind) for one in wugsmith.check(wugsmith.read(text), words) if not one.note]


@pytest.mark.parametrize(
    "text",
    [
        "[+voice, -voice] -> a",
        "[+high, +low] -> a",
        "a -> e / _ [C, V]",
        "[αback, -αback] -> a",
        "a -> e / _ k // _ C",
        "a -> e / t _ k // t _",
        "a -> e / _ k @tier=V",
        "a # t -> e",
    ],
)
def test_a_rule_that_can_never_match(text):
    assert found(text) == [(1, "impossible")]


def test_a_form_listed_under_a_slip_for_a_cell():
    assert found("-d @cell=past\nlexicon\nx /pa/ pst=/ta/\ny /ka/ future=/ta/") == [(3, "unknown-cell")]


def test_a_rule_outside_its_blocks_cells():
    assert found("block @cell=past\n-d @cell=present") == [(2, "impossible")]


@pytest.mark.parametrize("text", ["a -> a", "[+nasal] -> [+nasal] / _ #", "{p, t} -> [-voice]", "V k -> V k"])
def test_a_rule_that_changes_nothing(text):
    assert found(text) == [(1, "vacuous")]


@pytest.mark.parametrize(
    "text",
    [
        "block @first-match\n-d\n-t / [-voice] _",
        "block @first-match\n-d / C _\n-t / {p, k} _",
        "block @first-match\n-d / [+labial] _\n-t / a [+round] _",
        "block @first-match\n-d / V C0 _\n-t / a n t _",
        "block @first-match\nV -> e / _ C\na -> o / t _ k #",
        'block @first-match\n-d @tags=PL\n-t @cell="N;PL"',
        "block\na -> e\na -> o / _ k",
        "block\n[-sonorant] -> [-voice] / _ #\nb -> m / a _ #",
        "block\nt -> s / _ i\nt -> s / _ i @optional",
    ],
)
def test_a_shadowed_rule(text):
    assert found(text) == [(3, "shadowed")]


@pytest.mark.parametrize(
    "text",
    [
        "[V, +nasal, +long, -voice] -> a",
        "[+diphthong] -> a",
        "[C, +spread-glottis, +long] -> h",
        "[V, tone=H, +stress] -> a",
        "V -> [-stress]",
        "V -> [-long]",
        "V -> [-tone]",
        "V -> [+nasal]\nV -> [-nasal] / _ #",
        "[+sonorant] -> [-voice] / _ #\n[+nasal] -> [+voice] / V _",
        "a -> e / _ k // t _",
        "a -> e / _ C // _ k",
        "a -> e / _ [+high, +low] | _ k",
        "a -> e / _ ([+high, +low]) k",
        "C -> ∅ / _ #\nC -> ∅ / _ #",
        "a -> e\ni -> a\na -> o",
        "a -> e / _ k\nɡ -> k\na -> o / _ k",
        "a -> e / _ k\nt -> ∅\na -> o / _ k",
        "a -> e / _ k\n{t, d} -> {∅, s}\na -> o / _ k",
        "a -> k / _ k\na -> o / _ k",
        "{a, i} -> {e, a}\na -> o",
        "a -> e @optional\na -> o",
        "a -> e @leftmost\na -> o",
        "ˈa -> e\na -> o",
        "a -> e @cell=past\na -> o",
        "block @first-match\na -> a / _ k\na -> e",
        "block @first-match\n-t / [-voice] _\n-d",
        "block @first-match\n-t / [-long] _\n-d / V _",
        "block @first-match\n-t / C=1 $1 _\n-d / C C _",
        "block @first-match\n-t / C _ // s _\n-d / C _",
        'block @first-match\n-t @tags="PL;!DAT"\n-d @tags=PL',
        "block @best\n-d @confidence=0.9\n-t / k _ @confidence=0.5\nlexicon\nwalk /wak/",
        "block @first-match\nt: -t @marked\n-d\nlexicon\nburn /bɜn/ [+t]",
        "block @first-match\nd: -d\n-t\nlexicon\nburn /bɜn/ [-d]\nturn /tɜn/",
        "r: a -> e @marked\nlexicon\nto /to/\ntest /ta/[+r] => te",
        "r: a -> e @exists=0.1\nlexicon\nto /to/ [+r=0.2]",
        "class A = {a}\nclass B = {A, e}\nB -> i",
        "block @best\n-t @confidence=0.9\n-d @confidence=0.5\nblock\nd -> t / k _\nlexicon\nwalk /wak/",
        "class V = {a, e}\nt -> d",
        "inventory letters\n[C, -'t'] -> x / _ #",
    ],
)
def test_no_false_alarm(text):
    assert found(text) == []


@pytest.mark.parametrize("name", [name for name in wugsmith.bundled()["name"] if name != "english-verbs"])
def test_the_library_passes(name):
    assert [str(one) for one in wugsmith.check(name) if not one.note] == []


FAULTY = """\
class Dental = {t, d}
class Labial = {p, b}
block stem
  raise: a -> e @marked
  round: i -> y @marked
  front: u -> y / _ x
  nasal: [C, +sonorant] -> [+nasal] / _ #
  drop: k -> ∅ / V _ #
  soften: k -> s / V _ # | # _ #
block suffix @first-match
  t: -t / Dental _ | [+nasal] _
  n: -n / a n _ | o d _
  m: -m / a C _
  d: -d
lexicon
  pan /pan/ [+raise]
  pod /pod/ [+raise, -drop, +front]
  mak /mak/
  tan /tan/
  go /ɡa/ [+raise] =/wɛnt/
"""


def test_messages(cli, tmp_path, file_regression):
    (tmp_path / "faulty.rules").write_text(FAULTY, encoding="utf-8")
    run = cli("check", "faulty.rules")
    assert run.code == 1
    file_regression.check(run.out + run.err, encoding="utf-8")


def test_more_words_can_put_a_rule_to_work():
    text = "u -> y\nr: a -> e @marked\nlexicon\nto /to/"
    assert found(text) == [(1, "unmatched"), (2, "unused-mark")]
    assert found(text, ["tu", "ta[+r]"]) == []


def test_a_mark_that_works_in_one_cell_of_many():
    cells = " ".join(f"c{number}" for number in range(300))
    entries = "\n".join(f"w{number} /ta/ [+r]" for number in range(100))
    assert found(f"cells {cells}\n-k @cell=c298\nr: a -> e / _ k @marked\nlexicon\n{entries}") == []


def test_a_redundant_mark_is_only_a_note(cli):
    run = cli("check", "english-past")
    assert (run.code, run.err) == (0, "english-past: no problems\n")
    (note,) = wugsmith.check(
        wugsmith.read("block @first-match\nt: -t @marked\n-d\nblock\nd -> t / p _\nlexicon\nkeep /kip/ [+t]\nhop /hɒp/")
    )
    assert (note.kind, note.note) == ("redundant-mark", True)


def test_unknown_cells_make_no_alarm():
    """The suffix feeds the change only in a cell that has both tags, which nothing names."""
    text = "-k @tags=PL\na -> e / _ k @tags=DAT\nlexicon\nta /ta/"
    assert found(text) == []
    assert found(f'cells "PL;NOM" "SG;DAT"\n{text}') == [(3, "unmatched")]


def test_an_entry_that_cannot_be_derived():
    (finding,) = wugsmith.check(wugsmith.read("grow: a -> aa @repeat\nlexicon\nta /ta/"))
    assert finding.cause == "deriving ta: rule grow never settles"


def test_a_bad_word_is_located(cli, tmp_path):
    (tmp_path / "words.txt").write_text("lod\nl7d\n", encoding="utf-8")
    run = cli("check", "polish", "-i", "words.txt")
    assert run.code == 1 and run.err.startswith("words.txt:2:") and "unknown symbol 7" in run.err
