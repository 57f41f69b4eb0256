"""Lookups in other languages and scripts, with no language option."""

import random
import re
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import copytrail
from copytrail import Archive, Document, Report, _native

from bench import corpora
from bench.results import Row, share


def _articles(text: str) -> tuple[str, list[str]]:
    """The preamble and the 30 articles, without their headings."""
    parts = [part for part in re.split(r"\n {2,3}\n", text) if part.strip()]
    bodies = ["\n".join(map(str.strip, part.strip().splitlines()[1:])) for part in parts[-30:]]
    return "\n".join(parts[:-30]), bodies


def _changed(text: str, other: str, rng: random.Random) -> str:
    """Replaces a tenth of the words by words of another text."""

    def words(of: str) -> list[tuple[int, int]]:
        suspect = _native.Suspect(of)
        return suspect.spans_of([(n, n + 1) for n in range(suspect.words)])

    spans, substitutes = words(text), words(other)
    for start, end in sorted(rng.sample(spans, round(len(spans) / 10)), reverse=True):
        text = text[:start] + other[slice(*rng.choice(substitutes))] + text[end:]
    return text


def _covers(report: Report, source_id: str, start: int, end: int) -> bool:
    passages = (p for source in report.sources if source.id == source_id for p in source.passages)
    return 2 * sum(max(0, min(p.end, end) - max(p.start, start)) for p in passages) >= end - start


def udhr() -> Iterator[Row]:
    """News articles fill the archive, so that it is searched and not compared in full."""
    texts = {Path(document.id).stem: document.text for document in corpora.documents("udhr")}
    long = [n for n, text in enumerate(_articles(texts["eng"])[1]) if len(text.split()) >= 30]
    filler, rng = corpora.archive_of("reuters/texts"), random.Random(1)
    for language, text in texts.items():
        preamble, articles = _articles(text)
        archive = Archive.in_memory()
        archive.add(Document(article, str(n)) for n, article in enumerate(articles))
        lines = [line.strip() for line in preamble.splitlines() if line.strip()]
        before, after = "\n".join([*lines[:4], ""]), "\n".join(["", *lines[4:]])
        found = []
        for n in long:
            for copy in [articles[n], *(_changed(articles[n], preamble, rng) for _ in range(5))]:
                report = copytrail.check(Document(f"{before}{copy}{after}"), [archive, filler])
                found.append(_covers(report, str(n), len(before), len(before) + len(copy)))
        exact, edited = found[::6], [hit for place, hit in enumerate(found) if place % 6]
        false = sum(
            copytrail.compare(Document(a), Document(b)).similarity > 0
            for a, b in combinations(articles, 2)
        )
        flags = len(copytrail.compare(Document(text), Document(text)).flags)
        shares = [sum(hits) / len(hits) for hits in (exact, edited)]
        measured = f"{shares[0]:.0%} / {shares[1]:.0%} / {false} / {flags}"
        met = min(shares) >= 0.95 and false <= 3 and not flags
        yield Row(language, measured, "≥ 95% / ≥ 95% / ≤ 3 / 0", met)


def vietnamese_news() -> Iterator[Row]:
    news, rng = corpora.documents("vietnamese-news/texts"), random.Random(2)
    archive = corpora.archive_of("vietnamese-news/texts")

    def event(document: Document) -> str:
        return Path(document.id).name.split("-")[0]

    for changed in (False, True):
        found: list[bool] = []
        while len(found) < 500:
            host, source = rng.sample(news, 2)
            syllables = source.text.split()
            if event(host) != event(source) and len(syllables) > 100:
                start = rng.randrange(len(syllables) - 40)
                copy = " ".join(syllables[start : start + 40])
                copy = _changed(copy, host.text, rng) if changed else copy
                text, [place] = corpora.planted(host.text, [copy], rng)
                found.append(
                    _covers(archive.check(Document(text)), source.id, place.start, place.stop)
                )
        yield share(f"40 planted syllables found{', a tenth changed' * changed}", found, 0.94)
    pairs = [
        pair
        for pair in (rng.sample(news, 2) for _ in range(5100))
        if event(pair[0]) != event(pair[1])
    ]
    false = sum(copytrail.compare(a, b).similarity > 0 for a, b in pairs[:5000])
    yield Row("of 5,000 pairs of articles on different events, those that match", str(false))
