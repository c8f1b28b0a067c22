from pathlib import Path

import pytest

import wugsmith

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize("name", wugsmith.__all__)
def test_every_public_name_is_documented(name):
    assert getattr(wugsmith, name).__doc__
    assert f"`{name}" in (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
