import lark
import pytest

from wugsmith.dsl.lark_tables import notation_parser

RULE = "a -> e / _ i"
new_parser = notation_parser.__wrapped__


@pytest.fixture
def tables(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "wugsmith" / "notation"


def test_tables_are_built_once(tables, monkeypatch):
    built = new_parser()
    monkeypatch.delattr(lark.Lark, "__init__")
    assert new_parser().parse(RULE, "rule") == built.parse(RULE, "rule")


@pytest.mark.parametrize("damage", [lambda saved: saved[:100], lambda saved: b"?" + saved[1:]])
def test_damaged_or_outdated_tables_are_built_again(tables, damage):
    built = new_parser()
    damaged = damage(tables.read_bytes())
    tables.write_bytes(damaged)
    assert new_parser().parse(RULE, "rule") == built.parse(RULE, "rule")
    assert tables.read_bytes() != damaged


def test_a_cache_that_cannot_be_written_is_done_without(tables):
    tables.parent.write_text("a file in the folder's way")
    assert new_parser().parse(RULE, "rule") == notation_parser().parse(RULE, "rule")
