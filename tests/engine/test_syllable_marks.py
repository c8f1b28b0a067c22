"""Stress, tone and dots belong to the syllable."""

import random

import pytest

import wugsmith

CVC = "syllables (C)V(C)\n"
SANDHI = "[tone=214] -> [tone=35] / _ "
STAYING = [
    ("e l a -> a l ə", "ˈmela > ˈmalə, mélà > málə̀"),
    ("e l a -> a l", "mélà > mál, meˈla > ˈmal"),
    ("e l a -> a l ə n e", "mélà > málə̀ne"),
    ("V=1 C=2 V=3 -> $3 $2 $1", "ˈpáti > ˈpíta"),
    ("a i -> i a @tier=V", "ˈpati > ˈpita"),
    ("V -> [+stress] / _ #", "ˌpata > ˌpaˈta"),
]
EDGES = [
    ("a t -> a i t", "pa.ta > pai.ta"),
    ("s k -> ʃ", "as.ka > a.ʃa, asˈka > aˈʃa"),
    ("a i t -> e t", "pai.ta > pe.ta"),
    ("a i -> e", "pa.i.ta > pe.ta"),
    ("i -> j / _ V", "pi.a > pja, ˈpi.a > ˈpja, ka.pi.ˈa > ka.ˈpja"),
    ("ə -> ∅", "pəˈtato > ˈptato, pa.tə.ka > pat.ka, pa.tə > pat, ˈpa.tə.a > ˈpa.ta, pə.tə.ka > ptka"),
    ("∅ -> j / i _ V", "pi.a > pi.ja, piˈa.ta > piˈja.ta"),
    ("∅ -> ʔ / V . _", "a.i > a.ʔiʔ"),
    ("∅ -> ʔ / V _ .", "a.i > aʔ.iʔ"),
    ("s-", "ˈtop > ˈstop"),
    (CVC + "class E = {., #}\nt -> s / _ E", "atka > aska, ata > ata, at > as"),
    (CVC + "∅ -> e / # _ s", "ˈstop > esˈtop, ˈsko.la > es.ˈko.la, ˈskoˌla.ta > esˈkoˌla.ta"),
    (CVC + "-a", "paˈtak > paˈtaka, pan⁵¹ > pan⁵¹a, pa.tak > pa.ta.ka"),
    ("d -> t / _ .", "ladˈri > latˈri, lad⁵ri³ > lat⁵ri³, mo.lad.ˈri > mo.lat.ˈri, mo.la.drˈi > mo.la.drˈi"),
    ("V -> ˈV / _ C0 V #", "pa.la.ba > pa.ˈla.ba"),
    ("...=1 -> $1 $1 / # _ #", "pa.ta > pa.ta.pa.ta"),
    ("{C V}=1 -> $1 $1 / # _", "pa.ta > pa.pa.ta"),
    ("-$1 / # ...=1 _", "pa.ta > pa.ta.pa.ta"),
    ("ˈV -> V", "mo.ladˈri > mo.lad.ri"),
]
DOTS = [
    (". -> ∅ / a _ i", "ka.i.lo > kai.lo"),
    (CVC + ". -> ∅ / a _ i", "ka.i.lo > kai.lo"),
    ("∅ -> . / V _ V", "ko.lea > ko.le.a, kea > ke.a"),
    ("syllables (C)V(V)(C)\n∅ -> . / a _ i\nV -> Vː / _ .", "kailo > kaː.iː.loː"),
    ("a . i -> a i", "ka.i.lo > kai.lo"),
    ("a i -> a . i", "kai.lo > ka.i.lo"),
    ("t . r -> . t r", "pat.ra > pa.tra"),
    (CVC + "t . r -> . t r", "pat.ra > pa.tra"),
    (CVC + "n . ɡ -> ŋ", "an.ɡa > a.ŋa"),
    ("d . -> t", "ad.ma > at.ma"),
    (CVC + "d . -> t .", "ad.ma > at.ma, adma > atma"),
    ("∅ -> . / V _ V @optional", "kea > kea ~ ke.a"),
    ("∅ -> . / . C V _ C @repeat", "patakama > pa.ta.ka.ma"),
    ("-.ta", "pa.ka > pa.ka.ta"),
]
TONES = [
    (SANDHI + "[tone=214] @tier=V", "xau²¹⁴ni²¹⁴ > xau³⁵ni²¹⁴, ni²¹⁴xau²¹⁴ > ni³⁵xau²¹⁴, xau²¹⁴ > xau²¹⁴"),
    (SANDHI + "C0 [tone=214]", "xən²¹⁴xau²¹⁴ > xən³⁵xau²¹⁴, x au ²¹⁴ + n i ²¹⁴ > x au ³⁵ n i ²¹⁴"),
    ("[a, tone=214] -> [tone=35]", "xau²¹⁴ > xau³⁵"),
    ("[a, tone=214] -> e", "xau²¹⁴ > xeu²¹⁴"),
    ("[V, -tone] -> [tone=3]", "xau²¹⁴ma > xau²¹⁴ma³"),
    ("[tone=51] -> [tone=4]", "pan⁵¹ > pan⁴, pan˥˩ > pan˦"),
    ("a -> ∅", "xau²¹⁴ > xu²¹⁴"),
    ("u -> ∅", "xau²¹⁴ma³ > xa²¹⁴ma³"),
    ("u -> w / a _", "xau²¹⁴ > xaw²¹⁴"),
    ("a u -> o", "xau²¹⁴ > xo²¹⁴"),
    ("o -> o u", "po⁵¹ > pou⁵¹, pon⁵¹ta³ > poun⁵¹ta³"),
    ("∅ -> u / o _", "po⁵¹ta³ > pou⁵¹ta³"),
    ("V=1 -> $1 $1", "ma⁵¹ > maa⁵¹"),
    ("-n", "ma⁵¹ > man⁵¹, pa⁵¹t > pa⁵¹tn"),
    ("-tan³", "ma⁵¹ > ma⁵¹tan³, pa > patan³, pan⁵¹ > pan⁵¹tan³"),
    ("-a³", "pan⁵¹ > pan⁵¹a³, ma⁵¹ > ma⁵¹a³"),
    ("pan⁵¹-", "ma³ > pan⁵¹ma³, an³ > pan⁵¹an³"),
    ("...=1 -> $1 $1 / # _ #", "pan⁵¹ > pan⁵¹pan⁵¹, an⁵¹ > an⁵¹an⁵¹, ai⁵¹ > ai⁵¹ai⁵¹, i⁵⁵ > i⁵⁵i⁵⁵"),
    ("...=1 -> $1 $1[-tone] / # _ #", "tɕiaŋ²¹⁴ > tɕiaŋ²¹⁴tɕiaŋ, ai⁵¹ > ai⁵¹ai"),
    ("...=1 -> $1 $1[tone=35] / # _ #", "xau²¹⁴ > xau²¹⁴xau³⁵, man⁵¹ > man⁵¹man³⁵"),
    ("-$1[-tone] / # ...=1 _", "kuai⁵⁵ > kuai⁵⁵kuai"),
    ("-ma³³a⁵¹", "ta⁵⁵ > ta⁵⁵ma³³a⁵¹"),
    ("-ma³³a³³", "ta⁵⁵ > ta⁵⁵ma³³a³³"),
    ("u⁵⁵ -> u³³a⁵¹", "ku⁵⁵ > ku³³a⁵¹, kau⁵⁵ > kau³³a⁵¹"),
    ("V=1 -> $1 $1[tone=1]", "ku⁵⁵ > ku⁵⁵u¹"),
    ("[tone=1] -> ∅", "xau¹ma⁵ > xma⁵"),
    (CVC + "n -> ∅ / _ .", "pan⁵¹an³ > pa⁵¹a³"),
    ("∅ -> ʔ / . _ V", "pan⁵¹an³ > pan⁵¹ʔan³"),
    ("∅ -> k / ŋ _", "paŋ⁵¹ta³ > paŋk⁵¹ta³"),
    ("a -> e", "pa⁵¹nta³ > pe⁵¹nte³, m²¹ka⁵⁵ > m²¹ke⁵⁵, s v ³⁵ + p a ⁰ > s v ³⁵ p e ⁰, ˈpan⁵¹ > ˈpen⁵¹"),
]


@pytest.mark.parametrize(("text", "pairs"), STAYING + EDGES + DOTS + TONES)
def test_the_syllable_keeps_what_is_its_own(derives, text, pairs):
    derives(text, pairs)


def syllables(rng):
    parts = (["p", "tr"], ["a", "i", "au", "ia"], ["", "n"])
    return ["".join(map(rng.choice, parts)) for _ in range(rng.randint(1, 4))]


@pytest.mark.parametrize(
    "rule", ["a -> e", "a -> o u", "u -> w / a _", "i -> ∅ / _ a", "t r -> ʈ", "n -> ŋ k", "a u -> o"]
)
def test_a_rule_within_the_syllable_leaves_every_mark_in_place(rule):
    rng, grammar = random.Random(0), wugsmith.read(rule)
    words = [syllables(rng) for _ in range(200)]
    derived = {one: wugsmith.apply(grammar, one) for word in words for one in word}
    for word in words:
        tones = [rng.choice(["⁵¹", "³", "²¹⁴"]) for _ in word]
        toned = ("".join(map(str.__add__, each, tones)) for each in (word, map(derived.get, word)))
        assert wugsmith.apply(grammar, next(toned)) == next(toned)
        assert wugsmith.apply(grammar, "ˈpa." + ".".join(word)) == ".".join(
            ["ˈ" + wugsmith.apply(grammar, "pa"), *map(derived.get, word)]
        )


def test_an_entry_and_its_listed_forms_keep_their_dots():
    text = CVC + "-o @cell=sg\nlexicon\nfriend /a.ˈmik/\nman /wom/ pl=/wo.mi.ni/\ntest man => wo.mo @cell=sg"
    assert list(map(list, wugsmith.paradigms(wugsmith.read(text)).rows)) == [
        ["friend", "a.ˈmi.ko", "a.ˈmik"],
        ["man", "womo", "wo.mi.ni"],
    ]
    assert not wugsmith.run_tests(wugsmith.read(text)).failures
