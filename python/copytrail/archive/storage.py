"""One native store: its latest snapshot, its writer, and its name in error messages."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from copytrail import _native
from copytrail.errors import ArchiveBusyError, ArchiveError

T = TypeVar("T")

WAIT_SECONDS = 600.0
_RETRY_SECONDS = 0.05


@contextmanager
def named(*folders: Path | None) -> Iterator[None]:
    """Native messages leave out their subject. This puts the archive's path in front, once."""
    try:
        yield
    except ArchiveError as error:
        if not hasattr(error, "_named"):
            subject = " or ".join(str(folder) for folder in folders if folder) or "the archive"
            error.args = (f"{subject} {error}",)
            error.__dict__["_named"] = True
        raise


def patiently(
    attempt: Callable[[], T], seconds: float, on_wait: Callable[[], None] | None = None
) -> T:
    """Tries again while another writer holds the lock."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return attempt()
        except ArchiveBusyError as error:
            if time.monotonic() >= deadline:
                message = f"{error} (waited {seconds:g} s); try again when it has finished"
                raise ArchiveBusyError(message) from None
        if on_wait:
            on_wait()
            on_wait = None
        time.sleep(_RETRY_SECONDS)


class Storage:
    def __init__(self, store: _native.Store, folder: Path | None) -> None:
        self.store = store
        self.folder = folder
        self._snapshot: _native.Snapshot | None = None

    def snapshot(self) -> _native.Snapshot:
        """The last commit, by whichever process."""
        snapshot = self._snapshot
        with named(self.folder):
            if snapshot is None or not self.store.is_current(snapshot):
                snapshot = self._snapshot = self.store.snapshot()
        return snapshot

    @contextmanager
    def writing(self, wait: float) -> Iterator[_native.Writer]:
        """Holds the lock. What is not committed by the end is dropped."""

        def announce() -> None:
            import logging

            message = "%s is being written by another process; waiting up to %g s"
            logging.getLogger("copytrail").warning(message, self.folder or "the archive", wait)

        with named(self.folder):
            writer = patiently(self.store.writer, wait, announce)
            try:
                yield writer
            finally:
                writer.close()
                self._snapshot = None
