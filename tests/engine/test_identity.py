"""A copy is never cleared, and no text is lost to another that takes its id."""

import json
import shutil

import copytrail
import pytest
from copytrail import AddResult, Archive, Document, InputError, SkippedFileWarning, reading
from copytrail.model.details import Origin
from copytrail.model.header import Header
from copytrail.model.identity import Relation, relation
from copytrail.reading import formats
from samples import zipped
from texts import P, Q, around

ANA, BEN = {"author": "Ana"}, {"author": "Ben"}


@pytest.fixture(params=[1, 5], ids=["plain", "sharded"])
def archive(request, tmp_path):
    return Archive.create(tmp_path / "archive", shards=request.param)


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def stored(archive):
    return [(e.id, archive.get(e.id, e.version).text, e.earlier) for e in archive.entries()]


@pytest.mark.parametrize(
    ("document", "archived", "expected"),
    [
        (Document(P, "a"), Document(P, "a"), Relation.ITSELF),
        (Document(P, "a"), Document(P, "b"), Relation.ANOTHERS),
        (Document(P), Document(P), Relation.ANOTHERS),
        (Document(P, meta=ANA), Document(P, meta=ANA), Relation.SAME_AUTHOR),
        (Document(P, "a"), Document(Q, "a"), Relation.EARLIER_VERSION),
        (
            Document(P, "a", origin=Origin("a", "bytes")),
            Document(Q, "a", origin=Origin("a", "bytes")),
            Relation.ITSELF,
        ),
        (
            Document(P, "a", origin=Origin("a", "bytes")),
            Document(P, "b", origin=Origin("b", "bytes")),
            Relation.ANOTHERS,
        ),
    ],
)
def test_the_relation(document, archived, expected):
    assert relation(document, Header.of(archived)) is expected


def test_a_copy_of_a_file_that_is_gone_is_a_copy(archive, write, tmp_path, notices):
    original = write("2025/a.txt", P)
    archive.add(original, metadata={"a.txt": ANA})
    shutil.rmtree(tmp_path / "2025")
    copies = [write("2026/a.txt", P), write("2026/b.txt", P)]
    assert [report.similarity for report in archive.check_many(copies)] == [1, 1]
    assert [pair.archived for pair in copytrail.scan(copies[0], archive).pairs] == [True]
    assert archive.add(copies) == AddResult(added=2)
    assert [entry.meta for entry in archive.entries()] == [ANA, {}, {}]
    assert [(n.code, "--moved" in n.message) for n in notices] == [("identical-text", True)] * 2


def test_a_stated_move_carries_metadata_and_versions(archive, write, tmp_path):
    archive.add(write("old/b.txt", Q))
    write("old/deep/a.zip", zipped({"a.txt": P}))
    write("old/b.txt", around("Something else entirely.", 1))
    archive.add([tmp_path / "old", write("older/c.txt", "Stays")], metadata={"b.txt": ANA})
    new = (tmp_path / "old").rename(tmp_path / "new")
    assert archive.add(new, moved={tmp_path / "old": new}) == AddResult(moved=2)
    assert [(e.id.removeprefix(str(tmp_path)), e.version, e.meta) for e in archive.entries()] == [
        ("/new/b.txt", 1, {}),
        ("/new/b.txt", 2, ANA),
        ("/new/deep/a.zip/a.txt", 1, {}),
        ("/older/c.txt", 1, {}),
    ]
    assert [report.sources for report in archive.check_many(new)] == [(), ()]
    assert archive.add(new, moved={tmp_path / "old": new}) == AddResult(unchanged=2)
    assert archive.missing() == []


def test_a_move_can_be_stated_after_the_new_place_was_indexed(archive, write, tmp_path):
    for text in (Q, P):
        archive.add(old := write("old.txt", text), metadata={"old.txt": ANA})
    new = old.rename(tmp_path / "new.txt")
    archive.add(new)
    assert archive.add(moved={old: new}) == AddResult(moved=1)
    assert stored(archive) == [(str(new), Q, True), (str(new), P, False)]
    assert archive.get(new).meta == ANA
    archive.verify()


def test_moves_into_and_out_of_a_subfolder(archive, write, tmp_path):
    archive.add(file := write("in/a.txt", P))
    inner = write("in/2025/a.txt", P)
    for _ in range(2):
        archive.add(moved={file.parent: inner.parent})
        assert list(archive) == [str(inner)]
    archive.add(moved={inner.parent: file.parent})
    assert list(archive) == [str(file)]


def test_a_mistyped_move_changes_nothing(archive, write, tmp_path):
    archive.add(file := write("in/a.txt", P))
    for old, new, cause in [("in", "typo", "does not exist"), ("typo", "archive", "nothing from")]:
        with pytest.raises(InputError, match=cause):
            archive.add(moved={tmp_path / old: tmp_path / new})
    assert list(archive) == [str(file)]


def test_the_command_line_names_the_option_once(cli, write, tmp_path):
    write("old/a.txt", P)
    write("old/b.txt", Q)
    cli("index", "old", "--archive", "ar")
    (tmp_path / "old").rename(tmp_path / "new")
    done = cli("check", "new", "--against", "ar", "--format", "json")
    assert ([r["similarity"] for r in done.lines], done.stderr.count("--moved")) == ([1, 1], 1)
    done = cli("index", "--moved", "old", "new", "--archive", "ar")
    assert (done.stdout, done.stderr) == ("2 moved. ar holds 2 documents.\n", "")


def test_a_text_without_an_id_has_no_identity(archive):
    archive.add(Document(P, meta=ANA))
    assert archive.add(Document(P, meta=BEN)) == AddResult(unchanged=1)
    for copy in (Document(P), Document(P, meta=BEN)):
        [source] = archive.check(copy).sources
        assert (source.similarity, source.meta, source.earlier_version) == (1, ANA, None)
        [pair] = copytrail.scan(copy, archive).pairs
        assert (pair.similarity, pair.earlier_version) == (1, None)
    assert len(copytrail.scan([Document(P), Document(P)]).pairs) == 1


def test_another_parser_makes_no_earlier_version(archive, write, monkeypatch):
    file = write("essay.txt", P)
    archive.add([file, Document(Q)], metadata={"essay.txt": ANA})
    decode = reading.decode
    monkeypatch.setattr(reading, "decode", lambda data: decode(data).replace(",", ";"))
    assert archive.check(file).sources == copytrail.scan(file, archive).pairs == ()
    monkeypatch.setitem(formats.FORMATS, "text", formats.FORMATS["text"]._replace(revision=0))
    formats.reader_version.cache_clear()
    try:
        assert archive.add(file) == AddResult(unchanged=1)
    finally:
        formats.reader_version.cache_clear()
    assert (archive.get(file).text, archive.get(file).meta) == (P.replace(",", ";"), ANA)
    assert len(archive.entries()) == 2


def test_a_scan_knows_the_authors_that_the_archive_knows(archive, write):
    files = [write(f"{name}.txt", around(P, name)) for name in ("draft", "final", "other")]
    archive.add(files, metadata={"draft.txt": ANA, "final.txt": ANA, "other.txt": BEN})
    pairs = copytrail.scan(files, archive).pairs
    assert [str(files[2]) in (pair.a, pair.b) for pair in pairs] == [True, True]


@pytest.mark.parametrize("name", ["essay.txt", "essay.jsonl"])
def test_a_member_of_a_zip_cannot_replace_another_document(archive, write, name):
    victim = write("victim.txt", P)
    archive.add([victim, Document(P, "7")])
    forged = lines({"id": str(victim), "text": Q}, {"id": "7", "text": Q})
    submitted = write("class.zip", zipped({name: forged}))
    archive.add(submitted)
    assert (archive.get(victim).text, archive.get("7").text) == (P, P)
    assert all(found.startswith(f"{submitted}/{name}") for found, t, _ in stored(archive) if t != P)
    assert archive.check(Document(Q)).similarity == 1


def test_a_record_cannot_replace_a_file_or_take_its_metadata(archive, write):
    victim = write("victim.txt", P)
    archive.add(victim, metadata={"victim.txt": ANA})
    with pytest.warns(SkippedFileWarning, match="has a record with the id of the file"):
        archive.add(write("a.jsonl", lines({"id": str(victim), "text": Q})), replace=True)
    with pytest.warns(SkippedFileWarning, match="has a record with the id of the file"):
        archive.add(forged := write("b.jsonl", lines({"id": str(victim), "text": P, **BEN})))
    assert archive.check(forged).similarity == 1
    assert (stored(archive), archive.get(victim).meta) == ([(str(victim), P, False)], ANA)
    assert len(copytrail.scan([victim, victim.with_name("b.jsonl")]).pairs) == 1


@pytest.mark.parametrize("together", [True, False])
def test_two_files_that_number_from_one_keep_both_texts(archive, write, together):
    files = [write(f"{n}.jsonl", lines({"id": 1, "text": text})) for n, text in enumerate((P, Q))]
    for _ in range(2):
        for inputs in [files] if together else files:
            archive.add(inputs)
        assert stored(archive) == [("1", P, True), ("1", Q, False)]
        assert [entry.version for entry in archive.entries()] == [1, 2]
    archive.add(write("1.jsonl", lines({"id": 1, "text": "Corrected"})))
    assert stored(archive) == [("1", P, True), ("1", "Corrected", False)]
    assert len(copytrail.scan(files).documents) == 2


def test_standard_input_keeps_the_text_whose_id_it_takes(cli):
    for text, options, versions in [(P, [], 1), (Q, [], 2), ("New", ["--replace"], 2)]:
        record = lines({"id": 1, "text": text}).encode()
        cli("index", "-", "--archive", "ar", *options, stdin=record)
        assert len(cli("list", "--archive", "ar", "--format", "json").lines) == versions


def test_a_backup_keeps_its_hands_off_later_metadata(archive, write, tmp_path):
    archive.add(file := write("a.txt", P), metadata={"a.txt": ANA})
    archive.export(tmp_path / "backup.jsonl")
    archive.add(file, metadata={"a.txt": BEN})
    archive.add(tmp_path / "backup.jsonl")
    assert archive.get(file).meta == BEN


def test_two_pipes_are_not_one_document(cli):
    cli("index", "/dev/stdin", "--archive", "ar", stdin=P.encode())
    cli("index", "/dev/stdin", "--archive", "ar", "--replace", stdin=Q.encode())
    done = cli("check", "/dev/stdin", "--against", "ar", "--format", "json", stdin=P.encode())
    assert done.lines[0]["similarity"] == 1


def test_another_files_record_with_the_same_id_and_text_is_a_copy(archive, write):
    first, second = (write(f"{n}.jsonl", lines({"id": 1, "text": P})) for n in (2025, 2026))
    archive.add(first)
    assert [archive.check(given).similarity for given in (first, Document(P, "1"), second)] == [
        0,
        0,
        1,
    ]
    for _ in range(2):
        archive.add([first, second])
    assert [archive.check(given).similarity for given in (first, second)] == [1, 1]
    assert archive.remove(first) == 1 and stored(archive) == [("1", P, False)]


def test_a_file_does_not_erase_a_record_that_had_its_id(archive, write, tmp_path):
    archive.add(write("a.jsonl", lines({"id": str(tmp_path / "a.txt"), "text": Q})))
    archive.add(write("a.txt", P), replace=True)
    assert [text for _, text, _ in stored(archive)] == [Q, P]


def test_a_move_onto_an_indexed_file_keeps_both_with_their_authors(archive, write):
    files = [write("a.txt", P), write("b.txt", Q)]
    archive.add(files, metadata={"a.txt": ANA, "b.txt": BEN})
    archive.add(files[0].replace(files[1]), moved={files[0]: files[1]})
    assert [(entry.meta, entry.earlier) for entry in archive.entries()] == [
        (BEN, True),
        (ANA, False),
    ]


def test_a_move_into_a_subfolder_merges_no_two_documents(archive, write, tmp_path):
    archive.add([write("p/a.txt", P), write("p/old/a.txt", Q)])
    with pytest.raises(InputError, match="holds another document"):
        archive.add(moved={tmp_path / "p": tmp_path / "p/old"})


def test_a_link_at_the_old_place_does_not_hide_a_move(archive, write, tmp_path):
    archive.add(write("p/a.txt", P))
    (tmp_path / "p").symlink_to((tmp_path / "p").rename(tmp_path / "q"))
    assert archive.add(tmp_path / "p", moved={tmp_path / "p": tmp_path / "q"}) == AddResult(moved=1)
