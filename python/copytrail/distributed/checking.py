"""Two rounds over the shards: count the query's fingerprints, then search with the totals."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from copytrail import _native
from copytrail.courses.classes import Class
from copytrail.distributed.client import Relay, cluster_errors, opened_shard, placements, result_of
from copytrail.engine.checker import Checker
from copytrail.engine.classes import ClassFinder
from copytrail.engine.corpus import Evidence, ShardCorpus
from copytrail.engine.query import Query
from copytrail.engine.readings import Readings
from copytrail.engine.settings import Settings
from copytrail.errors import ClusterError, ReadError
from copytrail.model.document import Document, Inputs
from copytrail.model.notice import Notice
from copytrail.model.report import Failure, Report
from copytrail.reading import Listed, list_inputs, parse_all, unpack
from copytrail.reading.metadata import MetadataTable
from copytrail.store.shards import Shards
from copytrail.system.notices import collected

if TYPE_CHECKING:
    from distributed import Client, Future

    from copytrail.engine.meaning.retrieval import Nearest

# A task costs Dask about a millisecond, so each takes several documents.
_FILES_PER_BATCH = 32
_BATCHES_AHEAD_PER_WORKER = 2

Cutoffs = dict[int, _native.RankedHits]
"""By the place of a document in its batch, where the limit on candidates was found to bite."""
Searched = Evidence | ReadError


@dataclass
class _Batch:
    items: Sequence[Listed]
    cutoffs: Cutoffs


@dataclass
class _Read:
    settings: Settings
    documents: list[Document | Failure]
    classes: dict[int, Class]
    """By the place of a document."""
    cutoffs: Cutoffs
    notices: list[Notice]

    def queries(self) -> Iterator[tuple[int, Query]]:
        """Those that have words to count. The checker reports the others."""
        for place, document in enumerate(self.documents):
            try:
                if isinstance(document, Document):
                    yield place, Query(document, self.settings, self.classes[place])
            except ReadError:
                continue


@dataclass
class _Counts:
    blocks: int
    holding: dict[int, NDArray[np.uint32]]
    nearest: "dict[int, Nearest]"
    """Empty without `meaning`."""


Totals = dict[int, _Counts]
"""By analysis, since shards of format 1 have other fingerprints."""


@dataclass
class _Answers:
    reports: list[Report | Failure]
    notices: list[Notice]
    metadata: MetadataTable
    cutoffs: Cutoffs
    """If there are any, the batch must be searched again with them."""


class ClusterCorpus:
    """What the shards' tasks found for one document, as one corpus."""

    def __init__(self, by_shard: Sequence[Searched], limited: bool) -> None:
        self._by_shard = by_shard
        self._limited = limited

    def search(self, query: Query) -> Evidence:
        parts = []
        for searched in self._by_shard:
            if isinstance(searched, ReadError):
                raise searched
            parts.append(searched)
        return Evidence(
            [match for part in parts for match in part.matches],
            self._limited,
            [header for part in parts for header in part.namesakes],
            sum(part.others for part in parts),
            max(part.blocks for part in parts),
            identical=min((part.identical for part in parts if part.identical), default=None),
        )


def check_on_cluster(
    client: "Client", shards: Shards, inputs: Inputs, settings: Settings
) -> Iterator[Report | Failure]:
    with cluster_errors():
        places, relay = placements(client, shards), Relay()
        folders = [str(shard.folder) for shard in shards.all]

        def on_each_shard(task: Any, *arguments: "Future[Any]") -> "list[Future[Any]]":
            return [
                client.submit(task, f, *arguments, **at)
                for f, at in zip(folders, places, strict=True)
            ]

        def submit(batch: _Batch) -> "tuple[_Batch, Future[_Answers]]":
            read = client.submit(_read, batch, settings, folders, pure=False)
            totals = client.submit(_sum, on_each_shard(_count, read), pure=False)
            found = on_each_shard(_search, read, totals)
            return batch, client.submit(_answer, read, found, pure=False)

        listed = list_inputs(inputs, settings.fields)
        ahead = _BATCHES_AHEAD_PER_WORKER * max(1, len(client.nthreads()))
        batches = iter(lambda: list(islice(listed, _FILES_PER_BATCH)), [])
        pending = deque(submit(_Batch(items, {})) for items in islice(batches, ahead))
        while pending:
            batch, task = pending.popleft()
            pending.extend(submit(_Batch(items, {})) for items in islice(batches, 1))
            answers: _Answers = result_of(client, task)
            if answers.cutoffs:
                answers = result_of(client, submit(_Batch(batch.items, answers.cutoffs))[1])
            settings.metadata.note_use_by(answers.metadata)
            relay.send(answers.notices)
            yield from answers.reports


def _read(batch: _Batch, settings: Settings, folders: Sequence[str]) -> _Read:
    with collected() as notices:
        documents = list(
            parse_all(
                (item for listed in batch.items for item in unpack(listed, settings.fields)),
                settings.ocr,
            )
        )
    shards = Shards.joined(list(map(opened_shard, folders)))
    finder, classes = ClassFinder(shards, settings, Readings(settings)), {}
    for place, document in enumerate(documents):
        if isinstance(document, Document):
            documents[place], classes[place] = finder.place(settings.with_metadata(document))
    return _Read(settings, documents, classes, batch.cutoffs, notices)


def _count(folder: str, read: _Read) -> Totals:
    def count(snapshots: list[_native.Snapshot]) -> Totals:
        holding = {
            place: np.array(_native.count(query.suspect, snapshots), np.uint32)
            for place, query in read.queries()
        }
        by_meaning = read.queries() if read.settings.options["meaning"] else ()
        nearest = {p: ShardCorpus(opened_shard(folder)).nearest(query) for p, query in by_meaning}
        return {snapshots[0].analysis: _Counts(snapshots[0].blocks, holding, nearest)}

    return opened_shard(folder).read(count)


def _sum(by_shard: Sequence[Totals]) -> Totals:
    totals = {}
    for analysis in {analysis for counts in by_shard for analysis in counts}:
        parts = [counts[analysis] for counts in by_shard if analysis in counts]
        holding = {p: reduce(np.add, (part.holding[p] for part in parts)) for p in parts[0].holding}
        nearest = {p: _joined([part.nearest[p] for part in parts]) for p in parts[0].nearest}
        totals[analysis] = _Counts(sum(part.blocks for part in parts), holding, nearest)
    return totals


def _joined(parts: "Sequence[Nearest]") -> "Nearest":
    """What a search of all the shards at once would give."""
    return [sorted(chain(*own))[: _native.NEAREST] for own in zip(*parts, strict=True)]


def _search(folder: str, read: _Read, by_analysis: Totals) -> dict[int, Searched]:
    corpus, found = ShardCorpus(opened_shard(folder)), dict[int, Searched]()
    totals = by_analysis.get(corpus.shards.snapshots()[0].analysis)
    if totals is None:
        raise ClusterError(f"{folder} was migrated during the check; run it again")
    for place, query in read.queries():
        whole = _native.ArchiveTotals(
            blocks=totals.blocks,
            holding=totals.holding[place].tolist(),
            cutoffs=read.cutoffs.get(place) or _native.cutoffs([]),
        )
        try:
            found[place] = corpus.search(query, whole, totals.nearest.get(place))
        except ReadError as error:
            found[place] = error
    return found


def _answer(read: _Read, by_shard: Sequence[dict[int, Searched]]) -> _Answers:
    answers = _Answers([], list(read.notices), read.settings.metadata, {})
    searched = {place: [found[place] for found in by_shard] for place in by_shard[0]}
    for place, parts in searched.items() if not read.cutoffs else ():
        if over := _native.cutoffs(
            [p.ranked_hits for p in parts if isinstance(p, Evidence) and p.ranked_hits]
        ):
            answers.cutoffs[place] = over
    readings = Readings(read.settings)
    for place, document in enumerate(read.documents) if not answers.cutoffs else ():
        corpus = ClusterCorpus(searched.get(place, []), limited=place in read.cutoffs)
        with collected() as notices:
            checker = Checker(corpus, read.settings, readings=readings)
            answers.reports.append(checker.attempt(document, read.classes.get(place)))
        answers.notices += notices
    return answers
