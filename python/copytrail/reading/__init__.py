"""From paths to documents."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from copytrail import _native
from copytrail.document import Document, Input, Inputs, PathLike, each_input
from copytrail.errors import ReadError
from copytrail.reading.files import resolved
from copytrail.reading.formats import Extracted, UnreadableError
from copytrail.reading.formats.plain import decode
from copytrail.reading.unpack import Item, Unparsed, unpack_file, unpack_standard_input
from copytrail.reading.walk import walk
from copytrail.report import Failure
from copytrail.threads import ordered_map

STANDARD_INPUT = "-"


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


def read(path: PathLike) -> Document:
    """Reads one document. Its id is its file's resolved absolute path. Raises `ReadError`."""
    items = (
        unpack_standard_input() if path == STANDARD_INPUT else unpack_file(resolved(path), False)
    )
    found = list(islice(items, 2))
    if len(found) != 1:
        amount = "several documents" if found else "no document"
        raise ReadError(os.fspath(path), f"holds {amount}, where one is expected")
    parsed = _parse(found[0])
    if isinstance(parsed, Failure):
        raise ReadError(parsed.document, parsed.error)
    return parsed


def as_document(given: Input) -> Document:
    return _with_words(given) if isinstance(given, Document) else read(given)


def read_many(inputs: Inputs) -> Iterator[Document | Failure]:
    """Reads files, folders, ZIPs and JSON Lines in a fixed order, parsing on all cores.

    A document that can't be read gives a `Failure`. `"-"` is standard input.
    """
    return parse_all(unpack_all(inputs))


def parse_all(items: Iterable[Item]) -> Iterator[Document | Failure]:
    return ordered_map(_parse, items, _is_quick)


def read_changed(
    items: Iterable[Item], is_known: Callable[[str, str], bool]
) -> Iterator[Document | Failure | Unchanged]:
    """Like `parse_all`, but leaves unparsed the files whose id and bytes the caller knows."""

    def mark(item: Item) -> Item | Unchanged:
        if isinstance(item, Unparsed) and is_known(item.id, item.file_digest):
            return Unchanged(item.id)
        return item

    def parse(item: Item | Unchanged) -> Document | Failure | Unchanged:
        return item if isinstance(item, Unchanged) else _parse(item)

    return ordered_map(parse, map(mark, items), _is_quick)


def list_inputs(inputs: Inputs) -> Iterator[Listed]:
    """Walks the folders, and opens no file."""
    seen: set[Path] = set()
    for given in each_input(inputs):
        if isinstance(given, Document):
            yield given
        elif given == STANDARD_INPUT:
            yield from unpack_standard_input()
        else:
            named = resolved(given)
            for found in walk(named, seen):
                yield File(found, found != named) if isinstance(found, Path) else found


def unpack(listed: Listed) -> Iterable[Item]:
    return unpack_file(listed.path, listed.walked) if isinstance(listed, File) else [listed]


def unpack_all(inputs: Inputs) -> Iterator[Item]:
    return chain.from_iterable(map(unpack, list_inputs(inputs)))


def _is_quick(item: object) -> bool:
    return not isinstance(item, Unparsed) or item.kind == "text"


def _parse(item: Item) -> Document | Failure:
    if isinstance(item, Failure):
        return item
    try:
        return _with_words(item if isinstance(item, Document) else _extract(item))
    except UnreadableError as error:
        return Failure(item.id, str(error))
    except ReadError as error:
        return Failure(error.document, error.cause)


def _extract(file: Unparsed) -> Document:
    if file.kind == "text":
        found = Extracted(decode(file.data))
    else:
        from copytrail.reading.workers import extract

        found = extract(file.kind, file.data)
    if file.kind != "text" and not _native.has_words(found.text):
        raise UnreadableError(" ".join(["has no text; it may hold only images.", *found.notes]))
    return Document(
        found.text,
        file.id,
        path=file.path,
        file_digest=file.file_digest,
        pages=tuple(found.pages),
        hidden=tuple((start, end) for start, end in found.hidden),
        notes=tuple(found.notes),
    )


def _with_words(document: Document) -> Document:
    if not _native.has_words(document.text):
        raise ReadError(document.id, "has no words" if document.text else "is empty")
    return document
