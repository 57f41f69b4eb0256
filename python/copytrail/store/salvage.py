"""What is left of a damaged archive."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby

from copytrail import _native
from copytrail.model.header import Header
from copytrail.model.notice import Notice
from copytrail.store.messages import named
from copytrail.store.shards import Shards
from copytrail.store.versions import Version, decoded, in_order, rank_of, shard_of

MOST_SHARDS = 1024


@dataclass(frozen=True)
class Salvaged:
    by_shard: list[list[Version]]
    lost: list[Header]
    more_may_be_lost: bool
    deletes_are_lost: bool

    @property
    def lost_ids(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(header.id for header in self.lost))

    def notices(self) -> Iterator[Notice]:
        for header in self.lost:
            text = f"its earlier version {header.version}" if header.earlier else "its text"
            yield Notice("lost", f"{text} is damaged or gone; index it again", header.id)
        if self.more_may_be_lost:
            yield Notice("lost", "documents may be gone whose names went with them")
        if self.deletes_are_lost:
            yield Notice("restored", "a list of deletions is gone; removed documents may be back")


def salvaged(shards: Shards) -> Salvaged:
    with named(shards.name):
        found = [shard.store.salvage() for shard in shards.all]
    by_shard = [_consistent(in_order(part.documents)) for part in found]
    count = _number_of_shards(by_shard, shards)
    kept = {v.header.key for versions in by_shard for v in versions}
    headers = [_header(data) for part in found for data in part.lost]
    lost = {h.key: h for h in headers if h and h.key not in kept}
    return Salvaged(
        by_shard=(by_shard + [[]] * count)[:count],
        lost=sorted(lost.values(), key=lambda header: (header.id, header.version)),
        more_may_be_lost=count > len(found)
        or not all(headers)
        or any(part.more_may_be_lost for part in found[:count]),
        deletes_are_lost=any(part.deletes_are_lost for part in found),
    )


def _header(lost: _native.Lost) -> Header | None:
    with suppress(AttributeError, KeyError, TypeError, ValueError):
        header = decoded(lost.header)
        if isinstance(header.version, int) and lost.fits(rank_of(header)):
            return header
    return None


def _consistent(versions: list[Version]) -> list[Version]:
    """Where deletions were lost, an id can have a text twice, or two current ones."""
    result = []
    for _, same_id in groupby(versions, lambda version: version.header.id):
        distinct = {version.header.key: version for version in same_id}.values()
        *earlier, last = sorted(distinct, key=lambda v: (not v.header.earlier, v.header.version))
        result += [replace(v, header=replace(v.header, earlier=True)) for v in earlier] + [last]
    return result


def _number_of_shards(by_shard: Sequence[list[Version]], shards: Shards) -> int:
    """Where the manifest is damaged, the documents' places still tell."""
    if shards.folder is None or shards.all[0].folder == shards.folder:
        return 1

    def fits(count: int) -> bool:
        places = ((n, v.header.id) for n, versions in enumerate(by_shard) for v in versions)
        return all(shard_of(document_id, count) == place for place, document_id in places)

    there = [n + 1 for n, shard in enumerate(shards.all) if shard.folder and shard.folder.exists()]
    possible = [len(by_shard), *range(max(there, default=1), MOST_SHARDS + 1)]
    return next(filter(fits, possible), len(by_shard))
