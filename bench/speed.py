"""Lookups and indexing against their peers."""

import os
import random
import statistics
from collections.abc import Callable, Iterator
from functools import partial

import copytrail
import tantivy
from copytrail import Archive, Document

from bench import corpora
from bench.processes import output, python
from bench.results import Row, at_least, at_most
from bench.timing import both, race, seconds, threads

TIMES = "{:.1f}×"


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
    papers = sorted(map(str, corpora.corpus("acl-papers/texts").iterdir()))[::8]
    yield from _against_peers("pan13/src", list(corpora.pan_reuse())[::6])
    yield from _against_peers("acl-papers/texts", papers[::3])


def _against_peers(name: str, files: list[str]) -> Iterator[Row]:
    archive, sources = corpora.archive_of(name), sorted(corpora.corpus(name).iterdir())
    bm25 = _tantivy_index([source.text for source in corpora.documents(name)])

    def bare_query(query: Document) -> None:
        words = " ".join(corpora.WORD.findall(query.text.lower()))
        assert bm25.searcher().search(bm25.parse_query(words, ["text"]), 10).hits

    times = []
    for query in map(copytrail.read, files):
        contenders = (
            partial(
                output,
                python(),
                "-m",
                "copytrail",
                "check",
                query.id,
                "--against",
                archive.path,
            ),
            partial(output, "sim_text", "-S", "-n", "-T", query.id, "/", *sources),
            partial(archive.check, query),
            partial(bare_query, query),
        )
        times.append(list(map(seconds, contenders)))
    command, peer, call, bare = map(statistics.median, zip(*times, strict=True))
    for what, ours, theirs in (
        ("the command `check` against the command `sim_text`", command, peer),
        ("a call on an open archive against that command", call, peer),
        ("that call against a BM25 query, which gives no passages", call, bare),
    ):
        yield Row(f"{name}: {what}", f"{theirs / ours:.1f}× as fast{both(ours, theirs)}")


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
            2 if name == "books" else 1,
            TIMES,
            rates,
        )
        size = made.info().bytes / text_bytes
        yield at_most(
            f"size of that archive over its text ({text_bytes / 1e6:.0f} MB)", size, 1, "{:.2f}"
        )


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
            f"two cores against one: {name}", times[1] / times[0], 1.3, "{:.2f}×", both(*times)
        )
