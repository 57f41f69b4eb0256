"""One task for each shard. Only the names of files are sent, and each worker reads its own."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from copytrail.archive.shards import Shards, shard_of
from copytrail.archive.update import AddResult, Update
from copytrail.cluster import cluster_errors, opened, placements, repeat_warnings
from copytrail.document import Document, Inputs
from copytrail.errors import InputError, SkippedFileWarning
from copytrail.metadata import MetadataTable
from copytrail.reading import File, Listed, list_inputs, unpack
from copytrail.reading.kinds import RECORDS, extension
from copytrail.reading.skipped import collected
from copytrail.reading.unpack import Item
from copytrail.report import Failure

if TYPE_CHECKING:
    from distributed import Client

# Documents given from Python have to travel. A round ends when it holds this much.
_ROUND_CHARACTERS = 200_000_000
_ROUND_ITEMS = 1_000_000


@dataclass
class _Outcome:
    result: AddResult
    ids: list[str]
    warnings: list[SkippedFileWarning]
    metadata: MetadataTable
    containers: list[File]
    """Files that turned out to hold documents of other shards."""


def add_on_cluster(
    client: "Client",
    shards: Shards,
    inputs: Inputs,
    replace: bool,
    metadata: MetadataTable,
    wait: float,
    progress: Callable[[str], None] | None,
) -> AddResult:
    from distributed import as_completed

    total, count = AddResult(), len(shards.all)
    with cluster_errors():
        places = placements(client, shards)
        for work in _rounds(inputs, count):
            while any(work):
                tasks = [
                    client.submit(
                        _add, shards.name, n, _Parcel(items), replace, metadata, wait, **places[n]
                    )
                    for n, items in enumerate(work)
                    if items
                ]
                found: dict[tuple[object, ...], SkippedFileWarning] = {}
                work = [[] for _ in range(count)]
                for task in as_completed(tasks, loop=client.loop):
                    outcome = task.result()
                    total += outcome.result
                    metadata.note_use_by(outcome.metadata)
                    found |= {warning.args: warning for warning in outcome.warnings}
                    for file in outcome.containers:
                        for number in set(range(count)) - {shard_of(str(file.path), count)}:
                            work[number].append(file)
                    for name in outcome.ids if progress else ():
                        progress(name)  # type: ignore[misc]
                repeat_warnings(sorted(found.values(), key=str))
    return total


@dataclass
class _Parcel:
    """Keeps Dask from searching a long list for futures."""

    items: list[Listed]

    def __reduce__(self) -> tuple[type, tuple[list[Listed]]]:
        return _Parcel, (self.items,)


def _id_of(item: Listed) -> str:
    if isinstance(item, File):
        return str(item.path)
    return item.document if isinstance(item, Failure) else item.id


def _is_container(item: Listed) -> bool:
    return isinstance(item, File) and extension(item.path.name) in {"zip", *RECORDS}


def _rounds(inputs: Inputs, shards: int) -> Iterator[list[list[Listed]]]:
    """What each shard must read. Every shard reads a container, and takes its own from it."""
    work: list[list[Listed]] = [[] for _ in range(shards)]
    digests: dict[str, str] = {}
    characters = items = 0
    for item in list_inputs(inputs):
        if isinstance(item, Document) and not item.exported_as:
            characters += len(item.text)
            if digests.setdefault(item.id, item.digest) != item.digest:
                raise InputError(f"the id {item.id!r} is given to two different texts")
        for own in work if _is_container(item) else [work[shard_of(_id_of(item), shards)]]:
            own.append(item)
        items += 1
        if characters > _ROUND_CHARACTERS or items > _ROUND_ITEMS:
            yield work
            work, characters, items = [[] for _ in range(shards)], 0, 0
    yield work


def _add(
    folder: str, number: int, parcel: _Parcel, replace: bool, metadata: MetadataTable, wait: float
) -> _Outcome:
    shards, ids, containers = opened(folder), list[str](), dict[File, None]()

    def is_ours(item: Listed) -> bool:
        return shard_of(_id_of(item), len(shards.all)) == number

    def own_items() -> Iterator[Item]:
        for listed in parcel.items:
            for item in unpack(listed):
                if is_ours(item):
                    yield item
                elif isinstance(listed, File) and is_ours(listed) and not _is_container(listed):
                    containers[listed] = None

    with collected() as found, shards.writing(wait, [number]) as writers:
        result = Update(shards, writers, replace, metadata).run(own_items(), ids.append)
    return _Outcome(result, ids, found, metadata, list(containers))
