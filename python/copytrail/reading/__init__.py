"""From paths to documents."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from copytrail import _native
from copytrail.document import Document, Input, Inputs, PathLike, digest_of, each_input
from copytrail.errors import ReadError, SkippedFileWarning
from copytrail.reading.files import read_bytes, resolved
from copytrail.reading.plain import decode
from copytrail.reading.walk import walk
from copytrail.report import Failure


@dataclass(frozen=True, slots=True)
class Unchanged:
    """A file that was not parsed, because the caller already has it."""

    id: str


def read(path: PathLike) -> Document:
    """Reads one file. Its id is its resolved absolute path. Raises `ReadError`."""
    file = resolved(path)
    return _parse(file, read_bytes(file))


def as_document(given: Input) -> Document:
    return _with_words(given) if isinstance(given, Document) else read(given)


def read_many(inputs: Inputs) -> Iterator[Document | Failure]:
    """Reads files and folders in a fixed order. One that can't be read gives a `Failure`."""
    for item in read_changed(inputs, lambda _id, _file_digest: False):
        assert not isinstance(item, Unchanged)
        yield item


def read_changed(
    inputs: Inputs, is_known: Callable[[str, str], bool]
) -> Iterator[Document | Failure | Unchanged]:
    """Like `read_many`, but leaves unparsed the files whose id and bytes the caller knows."""
    seen: set[Path] = set()
    for given in each_input(inputs):
        for item in [given] if isinstance(given, Document) else walk(given, seen):
            try:
                if isinstance(item, Path):
                    data = read_bytes(item)
                    known = is_known(str(item), digest_of(data))
                    yield Unchanged(str(item)) if known else _parse(item, data)
                else:
                    yield item if isinstance(item, Failure) else _with_words(item)
            except ReadError as error:
                yield Failure(error.document, error.cause)


def warn_failed(failure: Failure) -> None:
    warnings.warn(SkippedFileWarning(failure.document, failure.error, True), stacklevel=2)


def _parse(file: Path, data: bytes) -> Document:
    text = decode(str(file), data)
    return _with_words(Document(text, str(file), path=str(file), file_digest=digest_of(data)))


def _with_words(document: Document) -> Document:
    if not _native.has_words(document.text):
        raise ReadError(document.id, "has no words" if document.text else "is empty")
    return document
