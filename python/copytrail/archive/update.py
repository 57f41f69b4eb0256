"""Applies the rules on ids while documents are added."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from copytrail import _native
from copytrail.archive.entry import Archived, Entry, find, id_tag, is_gone, moved_from, text_tag
from copytrail.document import Document, Inputs
from copytrail.errors import InputError
from copytrail.metadata import MetadataTable
from copytrail.reading import Unchanged, read_changed, warn_failed, warn_partly_read
from copytrail.report import Failure, Result

# A batch is analysed on all cores at once: larger keeps them busier, and holds more memory.
_BATCH_CHARACTERS = 8_000_000
_BATCH_DOCUMENTS = 4_000
# The most work that a crash can lose. Each commit starts a new segment.
_COMMIT_SECONDS = 30.0


@dataclass(frozen=True, slots=True)
class AddResult(Result):
    """How many documents met each fate."""

    added: int = 0
    changed: int = 0
    moved: int = 0
    unchanged: int = 0
    failed: tuple[Failure, ...] = ()


class Update:
    """One call of `Archive.add`. It decides by the archive as it was when the call began."""

    def __init__(
        self,
        before: _native.Snapshot,
        writer: _native.Writer,
        replacing: bool,
        metadata: MetadataTable,
    ) -> None:
        self._metadata = metadata
        self._before = before
        self._writer = writer
        self._replacing = replacing
        self._batch: list[tuple[str, bytes, list[bytes], int]] = []
        self._batch_characters = 0
        self._uncommitted = False
        self._last_commit = time.monotonic()
        self._must_erase = False
        self._digest_by_id: dict[str, str] = {}
        self._gone_by_digest: dict[str, list[Entry]] = {}

    def run(self, inputs: Inputs, progress: Callable[[str], None] | None) -> AddResult:
        fates: Counter[str] = Counter()
        failed = []
        for item in read_changed(inputs, self._is_known):
            if isinstance(item, Failure):
                failed.append(item)
                warn_failed(item)
                continue
            if isinstance(item, Unchanged):
                fates["unchanged"] += 1
            else:
                warn_partly_read(item)
                fates[self._put(self._metadata.apply(item))] += 1
            if progress:
                progress(item.id)
            # Only between documents, so that each change is committed whole.
            if time.monotonic() - self._last_commit > _COMMIT_SECONDS:
                self._commit()
        self._commit()
        self._writer.tidy(erase=self._must_erase or self._replacing)
        self._metadata.warn_unused()
        return AddResult(**fates, failed=tuple(failed))

    def _versions(self, document_id: str) -> list[Archived]:
        return find(self._before, id_tag(document_id))

    def _is_known(self, document_id: str, file_digest: str) -> bool:
        new_meta = self._metadata.of(document_id)
        return any(
            entry.file_digest == file_digest
            and not entry.earlier
            and entry.meta == {**entry.meta, **new_meta}
            for entry in (version.entry for version in self._versions(document_id))
        )

    def _put(self, document: Document) -> str:
        if document.id in self._digest_by_id:
            if self._digest_by_id[document.id] != document.digest:
                raise InputError(f"the id {document.id!r} is given to two different texts")
            return "unchanged"
        self._digest_by_id[document.id] = document.digest

        versions = self._versions(document.id)
        current = next((version for version in versions if not version.entry.earlier), None)
        if current and current.entry.digest == document.digest:
            return self._refresh(current, document)

        number = versions[-1].entry.version if versions else 0
        for version in versions:
            if version.entry.digest == document.digest:
                self._delete(version)
        if current and (self._replacing or document.path is None):
            self._delete(current)
            self._must_erase = True
            number -= 1
        elif current:
            self._relabel(current, earlier=True)

        origin = self._claim_origin(document)
        if origin:
            number = self._move_history(origin, document, versions, number)
            document = replace(document, meta=document.meta or origin.meta)
        self._write(Entry.of(document, number + 1), document.text)
        return "changed" if current else "moved" if origin else "added"

    def _refresh(self, current: Archived, document: Document) -> str:
        """The text is the same, but the metadata or the file's bytes may be new."""
        entry = Entry.of(document, current.entry.version)
        if document.path is not None:
            entry = replace(entry, meta={**current.entry.meta, **entry.meta})
        if entry != current.entry:
            self._delete(current)
            self._write(entry, document.text)
        return "unchanged" if entry.meta == current.entry.meta else "changed"

    def _claim_origin(self, document: Document) -> Entry | None:
        if document.path is None:
            return None
        gone = self._gone_by_digest.get(document.digest)
        if gone is None:
            same_text = [item.entry for item in find(self._before, text_tag(document.digest))]
            gone = list(filter(is_gone, same_text))
            if same_text:
                self._gone_by_digest[document.digest] = gone
        origin = moved_from(document, (e for e in gone if e.id not in self._digest_by_id))
        if origin:
            gone.remove(origin)
        return origin

    def _move_history(
        self, origin: Entry, document: Document, present: list[Archived], number: int
    ) -> int:
        """Takes a moved file's earlier versions along. Returns the last version number used."""
        kept = {version.entry.digest for version in present} | {document.digest}
        for version in self._versions(origin.id):
            if version.entry.digest in kept:
                self._delete(version)
            else:
                number += 1
                self._relabel(version, id=document.id, path=document.path, version=number)
        return number

    def _relabel(self, old: Archived, **changes: str | int | None) -> None:
        self._delete(old)
        self._write(replace(old.entry, **changes), old.stored.text())  # type: ignore[arg-type]

    def _delete(self, version: Archived) -> None:
        self._writer.delete(version.stored)
        self._uncommitted = True

    def _write(self, entry: Entry, text: str) -> None:
        self._batch.append(entry.row(text))
        self._batch_characters += len(text)
        self._uncommitted = True
        if self._batch_characters >= _BATCH_CHARACTERS or len(self._batch) >= _BATCH_DOCUMENTS:
            self._flush()

    def _flush(self) -> None:
        self._writer.add(self._batch)
        self._batch, self._batch_characters = [], 0

    def _commit(self) -> None:
        if self._uncommitted:
            self._flush()
            self._writer.commit()
        self._uncommitted, self._last_commit = False, time.monotonic()
