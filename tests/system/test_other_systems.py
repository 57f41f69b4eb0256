"""What Windows, macOS and network storage do differently, imitated here."""

import os
import subprocess
import sys
from pathlib import Path

import copytrail
import pytest
from copytrail import Archive, Document, cli
from copytrail.cli import options
from texts import P, prose


def test_files_without_inodes_are_not_our_own_output(write, tmp_path, monkeypatch):
    def without_inode(stat):
        return lambda *a, **k: os.stat_result((stat(*a, **k).st_mode, 0, 0, *stat(*a, **k)[3:]))

    write("in/a.txt", P)
    monkeypatch.setattr(os, "stat", without_inode(os.stat))
    monkeypatch.setattr(os, "fstat", without_inode(os.fstat))
    monkeypatch.setattr(os.path, "samestat", lambda a, b: True)
    assert [document.text for document in copytrail.read_many(tmp_path / "in")] == [P]


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_the_lock_is_not_opened_for_appending(archive):
    def flags():
        links = {fd.name: fd.resolve() for fd in Path("/proc/self/fd").iterdir()}
        [number] = [n for n, file in links.items() if file.name == "copytrail-archive.lock"]
        return int(Path(f"/proc/self/fdinfo/{number}").read_text().split()[3], 8)

    seen = []
    archive.add(Document(P), progress=lambda _: seen.append(flags()))
    assert seen[0] & (os.O_APPEND | os.O_ACCMODE) == os.O_RDWR


def test_on_windows_only_paths_are_expanded(write, tmp_path, monkeypatch):
    for name in ("a.txt", "b.txt", "[c].md"):
        write(name, P)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(options.sys, "platform", "win32")
    assert options.expanded(["*.txt", "[c].md", "*.pdf"]) == ["a.txt", "b.txt", "[c].md", "*.pdf"]
    given = {}
    monkeypatch.setattr(cli, "build_app", lambda: lambda **how: given.update(how))
    cli.main()
    assert given["windows_expand_args"] is False


def test_a_path_in_another_case_is_the_same_document(archive, write, tmp_path, monkeypatch):
    file = write("Essays/Café.txt", P)
    typed = {str(tmp_path / "essays"): str(file.parent), str(file.parent / "CAFE\u0301.TXT"): file}
    stat = os.stat
    monkeypatch.setattr(os, "access", lambda *_: True)
    monkeypatch.setattr(os, "stat", lambda path, **how: stat(typed.get(str(path), path), **how))
    archive.add([tmp_path / "essays/CAFE\u0301.TXT", file])
    assert (list(archive), tmp_path / "essays/CAFE\u0301.TXT" in archive) == ([str(file)], True)


def test_names_that_differ_in_case_stay_apart_where_the_disk_says_so(archive, write):
    files = [write("a.txt", P), write("A.TXT", P)]
    assert archive.add(files).added == (1 if files[0].samefile(files[1]) else 2)


READER_THAT_LOSES_ITS_FILES = """
import os, sys
from copytrail import Archive, Document, _native
archive, search = Archive.open(sys.argv[1]), _native.search
def merged_elsewhere(*arguments, **options):
    _native.search = search
    old = [file.open("r+b") for file in archive.path.rglob("*.store")]
    Archive.open(sys.argv[1]).rebuild()
    for file in old:
        file.truncate(0)  # as NFS takes a deleted file away from other hosts
    return search(*arguments, **options)
_native.search = merged_elsewhere
print(archive.check(Document(sys.argv[2])).similarity)
"""


def test_another_hosts_merge_does_not_kill_a_reader(archive):
    archive.add(Document(f"{prose(30_000, 1)} {P}"))
    command = [sys.executable, "-c", READER_THAT_LOSES_ITS_FILES, archive.path, P]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"COPYTRAIL_NO_MMAP": "1"})
    assert (done.stdout, done.stderr) == (b"1.0\n", b"")


MANY_SHARDS = """
import os, resource, sys
resource.setrlimit(resource.RLIMIT_NOFILE, (200, 200))
from copytrail import Archive, Document
archive = Archive.create(sys.argv[1], shards=250)
archive.add(Document(f"{sys.argv[2]} {os.urandom(40_000).hex()}", f"{n}") for n in range(300))
archive.remove("1")
print(len(archive.check(Document(sys.argv[2])).sources))
"""


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on open files")
@pytest.mark.parametrize("environment", [{}, {"COPYTRAIL_NO_MMAP": "1"}])
def test_more_shards_than_open_files(tmp_path, environment):
    command = [sys.executable, "-c", MANY_SHARDS, tmp_path / "archive", P]
    done = subprocess.run(command, capture_output=True, env=os.environ | environment)
    assert (done.stdout, done.stderr) == (b"299\n", b"")
    assert len(Archive.open(tmp_path / "archive")) == 299
