"""Lookups and indexing against their peers."""

import os
import random
import statistics
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial

import copytrail
import tantivy
from copytrail import Archive, Document

from bench import corpora, synthetic
from bench.release import output
from bench.results import Row, at_least, at_most
from bench.timing import both, race, seconds, threads

TIMES = "{:.1f}×"
_SYNTHETIC_BYTES = 1_790_000_000
# A child's own count starts from its parent's, so it is read from /proc.
_INDEX_AND_TELL_MEMORY = """
import re, sys, warnings, copytrail
warnings.simplefilter("ignore")
copytrail.Archive.create(sys.argv[1]).add(sys.argv[2:])
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


@cache
def _from_files(size: str) -> tuple[Archive, float, float, int]:
    """An archive made by a process of its own, with its seconds, peak megabytes and text bytes."""
    folders = [corpora.corpus("pan13/src"), corpora.corpus("books")]
    folders += [synthetic.folder(_SYNTHETIC_BYTES)] if size == "2 GB" else []
    target, peak = corpora.scratch_folder(), []
    taken = seconds(
        lambda: peak.append(output(sys.executable, "-c", _INDEX_AND_TELL_MEMORY, target, *folders))
    )
    text = sum(file.stat().st_size for folder in folders for file in folder.iterdir())
    return Archive.open(target), taken, int(peak[0]) / 1000, text


def _tantivy_index(texts: list[str]) -> tantivy.Index:
    schema = tantivy.SchemaBuilder().add_text_field("text", stored=True, tokenizer_name="en_stem")
    index = tantivy.Index(schema.build(), str(corpora.scratch_folder()))
    writer = index.writer(512_000_000, len(os.sched_getaffinity(0)))
    for text in texts:
        writer.add_document(tantivy.Document(text=text))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    return index


def lookups() -> Iterator[Row]:
    archives = [corpora.archive_of("pan13/src"), _from_files("200 MB")[0], _from_files("2 GB")[0]]
    bm25 = _tantivy_index([source.text for source in corpora.documents("pan13/src")])
    sources = sorted(corpora.corpus("pan13/src").iterdir())
    queries = [corpora.pan_documents()[name] for name in corpora.pan_reuse()]

    def bare_query(query: Document) -> None:
        words = " ".join(corpora.WORD.findall(query.text.lower()))
        assert bm25.searcher().search(bm25.parse_query(words, ["text"]), 10).hits

    contenders: list[Callable[[Document], object]] = [*(a.check for a in archives), bare_query]
    for contender in contenders:
        contender(queries[0])
    times, slow = [], []
    for number, query in enumerate(queries):
        times.append([seconds(partial(contender, query)) for contender in contenders])
        if number % 24 == 0:
            slow.append(
                seconds(partial(output, "sim_text", "-S", "-n", "-T", query.id, "/", *sources))
            )
    small, books, large, bare = map(statistics.median, zip(*times, strict=True))
    peer = statistics.median(slow)
    what = "lookup with passages"
    yield at_least(
        f"{what} in pan13/src, against sim_text", peer / small, 50, TIMES, both(small, peer)
    )
    yield Row(
        "its time over a bare Tantivy BM25 query's", TIMES.format(small / bare) + both(small, bare)
    )
    yield at_least(
        f"{what}, books added, against sim_text on pan13/src",
        peer / books,
        20,
        TIMES,
        both(books, peer),
    )
    yield at_most("its time with the books added", books / small, 2, TIMES, both(books, small))
    yield at_most(
        "its time with 2 GB, mostly synthetic", large / small, 4, TIMES, both(large, small)
    )


def mass_copies() -> Iterator[Row]:
    """Each copy has a line of its own, and then the same 150 words."""
    rng, books = random.Random(4), corpora.documents("books")
    paragraph = " ".join(corpora.excerpt(books[0].text, 3000, rng).split()[:150])
    archives = {
        copies: Archive.create(corpora.scratch_folder()) for copies in (2_001, 50_000, 500_000)
    }
    for copies, archive in archives.items():
        archive.add(Document(f"Essay {n}. {paragraph}", f"{n}") for n in range(copies))
    times, reports = race(
        *(partial(a.check, Document(paragraph)) for a in archives.values()), rounds=15
    )
    assert all(report.similarity == 1 and report.limited for report in reports)
    for copies, taken in list(zip(archives, times, strict=True))[1:]:
        what = f"lookup of a paragraph that {copies:,} documents hold, over one that 2,001 hold"
        yield Row(what, TIMES.format(taken / times[0]) + both(taken, times[0]))


def _index(documents: Iterator[Document]) -> Archive:
    archive = Archive.create(corpora.scratch_folder())
    archive.add(documents)
    return archive


def indexing() -> Iterator[Row]:
    for name in ("pan13/src", "books"):
        texts = [document.text for document in corpora.documents(name)]
        text_bytes = sum(len(text.encode()) for text in texts)
        times, (made, _) = race(
            lambda texts=texts: _index(Document(text, f"{n}") for n, text in enumerate(texts)),
            partial(_tantivy_index, texts),
            rounds=3 if name == "books" else 7,
        )
        rates = (
            f" ({text_bytes / times[0] / 1e6:.0f} against {text_bytes / times[1] / 1e6:.0f} MB/s)"
        )
        yield at_least(
            f"indexing {name} from strings, against PyPI tantivy",
            times[1] / times[0],
            1,
            TIMES,
            rates,
        )
        yield at_most(
            f"size of that archive over its text ({text_bytes / 1e6:.0f} MB)",
            made.info().bytes / text_bytes,
            1,
            "{:.2f}",
        )
    for size_name in ("200 MB", "2 GB"):
        archive, taken, peak, text = _from_files(size_name)
        yield Row(f"indexing {size_name} from files", f"{text / taken / 1e6:.0f} MB/s")
        yield at_most(
            "size of that archive over its text", archive.info().bytes / text, 1, "{:.2f}"
        )
        yield at_most("peak memory while indexing it", peak, 1000, "{:.0f} MB")
    growth = _from_files("2 GB")[2] / _from_files("200 MB")[2]
    yield at_most("peak memory at 2 GB over that at 200 MB", growth, 1.25, "{:.2f}×")


def two_cores() -> Iterator[Row]:
    books, papers = corpora.documents("books"), corpora.documents("acl-papers/texts")
    suspects, archive = corpora.documents("pan13/susp")[:600], corpora.archive_of("pan13/src")
    jobs: dict[str, Callable[[], object]] = {
        "`index` of the books": lambda: len(_index(iter(books))),
        "`scan` of 80 papers": lambda: copytrail.scan(papers[:80]).pairs,
        "`check_many` of 600 documents": lambda: list(archive.check_many(suspects)),
    }

    def on(count: int, job: Callable[[], object]) -> object:
        with threads(count):
            return job()

    for name, job in jobs.items():
        times, answers = race(partial(on, 2, job), partial(on, 1, job), rounds=3)
        assert answers[0] == answers[1]
        yield at_least(
            f"two cores against one: {name}", times[1] / times[0], 1.7, "{:.2f}×", both(*times)
        )
