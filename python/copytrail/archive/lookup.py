"""Looks documents up in one or more archives, as if they were one."""

from collections.abc import Iterator, Sequence

from copytrail import _native
from copytrail.archive.entry import Archived, Entry, is_gone, moved_from
from copytrail.archive.storage import Storage, named
from copytrail.checking.options import Options
from copytrail.checking.scoring import Scored
from copytrail.checking.subject import Match, Subject
from copytrail.document import Document, Input, Inputs
from copytrail.errors import InputError, ReadError
from copytrail.reading import as_document, read_many
from copytrail.report import Failure, Report
from copytrail.threads import ordered_map


class Lookup:
    def __init__(self, storages: Sequence[Storage], options: Options) -> None:
        self._options = options
        self._storages = storages

    def check(self, given: Input) -> Report:
        snapshots = self._snapshots()
        subject = Subject(as_document(given), self._options)
        screen = not self._options.judges_every_candidate
        with named(*(storage.folder for storage in self._storages)):
            candidates, limited = _native.candidates(subject.suspect, snapshots, True, screen)
            found: dict[tuple[str, str], tuple[Entry, _native.Candidate]] = {}
            for candidate in candidates:
                entry = Archived.of(candidate.stored).entry
                found.setdefault((entry.id, entry.digest), (entry, candidate))
            notes = self._drop_own(subject.document, found)
            aligned = _native.align_candidates(subject.suspect, [c for _, c in found.values()])
            matches = []
            for (entry, candidate), passages in zip(found.values(), aligned, strict=True):
                scored = Scored()
                if self._options.needs_source_text and (passages or not screen):
                    scored = subject.score(candidate.stored.text())
                earlier = _earlier_version(entry, subject.document)
                matches.append(Match(entry.id, entry.meta, passages, earlier, scored))
        return subject.report((match for match in matches if match.is_finding), notes, limited)

    def check_many(self, inputs: Inputs) -> Iterator[Report | Failure]:
        def check(item: Document | Failure) -> Report | Failure:
            try:
                return item if isinstance(item, Failure) else self.check(item)
            except ReadError as error:
                return Failure(error.document, error.cause)

        self._snapshots()
        return ordered_map(check, read_many(inputs))

    def _snapshots(self) -> list[_native.Snapshot]:
        snapshots = [storage.snapshot() for storage in self._storages]
        if not any(snapshot.blocks for snapshot in snapshots):
            names = [str(storage.folder) for storage in self._storages if storage.folder]
            where = f" in {', '.join(names)}" if names else ""
            raise InputError(f"there are no documents to check against{where}")
        return snapshots

    @staticmethod
    def _drop_own(
        document: Document, found: dict[tuple[str, str], tuple[Entry, _native.Candidate]]
    ) -> list[str]:
        """A document is not its own source, under its id or under a path that it has left."""
        if found.pop((document.id, document.digest), None):
            return []
        same_text = (entry for entry, _ in found.values() if entry.digest == document.digest)
        origin = moved_from(document, filter(is_gone, same_text))
        if origin is None:
            return []
        del found[origin.id, origin.digest]
        return [
            f"The archive has this same text from {origin.id}, which no longer exists. "
            "It is taken to be this file before it was moved, and not a source."
        ]


def _earlier_version(entry: Entry, document: Document) -> int | None:
    return entry.version if entry.earlier or entry.id == document.id else None
