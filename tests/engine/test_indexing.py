import datetime
import json
import stat

import pytest
from copytrail import AddResult, Archive, ArchiveError, Document, InputError, SkippedFileWarning
from copytrail.reading.formats import Extracted
from texts import P, Q, around


def sources(report):
    return [(source.id, source.earlier_version) for source in report.sources]


def test_documents_come_back_whole(archive):
    text = "\ufeff odd start\r\n" + around(P, 1, 3000) + " 😀\0 \n"
    archive.add(Document(text, "note", {"author": "Ana", "date": datetime.date(2024, 5, 1)}))
    reopened = Archive.open(archive.path)
    assert reopened.get("note") == Document(text, "note", {"author": "Ana", "date": "2024-05-01"})
    assert (len(reopened), list(reopened), "note" in reopened) == (1, ["note"], True)
    assert reopened.get("other") is None


def test_indexing_again_adds_only_new_and_changed_files(archive, write):
    folder = write("in/a.txt", P).parent
    write("in/b.txt", Q)
    assert archive.add(folder) == AddResult(added=2)
    write("in/b.txt", around(Q, 1))
    write("in/deep/c.txt", around(P, 2))
    assert archive.add([folder, folder / "a.txt"]) == AddResult(added=1, changed=1, unchanged=1)
    assert archive.add(folder) == AddResult(unchanged=3)


def test_a_file_saved_over_keeps_its_earlier_text_as_a_source(archive, write):
    file = write("inbox/essay.txt", around(P, "first student"))
    archive.add(file)
    write("inbox/essay.txt", around(P, "second student"))
    assert sources(archive.check(file)) == [(str(file), 1)]
    archive.add(file)
    assert sources(archive.check(file)) == [(str(file), 1)]
    assert (len(archive), archive.get(file, version=1).text) == (1, around(P, "first student"))


def test_replace_keeps_no_earlier_text(archive, write):
    archive.add(write("essay.txt", around(P, 1)))
    archive.add(write("essay.txt", around(Q, 2)), replace=True)
    assert [(entry.version, entry.earlier) for entry in archive.entries()] == [(1, False)]
    assert archive.check(Document(P)).sources == ()


def test_a_reverted_file_is_stored_once(archive, write):
    for text in (P, Q, P):
        archive.add(write("essay.txt", text))
    assert [(entry.version, entry.earlier) for entry in archive.entries()] == [
        (2, True),
        (3, False),
    ]


def test_equal_names_are_two_documents(archive, write, monkeypatch):
    for year, text in (("2024", P), ("2025", Q)):
        monkeypatch.chdir(write(f"{year}/essay.txt", text).parent)
        archive.add("essay.txt")
    assert len(archive) == 2


def test_a_document_replaces_the_one_with_its_id(archive):
    archive.add(Document(P, "note"))
    assert archive.add(Document(Q, "note")) == AddResult(changed=1)
    assert (len(archive.entries()), archive.get("note").text) == (1, Q)


def test_one_id_for_two_texts_is_an_error_that_changes_nothing(archive):
    with pytest.raises(InputError, match="two different texts"):
        archive.add([Document(P, "note"), Document(Q, "note")])
    assert len(archive) == 0
    assert archive.add([Document(P), Document(P)]) == AddResult(added=1, unchanged=1)


def test_remove_takes_every_version_or_nothing(archive, write):
    for text in (P, Q):
        file = write("essay.txt", text)
        archive.add([file, Document(P, "kept")])
    with pytest.raises(InputError, match="typo is not in the archive"):
        archive.remove([file, "typo"])
    assert archive.remove([file]) == 1
    assert [entry.id for entry in archive.entries()] == ["kept"]


def test_an_unreadable_file_is_named_and_keeps_its_earlier_text(archive, write):
    file = write("in/essay.txt", P)
    archive.add(file)
    write("in/essay.txt", bytes(range(256)))
    write("in/good.txt", Q)
    with pytest.warns(SkippedFileWarning, match="essay.txt: is not text"):
        result = archive.add(file.parent)
    assert (result.added, [failure.document for failure in result.failed]) == (1, [str(file)])
    assert archive.get(file).text == P


def test_many_small_additions_are_merged(archive):
    for n in range(25):
        archive.add(Document(around(P, n), str(n)))
    assert len(list(archive.path.glob("*/*.store"))) < 6
    assert len(archive.check(Document(P)).sources) == 25


def test_a_folder_with_other_files_is_never_written(write):
    folder = write("papers/a.txt", P).parent
    with pytest.raises(ArchiveError, match="papers is not empty"):
        Archive.create(folder)
    with pytest.raises(ArchiveError, match="papers is not a copytrail archive"):
        Archive.open(folder)
    assert list(folder.iterdir()) == [folder / "a.txt"]


@pytest.mark.parametrize(
    ("change", "message"), [({"format": 99}, "upgrade"), ({"analysis": {}}, "other analysis")]
)
def test_an_archive_from_other_rules_is_refused(archive, change, message):
    manifest = archive.path / "copytrail-archive.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    before = {file: file.read_bytes() for file in archive.path.rglob("*.json")}
    with pytest.raises(ArchiveError, match=message):
        Archive.open(archive.path).add(Document(P))
    assert {file: file.read_bytes() for file in archive.path.rglob("*.json")} == before


def test_every_file_has_the_same_permissions(archive):
    archive.add(Document(P))
    files = [file for file in archive.path.rglob("*") if file.is_file()]
    assert len({stat.S_IMODE(file.stat().st_mode) for file in files}) == 1


def test_a_backup_never_rolls_an_archive_back(archive, write, tmp_path):
    archive.add(write("in/essay.txt", P))
    archive.export(tmp_path / "in/backup.jsonl")
    archive.add(file := write("in/essay.txt", Q), replace=True)
    with pytest.warns(SkippedFileWarning, match="is a copytrail export"):
        assert archive.add(tmp_path / "in") == AddResult(unchanged=1)
    assert archive.add(tmp_path / "in/backup.jsonl") == AddResult(added=1)
    assert (archive.get(file).text, len(archive.entries())) == (Q, 2)


def test_a_better_reader_makes_no_new_version(archive, write, monkeypatch):
    file = write("a.html", f"<p>{P}<p hidden>{Q}")
    with monkeypatch.context() as earlier:
        earlier.setattr("copytrail.reading.reader_version", lambda kind: "html 0")
        earlier.setattr("copytrail.reading.parser_pool.extract", lambda *_: Extracted(Q))
        archive.add(file)
    archive.add(file)
    [entry] = archive.entries()
    assert (entry.version, archive.check(Document(P)).similarity) == (1, 1)
    assert archive.add(file).unchanged == 1
