"""How right the aligner and `scan` are."""

import random
import time
from collections.abc import Iterator

import copytrail
from copytrail import Document, _native

from bench import corpora
from bench.results import Row, at_least, at_most, share


def pan13() -> Iterator[Row]:
    result = copytrail.evaluate(corpora.corpus("pan13"))
    overall = result.overall
    assert overall.plagdet and overall.precision
    rest = f" (recall {overall.recall:.3f}, granularity {overall.granularity:.3f})"
    yield at_least("plagdet on pan13", overall.plagdet, 0.935, detail=rest)
    yield at_least("its precision", overall.precision, 0.95)
    verbatim, *others = result.kinds[1:]
    yield at_least("plagdet on its verbatim cases", verbatim.plagdet or 0, 0.975)
    figures = " / ".join(f"{kind.plagdet:.3f}" for kind in others)
    yield Row("plagdet on its random / translation / summary cases", figures)
    baseline = copytrail.evaluate(corpora.corpus("pan13"), corpora.corpus("pan13-baseline"))
    yield Row("plagdet of PAN's baseline", f"{baseline.overall.plagdet:.3f}")


def clough() -> Iterator[Row]:
    pairs = corpora.clough_pairs()
    found = [(label, copytrail.compare(a, b).similarity > 0) for a, b, label in pairs]
    yield at_least(
        "clough: of 57 copied answers, with a passage", found.count((True, True)), 53, "{}"
    )
    yield at_most(
        "clough: of 38 independent answers, with a passage", found.count((False, True)), 1, "{}"
    )
    copied = {frozenset((a.id, b.id)) for a, b, label in pairs if label}
    scanned = copytrail.scan(corpora.corpus("clough/texts")).pairs
    paired = {frozenset((p.a, p.b)) for p in scanned if "orig_" in p.a or "orig_" in p.b}
    f = 2 * len(paired & copied) / (len(paired) + len(copied))
    yield at_least("clough: F of `scan` on answers with their originals", f, 0.95)


def strangers() -> Iterator[Row]:
    """These slices had no part in choosing the aligner's constants."""
    books, rng = [b for b in corpora.documents("books") if len(b.text) > 60_000], random.Random(7)
    matches = pairs = 0
    while pairs < 2000:
        a, b = rng.sample(books, 2)
        if corpora.author(a) != corpora.author(b):
            slices = (Document(corpora.excerpt(book.text, 50_000, rng)) for book in (a, b))
            matches += copytrail.compare(*slices).similarity > 0
            pairs += 1
    yield at_most("of 2,000 pairs of 50 KB slices by different authors, matches", matches, 0, "{}")
    papers = corpora.documents("acl-papers/texts")
    matches = sum(copytrail.compare(*rng.sample(papers, 2)).similarity > 0 for _ in range(2000))
    yield Row("of 2,000 random pairs of ACL papers, matches", str(matches))


def reuters() -> Iterator[Row]:
    articles = corpora.documents("reuters/texts")
    for size in (1000, len(articles)):
        started = time.perf_counter()
        scan = copytrail.scan(articles[:size])
        counts = f"{scan.aligned:,} pairs aligned, {len(scan.pairs):,} reported"
        limit = 5 * len(scan.pairs) + 2 * size
        measured = f"{time.perf_counter() - started:.1f} s, {counts}"
        yield Row(
            f"`scan` of {size:,} Reuters articles",
            measured,
            f"≤ {limit:,} aligned",
            scan.aligned <= limit,
        )
        if size == 1000:
            yield Row(
                "its candidates before screening, each way", f"{_screened(articles[:size]):,}"
            )
            reported = {frozenset((pair.a, pair.b)) for pair in scan.pairs}
            found = [pair in reported for pair in _every_matching_pair(articles[:size])]
            yield share("of the pairs that comparing every pair finds, found", found, 0.99)


def _every_matching_pair(documents: list[Document]) -> set[frozenset[str]]:
    texts = [document.text for document in documents]
    return {
        frozenset((a.id, b.id))
        for a in documents
        for b, found in zip(
            documents, _native.align_texts(_native.Suspect(a.text), texts), strict=True
        )
        if found and a is not b
    }


def _screened(documents: list[Document]) -> int:
    archive = copytrail.Archive.in_memory()
    archive.add(documents)
    suspects = (_native.Suspect(document.text) for document in documents)
    snapshots = archive._shards.snapshots()
    return sum(
        len(_native.retrieve(suspect, snapshots, all_if_small=False, screen=False).candidates)
        for suspect in suspects
    )
