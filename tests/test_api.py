import gc
import inspect
import pickle
from pathlib import Path

import pytest

import wugsmith
from wugsmith.experiments.collector import NEW_OBJECTS

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize("name", wugsmith.__all__)
def test_every_public_name_is_documented(name):
    assert getattr(wugsmith, name).__doc__
    assert f"`{name}" in (ROOT / "docs" / "python.md").read_text(encoding="utf-8")


def test_stream_goes_on_past_a_bad_word_and_names_its_line(tmp_path):
    (words := tmp_path / "words.txt").write_text("pa\np9\nta\n", encoding="utf-8")
    (batch,) = wugsmith.stream(wugsmith.read("a -> e"), file=str(words))
    assert batch.output == "pe\n\nte\n"
    assert [(fault.place.file, fault.place.line) for fault in batch.faults] == [(str(words), 2)]


def test_trace_and_paradigms_derive_the_rows_of_a_table():
    grammar = wugsmith.read("a -> e\nlexicon\nother /ka/")
    table = {"stem": ["pa", "ta"]}
    assert [derivation.surface for derivation in wugsmith.trace(grammar, table).derivations] == [("pe",), ("te",)]
    assert wugsmith.paradigms(grammar, table).rows == [("pa", "pe"), ("ta", "te")]


def test_fmt_rewrites_a_file_unless_it_only_checks(tmp_path):
    (path := tmp_path / "g.rules").write_text("a->e\n", encoding="utf-8")
    with pytest.raises(wugsmith.WugsmithError, match="not in the canonical layout"):
        wugsmith.fmt(path, check=True)
    assert wugsmith.fmt(path) == path.read_text(encoding="utf-8") == "a -> e\n"


@pytest.mark.parametrize("threshold", [0, 700, 10 * NEW_OBJECTS])
def test_a_call_collects_seldom_and_leaves_the_collector_as_it_was(threshold):
    before, during = gc.get_threshold(), set()

    def fail(share):
        during.add(gc.get_threshold()[0])
        raise KeyboardInterrupt

    gc.set_threshold(threshold)
    try:
        with pytest.raises(KeyboardInterrupt):
            wugsmith.learn([("pa", "pas")], "dunbar-ml", progress=fail)
        assert during == {threshold and max(threshold, NEW_OBJECTS)}
        assert gc.get_threshold() == (threshold, *before[1:])
    finally:
        gc.set_threshold(*before)


def test_a_public_function_keeps_its_signature_and_can_be_sent_to_another_process():
    assert list(inspect.signature(wugsmith.load).parameters) == ["grammar", "encoding"]
    assert pickle.loads(pickle.dumps(wugsmith.apply)) is wugsmith.apply
