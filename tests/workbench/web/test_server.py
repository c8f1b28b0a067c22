import json
import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

LISTING = json.dumps({"function": "listing", "draft": {}})


@pytest.fixture(scope="module")
def address(tmp_path_factory, workbench):
    with workbench(tmp_path_factory.mktemp("served")) as address:
        yield urlsplit(address)


def status(address, method, path, **headers):
    connection = HTTPConnection(address.netloc)
    connection.request(method, path, LISTING if method == "POST" else None, headers)
    return connection.getresponse().status


def test_its_own_page_is_served(address):
    assert address.hostname == "127.0.0.1"
    assert status(address, "GET", address.path) == 200
    assert status(address, "GET", address.path + "assets/page.js") == 200
    assert status(address, "POST", address.path + "ask", Origin=f"http://{address.netloc}") == 200


@pytest.mark.parametrize("path", ["/", "/ask", "/assets/page.js", "/wrong/", "/wrong/ask", "/%C3%A9/"])
def test_every_request_needs_the_token(address, path):
    assert status(address, "GET", path) == status(address, "POST", path) == 403


@pytest.mark.parametrize(
    "headers",
    [{"Host": "example.test"}, {"Origin": "http://example.test"}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}],
)
def test_another_host_or_origin_is_refused(address, headers):
    assert status(address, "POST", address.path + "ask", **headers) == 403


def test_only_assets_are_served_as_files(address):
    assert status(address, "GET", address.path + "assets/../document.py") == 404


def test_a_port_that_is_taken_is_an_error(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = cli("workbench", "--no-browser", "--port", taken.getsockname()[1])
    assert (run.code, run.out) == (1, "")
    assert "can't use port" in run.err


def test_a_name_that_is_neither_a_file_nor_in_the_library_is_an_error(cli):
    run = cli("workbench", "--no-browser", "yawelmany")
    assert run.code == 1
    assert "Did you mean yawelmani?" in run.err
