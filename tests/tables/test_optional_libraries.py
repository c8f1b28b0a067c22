import json
import shlex
import sys
from types import SimpleNamespace

import pytest

from wugsmith import WugsmithError
from wugsmith.tables.optional_libraries import require


@pytest.mark.parametrize(
    "origin, target",
    [
        ({"url": "file:///my%20work/w", "dir_info": {"editable": True}}, ["-e", "/my work/w[lsp]"]),
        ({"url": "file:///dist/w.whl", "archive_info": {}}, ["/dist/w.whl[lsp]"]),
        ({"url": "file:///w", "vcs_info": {"vcs": "git", "commit_id": "ab"}}, ["wugsmith[lsp] @ git+file:///w@ab"]),
        ({}, [".[lsp]"]),
    ],
)
def test_a_missing_extra_gets_the_command_that_installs_it(monkeypatch, origin, target):
    found = SimpleNamespace(read_text=lambda name: json.dumps(origin))
    monkeypatch.setattr("importlib.metadata.distributions", lambda name: [found])
    with pytest.raises(WugsmithError, match="this needs absent, which is not installed") as refusal:
        require("absent.module", "lsp")
    assert shlex.split(refusal.value.hint.partition(": ")[2]) == [sys.executable, "-m", "pip", "install", *target]
