from itertools import product

import pytest

import wugsmith
from wugsmith.engine.derivation import Engine
from wugsmith.engine.sounds.letters import ENGLISH, readable_letters

IPA = "pbtdʈɖcɟkɡqɢʔmɱnɳɲŋɴʙrʀⱱɾɽɸβfvθðszʃʒʂʐçʝxɣχʁħʕhɦɬɮʋɹɻjɰlɭʎʟʘǀǃǂǁɓɗʄɠʛʍwɥʜʢʡɕʑɺɧiyɨʉɯuɪʏʊeøɘɵɤoəɛœɜɞʌɔæɐaɶɑɒɚɝɫ"


@pytest.mark.parametrize(("inventory", "segments"), [("ipa", list(IPA)), ("english", ENGLISH.split())])
def test_no_two_segments_are_alike(inventory, segments):
    inventory = Engine(wugsmith.read(f"inventory {inventory}")).inventory
    assert len({tuple(inventory.value(one, name) for name in inventory.names) for one in segments}) == len(segments)


@pytest.mark.parametrize(
    ("matrix", "members"),
    [
        ("[velar]", "k ɡ ŋ x w"),
        ("[liquid]", "l ɹ r ɾ"),
        ("[glide]", "w j"),
        ("[sibilant]", "s ʃ t͡ʃ"),
        ("[plosive, -voice]", "p t k q ʔ"),
        ("[glottal]", "ʔ h"),
        ("[V, +back]", "u o a ə"),
        ("[mid]", "e o ə"),
    ],
)
def test_natural_classes(matrix, members):
    segments = "p t k ɡ q ʔ m n ŋ s ʃ t͡ʃ x h l ɹ r ɾ w j i u e o æ a ə".split()
    marked = wugsmith.apply(wugsmith.read(f"{matrix} -> ∅"), segments)
    assert [one for one, output in zip(segments, marked, strict=True) if not output] == members.split()


def test_every_obstruent_has_a_partner_in_voicing():
    pairs = dict(zip("ptʈckqɸfθsʃʂçxχħɬɕ", "bdɖɟɡɢβvðzʒʐʝɣʁʕɮʑ", strict=True))
    grammar = wugsmith.read("[-sonorant, αvoice] -> [-αvoice]")
    assert wugsmith.apply(grammar, [*pairs, *pairs.values()]) == [*pairs.values(), *pairs]


# The chart's columns, with segments that have another articulation besides.
COLUMNS = {
    "bilabial": "p b m ʙ ɸ β ɓ ʘ w ʍ ɥ k͡p pʲ mˠ m̩ β̞",
    "labiodental": "ɱ ⱱ f v ʋ p̪ fʷ",
    "dental": "θ ð ǀ t̪ n̪ʲ ðˤ",
    "alveolar": "t d n r ɾ s z ɬ ɮ ɹ l ɺ ɗ ǃ ǁ ɫ tʲ sˤ nʷ n̩",
    "postalveolar": "ʃ ʒ t͡ʃ ʃʲ n̠ ɧ",
    "retroflex": "ʈ ɖ ɳ ɽ ʂ ʐ ɻ ɭ ʈʲ",
    "palatal": "c ɟ ɲ ç ʝ j ʎ ʄ ǂ ɕ ʑ ɥ cʷ",
    "velar": "k ɡ ŋ x ɣ ɰ ʟ ɠ w ʍ k͡p ɧ kʷ kʲ xˤ ŋ̩",
    "uvular": "q ɢ ɴ ʀ χ ʁ ʛ qʷ qʲ",
    "pharyngeal": "ħ ʕ ʜ ʢ ʡ ħʷ",
    "glottal": "ʔ h ɦ hʷ ʔʲ",
}
ROWS = {
    "plosive": "p ɡ ʔ ʡ ɓ ǃ ᶢǃ ɡ͡ǃ dⁿ tˡ k̚ ʰt",
    "+nasal": "m ɴ ᵑǃ ŋ͡ǀ ǃ̃ ᵑ̊ǁ",
    "fricative": "β ɬ h r̝ ɹ̝ ʎ̝̊ t̞",
    "+approximant": "ʋ ɹ j l r β̞ ð̞ ɣ̞ ʁ̞",
}


@pytest.mark.parametrize("table", [COLUMNS, ROWS])
def test_the_chart_is_read_as_it_is_printed(table):
    segments = list(dict.fromkeys(" ".join(table.values()).split()))
    for name, members in table.items():
        outputs = wugsmith.apply(wugsmith.read(f"[C, {name}] -> ∅\n[+consonantal, {name}] -> ∅"), segments)
        assert {one for one, output in zip(segments, outputs, strict=True) if not output} == set(members.split()), name


@pytest.mark.parametrize(
    ("tied", "like"), [("k͡ʡ", "k"), ("ʡ͡k", "k"), ("q͡ʡ", "ʡ"), ("c͡k", "k"), ("k͡c", "c"), ("c͡q", "c"), ("tʲ͡k", "k")]
)
def test_two_closures_have_one_tongue_body(tied, like):
    inventory = Engine(wugsmith.read("")).inventory
    for name in ("high", "low", "front", "back"):
        assert inventory.value(tied, name) == inventory.value(like, name), name


def test_no_tied_segment_is_high_and_low_or_front_and_back():
    inventory = Engine(wugsmith.read("")).inventory
    pieces = [letter for letter in readable_letters() if len(letter) == 1] + "tʲ tˠ tˤ kʲ qʲ nʲ ẗ".split()
    for first, second in product(pieces, repeat=2):
        features = inventory.features(f"{first}\u0361{second}")
        assert not (features.get("high") and features.get("low")), first + second
        assert not (features.get("front") and features.get("back")), first + second


def test_a_vowel_has_no_place():
    assert (
        wugsmith.apply(wugsmith.read("{[velar], [palatal], [bilabial], [uvular], [pharyngeal]} -> ∅"), "iuoaɚ")
        == "iuoaɚ"
    )


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("V -> i", "moʰk > miʰk, m oʰ k > m i ʰk, aⁿda > iⁿdi, aⁿ d a > i ⁿd i, aᵈn > iᵈn"),
        ("C -> p", "adⁿa > apa, atʰka > appa, ʰma > pa, ˀba > pa, atˢa > apa, amᵊ > ap, a q ˖ > a p"),
        ("[+prenasal] -> ∅", "aⁿdaᵐbadⁿa > aaadⁿa, aᵑǃa > aᵑǃa"),
        ("segment tʃ\n[+prenasal] -> ∅", "aⁿtʃa > aa"),
        ("[+high] -> ∅", "aʲuˤaˠ > aʲaˠ"),
        ("a -> e", "pa˧ˀ˥ > pe˧ˀ˥, p a ˩̰ > p e ˩̰, p a ² ⁴ > p e ²⁴, ū́a > ū́e, t⁽ʷ⁾a > t⁽ʷ⁾e, ɐ͡ra > ɐ͡re"),
        ("a -> e", "ȵ a + ts ɿ ³³ > ȵ e ts ɿ ³³, s u/w a > s w e, á/a > e, k’ a > kʼ e, p a : > p aː"),
        ("a -> e", "pa ~ ta > pe ~ te, pa ~ pe > pe"),
        ("a -> e / # C _", "*pa > *pe, *ᵐ p a > * ᵐp e, ᵑ̊ ǀ a > ᵑ̊ǀ e"),
        ("t -> d / _ V", "atVt > adVt, t Vː > d Vː"),
        ("[tone=214] -> e", "m a ² ¹ ⁴ ⁻ ² ¹ ⁽ ⁴ ⁾ > m e ²¹⁴⁻²¹⁽⁴⁾"),
        ("V -> [+nasal] / _ m", "láꜜmá > lã́ꜜmá"),
        ("z -> s / _ V", "lez‿ami > les‿ami, l e z ‿ a > l e s ‿ a"),
        ("l -> r / # _", "²lana > ²rana, ¹ˈlana > ¹ˈrana, ꜜla > ꜜra, ↗la > ↗ra"),
        ("a -> o / _ #", "láꜜ > lóꜜ"),
        ("∅ -> e / # _", "²sta > ²esta"),
        ("-ma", "líꜜ > líꜜma"),
        ("syllables (C)V(C)\nz -> s / _ .", "lez‿ami > lez‿ami, lez‿mi > les‿mi"),
        ("á -> ꜜá / á _", "láá > láꜜá"),
        ("‿ -> ∅", "lez‿a > leza"),
        ("'²' -> '¹'", "²lana > ¹lana"),
    ],
)
def test_what_dictionaries_print(derives, text, pairs):
    derives(text, pairs)


@pytest.mark.parametrize("word", ["pa☃", "pa%", "pa̵", "p ṅ a", "paš", "paᴓ", "paś", 'pa"'])
def test_the_line_that_a_refusal_offers_works(word):
    with pytest.raises(wugsmith.WugsmithError) as error:
        wugsmith.apply(wugsmith.read("p -> b"), word)
    line = error.value.hint.split("`")[1]
    assert wugsmith.apply(wugsmith.read(f"{line}\np -> b"), word) == word.replace("p", "b")


def test_a_spaced_comma_divides_variants():
    assert wugsmith.apply(wugsmith.read("a -> e"), "p a , t a") == "p e ~ t e"
