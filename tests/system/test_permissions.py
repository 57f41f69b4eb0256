import os
import stat

import pytest
from copytrail import Archive, Document
from texts import P, Q

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs Unix permissions")


def access(path):
    about = path.stat()
    return stat.S_IMODE(about.st_mode), about.st_uid, about.st_gid


def restrict(path, mode):
    path.chmod(mode)
    if os.geteuid() == 0:
        os.chown(path, 1234, 5678)


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_rewritten_file_keeps_its_permissions_throughout(archive, tmp_path, mode):
    archive.add(Document(P))
    archive.export(file := tmp_path / "backup.jsonl")
    restrict(file, mode)
    before, seen = access(file), []
    archive.export(file, progress=lambda _: seen.extend(map(access, tmp_path.glob("*.partial"))))
    assert [*seen, access(file)] == [before, before]


@pytest.mark.parametrize("shards", [1, 2])
@pytest.mark.parametrize(("of_files", "of_folders"), [(0o600, 0o700), (0o660, 0o2770)])
def test_an_archive_keeps_its_permissions(tmp_path, shards, of_files, of_folders):
    archive = Archive.create(tmp_path / "archive", shards=shards)
    archive.add([Document(P, "a"), Document(Q, "b")])
    for path in [archive.path, *archive.path.rglob("*")]:
        restrict(path, of_folders if path.is_dir() else of_files)

    def kinds():
        return {(path.is_dir(), access(path)) for path in archive.path.rglob("*")}

    before = kinds()
    for write in (
        lambda: archive.add(Document(P, "c")),
        lambda: archive.remove("a"),
        archive.rebuild,
    ):
        write()
        assert kinds() == before
