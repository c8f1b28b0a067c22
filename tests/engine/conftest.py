import pytest

import wugsmith


@pytest.fixture
def derives():
    """Check a grammar against `input > output` pairs separated by commas, and that it prints back as itself."""

    def check(text, pairs):
        grammar = wugsmith.read(text)
        words, outputs = zip(*(pair.split(" > ") for pair in pairs.split(", ")), strict=True)
        assert wugsmith.apply(grammar, words) == list(outputs)
        assert [wugsmith.apply(wugsmith.read(text), word) for word in words] == list(outputs)
        assert wugsmith.read(wugsmith.write(grammar)) == grammar

    return check
