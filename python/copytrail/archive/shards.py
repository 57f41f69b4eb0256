"""The native stores behind one or more archives. A plain archive is a single shard."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar

from copytrail import _native
from copytrail.archive.entry import id_tag
from copytrail.errors import ArchiveBusyError, ArchiveDamagedError, ArchiveError, InternalError

T = TypeVar("T")

WAIT_SECONDS = 600.0
_RETRY_SECONDS = 0.05
_REMEDY = "`copytrail verify` says more; `copytrail rebuild` repairs an index whose text is whole"


def shard_of(document_id: str, shards: int) -> int:
    return int.from_bytes(id_tag(document_id)[-8:]) % shards


@contextmanager
def named(subject: object) -> Iterator[None]:
    """Native messages leave out their subject. This puts the archive's path in front, once."""
    try:
        yield
    except ArchiveError as error:
        if not hasattr(error, "archive"):
            error.args = (f"{subject or 'the archive'} {error}",)
            error.__dict__["archive"] = str(subject)
        raise


@contextmanager
def reading(subject: object) -> Iterator[None]:
    """Tantivy trusts its files, and panics on some kinds of damage."""
    with named(subject):
        try:
            yield
        except InternalError as error:
            raise ArchiveDamagedError(f"may be damaged ({error.args[0]}); {_REMEDY}") from error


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
            import logging

            message = "%s is being written by another process; waiting up to %g s"
            logging.getLogger("copytrail").warning(message, subject or "the archive", seconds)
            announced = True
        time.sleep(_RETRY_SECONDS)


class Shard:
    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.store = _native.Store(folder)
        self._snapshot: _native.Snapshot | None = None

    def snapshot(self) -> _native.Snapshot:
        """The last commit, by whichever process."""
        snapshot = self._snapshot
        with reading(self.folder):
            if snapshot is None or not self.store.is_current(snapshot):
                snapshot = self._snapshot = self.store.snapshot()
        return snapshot

    @contextmanager
    def writing(self, wait: float, rebuilding: bool = False) -> Iterator[_native.Writer]:
        """Holds the lock. What is not committed by the end is dropped."""
        with reading(self.folder):
            start = self.store.rebuilder if rebuilding else self.store.writer
            writer = patiently(start, wait, self.folder)
        try:
            yield writer
        finally:
            writer.close()
            self._snapshot = None


class Shards:
    def __init__(self, shards: Sequence[Shard], name: str) -> None:
        self.all = shards
        self.name = name

    @classmethod
    def open(cls, folder: Path) -> "Shards":
        with named(folder):
            return cls(list(map(Shard, _native.shard_folders(folder))), str(folder))

    @classmethod
    def joined(cls, several: Sequence["Shards"]) -> "Shards":
        """For searching only. A shard that is given twice counts once."""
        distinct = {shard.folder or id(shard): shard for shards in several for shard in shards.all}
        return cls(list(distinct.values()), " or ".join(filter(None, (s.name for s in several))))

    def snapshots(self) -> list[_native.Snapshot]:
        return [shard.snapshot() for shard in self.all]

    @contextmanager
    def writing(
        self, wait: float, numbers: Iterable[int] | None = None
    ) -> Iterator[dict[int, _native.Writer]]:
        """The writers of all or some shards. Locks go in order, so none waits in a circle."""
        with ExitStack() as locks, named(self.name):
            wanted = range(len(self.all)) if numbers is None else sorted(numbers)
            yield {n: locks.enter_context(self.all[n].writing(wait)) for n in wanted}
