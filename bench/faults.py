"""Injects a fault at every step of every kind of write, one step at a time.

A step is named by its action and its kind of file, such as `rename meta.json`, and counted.
"""

import errno
import logging
import multiprocessing
import os
import random
import re
import shutil
import signal
import threading
import time
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from copytrail import Archive, ArchiveError, Entry, ErasurePendingWarning, _native
from copytrail.system.notices import sending_to

from bench import corpora
from bench.results import Row, at_most

FAULTS = ("kill", "one error", "full disk", "Ctrl-C")
WRITES = ("create", "index", "replace", "move", "remove", "rebuild", "salvage", "migrate")
SYNC_SECONDS = 0.02
# Text this short is stored as it is, and so can be looked for in the files.
_SECRET = b"zqxj secret"
_FORMAT_1 = Path(__file__).parent.parent / "tests/format-1"

Step = tuple[str, int]
_LAST_OF_REMOVAL = ("remove copytrail-archive.journal", 1)


@dataclass(frozen=True)
class Scene:
    """An archive and some files, ready for one kind of write."""

    write: str
    shards: int
    folder: Path

    def set_up(self) -> None:
        rng, inbox = random.Random(1), self.folder / "in"

        def save(name: str, words: int) -> None:
            (inbox / name).parent.mkdir(parents=True, exist_ok=True)
            (inbox / name).write_text(" ".join(f"{rng.getrandbits(20):05x}" for _ in range(words)))

        if self.write == "migrate":
            name = "plain" if self.shards == 1 else "sharded"
            shutil.unpack_archive(_FORMAT_1 / f"{name}.zip", self.folder)
            (self.folder / name).rename(self.folder / "archive")
            save("0.txt", 40)
            return
        archive = Archive.create(self.folder / "archive", shards=self.shards)
        # Three rounds leave three segments, so that one more is merged with them.
        for turn in range(3):
            for number in range(4):
                save(f"{turn}/{number}.txt", 40 if number else 2500)
            (inbox / "0/1.txt").write_bytes(_SECRET)
            archive.add(inbox)
        if self.write in ("index", "replace"):
            for name in ("0/1.txt", "1/2.txt", "3/0.txt", "3/1.txt"):
                save(name, 50)
        if self.write == "move":
            (inbox / "0").rename(inbox / "elsewhere")
        if self.write == "salvage":
            store = max(self.folder.rglob("*.store"), key=lambda file: file.stat().st_size)
            data = bytearray(store.read_bytes())
            data[len(data) // 2] ^= 1
            store.write_bytes(data)
        if self.write == "create":
            shutil.rmtree(self.folder / "archive")
            (self.folder / "archive").mkdir()

    def run(self, path: Path) -> None:
        inbox = self.folder / "in"
        if self.write == "salvage":
            Archive.open(path, damaged=True).rebuild(salvage=True, wait=0)
            return
        archive = Archive.create(path, shards=self.shards, exist_ok=True)
        if self.write == "rebuild":
            archive.rebuild(wait=0)
        elif self.write == "remove":
            archive.remove([inbox / "0/1.txt", inbox / "1/0.txt", inbox / "2"], wait=0)
        else:
            moved = {inbox / "0": inbox / "elsewhere"} if self.write == "move" else None
            archive.add(inbox, replace=self.write == "replace", moved=moved, wait=0)

    def copy(self) -> Path:
        return shutil.copytree(self.folder / "archive", self.folder / os.urandom(8).hex())

    @property
    def erases(self) -> bool:
        return self.write in ("remove", "replace")


def _name(action: str, file: Path, archive: Path) -> str:
    kind = "the archive" if file == archive else re.sub(r"[0-9a-f]{32}|\d+", "", file.name)
    return f"{action} {kind}"


def _watch(archive: Path, at_step: Callable[[Step], None]) -> None:
    counts, lock = Counter[str](), threading.Lock()

    def hook(action: str, file: Path) -> None:
        name = _name(action, file, archive)
        with lock:
            counts[name] += 1
            step = name, counts[name]
        at_step(step)

    _native.set_fault_hook(hook)


def _injector(fault: str, target: Step, fired: threading.Event) -> Callable[[Step], None]:
    def at_step(step: Step) -> None:
        action = step[0].split()[0]
        if step == target:
            fired.set()
            if fault in ("kill", "Ctrl-C"):
                os.kill(os.getpid(), signal.SIGKILL if fault == "kill" else signal.SIGINT)
        if fault == "Ctrl-C" and action == "sync":
            time.sleep(SYNC_SECONDS)
        is_full = fault == "full disk" and fired.is_set() and action != "remove"
        if is_full or (step == target and fault != "Ctrl-C"):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    return at_step


def _holds_secret(path: Path) -> bool:
    return any(_SECRET in file.read_bytes() for file in path.rglob("*") if file.is_file())


def _digests(entries: Sequence[Entry]) -> set[str]:
    return {entry.digest for entry in entries}


def _attempt(scene: Scene, path: Path, fault: str, target: Step) -> tuple[bool, bool]:
    """Whether it claimed to have succeeded, and whether it said that erasure is pending."""
    fired = threading.Event()
    _watch(path, _injector(fault, target, fired))
    with warnings.catch_warnings(record=True, action="always") as said:
        try:
            scene.run(path)
            succeeded = True
            time.sleep(0.01)  # a signal at the last step arrives after it
        except (ArchiveError, KeyboardInterrupt):
            succeeded = False
    _native.set_fault_hook(None)
    assert fired.is_set(), "the step was never reached"
    return succeeded, any(warning.category is ErasurePendingWarning for warning in said)


def _in_child(work: Callable[[], object]) -> int:
    if (child := os.fork()) == 0:
        try:
            work()
        finally:
            os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def _trial(scene: Scene, fault: str, target: Step, before: list[Entry], after: list[Entry]) -> str:
    """What went wrong, if anything. Except after a kill, the same process goes on."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    path, succeeded, is_pending = scene.copy(), False, False
    try:
        if fault == "kill":
            status = _in_child(lambda: _attempt(scene, path, fault, target))
            assert status == -signal.SIGKILL, "it was not killed"
        else:
            succeeded, is_pending = _attempt(scene, path, fault, target)
        is_there = scene.write != "create" or (path / _native.MANIFEST).exists()
        if is_there and (scene.write != "salvage" or succeeded):
            Archive.open(path).verify()
            now = Archive.open(path).entries()
            assert _digests(before) & _digests(after) <= _digests(now), "a text was lost"
            assert _digests(now) <= _digests(before) | _digests(after), "a text appeared"
            assert now == after or not succeeded, "it succeeded without its work"
            if fault in ("one error", "full disk") and now == after != before:
                assert succeeded, "it failed although its work was committed"
            if scene.erases and succeeded and not is_pending:
                assert not _holds_secret(path), "erasure is pending, and it did not say so"
        # Once a removal has taken its last step, its names are rightly unknown.
        is_over = (succeeded and not is_pending) or (fault, target) == ("Ctrl-C", _LAST_OF_REMOVAL)
        if not (scene.write == "remove" and is_over):
            with warnings.catch_warnings(action="error"):
                scene.run(path)
        Archive.open(path).verify()
        assert Archive.open(path).entries() == after, "the second try gave another archive"
        assert not (scene.erases and _holds_secret(path)), "the text was not erased"
        assert not list(path.rglob("*.new")), "an unfinished file was left"
        assert len(list(path.rglob("index-*"))) == scene.shards, "a generation was left"
    except Exception as error:
        where = traceback.extract_tb(error.__traceback__)[0].lineno
        return (
            f"{scene.write}, {scene.shards} shards, {fault} at {target}: {error!r} (line {where})"
        )
    finally:
        shutil.rmtree(path)
    return ""


def inject(write: str, shards: int, faults: Sequence[str]) -> list[str]:
    """An outcome for each fault at each step. It is empty where all was well."""
    scene = Scene(write, shards, corpora.scratch_folder())
    scene.set_up()
    before = (
        [] if write in ("create", "salvage") else Archive.open(scene.folder / "archive").entries()
    )
    path, steps = scene.copy(), list[Step]()
    _watch(path, steps.append)
    try:
        with sending_to(lambda _: None):
            scene.run(path)
    finally:
        _native.set_fault_hook(None)
    after = Archive.open(path).entries()
    before = after if write == "salvage" else before
    # Most of a trial is spent waiting for the disk.
    with ProcessPoolExecutor(6, multiprocessing.get_context("fork"), _quieten) as pool:
        trials = [pool.submit(_trial, scene, f, s, before, after) for f in faults for s in steps]
        return [trial.result(timeout=600) for trial in trials]


def _quieten() -> None:
    logging.disable()


def every_step() -> Iterator[Row]:
    for fault in FAULTS:
        outcomes = [
            o for write in WRITES for shards in (1, 3) for o in inject(write, shards, [fault])
        ]
        for wrong in filter(None, outcomes):
            print(wrong)
        what = f"{fault}: of {len(outcomes):,} injected, those that lost or blocked anything"
        yield at_most(what, sum(map(bool, outcomes)), 0, "{}")
