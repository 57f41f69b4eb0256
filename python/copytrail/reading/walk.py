"""Which files in a folder are documents. Every other one is named."""

import os
from collections.abc import Iterator
from pathlib import Path

from copytrail.model.document import PathLike
from copytrail.model.report import Failure
from copytrail.reading.formats.extensions import READABLE, UNREADABLE_WORK, extension
from copytrail.reading.kinds import is_hidden, is_system_file, unreadable_type
from copytrail.system.files import cause_of, is_archive
from copytrail.system.notices import notify
from copytrail.system.paths import resolved


def refusal(name: str) -> list[Failure] | None:
    """`None` for a type that is read. Other types are named, by a failure or by a notice."""
    kind = extension(name)
    if kind in READABLE:
        return None
    if kind in UNREADABLE_WORK:
        return [Failure(name, unreadable_type(name))]
    notify("left-out", f"left out, since .{kind} is not a document type", name)
    return []


def pass_over_hidden(name: str, start: bytes) -> None:
    """Only its content can show that a hidden file is nobody's work."""
    if not is_system_file(os.path.basename(name), start):  # noqa: PTH119 (not always a path)
        notify("passed-over", "left out, since it is hidden; name it to have it read", name)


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
        try:
            yield from _entry(entry, seen)
        except OSError as error:
            yield Failure(entry.path, cause_of(error))


def _entry(entry: os.DirEntry[str], seen: set[Path]) -> Iterator[Path | Failure]:
    path = Path(entry.path)
    if is_hidden(entry.name):
        is_macos = entry.name == "__MACOSX" and entry.is_dir()
        for file in _files_of_macos(path) if is_macos else [path]:
            pass_over_hidden(str(file), _start_of(file))
        return
    if entry.is_symlink() and (path := resolved(path)).exists():
        notify("linked", "is a link, and what it leads to goes by its own name", entry.path)
    if path in seen:
        return
    if entry.is_dir() and is_archive(path):
        notify("passed-over", "left out, since it is a copytrail archive", entry.path)
    elif entry.is_dir():
        yield from _below(path, seen)
    elif (refused := refusal(entry.path)) is not None:
        yield from refused
    elif not entry.is_file():
        yield Failure(entry.path, "is a broken link or not a regular file")
    elif not _is_our_output(path):
        seen.add(path)
        yield path


def _files_of_macos(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if not file.is_dir())


def _start_of(file: Path) -> bytes:
    if not (file.is_file() and os.access(file, os.R_OK)):
        return b""
    with file.open("rb") as stream:
        return stream.read(4096)


def _is_our_output(file: Path) -> bool:
    """Whether the shell is redirecting this very run into it. An inode of 0 says nothing."""
    try:
        about = file.stat()
        return bool(about.st_ino) and any(os.path.samestat(about, os.fstat(fd)) for fd in (1, 2))
    except OSError:
        return False
