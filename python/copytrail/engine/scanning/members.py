"""The documents of a scan, and their authors."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from copytrail.courses.roster import Roster
from copytrail.engine.settings import Settings
from copytrail.errors import InputError
from copytrail.model.document import Document, Inputs
from copytrail.model.meta import authors, people
from copytrail.model.report import Failure
from copytrail.reading import parse_all, unpack_all
from copytrail.store.indexing import GivenIds
from copytrail.system.notices import notify_unread, overheard


@dataclass
class Members:
    documents: list[Document]
    """By id."""
    failed: list[Failure]
    left_out: list[Failure]
    meta_of_unread: dict[str, Mapping[str, Any]]
    students: Collection[str]
    """Those who have only a receipt in a course export."""
    receipts: int


def read_members(
    inputs: Inputs, settings: Settings, author_from: str | None, progress: Callable[[str], None]
) -> Members:
    if author_from not in (None, "folder"):
        raise InputError(f"authors can be taken from 'folder', not {author_from!r}")
    with overheard() as notices:
        read, failed = _read(inputs, settings, progress)
    left_out = [
        Failure(n.document, n.message)
        for n in notices
        if n.document and n.code in ("left-out", "passed-over")
    ]
    # Unread files go the same way as documents, to get their authors.
    unread = [Document("", failure.document) for failure in (*failed, *left_out)]
    every = list(
        map(
            settings.with_metadata, (*sorted(_with_distinct_ids(read), key=lambda d: d.id), *unread)
        )
    )
    settings.metadata.warn_unused()
    roster = Roster(every[: len(read)], (document.id for document in unread))
    every = list(filter(None, map(roster.work_in, every)))
    if author_from:
        every = _with_folder_authors(every)
    members = [document for document in every if document.text]
    if not roster.students:
        _require_two_authors(members, author_from)
    return Members(
        members,
        failed,
        left_out,
        {document.id: document.meta for document in every if not document.text},
        set(roster.students) - {roster.student(document.id) or "" for document in every},
        len(read) - len(members),
    )


def _read(
    inputs: Inputs, settings: Settings, progress: Callable[[str], None]
) -> tuple[list[Document], list[Failure]]:
    read, failed, given, unnamed = [], [], GivenIds(), Counter[str]()
    for item in parse_all(unpack_all(inputs, settings.fields), settings.ocr):
        if isinstance(item, Failure):
            notify_unread(item)
            failed.append(item)
            continue
        if item.is_unnamed:  # two such texts that are the same are a case, and not one document
            unnamed[item.id] = copies = unnamed[item.id] + 1
            item = replace(item, id=f"{item.id}-{copies}") if copies > 1 else item
        if not given.is_repeat(item):
            read.append(item)
        progress(item.id)
    return read, failed


def _require_two_authors(members: list[Document], author_from: str | None) -> None:
    names = [people(member.meta) for member in members]
    # With folders, a stray file beside the one that holds everyone must not hide the mistake.
    deciding = list(filter(None, names)) if author_from else names
    if len(deciding) > 1 and (shared := frozenset.intersection(*deciding)):
        raise InputError(
            f"every document has the author {min(shared)[0]!r}, or none; "
            "put each author's work in a folder of its own, or leave the authors out"
        )


def _with_distinct_ids(members: list[Document]) -> Iterator[Document]:
    """A record whose id is also used elsewhere gets one below its file's."""
    uses = Counter(member.id for member in members)
    for member in members:
        holder = member.origin.records
        yield (
            replace(member, id=f"{holder}/{member.id}")
            if holder and uses[member.id] > 1
            else member
        )


def _with_folder_authors(members: list[Document]) -> list[Document]:
    """The author is the first folder below the one that holds the whole set."""
    folders = {m.id: PurePath(m.id).parent for m in members if PurePath(m.id).is_absolute()}
    readable = [folders[m.id] for m in members if m.text and m.id in folders]
    if not readable:
        raise InputError("authors cannot be taken from folders: no document is a file")
    top = PurePath(os.path.commonpath(readable))
    folders = {name: folder for name, folder in folders.items() if folder.is_relative_to(top)}
    is_flat = set(readable) == {top}

    def with_author(member: Document) -> Document:
        below = folders[member.id].relative_to(top).parts if member.id in folders else ()
        name = top.name if is_flat and member.id in folders else below[0] if below else None
        if name is None or authors(member.meta):
            return member
        return replace(member, meta={**member.meta, "author": name})

    return list(map(with_author, members))
