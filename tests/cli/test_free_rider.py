from pathlib import Path

import numpy as np
import pytest

import wugsmith
from wugsmith.experiments.free_rider.regression import Verb, average, regress


def free_rider(*arguments, **options):
    return wugsmith.free_rider(*arguments, tell=lambda note: None, **options)


def test_the_thesis_children_show_no_free_rider_effect(cli, file_regression):
    run = cli("free-rider", "--format", "table")
    file_regression.check(run.out + run.err, encoding="utf-8")
    assert min(free_rider()["class_frequency_p"]) > 0.05 < min(free_rider(floor=0)["class_frequency_p"])


def test_frequencies_are_averaged_over_the_children_who_use_the_verb():
    assert average([(1, 0.5), (3, 1.0), (50, None), (None, 0.0)]) == Verb(2, 0.5)
    assert average([(1, None), (3, None)]) == Verb(2, None)


def test_planted_coefficients_come_back_when_verbs_have_several_rules():
    frequencies = dict(zip("abcdefgh", [1, 2, 4, 7, 11, 16, 22, 29], strict=True))
    classes = dict(zip("abcdefgh", ["x", "xy", "x", "y", "yz", "z", "z", "y"], strict=True))

    def usage(verb):
        shared = [sum(f for v, f in frequencies.items() if v != verb and rule in classes[v]) for rule in classes[verb]]
        return None if verb == "h" else np.exp(-5) * frequencies[verb] ** 0.3 * np.prod(shared) ** 0.2

    fit = regress({verb: Verb(frequency, usage(verb)) for verb, frequency in frequencies.items()}, classes, 0)
    assert (fit.verbs, fit.intercept, fit.frequency, fit.class_frequency) == pytest.approx((7, -5, 0.3, 0.2))


def test_counts_and_rates_agree_and_few_attempts_are_left_out():
    rows = [
        ("a", 1, "x", 6),
        ("b", 5, "x", 15),
        ("c", 9, "y", 12),
        ("d", 2, "y", 9),
        ("e", 30, "z", 0),
        ("f", 4, "y", 1),
    ]
    verbs = [{"lemma": lemma, "frequency": frequency, "class": name} for lemma, frequency, name, _ in rows]
    tried = [20] * 5 + [2]
    counts = [verb | {"correct": row[3], "attempts": n} for verb, row, n in zip(verbs, rows, tried, strict=True)]
    rates = [verb | {"usage": f"{5 * row[3]}%" * (n > 9)} for verb, row, n in zip(verbs, rows, tried, strict=True)]
    notes = []
    assert wugsmith.free_rider(counts, tell=notes.append).rows == free_rider(rates).rows
    assert notes == [
        "Rows with under 10 attempts count only towards frequencies: there are 1.",
        "A frequency of zero counts as 0.5.",
        "A usage of zero counts as half the least of the others.",
    ]
    assert (free_rider(rates)["verbs"], free_rider(rates)["alone"], free_rider(rates, floor=0)["verbs"]) == (
        [5],
        [1],
        [4],
    )


def test_it_finds_the_effect_in_yangs_model():
    (fit,) = free_rider(by=["halle-mohanan"], yang=300)
    assert fit["class_frequency"] > 0.1 and fit["class_frequency_p"] < 0.001


def test_simulated_children(tmp_path):
    lines = (Path(wugsmith.__file__).parent / "grammars/english-verbs.tsv").read_text(encoding="utf-8").splitlines()
    (tmp_path / "verbs.tsv").write_text("\n".join(lines[:61]), encoding="utf-8")
    options = {"inclusion_rate": [0.05, 0.1], "tokens": 400, "epochs": 1, "every": 100, "plots": None}
    simulation = wugsmith.simulate(tmp_path / "verbs.tsv", output=tmp_path / "out", seeds=1, jobs=1, **options)
    fits = free_rider(simulation)
    assert fits["setting"] == ["dunbar-ml inclusion_rate=0.05", "dunbar-ml inclusion_rate=0.1"]
    assert min(fits["frequency"]) > 0 and fits.rows == free_rider(tmp_path / "out").rows
    assert free_rider(simulation, "thesis", by=["yang"])["classification"] == ["yang", "yang"]


def test_refusals(cli, file_regression):
    tables = [
        "lemma,frequency,usage,class a,-1,0.5,x",
        "lemma,frequency,usage,class a,1,85,x",
        "lemma,frequency,correct,attempts,class a,1,12,10,x",
        "lemma,frequency,class a,1,x",
        "lemma,frequency,usage,class a,,0.5,x",
        "lemma,frequency,usage,class a,1,0.5,x a,1,0.6,y",
        "lemma,frequency,usage,class a,1,0.5,x b,2,0.6,x",
        "lemma,frequency,usage,class a,1,1,x b,2,1,x c,3,1,y d,9,1,y",
        "lemma,frequency,usage,class a,1,1,w b,2,0.5,x c,3,1,y d,9,1,z",
    ]
    told = ""
    for table in tables:
        Path("t.csv").write_text(table.replace(" ", "\n"))
        run = cli("free-rider", "t.csv")
        assert (run.code, run.out) == (1, "")
        told += run.err + "\n"
    file_regression.check(told + cli("free-rider", "--by", "yong").err, encoding="utf-8")
