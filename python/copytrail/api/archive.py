"""An indexed collection of documents."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO, Unpack

from copytrail import _native, embedding
from copytrail.api.running import Searched, check_each, check_one
from copytrail.engine.options import Options
from copytrail.engine.settings import Settings
from copytrail.errors import ArchiveError, CopytrailError, InputError
from copytrail.model.document import Document, Input, Inputs, PathLike
from copytrail.model.header import Entry
from copytrail.model.report import Failure, Report
from copytrail.model.result import Result
from copytrail.reading import unpack_all
from copytrail.reading.bulk.json_lines import export_line
from copytrail.reading.bulk.records import Fields
from copytrail.reading.metadata import Metadata, MetadataTable
from copytrail.reading.ocr_options import Languages, Ocr, OcrMode
from copytrail.store import removal, upkeep
from copytrail.store.indexing import AddResult, Indexing, Job
from copytrail.store.messages import named
from copytrail.store.moves import move
from copytrail.store.salvage import MOST_SHARDS, salvaged
from copytrail.store.shards import WAIT_SECONDS, Shards, patiently
from copytrail.store.versions import CURRENT_TAG, EARLIER_TAG
from copytrail.store.writing import changing
from copytrail.system.notices import notify, send
from copytrail.system.paths import resolved
from copytrail.system.saving import save_text

if TYPE_CHECKING:
    from distributed import Client

Progress = Callable[[str], None] | None


Name = PathLike | int
"""An id or a path."""


def _name(name: Any) -> PathLike:
    return str(name) if isinstance(name, Integral) else name


def _several(names: Name | Iterable[Name]) -> list[PathLike]:
    return list(
        map(_name, names if isinstance(names, Iterable) and not isinstance(names, str) else [names])
    )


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
    erasure_pending: bool = False
    meaning: bool = False
    """It has vectors for matching by meaning."""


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
    def open(cls, path: PathLike, *, damaged: bool = False) -> "Archive":
        """With `damaged`, it opens also without its manifest or a shard, to verify or salvage."""
        folder = resolved(path)
        if not os.path.lexists(folder):
            raise ArchiveError(f"{folder} does not exist; make an archive with `copytrail index`")
        return cls(Shards.open(folder, damaged))

    @classmethod
    def in_memory(cls) -> "Archive":
        """An archive that is never written to disk."""
        return cls(Shards.in_memory())

    @property
    def path(self) -> Path | None:
        return self._shards.folder

    def add(
        self,
        documents: Inputs = (),
        *,
        replace: bool = False,
        moved: Mapping[PathLike, PathLike] | None = None,
        metadata: Metadata | None = None,
        meaning: bool = False,
        meaning_model: PathLike | None = None,
        ocr: OcrMode = "auto",
        ocr_language: Languages = (),
        text_field: str | None = None,
        id_field: str | None = None,
        wait: float = WAIT_SECONDS,
        progress: Progress = None,
        client: "Client | None" = None,
    ) -> AddResult:
        """Streams in files, folders, tables and `Document`s, and has committed when it returns.

        A file whose text has changed keeps its earlier text as a source, unless `replace` is set.
        A file that can't be read is listed in the result and gives a `SkippedFileWarning`.
        `metadata` is a CSV file with a `file` column, or a mapping by path or id.
        `moved` gives the new places of files and folders, and is applied first.
        `meaning` gives all documents vectors, which every later write keeps current.
        """
        table, reading = MetadataTable(metadata), Ocr.of(ocr, ocr_language)
        embedding.require(meaning, meaning_model)
        new_ids = move(self._shards, moved, wait) if moved else set()
        job = Job(
            table, reading, replace, new_ids, Fields(text_field, id_field), meaning, meaning_model
        )
        try:
            if client is None:
                with changing(self._shards, wait, meaning=meaning) as transaction:
                    result = Indexing(transaction, job).run(
                        unpack_all(documents, job.fields), progress
                    )
            else:
                from copytrail.distributed.indexing import add_on_cluster

                result = add_on_cluster(client, self._shards, documents, job, wait, progress)
        except CopytrailError:
            if new_ids:
                notify("moved", "the move is committed, though the indexing after it failed")
            raise
        table.warn_unused()
        return result + AddResult(moved=len(new_ids))

    def remove(self, ids: Name | Iterable[Name], *, wait: float = WAIT_SECONDS) -> int:
        """Erases documents, or all in a folder, with their earlier versions. Returns how many.

        If a name is unknown, nothing is removed. If the files can't be rewritten now, the text is
        hidden, there is an `ErasurePendingWarning`, and the next write finishes the work.
        """
        return removal.remove(self._shards, _several(ids), wait)

    def matching(self, names: Name | Iterable[Name]) -> list[str]:
        """The ids that `remove` would take these names for."""
        versions = chain(*removal.meant_by(self._shards, _several(names)))
        return list(dict.fromkeys(version.header.id for version in versions))

    def missing(self) -> list[str]:
        """The ids of the documents whose files are gone, from folders that are still in use."""
        return removal.missing(self._shards)

    def check(self, document: Input, **options: Unpack[Options]) -> Report:
        """Finds a document's sources. Raises `ReadError` if it can't be read."""
        return check_one(document, Searched(self._shards), Settings(options))

    def check_many(
        self, documents: Inputs, *, client: "Client | None" = None, **options: Unpack[Options]
    ) -> Iterator[Report | Failure]:
        """Checks files, folders and `Document`s on all cores, yielding in input order."""
        return check_each(documents, Searched(self._shards), Settings(options), client)

    def get(self, id: Name, version: int | None = None) -> Document | None:
        """The document with an id or path, at its current or a given version, or `None`."""
        for found in removal.named_versions(self._shards, _name(id)):
            if found.header.version == version or (version is None and not found.header.earlier):
                with named(self.path):
                    return found.document()
        return None

    def entries(self) -> list[Entry]:
        """Every version of every document, by id."""
        return [version.header.entry() for version in self._shards.versions()]

    def verify(self, *, progress: Progress = None) -> int:
        """Checks all files and texts, and returns how many. Raises `ArchiveDamagedError`."""
        return upkeep.verify(self._shards, progress or _silent)

    def export(
        self, to: PathLike | TextIO, *, salvage: bool = False, progress: Progress = None
    ) -> tuple[str, ...]:
        """Writes every version of every document as JSON Lines, which `add` reads back whole.

        With `salvage` it leaves out the damaged documents, and returns their ids.
        """
        left = salvaged(self._shards) if salvage else None
        versions = chain(*left.by_shard) if left else self._shards.versions()

        def lines() -> Iterator[str]:
            for header, text in upkeep.texts(self._shards, versions):
                yield export_line(header, text)
                (progress or _silent)(header.id)

        if isinstance(to, str | os.PathLike):
            save_text(to, "export", lines())
        else:
            to.writelines(lines())
        for notice in left.notices() if left else ():
            send(notice)
        return left.lost_ids if left else ()

    def rebuild(
        self,
        *,
        salvage: bool = False,
        drop_meaning: bool = False,
        wait: float = WAIT_SECONDS,
        progress: Progress = None,
    ) -> tuple[str, ...]:
        """Makes the index anew from the stored text. Each shard changes over in one atomic step.

        With `salvage` it drops the damaged documents, and returns their ids. `drop_meaning` drops
        the vectors.
        """
        if salvage:
            return upkeep.rebuild_what_is_left(
                self._shards, wait, progress or _silent, drop_meaning
            )
        upkeep.rebuild(self._shards, wait, progress or _silent, drop_meaning)
        return ()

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
            meaning=all(snapshot.has_sketches for snapshot in snapshots),
            erasure_pending=any(snapshot.is_erasure_pending for snapshot in snapshots),
        )

    def __len__(self) -> int:
        return self._shards.read(lambda snapshots: sum(s.count(CURRENT_TAG) for s in snapshots))

    def __contains__(self, id: object) -> bool:
        return isinstance(id, str | os.PathLike | Integral) and bool(
            removal.named_versions(self._shards, _name(id))
        )

    def __iter__(self) -> Iterator[str]:
        return (entry.id for entry in self.entries() if not entry.earlier)

    def __reduce__(self) -> tuple[Any, ...]:
        if self.path is None:
            raise InputError("an archive in memory cannot be pickled; create it in a folder")
        return Archive.open, (str(self.path),)

    def __repr__(self) -> str:
        return f"Archive.open({str(self.path)!r})" if self.path else "Archive.in_memory()"
