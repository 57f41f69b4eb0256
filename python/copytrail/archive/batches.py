"""Gathers writes into batches, and commits as it goes."""

import time
from collections import defaultdict

from copytrail import _native
from copytrail.archive.entry import Archived, Entry

# A batch is analysed on all cores at once: larger keeps them busier, and holds more memory.
_BATCH_CHARACTERS = 16_000_000
_BATCH_DOCUMENTS = 4_000
# The most work that a crash can lose. Each commit starts a new segment.
COMMIT_SECONDS = 30.0
_COMMIT_CHARACTERS = 230_000_000


class Batches:
    def __init__(self, writers: dict[int, _native.Writer]) -> None:
        self._writers = writers
        self._rows: defaultdict[int, list[_native._Row]] = defaultdict(list)
        self._batched = self._batched_characters = self._uncommitted_characters = 0
        self._touched: set[int] = set()
        self._last_commit = time.monotonic()

    def write(self, shard: int, entry: Entry, text: str) -> None:
        self._rows[shard].append(entry.row(text))
        self._touched.add(shard)
        self._batched += 1
        self._batched_characters += len(text)
        self._uncommitted_characters += len(text)
        if self._batched_characters >= _BATCH_CHARACTERS or self._batched >= _BATCH_DOCUMENTS:
            self._flush()

    def delete(self, shard: int, version: Archived, erase: bool = False) -> None:
        self._writers[shard].delete(version.stored, erase)
        self._touched.add(shard)

    def commit_if_due(self) -> None:
        """To be called only between documents, so that each change is committed whole."""
        is_late = time.monotonic() - self._last_commit > COMMIT_SECONDS
        if is_late or self._uncommitted_characters > _COMMIT_CHARACTERS:
            self._commit()

    def finish(self) -> None:
        self._commit()
        for writer in self._writers.values():
            writer.tidy()

    def _flush(self) -> None:
        while self._rows:
            shard, rows = self._rows.popitem()
            self._writers[shard].add(rows)
        self._batched = self._batched_characters = 0

    def _commit(self) -> None:
        self._flush()
        while self._touched:
            self._writers[self._touched.pop()].commit()
        self._uncommitted_characters, self._last_commit = 0, time.monotonic()
