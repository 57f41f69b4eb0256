"""JSON Lines: a document on each line, with `text`, and maybe `id` and metadata."""

import io
import json
import math
import zlib
from dataclasses import replace
from typing import IO, Any

from copytrail.errors import ReadError
from copytrail.model.details import flattened, unflattened
from copytrail.model.document import Document, ExportedAs
from copytrail.model.header import Header, details_of
from copytrail.model.report import Failure
from copytrail.reading.bulk.records import DEFAULT_FIELDS, Fields, Records, document_of
from copytrail.system.files import MAX_FILE_BYTES
from copytrail.system.saving import SIGNATURES

# JSON can spell the longest text in three times its bytes.
_LONGEST_LINE = 4 * MAX_FILE_BYTES


def looks_like_record(line: bytes, fields: Fields = DEFAULT_FIELDS) -> bool:
    try:
        return line.lstrip(b"\xef\xbb\xbf ").startswith(b"{") and fields.text in json.loads(line)
    except (ValueError, RecursionError):
        return False


def has_records_shape(data: bytes) -> bool:
    """Whether its first two lines are objects, whatever their fields are."""
    lines = io.BytesIO(data.removeprefix(b"\xef\xbb\xbf"))
    try:
        return all(isinstance(json.loads(lines.readline()), dict) for _ in range(2))
    except (ValueError, RecursionError):
        return False


def looks_like_export(data: bytes) -> bool:
    line = io.BytesIO(data).readline() if data.startswith(b'{"id": ') else b""
    return SIGNATURES["export"] in line and looks_like_record(line)


def read_records(
    name: str, stream: IO[bytes], holder: str, fields: Fields, first: bytes = b""
) -> Records:
    """`first` has already been taken from the stream."""
    number = records = 0
    try:
        while line := first or stream.readline(_LONGEST_LINE + 1):
            number, first = number + 1, b""
            if number == 1 and line.startswith((b"\xff\xfe", b"\xfe\xff")):
                raise ReadError(name, "is in UTF-16; JSON Lines must be saved as UTF-8")
            if len(line) > _LONGEST_LINE:
                raise ReadError(name, f"line {number} is over {_LONGEST_LINE // 10**6} MB long")
            if line.strip():
                records += 1
                yield f"line {number}", _record(f"{name}, line {number}", line, holder, fields)
    except (OSError, EOFError, zlib.error) as error:
        raise ReadError(name, f"is damaged or cut short after line {number} ({error})") from error
    if not records:
        raise ReadError(name, "is empty")


def _finite(number: str) -> float | None:
    return float(number) if math.isfinite(float(number)) else None


def _record(where: str, line: bytes, holder: str, fields: Fields) -> Document | Failure:
    try:
        record: Any = json.loads(line, parse_constant=lambda _: None, parse_float=_finite)
    except UnicodeDecodeError:
        return Failure(where, "is not UTF-8, as JSON Lines must be")
    except (ValueError, RecursionError) as error:
        return Failure(where, f"is not JSON: {error}")
    if not isinstance(record, dict):
        return Failure(where, f'has no "{fields.text}" string')
    stored = record.pop("copytrail", None)
    if fields.id_field and fields.id not in record and stored is None:
        return Failure(where, f'has no "{fields.id}"')
    document = document_of(where, record, fields if stored is None else DEFAULT_FIELDS, holder)
    if stored is None or isinstance(document, Failure):
        return document
    try:
        exported_as = ExportedAs(max(1, int(stored["version"])), bool(stored["earlier"]))
        return replace(document, exported_as=exported_as, **unflattened(stored))
    except (AttributeError, KeyError, TypeError, ValueError):
        return Failure(where, 'has a "copytrail" field that `copytrail export` did not write')


def export_line(header: Header, text: str) -> str:
    stored: dict[str, Any] = {"version": header.version, "earlier": header.earlier}
    stored |= {"path": None, "file_digest": None, "pages": [], "hidden": [], "notes": []}
    stored |= flattened(details_of(header))
    return (
        json.dumps({"id": header.id, "text": text, "meta": header.meta, "copytrail": stored}) + "\n"
    )
