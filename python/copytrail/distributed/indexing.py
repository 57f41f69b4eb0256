"""One task for each shard. Only the names of files are sent, and each worker reads its own."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from copytrail import embedding
from copytrail.distributed.client import Relay, cluster_errors, opened_shard, placements, result_of
from copytrail.model.document import Document, Inputs
from copytrail.model.notice import Notice
from copytrail.model.report import Failure
from copytrail.reading import File, Listed, list_inputs, unpack
from copytrail.reading.formats.extensions import CONTAINERS, extension
from copytrail.reading.metadata import MetadataTable
from copytrail.reading.unpack import Item
from copytrail.store.indexing import AddResult, GivenIds, Indexing, Job
from copytrail.store.shards import Shards
from copytrail.store.versions import shard_of
from copytrail.store.writing import changing
from copytrail.system.notices import collected

if TYPE_CHECKING:
    from distributed import Client

# Documents given from Python have to travel. A round ends when it holds this much.
_ROUND_CHARACTERS = 200_000_000
_ROUND_ITEMS = 1_000_000


@dataclass
class _Outcome:
    result: AddResult
    ids: list[str]
    notices: list[Notice]
    metadata: MetadataTable
    containers: list[File]
    """Files that turned out to hold documents of other shards."""


def add_on_cluster(
    client: "Client",
    shards: Shards,
    inputs: Inputs,
    job: Job,
    wait: float,
    progress: Callable[[str], None] | None,
) -> AddResult:
    total, count, relay = AddResult(), len(shards.all), Relay()
    with cluster_errors():
        needs_all = job.meaning  # a shard with nothing to add may still lack its vectors
        places = placements(client, shards)
        for work in _rounds(inputs, count, job):
            while any(work) or needs_all:
                tasks = [
                    client.submit(_add, shards.name, n, _Parcel(items), job, wait, **places[n])
                    for n, items in enumerate(work)
                    if items or needs_all
                ]
                needs_all = False
                notices: set[Notice] = set()
                work = [[] for _ in range(count)]
                for task in tasks:
                    outcome: _Outcome = result_of(client, task)
                    total += outcome.result
                    job.metadata.note_use_by(outcome.metadata)
                    notices.update(outcome.notices)
                    for file in outcome.containers:
                        for number in set(range(count)) - {shard_of(str(file.path), count)}:
                            work[number].append(file)
                    for name in outcome.ids if progress else ():
                        progress(name)  # type: ignore[misc]
                relay.send(sorted(notices, key=str))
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
    return isinstance(item, File) and extension(item.path.name) in CONTAINERS


def _rounds(inputs: Inputs, shards: int, job: Job) -> Iterator[list[list[Listed]]]:
    """What each shard must read. Every shard reads a container, and takes its own from it."""
    work: list[list[Listed]] = [[] for _ in range(shards)]
    given = GivenIds()
    characters = items = 0
    for item in list_inputs(inputs, job.fields):
        if isinstance(item, Document) and not item.exported_as:
            characters += len(item.text)
            given.is_repeat(item)
        for own in work if _is_container(item) else [work[shard_of(_id_of(item), shards)]]:
            own.append(item)
        items += 1
        if characters > _ROUND_CHARACTERS or items > _ROUND_ITEMS:
            yield work
            work, characters, items = [[] for _ in range(shards)], 0, 0
    yield work


def _add(folder: str, number: int, parcel: _Parcel, job: Job, wait: float) -> _Outcome:
    shards, ids, containers = Shards.open(Path(folder)), list[str](), dict[File, None]()
    shards.all = [opened_shard(str(shard.folder)).all[0] for shard in shards.all]

    def is_ours(item: Listed) -> bool:
        return shard_of(_id_of(item), len(shards.all)) == number

    def own_items() -> Iterator[Item]:
        for listed in parcel.items:
            for item in unpack(listed, job.fields):
                if is_ours(item):
                    yield item
                elif isinstance(listed, File) and is_ours(listed) and not _is_container(listed):
                    containers[listed] = None

    embedding.require(job.meaning, job.meaning_model)
    with collected() as notices, changing(shards, wait, number, job.meaning) as transaction:
        indexing = Indexing(transaction, job)
        result = indexing.run(own_items(), ids.append)
    return _Outcome(result, ids, notices, job.metadata, list(containers))
