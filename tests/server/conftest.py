"""Real servers on the loopback interface, on each kind of database."""

import json
import os
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec

import pytest

if not find_spec("fastapi"):
    collect_ignore_glob = ["test_*.py"]


def pytest_terminal_summary(terminalreporter):
    if not find_spec("fastapi"):
        terminalreporter.line("SKIPPED tests/server: needs the extra server")


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def new_database(request):
    def create():
        if request.param == "sqlite":
            return None
        from sqlalchemy import create_engine

        name = f"test_{uuid.uuid4().hex}"
        engine = create_engine(
            url.replace(":", "+pg8000:", 1) + "/postgres", isolation_level="AUTOCOMMIT"
        )
        with engine.connect() as connection:
            connection.exec_driver_sql(f"CREATE DATABASE {name}")
        engine.dispose()
        return f"{url}/{name}"

    if not (url := os.environ.get("COPYTRAIL_TEST_POSTGRES")) and request.param == "postgresql":
        pytest.skip("needs a PostgreSQL server's address in COPYTRAIL_TEST_POSTGRES")
    return create


@pytest.fixture(scope="module")
def start(new_database, tmp_path_factory):
    from bench.serving import Server

    servers = []

    def started(*options, data=None, database=None):
        database = database or new_database()
        servers.append(
            Server(data or tmp_path_factory.mktemp("server") / "data", *options, database=database)
        )
        servers[-1].database = database
        return servers[-1]

    yield started
    for server in servers:
        if server.process.poll() is None:
            server.kill()
    assert [text for server in servers if "Traceback" in (text := server.log.read_text())] == []


@pytest.fixture(scope="module")
def server(start):
    return start("--webhook-host", "127.0.0.1")


@pytest.fixture(scope="module")
def admin(server):
    return server.admin()


@pytest.fixture(scope="module")
def plugin(server):
    return server.plugin()


@pytest.fixture(scope="module")
def submit(plugin):
    def checked(owner, text, group, course="course", **settings):
        own = plugin.create(owner, group, course)
        plugin.upload(own, text)
        plugin.request_check(own, **settings)
        return own, plugin.finished(own).get("overall_match_percentage")

    return checked


@pytest.fixture
def receiver():
    """A plugin's end of a webhook. It gives its `answers` in turn, and then 200."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            listener.calls.append((self.path, self.headers, body, json.loads(body)))
            self.send_response(listener.answers.pop(0) if listener.answers else 200)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listener:
        listener.calls, listener.answers = [], []
        listener.url = f"http://127.0.0.1:{listener.server_port}/hook"
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        yield listener
        listener.shutdown()
