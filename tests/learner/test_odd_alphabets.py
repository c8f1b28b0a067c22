"""Whatever the script, a learned file loads and derives what `learn` says that it does."""

import random
import unicodedata

import pytest

import wugsmith

# Consonants and vowels. The vowels fall in two halves, for harmony.
ALPHABETS = {
    "devanagari": ("कगतदनम", "िेुो"),
    "thai": ("กดนมบ", "ิีุู"),
    "hebrew": ("בגדכל", "ִֵָֹ"),
    "han": ("山水火木金", "一二三四"),
    "capitals": ("CVKTM", "AEOU"),
    "class names": (["Like", "C", "V", "Vowels", "Harmonic", "Endings"], "ieuo"),
    "syntax": ("#_|{}()*$=@%>", "ieuo"),
    "quotes": ("'\"‘’“”,;:", "ieuo"),
    "arrows": ("-−–→∅Ø….!~\\", "ieuo"),
    "slashes": ("/]ptk", "ieuo"),
    "digits": ("0123₀²", "ieuo"),
    "greek": ("βγδθλ", "αεοω"),
    "no capital": ("ßǰŉpt", ["ΐ", "e\u0330", "ı", "ʉ\u0301"]),
    "modifiers": ("ˈˌːʰʼ", "ieuo"),
    "emoji": ("😀🐈🌲p", "ieuo"),
}
LEMMAS = [
    "test",
    "block",
    "lexicon",
    "%",
    "a b",
    "a/b",
    '"',
    "'a'",
    "“a”",
    "‘a’",
    "a->b",
    "a→b",
    "=>",
    "[+x]",
    "@a",
    "1",
]
CELLS = [
    "a b",
    "1",
    '"',
    "'a'",
    "“a”",
    "%",
    "@x",
    "a=b",
    "a,b",
    "a/b",
    "[a]",
    "बहु",
    "-a",
    "test",
    "N;(",
    "N(A;B)",
    "a->b",
]
LEARNERS = {
    "compact": {},
    "albright-hayes": {},
    "pinker-prince": {},
    "dunbar-ml": {"epochs": 4},
    "dunbar-dl": {"epochs": 4},
}


def table(alphabet, seed):
    """Harmonic suffixes, an allomorph after some consonants, a prefix, and a class with ablaut."""
    draw = random.Random(f"{alphabet} {seed}")
    consonants, vowels = map(list, ALPHABETS[alphabet])
    cells = draw.sample(CELLS, 2)
    suffix, rival, prefix = draw.sample(consonants, 3)
    lemmas = dict.fromkeys([*LEMMAS, *(one + other for one in consonants for other in vowels)])
    rows = []
    for lemma in lemmas:
        onset, vowel, coda = draw.choice(consonants), draw.randrange(4), draw.choice(consonants)
        stem, strong = onset + vowels[vowel] + coda, draw.random() < 0.2
        base = onset + vowels[3 - vowel] + coda if strong else stem
        ending = vowels[0 if vowel < 2 else 2] + (rival if coda == suffix else suffix)
        for cell, form in zip(cells, (base + ending, prefix + vowels[0] + base), strict=True):
            rows.append({"lemma": lemma, "stem": stem, "form": unicodedata.normalize("NFC", form), "cell": cell})
    return [row for row in rows if not any(row[name][0] == "/" for name in ("stem", "form"))]  # /a/ would be bare a


def derived(grammar, rows):
    return [wugsmith.apply(grammar, row["stem"], lemma=row["lemma"], cell=row["cell"]).split(" ~ ") for row in rows]


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("alphabet", ALPHABETS)
def test_the_file_loads_and_derives_the_same(alphabet, learner, seed=0):
    rows, notes = table(alphabet, seed), []
    grammar = wugsmith.learn(rows, learner, inventory="letters", tell=notes.append, **LEARNERS[learner])
    text = wugsmith.write(grammar)
    reread = wugsmith.read(text)
    assert wugsmith.write(reread) == text
    if learner == "compact":
        assert f"derives all {len(rows)} forms" in notes[0]
        assert [row for row, forms in zip(rows, derived(reread, rows), strict=True) if row["form"] not in forms] == []


def test_a_class_is_named_after_a_vowel_sign():
    stems = [onset + vowel + coda for onset in "कगतदनमपब" for vowel in "िेुो" for coda in "कल"]
    rows = [(stem, stem + ("िग" if stem[1] in "िे" else "ुग")) for stem in stems]
    text = wugsmith.write(wugsmith.learn(rows))
    assert "class LikeU = " in text
    assert wugsmith.apply(wugsmith.read(text), ["सोल", "सेल"]) == ["सोलुग", "सेलिग"]


@pytest.mark.parametrize("column", ["lemma", "cell"])
def test_a_name_with_a_line_break_is_an_error_at_its_cell(column):
    rows = [
        {"lemma": "a", "stem": "pa", "form": "pat", "cell": "x"},
        {"lemma": "b", "stem": "ka", "form": "kan", "cell": "y"},
    ]
    rows[1][column] = "one\ntwo"
    with pytest.raises(wugsmith.WugsmithError, match=f"this {column} has a line break") as error:
        wugsmith.learn(rows)
    assert error.value.place.line == 2
