"""Marks on a class mean what they mean on a literal segment."""

from itertools import permutations

import pytest

import wugsmith

STOPS = "class Stop = {p, t, k}\n"
HEIGHTS = "class High = {i, u}\nclass Mid = {e, o}\n"
CASES = [
    ("V -> ˈV / _ C0 #", "ˌpaˌta > ˌpaˈta, pata > patˈa"),
    ("ˈV -> V", "ˌpaˈta > ˌpata"),
    ("ˌV -> V", "ˌpaˈta > paˈta"),
    ("ˈV -> ˌV", "paˈta > paˌta"),
    ("[V, +stress] -> V", "ˌpaˈta > pata"),
    ("ˈV C ˈV -> V C ˈV", "ˈpaˈta > paˈta"),
    ("ˈV -> Vː", "paˈta > paˈtaː"),
    ("ˈV -> j V", "ˈpeta > ˈpjeta"),
    ("ˈVː -> Vː", "paˈtaː > pataː"),
    ("ˈVː -> ˈV", "paːˈtaː > paːˈta"),
    ("V́ː -> Vː", "páː > paː, pá > pá"),
    ("V́ -> V̀", "pátá > pàtà"),
    ("V⁵¹ -> V³⁵", "man⁵¹ > man³⁵, xau⁵¹ > xau³⁵, ma⁵⁵ > ma⁵⁵"),
    ("V -> V³ / _ C0 #", "pata > pata³, pan > pan³"),
    ("Ṽ -> Vː", "pã́ > páː"),
    ("Ṽ -> V n", "pˈã > pˈan"),
    ("Vː -> V V", "pˈaː > pˈaa, páː > páá"),
    ("Cː -> C C", "atːa > atta"),
    ("Cʰ -> C h", "pʰa > pha, ha > ha, bʱa > bha"),
    ("Cʰ C -> C Cʰ", "apʰta > aptʰa"),
    ("Cʲ -> j C", "atʲ > ajt, aj > aj, aɲ > aɲ"),
    ("Cʷ -> C", "kʷaw > kaw, kw a > k a"),
    ("Cʼ -> C", "kʼaʔ > kaʔ, t͡sʼa > t͡sa, ɓa > ɓa"),
    ("Cˤ -> C", "tˤaħ > taħ"),
    ("Cˠ -> C", "aɫ > al, tˠak > tak"),
    ("C -> Cˠ", "pal > pˠalˠ, tʲa > tˠa"),
    ("C -> Cʷ / _ u", "ku > kʷu, wu > wu, pu > pʷu"),
    ("C -> Cʲ / _ i", "ki > kʲi, ji > ji, t͡si > t͡sʲi, ɫi > lʲi"),
    ("C̩ -> ə C", "batn̩ > batən"),
    ("[C, +syllabic] -> ə / p _", "pt̩ > pə, kt̩̀ > kt̩̀"),
    ("C̩ -> a", "pt̩̀ > pà, pś̩ > pá"),
    ("[C, +syllabic] -> a", "pt̩̀ > pà, pś̩ > pá"),
    ("C̩ -> ∅", "pt̩̀ > p"),
    ("[C, +syllabic] -> ∅", "pt̩̀ > p, pś̩ > p"),
    ("class High = [C, tone=H]\n[High, +syllabic] -> ∅", "pt̩́ > p, pt̩̀ > pt̩̀"),
    ("C -> C̩ / C _ #", "batn > batn̩"),
    ("V̯ -> V", "ai̯ > ai"),
    ("V -> V̯ / V _", "ai > ai̯"),
    ("V -> V̥ / C̥ _ C̥", "kita > ki̥ta, kida > kida"),
    ("C̪ -> C", "t̪aθ > taθ"),
    ("V̰ -> V ʔ", "pa̰ > paʔ"),
    ("ⁿC -> C", "aᵐbaⁿda > abada"),
    ("C -> ⁿC / V _", "abaɡa > aᵐbaᵑɡa"),
    ("ʰC -> Cː", "moʰk > mokː"),
    ("[C, -◌ʲ] -> ʔ", "tʲat > tʲaʔ"),
    (STOPS + "Stopʰ -> Stop", "pʰasʰ > pasʰ"),
    (STOPS + "Stop -> Stopʰ / # _", "pat > pʰat"),
    (STOPS + "Stopʰ -> Stopʼ", "pʰat > pʼat"),
    (STOPS + "class Spirant = {f, θ, x}\nStopʰ -> Spirant", "pʰatkʰ > fatx"),
    (HEIGHTS + "Highː -> Midː", "piːtuːki > peːtoːki"),
    (HEIGHTS + "ˈHigh -> Mid", "ˈpitu > ˈpetu"),
    ("class V = {a, e, i}\nVː -> V", "paːti > pati"),
    ("class stops = {p, t}\nstopsʰ -> stops", "pʰa > pa"),
    ("{p, t}ʰ -> {f, θ}", "pʰatʰap > faθap"),
    ("ˈ{e, o} -> {j e, w e}", "ˈpoto > ˈpweto"),
    ("{i, u}ː -> {e, o}ː", "piːtu > peːtu"),
    ("[+high]ː -> [-high]", "piːtu > peːtu"),
    ("[{e, o}, +stress] -> {i, u}", "ˈpeto > ˈpito"),
    ("[V, -{i, u}] -> ə", "pitaku > pitəku"),
    ("[V, +high] C -> C V", "it > ti, at > at"),
    ("V=1 -> $1 ʔ ˈ$1", "pa > paʔˈa"),
    ("[+nasal] C=1 -> ⁿ$1", "anba > aᵐba"),
    ("C=1 h -> $1ʰ", "apha > apʰa"),
    ("inventory custom\nsegment p [-spread]\nsegment P [+spread]\nsegment a [+x]\nCʰ -> C", "Pa > pa"),
    ("inventory letters\n{t, k}ʼ -> x", "tʼak > xak"),
]


@pytest.mark.parametrize(("text", "pairs"), CASES)
def test_marks(derives, text, pairs):
    derives(text, pairs)


@pytest.mark.parametrize(
    "rule",
    ["ˈV -> ˈVː", "ˌV -> V", "ˈVː -> ˈV", "V²¹⁴ -> V³⁵", "Cʷʰ -> Cʷ", "C -> ⁿC", "Cʰ -> [C, +◌ʲ]", "{p, t}ʰ -> {f, s}"],
)
def test_marks_are_written_back_as_typed(rule):
    assert wugsmith.write(wugsmith.read(rule)).strip() == rule


@pytest.mark.parametrize("target", ["Cʲ", "ⁿC", "ˈVː", "{p, t}ʰ"])
@pytest.mark.parametrize("change", ["[V, -nasal]", "[C, -nasal]", "[V, -nasal] a"])
def test_a_matrix_is_written_back_though_its_bare_class_would_be_refused(target, change):
    grammar = wugsmith.read(f"{target} -> {change}")
    assert wugsmith.write(grammar).strip() == f"{target} -> {change}"


@pytest.mark.parametrize(
    ("name", "letter", "marks"),
    [
        ("C", "t", ["ʰ", "ʲ", "ʷ", "ː", "ʷʰ", "ʲː", "ʼ", "\u032a", "\u031a"]),
        ("V", "a", ["ː", "\u0303", "\u0303ː", "\u0330"]),
    ],
)
def test_a_class_and_a_literal_swap_their_diacritics_alike(name, letter, marks):
    for old, new in permutations(["", *marks], 2):
        word = letter + old
        by_class = wugsmith.apply(wugsmith.read(f"{name}{old} -> {name}{new}"), word)
        assert by_class == wugsmith.apply(wugsmith.read(f"{letter}{old} -> {letter}{new}"), word), (old, new)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("class stops = {p, t}\ns -> ∅ / _ stop", "stops"),
        ("class stop = {p, t}\ns -> ∅ / _ stops", "stop"),
        ("class Stop = {p, t}\ns -> ∅ / _ Stops", "Stop"),
        ("class Stop = {p, t}\ns -> ∅ / _ stop", "Stop"),
        ("class front = {i, e}\nk -> c / _ frnot", "front"),
        ("class front = {i, e}\nk -> c / _ {frunt, j}", "front"),
        ("class front = {i, e}\nclass other = {frnt, j}", "front"),
        ("class back = {u, o}\nclass front = {i, e}\nback -> fronnt", "front"),
        ("a -> e / _ nasal", "[nasal]"),
    ],
)
def test_a_slip_for_a_name_is_no_run_of_segments(text, meant):
    with pytest.raises(wugsmith.WugsmithError) as error:
        wugsmith.read(text)
    assert error.value.hint.startswith(f"Did you mean {meant}?")


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("class stops = {p, t}\ne -> ∅ / _ s t o p", "estop > stop"),
        ("class stops = {p, t}\ne -> ∅ / _ 'stop'", "estop > stop"),
        ("class stops = {p, t}\ne -> ∅ / _ stop\nlexicon\nhalt /estop/", "estop > stop"),
        ("class front = {i, e}\n-frunt", "a > afrunt"),
        ("class nas = {m, n}\na -> e / _ na", "ana > ena"),
    ],
)
def test_segments_that_are_meant_are_no_slip(derives, text, pairs):
    derives(text, pairs)
