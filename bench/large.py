"""An archive of 10 GB beside one of 200 MB, and the cost of reading reference corpora."""

import bz2
import shutil
import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from copytrail import Archive

from bench import corpora, synthetic
from bench.processes import Measured, measure
from bench.results import Row, at_most
from bench.retrieval import planted_sentences
from bench.timing import both, seconds

_SYNTHETIC_BYTES = 9_790_000_000
_INDEX = "Archive.create(names[0]).add(names[1:]).added"


def _indexed(*inputs: Path) -> tuple[Archive, Measured]:
    target = corpora.scratch_folder()
    run = measure(_INDEX, target, *inputs)
    return Archive.open(target), run


def ten_gigabytes() -> Iterator[Row]:
    real = [corpora.corpus("pan13/src"), corpora.corpus("books")]
    made_up, archives = synthetic.saved(_SYNTHETIC_BYTES), []
    for name, folders in (("200 MB", real), ("10 GB", [*real, made_up])):
        archive, run = _indexed(*folders)
        text = sum(file.stat().st_size for folder in folders for file in folder.iterdir())
        yield Row(f"indexing {name} from files", f"{text / run.seconds / 1e6:.0f} MB/s")
        yield at_most("its peak memory", run.peak_megabytes, 1000, "{:.0f} MB")
        yield at_most("the archive's size over its text", archive.info().bytes / text, 1, "{:.2f}")
        archives.append(archive)
    shutil.rmtree(made_up)

    queries = [corpora.pan_documents()[name] for name in corpora.pan_reuse()]
    for archive in archives:  # the first reads come from the disk, and check its pages
        list(archive.check_many(queries))
    times = [[seconds(partial(archive.check, query)) for archive in archives] for query in queries]
    small, large = map(statistics.median, zip(*times, strict=True))
    yield at_most(
        "a lookup in 10 GB over one in 200 MB", large / small, 7, "{:.1f}×", both(large, small)
    )
    check = "Archive.open(names[0]).check(names[1]).similarity"
    first = statistics.median(measure(check, archives[1].path, q.id).seconds for q in queries[:9])
    yield Row("a new process's first lookup in 10 GB, with opening it", f"{first:.2f} s")
    yield from planted_sentences(archives[1], (0.99, 0.90))
    doomed = [book.id for book in corpora.documents("books")[::100]]
    removals = [
        measure("Archive.open(names[0]).remove(names[1])", archives[1].path, name)
        for name in doomed
    ]
    most = max(run.written_megabytes for run in removals)
    typical = f" (in {statistics.median(run.seconds for run in removals):.2f} s)"
    yield at_most(
        f"the most that one of {len(doomed)} removals wrote", most, 40, "{:.0f} MB", typical
    )


def reference_corpora() -> Iterator[Row]:
    """Each sample is repeated under other names, so that start-up does not count."""
    samples, folder = corpora.corpus("corpus-samples"), corpora.scratch_folder()
    dump = bz2.decompress((samples / "enwiki-pages-articles.xml.bz2").read_bytes())
    first, last = dump.index(b"<page>"), dump.rindex(b"</mediawiki>")
    pages = (dump[first:last].replace(b"<title>", b"<title>%d " % n) for n in range(20))
    wiki = folder / "wiki.xml.bz2"
    wiki.write_bytes(bz2.compress(dump[:first] + b"".join(pages) + dump[last:]))
    articles = corpora.scratch_folder()
    for number in range(1000):
        shutil.copy(samples / "PMC5828200.nxml", articles / f"{number}.nxml")
    for what, given in (("Wikipedia articles", wiki), ("JATS articles", articles)):
        archive, run = _indexed(given)
        text = sum(entry.characters for entry in archive.entries())
        rates = (
            f"{run.answer / run.seconds:.0f} a second, {text / run.seconds / 1e6:.1f} MB of text"
        )
        yield Row(f"indexing {run.answer:,} {what}", f"{rates} a second")
