"""Kills, backups and upgrades."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from copytrail import Archive
from copytrail.server.config import Config
from copytrail.server.database import Database
from copytrail.server.tables import Base, Job
from texts import prose

from bench.service import docx, faults_after_kills
from bench.serving import PASSWORD, Plugin, client, eventually


def test_kills_lose_and_double_nothing(start):
    essays = [docx(prose(300, n % 70)) for n in range(90)]
    assert faults_after_kills(start(), essays, kills=3, clients=5) == []


def test_a_worker_that_dies_is_replaced_and_a_job_that_keeps_killing_it_is_given_up(
    server, plugin, submit
):
    own, _ = submit("ana", prose(50, "poison"), "poison")
    with Database(Config(str(server.data), server.database)).writing() as session:
        session.add(Job(kind="check", subject=own, starts=10))
    about = eventually(lambda: (found := plugin.finished(own, ""))["status"] == "ERROR" and found)
    assert about["error_code"] == "PROCESSING_ERROR" and "stopped each time" in about["message"]
    worker = subprocess.check_output(["pgrep", "-P", str(server.process.pid)])
    os.kill(int(worker), signal.SIGKILL)
    plugin.request_check(own)
    assert plugin.finished(own)["status"] == plugin.finished(own, "")["status"] == "COMPLETE"


def test_a_second_server_and_a_foreign_folder_are_refused(server, cli, write):
    where = ["--database", server.database] if server.database else []
    assert "another server" in cli("serve", "--port", "0", "--data", server.data, *where).stderr
    assert (
        "not a server's folder" in cli("key", "a", "--data", write("mine/a.txt", "").parent).stderr
    )
    assert cli("key", "a", "--data", "mistyped").returncode == 2
    assert "not a server's" in cli("serve", "--port", "0", "--data", "mine").stderr
    if server.database:
        assert "--database" in cli("key", "a", "--data", server.data).stderr
    assert server.data.stat().st_mode & 0o077 == 0


def test_a_backup_as_the_guide_makes_it(start, new_database, tmp_path):
    server, text = start(), prose(100, "backup")
    plugin, database = server.plugin(), new_database()
    server.admin()
    plugin.upload(own := plugin.create("ana"), text)
    plugin.request_check(own)
    server.process.terminate()
    server.process.communicate()
    subprocess.run(
        ["tar", "-cf", tmp_path / "backup.tar", "-C", server.data.parent, "data"], check=True
    )
    subprocess.run(["tar", "-xf", tmp_path / "backup.tar", "-C", tmp_path], check=True)
    if database:
        dump = subprocess.check_output(["pg_dump", server.database])
        subprocess.run(["psql", "--quiet", database], input=dump, check=True, capture_output=True)
    restored = start(data=tmp_path / "data", database=database)
    plugin = Plugin(restored.url, plugin.key)
    assert plugin.finished(own)["status"] == "COMPLETE" and not restored.setup_link
    plugin.upload(copy := plugin.create("ben"), text)
    plugin.request_check(copy)
    assert plugin.finished(copy)["overall_match_percentage"] == 100


def test_the_migrations_give_the_tables(server):
    with Database(Config(str(server.data), server.database)).engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_folder_of_schema_1_opens_whole(start, new_database, tmp_path):
    """The fixture is a released format, and is never made anew."""
    if new_database():
        pytest.skip("the fixture has its own SQLite file")
    shutil.unpack_archive(Path(__file__).parents[1] / "format-2/server.zip", tmp_path / "data")
    server = start(data=tmp_path / "data")
    http, ids = client(server.url), list(Archive.open(server.data / "archive"))
    http.post("/sign-in", data={"email": "admin@example.org", "password": PASSWORD})
    pages = "".join(http.get(f"/submissions/{own}/page").text for own in ids)
    assert len(ids) == 2 and "Ana Writer" in pages and "Cited properly" in pages
