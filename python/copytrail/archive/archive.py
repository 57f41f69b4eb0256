import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Unpack

from copytrail import _native
from copytrail.archive.entry import CURRENT_TAG, EARLIER_TAG, Archived, Entry, find, id_tag
from copytrail.archive.lookup import Lookup
from copytrail.archive.storage import WAIT_SECONDS, Storage, named, patiently
from copytrail.archive.update import AddResult, Update
from copytrail.checking.options import Keywords, Options
from copytrail.document import Document, Input, Inputs, PathLike
from copytrail.errors import ArchiveError, InputError
from copytrail.metadata import Metadata, MetadataTable
from copytrail.reading.files import resolved
from copytrail.report import Failure, Report, Result


@dataclass(frozen=True, slots=True)
class ArchiveInfo(Result):
    path: str
    format: int
    documents: int
    earlier_versions: int
    blocks: int
    bytes: int
    analysis: Mapping[str, int] = field(hash=False)


class Archive:
    """Documents and their index, in a folder of their own. It keeps the text, and needs no closing.

    Get one from `create`, `open` or `in_memory`. It always sees the last commit.
    """

    def __init__(self, storage: Storage) -> None:
        if not isinstance(storage, Storage):
            raise InputError("use Archive.open(path) or Archive.create(path)")
        self._storage = storage

    @classmethod
    def create(cls, path: PathLike, *, exist_ok: bool = False) -> "Archive":
        """Makes an archive in a new or empty folder. With `exist_ok`, opens one that is there."""
        folder = resolved(path)
        with named(folder):
            if not exist_ok and os.path.lexists(folder / _native.MANIFEST):
                raise ArchiveError("is already an archive; use Archive.open, or exist_ok=True")
            store = patiently(lambda: _native.Store.create(folder), WAIT_SECONDS)
        return cls(Storage(store, folder))

    @classmethod
    def open(cls, path: PathLike) -> "Archive":
        folder = resolved(path)
        with named(folder):
            if not os.path.lexists(folder):
                raise ArchiveError("does not exist; make an archive with `copytrail index`")
            return cls(Storage(_native.Store.open(folder), folder))

    @classmethod
    def in_memory(cls) -> "Archive":
        """An archive that is never written to disk."""
        return cls(Storage(_native.Store.in_memory(), None))

    @property
    def path(self) -> Path | None:
        return self._storage.folder

    def add(
        self,
        documents: Inputs,
        *,
        replace: bool = False,
        metadata: Metadata | None = None,
        wait: float = WAIT_SECONDS,
        progress: Callable[[str], None] | None = None,
    ) -> AddResult:
        """Adds files, folders and `Document`s, streaming them, and commits.

        A file whose text has changed keeps its earlier text as a source, unless `replace` is set.
        A file that can't be read is listed in the result and gives a `SkippedFileWarning`.
        `metadata` is a CSV file with a `file` column, or a mapping by path or id.
        `wait` is how many seconds to wait for another writer. `progress` gets each finished id.
        """
        table = MetadataTable(metadata)
        with self._storage.writing(wait) as writer:
            return Update(self._storage.snapshot(), writer, replace, table).run(documents, progress)

    def remove(self, ids: PathLike | Iterable[PathLike], *, wait: float = WAIT_SECONDS) -> int:
        """Erases documents with their earlier versions, and returns how many documents went.

        If an id is unknown, nothing is removed.
        """
        with self._storage.writing(wait) as writer:
            doomed = {}
            for name in [ids] if isinstance(ids, str | os.PathLike) else ids:
                versions = self._versions(name)
                if not versions:
                    raise InputError(
                        f"{os.fspath(name)} is not in the archive; nothing was removed"
                    )
                doomed[versions[0].entry.id] = versions
            for versions in doomed.values():
                for version in versions:
                    writer.delete(version.stored)
            writer.commit()
            writer.tidy(erase=True)
        return len(doomed)

    def check(self, document: Input, **options: Unpack[Keywords]) -> Report:
        """Finds a document's sources. Raises `ReadError` if it can't be read."""
        return Lookup([self._storage], Options.of(**options)).check(document)

    def check_many(
        self, documents: Inputs, **options: Unpack[Keywords]
    ) -> Iterator[Report | Failure]:
        """Checks files, folders and `Document`s on all cores, yielding in input order."""
        return Lookup([self._storage], Options.of(**options)).check_many(documents)

    def get(self, id: PathLike, version: int | None = None) -> Document | None:
        """The document with an id or path, at its current or a given version, or `None`."""
        for found in self._versions(id):
            if found.entry.version == version or (version is None and not found.entry.earlier):
                with named(self.path):
                    return found.document()
        return None

    def entries(self) -> list[Entry]:
        """Every version of every document, by id."""
        with named(self.path):
            snapshot = self._storage.snapshot()
            found = find(snapshot, CURRENT_TAG) + find(snapshot, EARLIER_TAG)
        return sorted((item.entry for item in found), key=lambda entry: (entry.id, entry.version))

    def info(self) -> ArchiveInfo:
        if self.path is None:
            raise InputError("an archive in memory has no files to describe")
        snapshot = self._storage.snapshot()
        manifest = json.loads((self.path / _native.MANIFEST).read_bytes())
        size = 0
        for file in self.path.rglob("*"):
            with suppress(FileNotFoundError):  # a writer may be merging
                size += file.stat().st_size if file.is_file() else 0
        return ArchiveInfo(
            path=str(self.path),
            format=manifest["format"],
            documents=snapshot.count(CURRENT_TAG),
            earlier_versions=snapshot.count(EARLIER_TAG),
            blocks=snapshot.blocks,
            bytes=size,
            analysis=manifest["analysis"],
        )

    def _versions(self, name: PathLike) -> list[Archived]:
        """Takes `name` as an id, or failing that as the path of an indexed file."""
        snapshot, text = self._storage.snapshot(), os.fspath(name)
        with named(self.path):
            found = find(snapshot, id_tag(text))
            if found or not text or "\0" in text:
                return found
            return find(snapshot, id_tag(os.path.realpath(text)))

    def __len__(self) -> int:
        with named(self.path):
            return self._storage.snapshot().count(CURRENT_TAG)

    def __contains__(self, id: object) -> bool:
        return isinstance(id, str | os.PathLike) and bool(self._versions(id))

    def __iter__(self) -> Iterator[str]:
        return (entry.id for entry in self.entries() if not entry.earlier)

    def __reduce__(self) -> tuple[Any, ...]:
        if self.path is None:
            raise InputError("an archive in memory cannot be pickled; create it in a folder")
        return Archive.open, (str(self.path),)

    def __repr__(self) -> str:
        return f"Archive.open({str(self.path)!r})" if self.path else "Archive.in_memory()"
