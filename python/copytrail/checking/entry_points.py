"""`compare`, and `check` against anything."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from copytrail import _native
from copytrail.archive import Archive
from copytrail.archive.lookup import Lookup
from copytrail.archive.storage import Storage
from copytrail.checking.subject import Match, Subject
from copytrail.document import Document, Input, Inputs
from copytrail.errors import ReadError
from copytrail.reading import as_document
from copytrail.reading.files import resolved
from copytrail.reading.walk import is_archive
from copytrail.report import Failure, Report

Against: TypeAlias = Archive | Input | Iterable[Archive | Input]


def compare(suspect: Input, source: Input) -> Report:
    """Aligns two documents. The report always lists the one source."""
    subject, other = Subject(as_document(suspect)), as_document(source)
    [passages] = _native.align_texts(subject.suspect, [other.text])
    return subject.report([Match(other.id, other.meta, passages)])


def check(document: Input, against: Against) -> Report:
    """Finds a document's sources among archives, folders, files and `Document`s."""
    return Lookup(open_against(against)).check(document)


def check_many(
    documents: Inputs, against: Against, *, progress: Callable[[str], None] | None = None
) -> Iterator[Report | Failure]:
    """Like `check` for files, folders and `Document`s, yielding in input order.

    `progress` gets the id of each source that had to be indexed first.
    """
    return Lookup(open_against(against, progress)).check_many(documents)


def open_against(against: Against, progress: Callable[[str], None] | None = None) -> list[Storage]:
    """Opens the archives, and indexes everything else in memory."""
    given = [against] if isinstance(against, Archive | Document | str | os.PathLike) else against
    archives: list[Archive] = []
    loose: list[Input] = []
    for item in given:
        if isinstance(item, Archive):
            archives.append(item)
        elif isinstance(item, Document):
            loose.append(item)
        elif is_archive(path := resolved(item)):
            archives.append(Archive.open(path))
        elif os.path.lexists(path):
            loose.append(item)
        else:
            # A mistyped archive must not pass for a lower similarity.
            raise ReadError(str(path), "does not exist")
    if loose:
        archives.append(Archive.in_memory())
        archives[-1].add(loose, progress=progress)
    return list({archive.path or id(archive): archive._storage for archive in archives}.values())
