import json
from contextlib import ExitStack
from http.client import HTTPConnection
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

import fastsum
from fastsum.serve.edits_file import EditsFile
from fastsum.serve.routes import workbench_app
from fastsum.serve.server import Server
from fastsum.serve.workbench import Workbench
from tests.render.browsing import browse, browser  # noqa: F401
from tests.summary.samples import saved, season, summary  # noqa: F401


class Client:
    """Asks a running server as its page does."""

    def __init__(self, address):
        self.address = address
        parts = urlsplit(address)
        self.host, self.token = parts.netloc, dict(parse_qsl(parts.query))["token"]

    def request(self, path, body=None, headers=None, **fields):
        connection = HTTPConnection(self.host, timeout=120)
        query = urlencode({"token": self.token} | fields, doseq=True)
        connection.request("GET" if body is None else "POST", f"{path}?{query}", body, headers or {})
        with connection.getresponse() as response:
            answer = response.status, response.read()
        connection.close()
        return answer

    def json(self, path, body=None, **fields):
        status, data = self.request(path, body and json.dumps(body), **fields)
        assert status == 200, data
        return json.loads(data)

    def moments(self, **question):
        return self.json("/view", **question)["data"]["moments"]

    def edit(self, action, question=None, **change):
        return self.json("/edit", {"action": action} | change, **(question or {}))["data"]


@pytest.fixture(autouse=True)
def data_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def client_of():
    return Client


@pytest.fixture
def serve():
    """Runs an app on a real server until the test ends."""
    with ExitStack() as stack:

        def start(app):
            server = stack.enter_context(Server())
            stack.enter_context(server.running(app))
            return Client(server.address)

        yield start


@pytest.fixture(scope="session")
def archive(match_folder):
    with fastsum.open(match_folder / "match.csv") as opened:
        yield opened


@pytest.fixture
def start(serve, archive, tmp_path):
    """Starts a workbench on the simulated match. Those of one test share a file of edits, as after a restart."""

    def start_workbench(posts=archive, **options):
        return serve(workbench_app(Workbench(posts, EditsFile(tmp_path / "edits.json"), **options), print))

    return start_workbench


@pytest.fixture
def client(start):
    return start()
