from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from wugsmith.workbench.web.site import export_site
from wugsmith.workbench.web.site.downloads import DownloadError

TEACHERS = {
    "week 1/devoicing.rules": 'include "../shared.rules"\n',
    "week 1/devoicing.txt": "bad\nbada\n",
    "shared.rules": "devoicing: [-sonorant] -> [-voice] / _ #\n",
}


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def hosting():
    """Serve a folder on loopback as `python -m http.server` does, for a `with` block that is given its address."""

    @contextmanager
    def running(folder):
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
            Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}/"
            finally:
                server.shutdown()

    return running


@pytest.fixture(scope="session")
def site_folder(tmp_path_factory):
    """A real export, with a teacher's files."""
    problems, site = tmp_path_factory.mktemp("problems"), tmp_path_factory.mktemp("host") / "my course"
    for name, text in TEACHERS.items():
        (problems / name).parent.mkdir(exist_ok=True)
        (problems / name).write_text(text, encoding="utf-8")
    try:
        export_site(str(site), str(problems), None, print)
    except DownloadError as error:
        pytest.skip(f"needs Pyodide and its wheels: {error}")
    return site


@pytest.fixture(scope="session")
def site(site_folder, hosting):
    """The address of that export, under a sub-path."""
    with hosting(site_folder.parent) as address:
        yield f"{address}my%20course/"
