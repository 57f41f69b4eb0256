"""Two rounds over the shards: count the query's fingerprints, then search with the totals."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from copytrail import _native
from copytrail.archive.lookup import report_on
from copytrail.archive.search import Found, search
from copytrail.archive.shards import Shards, reading
from copytrail.checking.options import Options
from copytrail.checking.subject import Subject
from copytrail.cluster import cluster_errors, opened, placements, repeat_warnings
from copytrail.document import Document, Inputs
from copytrail.errors import ReadError, SkippedFileWarning
from copytrail.reading import Listed, list_inputs, parse_all, unpack
from copytrail.reading.skipped import collected
from copytrail.report import Failure, Report

if TYPE_CHECKING:
    from distributed import Client, Future

# A task costs Dask about a millisecond, so each takes several documents.
_FILES_PER_BATCH = 32
_BATCHES_AHEAD_PER_WORKER = 2


@dataclass
class _Batch:
    items: Sequence[Listed]
    cutoffs: "dict[int, list[_native._Standing]]"
    """By the place of a document, where the limit on candidates was found to bite."""


@dataclass
class _Queries:
    options: Options
    documents: list[Document | Failure]
    cutoffs: "dict[int, list[_native._Standing]]"
    warnings: list[SkippedFileWarning]

    def subjects(self) -> Iterator[tuple[int, Subject]]:
        for place, document in enumerate(self.documents):
            if isinstance(document, Document):
                yield place, Subject(document, self.options)


@dataclass
class _Counts:
    blocks: int
    holding: dict[int, NDArray[np.uint32]]


@dataclass
class _Answers:
    reports: list[Report | Failure]
    warnings: list[SkippedFileWarning]
    cutoffs: "dict[int, list[_native._Standing]]"
    """If there are any, the batch must be searched again with them."""


def check_on_cluster(
    client: "Client", shards: Shards, inputs: Inputs, options: Options
) -> Iterator[Report | Failure]:
    with cluster_errors():
        places = placements(client, shards)
        folders = [str(shard.folder) for shard in shards.all]

        def on_each_shard(task: Any, *arguments: "Future[Any]") -> "list[Future[Any]]":
            return [
                client.submit(task, f, *arguments, **at)
                for f, at in zip(folders, places, strict=True)
            ]

        def submit(batch: _Batch) -> "tuple[_Batch, Future[_Answers]]":
            queries = client.submit(_read, batch, options, pure=False)
            totals = client.submit(_sum, on_each_shard(_count, queries), pure=False)
            found = on_each_shard(_search, queries, totals)
            return batch, client.submit(_answer, queries, found, pure=False)

        listed, ahead = list_inputs(inputs), _BATCHES_AHEAD_PER_WORKER * len(client.nthreads())
        batches = iter(lambda: list(islice(listed, _FILES_PER_BATCH)), [])
        pending = deque(submit(_Batch(items, {})) for items in islice(batches, ahead))
        while pending:
            batch, task = pending.popleft()
            pending.extend(submit(_Batch(items, {})) for items in islice(batches, 1))
            answers = task.result()
            if answers.cutoffs:
                answers = submit(_Batch(batch.items, answers.cutoffs))[1].result()
            repeat_warnings(answers.warnings)
            yield from answers.reports


def _read(batch: _Batch, options: Options) -> _Queries:
    def checkable(item: Document | Failure) -> Document | Failure:
        try:
            return (
                item
                if isinstance(item, Failure)
                else Subject(options.with_metadata(item), options).document
            )
        except ReadError as error:
            return Failure(error.document, error.cause)

    with collected() as found:
        documents = parse_all(item for listed in batch.items for item in unpack(listed))
        return _Queries(options, list(map(checkable, documents)), batch.cutoffs, found)


def _count(folder: str, queries: _Queries) -> _Counts:
    snapshots = opened(folder).snapshots()
    with reading(folder):
        holding = {
            p: _native.count(subject.suspect, snapshots) for p, subject in queries.subjects()
        }
    return _Counts(snapshots[0].blocks, {p: np.array(h, np.uint32) for p, h in holding.items()})


def _sum(parts: Sequence[_Counts]) -> _Counts:
    holding = {p: reduce(np.add, (part.holding[p] for part in parts)) for p in parts[0].holding}
    return _Counts(sum(part.blocks for part in parts), holding)


def _search(folder: str, queries: _Queries, totals: _Counts) -> dict[int, Found | ReadError]:
    snapshots, found = opened(folder).snapshots(), dict[int, Found | ReadError]()
    for place, subject in queries.subjects():
        whole = totals.blocks, totals.holding[place].tolist(), queries.cutoffs.get(place, [])
        try:
            with reading(folder):
                found[place] = search(subject, snapshots, whole=whole)
        except ReadError as error:
            found[place] = error
    return found


def _answer(queries: _Queries, by_shard: Sequence[dict[int, Found | ReadError]]) -> _Answers:
    reports: list[Any] = list(queries.documents)
    cutoffs = {}
    for place, subject in queries.subjects():
        try:
            parts = [_unless_failed(found[place]) for found in by_shard]
            hits = [hit for part in parts for hit in part.hits]
            reports[place] = report_on(subject, Found(hits, place in queries.cutoffs, []))
        except ReadError as error:
            reports[place] = Failure(error.document, error.cause)
            continue
        if over := _native.cutoffs([standing for part in parts for standing in part.standings]):
            cutoffs[place] = over
    return _Answers([] if cutoffs and not queries.cutoffs else reports, queries.warnings, cutoffs)


def _unless_failed(found: Found | ReadError) -> Found:
    if isinstance(found, ReadError):
        raise found
    return found
