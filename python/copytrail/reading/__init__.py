"""From paths to documents."""

import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from copytrail import _native
from copytrail.errors import InputError, ReadError
from copytrail.model.details import STANDARD_INPUT
from copytrail.model.document import Document, Input, Inputs, PathLike, each_input, is_rows
from copytrail.model.notice import Notice
from copytrail.model.report import Failure
from copytrail.reading.bulk.frames import documents_in
from copytrail.reading.bulk.json_lines import looks_like_record
from copytrail.reading.bulk.records import DEFAULT_FIELDS, Fields
from copytrail.reading.bulk.tables import looks_like_table
from copytrail.reading.formats import Extracted, NoDocumentError, UnreadableError, reader_version
from copytrail.reading.formats.plain import decode
from copytrail.reading.ocr_options import Languages, Ocr, OcrMode
from copytrail.reading.unpack import (
    Item,
    Unparsed,
    unpack_file,
    unpack_standard_input,
    unpack_stream,
)
from copytrail.reading.walk import walk
from copytrail.system.notices import send
from copytrail.system.paths import resolved
from copytrail.system.threads import ordered_map

T = TypeVar("T")

_JSON_LIST = re.compile(rb'\s*\[\s*\{\s*"')
_READ_AS_TEXT = Notice(
    "read-as-text",
    "It starts like records, but is not named .jsonl or .csv and was read as one text.",
)


@dataclass(frozen=True, slots=True)
class Unchanged:
    """A file that was not parsed, because the caller already has it."""

    id: str


@dataclass(frozen=True, slots=True)
class File:
    path: Path
    walked: bool
    """It was found in a folder, and not named by the user."""


Listed = File | Item


def read(path: PathLike, *, ocr: OcrMode = "auto", ocr_language: Languages = ()) -> Document:
    """Reads one document. Its id is its file's resolved absolute path. Raises `ReadError`."""
    return as_document(path, Ocr.of(ocr, ocr_language))


def read_bytes(
    data: bytes, name: str, *, ocr: OcrMode = "auto", ocr_language: Languages = ()
) -> Document:
    """Reads the one document in a file's bytes. `name` is its id, and its extension is a hint."""
    if not isinstance(data, bytes | bytearray | memoryview):
        raise InputError(f"expected bytes, not {type(data).__name__}; pass text as Document(text)")
    return _only_document(
        os.fspath(name), unpack_stream(os.fspath(name), io.BytesIO(data)), Ocr.of(ocr, ocr_language)
    )


def _only_document(name: str, items: Iterator[Item], ocr: Ocr) -> Document:
    found = list(islice(items, 2))
    if len(found) != 1:
        amount = "several documents" if found else "no document"
        raise ReadError(name, f"holds {amount}, where one is expected")
    parsed = _parse(found[0], ocr)
    if isinstance(parsed, Notice):
        raise ReadError(name, parsed.message)
    if isinstance(parsed, Failure):
        raise ReadError(parsed.document, parsed.error)
    return parsed


def as_document(given: Input, ocr: Ocr = Ocr(), fields: Fields = DEFAULT_FIELDS) -> Document:  # noqa: B008
    if isinstance(given, Document):
        return _with_words(given)
    if not isinstance(given, str | os.PathLike):
        return _only_document("the input", unpack_all(given, fields), ocr)
    if given == STANDARD_INPUT:
        items = unpack_standard_input(fields)
    else:
        items = unpack_file(resolved(given), False, fields)
    return _only_document(os.fspath(given), items, ocr)


def original_of(document_id: str) -> bytes | None:
    """The bytes of a file or a ZIP's member, if they can be read again."""
    if not Path(document_id).is_absolute():
        return None
    found = next(unpack_file(Path(document_id), False, DEFAULT_FIELDS), None)
    return found.data if isinstance(found, Unparsed) else None


def read_many(
    inputs: Inputs,
    *,
    ocr: OcrMode = "auto",
    ocr_language: Languages = (),
    text_field: str | None = None,
    id_field: str | None = None,
) -> Iterator[Document | Failure]:
    """Reads files, folders, containers and tables in a fixed order, parsing on all cores.

    A document that can't be read gives a `Failure`. `"-"` is standard input.
    """
    return parse_all(unpack_all(inputs, Fields(text_field, id_field)), Ocr.of(ocr, ocr_language))


def parse_all(items: Iterable[Item], ocr: Ocr) -> Iterator[Document | Failure]:
    return _without_notices(ordered_map(partial(_parse, ocr=ocr), items, _is_quick))


def read_changed(
    items: Iterable[Item], ocr: Ocr, is_known: Callable[[Unparsed], bool]
) -> Iterator[Document | Failure | Unchanged]:
    """Like `parse_all`, but leaves unparsed the files that the caller knows."""

    def mark(item: Item) -> Item | Unchanged:
        return Unchanged(item.id) if isinstance(item, Unparsed) and is_known(item) else item

    def parse(item: Item | Unchanged) -> Document | Failure | Notice | Unchanged:
        return item if isinstance(item, Unchanged) else _parse(item, ocr)

    return _without_notices(ordered_map(parse, map(mark, items), _is_quick))


def _without_notices(items: Iterable[T | Notice]) -> Iterator[T]:
    for item in items:
        if isinstance(item, Notice):
            send(item)
        else:
            yield item


def list_inputs(inputs: Inputs, fields: Fields) -> Iterator[Listed]:
    """Walks the folders, and reads no document."""
    seen: set[Path] = set()
    for given in each_input(inputs):
        if isinstance(given, Document):
            yield given
        elif is_rows(given):
            yield from documents_in(given, fields, is_alone=given is inputs)
        elif not isinstance(given, str | os.PathLike):
            raise InputError(f"expected a path, a Document or a table, not {type(given).__name__}")
        elif given == STANDARD_INPUT:
            yield from unpack_standard_input(fields)
        else:
            named = resolved(given)
            for found in walk(named, seen):
                yield File(found, found != named) if isinstance(found, Path) else found


def unpack(listed: Listed, fields: Fields) -> Iterable[Item]:
    return unpack_file(listed.path, listed.walked, fields) if isinstance(listed, File) else [listed]


def unpack_all(inputs: Inputs, fields: Fields) -> Iterator[Item]:
    return chain.from_iterable(unpack(listed, fields) for listed in list_inputs(inputs, fields))


def _is_quick(item: object) -> bool:
    return not isinstance(item, Unparsed) or item.kind == "text"


def _parse(item: Item, ocr: Ocr) -> Document | Failure | Notice:
    if isinstance(item, Failure):
        return item
    try:
        return _with_words(item if isinstance(item, Document) else _extract(item, ocr))
    except UnreadableError as error:
        if isinstance(error, NoDocumentError) and isinstance(item, Unparsed) and not item.is_named:
            return Notice("left-out", f"left out, since it {error}", item.id)
        return Failure(item.id, str(error))
    except ReadError as error:
        return Failure(error.document, error.cause)


def _extract(file: Unparsed, ocr: Ocr) -> Document:
    if file.kind == "text":
        line = io.BytesIO(file.data).readline()
        is_odd = looks_like_record(line) or looks_like_table(line, DEFAULT_FIELDS)
        is_odd |= bool(_JSON_LIST.match(file.data))
        found = Extracted(decode(file.data), notices=(_READ_AS_TEXT,) if is_odd else ())
    else:
        from copytrail.reading import parser_pool

        found = parser_pool.extract(file.kind, file.data, ocr)
        if not _native.has_words(found.text):
            notes = (notice.message for notice in found.notices)
            raise UnreadableError(
                " ".join(["has no text that shows: it is blank or garbled.", *notes])
            )
    origin = replace(file.origin, reader=reader_version(file.kind))
    if any(notice.code in ("ocr", "needs-ocr") for notice in found.notices):
        origin = replace(origin, ocr_languages=ocr.label or None)
    return Document(
        found.text,
        file.id,
        {**found.meta, **file.meta},
        origin=origin,
        layout=found.layout,
        notices=found.notices,
        boxes=found.boxes,
    )


def _with_words(document: Document) -> Document:
    if not _native.has_words(document.text):
        raise ReadError(document.id, "has no words" if document.text else "is empty")
    return document
