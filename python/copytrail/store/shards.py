"""The native stores behind one or more archives. A plain archive is a single shard."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

from copytrail import _native
from copytrail.errors import ArchiveBusyError, ArchiveDamagedError, ArchiveError, InternalError
from copytrail.model.document import Document
from copytrail.model.header import Header
from copytrail.store.messages import named
from copytrail.store.versions import Version, id_tag, in_order, shard_of
from copytrail.system.notices import notify

T = TypeVar("T")

WAIT_SECONDS = 600.0
_RETRY_SECONDS = 0.05
_MOST_READS = 5


def patiently(attempt: Callable[[], T], seconds: float, subject: object) -> T:
    """Tries again while another writer holds the lock, and says so once."""
    deadline, announced = time.monotonic() + seconds, False
    while True:
        try:
            return attempt()
        except ArchiveBusyError as error:
            if time.monotonic() >= deadline:
                message = f"{error} (waited {seconds:g} s); try again when it has finished"
                raise ArchiveBusyError(message) from None
        if not announced:
            busy = f"{subject or 'the archive'} is being written by another process"
            notify("waiting", f"{busy}; waiting up to {seconds:g} s")
            announced = True
        time.sleep(_RETRY_SECONDS)


class _MemoryLock:
    def __init__(self, lock: threading.Lock) -> None:
        if not lock.acquire(blocking=False):
            raise ArchiveBusyError("is being written by another thread")
        self.close = lock.release


class Shard:
    def __init__(self, folder: Path | None, sketches: bool = False) -> None:
        """`sketches` is for a new one in memory."""
        self.folder = folder
        self.store = _native.Store(folder, sketches=sketches)
        self._snapshot: _native.Snapshot | None = None

    def snapshot(self) -> _native.Snapshot:
        """The last commit, by whichever process."""
        snapshot = self._snapshot
        with _using([self], self.folder):
            if snapshot is None or not self.store.is_current(snapshot):
                snapshot = self._snapshot = self.store.snapshot()
        return snapshot

    def release(self) -> None:
        """Lets go of the files, which Windows can't delete while they are mapped."""
        self._snapshot = None

    def versions(self) -> list[Version]:
        """From the stored text alone, and so under any analysis settings."""
        with _using([self], self.folder):
            return in_order(self.store.documents())


@contextmanager
def _using(shards: Sequence[Shard], name: object) -> Iterator[None]:
    """Tantivy trusts its files, and panics on some damage. The checksums tell that from a bug."""
    with named(name):
        try:
            yield
        except InternalError as error:
            if faults := [fault for shard in shards for fault in shard.store.faults()]:
                raise ArchiveDamagedError(f"is damaged: {faults[0]}") from error
            raise


class Shards:
    def __init__(self, shards: Sequence[Shard], folder: Path | None, name: str = "") -> None:
        self.all = shards
        self.folder = folder
        self.name = name or str(folder or "")
        self._memory_lock = threading.Lock()

    @classmethod
    def open(cls, folder: Path, damaged: bool = False) -> "Shards":
        with named(folder):
            return cls(list(map(Shard, _native.shard_folders(folder, damaged=damaged))), folder)

    @classmethod
    def in_memory(cls, sketches: bool = False) -> "Shards":
        return cls([Shard(None, sketches)], None)

    @classmethod
    def joined(cls, several: Sequence["Shards"]) -> "Shards":
        """For searching only. A shard that is given twice counts once."""
        distinct = {shard.folder or id(shard): shard for shards in several for shard in shards.all}
        names = filter(None, (shards.name for shards in several))
        return cls(list(distinct.values()), None, " or ".join(names))

    def snapshots(self) -> list[_native.Snapshot]:
        return [shard.snapshot() for shard in self.all]

    def read(self, work: Callable[[list[_native.Snapshot]], T]) -> T:
        """On network storage another host's merge can take the files away. It then starts again."""
        for _ in range(_MOST_READS):
            snapshots = self.snapshots()
            try:
                with _using(self.all, self.name):
                    return work(snapshots)
            except (ArchiveError, InternalError):
                if snapshots == self.snapshots():
                    raise
        with named(self.name):
            raise ArchiveBusyError("keeps changing while it is read; try again")

    def versions_of(self, document_id: str) -> list[Version]:
        shard = self.all[shard_of(document_id, len(self.all))]
        with _using([shard], shard.folder):
            return in_order(shard.snapshot().find(id_tag(document_id)))

    def documents(self, tag: bytes, is_wanted: Callable[[Header], bool]) -> list[Document]:
        """Of those with a tag, in whichever shard."""

        def find(snapshots: list[_native.Snapshot]) -> list[Document]:
            tagged = in_order(stored for snapshot in snapshots for stored in snapshot.find(tag))
            return [version.document() for version in tagged if is_wanted(version.header)]

        return self.read(find)

    def versions(self) -> list[Version]:
        found = [version for shard in self.all for version in shard.versions()]
        return sorted(found, key=lambda version: (version.header.id, version.header.version))

    @contextmanager
    def locked(self, wait: float, shard: int | None = None) -> Iterator[None]:
        """Holds the right to write all shards, or one."""
        folder = self.folder if shard is None else self.all[shard].folder

        def take() -> _native.WriteLock | _MemoryLock:
            return _MemoryLock(self._memory_lock) if folder is None else _native.WriteLock(folder)

        with _using(self.all, self.name), closing(patiently(take, wait, folder)):
            yield
