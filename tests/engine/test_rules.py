"""Each case is a grammar, then `input > output` pairs separated by commas."""

import pytest

import wugsmith

CASES = {
    "matching": [
        ("e -> i / C _ [+nasal]", "pen > pin, en > en, menem > minim"),
        ("t -> d / V _ V", "atata > adada"),
        ("o -> u / u _", "uooo > uuoo"),
        ("t t -> tː", "attta > atːta, tttt > tːtː"),
        ("e -> i @leftmost", "pepe > pipe"),
        ("V C0 -> ∅ @rightmost", "patakst > pat"),
        ("a -> e / # C C _", "pla > ple, apla > apla, pa > pa"),
        ("# s -> h", "sas > has"),
        ("s # -> h #", "sas > sah"),
        ("{a, a i} -> e", "pai > pe, pa > pe"),
        ("k -> t͡ʃ / _ [V, -back, -i]", "ke > t͡ʃe, ki > ki, ka > ka"),
        ("class Stop = {p, t}\n[C, -Stop] -> h", "ptks > pthh"),
        ("class N = [+nasal]\nV -> ∅ / NC_N", "antana > antna"),
        ("class vowel = {a}\nvowel -> e", "ai > ei"),
        ("[voiceless velar stop] -> ʔ", "kaɡax > ʔaɡax"),
        ("[+syll -hi] -> ə", "pati > pəti"),
        ("a -> e / _ [] i", "pa > pa, ip > ip"),
    ],
    "insertion and deletion": [
        ("∅ -> ə", "pt > əpətə"),
        ("∅ -> ə / C _ C", "ptk > pətək"),
        ("∅ -> ə / C _ | _ C", "pt > əpətə"),
        ("∅ -> ʔ / # _", "a > ʔa,  > "),
        ("V -> ∅", "aia > , pai > p"),
        ("V n -> [+nasal] ∅ / _ #", "pan > pã"),
        ("(t) -> d / a _ a", "aa > ada, ata > ada"),
    ],
    "sets": [
        ("{p, t} -> {t, k}", "pt > tk"),
        ("class A = {p, t}\nclass B = {b, d}\nA -> B / _ #", "pat > pad"),
        ("class A = {p, t}\n{A, k} -> {b, d, ɡ}", "ptk > bdɡ"),
        ("{a i, a u, h} -> {e, o, ∅}", "haipau > epo"),
        ("{e, o} -> {j e, w e}", "peto > pjetwe"),
        ("{e, o} -> {j, w} e", "peto > pjetwe"),
        ("{p, t} {a, i} -> {b, d} {e, u}", "piˈta > buˈde"),
        ("V C -> C V / _ #", "pat > pta"),
    ],
    "features": [
        ("[-son] -> [+voice]", "pʰt͡ʃʧs > bʰd͡ʒʤz"),
        ("[-son] -> [+voice]", "tʃ a k > dʒ a ɡ"),
        ("V -> [-back] / _ C0 i", "muti > myti, moti > møti, mati > mæti"),
        ("V -> [+high]", "peto > pitu"),
        ("[+high] -> [-syllabic] / _ V", "pia > pja, pua > pwa"),
        ("[+son] -> [-voice] / _ #", "pal > pal̥"),
        ("[-son, -voice] -> [+spread glottis] / # _", "tat > tʰat"),
        ("[+nasal] -> [+syllabic] / C _ #", "batn > batn̩"),
        ("d -> [+nasal]", "da > na"),
        ("n -> [+labial]", "na > ma"),
        ("[+nasal] -> [+dorsal]", "mana > ŋaŋa"),
        ("C -> [+nasal]", "patak > manaŋ"),
        ("C -> [-nasal]", "manaŋ > badaɡ"),
        ("C -> [-continuant]", "βasaɣ > bataɡ"),
        ("V -> [αATR] / [V, αATR] C _", "pitɛ > pite, pʊto > pʊtɔ"),
        ("m -> [velar]", "ma > ŋa"),
        ("C -> Cʲ / _ i", "tisi > tʲisʲi"),
        ("V -> Ṽ / _ n", "pan > pãn"),
        ("phonemes p t s a\nt -> [+continuant]", "ta > sa"),
        ("inventory english\n[-son] -> [+voice]", "tʃɪk > dʒɪg"),
        ("segment I = i [0back]\n[0back, +syll] -> u", "pIpi > pupi"),
    ],
    "as textbooks print it": [
        ("Vː → V / _ C C", "pˈáːpt > pˈápt, paː > paː"),
        ("Ṽ → V", "pã > pa"),
        ("ˈV → V / _ #", "pˈa > pa"),
        ("V́ → V / _ #", "pátá > páta"),
        ("[+obs, +vd] → [−vcd]", "ban > pan"),
        ("[-son, -cont] → [+s.g.]", "pa > pʰa"),
        ("∅ -> [V, +high, -back, -round, +tense] / C _ C", "pt > pit"),
        ("class Glide = [-syll]\ni -> [Glide] / _ V", "pia > pja"),
        ("phonemes i e y ø ɯ a u o\nV -> [αback] / [V, αback] C0 _", "kuler > kular, evlar > evler"),
        ("[+nasal] -> [αplace] / _ [C, αplace]", "anja > aɲja"),
        ("inventory english\nV -> [+tense]", "sɛ > seɪ, sɔ > soʊ, sɪ > si"),
        ("segment p [+anterior]\n[+ant, -cor] -> b", "pat > bat"),
        ("inventory letters\nclass V = {a, w}\nC -> x", "yaw-b > xaw-x"),
        ("t -> d / _ ˈCV", "atˈra > adˈra, ˈatra > ˈatra"),
        ("[+long] -> x\n[C, +round] -> p", "a ss a ttʃ a ll a kw a > a x a x a x a p a"),
        ("t ʃ -> s", "tʃ a t ʃ > tʃ a s"),
        ("r: a -> e @marked\ns: -d", "pa[+ r] > ped, pa[+r][-s] > pe, pa[–s] > pa"),
    ],
    "variables": [
        ("[-son] -> [a:voice] / _ [-son, a:voice]", "akda > aɡda"),
        ("[-son] -> [-αvoice] / _ V [-son, αvoice]", "tat > dat, dad > tad"),
        ("[+nasal] -> [αplace] / _ [-son, αplace]", "anfa > aɱfa, amqa > aɴqa, aŋsa > ansa"),
        ("∅ -> ə / [αplace, βvoice] _ [αplace, βvoice]", "tt > tət, td > td, tp > tp"),
        ("i -> [αback, αround] / [V, αround] ... _", "pupeti > pupeti, peputi > peputu"),
        ("i -> [αback, αround] / ([V, αround]) C _", "pi > pi"),
        ("[-son] -> [αvoice] / _ [αvoice, C] | [αvoice, +nasal] _", "anta > anda, abta > apta"),
    ],
    "repetition": [
        ("a -> e / _ C{1,2} i", "ai > ai, ati > eti, asti > esti, astri > astri"),
        ("a -> e / _ C₂ i", "ati > ati, astri > estri"),
        ("a -> e / _ C₁² i", "asti > esti, astri > astri"),
        ("V -> [+stress] / # (C V C V)* C _", "patakapata > pˈatakˈapatˈa"),
        ("a -> e / _ []* i #", "patiki > petiki"),
        ("a -> e / i ... _", "ipata > ipete"),
        ("a -> e / _ ((C)*)* i", "asti > esti, asta > asta"),
        ("a -> e / _ (#)* #", "apa > ape"),
        ("t -> d / _ {V, #} // s _ | _ i", "tat > dad, sta > sta, ti > ti"),
    ],
    "copies": [
        ("C=1 -> $1 $1 / V _ V", "ata > atta"),
        ("∅ -> $1 / V=1 ʔ _ #", "pˈaʔ > pˈaʔa"),
        ("$1 -> ∅ / C=1 _", "atta > ata, akta > akta"),
        ("C=1 -> ∅ / $1 _", "atta > ata, akta > akta"),
        ("∅ -> h / V=1 $1 _", "aai > aahi"),
        ("...=1 -> $1 $1 / # _ #", "wiki > wikiwiki"),
        ("{C V}=1 $1 -> $1", "papata > pata"),
        ("C0=1 C0=2 -> $1 ə $2 / # _ V", "stra > strəa"),
        ("$1 $2- / _ C=1 V=2", "lima > lilima"),
        ("V=1 $1 -> $1ː", "paata > paːta"),
    ],
    "direction, repetition and variation": [
        ("o -> u / u _ @ltr", "uooo > uuuu"),
        ("o -> u / _ u @rtl", "ooou > uuuu"),
        ("a -> a a @ltr", "aa > aaaa"),
        ("a a -> e @rtl", "aaa > ae"),
        ("∅ -> ə / C _ C C @rtl", "ptkst > pətkəst"),
        ("ə -> ∅ / V C _ C V @ltr", "apətəka > aptəka"),
        ("ə -> ∅ / V C _ C V @rtl", "apətəka > apətka"),
        ("V {C0 V}=1 -> [+stress] $1 @ltr", "patakama > pˈatakˈama"),
        ("C -> ∅ / _ # @repeat", "pastr > pa, pa > pa"),
        ("t -> ʔ @optional", "tat > tat ~ ʔat ~ taʔ ~ ʔaʔ, pa > pa"),
        ("ə -> ∅ / V C _ C V @optional @ltr", "apətəka > apətəka ~ apətka ~ aptəka"),
        ("t -> d @optional\nd -> t", "ta > ta"),
        ("block b @first-match\n-t @optional\n-d", "pa > pad ~ pat"),
    ],
    "tiers": [
        ("a -> e / _ i @tier=V", "pasti > pesti, patoki > patoki"),
        ("a i -> i a @tier=V", "pati > pita"),
        ("a a -> e @tier=V", "pata > pet"),
        ("∅ -> j / a _ i @tier=V", "pati > pajti"),
        ("a -> e / _ + i @tier=V", "pat+ki > petki, patki > patki"),
    ],
    "syllables": [
        ("syllables (C)V(C)\nV -> [+long] / _ .", "patka > patkaː, pata > paːtaː"),
        ("syllables ({C, [-son] [liquid]})V(C)\nV -> Vː / _ .", "patra > paːtraː, parta > partaː"),
        ("syllables (C)V(C)\na -> ∅ / _ k\nd -> t / _ .", "adaka > atka"),
        ("syllables (C)V(C)\n∅ -> i / t _ k", "at.ka > a.ti.ka"),
        ("syllables (C)V(V)(C)\n∅ -> ʔ / . _ V", "aia > ʔaiʔa"),
        ("d -> t / _ .", "ad.da > at.da"),
    ],
    "boundaries": [
        ("a i -> e", "pa+i > pe"),
        ("+ -> ∅ @optional\nt -> s / _ +", "at+i > asi ~ ati"),
        ("+ -> ∅\nt -> s / _ +", "at+i > ati"),
        ("∅ -> ə / C + _ C\nə -> i / + _", "t+d > tid"),
        ("∅ -> ə / C _ + C\nə -> i / _ +", "t+d > tid"),
        ("a -> ∅ / + _\nt -> s / _ + i", "t+ai > si"),
        ("-∅\n-d\nd -> t / _ +", "pa > pad"),
        ("-∅\na -> e / _ +", "papa > pape"),
        ("a-\n-a\nt -> d / + _ +", "t > ada"),
        ("∅ -> + / _ s #\ns -> z / + _", "sas > saz"),
    ],
    "stress": [
        ("e -> j e", "ˈpeto > ˈpjeto, pˈeto > pjˈeto"),
        ("e -> i e", "pˈe > piˈe"),
        ("a -> a ʔ a", "pˈa > pˈaʔa"),
        ("V=1 -> $1 $1", "pˈa > pˈaa"),
        ("a i -> e", "paˈi > pˈe, pˈai > pˈe"),
        ("r a -> a r", "prˈat > pˈart"),
        ("i -> j / _ V", "pˈia > pjˈa"),
        ("V -> ∅ / V _", "paˈi > pˈa"),
        ("V -> ∅ / _ V\n∅ -> d / _ +", "pˈi+a > pdˈa"),
        ("a -> ∅", "pˈatki > ptki"),
        ("ˈa -> a", "ˈpata > pata"),
        ("ˈV -> [+long]", "ˌpaˈta > ˌpaˈtaː, pa > pa"),
        ("[+primary] -> [+long]", "ˌpaˈta > ˌpaˈtaː"),
        ("[a, -stress] -> ə", "pˈata > pˈatə"),
        ("s -> ∅ / # _", "ˈstop > ˈtop"),
        ("∅ -> e / # _ s", "ˈstop > eˈstop"),
        ("t -> d", "ˈt a k > ˈd a k, t ˈa > d ˈa"),
    ],
    "tone and length": [
        ("a -> e", "pá > pé, paː > paː, ma˥˩ > me˥˩, man²¹⁴ > men²¹⁴"),
        ("a i -> e", "mai˥ > me˥, pˈaí > pˈé, páì > pé, pai > pe"),
        ("V=1 $1 -> $1ː", "paá > páː"),
        ("[+nasal] -> [αplace] / _ [-son, αplace]", "ńba > ḿba"),
        ("m -> n\nn -> d / _ #", "ḿaḿ > ńad"),
        ("á -> à", "pápa > pàpa"),
        ("V -> o", "páːta > póːto"),
        ("aː -> a", "páː > pá"),
        ("[+long] -> e", "paː > pe"),
        ("V -> [αtone] / [V, αtone] C0 _ @ltr", "pátaka > pátáká"),
        ("[tone=H] -> [tone=L] / [high tone] C0 _", "pátá > pátà"),
        ("[tone=214] -> [tone=35] / _ C0 [tone=214]", "ni˨˩˦hao˨˩˦ > ni˧˥hao˨˩˦, ni˨˩˦ma˨˩˦ > ni˧˥ma˨˩˦"),
        ("[+tone] -> [-tone] / _ #", "pátǎ > páta"),
    ],
    "spellings": [
        ("t͡ʃ -> ʃ", "a tʃ a > a ʃ a, aʧa > aʃa, atʃa > atʃa"),
        ("segment tʃ\ntʃ -> ʃ\nt -> d", "atʃat > aʃad"),
        ("segment ts\nsegment sh = ʃ\nsh -> x", "tsh > tsh, ash > ax"),
        ("V -> ∅ / _ k", "tʃ ˈeɪ k > tʃ k"),
        ("a -> e", "gaɡ > geɡ, pa: > paː, pεa > pɛe, p\u200ba > pe, p\u00a0a > p e,  pa  > pe, /pa/ > pe, [pa] > pe"),
        ("segment gb\nɡb -> p\nb -> m", "aɡba > apa, agba > apa"),
        ("pʰʲ -> f", "pʲʰa > fa"),
        ("[+nasal] -> ∅", "aᵐban > aᵐba"),
        ("inventory english\naɪ -> oʊ", "ɹˈaɪd > ɹˈoʊd, ɹ ˈaɪ d > ɹ ˈoʊ d, ɹáɪd > ɹóʊd"),
        ("inventory letters\n' ' -> '-'\n'C' -> K\né -> e / _ #", "Café noir é > Kafé-noir-e"),
        ("inventory letters\nV -> ∅ / _ #", "мама > мам, мой > мой, a.b > a.b"),
        ("inventory letters\n[] -> x", "👩\u200d🔬한e\u0301 > xxx"),
        ("segment X = [+nasal]\n[+nasal] -> n", "aX > an"),
        ("inventory letters\nक -> ख", "किक > किख"),
        ("inventory letters\nsegment 'ि'\nक -> ख", "किक > खिख"),
        (
            "inventory custom\nsegment A [+syll, height=2]\nsegment B [+syll, height=1]\n[height=2..3] -> [height=1]",
            "AB > BB",
        ),
    ],
    "vowels": [
        ("inventory custom\nsegment sh [+x]\nsegment a [-x]\nC V -> V C", "shˈa > ˈash"),
        ("inventory custom\nsegment p q\nclass V = {q}\nˈq -> p\nlexicon\nx /pˈq/", "pˈq > pp"),
    ],
    "marks and entries": [
        ("r: a -> e @marked\nlexicon\nx /pa/ [+r]\ny /pa/", "pa > pe ~ pa, ta > ta, ta[+r] > te, pa[] > pa"),
        ("r: a -> e @marked\nlexicon\nx /pˈa/ [+r]", "pa > pˈe, ˈpa > ˈpe, p ˈa > p ˈe, pˌa > pˌa"),
        ("r: a -> e @marked\nlexicon\nx /ɡa/ [+r]", "gˈa > gˈe"),
        (
            "r: a -> e @marked=s\nlexicon\nx /pa/ [+s, -r]\ny /ta/ [+s=0.4]\nz /ka/ [+s=0.6]",
            "pa > pa, ta > ta, ka > ke",
        ),
        ("t -> s / _ +\nlexicon\nx /at+i/", "ati > asi"),
        ("-d\nlexicon\ngo /ɡo/ =/wɛnt/\ntest /tɛst/\nblock /blɑk/", "ɡo > wɛnt, ɡ o > w ɛ n t, tɛst > tɛstd"),
        ("a -> e @exists=0.2", "pa > pa"),
        ("block b @best\na -> e @confidence=0.4\na -> o / _ k @hits=1/2", "papa > pepa, paka > poka"),
    ],
}


@pytest.mark.parametrize(
    ("text", "pairs"),
    [pytest.param(*case, id=f"{topic}: {case[0]}") for topic, cases in CASES.items() for case in cases],
)
def test_derives(derives, text, pairs):
    derives(text, pairs)


PARADIGM = """
block past @cell="V;PST"
  -d
block agreement @tags="PL;!1"
  -n
block phonology
  a -> e / _ + n @tags=PRS
lexicon
  be /ba/ "V;PST"=/was/ "V;PST"=/wer/
  dive /dav/
  dive /dav/ "PST;V"=/dov/
"""


@pytest.mark.parametrize(
    ("word", "cell", "form"),
    [
        ("pa", "PST;V", "pad"),
        ("pa", "V;PST;PL", "pan"),
        ("pa", "PRS;PL", "pen"),
        ("pa", "PL;1", "pa"),
        ("pa", None, "pa"),
        ("ba", "V;PST", "was ~ wer"),
        ("ba", "PL", "ban"),
        ("dav", "V;PST", "davd ~ dov"),
    ],
)
def test_cells(word, cell, form):
    assert wugsmith.apply(wugsmith.read(PARADIGM), word, cell=cell) == form


def test_a_cells_line_allows_new_combinations_of_its_tags():
    grammar = wugsmith.read('cells "N;SG;DAT" "N;PL;NOM"\n-s @tags=PL\n-i @tags=DAT')
    assert wugsmith.apply(grammar, "pa", cell="N;PL;DAT") == "pasi"
    with pytest.raises(wugsmith.WugsmithError, match="no cell N;PL;ACC"):
        wugsmith.apply(grammar, "pa", cell="N;PL;ACC")


def test_a_lemma_picks_the_entry():
    grammar = wugsmith.read("r: a -> e @marked\nlexicon\nx /pad/ [+r]\ny /pad/")
    assert wugsmith.apply(grammar, ["pad", "pad", "pad[]"], lemma=["x", "y", "new"]) == ["ped", "pad", "pad"]
    assert wugsmith.apply(grammar, lemma="x") == ["ped"]
    assert wugsmith.apply(grammar, "p a d", lemma="x") == "p e d"


def test_a_feature_table(tmp_path):
    (tmp_path / "f.csv").write_text(
        "segment;Syl;voi;height\np;-;-;\nb;-;+;0\nsh;-;0;\na;+;+;0\ne;+;+;1\n", encoding="utf-8"
    )
    (tmp_path / "g.rules").write_text(
        'inventory "f.csv"\n[-voice] -> [+voice] / V _\n[V, height=0] -> [height=1] / sh _'
    )
    assert wugsmith.apply(tmp_path / "g.rules", ["shˈap", "apa", "sh aː"]) == ["shˈeb", "aba", "sh eː"]


def test_a_feature_table_from_pandas(tmp_path):
    (tmp_path / "f.csv").write_text(",height,Segment,notes\n0,,p,rare\n1,1.0,a,\n2,2.0,e,\n")
    (tmp_path / "g.rules").write_text('inventory "f.csv"\n[height=1] -> [height=2]')
    assert wugsmith.apply(tmp_path / "g.rules", "pa") == "pe"


def test_an_included_file_keeps_its_own_blocks(tmp_path):
    (tmp_path / "sounds.rules").write_text("class Stop = {p, t}\nd -> t / Stop _\ntest /pd/ => pt\n")
    (tmp_path / "g.rules").write_text('block suffix @first-match\n-d / Stop _\n-n\ninclude "sounds.rules"\n')
    grammar = wugsmith.load(tmp_path / "g.rules")
    assert wugsmith.apply(grammar, ["ap", "a"]) == ["apt", "an"]
    assert grammar.tests == []


def test_names_are_the_same_composed_or_decomposed():
    grammar = wugsmith.read("é: a -> e @marked @cell=passé\nlexicon\ncafé /pa/ [+é]")
    assert wugsmith.apply(grammar, "pa", lemma="cafe\u0301", cell="passe\u0301") == "pe"
    assert wugsmith.apply(grammar, lemma="cafe\u0301", cell="passé") == ["pe"]
    assert wugsmith.apply(grammar, "ta[+e\u0301]", cell="passé") == "te"
