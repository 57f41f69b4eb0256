"""Which files in a folder are documents."""

import os
from collections.abc import Iterator
from pathlib import Path

from copytrail import _native
from copytrail.document import PathLike
from copytrail.reading.files import cause_of, resolved
from copytrail.reading.kinds import (
    READABLE,
    UNREADABLE_WORK,
    extension,
    is_clutter,
    unreadable_type,
)
from copytrail.reading.skipped import warn_skipped
from copytrail.report import Failure


def is_archive(folder: Path) -> bool:
    return os.path.isfile(folder / _native.MANIFEST)  # noqa: PTH113 (it must not raise)


def refusal(name: str) -> list[Failure] | None:
    """`None` for a type that is read. Other types are named, by a failure or by a warning."""
    kind = extension(name)
    if kind in READABLE:
        return None
    if kind in UNREADABLE_WORK:
        return [Failure(name, unreadable_type(name))]
    warn_skipped(name, f"left out, since .{kind} is not a document type")
    return []


def walk(given: PathLike, seen: set[Path]) -> Iterator[Path | Failure]:
    """The file itself, or the documents below a folder in name order. Each is given once."""
    path = resolved(given)
    if not os.path.isdir(path):  # noqa: PTH112 (it must not raise)
        if path not in seen:
            seen.add(path)
            yield path
    elif is_archive(path):
        yield Failure(str(path), "is a copytrail archive, not a folder of documents")
    elif path not in seen:
        yield from _below(path, seen)


def _below(folder: Path, seen: set[Path]) -> Iterator[Path | Failure]:
    seen.add(folder)
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        yield Failure(str(folder), cause_of(error))
        return
    for entry in entries:
        path = resolved(entry.path) if entry.is_symlink() else Path(entry.path)
        if is_clutter(entry.name) or path in seen:
            continue
        try:
            is_folder, is_file = entry.is_dir(), entry.is_file()
        except OSError as error:
            yield Failure(entry.path, cause_of(error))
            continue
        if is_folder:
            if not is_archive(path):
                yield from _below(path, seen)
        elif (refused := refusal(entry.path)) is not None:
            yield from refused
        elif is_file:
            seen.add(path)
            if not _is_our_output(entry):
                yield path
        else:
            yield Failure(entry.path, "is a broken link or not a regular file")


def _is_our_output(entry: os.DirEntry[str]) -> bool:
    """Whether the shell is redirecting this very run into it."""
    try:
        return any(os.path.samestat(entry.stat(), os.fstat(stream)) for stream in (1, 2))
    except OSError:
        return False
