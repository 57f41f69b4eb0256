"""A file's bytes, within the limit."""

import io
import os
from pathlib import Path
from typing import IO

from copytrail import _native
from copytrail.errors import ReadError

MAX_FILE_BYTES = _native.MAX_TEXT_BYTES
TOO_LARGE = f"is over the limit of {MAX_FILE_BYTES // 10**6} MB; split it"


def read_limited(name: str, stream: IO[bytes]) -> bytes:
    size = os.fstat(stream.fileno()).st_size if type(stream) is io.BufferedReader else 0
    if size <= MAX_FILE_BYTES:
        data = stream.read() if size else stream.read(MAX_FILE_BYTES + 1)
        if len(data) <= MAX_FILE_BYTES:
            return data
    raise ReadError(name, TOO_LARGE)


def file_bytes(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            return read_limited(str(file), stream)
    except OSError as error:
        raise ReadError(str(file), cause_of(error)) from error


def cause_of(error: OSError) -> str:
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return "does not exist"
    if isinstance(error, IsADirectoryError):
        return "is a folder, where one file is expected"
    return f"cannot be read: {(error.strerror or str(error)).lower()}"


def is_archive(folder: Path) -> bool:
    """Also one that has lost its manifest."""
    marks = _native.MANIFEST, _native.LOCK
    return any(os.path.isfile(folder / mark) for mark in marks)  # noqa: PTH113 (it must not raise)
