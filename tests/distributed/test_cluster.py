import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
import warnings
from pathlib import Path

import copytrail
import pytest
from copytrail import (
    Archive,
    ArchiveDamagedError,
    ArchiveError,
    ClusterError,
    Document,
    InputError,
    SkippedFileWarning,
)
from copytrail.distributed.client import connect
from samples import zipped
from texts import P, Q, around, prose


@pytest.fixture
def sharded(tmp_path):
    return Archive.create(tmp_path / "sharded", shards=4)


def test_shards_need_no_cluster(cli, write):
    for n in range(20):
        write(f"in/{n}.txt", around(P, n))
    cli("index", "in", "--archive", "one")
    cli("index", "in", "--archive", "four", "--shards", "4")
    [info] = cli("info", "--archive", "four", "--format", "json").lines
    assert (info["shards"], sum(info["documents_per_shard"])) == (4, 20)
    assert min(info["documents_per_shard"]) < 20
    assert (
        cli("check", "in", "--against", "four").stdout
        == cli("check", "in", "--against", "one").stdout
    )
    assert (
        "has 4 shards and not 2" in cli("index", "in", "--archive", "four", "--shards", "2").stderr
    )


def test_a_missing_shard_is_an_error(sharded):
    sharded.add(Document(P))
    shutil.rmtree(sharded.path / "shard-0002")
    with pytest.raises(ArchiveDamagedError, match="shard-0002 is missing"):
        Archive.open(sharded.path)
    with pytest.raises(ArchiveError, match="shard-0002"):
        sharded.check(Document(P))


def test_a_cluster_reads_what_one_machine_reads(client, archive, sharded, write, tmp_path):
    write("in/essay.txt", around(P, 1))
    write("in/empty.txt", "")
    write("in/class.zip", zipped({f"{n}.txt": around(Q, n) for n in range(9)} | {"a.jpg": "x"}))
    write("in/unnamed zip", zipped({f"{n}.txt": prose(40, n) for n in range(9)}))
    write("in/more.jsonl", "".join(json.dumps({"text": prose(30, n)}) + "\n" for n in range(9)))
    outcomes = []
    for target, on in ((archive, None), (sharded, client)):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            added = target.add([tmp_path / "in", Document(Q, "note")], client=on)
            reports = list(target.check_many(tmp_path / "in", client=on, measures="lcs"))
        said = sorted(str(w.message) for w in caught if w.category is SkippedFileWarning)
        outcomes.append((added, target.entries(), reports, said))
    assert outcomes[0] == outcomes[1]
    assert outcomes[0][0].added == 29
    (tmp_path / "in/empty.txt").unlink()
    moved = (tmp_path / "in").rename(tmp_path / "moved")
    with pytest.warns(SkippedFileWarning):
        assert sharded.add(moved, moved={tmp_path / "in": moved}, client=client).moved == 28
    assert (len(sharded), sharded.missing()) == (29, [])


def test_the_limit_on_candidates_is_the_whole_archives(client, archive, sharded):
    copies = [Document(around(P, n, 10), f"{n}") for n in range(1300)]
    archive.add(copies)
    sharded.add(copies, client=client)
    expected = archive.check(Document(P))
    assert (expected.limited, len(expected.sources)) == (True, 1000)
    assert (
        list(sharded.check_many(Document(P), client=client))
        == [expected]
        == [sharded.check(Document(P))]
    )


def kill_a_busy_worker(client, task):
    def kill():
        pids, deadline = client.run(os.getpid), time.monotonic() + 60
        while time.monotonic() < deadline:
            for worker, keys in client.processing().items():
                if any(task in str(key) for key in keys):
                    time.sleep(0.05)
                    os.kill(pids[worker], signal.SIGKILL)
                    killed.set()
                    return
            time.sleep(0.005)

    killed = threading.Event()
    client.wait_for_workers(2, timeout=60)
    threading.Thread(target=kill, daemon=True).start()
    return killed


@pytest.mark.filterwarnings("ignore::copytrail.errors.SkippedFileWarning")
def test_pan13_reports_are_identical_though_workers_die(client, archive, sharded, corpus):
    sources, suspects = corpus("pan13") / "src", corpus("pan13") / "susp"
    archive.add(sources)
    killed = kill_a_busy_worker(client, "add")
    sharded.add(sources, client=client)
    assert killed.is_set() and sharded.entries() == archive.entries()
    killed = kill_a_busy_worker(client, "search")
    reports = zip(
        sharded.check_many(suspects, client=client), archive.check_many(suspects), strict=True
    )
    assert sum(ours == theirs for ours, theirs in reports) == 1827
    assert killed.is_set()


def test_the_command_line_starts_or_joins_a_cluster(cli, write):
    pytest.importorskip("dask")
    from distributed import LocalCluster

    write("in/a.txt", P)
    write("essay.txt", around(P, 1))
    assert (
        cli("index", "in", "--archive", "ar", "--shards", "2", "--scheduler", "local").stderr == ""
    )
    arguments = ["check", "essay.txt", "--against", "ar"]
    pages = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    with LocalCluster(
        host="127.0.0.1", n_workers=1, dashboard_address=None, scheduler_kwargs=pages
    ) as ours:
        joined = cli(*arguments, "--scheduler", ours.scheduler_address)
    assert joined.stdout == cli(*arguments).stdout != ""


def test_a_local_cluster_admits_nobody_without_its_keys(client):
    assert client.scheduler.address.startswith("tls://127.0.0.1:")
    assert client.security.require_encryption


def test_a_plain_folder_is_refused_on_a_cluster(client, write):
    with pytest.raises(InputError, match="index folders and files first"):
        list(copytrail.check_many(Document(P), write("a.txt", P), client=client))


def test_an_unreachable_scheduler_is_an_error(monkeypatch):
    pytest.importorskip("dask")
    monkeypatch.setattr("copytrail.distributed.client._CONNECT_SECONDS", 0.5)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(ClusterError, match="cannot be reached"), connect(address):
            pass


def test_a_worker_does_not_remember_how_many_shards_there_were(client, tmp_path):
    for shards in (2, 5, 1):
        shutil.rmtree(tmp_path / "ar", ignore_errors=True)
        archive = Archive.create(tmp_path / "ar", shards=shards)
        assert archive.add([Document(around(P, n)) for n in range(20)], client=client).added == 20
        assert archive.verify() == 20
        assert len(next(archive.check_many(Document(P), client=client)).sources) == 20


@pytest.mark.parametrize("work", ["add", "check_many"])
def test_losing_the_last_worker_is_an_error(monkeypatch, sharded, work):
    pytest.importorskip("dask")
    sharded.add(Document(P))
    with connect("local", workers=1) as client:
        monkeypatch.setattr("copytrail.distributed.client._WORKER_SECONDS", 1)

        def inputs():
            client.cluster.scale(0)
            while client.nthreads():
                time.sleep(0.05)
            yield Document(Q)

        with pytest.raises(ClusterError, match="has had no worker"):
            list(getattr(sharded, work)(inputs(), client=client))


def test_the_documented_cluster_has_all_memory_and_no_open_web_page(tmp_path):
    psutil = pytest.importorskip("psutil")
    pytest.importorskip("dask")
    page = (Path(__file__).parents[2] / "docs/scale.md").read_text().replace("\\\n", "")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    started = []
    try:
        for line in re.findall(r"^dask (.*?)\s*(?:#.*)?$", page, re.M):
            # Without this, Dask's web pages listen on every interface, whatever the host is.
            assert "--dashboard-address 127.0.0.1:" in line
            line = re.sub(r"\b(head|this-machine)\b", "127.0.0.1", line).replace("8786", str(port))
            command = [sys.executable, "-m", "dask", *line.split()]
            started.append(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))
        with connect(f"tcp://127.0.0.1:{port}") as client:
            client.wait_for_workers(1, timeout=60)
            [worker] = client.scheduler_info()["workers"].values()
            assert not worker["memory_limit"]
            tops = [psutil.Process(process.pid) for process in started]
            every = [*tops, *(child for top in tops for child in top.children(recursive=True))]
            listening = [c for p in every for c in p.net_connections() if c.status == "LISTEN"]
            assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}
    finally:
        for process in reversed(started):
            process.terminate()
            process.wait(30)
