"""A feature change gives what a phonologist expects, or an error."""

import random

import pytest

import wugsmith
from wugsmith.engine.derivation import Engine
from wugsmith.engine.sounds.features import PLACES
from wugsmith.engine.sounds.letters import letters

ASSIMILATION = "[C, +nasal] -> [αplace] / _ [C, αplace]"
CASES = [
    (ASSIMILATION, "anʔa > anʔa, anha > anha, anɦa > anɦa, anhʷa > anhʷa"),
    (ASSIMILATION, "ankʷa > aŋkʷa, amtʲa > antʲa, anʲpa > amʲpa, anwa > aŋwa, anja > aɲja, amɹa > anɹa"),
    (ASSIMILATION, "ank͡pa > aŋ͡mk͡pa, ant͡ɕa > aɲt͡ɕa, anθa > an̪θa, anɫa > anɫa"),
    ("[glottal] -> [αplace] / _ [C, αplace]", "aʔpa > appa, ahka > axka"),
    ("∅ -> ə / [αplace] _ [αplace]", "ttʲ > tətʲ, ʔh > ʔh"),
    ("V -> [αplace] / [V, αplace] ʔ _", "uʔi > uʔu"),
    ("[C, +round] -> [-round]", "kʷa > ka, pʷa > pa, kʷʰa > kʰa"),
    ("C -> [+round]", "kata > kʷatʷa, ha > hʷa, ŋa > ŋʷa"),
    ("phonemes b d ɡ β ð ɣ s a\nC -> [+continuant]", "badaɡa > βaðaɣa"),
    ("phonemes b d ð s a\nC -> [+continuant, +voice]", "da > ða"),
    ("C -> [+voice]", "kʼa > ɡa"),
    ("C -> [-high]", "tʲat > tat"),
    ("C -> [+back]", "tʲal > tˠaɫ"),
    ("C -> [+voice]", "kʷa > ɡʷa, ᵐpa > ᵐba, ss a > zː a"),
    ("C -> [-voice]", "bʱa > pʰa, ᵐba > ᵐpa"),
    ("C -> [+labial]", "ka > pa, tʲa > pʲa"),
    ("C -> [+dorsal, +high, -low, -front, +back]", "pat > pˠatˠ"),
    ("C -> [glottal]", "tas > ʔah"),
    ("C -> [palatal]", "tasan > caɕaɲ"),
    ("[velar] -> [bilabial]", "ᵑɡu > ᵐbu, kʲu > pʲu"),
    ("C -> [+prenasal]", "baɡa > ᵐbaᵑɡa"),
    ("C -> [+continuant]", "paka > ɸaxa, ᵐba > ᵐβa"),
    ("C -> [-continuant]", "faʃa > pat͡ʃa"),
    ("C -> [+nasal]", "t͡ʃa > ɲa, ᵐba > ma, ǃa > ǃ̃a"),
    ("C -> [+tap]", "ata > aɾa, ana > aɾ̃a"),
    ("k -> [+strident]", "ki > t͡ʃi"),
    ("j -> [-sonorant]", "ja > ʝa"),
    ("V -> [+round]", "pa > pɒ"),
    ("V -> [-back]", "p au > p æu"),
    ("segment ṭ = ʈ\nt -> [retroflex]", "ta > ṭa"),
    ("segment S = s [-continuant]\ns -> [-continuant]", "sa > Sa"),
    # Letters that only a tie makes one segment have the features of their head, and it is what changes.
    ("V -> [-nasal]", "ɐ͡r > ɐ͡r, ɐ̃͡r > ɐ͡r, ˈpɐ̃́͡r > ˈpɐ́͡r"),
    ("V -> [+nasal]", "ɐ͡r > ɐ̃͡r, r͡a > r͡ã"),
    ("V -> [+high]", "e͡r > i͡r"),
    ("V -> Vː", "ɐ͡r > ɐː͡r"),
    ("V -> [-diphthong]", "ɐ͡r > ɐ"),
    ("C -> [+voice]", "s͡ma > z͡ma, z͡ma > z͡ma"),
    ("Cʰ -> C", "s͡mʰa > s͡ma, sʰ͡ma > s͡ma"),
    ("[alveolar] -> t", "s͡ma > ta, f͡ma > f͡ma"),
    (ASSIMILATION, "anf͡ma > aɱf͡ma"),
    ("C -> [tone=H]", "at̄ > at˦, an̄ > ań"),
    ("C -> [+voice]", "t͜sa > d͡za"),
]


@pytest.mark.parametrize(("text", "pairs"), CASES)
def test_changes(derives, text, pairs):
    derives(text, pairs)


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("[+nasal] -> [αplace] / _ [C, αplace]", "ãpa"),
        ("[+nasal] -> [αplace] / _ [C, αplace]", "ãka"),
        ("V -> [-continuant]", "a"),
        ("l -> [bilabial]", "la"),
        ("n -> [glottal]", "na"),
        ("p -> [-anterior]", "pa"),
        ("k -> [+tap]", "ka"),
        ("C -> [-continuant, +delayed-release]", "s͡ma"),
        ("phonemes t j a\nCʰ -> [-high, +sonorant]", "tʰa"),
    ],
)
def test_there_is_no_closest_segment_of_another_kind(text, word):
    with pytest.raises(wugsmith.WugsmithError, match="gives no segment"):
        wugsmith.apply(wugsmith.read(text), word)


@pytest.mark.parametrize("change", ["[+round]", "Cʷ"])
def test_a_table_never_lends_another_letters_secondary_articulation(change):
    table = "inventory custom\nsegment p [place=1, -round]\nsegment k [place=3, -round]\nsegment kʷ [place=3, +round]\n"
    grammar = wugsmith.read(f"{table}C -> {change}")
    assert wugsmith.apply(grammar, "k") == "kʷ"
    with pytest.raises(wugsmith.WugsmithError):
        wugsmith.apply(grammar, "p")


@pytest.mark.parametrize(("change", "mark"), [("+round", "ʷ"), ("-back", "ʲ"), ("+spread", "ʰ"), ("+long", "ː")])
def test_any_plain_obstruent_takes_a_diacritic(change, mark):
    plain = list("pbtdʈkɡqʔfsʃx")
    assert wugsmith.apply(wugsmith.read(f"C -> [{change}]"), plain) == [letter + mark for letter in plain]


def test_the_hint_names_what_else_to_state():
    with pytest.raises(wugsmith.WugsmithError) as error:
        wugsmith.apply(wugsmith.read("phonemes d n a\nd -> [+sonorant]"), "da")
    assert "to allow n, state [+nasal] too" in error.value.hint
    assert wugsmith.apply(wugsmith.read("phonemes d n a\nd -> [+sonorant, +nasal]"), "da") == "na"


SEGMENTS = [*Engine(wugsmith.read("")).inventory.table, *"kʷ tʲ sˤ pʰ bʱ kʼ ᵐb ʰk n̥ t̪ sː ã aː β̞ m̩ ᵑǃ".split()]
FEATURES = sorted({name for features in letters().values() for name in features} - {"stress"} | {"prenasal"})
MAJOR = {"syllabic", "consonantal", "sonorant", "approximant"}
# The features that a change may reach without naming them, because a phonologist takes it for granted.
GRANTED = {
    "nasal": {"sonorant"},
    "sonorant": {"nasal"},
    "lateral": {"nasal", "consonantal"},
    "tap": {"sonorant", "consonantal"},
    "trill": {"sonorant", "consonantal"},
}
SECONDARY = {"ʷ": {"round", "labial"}, **dict.fromkeys("ʲˠˤ", {"dorsal", "high", "low", "front", "back"})}


@pytest.mark.parametrize("feature", [*FEATURES, *PLACES])
def test_every_change_of_every_segment_touches_only_what_it_mentions(feature):
    for sign in ["+"] if feature in PLACES else "+-":
        engine = Engine(wugsmith.read(f"[] -> [{sign}{feature}]"))
        inventory, outputs = engine.inventory, engine.apply([engine.inventory.spelling(one) for one in SEGMENTS])
        reached = {feature, *GRANTED.get(feature, ()), *(MAJOR - {"syllabic"} if feature in MAJOR else ())}
        for old, new in ((old, forms[0]) for old, forms in zip(SEGMENTS, outputs.forms, strict=True) if forms):
            case = f"{old} [{sign}{feature}] {new}"
            if sign == "+":
                assert inventory.matches(engine.grammar.rules[0].change[0], new), case
            else:
                assert not inventory.value(new, feature), case
            held = {"syllabic", "sonorant", "nasal", "long"} | (
                {"consonantal"} if inventory.value(old, "sonorant") else set()
            )
            for name in held - reached:
                assert inventory.value(new, name) == inventory.value(old, name), case
            for mark, names in SECONDARY.items():
                assert feature in names or (mark in old) == (mark in new) or "ɫ" in old + new, case


@pytest.mark.parametrize("minus", ["high", "low", "front", "tense", "delayed-release"])
@pytest.mark.parametrize("other", ["+sonorant", "-consonantal", "+syllabic", "+continuant", "+approximant"])
def test_a_stated_minus_never_comes_out_plus(minus, other):
    engine = Engine(wugsmith.read(f"C -> [-{minus}, {other}]"))
    segments = "p t tʰ ʈ s ʃ ʒ t͡ʃ m n l r ʔ h".split()
    for old, forms in zip(segments, engine.apply(segments).forms, strict=True):
        assert not any(engine.inventory.value(new, minus) for new in forms), f"{old} > {forms}"


@pytest.mark.parametrize("seed", range(5))
def test_an_exact_match_in_a_table_always_wins(seed):
    rng = random.Random(seed)
    names = ["syllabic", "sonorant", "nasal", "high", "round", "distributed"]
    symbols = [letter + marks for letter in ("t", "t̪", "n", "a") for marks in ("", "ʲ", "ʷ", "ʰ", "ː")]
    rows = dict(zip(symbols, rng.sample(range(1 << len(names)), len(symbols)), strict=True))

    def matrix(row, bits):
        return "[" + ", ".join("-+"[row >> bit & 1] + names[bit] for bit in bits) + "]"

    table = "".join(f"segment {symbol} {matrix(row, range(len(names)))}\n" for symbol, row in rows.items())
    for _ in range(20):
        old, new = rng.sample(symbols, 2)
        change = matrix(rows[new], [bit for bit in range(len(names)) if (rows[old] ^ rows[new]) >> bit & 1])
        assert wugsmith.apply(wugsmith.read(f"inventory custom\n{table}[] -> {change}"), old) == new
