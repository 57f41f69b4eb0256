"""Paths and their bytes."""

import os
from pathlib import Path

from copytrail import _native
from copytrail.document import PathLike
from copytrail.errors import InputError, ReadError

MAX_FILE_BYTES = _native.MAX_TEXT_BYTES


def resolved(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected a path or a Document, not {type(path).__name__}")
    name = os.fspath(path)
    if not name or "\0" in name or ("\n" in name and not os.path.lexists(name)):
        raise InputError(f"{name[:40]!r} is not a path; pass text as Document(text)")
    real = os.path.realpath(name)
    # A pipe such as /dev/stdin resolves to a name that can't be opened.
    is_pipe = not os.path.lexists(real) and os.path.lexists(name) and os.access(name, os.F_OK)
    return Path(name).absolute() if is_pipe else Path(real)


def read_bytes(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            size = os.fstat(stream.fileno()).st_size
            data = b"" if size > MAX_FILE_BYTES else stream.read((size or MAX_FILE_BYTES) + 1)
    except OSError as error:
        raise ReadError(str(file), cause_of(error)) from error
    if max(size, len(data)) > MAX_FILE_BYTES:
        raise ReadError(str(file), f"is over the limit of {MAX_FILE_BYTES // 10**6} MB; split it")
    return data


def cause_of(error: OSError) -> str:
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return "does not exist"
    if isinstance(error, IsADirectoryError):
        return "is a folder, where one file is expected"
    return f"cannot be read: {(error.strerror or str(error)).lower()}"
