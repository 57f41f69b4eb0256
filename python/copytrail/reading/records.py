"""JSON Lines: a document on each line, with `text`, and maybe `id` and metadata."""

import io
import json
import math
import zlib
from collections.abc import Iterator
from typing import IO, Any

from copytrail.errors import InputError, ReadError
from copytrail.model.details import Origin, flattened, unflattened
from copytrail.model.document import Document, ExportedAs
from copytrail.model.header import Header, details_of
from copytrail.model.report import Failure
from copytrail.system.files import MAX_FILE_BYTES
from copytrail.system.saving import SIGNATURES

# JSON can spell the longest text in three times its bytes.
_LONGEST_LINE = 4 * MAX_FILE_BYTES


def looks_like_record(line: bytes) -> bool:
    try:
        return line.lstrip(b"\xef\xbb\xbf ").startswith(b"{") and "text" in json.loads(line)
    except (ValueError, RecursionError):
        return False


def looks_like_export(data: bytes) -> bool:
    line = io.BytesIO(data).readline() if data.startswith(b'{"id": ') else b""
    return SIGNATURES["export"] in line and looks_like_record(line)


def read_records(
    name: str, stream: IO[bytes], holder: str, first: bytes = b""
) -> Iterator[tuple[int, Document | Failure]]:
    """Each with its line's number. `first` has already been taken from the stream."""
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
                yield number, _record(f"{name}, line {number}", line, holder)
    except (OSError, EOFError, zlib.error) as error:
        raise ReadError(name, f"is damaged or cut short after line {number} ({error})") from error
    if not records:
        raise ReadError(name, "is empty")


def _finite(number: str) -> float | None:
    return float(number) if math.isfinite(float(number)) else None


def _record(where: str, line: bytes, holder: str) -> Document | Failure:
    try:
        fields: Any = json.loads(line, parse_constant=lambda _: None, parse_float=_finite)
    except UnicodeDecodeError:
        return Failure(where, "is not UTF-8, as JSON Lines must be")
    except (ValueError, RecursionError) as error:
        return Failure(where, f"is not JSON: {error}")
    if not isinstance(fields, dict) or not isinstance(fields.get("text"), str):
        return Failure(where, 'has no "text" string')
    text, name = fields.pop("text"), fields.pop("id", None)
    if isinstance(name, bool) or not isinstance(name, str | int | None):
        return Failure(where, 'has an "id" that is neither a string nor a whole number')
    stored = fields.pop("copytrail", None)
    for key in ("meta", "metadata"):
        if isinstance(fields.get(key), dict):
            fields = fields.pop(key) | fields
            break
    try:
        name = "" if name is None else str(name)
        if stored is None:
            return Document(text, name, fields, origin=Origin(records=holder))
        exported_as = ExportedAs(max(1, int(stored["version"])), bool(stored["earlier"]))
        return Document(text, name, fields, exported_as=exported_as, **unflattened(stored))
    except (InputError, ReadError) as error:
        return Failure(where, str(error))
    except (AttributeError, KeyError, TypeError, ValueError):
        return Failure(where, 'has a "copytrail" field that `copytrail export` did not write')


def export_line(header: Header, text: str) -> str:
    stored: dict[str, Any] = {"version": header.version, "earlier": header.earlier}
    stored |= {"path": None, "file_digest": None, "pages": [], "hidden": [], "notes": []}
    stored |= flattened(details_of(header))
    return (
        json.dumps({"id": header.id, "text": text, "meta": header.meta, "copytrail": stored}) + "\n"
    )
