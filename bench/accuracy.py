"""How right the aligner and `scan` are."""

import random
import re
from collections import Counter
from collections.abc import Iterator

import copytrail
from copytrail import Document, _native
from copytrail.evaluation.pan import read_pairs
from copytrail.evaluation.plagdet import quality

from bench import corpora
from bench.results import Row, at_least, at_most, share


def pan13() -> Iterator[Row]:
    result = copytrail.evaluate(corpora.corpus("pan13"))
    overall = result.overall
    assert overall.plagdet and overall.precision
    rest = f" (recall {overall.recall:.3f}, granularity {overall.granularity:.3f})"
    yield at_least("plagdet on pan13", overall.plagdet, 0.935, detail=rest)
    yield at_least("its precision", overall.precision, 0.95)
    yield Row("plagdet where each piece of a passage is a detection", _plagdet_of_pieces())
    verbatim, *others = result.kinds[1:]
    yield at_least("plagdet on its verbatim cases", verbatim.plagdet or 0, 0.975)
    figures = " / ".join(f"{kind.plagdet:.3f}" for kind in others)
    yield Row("plagdet on its random / translation / summary cases", figures)
    baseline = copytrail.evaluate(corpora.corpus("pan13"), corpora.corpus("pan13-baseline"))
    yield Row("plagdet of PAN's baseline", f"{baseline.overall.plagdet:.3f}")


def _plagdet_of_pieces() -> str:
    """A passage spans the gaps between its pieces, which a report does not count as reused."""
    texts, outcomes = corpora.pan_documents(), []
    for pair in read_pairs(corpora.corpus("pan13")):
        suspect, source = texts.get(str(pair.suspect)), texts.get(str(pair.source))
        report = suspect and source and copytrail.compare(suspect, source, keep_references=True)
        passages = report.sources[0].passages if report else ()
        outcomes.append((pair.cases, [piece for passage in passages for piece in passage.pieces]))
    found = quality("pieces", outcomes)
    parts = f"precision {found.precision:.3f}, recall {found.recall:.3f}"
    return f"{found.plagdet:.3f} ({parts}, granularity {found.granularity:.3f})"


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
    yield at_most(
        "of 2,000 pairs of 50 KB slices of books by different authors, matches", matches, 0, "{}"
    )
    papers = corpora.documents("acl-papers/texts")
    reports = [copytrail.compare(*rng.sample(papers, 2)) for _ in range(2000)]
    starts = [_start(r.sources[0].passages[0].text) for r in reports if r.similarity]
    yield Row("of 2,000 random pairs of ACL papers, matches", f"{len(starts)}: {'; '.join(starts)}")


def _start(text: str) -> str:
    return f'"{" ".join(corpora.WORD.findall(text)[:7])}"'


def reuters() -> Iterator[Row]:
    articles = {article.id: article for article in corpora.documents("reuters/texts")}
    first = list(articles.values())[:1000]
    everything = copytrail.scan(first, keep_stock=True, keep_references=True)
    reported = {frozenset((pair.a, pair.b)) for pair in everything.pairs}
    found = [pair in reported for pair in _every_matching_pair(first)]
    yield share(
        "of the pairs that aligning all of 1,000 articles finds, found by `scan`", found, 0.98
    )

    pairs = copytrail.scan(articles.values()).pairs
    yield Row(f"pairs among all {len(articles):,}", f"{len(pairs):,}")
    copies = Counter(article.text for article in articles.values()).values()
    exact = sum(count * (count - 1) // 2 for count in copies)
    kept = sum(articles[pair.a].text == articles[pair.b].text for pair in pairs)
    yield at_least("of their pairs of exact duplicates, reported", kept, exact, "{}")
    tickers = {name: set(re.findall(r"&lt;([^>]+)>", a.text)) for name, a in articles.items()}
    whole = ((tickers[p.a], tickers[p.b]) for p in pairs if min(p.a_share, p.b_share) >= 0.99)
    forms = sum(bool(ours and theirs and not ours & theirs) for ours, theirs in whole)
    yield at_most("pairs that cover 99% of both and name different companies", forms, 299, "{}")


def _every_matching_pair(documents: list[Document]) -> set[frozenset[str]]:
    texts = [document.text for document in documents]
    return {
        frozenset((a.id, b.id))
        for a in documents
        for b, found in zip(
            documents, _native.align_texts(_native.Suspect(a.text), texts), strict=True
        )
        if found[0] and a is not b
    }
