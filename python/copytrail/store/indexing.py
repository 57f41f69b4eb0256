"""Applies the rules on identity while documents are added."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from copytrail.errors import InputError, ReadError
from copytrail.model.details import STANDARD_INPUT
from copytrail.model.document import Document, ExportedAs, PathLike
from copytrail.model.header import Header
from copytrail.model.identity import Relation, identical_text, relation
from copytrail.model.meta import authors, have_other_authors
from copytrail.model.notice import Notice
from copytrail.model.report import Failure
from copytrail.model.result import Result
from copytrail.reading import Unchanged, read_changed
from copytrail.reading.bulk.records import DEFAULT_FIELDS, Fields
from copytrail.reading.formats import reader_version
from copytrail.reading.metadata import MetadataTable
from copytrail.reading.ocr_options import Ocr
from copytrail.reading.unpack import Item, Unparsed
from copytrail.store.transaction import Transaction
from copytrail.store.versions import Version, decoded, encoded, storable, text_tag
from copytrail.system.notices import Once, notify_partly_read, notify_unread

Fate = Literal["added", "changed", "unchanged"]
_OTHER_AUTHOR = (
    "is in the archive under another author, whose text stays as an earlier version. "
    "To correct an author, index with --replace."
)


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


class GivenIds:
    """One id for two texts in one call is an error, unless they are records of different files."""

    def __init__(self) -> None:
        self._digests: dict[str | tuple[str, str], str] = {}

    def is_repeat(self, document: Document) -> bool:
        holder = document.origin.records
        key = document.id if holder is None else (holder, document.id)
        known = self._digests.get(key)
        if known not in (None, document.digest):
            raise InputError(f"the id {document.id!r} is given to two different texts")
        self._digests[key] = document.digest
        return known is not None


@dataclass(frozen=True)
class Job:
    """How one call of `Archive.add` is to go."""

    metadata: MetadataTable
    ocr: Ocr
    replace: bool = False
    moved: Collection[str] = ()
    """The ids that it has already counted as moved."""
    fields: Fields = DEFAULT_FIELDS
    meaning: bool = False
    meaning_model: PathLike | None = None


class Indexing:
    def __init__(self, transaction: Transaction, job: Job) -> None:
        self._transaction = transaction
        self._job = job
        self._given = GivenIds()
        self._hint, self._other_author = Once(), Once()
        self._texts_added: set[str] = set()
        self._was_empty = not any(snapshot.blocks for snapshot in transaction.snapshots)

    def run(self, items: Iterable[Item], progress: Callable[[str], None] | None) -> AddResult:
        fates: Counter[str] = Counter()
        failed = []
        for item in read_changed(items, self._job.ocr, self._is_known):
            fate = item if isinstance(item, Failure) else self._attempt(item)
            if isinstance(fate, Failure):
                failed.append(fate)
                notify_unread(fate)
            elif not isinstance(item, Failure):
                if fate != "unchanged" or item.id not in self._job.moved:
                    fates[fate] += 1
                self._transaction.commit_if_due()
                if progress:
                    progress(item.id)
        self._transaction.finish()
        return AddResult(**fates, failed=tuple(failed))

    def _is_known(self, file: Unparsed) -> bool:
        new_meta = self._job.metadata.of(file.id)
        return any(
            not header.earlier
            and header.origin.file_digest == file.origin.file_digest
            and header.origin.path == file.origin.path
            and header.origin.reader == reader_version(file.kind)
            and not self._has_better_ocr(header)
            and header.meta == {**header.meta, **new_meta}
            for header in self._transaction.headers(file.id)
        )

    def _has_better_ocr(self, header: Header) -> bool:
        """For a file with pictures of text: languages that it was not read with, or named ones."""
        if not any(notice.code in ("ocr", "needs-ocr") for notice in header.notices):
            return False
        ocr, before = self._job.ocr, (header.origin.ocr_languages or "").split("+")
        now = ocr.label.split("+")
        return ocr.is_usable and (now != before if ocr.languages else not set(now) <= set(before))

    def _attempt(self, item: Document | Unchanged) -> Fate | Failure:
        if isinstance(item, Unchanged):
            return "unchanged"
        notify_partly_read(item)
        document = self._job.metadata.apply(item)
        if document.exported_as:
            return self._restore(document, document.exported_as)
        try:
            return "unchanged" if self._given.is_repeat(document) else self._put(document)
        except ReadError as error:
            return Failure(error.document, error.cause)

    def _put(self, document: Document) -> Fate:
        versions = self._transaction.versions(document.id)
        current = next((version for version in versions if not version.header.earlier), None)
        if current and document.is_unnamed and current.header.digest == document.digest:
            return self._refresh(current, document)
        own = [version for version in versions if _is_itself(document, version.header)]
        if current and current in own:
            return self._refresh(current, document)
        if current and (holder := document.origin.records):
            is_taken = current.header.origin.records != holder
            if is_taken and any(version.header.origin.records == holder for version in own):
                return "unchanged"  # or two files with one id would take it in turn on every run
            if current.header.origin.path:
                raise ReadError(holder, f"has a record with the id of the file {document.id}")

        numbers = [version.header.version for version in versions]
        for version in own:
            self._transaction.delete(version)
            document = replace(document, meta={**version.header.meta, **document.meta})
        if current and self._erases(document, current.header):
            self._transaction.erase(current)
            numbers.remove(current.header.version)
        elif current:
            if have_other_authors(document.meta, current.header.meta):
                self._other_author.send(Notice("other-author", _OTHER_AUTHOR, document.id))
            self._transaction.delete(current)
            self._transaction.write(replace(current.header, earlier=True), current.stored.text())
        self._carry(v for v in versions if v is not current and v not in own)
        self._hint_at_move(document)
        self._transaction.write(_header(document, max(numbers, default=0) + 1), document.text)
        return "changed" if current else "added"

    def _carry(self, versions: Iterable[Version]) -> None:
        """Keeps an id's versions in one segment, so that erasing them rewrites no more."""
        for version in versions:
            self._transaction.delete(version)
            self._transaction.write(version.header, version.stored.text())

    def _erases(self, document: Document, current: Header) -> bool:
        """Whether a new text takes the old one's place. Otherwise the old one stays as a source."""
        origin, holder = document.origin, document.origin.records
        if origin.path is not None:
            return self._job.replace and current.origin.records is None
        if have_other_authors(document.meta, current.meta) and not self._job.replace:
            return False
        if holder is None:
            return origin.file_digest is None or self._job.replace
        # Standard input may be another file each time.
        if holder == current.origin.records != STANDARD_INPUT:
            return True
        return self._job.replace and current.origin.records in (None, holder)

    def _refresh(self, current: Version, document: Document) -> Fate:
        """It is the same document, but its metadata, its bytes or its reader may be new."""
        old, new = current.header, _header(document, current.header.version)
        # This may be someone else's copy, which must not take over the first one's entry.
        if document.is_unnamed and authors(old.meta) != authors(new.meta):
            return "unchanged"
        if document.origin.records and old.origin.records:
            new = replace(new, origin=old.origin)
        if document.origin.path is not None:
            new = replace(new, meta={**old.meta, **new.meta})
        text = document.text
        if old.layout.ocr and not self._job.ocr.is_usable:  # reading without OCR must lose nothing
            new, text = replace(old, meta=new.meta), current.stored.text()
        if encoded(new) != encoded(old):
            self._carry(v for v in self._transaction.versions(old.id) if v.header.earlier)
            self._transaction.delete(current)
            self._transaction.write(new, text)
        return "unchanged" if new.meta == old.meta else "changed"

    def _restore(self, document: Document, exported_as: ExportedAs) -> Fate:
        """A backup never displaces what the archive has, and keeps its numbers where it can."""
        headers = self._transaction.headers(document.id)
        same_text = (header for header in headers if header.digest == document.digest)
        if any(document.is_unnamed or _is_itself(document, header) for header in same_text):
            return "unchanged"
        taken = [header.version for header in headers]
        is_earlier = exported_as.earlier or not all(header.earlier for header in headers)
        number = exported_as.version
        if number in taken or not is_earlier:
            number = max(number, max(taken, default=0) + 1)
        self._transaction.write(_header(document, number, is_earlier), document.text)
        return "added"

    def _hint_at_move(self, document: Document) -> None:
        if self._was_empty or self._hint.is_spent or document.digest in self._texts_added:
            return
        self._texts_added.add(document.digest)
        tag = text_tag(document.digest)
        for stored in (s for snapshot in self._transaction.snapshots for s in snapshot.find(tag)):
            if (other := decoded(stored.header).id) != document.id and not document.is_unnamed:
                self._hint.send(identical_text(document.id, other))
                return


def _is_itself(document: Document, header: Header) -> bool:
    """Indexing a file again is how its author is corrected, so there another author is no doubt."""
    entry = replace(header, meta={}) if document.origin.path else header
    return relation(document, entry) is Relation.ITSELF


def _header(document: Document, version: int, earlier: bool = False) -> Header:
    header = Header.of(document, version, earlier)
    return replace(header, meta=storable(header.meta, header.id)) if header.meta else header
