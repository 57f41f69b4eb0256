import json
import os
import random
import shutil
from pathlib import Path

import pytest
from copytrail import Archive, ArchiveDamagedError, Document, InternalError, _native
from copytrail.model.header import Header
from copytrail.store.writing import changing
from texts import P, prose

TEXTS = {f"doc {n}": prose(4500 if n % 8 == 0 else 60, n) for n in range(24)}


def fill(path, shards=1):
    """Two segments to a shard, and the first has a deleted record."""
    archive = Archive.create(path, shards=shards)
    archive.add(Document(text, name) for name, text in list(TEXTS.items())[:18])
    rest = [Document(text, name) for name, text in list(TEXTS.items())[18:]]
    with changing(archive._shards, 0) as transaction:  # it is never tidied up
        [old] = transaction.versions("doc 1")
        transaction.delete(old)
        for document in (Document(TEXTS["doc 1"], "doc 1", {"author": "Ana"}), *rest):
            transaction.write(Header.of(document), document.text)
        transaction.commit()
    return path


def salvage(path):
    """What `verify` names is what both kinds of salvage drop, and the rest is whole."""
    with pytest.raises(
        ArchiveDamagedError, match=r"(?s)rebuild --salvage.*export --salvage"
    ) as hit:
        Archive.open(path, damaged=True).verify()
    lost, backup = hit.value.documents, path.with_suffix(".jsonl")
    assert all(name in str(hit.value) for name in lost)
    assert "copytrail verify" not in str(hit.value)
    assert Archive.open(path, damaged=True).export(backup, salvage=True) == lost
    assert Archive.open(path, damaged=True).rebuild(salvage=True) == lost
    archive = Archive.open(path)
    kept = {name: archive.get(name).text for name in archive}
    assert archive.verify() == len(kept) and kept.items() <= TEXTS.items()
    assert {r["id"]: r["text"] for r in map(json.loads, backup.read_text().splitlines())} == kept
    return set(lost), set(kept)


def flip(file, place):
    data = bytearray(file.read_bytes())
    data[place] ^= 1 << place % 8
    file.write_bytes(data)


def largest_store(path):
    return max(path.rglob("*.store"), key=lambda file: file.stat().st_size)


def test_one_flipped_bit_costs_at_most_one_document(tmp_path):
    sound, rng, costs = fill(tmp_path / "sound"), random.Random(1), []
    size = largest_store(sound).stat().st_size
    for number, place in enumerate(
        [*range(0, 60, 5), *rng.sample(range(size), 25), *range(-190, -20, 9)]
    ):
        path = shutil.copytree(sound, tmp_path / f"{number}")
        flip(largest_store(path), place)
        lost, kept = salvage(path)
        assert lost | kept == TEXTS.keys()
        costs.append(len(lost))
    assert set(costs) == {0, 1}


@pytest.mark.parametrize("shards", [1, 3])
@pytest.mark.parametrize("pattern", ["{}.store", "{}*"])
def test_the_documents_of_a_lost_segment_are_named(tmp_path, shards, pattern):
    path = fill(tmp_path / "archive", shards)
    store = largest_store(path)
    for file in store.parent.glob(pattern.format(store.stem)):
        file.unlink()
    lost, kept = salvage(path)
    assert lost and kept and lost | kept == TEXTS.keys() and not lost & kept


def test_a_store_that_is_cut_short_keeps_its_start(tmp_path):
    store = largest_store(path := fill(tmp_path / "archive"))
    store.write_bytes(store.read_bytes()[: store.stat().st_size // 2])
    lost, kept = salvage(path)
    assert {"doc 0", "doc 2", "doc 23"} <= kept and lost | kept == TEXTS.keys()


@pytest.mark.parametrize("shards", [1, 3])
@pytest.mark.parametrize("content", [None, b"", b'{"segments": 1}'])
@pytest.mark.parametrize("name", ["meta.json", "*.del", "copytrail-archive.json"])
def test_lost_bookkeeping_costs_nothing(tmp_path, shards, content, name):
    path = fill(tmp_path / "archive", shards)
    for file in list(path.rglob(name)):
        file.unlink() if content is None else file.write_bytes(content)
    assert salvage(path) == (set(), TEXTS.keys())
    assert Archive.open(path).info().shards == shards


def test_a_lost_shard_costs_only_its_own_documents(tmp_path, notices):
    path = fill(tmp_path / "archive", 3)
    gone = set(Archive.open(path / "shard-0002"))
    shutil.rmtree(path / "shard-0002")
    assert salvage(path) == (set(), TEXTS.keys() - gone)
    assert "names went with them" in notices[0].message


def test_a_wrong_number_of_shards_is_mended(tmp_path):
    manifest = fill(tmp_path / "archive", 3) / "copytrail-archive.json"
    manifest.write_text(manifest.read_text().replace("3", "7"))
    assert salvage(manifest.parent) == (set(), TEXTS.keys())


def test_an_archive_of_format_1_is_salvaged_too(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "format-1/plain.zip", tmp_path)
    path = tmp_path / "plain"
    (path / "index-1/.managed.json").write_bytes(b"")
    before = Archive.open(path).entries()
    flip(largest_store(path), 4000)
    assert Archive.open(path).rebuild(salvage=True) == ("long",)
    assert Archive.open(path).entries() == [entry for entry in before if entry.id != "long"]


def test_every_command_names_the_remedy(cli, write, tmp_path):
    write("a.txt", TEXTS["doc 0"])
    flip(largest_store(fill(tmp_path / "ar")), 200)
    for command in ("list", "export", "rebuild", "verify", "remove x", "index a.txt"):
        done = cli(*command.split(), "--archive", "ar")
        assert (done.returncode, "rebuild --salvage" in done.stderr) == (2, True), command
    assert "rebuild --salvage" in cli("check", "a.txt", "--against", "ar").stderr
    done = cli("rebuild", "--salvage", "--archive", "ar")
    assert (done.returncode, done.stderr[:12]) == (3, "lost: doc 0:")
    assert done.stdout == "Rebuilt. ar holds 23 documents.\n"


def test_decay_that_leaves_no_trace_is_an_error(tmp_path, filler):
    archive = Archive.create(tmp_path / "archive")
    archive.add([*filler, Document(TEXTS["doc 0"])])
    [postings] = archive.path.rglob("*.prints")
    data, times = postings.read_bytes(), postings.stat()
    postings.write_bytes(data[:5000] + bytes(len(data) // 2) + data[5000 + len(data) // 2 :])
    os.utime(postings, ns=(times.st_atime_ns, times.st_mtime_ns))
    with pytest.raises(ArchiveDamagedError, match="fails its checksum"):
        Archive.open(archive.path).check(Document(TEXTS["doc 0"]))


def test_a_bug_in_a_search_is_not_called_damage(archive, monkeypatch):
    archive.add(Document(P))
    monkeypatch.setattr(
        _native, "search", lambda queries, *_, **__: queries[0][0].spans_of([(99, 100)])
    )
    with pytest.raises(InternalError, match="please report"):
        archive.check(Document(P))
