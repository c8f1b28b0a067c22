import os
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from wugsmith.cli.main import run

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


class Run(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run a command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        with pytest.raises(SystemExit) as end:
            run(list(map(str, arguments)))
        return Run(int(end.value.code or 0), *capsys.readouterr())

    return call


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """CI installs every program and library that a test needs, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("WUGSMITH_NO_SKIPS") and not item.get_closest_marker("may_skip"):
        report.outcome = "failed"
        report.longrepr = f"skipped, though WUGSMITH_NO_SKIPS is set: {report.longrepr[-1]}"
    return report
