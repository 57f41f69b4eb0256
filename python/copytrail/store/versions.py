"""How a header is stored, and the tags by which it is found again."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from copytrail import _native
from copytrail.courses.names import submission
from copytrail.errors import InputError
from copytrail.model.details import flattened, unflattened
from copytrail.model.document import Document, digest_of
from copytrail.model.header import Header, details_of

CURRENT_TAG = b"current"
EARLIER_TAG = b"earlier"


def id_tag(document_id: str) -> bytes:
    return b"i" + bytes.fromhex(digest_of(document_id.encode(errors="surrogatepass")))


def text_tag(digest: str) -> bytes:
    return b"t" + bytes.fromhex(digest)


def export_tag(export: str) -> bytes:
    """For the files of one course export, by the folder or ZIP that holds them."""
    return b"e" + id_tag(export)[1:]


def shard_of(document_id: str, shards: int) -> int:
    return int.from_bytes(id_tag(document_id)[-8:]) % shards if shards > 1 else 0


def encoded(header: Header) -> bytes:
    fields: dict[str, Any] = {"id": header.id, "version": header.version}
    if header.earlier:
        fields["earlier"] = True
    fields |= {"characters": header.characters, "digest": header.digest, "meta": header.meta}
    fields |= flattened(details_of(header))
    if header.origin.path == header.id:
        fields["path"] = ""
    return json.dumps(fields, separators=(",", ":")).encode()


def decoded(data: bytes) -> Header:
    fields = json.loads(data)
    if fields.get("path") == "":
        fields["path"] = fields["id"]
    about = fields["id"], fields["version"], fields.get("earlier", False), fields["characters"]
    return Header(*about, fields["digest"], fields["meta"], **unflattened(fields, is_ours=True))


def rank_of(header: Header) -> int:
    """Breaks ties by what a document is, and never by where it is stored."""
    return int.from_bytes(id_tag(header.id)[1:9]) ^ int.from_bytes(text_tag(header.digest)[1:9])


def new_document(header: Header, text: str, sketches: bytes) -> _native.NewDocument:
    tags = [
        id_tag(header.id),
        text_tag(header.digest),
        EARLIER_TAG if header.earlier else CURRENT_TAG,
    ]
    if handed_in := submission(header.id):
        tags.append(export_tag(handed_in.export))
    return _native.NewDocument(
        text=text, header=encoded(header), tags=tags, rank=rank_of(header), sketches=sketches
    )


def storable(meta: Mapping[str, Any], document_id: str) -> dict[str, Any]:
    """Metadata as it will come back from the store."""

    def dates_as_text(value: Any) -> str:
        if not hasattr(value, "isoformat"):
            raise TypeError(f"a {type(value).__name__} is not a JSON value")
        return str(value.isoformat())

    try:
        return dict(json.loads(json.dumps(meta, default=dates_as_text, allow_nan=False)))
    except (TypeError, ValueError) as error:
        raise InputError(f"{document_id}: its metadata cannot be stored: {error}") from error


@dataclass(frozen=True, slots=True)
class Version:
    """A header, with the way to its text."""

    header: Header
    stored: _native.Stored

    def document(self) -> Document:
        return self.header.document(self.stored.text())


def in_order(found: Iterable[_native.Stored]) -> list[Version]:
    versions = (Version(decoded(stored.header), stored) for stored in found)
    return sorted(versions, key=lambda version: (version.header.id, version.header.version))


def count_texts(snapshots: Iterable[_native.Snapshot]) -> int:
    return sum(snapshot.count(tag) for snapshot in snapshots for tag in (CURRENT_TAG, EARLIER_TAG))
