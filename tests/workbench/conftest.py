import shutil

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
