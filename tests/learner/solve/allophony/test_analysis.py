import pytest

from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Comment, Grammar
from wugsmith.learner.solve.allophony.analysis import solve_allophony
from wugsmith.learner.solve.problem import Paradigm, Problem

SIBILANTS = "ʃima kaʃi ʃiku muʃi toʃi ʃita sato kusa mes soku asu senak miso kasta isu"


def solved(text, *groups):
    texts = text.split()
    rows = enumerate(zip(Engine(Grammar()).split(texts), texts, strict=True))
    problem = Problem(("",), tuple(Paradigm(f"w{row}", (word,), (typed,)) for row, (word, typed) in rows))
    return solve_allophony(problem, [group.split() for group in groups])


def test_a_minimal_pair_is_a_contrast():
    grammar, notes = solved("pata bata tap", "p b")
    assert notes == (
        "[p] and [b] contrast.\n  [p], 2 times: # _ a | a _ #\n  [b], 1 time: # _ a\n  1 minimal pair: pata vs bata",
    )
    assert not grammar.rules


def test_words_that_differ_in_stress_too_are_no_minimal_pair():
    _, (note, *_) = solved("ˈpʰata paˈta", "p pʰ")
    assert "No minimal" in note


def test_shared_environments_suggest_a_contrast():
    grammar, (note,) = solved("pata batan pani banit upi ubit apu abut", "p b")
    assert note.startswith("[p] and [b] seem to contrast")
    assert not grammar.rules


def test_two_words_tell_nothing():
    grammar, (note,) = solved("pita abu", "p b")
    assert note.startswith("These words can't tell whether [p] and [b] contrast.")
    assert not grammar.rules


def test_thin_evidence_is_called_so():
    grammar, (note, _) = solved("ʃima kaʃi sato kusa mes", "s ʃ")
    assert "so few words that it may be chance" in note
    assert [entry.stem for entry in grammar.entries] == ["sima", "kasi", "sato", "kusa", "mes"]


@pytest.mark.parametrize("group", ["s ʃ", "ʃ s"])
def test_the_elsewhere_case_is_the_phoneme_and_the_file_says_so(group):
    grammar, (note, rule) = solved(SIBILANTS, group)
    assert "The phoneme is /s/, the elsewhere case." in note
    assert rule == "The rule:\n  palatalization: s -> ʃ / _ i"
    assert [line.text for line in grammar.every(Comment)] == note.splitlines()


def test_stress_tone_and_length_stay_on_the_phoneme():
    grammar, _ = solved("qéːta ˈqema taqe qen nuqèː tíːma ˈkita mani sin pitu", "i e")
    assert [entry.stem for entry in grammar.entries][:5] == ["qíːta", "ˈqima", "taqi", "qin", "nuqìː"]


def test_a_sound_that_no_word_has_is_named_with_the_nearest():
    with pytest.raises(WugsmithError, match="no word has the sound r\nDid you mean ɾ?"):
        solved("lata aɾa", "l r")


def test_an_affricate_that_the_words_have_untied():
    with pytest.raises(WugsmithError, match="The words have tʃ as two segments"):
        solved("tʃita tama", "t t͡ʃ")


def test_tone_is_no_difference():
    with pytest.raises(WugsmithError, match="is not two different sounds"):
        solved("pá tà", "á à")


def test_no_variable_is_left_without_its_partner():
    grammar, _ = solved("aŋka iŋɡu taŋku uŋɡa antu inda nata ana unda kanu tan nika", "n ŋ")
    assert [entry.stem for entry in grammar.entries][:2] == ["anka", "inɡu"]
    assert str(grammar.rules[0]).count("α") in (0, 2)
