"""The work that is hard: one subject, crowds of similar texts, very long texts, and single adds."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench import corpora
from bench.processes import measure, typical
from bench.results import Row, at_most
from bench.timing import both

TIMES = "{:.1f}×"
_ROUNDS = 3
_SCAN = "len(copytrail.scan(names).pairs)"
_CHECK = "sum(len(r.sources) for r in Archive.open(names[0]).check_many(names[1:]))"


def one_subject() -> Iterator[Row]:
    papers, news = sorted(corpora.corpus("acl-papers/texts").iterdir()), corpora.corpus("reuters")
    archive = corpora.archive_of("acl-papers/texts").path
    jobs = {
        "`check` of every eighth ACL paper among all 1,005": (_CHECK, archive, *papers[::8]),
        "`scan` of 400 ACL papers": (_SCAN, *papers[:400]),
        "`scan` of 10,788 Reuters articles": (_SCAN, news / "texts"),
    }
    for what, job in jobs.items():
        run = typical([measure(*job) for _ in range(_ROUNDS)])
        assert run.answer
        yield Row(what, f"{run.seconds:.1f} s")


def _saved(texts: Sequence[str]) -> Path:
    folder = corpora.scratch_folder()
    for number, text in enumerate(texts):
        (folder / f"{number:04}.txt").write_text(text, encoding="utf-8")
    return folder


def crowds() -> Iterator[Row]:
    rng, books = random.Random(5), corpora.documents("books")
    papers = corpora.documents("acl-papers/texts")
    prompt = " ".join(corpora.excerpt(papers[0].text, 2000, rng).split()[:80])
    essays = [
        f"{prompt}\n\n{corpora.excerpt(rng.choice(books).text, 5000, rng)}" for _ in range(1000)
    ]
    few, many = (
        typical([measure(_SCAN, folder) for _ in range(_ROUNDS)]).seconds
        for folder in (_saved(essays[:100]), _saved(essays))
    )
    what = "`scan` of 1,000 essays of 5 KB that share a prompt, over 100"
    yield at_most(what, many / few, 15, TIMES, both(many, few))

    words = corpora.excerpt(books[0].text, 5000, rng).split()
    copies = [
        " ".join(rng.choice(words) if rng.random() < 0.03 else word for word in words)
        for _ in range(2000)
    ]
    facts = "[len((s := copytrail.scan(names)).pairs), [len(c.documents) for c in s.clusters]]"
    scan = measure(facts, _saved(copies))
    assert scan.answer[1] == [2000]
    what = "`scan` of 2,000 near copies of 5 KB, each with 3% of its words changed"
    yield at_most(what, scan.seconds, 30, "{:.1f} s", f" (one cluster, {scan.answer[0]:,} pairs)")


def long_texts() -> Iterator[Row]:
    rng, books = random.Random(6), corpora.documents("books")
    text = "\n\n".join(book.text.replace("\r", "") for book in books[::8])
    compared = []
    for size in (10_000_000, 20_000_000):
        paragraphs = text[:size].split("\n\n")
        rng.shuffle(paragraphs)
        files = sorted(_saved(["\n\n".join(paragraphs), text[:size]]).iterdir())
        compared.append(
            measure("copytrail.compare(*map(copytrail.read, names)).similarity", *files)
        )
        assert compared[-1].answer > 0.9
    what = "peak memory of `compare` of 10 MB with its paragraphs shuffled"
    yield at_most(what, compared[0].peak_megabytes, 800, "{:.0f} MB")
    (short, short_peak, *_), (long, long_peak, *_) = compared
    yield Row(
        "the same for 20 MB, over 10 MB",
        f"{long_peak / short_peak:.1f}× the memory and {long / short:.1f}× the time",
    )
    check, archive = (
        "Archive.open(names[0]).check(copytrail.read(names[1])).similarity",
        corpora.archive_of("books").path,
    )
    files = sorted(_saved([text[:2_000_000], text[:20_000_000]]).iterdir())
    checked = [typical([measure(check, archive, file) for _ in range(_ROUNDS)]) for file in files]
    assert all(run.answer > 0.99 for run in checked)
    short, long = (run.seconds for run in checked)
    what = "`check` of 20 MB of the books against all of them, over 2 MB"
    yield at_most(what, long / short, 15, TIMES, both(long, short))


def single_adds() -> Iterator[Row]:
    files = sorted(_saved([d.text for d in corpora.documents("pan13/src")[:2500]]).iterdir())
    setup = "archive = Archive.create(names[0]); texts = list(map(copytrail.read, names[1:]))"
    adding = "sum(archive.add(text).added for text in texts)"
    run = measure(adding, corpora.scratch_folder(), *files, setup=setup)
    assert run.answer == len(files)
    what = "adding 2,500 documents one by one to an open archive"
    yield Row(what, f"{1000 * run.seconds / len(files):.1f} ms each")
    text = sum(file.stat().st_size for file in files) / 1e6
    yield at_most("what that writes, over their text", run.written_megabytes / text, 10, TIMES)
