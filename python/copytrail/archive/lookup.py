"""Looks documents up in any number of archives and shards, as if they were one."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from copytrail.archive.entry import CURRENT_TAG, EARLIER_TAG, Entry, is_gone, moved_from
from copytrail.archive.search import Found, Hit, search
from copytrail.archive.shards import Shards, reading
from copytrail.checking.options import Options
from copytrail.checking.reporting import Match, build_report
from copytrail.checking.subject import Subject
from copytrail.document import Document, Input, Inputs
from copytrail.errors import InputError, ReadError
from copytrail.metadata import are_strangers
from copytrail.reading import as_document, read_many
from copytrail.report import Failure, LeftOut, Report
from copytrail.threads import ordered_map

if TYPE_CHECKING:
    from distributed import Client


class Lookup:
    def __init__(self, shards: Shards, options: Options) -> None:
        self._shards = shards
        self._options = options
        if not any(snapshot.blocks for snapshot in shards.snapshots()):
            where = f" in {shards.name}" if shards.name else ""
            raise InputError(f"there are no documents to check against{where}")

    def search(self, subject: Subject, with_text: bool = False) -> Found:
        with reading(self._shards.name):
            return search(subject, self._shards.snapshots(), with_text=with_text)

    def check(self, given: Input) -> Report:
        subject = Subject(self._options.with_metadata(as_document(given)), self._options)
        report = report_on(subject, found := self.search(subject))
        only_itself = [hit.entry.id for hit in found.hits] == [report.document]
        if only_itself and not report.sources and self._texts() == 1:
            note = "There was nothing to check it against but itself."
            return replace(report, notes=(*report.notes, note))
        return report

    def _texts(self) -> int:
        snapshots = self._shards.snapshots()
        return sum(s.count(tag) for s in snapshots for tag in (CURRENT_TAG, EARLIER_TAG))

    def check_many(self, inputs: Inputs, client: "Client | None") -> Iterator[Report | Failure]:
        if client is not None:
            from copytrail.cluster.checking import check_on_cluster

            return check_on_cluster(client, self._shards, inputs, self._options)

        def check(item: Document | Failure) -> Report | Failure:
            try:
                return item if isinstance(item, Failure) else self.check(item)
            except ReadError as error:
                return Failure(error.document, error.cause)

        return ordered_map(check, read_many(inputs))


def report_on(subject: Subject, found: Found) -> Report:
    document = subject.document
    hits = {(hit.entry.id, hit.entry.digest): hit for hit in reversed(found.hits)}
    own, notes, moved = _own_entry(document, [hit.entry for hit in hits.values()]), [], []
    if own:
        passages = hits.pop((own.id, own.digest)).passages
        # The archive may know an author that the file itself does not name.
        subject.document = (
            replace(document, meta={**own.meta, **document.meta}) if own.meta else document
        )
        if document.is_unnamed:
            notes.append(
                "The archive has this same text, also without an id. It is taken to be this "
                "document, and not a source. Give documents ids to tell copies apart."
            )
        if own.id != document.id:
            moved.append(LeftOut(own.id, "moved", len(passages), subject.counted.bit_count()))
            notes.append(
                "The archive has this same text from a file that no longer exists. "
                "It is taken to be this document before it was moved, and not a source."
            )
    report = build_report(
        subject, _matches(document, hits.values()), notes=notes, limited=found.limited
    )
    return replace(report, left_out=(*moved, *report.left_out)) if moved else report


def _own_entry(document: Document, entries: list[Entry]) -> Entry | None:
    """A document is not its own source, under its id or under a path that it has left."""
    same_text = [entry for entry in entries if entry.digest == document.digest]
    same_id = next((entry for entry in same_text if entry.id == document.id), None)
    if same_id and document.is_unnamed and are_strangers(document.meta, same_id.meta):
        return None
    return same_id or moved_from(document, filter(is_gone, same_text))


def _matches(document: Document, hits: Iterable[Hit]) -> Iterator[Match]:
    for entry, passages, scored, _ in hits:
        is_saved_over = entry.id == document.id and entry.digest != document.digest
        version = entry.version if entry.earlier or is_saved_over else None
        yield Match(entry.id, entry.meta, entry.pages, passages, scored, version)
