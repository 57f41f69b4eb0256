import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO, Unpack

from copytrail import _native
from copytrail.archive import upkeep
from copytrail.archive.batches import Batches
from copytrail.archive.entry import CURRENT_TAG, EARLIER_TAG, Archived, Entry, find, id_tag, is_gone
from copytrail.archive.lookup import Lookup
from copytrail.archive.shards import (
    WAIT_SECONDS,
    Shard,
    Shards,
    named,
    patiently,
    reading,
    shard_of,
)
from copytrail.archive.update import AddResult, Update, settle_moves
from copytrail.checking.options import Keywords, Options
from copytrail.document import Document, Input, Inputs, PathLike
from copytrail.errors import ArchiveError, InputError
from copytrail.metadata import Metadata, MetadataTable
from copytrail.reading import unpack_all
from copytrail.reading.files import resolved
from copytrail.report import Failure, Report, Result
from copytrail.saving import save_text

if TYPE_CHECKING:
    from distributed import Client

MOST_SHARDS = 1024
Progress = Callable[[str], None] | None


def _silent(_: str) -> None:
    pass


@dataclass(frozen=True, slots=True)
class ArchiveInfo(Result):
    path: str
    format: int
    documents: int
    earlier_versions: int
    shards: int
    documents_per_shard: tuple[int, ...]
    blocks: int
    bytes: int
    analysis: Mapping[str, int] = field(hash=False)


class Archive:
    """Documents and their index, in a folder of their own. It keeps the text, and needs no closing.

    Get one from `create`, `open` or `in_memory`. It always sees the last commit, can be used from
    many threads, and pickles as its location. `wait` is how many seconds to wait for another
    writer, and `progress` gets the id of each finished document.
    """

    def __init__(self, shards: Shards) -> None:
        if not isinstance(shards, Shards):
            raise InputError("use Archive.open(path) or Archive.create(path)")
        self._shards = shards

    @classmethod
    def create(
        cls, path: PathLike, *, shards: int | None = None, exist_ok: bool = False
    ) -> "Archive":
        """Makes an archive in a new or empty folder. With `exist_ok`, opens one that is there."""
        folder = resolved(path)
        if shards is not None and not 1 <= shards <= MOST_SHARDS:
            raise InputError(f"the number of shards must be from 1 to {MOST_SHARDS}, not {shards}")
        with named(folder):
            if not exist_ok and os.path.lexists(folder / _native.MANIFEST):
                raise ArchiveError("is already an archive; use Archive.open, or exist_ok=True")
            patiently(lambda: _native.create_archive(folder, shards or 1), WAIT_SECONDS, folder)
            opened = Shards.open(folder)
            if shards not in (None, len(opened.all)):
                remedy = "export it and index the export into a new archive"
                raise ArchiveError(f"has {len(opened.all)} shards and not {shards}; {remedy}")
        return cls(opened)

    @classmethod
    def open(cls, path: PathLike) -> "Archive":
        folder = resolved(path)
        if not os.path.lexists(folder):
            raise ArchiveError(f"{folder} does not exist; make an archive with `copytrail index`")
        return cls(Shards.open(folder))

    @classmethod
    def in_memory(cls) -> "Archive":
        """An archive that is never written to disk."""
        return cls(Shards([Shard(None)], ""))

    @property
    def path(self) -> Path | None:
        return Path(self._shards.name) if self._shards.name else None

    def add(
        self,
        documents: Inputs,
        *,
        replace: bool = False,
        metadata: Metadata | None = None,
        wait: float = WAIT_SECONDS,
        progress: Progress = None,
        client: "Client | None" = None,
    ) -> AddResult:
        """Adds files, folders and `Document`s, streaming them, and has committed when it returns.

        A file whose text has changed keeps its earlier text as a source, unless `replace` is set.
        A file that can't be read is listed in the result and gives a `SkippedFileWarning`.
        `metadata` is a CSV file with a `file` column, or a mapping by path or id.
        """
        table = MetadataTable(metadata)
        settle_moves(self._shards, wait)
        if client is None:
            with self._shards.writing(wait) as writers:
                result = Update(self._shards, writers, replace, table).run(
                    unpack_all(documents), progress
                )
        else:
            from copytrail.cluster.indexing import add_on_cluster

            result = add_on_cluster(client, self._shards, documents, replace, table, wait, progress)
        settle_moves(self._shards, wait)
        table.warn_unused()
        return result

    def remove(self, ids: PathLike | Iterable[PathLike], *, wait: float = WAIT_SECONDS) -> int:
        """Erases documents and their earlier versions from the files. Returns how many went.

        If an id is unknown, nothing is removed.
        """
        settle_moves(self._shards, wait)
        with self._shards.writing(wait) as writers:
            batches, removed = Batches(writers), set()
            for name in [ids] if isinstance(ids, str | os.PathLike) else ids:
                versions = self._versions(name)
                if not versions:
                    raise InputError(
                        f"{os.fspath(name)} is not in the archive; nothing was removed"
                    )
                for version in versions:
                    removed.add(version.entry.id)
                    batches.delete(shard_of(version.entry.id, len(writers)), version, erase=True)
            batches.finish()
        return len(removed)

    def missing(self) -> list[str]:
        """The ids of the documents whose files are gone. They stay until they are removed."""
        return [entry.id for entry in self.entries() if not entry.earlier and is_gone(entry)]

    def check(self, document: Input, **options: Unpack[Keywords]) -> Report:
        """Finds a document's sources. Raises `ReadError` if it can't be read."""
        return Lookup(self._shards, Options.of(**options)).check(document)

    def check_many(
        self, documents: Inputs, *, client: "Client | None" = None, **options: Unpack[Keywords]
    ) -> Iterator[Report | Failure]:
        """Checks files, folders and `Document`s on all cores, yielding in input order."""
        return Lookup(self._shards, Options.of(**options)).check_many(documents, client)

    def get(self, id: PathLike, version: int | None = None) -> Document | None:
        """The document with an id or path, at its current or a given version, or `None`."""
        for found in self._versions(id):
            if found.entry.version == version or (version is None and not found.entry.earlier):
                with reading(self.path):
                    return found.document()
        return None

    def entries(self) -> list[Entry]:
        """Every version of every document, by id."""
        stored = (
            item.entry for shard in self._shards.all for item in upkeep.stored_versions(shard)
        )
        plain = (replace(entry, origin=None) if entry.origin else entry for entry in stored)
        return sorted(plain, key=lambda entry: (entry.id, entry.version))

    def verify(self, *, progress: Progress = None) -> int:
        """Checks all files and texts, and returns how many. Raises `ArchiveDamagedError`."""
        return upkeep.verify(self._shards, progress or _silent)

    def export(self, to: PathLike | TextIO, *, progress: Progress = None) -> None:
        """Writes every version of every document as JSON Lines, which `add` reads back whole."""
        lines = upkeep.export_lines(self._shards, progress or _silent)
        if isinstance(to, str | os.PathLike):
            save_text(to, "export", lines)
        else:
            to.writelines(lines)

    def rebuild(self, *, wait: float = WAIT_SECONDS, progress: Progress = None) -> None:
        """Makes the index anew from the stored text. Each shard changes over in one atomic step."""
        upkeep.rebuild(self._shards, wait, progress or _silent)

    def info(self) -> ArchiveInfo:
        first = self._shards.all[0].folder
        if self.path is None or first is None:
            raise InputError("an archive in memory has no files to describe")
        snapshots = self._shards.snapshots()
        manifest = json.loads((first / _native.MANIFEST).read_bytes())
        size = 0
        for folder, _, names in os.walk(self.path):
            for name in names:
                with suppress(FileNotFoundError):  # a writer may be merging
                    size += Path(folder, name).stat().st_size
        per_shard = tuple(snapshot.count(CURRENT_TAG) for snapshot in snapshots)
        return ArchiveInfo(
            path=str(self.path),
            format=manifest["format"],
            documents=sum(per_shard),
            earlier_versions=sum(snapshot.count(EARLIER_TAG) for snapshot in snapshots),
            shards=len(snapshots),
            documents_per_shard=per_shard,
            blocks=sum(snapshot.blocks for snapshot in snapshots),
            bytes=size,
            analysis=manifest["analysis"],
        )

    def _versions(self, name: PathLike) -> list[Archived]:
        """Takes `name` as an id, or failing that as the path of an indexed file."""

        def of(document_id: str) -> list[Archived]:
            shard = self._shards.all[shard_of(document_id, len(self._shards.all))]
            with reading(shard.folder):
                return find(shard.snapshot(), id_tag(document_id))

        text = os.fspath(name)
        with suppress(ValueError):  # not every id can be a path
            return of(text) or of(os.path.realpath(text))
        return []

    def __len__(self) -> int:
        with reading(self.path):
            return sum(snapshot.count(CURRENT_TAG) for snapshot in self._shards.snapshots())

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
