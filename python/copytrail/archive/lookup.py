"""Looks documents up in one or more archives, as if they were one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from copytrail import _native
from copytrail.archive.entry import Archived, Entry, is_gone, moved_from
from copytrail.archive.storage import Storage, named
from copytrail.checking.options import Options
from copytrail.checking.reporting import Match, build_report
from copytrail.checking.scoring import Scored
from copytrail.checking.subject import Subject
from copytrail.document import Document, Input, Inputs
from copytrail.errors import InputError, ReadError
from copytrail.reading import as_document, read_many
from copytrail.report import Failure, Report
from copytrail.threads import ordered_map

Found = dict[tuple[str, str], tuple[Entry, _native.Candidate]]


class Lookup:
    def __init__(self, storages: Sequence[Storage], options: Options) -> None:
        self._storages = storages
        self._options = options

    def check(self, given: Input) -> Report:
        snapshots, options = self.snapshots(), self._options
        subject = Subject(options.with_metadata(as_document(given)), options)
        screen = not options.judges_every_candidate
        with named(*(storage.folder for storage in self._storages)):
            candidates, limited = _native.candidates(subject.suspect, snapshots, True, screen)
            found: Found = {}
            for candidate in candidates:
                entry = Archived.of(candidate.stored).entry
                found.setdefault((entry.id, entry.digest), (entry, candidate))
            notes = _drop_own(subject, found)
            aligned = _native.align_candidates(subject.suspect, [c for _, c in found.values()])
            matches = []
            for (entry, candidate), passages in zip(found.values(), aligned, strict=True):
                scored = Scored()
                if options.needs_source_text and (passages or not screen):
                    scored = subject.score(entry.document(candidate.stored.text()))
                if passages or scored.is_finding:
                    is_earlier = entry.earlier or entry.id == subject.document.id
                    version = entry.version if is_earlier else None
                    matches.append(
                        Match(entry.id, entry.meta, entry.pages, passages, scored, version)
                    )
        return build_report(subject, matches, notes=notes, limited=limited)

    def check_many(self, inputs: Inputs) -> Iterator[Report | Failure]:
        def check(item: Document | Failure) -> Report | Failure:
            try:
                return item if isinstance(item, Failure) else self.check(item)
            except ReadError as error:
                return Failure(error.document, error.cause)

        self.snapshots()
        return ordered_map(check, read_many(inputs))

    def snapshots(self) -> list[_native.Snapshot]:
        snapshots = [storage.snapshot() for storage in self._storages]
        if not any(snapshot.blocks for snapshot in snapshots):
            names = [str(storage.folder) for storage in self._storages if storage.folder]
            where = f" in {', '.join(names)}" if names else ""
            raise InputError(f"there are no documents to check against{where}")
        return snapshots


def _drop_own(subject: Subject, found: Found) -> list[str]:
    """A document is not its own source, under its id or under a path that it has left.

    It takes the metadata that the archive has for it.
    """
    document, notes = subject.document, []
    own = found[key][0] if (key := (document.id, document.digest)) in found else None
    if own is None:
        same_text = (entry for entry, _ in found.values() if entry.digest == document.digest)
        own = moved_from(document, filter(is_gone, same_text))
        if own is None:
            return []
        notes.append(
            f"The archive has this same text from {own.id}, which no longer exists. "
            "It is taken to be this file before it was moved, and not a source."
        )
    del found[own.id, own.digest]
    if own.meta:
        subject.document = replace(document, meta={**own.meta, **document.meta})
    return notes
