"""Writes a file whole or not at all, compressed if its name ends in `.gz`."""

import gzip
import os
import shutil
import zlib
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import BinaryIO, Literal

from copytrail.errors import InputError
from copytrail.model.document import PathLike
from copytrail.model.report import PDF_MARK
from copytrail.system.paths import resolved

Kind = Literal["page", "export", "profile", "table", "PDF"]
SIGNATURES = {
    "page": b'<meta name="generator" content="copytrail',
    "export": b', "copytrail": {"version": ',
    "profile": b'"copytrail_profile"',
    "table": b"group,measure,stem,",
    "PDF": PDF_MARK,
}


def require_writable(path: PathLike, kind: Kind) -> None:
    """A slip in an option must not cost a document, so only a file of its kind is replaced."""
    file = resolved(path)
    if file.is_dir():
        raise InputError(f"{file} is a folder; name a file to write")
    if not file.parent.is_dir():
        raise InputError(f"{file} cannot be written: its folder does not exist")
    if file.is_file() and file.stat().st_size and not _is_ours(file, kind):
        raise InputError(f"{file} is not a copytrail {kind}, and was left as it is; name another")


def _is_ours(file: Path, kind: Kind) -> bool:
    try:
        with gzip.open(file) if file.suffix.lower() == ".gz" else file.open("rb") as stream:
            return SIGNATURES[kind] in (
                stream.readline() if kind == "export" else stream.read(4096)
            )
    except (OSError, EOFError, zlib.error):
        return False


def _successor(file: Path, partial: Path) -> BinaryIO:
    """Opens the file that will replace another, with its permissions from the first byte on."""
    if not file.exists():
        return partial.open("xb")
    stream = open(partial, "xb", opener=lambda path, flags: os.open(path, flags, 0o600))  # noqa: SIM115
    before = file.stat()
    if hasattr(os, "chown"):
        for owner, group in ((before.st_uid, -1), (-1, before.st_gid)):
            with suppress(OSError):  # only root can give a file away
                os.chown(partial, owner, group)
    with suppress(OSError):  # not every file system has modes
        shutil.copystat(file, partial)
        if partial.stat().st_gid != before.st_gid:
            # Our own group must not gain what the other had, and gets what everyone has.
            partial.chmod(before.st_mode & 0o707 | before.st_mode << 3 & 0o070)
    return stream


def save_text(path: PathLike, kind: Kind, parts: Iterable[str]) -> None:
    save_bytes(path, kind, (part.encode(errors="backslashreplace") for part in parts))


def save_bytes(path: PathLike, kind: Kind, parts: Iterable[bytes]) -> None:
    require_writable(path, kind)
    file = resolved(path)
    # A pipe or a device can't be replaced.
    direct = file.exists() and not file.is_file()
    partial = file if direct else file.with_name(f".copytrail-{os.urandom(6).hex()}.partial")
    try:
        with file.open("wb") if direct else _successor(file, partial) as raw:
            is_gzip = file.suffix.lower() == ".gz"
            with gzip.GzipFile("", "wb", 6, raw, 0) if is_gzip else nullcontext(raw) as stream:
                stream.writelines(parts)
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
