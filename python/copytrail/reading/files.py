"""Paths and their bytes."""

import io
import os
from pathlib import Path
from typing import IO

from copytrail import _native
from copytrail.document import PathLike
from copytrail.errors import InputError, ReadError
from copytrail.reading.formats import UnreadableError
from copytrail.reading.formats.plain import decode

MAX_FILE_BYTES = _native.MAX_TEXT_BYTES
TOO_LARGE = f"is over the limit of {MAX_FILE_BYTES // 10**6} MB; split it"


def resolved(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected a path or a Document, not {type(path).__name__}")
    name = os.fspath(path)
    is_prose = "\n" in name or (os.sep not in name and name.count(" ") > 15)
    if not name or "\0" in name or (is_prose and not os.path.lexists(name)):
        raise InputError(f"{name[:40]!r} is not a path; pass text as Document(text)")
    real = os.path.realpath(name)
    # A pipe such as /dev/stdin resolves to a name that can't be opened.
    is_pipe = not os.path.lexists(real) and os.path.lexists(name) and os.access(name, os.F_OK)
    return Path(name).absolute() if is_pipe else Path(real)


def read_limited(name: str, stream: IO[bytes]) -> bytes:
    size = os.fstat(stream.fileno()).st_size if isinstance(stream, io.BufferedReader) else 0
    if size <= MAX_FILE_BYTES:
        data = stream.read() if size else stream.read(MAX_FILE_BYTES + 1)
        if len(data) <= MAX_FILE_BYTES:
            return data
    raise ReadError(name, TOO_LARGE)


def read_bytes(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            return read_limited(str(file), stream)
    except OSError as error:
        raise ReadError(str(file), cause_of(error)) from error


def read_text(file: Path) -> str:
    """For a table or a listing, which is never a document."""
    try:
        return decode(read_bytes(file))
    except UnreadableError as error:
        raise ReadError(str(file), str(error)) from error


def cause_of(error: OSError) -> str:
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return "does not exist"
    if isinstance(error, IsADirectoryError):
        return "is a folder, where one file is expected"
    return f"cannot be read: {(error.strerror or str(error)).lower()}"
