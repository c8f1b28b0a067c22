import pytest

from wugsmith.dsl.reader import read_grammar
from wugsmith.engine.derivation import Engine
from wugsmith.learner.common.process_names import named
from wugsmith.learner.common.sound_changes import SoundChange, sound_changes

CASES = [
    ("final-devoicing", "[-sonorant] -> [-voice] / _ #", "rab kod"),
    ("coda-devoicing", "[-sonorant] -> [-voice] / _ C0 #", "badz"),
    ("coda-devoicing", "[-sonorant] -> [-voice] / _ {C, #}", "rab kodna"),
    ("voicing-assimilation", "[-sonorant] -> [αvoice] / _ [-sonorant, αvoice]", "apda abta"),
    ("voicing-assimilation", "z -> s / [-voice] _", "katz"),
    ("intervocalic-voicing", "[-sonorant] -> [+voice] / V _ V", "ata asa"),
    ("post-nasal-voicing", "[-sonorant] -> [+voice] / [+nasal] _", "anta ampa"),
    ("post-nasal-hardening", "l -> d / n _", "anla"),
    ("place-assimilation", "[+nasal] -> [αplace] / _ [C, αplace]", "anpa anka"),
    ("post-nasal-hardening", "h -> p / m _", "amha"),
    ("place-assimilation", "n -> m / _ p", "anpa"),
    ("total-assimilation", "l -> $1 / _ C=1", "alta"),
    ("backness-harmony", "V -> [αback] / [V, αback] C0 _", "tilu"),
    ("rounding-harmony", "i -> u / u C0 _", "tuli"),
    ("rounding-harmony", "i -> u / u C0 _ @ltr", "tuliki"),
    ("vowel-harmony", "V -> [αback, βround] / [V, αback, βround] C0 _", "tuli"),
    ("epenthesis", "∅ -> i / C _ C #", "takt"),
    ("prothesis", "∅ -> e / # _ s C", "sta"),
    ("glide-insertion", "∅ -> j / i _ V", "tia"),
    ("t-insertion", "∅ -> t / V _ V", "nia"),
    ("gemination", "∅ -> $1 / C=1 _ j", "atja"),
    ("syncope", "V -> ∅ / V C _ C V", "patika"),
    ("apocope", "V -> ∅ / _ #", "pati"),
    ("vowel-deletion", "V -> ∅ / V _", "pai"),
    ("cluster-simplification", "C -> ∅ / C _ #", "pakt palk"),
    ("final-nasal-deletion", "[+nasal] -> ∅ / _ #", "pan pam"),
    ("degemination", "s -> ∅ / s _", "passa"),
    ("spirantization", "{b, ɡ} -> [+continuant] / V _", "aba aɡ"),
    ("palatalization", "k -> t͡ʃ / _ i", "aki"),
    ("palatalization", "C -> Cʲ / _ i", "ati"),
    ("deaspiration", "Cʰ -> C / _ s", "atʰs"),
    ("final-raising", "e -> i / _ #", "ate"),
    ("lowering", "iː -> eː", "tiːk"),
    ("shortening", "V -> [-long] / _ C C", "taːkt"),
    ("reduction", "[o, -stress] -> a", "tolˈo"),
    ("glide-formation", "i -> j / _ V", "tia"),
    ("vocalization", "l -> o / _ #", "bil"),
    ("rhotacism", "s -> r / V _ V", "asa"),
    ("flapping", "t -> ɾ / V _ V", "ata"),
    ("debuccalization", "s -> h / _ #", "as"),
    ("nasalization", "V -> [+nasal] / _ n", "an"),
    ("dissimilation", "l -> r / l ... _", "lunalis"),
    ("metathesis", "C=1 r=2 -> $2 $1 / _ #", "patr"),
    ("coalescence", "a i -> e", "tai"),
    ("stress", "V -> [+stress] / _ C0 #", "patak"),
    ("destressing", "ˈV -> V / _ ... ˈV", "pˈatˈa"),
    ("tone-spreading", "a -> á / á C0 _", "pátaka"),
    ("tone-deletion", "á -> [-tone] / á C0 _", "pátá"),
    ("p-to-k", "p -> k / _ u", "apu"),
]


@pytest.mark.parametrize(("name", "rule", "words"), CASES)
def test_a_process_has_its_usual_name(name, rule, words):
    engine = Engine(read_grammar(rule, "<test>"))
    before, after = engine.split(words.split()), engine.split(engine.apply(words.split()).lines)
    assert named(engine, engine.grammar.rules[0], zip(before, after, strict=True)) == name


def test_each_change_has_its_own_context():
    assert sound_changes(tuple("ktpk"), tuple("kitpik")) == [
        SoundChange(("k",), "", "i", ("t", "p", "k")),
        SoundChange(("k", "t", "p"), "", "i", ("k",)),
    ]
