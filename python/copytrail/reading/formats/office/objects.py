"""Files that were inserted into an office document as objects."""

import io
import struct

import olefile

from copytrail.reading.formats import COMPOUND_FILE
from copytrail.reading.formats.composer import Composer
from copytrail.reading.formats.extensions import READABLE, UNREADABLE_WORK, extension

_WHAT = "an embedded document"


def read(data: bytes, name: str, composer: Composer) -> bool:
    """False for a formula, a spreadsheet or the like, which leaves its picture to be read."""
    if not data.startswith(COMPOUND_FILE):
        return _embed(data, name, composer)
    try:
        file = olefile.OleFileIO(io.BytesIO(data))
    except OSError:
        composer.lost(f"{_WHAT}, which is damaged")
        return False
    if file.exists("WordDocument"):
        return _embed(data, "object.doc", composer)
    return read_stored(file, [], composer)


def read_stored(file: olefile.OleFileIO, folder: list[str], composer: Composer) -> bool:
    for stream in ("Package", "package_stream", "CONTENTS", "\x01Ole10Native"):
        if file.exists([*folder, stream]):
            data = file.openstream([*folder, stream]).read()
            if data.startswith(b"%PDF-"):
                return _embed(data, "object.pdf", composer)
            if data.startswith(b"PK\x03\x04"):
                is_text = b"word/" in data or b"ppt/" in data or b"opendocument.text" in data[:100]
                return is_text and _embed(data, "object.docx", composer)
            if stream.endswith("Native"):
                return _embed(*_wrapped_file(data), composer)
    return False


def _embed(data: bytes, name: str, composer: Composer) -> bool:
    is_document = bool(data and extension(name)) and extension(name) in READABLE | UNREADABLE_WORK
    if is_document:
        composer.embed(data, name, _WHAT)
    return is_document


def _wrapped_file(native: bytes) -> tuple[bytes, str]:
    """After a label and a path come two paths' worth of lengths, and then the file itself."""
    try:
        _, path, rest = native[6:].split(b"\0", 2)
        start = 8 + struct.unpack_from("<I", rest, 4)[0]
        (size,) = struct.unpack_from("<I", rest, start)
    except (ValueError, struct.error):
        return b"", ""
    return rest[start + 4 : start + 4 + size], path.decode("latin-1")
