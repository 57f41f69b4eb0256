"""Writes a file whole or not at all, compressed if its name ends in `.gz`."""

import gzip
import os
from collections.abc import Iterable
from contextlib import nullcontext

from copytrail.document import PathLike
from copytrail.errors import InputError
from copytrail.reading.files import resolved


def require_writable(path: PathLike) -> None:
    """Fails before long work, where `save_text` would fail after it."""
    file = resolved(path)
    if file.is_dir():
        raise InputError(f"{file} is a folder; name a file to write")
    if not file.parent.is_dir():
        raise InputError(f"{file} cannot be written: its folder does not exist")


def save_text(path: PathLike, parts: Iterable[str]) -> None:
    require_writable(path)
    file = resolved(path)
    # A pipe or a device can't be replaced.
    direct = file.exists() and not file.is_file()
    partial = file if direct else file.with_name(f".copytrail-{os.urandom(6).hex()}.partial")
    try:
        with partial.open("wb") as raw:
            is_gzip = file.suffix.lower() == ".gz"
            with gzip.GzipFile("", "wb", 6, raw, 0) if is_gzip else nullcontext(raw) as stream:
                stream.writelines(part.encode(errors="backslashreplace") for part in parts)
            if not direct:
                raw.flush()
                os.fsync(raw.fileno())
        if not direct:
            partial.replace(file)
    except OSError as error:
        raise InputError(f"{file} cannot be written: {error.strerror}") from error
    finally:
        if not direct:
            partial.unlink(missing_ok=True)
