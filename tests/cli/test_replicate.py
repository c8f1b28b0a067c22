from importlib.resources import files
from pathlib import Path

import pytest

import wugsmith
from wugsmith.experiments.replication import handout, thesis
from wugsmith.experiments.replication.published import PUBLISHED
from wugsmith.experiments.replication.verbs import Verbs

# The ratings are made up.
RATINGS = """stem form class rating
splˈɪŋ splˈɪŋd regular 4
splˈɪŋ splˈʌŋ irregular 6
glˈid glˈidəd regular 4.5
glˈid glˈɛd irregular 5.5
dˈæp dˈæpt regular 6.5
dˈæp dˈʌp irregular 2
fɹˈoʊ fɹˈoʊd regular 5.5
fɹˈoʊ fɹˈu irregular 4
ʃˈɛt ʃˈɛtəd regular 3
ʃˈɛt ʃˈɛt irregular 6
tˈɛʃ tˈɛʃt regular 7
tˈɛʃ tˈɑʃ irregular 1
""".replace(" ", "\t")


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = (files("wugsmith.grammars") / "english-verbs.tsv").read_text(encoding="utf-8").splitlines()
    Path("verbs.tsv").write_text("\n".join(lines[:131]), encoding="utf-8")
    Path("unseen.tsv").write_text("\n".join([lines[0], *lines[-25:]]), encoding="utf-8")
    Path("ratings.tsv").write_text(RATINGS, encoding="utf-8")


def replicate(tables, **options):
    results = wugsmith.replicate(tables, data="verbs.tsv", unseen="unseen.tsv", jobs=1, tell=str, **options)
    return {(row["table"], row["row"], row["measure"]): row for row in results}


def test_every_published_figure_gets_one_of_ours():
    italian = [
        ("k a m m ˈi n o", "k a m m i n ˈa r e"),
        ("d ˈɔ m i n o", "d o m i n ˈa r e"),
        ("t ˈe m o", "t e m ˈe r e"),
    ]
    spanish = [("s e k ˈa m o s", "s ˈe k o"), ("p e k ˈa m o s", "p ˈe k o"), ("s e n t ˈa m o s", "s j ˈe n t o")]
    rows = replicate((), seeds=1, ratings="ratings.tsv", italian=italian, spanish=spanish)
    ours = {cell: row["ours"] for cell, row in rows.items()}
    assert {cell for cell in PUBLISHED if ours[cell] is None} == set()
    for row in ("Italian, after min", "Spanish, before k", "Italian default", "Spanish default"):
        assert (ours["50", row, "hits"], ours["50", row, "scope"]) == (2, 3 if "default" in row else 2)
    for name in ("ML", "DL", "EL"):
        assert sum(figure for cell, figure in ours.items() if cell[:2] == ("4.6", name)) == pytest.approx(200)
    assert ours["4.1", "EL", "likeliest"] > 97
    assert ours["3.1", "naive on Mixed 5", "training"] < 20 < ours["3.1", "basic on Mixed 5", "training"]


def test_what_needs_no_stand_in_comes_out_as_published():
    rows = replicate(["2.1", "(21)"])
    for (table, row, measure), found in rows.items():
        if table == "21":
            assert found["ours"] == pytest.approx(float(found["published"]), abs=0.0005)
        elif row != "halle-mohanan" and measure in ("intercept", "frequency", "class_frequency"):
            assert found["ours"] == pytest.approx(
                float(found["published"]), abs=0.04 if measure == "intercept" else 0.01
            )


def test_the_spread_is_over_seeds():
    verbs, cell = Verbs.read("verbs.tsv", "unseen.tsv", None, str), ("3.1", "basic on Mixed 2", "training")
    low, high = sorted(thesis.small_sets(verbs.mixed(seed, 0.5), seed, ["3.1"])[cell] for seed in range(2))
    row = replicate("3.1", seeds=2)[cell]
    assert low < high and (row["lowest"], row["highest"], row["runs"]) == (low, high, 2)
    assert (row["ours"], row["sd"]) == pytest.approx(((low + high) / 2, (high - low) / 2**0.5))


def test_the_stand_ins_have_the_sizes_of_the_thesis():
    verbs = Verbs.read("english-verbs", None, None, str)
    large, small = verbs.large(), verbs.mixed(0, 0.5)
    assert (len(large.corpus.pairs), verbs.tokens) == (2173, 28_946)
    assert {pair.stem for pair in large.unseen}.isdisjoint(pair.stem for pair in large.corpus.pairs)
    assert [(len(one.corpus.pairs), len(one.unseen)) for one in small.values()] == [(28, 20), (82, 20), (86, 20)]
    weak = [pair for pair in small["Mixed 2"].corpus.pairs if small["Mixed 2"].weak[pair[:4]]]
    assert len(weak) == 14 and {pair.form[len(pair.stem) :] for pair in weak} == {("d",), ("t",), ("ə", "d")}


def test_the_handout_words_are_respelt_for_the_authors_file():
    assert handout.in_their_symbols("skɹˈoʊd splˈʌŋ mˈɝnt dˈaɪz") == "skrod spl√N m‘nt daIz"


def test_it_says_what_is_missing_and_what_is_wrong(cli, file_regression):
    Path("unrated.tsv").write_text(RATINGS.replace("6.5", ""), encoding="utf-8")
    Path("few.tsv").write_text("stem\tform\nsˈɪŋ\tsˈæŋ\nlˈʌv\tlˈʌvd\n", encoding="utf-8")
    lines = [
        "--tables 4.4,21 --data verbs.tsv",
        "--tables 4.7",
        "--seeds 0",
        "--strong-share 2",
        "--ratings unrated.tsv --data verbs.tsv",
        "--data few.tsv --unseen unseen.tsv",
        "--data verbs.tsv -o verbs.tsv",
    ]
    runs = [cli("replicate", "--jobs", 1, *line.split()) for line in lines]
    told = (f"$ {line} ({run.code})\n{run.out}{run.err}" for line, run in zip(lines, runs, strict=True))
    file_regression.check("".join(told), encoding="utf-8")
