"""Writes that fail or are cut short, and what removal promises."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from copytrail import Archive, Document, ErasurePendingWarning, InputError, _native
from texts import P, Q, prose

from bench import faults

SECRET = "zqxj secret"  # so short that it is stored as it is


def holds_secret(archive):
    return any(SECRET.encode() in f.read_bytes() for f in archive.path.rglob("*") if f.is_file())


@pytest.fixture
def fail_at():
    def inject(action, suffix):
        def hook(step, file):
            if step == action and file.name.endswith(suffix):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        _native.set_fault_hook(hook if action else None)

    yield inject
    _native.set_fault_hook(None)


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
@pytest.mark.parametrize(
    ("write", "shards", "kinds"),
    [
        *((write, 1, ["kill", "full disk"]) for write in faults.WRITES),
        ("remove", 1, ["Ctrl-C", "one error"]),
        ("remove", 3, ["kill"]),
        ("migrate", 3, ["kill"]),
        ("move", 3, ["kill", "one error"]),
    ],
)
def test_a_fault_at_every_step(write, shards, kinds):
    outcomes = faults.inject(write, shards, kinds)
    assert len(outcomes) > 30 and list(filter(None, outcomes)) == []


# The second is Windows, while another process has the file mapped.
@pytest.mark.parametrize("step", [("write", ".store"), ("remove", ".store")])
def test_erasure_that_must_wait_says_so_and_blocks_nothing(archive, fail_at, step):
    archive.add([Document(SECRET, "a"), Document(P, "b")])
    fail_at(*step)
    with pytest.warns(ErasurePendingWarning, match="run the same command again"):
        assert archive.remove("a") == 1
    assert (list(archive), holds_secret(archive), archive.info().erasure_pending) == (
        ["b"],
        True,
        True,
    )
    with pytest.warns(ErasurePendingWarning):
        assert archive.add(Document(P, "b")).unchanged == 1
    fail_at(None, None)
    assert archive.remove("a") == 0
    assert (holds_secret(archive), archive.info().erasure_pending) == (False, False)
    with pytest.raises(InputError, match="not in the archive"):
        archive.remove("a")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_committed_command_does_not_fail_for_its_output(write, tmp_path):
    write("a.txt", P)
    for arguments in ("index a.txt", "rebuild", "remove a.txt"):
        command = [sys.executable, "-m", "copytrail", *arguments.split(), "--archive", "ar"]
        with Path("/dev/full").open("wb") as full:
            done = subprocess.run(command, cwd=tmp_path, stdout=full, stderr=subprocess.PIPE)
        assert (done.returncode, b"is committed" in done.stderr) == (0, True)


def test_a_moved_document_leaves_no_text_in_its_old_shard(write, tmp_path):
    archive = Archive.create(tmp_path / "archive", shards=4)
    file = write("0.txt", SECRET)
    archive.add([file, *(Document(prose(20, n)) for n in range(60))])
    for number in range(1, 6):
        old, file = file, file.rename(tmp_path / f"{number}.txt")
        archive.add(moved={old: file})
    archive.remove(file)
    assert not holds_secret(archive)


def test_remove_takes_a_folder_and_not_its_neighbours(archive, write, tmp_path, monkeypatch):
    archive.add([write("in/a.txt", P), write("in/deep/b.txt", Q), kept := write("inbox/c.txt", P)])
    shutil.rmtree(tmp_path / "in")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="not in the archive"):
        archive.remove("")
    assert (archive.remove("in/"), list(archive)) == (2, [str(kept)])


@pytest.mark.parametrize("mount_point_stays", [True, False])
def test_an_unmounted_drive_is_not_missing(cli, write, tmp_path, mount_point_stays):
    for name in ("drive/2025/a.txt", "drive/b.txt", "home/c.txt", "home/d.txt"):
        write(name, prose(20, name))
    cli("index", "drive", "home", "--archive", "ar")
    shutil.rmtree(tmp_path / "drive")
    (tmp_path / "home/c.txt").unlink()
    if mount_point_stays:
        write("drive/.DS_Store", "x")
    done = cli("remove", "--missing", "--archive", "ar")
    assert done.stdout == "home/c.txt\nRemoved 1 document.\n"
    assert done.stderr.startswith("note: drive: is gone or empty, so the archive keeps the 2")
