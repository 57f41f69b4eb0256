"""How much of what is there a lookup finds."""

import random
from collections.abc import Iterator

import copytrail
from copytrail import Archive, Document, Report

from bench import corpora
from bench.results import Row, share


def _big_archive() -> Archive:
    return corpora.archive_of("pan13/src", "books")


def _verified(report: Report, document: Document, archive: Archive) -> Report:
    """Every figure here rests on reports whose offsets slice both texts rightly."""
    for source in report.sources:
        stored = archive.get(source.id)
        assert stored is not None
        for passage in source.passages:
            assert document.text[passage.start : passage.end] == passage.text
            assert stored.text[passage.source_start : passage.source_end] == passage.source_text
    return report


def _check(archive: Archive, document: Document) -> Report:
    return _verified(archive.check(document), document, archive)


def _finds(report: Report, source_id: str, place: range) -> bool:
    return any(
        passage.start < place.stop and place.start < passage.end
        for source in report.sources
        if source.id == source_id
        for passage in source.passages
    )


def labelled_sources() -> Iterator[Row]:
    archive, texts = _big_archive(), corpora.pan_documents()
    every, verbatim, comparable = [], [], []
    for suspect, pairs in corpora.pan_reuse().items():
        found = {source.id for source in _check(archive, texts[suspect]).sources}
        for pair in pairs:
            source = str(pair.source)
            every.append(source in found)
            if pair.kind.endswith("no-obfuscation"):
                verbatim.append(source in found)
            if source in texts and copytrail.compare(texts[suspect], texts[source]).similarity:
                comparable.append(source in found)
    yield share("labelled verbatim sources found", verbatim, 0.99)
    yield share("labelled sources found", every, 0.95)
    yield share("of the labelled sources that `compare` finds, found", comparable, 0.99)


def planted_sentences(
    archive: Archive | None = None, targets: tuple[float, float] = (0.98, 0.90)
) -> Iterator[Row]:
    archive, books, rng = archive or _big_archive(), corpora.documents("books"), random.Random(1)
    essays = corpora.documents("acl-papers/texts")
    for length, target in zip((20, 12), targets, strict=True):
        found: list[bool] = []
        while len(found) < 1000:
            book = rng.choice(books)
            choices = corpora.sentences(corpora.excerpt(book.text, 5000, rng))
            fitting = [text for text in choices if len(corpora.WORD.findall(text)) == length]
            if fitting:
                host = corpora.excerpt(rng.choice(essays).text, 5000, rng)
                text, [place] = corpora.planted(host, fitting[:1], rng)
                found.append(_finds(_check(archive, Document(text)), book.id, place))
        yield share(f"a planted sentence of {length} words found", found, target)


def small_archives() -> Iterator[Row]:
    """The 200 documents are too many blocks to be compared in full."""
    texts, rng = corpora.pan_documents(), random.Random(2)
    pairs = [pair for pairs in corpora.pan_reuse().values() for pair in pairs]
    pairs = [pair for pair in pairs if str(pair.source) in texts]
    filler = corpora.documents("acl-papers/texts")
    for everywhere in (False, True):
        found = []
        for pair in rng.sample(pairs, 250):
            suspect, source = texts[str(pair.suspect)], texts[str(pair.source)]
            held = f"\n\n{source.text}" if everywhere else ""
            others = [Document(other.text[:15000] + held) for other in rng.sample(filler, 199)]
            archive = Archive.in_memory()
            archive.add([source, *others])
            report = archive.check(suspect, keep_stock=True)
            for passage in copytrail.compare(suspect, source, keep_stock=True).sources[0].passages:
                found.append(_finds(report, source.id, range(passage.start, passage.end)))
        which = f"200 documents{' that all hold them' if everywhere else ''}"
        yield share(f"passages that `compare` finds, found among {which}", found, 0.99)


def long_documents() -> Iterator[Row]:
    archive, books, rng = _big_archive(), corpora.documents("books"), random.Random(3)
    papers = "\n\n".join(paper.text for paper in corpora.documents("acl-papers/texts")[:40])
    host = " ".join(papers.split()[:80_000])
    sources = rng.sample([book for book in books if len(book.text) > 100_000], 100)
    passages = [" ".join(corpora.excerpt(b.text, 4000, rng).split()[:50]) for b in sources]
    text, places = corpora.planted(host, passages, rng)
    report = _check(archive, Document(text))
    found = [_finds(report, book.id, place) for book, place in zip(sources, places, strict=True)]
    yield share("sources planted in an 80,000-word thesis found", found, 1.0)

    unrelated = Archive.in_memory()
    authors = ("Jane Austen", "Jack London", "Anthony Trollope", "Joseph Conrad")
    unrelated.add(book for book in books if corpora.author(book) not in authors)
    strangers = [book for book in books if corpora.author(book) in authors][::3]
    sources_found = [source for book in strangers for source in _check(unrelated, book).sources]
    starts = "; ".join(
        f'"{" ".join(corpora.WORD.findall(s.passages[0].text)[:6])}"' for s in sources_found
    )
    yield Row(
        f"sources of {len(strangers)} novels among other authors' books",
        f"{len(sources_found)}: {starts}",
    )
