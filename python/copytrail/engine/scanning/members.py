"""The documents of a scan, and their authors."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import PurePath

from copytrail.engine.indexing import GivenIds
from copytrail.engine.settings import Settings
from copytrail.errors import InputError
from copytrail.model.document import Document, Inputs
from copytrail.model.meta import authors
from copytrail.model.report import Failure
from copytrail.reading import parse_all, unpack_all
from copytrail.system.notices import notify_unread


def read_members(
    inputs: Inputs, settings: Settings, author_from: str | None, progress: Callable[[str], None]
) -> tuple[list[Document], list[Failure]]:
    """The readable documents by id, and the others."""
    if author_from not in (None, "folder"):
        raise InputError(f"authors can be taken from 'folder', not {author_from!r}")
    read, failed, given, unnamed = [], [], GivenIds(), Counter[str]()
    for item in parse_all(unpack_all(inputs), settings.ocr):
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
    members = sorted(_with_distinct_ids(read), key=lambda member: member.id)
    members = list(map(settings.with_metadata, members))
    settings.metadata.warn_unused()
    if author_from:
        members = _with_folder_authors(members)
    names = [authors(member.meta) for member in members]
    # With folders, a stray file beside the one that holds everyone must not hide the mistake.
    deciding = list(filter(None, names)) if author_from else names
    if len(deciding) > 1 and (shared := frozenset.intersection(*deciding)):
        raise InputError(
            f"every document has the author {min(shared)!r}, or none; "
            "put each author's work in a folder of its own, or leave the authors out"
        )
    return members, failed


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
    if not folders:
        raise InputError("authors cannot be taken from folders: no document is a file")
    top = PurePath(os.path.commonpath(list(folders.values())))
    is_flat = set(folders.values()) == {top}

    def with_author(member: Document) -> Document:
        below = folders[member.id].relative_to(top).parts if member.id in folders else ()
        name = top.name if is_flat and member.id in folders else below[0] if below else None
        if name is None or authors(member.meta):
            return member
        return replace(member, meta={**member.meta, "author": name})

    return list(map(with_author, members))
