"""How a document is related to an archived text.

A visible match with oneself is a nuisance, and a cleared copy is a failure. So nothing is guessed:
these rules never look at the disk, and a move counts only where the user states it.
"""

from collections.abc import Iterable
from dataclasses import replace
from enum import Flag, auto

from copytrail.model.details import STANDARD_INPUT
from copytrail.model.document import Document
from copytrail.model.header import Header
from copytrail.model.meta import have_other_authors, share_an_author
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
        has_same_text = header.digest == document.digest and not _is_anothers_record(
            document, header
        )
        if (has_same_bytes or has_same_text) and not have_other_authors(document.meta, header.meta):
            return Relation.ITSELF
        found = Relation.EARLIER_VERSION
    if share_an_author(document.meta, header.meta):
        found |= Relation.SAME_AUTHOR
    return found


def _is_anothers_record(document: Document, header: Header) -> bool:
    """A record's id is only its own file's word, and many files number theirs from 1."""
    ours, theirs = document.origin, header.origin
    if ours.records is None and theirs.records is None:
        return False
    files = {origin.records or origin.path for origin in (ours, theirs)} - {None, STANDARD_INPUT}
    is_same_file = ours.records == theirs.records != STANDARD_INPUT
    return not is_same_file and (len(files) > 1 or bool(ours.path or theirs.path))


def rests_on_a_number(document: Document, header: Header) -> bool:
    """Only a row's number says that this entry is the document, and every table has such rows."""
    files = {origin.records or origin.path for origin in (document.origin, header.origin)}
    is_unfiled = bool(files & {None, STANDARD_INPUT})
    return (
        document.id.isdecimal() and is_unfiled and not share_an_author(document.meta, header.meta)
    )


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
