import socket
import sys
from pathlib import Path

import pandas
import pytest
from distributed import LocalCluster

import wugsmith
from wugsmith import WugsmithError
from wugsmith.experiments.simulation import simulations, sweep, workers
from wugsmith.tables.writer import table_text

VERBS = """lemma stem form frequency
sing sɪŋ sæŋ 9
ring ɹɪŋ ɹæŋ 2
keep kip kɛpt 6
hit hɪt hɪt 4
$dig_{ dɪɡ dʌɡ 1
walk wɔk wɔkt 5
miss mɪs mɪst 3
love lʌv lʌvd 6
hug hʌɡ hʌɡd 3
need nid nidəd 4
""".replace(" ", "\t")
QUICK = ("--epochs", 4, "--checkpoints", 3, "--seeds", 2, "--jobs", 1, "--plots", "none")


@pytest.fixture(autouse=True)
def verbs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("verbs.tsv").write_text(VERBS, encoding="utf-8")


def simulate(**options):
    return wugsmith.simulate(
        "verbs.tsv", **{"epochs": 4, "checkpoints": 3, "seeds": 2, "jobs": 1, "plots": None} | options
    )


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_a_grid_gives_tidy_tables(cli):
    Path("unseen.tsv").write_text("stem\tform\nbɛɡ\tbɛɡd\nhʌɡ\thʌɡd\n", encoding="utf-8")
    grid = ("--learner", "dunbar-basic,dunbar-ml", "--inclusion-rate", "0.05,0.3", "--unseen", "unseen.tsv")
    run = cli("simulate", "verbs.tsv", "-o", "out", *grid, *QUICK)
    assert run.err.splitlines() == [
        "Left out 1 of the unseen words, which are in the training data.",
        "Wrote the tables of 6 runs to out.",
    ]
    runs, curves, errors, usage = (pandas.read_csv(f"out/{name}.tsv", sep="\t") for name in simulations.TABLE_NAMES[:4])
    assert [*runs.setting[::2]] == ["dunbar-basic", "dunbar-ml inclusion_rate=0.05", "dunbar-ml inclusion_rate=0.3"]
    assert all(wugsmith.load(Path("out", name)).rules for name in runs.grammar)
    assert len(usage) == 6 * 3 * 11
    assert (usage[["correct", "unmarked", "regularised", "doubly_marked", "other"]].sum(axis=1) == 5).all()
    assert errors.groupby(["setting", "seed", "trials", "words"]).token_share.sum().round(4).eq(1).all()
    keys, strong = ["setting", "seed", "trials"], usage[usage.kind == "strong"]
    tokens = (strong.correct / 5 * strong.frequency).groupby([strong[key] for key in keys]).sum() / 22
    reported = curves[curves.words == "strong"].set_index(keys).token_accuracy
    assert (reported - tokens).abs().max() < 1e-5


def test_the_files_hold_the_tables_whatever_the_size_of_a_batch(monkeypatch):
    simulation = simulate(output="whole")
    monkeypatch.setattr(simulations, "ROWS_A_BATCH", 7)
    simulate(output="parts")
    assert files("parts") == files("whole")
    for name in simulations.TABLE_NAMES:
        assert Path(f"parts/{name}.tsv").read_text("utf-8") == "".join(table_text([simulation[name]], "tsv"))


def test_watching_leaves_the_child_that_learn_would_give():
    simulation = simulate(output="out", seeds=1, seed=3, every=7, probes=2)
    watched = wugsmith.load(Path("out", simulation["runs"]["grammar"][0]))
    learned = wugsmith.learn("verbs.tsv", "dunbar-ml", seed=3, epochs=4)
    assert wugsmith.write(learned).endswith(wugsmith.write(watched))


def test_a_class_column_says_which_words_are_weak():
    rows = [{"stem": "pa", "form": "pad", "class": "Irregular"}, {"stem": "ta", "form": "ti", "class": "weak"}]
    assert wugsmith.simulate(rows, seeds=1, checkpoints=1, jobs=1)["usage"]["kind"] == ["strong", "weak"]


def test_an_interrupted_sweep_goes_on_from_its_finished_runs(monkeypatch):
    def interrupt(share):
        if share == 0.5:
            raise KeyboardInterrupt

    simulate(output="whole", seeds=4)
    with pytest.raises(KeyboardInterrupt):
        simulate(output="out", seeds=4, progress=interrupt)
    assert files("out").items() < files("whole").items()
    damaged = min(Path("out/runs").glob("*.gz"))
    damaged.write_bytes(damaged.read_bytes()[:-9])

    trained, notes, train_child = [], [], sweep.train_child
    monkeypatch.setattr(sweep, "train_child", lambda *job: trained.append(job[1].seed) or train_child(*job))
    simulate(output="out", seeds=4, tell=notes.append)
    assert (trained, notes) == ([0, 2, 3], ["Found 1 of the 4 runs already finished."])
    assert files("out") == files("whole")


def test_only_the_same_data_and_options_are_resumed():
    def found(**options):
        simulate(output="out", tell=(notes := []).append, **options)
        return notes

    assert found() == found(probes=2) == found(inclusion_rate=0.1) == []
    assert found(inclusion_rate=[0.05, 0.1, 0.2]) == ["Found 4 of the 6 runs already finished."]
    Path("verbs.tsv").write_text(VERBS.replace("9", "8"), encoding="utf-8")
    assert found() == []


def test_files_of_the_user_are_kept(cli):
    Path("curves.png").write_text("mine")
    run = cli("simulate", "verbs.tsv", "-o", ".", *QUICK)
    assert (run.code, run.err.splitlines()[0]) == (1, "curves.png is in the way")
    grammar = Path("out", simulate(output="out")["runs"]["grammar"][0])
    grammar.write_text("a -> b\n")
    simulate(output="out")
    assert grammar.read_text() == "a -> b\n"


def test_one_core_several_and_a_cluster_agree():
    grid = {"learner": ["dunbar-ml", "dunbar-dl"]}
    simulate(output="one", **grid)
    simulate(output="several", jobs=2, **grid)
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, **local) as cluster:
        with pytest.raises(WugsmithError, match="has no workers"):
            simulate(scheduler=cluster.scheduler_address)
        cluster.scale(1)
        cluster.wait_for_workers(1)
        simulate(output="cluster", jobs=None, scheduler=cluster.scheduler_address, **grid)
        assert cluster.scheduler.transition_counter >= 4
    assert files("one") == files("several") == files("cluster")


def test_an_unreachable_scheduler_is_refused_before_any_work(cli, monkeypatch):
    monkeypatch.setattr(workers, "PATIENCE", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        run = cli("simulate", "verbs.tsv", "-o", "out", "--scheduler", address)
    assert (run.code, run.err.splitlines()[0]) == (1, f"can't reach a dask scheduler at {address}")
    assert not Path("out").exists()


def test_refusals(cli, file_regression):
    Path("negative.tsv").write_text(VERBS.replace("9", "-9"), encoding="utf-8")
    lines = [
        "verbs.tsv --inclusion-rate 0.1,1.5",
        "verbs.tsv --inclusion-rate nan",
        "verbs.tsv --epochs 2,many",
        "negative.tsv",
        "verbs.tsv --seeds 0",
        "verbs.tsv --seeds 1000000",
        "verbs.tsv --every 0",
        "verbs.tsv --jobs 0",
        "verbs.tsv --learner compact",
        "verbs.tsv --learner dunbar-el",
        "verbs.tsv --existence-force 0.1",
        "verbs.tsv --scheduler=",
        "verbs.tsv -o verbs.tsv",
    ]
    runs = [cli("simulate", *line.split()) for line in lines]
    assert sorted(path.name for path in Path().iterdir()) == ["negative.tsv", "verbs.tsv"]
    told = (f"$ {line} ({run.code})\n{run.err.rpartition('Error: ')[2]}" for line, run in zip(lines, runs, strict=True))
    file_regression.check("".join(told), encoding="utf-8")


def test_without_matplotlib_the_tables_are_still_written(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    simulate(output="out", plots="png", tell=(notes := []).append)
    assert notes[0].startswith("No plots were drawn: this needs matplotlib") and "[plots]" in notes[0]
    assert Path("out/curves.tsv").exists()


def test_plots_show_the_tables():
    simulation = simulate(output="out", plots="svg", epochs=20)
    assert "$dig_{ [" in Path("out/beliefs.svg").read_text(encoding="utf-8")
    assert {path.stem for path in Path("out").glob("*.svg")} == {"curves", "beliefs", "usage", "errors"}
    name, figure = next(simulation.plots())
    curves = simulation["curves"].to_pandas()
    means = curves[curves.words == "strong"].groupby("trials").accuracy.mean()
    trials, accuracy = figure.axes[1].lines[0].get_data()
    assert (name, [*trials], [*accuracy]) == ("curves", [*means.index], pytest.approx([*means]))
