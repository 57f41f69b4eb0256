"""What an archive records about each version of a document, and how it is found again."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

from copytrail import _native
from copytrail.document import Document, digest_of
from copytrail.errors import InputError
from copytrail.metadata import are_strangers
from copytrail.report import Result

CURRENT_TAG = b"current"
EARLIER_TAG = b"earlier"
MOVED_TAG = b"moved"


def id_tag(document_id: str) -> bytes:
    return b"i" + bytes.fromhex(digest_of(document_id.encode(errors="surrogatepass")))


def text_tag(digest: str) -> bytes:
    return b"t" + bytes.fromhex(digest)


@dataclass(frozen=True, slots=True)
class Entry(Result):
    """One version of an archived document, without its text."""

    id: str
    version: int
    """Counts from 1 the texts that a file has had."""
    earlier: bool
    """The file has since been indexed with another text."""
    characters: int
    digest: str
    meta: Mapping[str, Any] = field(hash=False)
    path: str | None = None
    file_digest: str | None = None
    pages: tuple[int, ...] = ()
    hidden: tuple[tuple[int, int], ...] = ()
    notes: tuple[str, ...] = ()
    origin: str | None = None
    """The id that it had in another shard, until that copy has been deleted."""

    @classmethod
    def of(cls, document: Document, version: int) -> "Entry":
        return cls(
            id=document.id,
            version=version,
            earlier=False,
            characters=len(document.text),
            digest=document.digest,
            meta=_as_json(document),
            path=document.path,
            file_digest=document.file_digest,
            pages=document.pages,
            hidden=document.hidden,
            notes=document.notes,
        )

    def document(self, text: str) -> Document:
        return Document(
            text,
            self.id,
            self.meta,
            path=self.path,
            file_digest=self.file_digest,
            pages=self.pages,
            hidden=self.hidden,
            notes=self.notes,
        )

    def row(self, text: str) -> "_native._Row":
        """The form that the native writer takes."""
        tags = [
            id_tag(self.id),
            text_tag(self.digest),
            EARLIER_TAG if self.earlier else CURRENT_TAG,
        ]
        tags += [MOVED_TAG] * bool(self.origin)
        rank = int.from_bytes(tags[0][1:9]) ^ int.from_bytes(tags[1][1:9])
        header = {name: value for name, value in self.to_dict().items() if value or name == "meta"}
        if self.path == self.id:
            header["path"] = ""
        return text, json.dumps(header, separators=(",", ":")).encode(), tags, rank


def _as_json(document: Document) -> dict[str, Any]:
    def dates_as_text(value: Any) -> str:
        if not hasattr(value, "isoformat"):
            raise TypeError(f"a {type(value).__name__} is not a JSON value")
        return str(value.isoformat())

    if not document.meta:
        return {}
    try:
        meta: dict[str, Any] = json.loads(
            json.dumps(document.meta, default=dates_as_text, allow_nan=False)
        )
    except (TypeError, ValueError) as error:
        raise InputError(f"{document.id}: its metadata cannot be stored: {error}") from error
    return meta


@dataclass(frozen=True, slots=True)
class Archived:
    """An entry, with the way to its text."""

    entry: Entry
    stored: _native.Stored

    @classmethod
    def of(cls, stored: _native.Stored) -> "Archived":
        header = json.loads(stored.header)
        if header.get("path") == "":
            header["path"] = header["id"]
        for name in header.keys() & {"pages", "hidden", "notes"}:
            header[name] = tuple(tuple(x) if isinstance(x, list) else x for x in header[name])
        return cls(Entry(**{"earlier": False, **header}), stored)

    def document(self) -> Document:
        return self.entry.document(self.stored.text())


def find(snapshot: _native.Snapshot, tag: bytes) -> list[Archived]:
    found = map(Archived.of, snapshot.find(tag))
    return sorted(found, key=lambda item: (item.entry.id, item.entry.version))


def is_gone(entry: Entry) -> bool:
    """Whether it came from a file that surely no longer exists."""
    if entry.path is None:
        return False
    try:
        os.lstat(entry.path)
    except (OSError, ValueError) as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def moved_from(document: Document, gone: Iterable[Entry]) -> Entry | None:
    """Which of the vanished files with a document's text it used to be.

    It can be only one of them, or two students' identical files would clear each other by moving.
    Nor can it be another known author's.
    """

    def shared_ending(entry: Entry) -> int:
        endings = [PurePath(name).parts[::-1] for name in (entry.id, document.id)]
        return len(os.path.commonprefix(endings))  # noqa: RUF071 (it compares parts here)

    if document.path is None:
        return None

    def could_be(entry: Entry) -> bool:
        # A ZIP can be moved or unpacked, but its members keep their names.
        is_renamed_member = entry.id != entry.path and not shared_ending(entry)
        return not (entry.earlier or is_renamed_member or are_strangers(document.meta, entry.meta))

    return max(
        sorted(filter(could_be, gone), key=lambda entry: entry.id), key=shared_ending, default=None
    )
