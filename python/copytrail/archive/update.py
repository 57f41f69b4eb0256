"""Applies the rules on ids while documents are added."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import PurePath

from copytrail import _native
from copytrail.archive.batches import Batches
from copytrail.archive.entry import (
    MOVED_TAG,
    Archived,
    Entry,
    find,
    id_tag,
    is_gone,
    moved_from,
    text_tag,
)
from copytrail.archive.shards import Shards, shard_of
from copytrail.document import Document
from copytrail.errors import InputError
from copytrail.metadata import MetadataTable
from copytrail.reading import Unchanged, read_changed
from copytrail.reading.skipped import warn_failed, warn_partly_read
from copytrail.reading.unpack import Item
from copytrail.report import Failure, Result

_MOST_WAITING = 200_000_000


@dataclass(frozen=True, slots=True)
class AddResult(Result):
    """How many documents met each fate."""

    added: int = 0
    changed: int = 0
    moved: int = 0
    unchanged: int = 0
    failed: tuple[Failure, ...] = ()

    def __add__(self, other: "AddResult") -> "AddResult":
        return AddResult(*(getattr(self, name) + getattr(other, name) for name in self.__slots__))


class Update:
    """One call of `Archive.add`. It decides by the archive as it was when the call began."""

    def __init__(
        self,
        shards: Shards,
        writers: dict[int, _native.Writer],
        replacing: bool,
        metadata: MetadataTable,
    ) -> None:
        self._before = shards.snapshots()
        self._was_empty = not any(snapshot.blocks for snapshot in self._before)
        self._batches = Batches(writers)
        self._replacing = replacing
        self._metadata = metadata
        self._digest_by_id: dict[str, str] = {}
        self._restored: defaultdict[str, dict[str, int]] = defaultdict(dict)
        self._gone_by_digest: dict[str, list[Entry]] = {}

    def run(self, items: Iterable[Item], progress: Callable[[str], None] | None) -> AddResult:
        fates: Counter[str] = Counter()
        failed, renamed, waiting_characters = [], [], 0
        for item in read_changed(items, self._is_known):
            if isinstance(item, Failure):
                failed.append(item)
                warn_failed(item)
                continue
            if isinstance(item, Unchanged):
                fates["unchanged"] += 1
            else:
                warn_partly_read(item)
                document = self._metadata.apply(item)
                if self._may_be_renamed(document) and waiting_characters < _MOST_WAITING:
                    renamed.append(document)
                    waiting_characters += len(document.text)
                else:
                    fates[self._put(document)] += 1
            self._batches.commit_if_due()
            if progress:
                progress(item.id)
        fates.update(map(self._put, sorted(renamed, key=lambda document: document.id)))
        self._batches.finish()
        return AddResult(**fates, failed=tuple(failed))

    def _shard(self, document_id: str) -> int:
        return shard_of(document_id, len(self._before)) if len(self._before) > 1 else 0

    def _versions(self, document_id: str) -> list[Archived]:
        if self._was_empty:
            return []
        return find(self._before[self._shard(document_id)], id_tag(document_id))

    def _is_known(self, document_id: str, file_digest: str) -> bool:
        new_meta = self._metadata.of(document_id)
        entries = (v.entry for v in self._versions(document_id) if not v.entry.earlier)
        return any(
            e.file_digest == file_digest and e.meta == {**e.meta, **new_meta} for e in entries
        )

    def _put(self, document: Document) -> str:
        if document.exported_as and self._has_moved_since(document):
            return "unchanged"
        if document.exported_as and document.exported_as[1]:
            return self._restore_earlier(document, document.exported_as[0])
        if document.id in self._digest_by_id:
            if self._digest_by_id[document.id] != document.digest:
                raise InputError(f"the id {document.id!r} is given to two different texts")
            return "unchanged"
        self._digest_by_id[document.id] = document.digest

        versions = self._versions(document.id)
        current = next((version for version in versions if not version.entry.earlier), None)
        if current and current.entry.digest == document.digest:
            return self._refresh(current, document)

        if document.exported_as and current:
            # A backup never displaces what the archive has now.
            return self._restore_earlier(document, document.exported_as[0])

        numbers = self._numbers(document.id, versions)
        for version in versions:
            if version.entry.digest == document.digest:
                self._delete(version)
        if current and (self._replacing or document.path is None):
            self._delete(current, erase=True)
            numbers.remove(current.entry.version)
        elif current:
            self._delete(current)
            self._write(replace(current.entry, earlier=True), current.stored.text())

        entry = Entry.of(document, max(numbers, default=0) + 1)
        origin = self._origin(document)
        if origin:
            self._gone_by_digest[document.digest].remove(origin)
            entry = self._move(origin, entry, versions)
        elif document.exported_as:
            entry = replace(entry, version=max(entry.version, document.exported_as[0]))
        self._write(entry, document.text)
        return "changed" if current else "moved" if origin else "added"

    def _numbers(self, document_id: str, versions: list[Archived]) -> list[int]:
        restored = self._restored.get(document_id, {}).values()
        return [*(version.entry.version for version in versions), *restored]

    def _restore_earlier(self, document: Document, number: int) -> str:
        """An earlier version from an export keeps its number where that is free."""
        versions, restored = self._versions(document.id), self._restored[document.id]
        if document.digest in restored or any(v.entry.digest == document.digest for v in versions):
            return "unchanged"
        taken = self._numbers(document.id, versions)
        restored[document.digest] = number = max(taken) + 1 if number in taken else number
        self._write(replace(Entry.of(document, number), earlier=True), document.text)
        return "added"

    def _refresh(self, current: Archived, document: Document) -> str:
        """The text is the same, but the metadata or the file's bytes may be new."""
        entry = replace(Entry.of(document, current.entry.version), origin=current.entry.origin)
        if document.path is not None:
            entry = replace(entry, meta={**current.entry.meta, **entry.meta})
        if entry != current.entry:
            self._delete(current)
            self._write(entry, document.text)
        return "unchanged" if entry.meta == current.entry.meta else "changed"

    def _may_be_renamed(self, document: Document) -> bool:
        """Such a file waits, since one that kept the vanished file's name has the better claim."""
        origin = self._origin(document)
        return origin is not None and PurePath(origin.id).name != PurePath(document.id).name

    def _same_text(self, document: Document) -> list[Entry]:
        tag = text_tag(document.digest)
        return [item.entry for snapshot in self._before for item in find(snapshot, tag)]

    def _origin(self, document: Document) -> Entry | None:
        if document.path is None or document.exported_as or self._was_empty:
            return None
        gone = self._gone_by_digest.get(document.digest)
        if gone is None and (same_text := self._same_text(document)):
            gone = self._gone_by_digest[document.digest] = list(filter(is_gone, same_text))
        return moved_from(document, (e for e in gone or () if e.id not in self._digest_by_id))

    def _has_moved_since(self, exported: Document) -> bool:
        """Whether a backup's document is in the archive under a later path."""
        if self._was_empty or self._versions(exported.id) or not is_gone(Entry.of(exported, 1)):
            return False
        name, same_text = PurePath(exported.id).name, self._same_text(exported)
        return any(PurePath(e.id).name == name and e.meta == exported.meta for e in same_text)

    def _move(self, origin: Entry, entry: Entry, present: list[Archived]) -> Entry:
        """Takes a moved file's metadata and earlier versions along."""
        same_shard = self._shard(origin.id) == self._shard(entry.id)
        kept = {version.entry.digest for version in present} | {entry.digest}
        for version in self._versions(origin.id):
            if version.entry.digest not in kept:
                earlier = replace(
                    version.entry, id=entry.id, path=entry.path, version=entry.version
                )
                self._write(replace(earlier, origin=None), version.stored.text())
                entry = replace(entry, version=entry.version + 1)
            if same_shard:
                self._delete(version)
        meta = {**origin.meta, **entry.meta}
        return replace(entry, meta=meta, origin=None if same_shard else origin.id)

    def _delete(self, version: Archived, erase: bool = False) -> None:
        self._batches.delete(self._shard(version.entry.id), version, erase)

    def _write(self, entry: Entry, text: str) -> None:
        self._batches.write(self._shard(entry.id), entry, text)


def settle_moves(shards: Shards, wait: float) -> None:
    """Finishes the moves from one shard to another, whose commits can't be one.

    The new entry names its origin. The origin is deleted and then the name dropped, so that a crash
    at any point leaves a copy too many until the next update, and never one too few.
    """
    if len(shards.all) == 1 or not any(s.count(MOVED_TAG) for s in shards.snapshots()):
        return
    with shards.writing(wait) as writers:
        snapshots, batches = shards.snapshots(), Batches(writers)
        moved = [
            (n, item) for n, snapshot in enumerate(snapshots) for item in find(snapshot, MOVED_TAG)
        ]
        for shard, item in moved:
            held = {
                version.entry.digest for version in find(snapshots[shard], id_tag(item.entry.id))
            }
            origin = item.entry.origin or ""
            old_shard = shard_of(origin, len(snapshots))
            old = find(snapshots[old_shard], id_tag(origin))
            if all(version.entry.digest in held and is_gone(version.entry) for version in old):
                for version in old:
                    batches.delete(old_shard, version)
        batches.finish()
        snapshots = shards.snapshots()
        for shard, snapshot in enumerate(snapshots):
            for item in find(snapshot, MOVED_TAG):
                batches.delete(shard, item)
                batches.write(shard, replace(item.entry, origin=None), item.stored.text())
        batches.finish()
