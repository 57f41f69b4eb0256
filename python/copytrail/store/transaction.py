"""Gathers changes into batches, commits them, and tidies up afterwards."""

import time
from collections import defaultdict

from copytrail import _native, embedding
from copytrail.errors import ArchiveError, InternalError
from copytrail.model.header import Header
from copytrail.store.messages import named
from copytrail.store.shards import Shards
from copytrail.store.versions import Version, id_tag, in_order, new_document, shard_of, text_tag
from copytrail.system.notices import notify

# A batch is analysed on all cores at once: larger keeps them busier, and holds more memory.
_BATCH_CHARACTERS = 16_000_000
_BATCH_DOCUMENTS = 4_000
# The most work that a crash can lose. Each commit starts a new segment.
COMMIT_SECONDS = 30.0
_COMMIT_CHARACTERS = 230_000_000


class Transaction:
    def __init__(self, shards: Shards, writers: dict[int, _native.Writer]) -> None:
        self.shards = shards
        self._writers = writers
        self._snapshots: list[_native.Snapshot] = []
        self._batch: defaultdict[int, list[tuple[Header, str]]] = defaultdict(list)
        self._batched = self._batched_characters = self._uncommitted_characters = 0
        self._uncommitted: defaultdict[str, list[Header]] = defaultdict(list)
        self._touched: set[int] = set()
        self._committed: set[int] = set()
        self._last_commit = time.monotonic()

    @property
    def snapshots(self) -> list[_native.Snapshot]:
        """As of the last commit."""
        self._snapshots = self._snapshots or self.shards.snapshots()
        return self._snapshots

    def shard_of(self, document_id: str) -> int:
        return shard_of(document_id, len(self.shards.all))

    def versions(self, document_id: str) -> list[Version]:
        """An id's versions. Only committed ones can be deleted, so it commits if it must."""
        if document_id in self._uncommitted:
            self.commit()
        return self._committed_versions(document_id)

    def headers(self, document_id: str) -> list[Header]:
        """Every header that an id has had since the last commit. It never commits."""
        committed = [version.header for version in self._committed_versions(document_id)]
        return committed + self._uncommitted.get(document_id, [])

    def write(self, header: Header, text: str) -> None:
        shard = self.shard_of(header.id)
        self._batch[shard].append((header, text))
        self._uncommitted[header.id].append(header)
        self._touched.add(shard)
        self._batched += 1
        self._batched_characters += len(text)
        self._uncommitted_characters += len(text)
        if self._batched_characters >= _BATCH_CHARACTERS or self._batched >= _BATCH_DOCUMENTS:
            self._flush()

    def delete(self, version: Version) -> None:
        """Its bytes stay in the files until `finish`, which says nothing if it fails at that."""
        shard = self.shard_of(version.header.id)
        self._writers[shard].delete(version.stored)
        self._touched.add(shard)

    def erase(self, version: Version) -> None:
        """Takes its text out of the files, also where a move or a rewrite has left a copy."""
        self.delete(version)
        own, tag = self.shard_of(version.header.id), text_tag(version.header.digest)
        for shard in self._writers:
            if shard == own or self.snapshots[shard].has_deleted(tag):
                self.purge(shard)

    def purge(self, shard: int) -> None:
        """Has `finish` take all of a shard's deleted text out of its files."""
        self._writers[shard].erase()
        self._touched.add(shard)

    def commit_if_due(self) -> None:
        """To be called only between documents, so that each change is committed whole."""
        is_late = time.monotonic() - self._last_commit > COMMIT_SECONDS
        if is_late or self._uncommitted_characters > _COMMIT_CHARACTERS:
            self.commit()

    def commit(self) -> None:
        self._flush()
        self._snapshots = []
        for shard in sorted(self._touched):
            self._writers[shard].commit()
            self._committed.add(shard)
        self._touched.clear()
        self._uncommitted.clear()
        self._uncommitted_characters, self._last_commit = 0, time.monotonic()

    def sync(self) -> None:
        """Makes the commits so far outlast a power cut."""
        for shard in self._committed:
            self._writers[shard].sync()

    def finish(self) -> bool:
        """Commits and tidies. What fails after the commit gives a notice and `False`."""
        causes = []
        try:
            self.commit()
            for shard, writer in self._writers.items():
                self.shards.all[shard].release()
                try:
                    with named(self.shards.name):
                        if shard in self._committed:
                            writer.sync()
                        writer.tidy()
                except (ArchiveError, InternalError) as error:
                    causes.append(str(error))
        finally:
            if any(writer.is_erasure_pending() for writer in self._writers.values()):
                cause = f", since {causes[0].rstrip('.')}" if causes else ""
                notify(
                    "erasure-pending",
                    f"erasure is pending{cause}. Removed text is no longer found, but is still in "
                    "the files. To finish, run the same command again, or `copytrail rebuild`.",
                )
            elif causes:
                notify("untidy", f"the change is committed, but was not tidied up: {causes[0]}")
        return not causes

    def _committed_versions(self, document_id: str) -> list[Version]:
        snapshot = self.snapshots[self.shard_of(document_id)]
        return in_order(snapshot.find(id_tag(document_id))) if snapshot.blocks else []

    def _flush(self) -> None:
        while self._batch:
            shard, documents = self._batch.popitem()
            sketches = [b""] * len(documents)
            if self._writers[shard].needs_sketches():
                sketches = embedding.load().sketches([text for _, text in documents])
            paired = zip(documents, sketches, strict=True)
            self._writers[shard].add([new_document(*document, own) for document, own in paired])
        self._batched = self._batched_characters = 0
