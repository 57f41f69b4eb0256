"""Verifying, exporting and rebuilding. All three work from the stored text."""

import json
from collections import Counter
from collections.abc import Callable, Iterator

from copytrail.archive.batches import Batches
from copytrail.archive.entry import CURRENT_TAG, EARLIER_TAG, Archived, find, id_tag
from copytrail.archive.shards import Shard, Shards, named, reading, shard_of
from copytrail.document import digest_of
from copytrail.errors import ArchiveDamagedError
from copytrail.reading.records import record_of

Progress = Callable[[str], None]


def stored_versions(shard: Shard) -> list[Archived]:
    with reading(shard.folder):
        found = map(Archived.of, shard.store.documents())
        return sorted(found, key=lambda item: (item.entry.id, item.entry.version))


def _checked_text(item: Archived) -> str:
    text = item.stored.text()
    if digest_of(text.encode()) != item.entry.digest:
        raise ArchiveDamagedError(f"is damaged: the text of {item.entry.id} is not what was stored")
    return text


def verify(shards: Shards, progress: Progress) -> int:
    total = 0
    for number, shard in enumerate(shards.all):
        with reading(shard.folder):
            if damage := shard.store.faults():
                raise ArchiveDamagedError("; it ".join(damage))
            snapshot = shard.snapshot()
            versions = list(map(Archived.of, snapshot.documents()))
            tagged = snapshot.count(CURRENT_TAG) + snapshot.count(EARLIER_TAG)
            if tagged != len(versions):
                counts = f"{tagged:,} documents, and its store {len(versions):,}"
                raise ArchiveDamagedError(f"is damaged: its index has {counts}")
            current = Counter(item.entry.id for item in versions if not item.entry.earlier)
            for item in versions:
                entry = item.entry
                _checked_text(item)
                faults = {
                    "is in the wrong shard": shard_of(entry.id, len(shards.all)) != number,
                    "is stored twice": current[entry.id] > 1,
                    "is not indexed": entry
                    not in [v.entry for v in find(snapshot, id_tag(entry.id))],
                }
                for fault in (fault for fault, found in faults.items() if found):
                    raise ArchiveDamagedError(f"is damaged: {entry.id} {fault}")
                progress(entry.id)
        total += len(versions)
    return total


def export_lines(shards: Shards, progress: Progress) -> Iterator[str]:
    versions = [item for shard in shards.all for item in stored_versions(shard)]
    for item in sorted(versions, key=lambda item: (item.entry.id, item.entry.version)):
        with reading(shards.name):
            document = item.entry.document(_checked_text(item))
        yield json.dumps(record_of(document, item.entry.version, item.entry.earlier)) + "\n"
        progress(document.id)


def rebuild(shards: Shards, wait: float, progress: Progress) -> None:
    for shard in shards.all:
        with shard.writing(wait, rebuilding=True) as writer, named(shard.folder):
            batches = Batches({0: writer})
            for item in stored_versions(shard):
                batches.write(0, item.entry, _checked_text(item))
                progress(item.entry.id)
            batches.finish()
            writer.publish()
