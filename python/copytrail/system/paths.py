"""The one name of each file."""

import os
import unicodedata
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from copytrail.errors import InputError
from copytrail.model.document import PathLike


def resolved(path: PathLike) -> Path:
    """Absolute, without links, and spelled as the disk has it."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected a path or a Document, not {type(path).__name__}")
    name = os.fspath(path)
    is_prose = "\n" in name or (os.sep not in name and name.count(" ") > 15)
    if not name or "\0" in name or (is_prose and not os.path.lexists(name)):
        raise InputError(f"{name[:40]!r} is not a path; pass text as Document(text)")
    real = os.path.realpath(name)
    # A pipe such as /dev/stdin resolves to a name that can't be opened.
    is_pipe = not os.path.lexists(real) and os.path.lexists(name) and os.access(name, os.F_OK)
    return Path(name).absolute() if is_pipe else Path(_as_spelled(real))


def _as_spelled(path: str) -> str:
    """Some disks, such as a Mac's, take a name in any letter case and Unicode form."""
    folder, name = os.path.split(path)
    if not name:
        return path
    folder = _as_spelled(folder)
    other_forms = (unicodedata.normalize(form, name) for form in ("NFC", "NFD"))
    for other in {name.swapcase(), *other_forms} - {name}:
        if os.access(os.path.join(folder, other), os.F_OK):  # noqa: PTH118 (it is on a hot path)
            with suppress(OSError):
                name = _spelling(folder, name)
            break
    return os.path.join(folder, name)  # noqa: PTH118


def _spelling(folder: str, name: str) -> str:
    there = _listing(folder, Path(folder).stat().st_mtime_ns).get(_folded(name), [])
    # On a disk that tells cases apart, the other spelling is just another file.
    is_same = name not in there and len(there) == 1 and Path(folder, name).exists()
    return there[0] if is_same else name


@lru_cache(16)
def _listing(folder: str, _modified: int) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for name in os.listdir(folder):  # noqa: PTH208
        names.setdefault(_folded(name), []).append(name)
    return names


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()


def spellings_of(name: PathLike) -> list[str]:
    """The ids that a name can stand for, best first: itself, or else the path that it is."""
    text = os.fspath(name)
    try:
        # A link may have been left where the file once was.
        paths = [os.path.abspath(text), os.path.realpath(text)] if text else [text]  # noqa: PTH100
        return list(dict.fromkeys([text, *paths, _as_spelled(paths[-1])]))
    except ValueError:  # not every id can be a path
        return [text]


def below(document_id: str, folder: str) -> str | None:
    """The rest of an id that is a folder's or lies in it, from the separator on. A ZIP counts."""
    folder = folder.rstrip(os.sep)
    rest = document_id[len(folder) :]
    return rest if document_id.startswith(folder) and rest[:1] in ("", "/", os.sep) else None
