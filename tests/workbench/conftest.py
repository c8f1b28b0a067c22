import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest


@pytest.fixture(scope="session")
def browser():
    """One Chromium for all the tests of pages."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


def pytest_collection_modifyitems(items):
    """The browser's tests go last: Playwright keeps an event loop running, under which no other can start."""
    items.sort(key=lambda item: "browser" in getattr(item, "fixturenames", ()))


@pytest.fixture(scope="session")
def workbench():
    """Run `wugsmith workbench` on a file or folder, for the length of a `with` block that is given its address."""

    @contextmanager
    def running(path):
        command = [sys.executable, "-m", "wugsmith", "workbench", "--no-browser", str(path)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                yield server.stdout.readline().strip()
            finally:
                server.terminate()

    return running
