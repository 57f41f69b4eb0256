import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from copytrail import Archive, Document
from copytrail.distributed.client import connect
from copytrail.system.notices import collected
from texts import prose


@pytest.fixture
def corpus():
    def find(name):
        folder = Path(os.environ.get("COPYTRAIL_DATA", "")) / name
        if "COPYTRAIL_DATA" not in os.environ or not folder.is_dir():
            pytest.skip(f"needs the {name} corpus in the folder that COPYTRAIL_DATA names")
        return folder.resolve()

    return find


@pytest.fixture
def write(tmp_path):
    def save(name, content):
        file = tmp_path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    return save


@pytest.fixture
def archive(tmp_path):
    return Archive.create(tmp_path / "archive")


@pytest.fixture(scope="session")
def filler():
    """Enough documents that an archive with them is searched, and not aligned in full."""
    return [Document(prose(80, f"filler {n}"), f"filler-{n}") for n in range(300)]


@pytest.fixture(scope="module")
def client():
    pytest.importorskip("dask")
    with connect("local", workers=2) as started:
        yield started


@pytest.fixture
def notices():
    with collected() as found:
        yield found


@pytest.fixture
def cli(tmp_path):
    def run(*arguments, stdin=b"", **environment):
        done = subprocess.run(
            [sys.executable, "-m", "copytrail", *map(str, arguments)],
            cwd=tmp_path,
            input=stdin,
            capture_output=True,
            env=os.environ | {"COLUMNS": "120"} | environment,
            timeout=300,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr and "unexpected" not in done.stderr, done.stderr
        if "json" in arguments:
            done.lines = [json.loads(line) for line in done.stdout.splitlines()]
        return done

    return run


@pytest.fixture(scope="session")
def model():
    if not find_spec("ctranslate2"):
        pytest.skip("needs the extra meaning")
    from copytrail.embedding.fetching import prepared_folder

    if not (prepared_folder().is_dir() or os.environ.get("COPYTRAIL_FETCH_MODEL")):
        pytest.skip("needs the model; COPYTRAIL_FETCH_MODEL=1 lets the tests fetch it")


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
