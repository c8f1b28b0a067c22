"""`wug` and `eval`, on a small English of their own."""

from pathlib import Path
from random import Random

import pytest

import wugsmith
from wugsmith.engine.derivation import Engine
from wugsmith.learner.scoring.cues import WEIGHTS
from wugsmith.learner.scoring.stimuli import novel_stems

RULES = """inventory english
block stem @first-match
  backing: ɪ -> ʌ / _ C # @marked
  shortening: i -> ɛ / _ C # @marked
block suffix @first-match
  zero: -∅ @marked
  regular: -d
block phonology
  epenthesis: ∅ -> ə / {t, d} + _ d
  devoicing: d -> t / [-voice] _ #
lexicon
"""
VERBS = {
    "[+backing, +zero]": "klɪŋ flɪŋ slɪŋ stɪŋ swɪŋ dɪg spɪn",
    "[+shortening, +zero]": "blid bɹid fid spid",
    "[+shortening]": "kɹip slip swip",
    "[+zero]": "hɪt slɪt kʌt ʃʌt",
    "": "pɪŋ gɹɪn tɹɪp slɪp stɑp dɹɑp klæp snæp mɪs kɪs pæs tɔs pɹɛs blɛs wɑʃ kɹæʃ læf kɔf nid sid æd wɑnt pæt "
    "ɹɑb gɹæb bɛg hʌg dɹæg hʌm slæm plæn kɔl fɪl pʊl muv lʌv pleɪ tɹaɪ lʊk pæk kɪk",
}
LEXICON = "".join(f"{stem} /{stem}/ {marks}\n" for marks, stems in VERBS.items() for stem in stems.split())
PAST = wugsmith.read(RULES + LEXICON)
STEMS = ["blɪŋ", "plɪŋ", "tɪg", "glid", "plip", "dɹɪt", "nɪs", "blɪʃ", "gɪm", "fɹil"]


@pytest.fixture
def run(cli):
    """A transcript of commands, run beside past.rules."""
    Path("past.rules").write_text(RULES + LEXICON, encoding="utf-8")

    def transcript(*lines):
        results = [(line, cli(*line.split())) for line in lines]
        return "\n".join(f"$ {line}\n{one.out}{one.err}exit {one.code}\n" for line, one in results)

    return transcript


def table(name, *rows):
    Path(name).write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")


def score(grammar, stem, form, **options):
    return wugsmith.wug(grammar, [{"stem": stem, "form": form}], **options)["score"][0]


def rated(weights):
    """The best two forms of each stem, rated as these weights would have it."""
    return [
        (
            row["stem"],
            row["form"],
            "regular" if "regular" in row["rule"] else "irregular",
            1 + 6 * row["score"],
            row["share"],
        )
        for row in wugsmith.wug(PAST, STEMS, top=2, weights=weights)
    ]


def test_candidates(run, file_regression):
    lines = [f"wug past.rules blɪŋ glid --format table --scorer {scorer}" for scorer in ("cues", "analogy", "nsfc")]
    file_regression.check(run(*lines, "wug past.rules blɪŋ --top 2 --explain --format csv"), encoding="utf-8")


def test_bad_input(run, file_regression):
    table(
        "forms.tsv",
        ["id", "stem", "form"],
        [1, "blɪŋ", "blʌŋ"],
        [2, "bl$ŋ", "blʌŋ"],
        [3, "blɪŋ", ""],
        [4, "nɪs", "n!s"],
    )
    table("weights.tsv", ["cue", "weight"], ["islands", 1])
    Path("plain.rules").write_text("-d\n")
    Path("named.rules").write_text("scorer nfsc\n-d\n")
    text = run(
        "wug past.rules -i forms.tsv --format table",
        "wug past.rules blɪŋ --scorer confidence",
        "wug past.rules blɪŋ --weights weights.tsv",
        "wug past.rules blɪŋ -o past.rules",
        "wug plain.rules blɪŋ --scorer cues",
        "wug named.rules blɪŋ",
        "wug plain.rules --design 4",
    )
    file_regression.check(text, encoding="utf-8")


def test_the_shares_of_the_cues_add_up_to_the_score():
    for row in wugsmith.wug(PAST, STEMS, explain=True):
        assert 0 <= row["score"] == pytest.approx(sum(row[cue] for cue in WEIGHTS))


@pytest.mark.parametrize("scorer", ["cues", "analogy"])
def test_a_form_scores_more_in_its_island(scorer):
    assert score(PAST, "blɪŋ", "blʌŋ", scorer=scorer) > score(PAST, "blɪs", "blʌs", scorer=scorer)
    assert score(PAST, "blɪs", "blɪst", scorer=scorer) > score(PAST, "blɪŋ", "blɪŋd", scorer=scorer)


def test_forms_that_no_rule_derives_are_graded():
    assert score(PAST, "blɪs", "blʌs") > score(PAST, "blɪs", "blæs") > score(PAST, "blɪs", "kɔld")


def test_an_edit_to_an_entry_or_a_rule_changes_the_scores():
    fewer = wugsmith.read(RULES + LEXICON.replace("lɪŋ/ [+backing, +zero]", "lɪŋ/"))
    lowered = wugsmith.read(RULES.replace("ɪ -> ʌ", "ɪ -> æ") + LEXICON)
    assert score(fewer, "blɪŋ", "blʌŋ") < score(PAST, "blɪŋ", "blʌŋ")
    assert score(lowered, "blɪŋ", "blæŋ") > score(PAST, "blɪŋ", "blæŋ") + 0.1


def test_a_new_rule_gives_a_candidate_before_any_entry_has_its_mark():
    grammar = wugsmith.read(RULES.replace("  zero:", "  en: -ən @marked\n  zero:") + LEXICON)
    assert "blɪŋən" in wugsmith.wug(grammar, "blɪŋ")["form"]


def test_the_rules_decide_when_the_lexicon_is_tiny():
    grammar = wugsmith.read(RULES + "sting /stɪŋ/ [+backing, +zero]\nhit /hɪt/ [+zero]")
    assert wugsmith.wug(grammar, ["blɪk", "nid"], top=1)["form"] == ["blɪkt", "nidəd"]


@pytest.mark.parametrize("scorer", ["cues", "analogy", "nsfc"])
def test_a_score_depends_neither_on_the_other_rows_nor_on_how_the_words_are_typed(scorer):
    pairs = [("blɪŋ", "blʌŋ"), ("b l ɪ ŋ", "b l ʌ ŋ"), ("blˈɪŋ", "blˈʌŋ"), ("ʒɔɪθ", "ʒɔɪθt")]
    rows = [{"stem": stem, "form": form} for stem, form in pairs]
    together = wugsmith.wug(PAST, rows, scorer=scorer)["score"]
    assert together[:3] == pytest.approx([score(PAST, "blɪŋ", "blʌŋ", scorer=scorer)] * 3)


PARADIGM = """inventory letters
block @cell=plural @first-match
  umlaut: a -> ä / _ C0 # @marked
  -en
block @cell=dative
  am-
lexicon
""" + "\n".join(
    [*(f"{s} /{s}/ [+umlaut]" for s in ("bank", "rank", "tank")), *(f"{s} /{s}/" for s in ("tor", "bar", "rat", "mur"))]
)


def test_spelling_and_cells():
    grammar = wugsmith.read(PARADIGM)
    test = wugsmith.wug(grammar, "zank")
    assert sorted(zip(test["cell"], test["form"], strict=True)) == [
        ("dative", "amzank"),
        ("plural", "zanken"),
        ("plural", "zänk"),
    ]
    assert score(grammar, "zank", "zänk", cell="plural") > score(grammar, "zar", "zär", cell="plural")
    with pytest.raises(wugsmith.WugsmithError, match="none was chosen"):
        score(grammar, "zank", "zänk")


def test_novel_stems_are_not_words_and_follow_the_seed():
    stems = [
        ["".join(stem) for stem in novel_stems(Engine(PAST), None, 400, seed, [tuple("blɪŋ")])] for seed in (0, 0, 1)
    ]
    real = [entry.stem for entry in PAST.entries]
    assert len(set(stems[0]) - {*real, *wugsmith.apply(PAST, real), "blɪŋ"}) == 400
    assert stems[0] == stems[1] != stems[2]


def test_a_design_crosses_islands(monkeypatch):
    monkeypatch.setattr("wugsmith.experiments.wugs.stimuli.POOL", 1000)
    design = wugsmith.design("english-past", 8)
    assert design["island"] == [name for name in ("both", "regular", "irregular", "neither") for _ in range(2)]
    assert design["regular"] == wugsmith.apply("english-past", design["stem"])
    for kind in ("regular", "irregular"):
        inside, outside = (
            [row[f"{kind}_island"] for row in design if (row["island"] in ("both", kind)) == it] for it in (True, False)
        )
        assert min(inside) > max(outside)


def test_a_design_gives_its_stems_the_tags(cli, tmp_path):
    for name, suffix in (("one", "ən"), ("other", "s")):
        rules = RULES.replace("  regular:", f"  -{suffix} @tags=FEM\n  regular:")
        (tmp_path / f"{name}.rules").write_text(rules + LEXICON + "dʌv /dʌv/ @tags=FEM", encoding="utf-8")
    design = ("wug", str(tmp_path / "one.rules"), "plɪŋ", "--design", "1", "--against", str(tmp_path / "other.rules"))
    assert "plɪŋən" not in cli(*design).out
    assert cli(*design, "--tags", "fem").out.splitlines()[1].split()[:3] == ["plɪŋ", "plɪŋən", "plɪŋs"]
    assert "no tag MASC" in cli(*design, "--tags", "MASC").err


def test_a_design_finds_where_two_grammars_disagree():
    edited = wugsmith.read(RULES.replace("  regular:", "  -ən / ʃ _\n  regular:") + LEXICON)
    design = wugsmith.design(PAST, 5, against=edited)
    assert len(design) == 5
    assert all((row["output"][-2:], row["other_output"][-3:]) == ("ʃt", "ʃən") for row in design)
    notes = []
    assert not wugsmith.design(PAST, 5, against=PAST, among=STEMS, tell=notes.append).rows
    assert notes == ["Only 0 of the 10 stems tried fit the design, and you asked for 5."]


def test_accuracy(run, file_regression):
    rows = [["stɪŋ", "s t ʌ ŋ", "strong"], ["ɹɪŋ", "ɹæŋ", "strong"], ["wɔk", "wɔkt", "weak"], ["w#k", "wɔkt", "weak"]]
    table("verbs.tsv", ["stem", "form", "class"], *rows)
    Path("plain.rules").write_text("-t\n")
    lines = (
        "eval past.rules verbs.tsv",
        "eval past.rules plain.rules verbs.tsv --format csv",
        "eval past.rules verbs.tsv --fit",
    )
    file_regression.check(run(*lines), encoding="utf-8")


def test_ratings(run, file_regression):
    header, rows = ["stem", "form", "class", "rating", "production"], rated({"tendency": 1, "grammar": 0.2})
    rows = [(*row[:3], round(row[3], 1), round(row[4], 1)) for row in rows]
    table("ratings.tsv", header, *rows, ["bl$ŋ", "blʌŋ", "irregular", 4, 0], ["blɪŋ", "blæŋ", "irregular", "", 0])
    table("few.tsv", header[:4], *(row[:4] for row in rows[:3]))
    table("flat.tsv", ["stem", "form", "rating"], *([stem, "wɛnt", n] for n, stem in enumerate(STEMS)))
    text = run(
        "eval past.rules ratings.tsv --scorer analogy --scorer nsfc",
        "eval past.rules few.tsv",
        "eval past.rules few.tsv --fit",
        "eval past.rules flat.tsv --scorer nsfc",
    )
    file_regression.check(text, encoding="utf-8")


def test_refitted_weights_fit_better_and_can_be_reused(run, cli):
    table("ratings.tsv", ["stem", "form", "class", "rating"], *(row[:4] for row in rated({"economy": 1})))
    assert cli("eval", "past.rules", "ratings.tsv", "--fit", "-o", "weights.tsv").code == 0
    before, after = (wugsmith.evaluate(PAST, "ratings.tsv", weights=weights) for weights in (None, "weights.tsv"))
    assert after["pearson"][2] > before["pearson"][2] + 0.02
    fitted = wugsmith.evaluate(PAST, "ratings.tsv", fit=True)
    assert set(fitted["scorer"]) == {"cues", "cues, refitted"}
    assert sum(fitted.tables["weights"]["weight"]) == pytest.approx(1)


def test_participants_are_averaged_and_clustered_with_the_model():
    random = Random(0)
    tastes = {"a1": None, "b1": {"economy": 1}, "a2": None, "b2": {"economy": 1}}
    items = [dict(zip(("stem", "form"), row, strict=False)) for row in rated(None)]
    rows = [
        {**item, "participant": name, "rating": 7 * value + random.gauss(0, 0.1)}
        for name, weights in tastes.items()
        for item, value in zip(items, wugsmith.wug(PAST, items, weights=weights)["score"], strict=True)
    ]
    result = wugsmith.evaluate(PAST, rows + [{**item, "participant": "lazy", "rating": 4} for item in items])
    assert result["n"] == [len(items)]
    order = result.tables["clusters"]["participant"]
    assert (set(order[:3]), set(order[3:])) == ({"a1", "a2", "model: cues"}, {"b1", "b2"})
    assert 0 < result.tables["ceiling"]["split_half"][0] < result.tables["ceiling"]["ceiling"][0] < 1
    assert result.notes == ["Not clustered, for too few or constant ratings: lazy."]


def test_learners_are_compared_on_words_that_they_never_saw():
    stems = VERBS[""].split()
    pairs = [{"stem": stem, "form": stem + "i", "class": "regular"} for stem in stems]
    pairs.append({"stem": "goʊ", "form": "wɛnt", "class": "suppletive"})
    result = wugsmith.evaluate(
        None, pairs, learner=["albright-hayes", "dunbar-ml"], folds=2, inventory="english", epochs=3
    )
    accuracy = {(row["learner"], row["class"]): row["accuracy"] for row in result}
    assert accuracy["albright-hayes", "suppletive"] == accuracy["dunbar-ml", "suppletive"] == 0
    assert min(accuracy["albright-hayes", "regular"], accuracy["dunbar-ml", "regular"]) > 70
    with pytest.raises(wugsmith.WugsmithError, match="has no option epoch"):
        wugsmith.evaluate(None, pairs, learner="dunbar-ml", epoch=3)


def test_marks_on_a_wug_stem_are_refused_by_name(cli):
    done = cli("wug", "english-plural", "wʌg[+zero]")
    assert (done.code, "a wug stem takes no marks" in done.err) == (1, True)
