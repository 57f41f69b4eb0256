"""Verifying, exporting and rebuilding. All three work from the stored text."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress

from copytrail import _native
from copytrail.errors import ArchiveDamagedError, ArchiveError
from copytrail.model.document import digest_of
from copytrail.model.header import Header
from copytrail.store.messages import SALVAGE, named
from copytrail.store.salvage import salvaged
from copytrail.store.shards import Shard, Shards
from copytrail.store.transaction import Transaction
from copytrail.store.versions import Version, count_texts, id_tag, in_order, shard_of
from copytrail.system.notices import send

Progress = Callable[[str], None]


def _checked_text(version: Version) -> str:
    text, header = version.stored.text(), version.header
    if digest_of(text.encode()) != header.digest:
        raise ArchiveDamagedError(f"is damaged: the text of {header.id} is not what was stored")
    return text


def verify(shards: Shards, progress: Progress) -> int:
    with named(shards.name, SALVAGE):
        try:
            if shards.folder:
                _native.shard_folders(shards.folder, damaged=False)
            if faults := [fault for shard in shards.all for fault in shard.store.faults()]:
                raise ArchiveDamagedError(f"is damaged: {'; '.join(faults)}")
            numbered = enumerate(shards.snapshots())
            return sum(_verify_shard(s, n, len(shards.all), progress) for n, s in numbered)
        except ArchiveDamagedError as error:
            raise _with_what_is_hit(error, shards) from None


def _with_what_is_hit(error: ArchiveDamagedError, shards: Shards) -> ArchiveDamagedError:
    left = salvaged(shards)
    lines = [f"  {notice}" for notice in left.notices()] or ["  Every document's text is whole"]
    detailed = ArchiveDamagedError("\n".join([f"{error.cause or error}.", *lines]))
    detailed.documents = left.lost_ids
    return detailed


def _verify_shard(snapshot: _native.Snapshot, number: int, shards: int, progress: Progress) -> int:
    versions, tagged = in_order(snapshot.documents()), count_texts([snapshot])
    if tagged != len(versions):
        counts = f"{tagged:,} documents, and its store {len(versions):,}"
        raise ArchiveDamagedError(f"is damaged: its index has {counts}")
    current = Counter(version.header.id for version in versions if not version.header.earlier)
    for version in versions:
        name = version.header.id
        _checked_text(version)
        if shard_of(name, shards) != number:
            raise ArchiveDamagedError(f"is damaged: {name} is in the wrong shard")
        if current[name] > 1:
            raise ArchiveDamagedError(f"is damaged: {name} is stored twice")
        if all(found.header != version.stored.header for found in snapshot.find(id_tag(name))):
            raise ArchiveDamagedError(f"is damaged: {name} is not indexed")
        progress(name)
    return len(versions)


def texts(shards: Shards, versions: Iterable[Version]) -> Iterator[tuple[Header, str]]:
    for version in sorted(versions, key=lambda item: (item.header.id, item.header.version)):
        with named(shards.name):
            text = _checked_text(version)
        yield version.header, text


def _keeps_sketches(shard: Shard, drop_meaning: bool) -> bool:
    with suppress(ArchiveError):  # its manifest may be lost
        return shard.store.has_sketches() and not drop_meaning
    return False


def rebuild(shards: Shards, wait: float, progress: Progress, drop_meaning: bool) -> None:
    with shards.locked(wait):
        for shard in shards.all:
            rebuild_shard(shard, shard.versions(), progress, _keeps_sketches(shard, drop_meaning))


def rebuild_what_is_left(
    shards: Shards, wait: float, progress: Progress, drop_meaning: bool
) -> tuple[str, ...]:
    """Names the lost first, since a run that is cut short could not name them later."""
    with shards.locked(wait):
        left = salvaged(shards)
        for notice in left.notices():
            send(notice)
        if shards.folder and shards.all[0].folder != shards.folder:
            _native.restore_shards(shards.folder, len(left.by_shard))
            shards.all = Shards.open(shards.folder, damaged=True).all
        for shard, versions in zip(shards.all, left.by_shard, strict=True):
            rebuild_shard(shard, versions, progress, _keeps_sketches(shard, drop_meaning))
    return left.lost_ids


def rebuild_shard(
    shard: Shard, versions: list[Version], progress: Progress, sketches: bool
) -> None:
    """Empties `versions`, whose files could otherwise not be deleted on Windows."""
    fresh = shard if shard.folder else Shard(None, sketches)
    alone, store = Shards([fresh], shard.folder), fresh.store
    with closing(store.rebuilder(sketches=sketches) if shard.folder else store.writer()) as writer:
        transaction = Transaction(alone, {0: writer})
        for header, text in texts(alone, versions):
            transaction.write(header, text)
            progress(header.id)
        versions.clear()
        transaction.purge(0)
        transaction.finish()
    shard.store = store
    shard.release()
