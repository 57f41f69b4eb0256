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
from copytrail.model.header import Header
from copytrail.store.shards import Shards
from copytrail.store.transaction import Transaction
from copytrail.store.versions import Version, id_tag
from copytrail.store.writing import changing
from copytrail.system.notices import notify
from copytrail.system.paths import below, spellings_of


def named_versions(shards: Shards, name: PathLike) -> list[Version]:
    """Takes `name` as an id, or failing that as the path of an indexed file."""
    if found := shards.versions_of(os.fspath(name)):
        return found
    return next(filter(None, map(shards.versions_of, spellings_of(name)[1:])), [])


def place_of(header: Header) -> str:
    """Where it is on disk. A record's own id does not say."""
    return header.origin.records or header.id


def versions_from(stored: list[Version], name: PathLike) -> tuple[str, list[Version]]:
    """What came from a file, or from below a folder, and how the archive spells that place."""
    places = list(filter(os.path.isabs, spellings_of(name)))
    for place in places:
        if found := [v for v in stored if below(place_of(v.header), place) is not None]:
            return place, found
    return places[-1] if places else os.fspath(name), []


def meant_by(shards: Shards, names: Sequence[PathLike]) -> list[list[Version]]:
    """For each name: the document that it is, or else what came from that file or folder."""
    stored = cache(shards.versions)
    return [named_versions(shards, name) or versions_from(stored(), name)[1] for name in names]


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
    if any(shard.store.needs_migration() for shard in shards.all):
        _require_known(shards, names)  # a slip must not cost a migration
    with changing(shards, wait) as transaction:
        removed = _erase(transaction, names)
        if transaction.finish() and shards.folder:
            with suppress(ArchiveError):  # the next removal clears it
                _native.write_journal(shards.folder, b"")
    return removed


def _mark(name: PathLike) -> bytes:
    return id_tag(spellings_of(name)[-1]).hex().encode()


def _unfinished(shards: Shards) -> set[bytes]:
    """The journal holds hashes of the names until the end, so that a second try accepts them."""
    return set(_native.read_journal(shards.folder).split() if shards.folder else ())


def _require_known(shards: Shards, names: Sequence[PathLike]) -> list[Version]:
    meant, unfinished = meant_by(shards, names), _unfinished(shards)
    for name, versions in zip(names, meant, strict=True):
        if not versions and _mark(name) not in unfinished:
            raise InputError(f"{os.fspath(name)} is not in the archive; nothing was removed")
    return [version for versions in meant for version in versions]


def _erase(transaction: Transaction, names: Sequence[PathLike]) -> int:
    shards = transaction.shards
    doomed, unfinished = _require_known(shards, names), _unfinished(shards)
    if shards.folder and names:
        _native.write_journal(shards.folder, b"\n".join(unfinished.union(map(_mark, names))))
    for version in doomed:
        transaction.erase(version)
    if unfinished:
        for shard in range(len(shards.all)):
            transaction.purge(shard)
    return len({version.header.id for version in doomed})
