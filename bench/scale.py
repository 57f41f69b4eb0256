"""What a lookup costs on a cluster, by the number of shards."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from copytrail import Archive
from copytrail.distributed.client import connect

from bench import corpora
from bench.results import Row
from bench.timing import seconds


def _loopback_bytes() -> int:
    """Everything that the client, the scheduler and the workers send one another."""
    lines = Path("/proc/net/dev").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.split()[0] == "lo:")


def shards() -> Iterator[Row]:
    queries, folders = (
        list(corpora.pan_reuse())[:384],
        [corpora.corpus(n) for n in ("pan13/src", "books")],
    )
    single = corpora.archive_of("pan13/src", "books")
    expected = list(single.check_many(queries))
    alone = seconds(lambda: list(single.check_many(queries))) / len(queries)
    yield Row("one archive, no cluster", f"{alone * 1000:.1f} ms a lookup")
    with connect("local", workers=2) as client:
        for count in (1, 2, 4, 16):
            archive = Archive.create(corpora.scratch_folder(), shards=count)
            indexing = seconds(partial(archive.add, folders, client=client))
            check = partial(archive.check_many, queries, client=client)
            assert list(check()) == expected
            before = _loopback_bytes()
            taken = seconds(lambda check=check: list(check())) / len(queries)
            sent = (_loopback_bytes() - before) / len(queries)
            measured = f"{taken * 1000:.1f} ms and {sent / 1000:.0f} KB a lookup"
            measured += f"; indexed in {indexing:.1f} s"
            yield Row(f"{count} shard{'s' * (count > 1)} on two workers", measured)
