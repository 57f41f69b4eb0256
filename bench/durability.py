"""Kills, full disks, flipped bytes and concurrent use. The tests run each in a short form."""

import multiprocessing
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from copytrail import Archive, ArchiveError, Document, Report

from bench import corpora
from bench.results import Row, at_most

# It commits every few milliseconds, and prints each id as it is taken.
_INDEXER = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
from copytrail import Archive
from copytrail.store import transaction
transaction.COMMIT_SECONDS = 0.02
print(flush=True)
archive = Archive.create(sys.argv[2], shards=int(sys.argv[3]), exist_ok=True)
if sys.argv[4] == "rebuild":
    archive.rebuild()
archive.add(sys.argv[1])
"""


def _text(seed: object, words: int = 2500) -> str:
    rng = random.Random(str(seed))
    return " ".join(f"{rng.getrandbits(20):05x}" for _ in range(words))


def _contents(archive: Archive) -> set[tuple[str, str]]:
    stored = (archive.get(entry.id, entry.version) for entry in archive.entries())
    return {(document.id, document.text) for document in stored if document}


def kills(count: int = 200) -> Iterator[Row]:
    """Each life of an archive starts with its creation, and has changed files and rebuilds."""
    rng, lost, killed = random.Random(1), 0, 0
    while killed < count:
        root, shards = corpora.scratch_folder(), rng.choice([1, 1, 3])
        (root / "in").mkdir()
        committed: set[tuple[str, str]] = set()
        written: set[tuple[str, str]] = set()
        for turn in range(10):
            for name in rng.sample(range(120), 40):
                file, text = root / f"in/{name}.txt", _text(rng.random())
                file.write_text(text)
                written.add((str(file), text))
            arguments = [
                root / "in",
                root / "archive",
                shards,
                rng.choice(["add"] * 3 + ["rebuild"]),
            ]
            command = [sys.executable, "-c", _INDEXER, *map(str, arguments)]
            with subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            ) as run:
                assert run.stdout
                run.stdout.readline()
                time.sleep(rng.uniform(0, 0.3 if turn else 0.02))
                run.send_signal(sent := rng.choice([signal.SIGKILL] * 3 + [signal.SIGINT]))
            # Ctrl-C in the middle of an import can come out as another exception.
            assert run.returncode <= 0 or sent == signal.SIGINT, "the indexer failed by itself"
            killed += run.returncode < 0
            archive = Archive.create(root / "archive", shards=shards, exist_ok=True)
            archive.verify()
            now = _contents(archive)
            lost += len(committed - now) + len(now - written)
            committed = now
        archive.add(root / "in")
        lost += sum(_lacks(archive, f) for f in (root / "in").iterdir())
        shutil.rmtree(root)
    yield at_most(f"texts lost or altered over {killed} kills at random moments", lost, 0, "{}")


def _lacks(archive: Archive, file: Path) -> bool:
    stored = archive.get(file)
    return stored is None or stored.text != file.read_text()


def _add_with_little_room(folder: Path, room: int) -> str:
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    try:
        Archive.open(folder).add(Document(_text(n), f"new {n}") for n in range(60))
    except ArchiveError as error:
        return str(error)
    return ""


def full_disk() -> Iterator[Row]:
    """A limit on the size of files makes writes fail part-way, as a full disk does."""
    archive = Archive.create(corpora.scratch_folder())
    archive.add(Document(_text(-n), f"old {n}") for n in range(1, 6))
    before, bad, rooms = _contents(archive), 0, [0, 100, 5_000, 50_000, 400_000]
    for room in rooms:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            message = pool.apply(_add_with_little_room, (archive.path, room))
        archive.verify()
        bad += "could not be read or written" not in message or _contents(archive) != before
    bad += archive.add(Document(_text(n), f"new {n}") for n in range(60)).added != 60
    yield at_most(
        f"of {len(rooms)} writes without room, those that did harm or no error", bad, 0, "{}"
    )


def flipped_bytes(per_file: int = 40) -> Iterator[Row]:
    """A flip must be reported by `verify` or change nothing, and never alter a lookup."""
    rng, folder = random.Random(2), corpora.scratch_folder()
    archive = Archive.create(folder)
    sources = [Document(_text(n, 60), f"{n}") for n in range(300)]
    archive.add(sources)
    archive.add(Document(sources[7].text, "7", {"note": "leaves a deleted copy behind"}))
    query = Document(" ".join(source.text for source in sources[::7]))

    def answers() -> tuple[Report, int]:
        opened = Archive.open(folder)
        return opened.check(query), len(opened)

    expected, flips, reported, quiet = answers(), 0, 0, 0
    files = [file for file in folder.rglob("*") if file.is_file() and file.stat().st_size]
    for file in files:
        original = file.read_bytes()
        for _ in range(per_file):
            damaged = bytearray(original)
            damaged[rng.randrange(len(damaged))] ^= 1 << rng.randrange(8)
            file.write_bytes(damaged)
            outcomes = []
            for attempt in (lambda: Archive.open(folder).verify() and expected, answers):
                try:
                    outcomes.append("same" if attempt() == expected else "changed")
                except ArchiveError:
                    outcomes.append("error")
            flips += 1
            reported += outcomes[0] == "error"
            quiet += outcomes[1] == "changed" or outcomes == ["same", "error"]
        file.write_bytes(original)
    kinds = len({file.suffix or file.name for file in files})
    detail = f" ({reported:,} reported; the rest changed nothing)"
    yield at_most(
        f"of {flips:,} flipped bits in {kinds} kinds of file, those unnoticed",
        quiet,
        0,
        "{}",
        detail,
    )


def _resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def _use(archive: Archive, role: int, seconds: float) -> tuple[int, float]:
    """Role 0 writes. Returns the operations done, and the memory gained after the first third."""
    rng, started, operations, early = random.Random(role), time.monotonic(), 0, 0.0
    while (elapsed := time.monotonic() - started) < seconds:
        if role == 0:
            names = [f"busy {n}" for n in rng.sample(range(200), 10)]
            archive.add(Document(_text(rng.random(), 500), name) for name in names)
            archive.remove(names[:2])
            if operations % 25 == 24:
                archive.rebuild()
        else:
            number = rng.randrange(300)
            report = archive.check(Document(_text(number, 300)))
            assert (report.similarity, report.sources[0].id) == (1, f"steady {number}")
        operations += 1
        if not early and elapsed > seconds / 3:
            early = _resident_megabytes()
    return operations, _resident_megabytes() - (early or _resident_megabytes())


def readers_and_writer(seconds: float = 300) -> Iterator[Row]:
    archive = Archive.create(corpora.scratch_folder())
    archive.add(Document(_text(n, 300), f"steady {n}") for n in range(300))
    with multiprocessing.get_context("spawn").Pool(5) as pool:
        writer, *readers = pool.starmap(_use, [(archive, role, seconds) for role in range(5)], 1)
    work = (
        f"{sum(done for done, _ in readers):,} right lookups beside {writer[0]:,} rounds of changes"
    )
    yield Row(f"four readers and a writer for {seconds:g} s", f"no error in {work}")
    growth = max(grown for _, grown in [writer, *readers])
    yield at_most(
        "most memory gained by one of them in the last two thirds", growth, 20, "{:.0f} MB"
    )


_LONG_CALLS = (
    "measures.lcs(text, text)",
    "measures.matrix([text[:99_999]] * 500, [text[:99_999]] * 500, 'gst-2')",
    "measures.matrix([text[:99_999]] * 500, [text[:99_999]] * 500, 'lcs')",
    "[compare(Document(text), Document(text[9:])) for _ in range(99)]",
    "[Archive.in_memory().add(Document(text)) for _ in range(99)]",
)


def interruptions() -> Iterator[Row]:
    slowest = 0.0
    for call in _LONG_CALLS:
        script = (
            "import random, signal\nfrom copytrail import Archive, Document, compare, measures\n"
            # A shell has a job in the background ignore the signal.
            "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
            "words = [f'{n:05}' for n in range(3000)]\n"
            "text = ' '.join(random.choices(words, k=3_000_000))\nprint(flush=True)\n"
            f"try: {call}\nexcept KeyboardInterrupt: print('stopped', flush=True)"
        )
        with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as run:
            assert run.stdout
            run.stdout.readline()
            time.sleep(1.5)
            sent = time.monotonic()
            run.send_signal(signal.SIGINT)
            assert run.stdout.readline() == b"stopped\n"
            slowest = max(slowest, time.monotonic() - sent)
    yield at_most("longest wait for Ctrl-C in five long native calls", slowest, 1, "{:.2f} s")
