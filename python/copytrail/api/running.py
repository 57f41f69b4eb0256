"""Runs checks against shards, here or on a cluster."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from copytrail.engine.checker import Checker
from copytrail.engine.classes import ClassFinder
from copytrail.engine.corpus import ShardCorpus
from copytrail.engine.readings import Readings
from copytrail.engine.settings import Settings
from copytrail.errors import ArchiveError, InputError
from copytrail.model.document import Input, Inputs
from copytrail.model.report import Failure, Report
from copytrail.reading import as_document, parse_all, unpack_all
from copytrail.store.shards import Shards
from copytrail.system.files import is_archive

if TYPE_CHECKING:
    from distributed import Client


class Searched(NamedTuple):
    shards: Shards
    loose: Shards | None = None
    """The one among them with what was given outside any archive."""
    folders: Sequence[str] = ()
    """The paths of that."""


def require_documents(shards: Shards, settings: Settings) -> None:
    if not any(snapshot.blocks for snapshot in shards.snapshots()):
        where = f" in {shards.name}" if shards.name else ""
        raise InputError(f"there are no documents to check against{where}")
    for shard in shards.all if settings.options["meaning"] else ():
        if not shard.snapshot().has_sketches:
            raise ArchiveError(_lacks_vectors(shard.folder))


def _lacks_vectors(shard: Path | None) -> str:
    cause = "has no vectors for matching by meaning; add them with"
    if shard is None:
        return f"the archive {cause} add(meaning=True)"
    folder = shard.parent if shard.name.startswith("shard-") and is_archive(shard.parent) else shard
    return f"{folder} {cause} `copytrail index --meaning --archive {folder}`"


def _prepare(shards: Shards, settings: Settings) -> None:
    if shards.all or not settings.readings:
        require_documents(shards, settings)
    if shards.folder:
        settings.searched_in = (shards.folder.name,)


def _checker(searched: Searched, settings: Settings) -> Checker:
    readings = Readings(settings)
    classes = ClassFinder(searched.shards, settings, readings, searched.loose, searched.folders)
    return Checker(ShardCorpus(searched.shards), settings, classes, readings)


def check_one(document: Input, searched: Searched, settings: Settings) -> Report:
    _prepare(searched.shards, settings)
    report = _checker(searched, settings).check(
        as_document(document, settings.ocr, settings.fields)
    )
    settings.metadata.warn_unused()
    return report


def check_each(
    inputs: Inputs, searched: Searched, settings: Settings, client: "Client | None"
) -> Iterator[Report | Failure]:
    def reports() -> Iterator[Report | Failure]:
        if client is None:
            yield from _checker(searched, settings).check_many(
                parse_all(unpack_all(inputs, settings.fields), settings.ocr)
            )
        else:
            from copytrail.distributed.checking import check_on_cluster  # it loads NumPy

            yield from check_on_cluster(client, searched.shards, inputs, settings)
        settings.metadata.warn_unused()

    _prepare(searched.shards, settings)
    return reports()
