"""The way to a transaction."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from copytrail.store.shards import Shards
from copytrail.store.transaction import Transaction
from copytrail.store.upkeep import rebuild_shard
from copytrail.system.notices import notify


@contextmanager
def changing(
    shards: Shards, wait: float, shard: int | None = None, meaning: bool = False
) -> Iterator[Transaction]:
    """Locks all shards or one, and migrates them. What is not committed by the end is dropped.

    With `meaning`, those that have no sketches first get them.
    """
    with shards.locked(wait, shard), ExitStack() as opened:
        numbers = range(len(shards.all)) if shard is None else [shard]
        chosen = [shards.all[n] for n in numbers]
        older = [each for each in chosen if each.store.needs_migration()]
        if older:
            notify("migrating", "is being rebuilt once, in this release's format", shards.name)
        lacking = [each for each in chosen if meaning and not each.store.has_sketches()]
        if any(each.snapshot().blocks for each in lacking):
            notify("migrating", "is being rebuilt once, with vectors for meaning", shards.name)
        for outdated in dict.fromkeys(older + lacking):
            rebuild_shard(outdated, outdated.versions(), lambda _: None, meaning)
        writers = {n: opened.enter_context(closing(shards.all[n].store.writer())) for n in numbers}
        yield Transaction(shards, writers)
