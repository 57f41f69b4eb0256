"""Which files in a folder are documents."""

import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from copytrail import _native
from copytrail.document import PathLike
from copytrail.errors import SkippedFileWarning
from copytrail.reading.files import cause_of, resolved
from copytrail.report import Failure

TEXT_EXTENSIONS = frozenset({"", "txt", "text", "md", "markdown", "rst", "tex"})

# The end of "J. Smith" or "essay 2.1" is not an extension.
_EXTENSION = re.compile(r"(?<=.)\.(\d?[a-z][a-z0-9]{0,8})$")


def extension(name: str) -> str:
    found = _EXTENSION.search(name.lower())
    return found[1] if found else ""


def is_archive(folder: Path) -> bool:
    return os.path.isfile(folder / _native.MANIFEST)  # noqa: PTH113 (it must not raise)


def is_clutter(name: str) -> bool:
    """Hidden files, and what editors and file managers leave behind."""
    return name.startswith((".", "~$")) or name.lower() in {"__macosx", "thumbs.db", "desktop.ini"}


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
        elif extension(entry.name) not in TEXT_EXTENSIONS:
            cause = f"left out, since .{extension(entry.name)} is not a document type"
            warnings.warn(SkippedFileWarning(entry.path, cause, False), stacklevel=2)
        elif is_file:
            seen.add(path)
            yield path
        else:
            yield Failure(entry.path, "is a broken link or not a regular file")
