"""How a document is related to an archived text.

A visible match with oneself is a nuisance, and a cleared copy is a failure. So nothing is guessed:
these rules never look at the disk, and a move counts only where the user states it.
"""

from collections.abc import Iterable
from dataclasses import replace
from enum import Flag, auto

from copytrail.model.document import Document
from copytrail.model.header import Header
from copytrail.model.meta import authors
from copytrail.model.notice import Notice


class Relation(Flag):
    ANOTHERS = 0
    ITSELF = auto()
    EARLIER_VERSION = auto()
    """The same id with another text, which may be another person's."""
    SAME_AUTHOR = auto()


def relation(document: Document, header: Header) -> Relation:
    found = Relation.ANOTHERS
    if header.id == document.id and not document.is_unnamed:
        file_digest = document.origin.file_digest
        has_same_bytes = file_digest is not None and file_digest == header.origin.file_digest
        if has_same_bytes or header.digest == document.digest:
            return Relation.ITSELF
        found = Relation.EARLIER_VERSION
    if header.meta and authors(document.meta) & authors(header.meta):
        found |= Relation.SAME_AUTHOR
    return found


def with_known_metadata(document: Document, namesakes: Iterable[Header]) -> Document:
    """An archive may know an author that the file itself does not name."""
    for header in namesakes:
        if header.meta and relation(document, header) is Relation.ITSELF:
            document = replace(document, meta={**header.meta, **document.meta})
    return document


def identical_text(document_id: str, other_id: str) -> Notice:
    return Notice(
        "identical-text",
        f"has the same text as {other_id} in the archive, and counts as its copy. "
        "If it is that file, moved, say so with `copytrail index --moved OLD NEW`.",
        document_id,
    )
