"""JSON Lines: a document on each line, with `text`, and maybe `id` and metadata."""

import json
import math
import zlib
from collections.abc import Iterator
from typing import IO, Any

from copytrail.document import Document
from copytrail.errors import InputError, ReadError
from copytrail.reading.files import MAX_FILE_BYTES
from copytrail.report import Failure

# JSON can spell the longest text in three times its bytes.
_LONGEST_LINE = 4 * MAX_FILE_BYTES


def looks_like_record(line: bytes) -> bool:
    try:
        return line.lstrip(b"\xef\xbb\xbf ").startswith(b"{") and "text" in json.loads(line)
    except (ValueError, RecursionError):
        return False


def read_records(name: str, stream: IO[bytes], first: bytes = b"") -> Iterator[Document | Failure]:
    """`first` is a line that has already been taken from the stream."""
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
                yield _record(f"{name}, line {number}", line)
    except (OSError, EOFError, zlib.error) as error:
        raise ReadError(name, f"is damaged or cut short after line {number} ({error})") from error
    if not records:
        raise ReadError(name, "is empty")


def _finite(number: str) -> float | None:
    return float(number) if math.isfinite(float(number)) else None


def _record(where: str, line: bytes) -> Document | Failure:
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
        return Document(text, "" if name is None else str(name), fields, **_stored_fields(stored))
    except (InputError, ReadError) as error:
        return Failure(where, str(error))
    except (AttributeError, KeyError, TypeError, ValueError):
        return Failure(where, 'has a "copytrail" field that `copytrail export` did not write')


def _stored_fields(stored: Any) -> dict[str, Any]:
    if stored is None:
        return {}
    return {
        "path": stored["path"] and str(stored["path"]),
        "file_digest": stored["file_digest"] and str(stored["file_digest"]),
        "pages": tuple(map(int, stored["pages"])),
        "hidden": tuple((int(start), int(end)) for start, end in stored["hidden"]),
        "notes": tuple(map(str, stored["notes"])),
        "exported_as": (max(1, int(stored["version"])), bool(stored["earlier"])),
    }


def record_of(document: Document, version: int, earlier: bool) -> dict[str, Any]:
    """What an export writes for a document."""
    kept = ("path", "file_digest", "pages", "hidden", "notes")
    stored = {"version": version, "earlier": earlier} | {n: getattr(document, n) for n in kept}
    return {"id": document.id, "text": document.text, "meta": document.meta, "copytrail": stored}
