import json
import random
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import copytrail
import pytest
from copytrail import (
    Archive,
    ArchiveBusyError,
    ArchiveDamagedError,
    ArchiveError,
    Document,
    Profile,
    reading,
)
from copytrail.store import transaction
from samples import pdf, pdf_page
from texts import P, Q, around, prose

from bench import durability

FORMAT_1 = Path(__file__).parents[1] / "format-1"
FORMAT_2 = Path(__file__).parents[1] / "format-2"


def everything(archive):
    return [(entry, archive.get(entry.id, entry.version)) for entry in archive.entries()]


@pytest.mark.parametrize("shards", [1, 3])
def test_any_history_agrees_with_a_dictionary(tmp_path, filler, shards):
    rng, pool = random.Random(shards), [prose(25, f"shared {n}") for n in range(6)]
    archive = Archive.create(tmp_path / "archive", shards=shards)
    archive.add(filler)
    model = {}  # id -> its texts, the current one last

    for step in range(120):
        file = tmp_path / f"{rng.randrange(8)}.txt"
        name, text = rng.choice([str(file), f"note {step % 5}"]), around(rng.choice(pool), step, 20)
        action = rng.choice(
            ["add"] * 5 + ["replace", "remove", "move", "reopen", "rebuild", "check"]
        )
        if action in ("add", "replace"):
            if name == str(file):
                file.write_text(text)
            archive.add(
                file if name == str(file) else Document(text, name), replace=action == "replace"
            )
            earlier = model.get(name, [])
            model[name] = [
                *(earlier if action == "add" and name == str(file) else earlier[:-1]),
                text,
            ]
        elif action == "remove" and name in model:
            archive.remove(name)
            del model[name]
        elif action == "move" and str(file) in model:
            new = file.rename(tmp_path / f"moved{step}.txt")
            assert archive.add(new, moved={file: new}).moved == 1
            model[str(new)] = model.pop(str(file))
        elif action == "reopen":
            archive = Archive.open(archive.path)
        elif action == "rebuild":
            archive.rebuild()
        elif action == "check":
            passage = rng.choice(pool)
            found = sorted(source.id for source in archive.check(Document(passage)).sources)
            assert found == sorted(n for n, texts in model.items() for t in texts if passage in t)
        assert len(archive) == len(model) + len(filler)

    stored = [(e.id, d.text) for e, d in everything(archive) if not e.id.startswith("filler")]
    assert stored == [(name, text) for name in sorted(model) for text in model[name]]
    archive.verify()
    archive.export(tmp_path / "all.jsonl.gz")
    fresh = Archive.create(tmp_path / "fresh")
    fresh.add(tmp_path / "all.jsonl.gz")
    assert everything(fresh) == everything(archive)
    assert fresh.check(Document(" ".join(pool))) == archive.check(Document(" ".join(pool)))


@pytest.mark.parametrize(
    "trial",
    [
        lambda: durability.kills(10),
        durability.full_disk,
        lambda: durability.flipped_bytes(6),
        lambda: list(durability.readers_and_writer(3))[:1],
    ],
    ids=["kills", "full disk", "flipped bytes", "readers and writer"],
)
@pytest.mark.skipif(sys.platform != "linux", reason="the benchmarks need Linux")
def test_the_short_form_of_the_bench(trial):
    assert [row for row in trial() if not row.holds] == []


def test_an_interrupted_run_continues_without_parsing_again(archive, write, tmp_path, monkeypatch):
    for n in range(6):
        write(f"in/{n}.txt", prose(30, n))
    monkeypatch.setattr(transaction, "COMMIT_SECONDS", 0)

    def stop_after_four(name):
        if name.endswith("3.txt"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        archive.add(tmp_path / "in", progress=stop_after_four)
    parsed, decode = [], reading.decode
    monkeypatch.setattr(reading, "decode", lambda data: parsed.append(data) or decode(data))
    assert (archive.add(tmp_path / "in").added, len(parsed), len(archive)) == (2, 2, 6)


def test_a_second_writer_waits_while_checks_go_on(archive, caplog):
    archive.add(Document(P, "first"))
    inside, release = threading.Event(), threading.Event()

    def slowly():
        yield Document(Q, "second")
        yield Document(around(Q, 1), "third")
        inside.set()
        release.wait(60)

    writer = threading.Thread(target=Archive.open(archive.path).add, args=[slowly()])
    writer.start()
    inside.wait(60)
    assert (archive.check(Document(P)).similarity, len(archive)) == (1, 1)
    with pytest.raises(ArchiveBusyError, match="is being written by another process"):
        archive.add(Document(P, "late"), wait=0.1)
    assert "waiting up to" in caplog.text
    threading.Timer(0.2, release.set).start()
    archive.add(Document(P, "patient"))
    writer.join()
    assert list(archive) == ["first", "patient", "second", "third"]


@pytest.mark.parametrize("how", ["remove", "replace"])
def test_erased_text_leaves_the_files(archive, write, how):
    def stores():
        return b"".join(file.read_bytes() for file in archive.path.rglob("*") if file.is_file())

    # Text this short is stored without compression.
    file = write("essay.txt", "zqxj secret")
    archive.add([file, *(Document(prose(50, n)) for n in range(20))])
    assert b"zqxj secret" in stores()
    write("essay.txt", P)
    archive.add(file, replace=how == "replace")
    if how == "remove":
        archive.remove(file)
    assert b"zqxj secret" not in stores()


def test_documents_whose_files_are_gone_go_only_on_request(cli, write):
    write("in/a.txt", P)
    gone = write("in/b.txt", Q)
    cli("index", "in", "--archive", "ar")
    gone.unlink()
    assert "holds 2" in cli("index", "in", "--archive", "ar").stdout
    asked = ["remove", "--missing", "--archive", "ar"]
    assert cli(*asked, "--dry-run").stdout == "in/b.txt\nWould remove 1 document.\n"
    assert cli(*asked).stdout.endswith("Removed 1 document.\n")
    assert cli("verify", "--archive", "ar").stdout == "ar is sound: 1 text checked.\n"
    assert json.loads(cli("export", "--archive", "ar").stdout)["text"] == P


def test_reading_writes_nothing_and_a_copy_works(archive, tmp_path):
    archive.add(Document(P, "source"))
    copy = shutil.copytree(archive.path, tmp_path / "copy", ignore=shutil.ignore_patterns("*.lock"))

    def state():
        return {path: path.stat().st_mtime_ns for path in [copy, *copy.rglob("*")]}

    before, opened = state(), Archive.open(copy)
    assert (opened.check(Document(P)).similarity, opened.verify(), opened.info().documents) == (
        1,
        1,
        1,
    )
    assert state() == before


def test_export_keeps_pages_and_metadata(archive, write, tmp_path):
    file = write("paper.pdf", pdf(pdf_page([P[:60]]), pdf_page([Q[:60]])))
    archive.add(file, metadata={"paper.pdf": {"author": "Ana", "id": 5, "text": "x"}})
    archive.export(tmp_path / "all.jsonl")
    copy = Archive.in_memory()
    copy.add(tmp_path / "all.jsonl")
    assert everything(copy) == everything(archive)
    assert copy.add(file).unchanged == 1


@pytest.mark.parametrize("suffix", [".term", ".idx", ".prints"])
def test_rebuild_repairs_lost_postings(archive, suffix):
    archive.add(Document(P, "source"))
    [file] = archive.path.glob(f"*/*{suffix}")
    file.unlink()
    with pytest.raises(ArchiveDamagedError, match=f"{file.name} is missing"):
        Archive.open(archive.path).check(Document(P))
    archive.rebuild()
    assert archive.check(Document(P)).similarity == 1


def test_rebuild_is_the_way_from_other_analysis_settings(archive):
    archive.add(Document(P, "source"))
    manifest = archive.path / "copytrail-archive.json"
    manifest.write_text(manifest.read_text().replace('"words": 2', '"words": 0'))
    with pytest.raises(ArchiveError, match="copytrail rebuild"):
        Archive.open(archive.path).check(Document(P))
    archive.rebuild()
    assert archive.check(Document(P)).similarity == 1


def test_a_failed_rebuild_changes_nothing(archive):
    archive.add([Document(P, "a"), Document(Q, "b")])
    with pytest.raises(ZeroDivisionError):
        archive.rebuild(progress=lambda _: 1 / 0)
    archive.add(Document(P, "c"))
    assert (list(archive), len(list(archive.path.glob("index-*")))) == (["a", "b", "c"], 1)


def test_two_index_runs_at_once(write, tmp_path):
    for n in range(40):
        write(f"{'ab'[n % 2]}/{n}.txt", prose(200, n))
    command = [sys.executable, "-m", "copytrail", "index", "--archive", "ar"]
    runs = [
        subprocess.Popen([*command, name], cwd=tmp_path, stdout=subprocess.DEVNULL) for name in "ab"
    ]
    assert [run.wait(120) for run in runs] == [0, 0]
    assert len(Archive.open(tmp_path / "ar")) == 40


@pytest.mark.parametrize("kind", ["plain", "sharded"])
@pytest.mark.parametrize("fixtures", [FORMAT_1, FORMAT_2], ids=["format 1", "format 2"])
def test_an_archive_of_a_released_format_opens_whole(tmp_path, filler, fixtures, kind, request):
    shutil.unpack_archive(fixtures / f"{kind}.zip", tmp_path)
    archive = Archive.open(tmp_path / kind)
    archive.export(tmp_path / "now.jsonl")
    assert (tmp_path / "now.jsonl").read_text() == (fixtures / "export.jsonl").read_text()
    if archive.info().meaning:
        request.getfixturevalue("model")
    # With the filler it is searched, which shows that the stored fingerprints still fit.
    archive.add(filler)
    for entry, document in everything(archive):
        if not entry.id.startswith("filler"):
            report = archive.check(Document(f"{prose(30, 1)}\n\n{document.text}"))
            assert entry.id in [source.id for source in report.sources]
    archive.verify()


@pytest.mark.parametrize("kind", ["plain", "sharded"])
def test_an_archive_of_format_1_is_searched_without_being_written(tmp_path, kind):
    def files():
        return {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}

    shutil.unpack_archive(FORMAT_1 / f"{kind}.zip", tmp_path)
    before, archive = files(), Archive.open(tmp_path / kind)
    for entry, document in everything(archive):
        assert entry.id in [source.id for source in archive.check(Document(document.text)).sources]
    assert files() == before


def test_a_profile_of_format_1_opens():
    profile = Profile.load(FORMAT_1 / "profile.json")
    assert (profile.measure, profile.threshold, profile.stem) == ("overlap-2", 0.25, True)
    assert copytrail.compare(Document(P), Document(P), profile=profile).sources[0].similar


def test_an_export_replaces_only_an_export(archive, write, tmp_path):
    archive.add(Document(P))
    for _ in range(2):
        archive.export(tmp_path / "backup.jsonl.gz")
    with pytest.raises(copytrail.InputError, match="left as it is"):
        archive.export(write("essay.txt", Q))


def test_a_failed_writer_gives_its_room_back(archive, monkeypatch):
    monkeypatch.setattr(transaction, "_BATCH_DOCUMENTS", 1)
    before = archive.info().bytes
    with pytest.raises(ZeroDivisionError):
        archive.add(Document(prose(20_000, 1)), progress=lambda _: 1 / 0)
    assert archive.info().bytes < before + 1000


def test_a_damaged_list_of_segments_costs_no_file(archive):
    archive.add(Document(P))
    [store] = archive.path.glob("*/*.store")
    meta = store.with_name("meta.json")
    meta.write_text(meta.read_text().replace(store.name[:8], "00000000"))
    with pytest.raises(ArchiveDamagedError):
        archive.add(Document(Q))
    assert store.exists()
