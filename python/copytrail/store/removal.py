"""Finds what a user means to remove, and erases it."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from copytrail import _native
from copytrail.errors import ArchiveError, InputError
from copytrail.model.document import PathLike
from copytrail.store.shards import Shards
from copytrail.store.transaction import Transaction
from copytrail.store.writing import changing
from copytrail.store.versions import Version, id_tag
from copytrail.system.notices import notify
from copytrail.system.paths import below, spellings_of


def named_versions(shards: Shards, name: PathLike) -> list[Version]:
    """Takes `name` as an id, or failing that as the path of an indexed file."""
    if found := shards.versions_of(os.fspath(name)):
        return found
    return next(filter(None, map(shards.versions_of, spellings_of(name)[1:])), [])


def ids_meant_by(shards: Shards, names: Sequence[PathLike]) -> list[list[str]]:
    """For each name: the document that it is, or else those in the folder or ZIP that it is."""
    every_id = cache(lambda: sorted({version.header.id for version in shards.versions()}))

    def meant_by(name: PathLike) -> list[str]:
        if versions := named_versions(shards, name):
            return [versions[0].header.id]
        folders = list(filter(os.path.isabs, spellings_of(name)))
        return [i for i in every_id() if i and any(below(i, folder) for folder in folders)]

    return list(map(meant_by, names))


def missing(shards: Shards) -> list[str]:
    """A folder that is gone or empty may be on an unmounted drive, so its files don't count."""
    ids, passed_over = [], Counter[Path]()
    for header in (version.header for version in shards.versions() if not version.header.earlier):
        if header.origin.path and _is_gone(file := Path(header.origin.path)):
            if (folder := _topmost_vacant(file.parent)) is None:
                ids.append(header.id)
            else:
                passed_over[folder] += 1
    for folder, count in passed_over.items():
        kept = f"the {count:,} from it" if count > 1 else "the one from it"
        cause = f"is gone or empty, so the archive keeps {kept}; name the folder to remove them"
        notify("folder-gone", cause, str(folder))
    return ids


def _is_gone(path: Path) -> bool:
    try:
        path.lstat()
    except (OSError, ValueError) as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def _topmost_vacant(folder: Path) -> Path | None:
    vacant = None
    for above in (folder, *folder.parents):
        with suppress(OSError):
            if any(not entry.name.startswith(".") for entry in above.iterdir()):
                break
        vacant = above
    return vacant


def remove(shards: Shards, names: Sequence[PathLike], wait: float) -> int:
    with changing(shards, wait) as transaction:
        removed = _erase(transaction, names)
        if transaction.finish() and shards.folder:
            with suppress(ArchiveError):  # the next removal clears it
                _native.write_journal(shards.folder, b"")
    return removed


def _erase(transaction: Transaction, names: Sequence[PathLike]) -> int:
    """The journal holds hashes of the names until the end, so that a second try accepts them."""
    shards = transaction.shards
    unfinished = set(_native.read_journal(shards.folder).split() if shards.folder else ())
    marks = [id_tag(spellings_of(name)[-1]).hex().encode() for name in names]
    meant = ids_meant_by(shards, names)
    for name, mark, ids in zip(names, marks, meant, strict=True):
        if not ids and mark not in unfinished:
            raise InputError(f"{os.fspath(name)} is not in the archive; nothing was removed")
    if shards.folder and marks:
        _native.write_journal(shards.folder, b"\n".join(sorted(unfinished.union(marks))))
    doomed = {document_id for ids in meant for document_id in ids}
    for document_id in doomed:
        for version in transaction.versions(document_id):
            transaction.erase(version)
    if unfinished:
        for shard in range(len(shards.all)):
            transaction.purge(shard)
    return len(doomed)
