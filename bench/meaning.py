"""Matching by meaning: what it finds, what it wrongly finds, and what it costs."""

import json
import random
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import accumulate
from pathlib import Path
from typing import Any

import copytrail
from copytrail import Archive, Document, Report, embedding
from copytrail.system.threads import ordered_map

from bench import corpora
from bench.processes import output, python
from bench.results import Row, at_least, at_most, share
from bench.timing import seconds, threads

_OTHER_BYTES = 100_000_000
_KINDS = {"ntrex": "translation", "wmt24-gpt4": "translation", "hppt-polish": "light rewrite"}


@cache
def _records(name: str) -> list[dict[str, Any]]:
    with (corpora.corpus("meaning") / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


@cache
def _other_text() -> list[Document]:
    """Papers and news, which are nearest to the queries, and then books."""
    every = [
        d for n in ("acl-papers/texts", "reuters/texts", "books") for d in corpora.documents(n)
    ]
    sizes = accumulate(len(document.text.encode()) for document in every)
    return [document for document, size in zip(every, sizes, strict=True) if size <= _OTHER_BYTES]


@cache
def _archive() -> Archive:
    """Its sources come in a later call, which must keep the vectors current by itself."""
    archive = Archive.create(corpora.scratch_folder())
    archive.add(_other_text(), meaning=True)
    archive.add(Document(source["text"], source["id"]) for source in _records("sources"))
    return archive


def _covers(report: Report, source_id: str, start: int, end: int) -> bool:
    passages = (p for source in report.sources if source.id == source_id for p in source.passages)
    pieces = (piece for passage in passages for piece in passage.pieces)
    return 2 * sum(max(0, min(p.end, end) - max(p.start, start)) for p in pieces) >= end - start


def _each(work: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
    return list(ordered_map(work, items))


def _gained(report: Report) -> list[str]:
    """The sources with a passage of the same meaning."""
    return [s.id for s in report.sources if any(p.kind == "same-meaning" for p in s.passages)]


def recall() -> Iterator[Row]:
    planted, found, wrong = _records("planted"), defaultdict(list), 0
    texts = [Document(case["text"]) for case in planted]
    reports = _archive().check_many(texts, meaning=True)
    for case, report, plain in zip(planted, reports, _archive().check_many(texts), strict=True):
        assert isinstance(report, Report) and isinstance(plain, Report)
        place = case["source"], case["start"], case["end"]
        outcome = _covers(report, *place), _covers(plain, *place)
        found[_KINDS.get(case["set"], "heavy rewrite")].append(outcome)
        found[case["lang"]].append(outcome)
        wrong += bool(set(_gained(report)) - {case["source"]})
    for kind, target in (("translation", 0.9), ("heavy rewrite", 0.85), ("light rewrite", 0.9)):
        now, before = zip(*found.pop(kind), strict=True)
        yield share(f"{kind}s found (without it: {statistics.mean(before):.0%})", now, target)
    rates = (
        f"{n} {statistics.mean(o[0] for o in own):.0%}"
        for n, own in sorted(found.items())
        if n != "en"
    )
    yield Row("translations by language", ", ".join(rates))
    yield Row(
        f"of those {len(planted)} documents, with such a passage from another source", str(wrong)
    )

    translated = [case for case in planted if case["kind"] == "translation"][::3]
    foreign, sources = (
        Archive.create(corpora.scratch_folder()),
        {s["id"]: s["text"] for s in _records("sources")},
    )
    foreign.add(
        [*_other_text()[::5], *(Document(c["text"], c["id"]) for c in translated)], meaning=True
    )

    def turned_round(case: dict[str, Any]) -> bool:
        report = foreign.check(Document(sources[case["source"]]), meaning=True)
        return _covers(report, case["id"], case["source_start"], case["source_end"])

    yield share(
        "turned round, with the source not in English, found", _each(turned_round, translated), 0.8
    )

    def in_its_topic(case: dict[str, Any]) -> bool:
        report = copytrail.compare(
            Document(case["text"]), Document(case["source_text"], "it"), meaning=True
        )
        return _covers(report, "it", case["start"], case["end"])

    found_there = _each(in_its_topic, _records("same_topic_host"))
    yield share(
        "translations among sentences on the same topic, found by `compare`", found_there, 0.85
    )


def independent() -> Iterator[Row]:
    """The pairs on one event share real quotations, and are left out."""
    pairs = [pair for pair in _records("negatives") if not pair["set"].startswith("same-event")]

    def compared(pair: dict[str, Any]) -> bool:
        sides = Document(pair["text"]), Document(pair["source_text"])
        return bool(_gained(copytrail.compare(*sides, meaning=True)))

    flagged = sum(_each(compared, pairs))
    yield at_most(f"of {len(pairs)} independent pairs, those that gain a passage", flagged, 1, "{}")
    archive = Archive.create(corpora.scratch_folder())
    archive.add(
        [*_other_text(), *(Document(p["source_text"], p["id"]) for p in pairs)], meaning=True
    )
    reports = archive.check_many((Document(pair["text"]) for pair in pairs), meaning=True)
    flagged = sum(
        p["id"] in _gained(r) for p, r in zip(pairs, reports, strict=True) if isinstance(r, Report)
    )
    yield at_most("the same, when looked up in the archive", flagged, 1, "{}")


def inside_papers() -> Iterator[Row]:
    """A host is a paper of the archive, which is itself no source."""
    rng, papers = random.Random(1), corpora.documents("acl-papers/texts")
    cases = [case for case in _records("planted") if case["set"] != "hppt-polish"]
    found = []
    for host in rng.sample(
        [paper for paper in papers if len(corpora.sentences(paper.text)) > 100], 20
    ):
        own = rng.sample(cases, 4)
        passages = [case["text"][case["start"] : case["end"]] for case in own]
        text, places = corpora.planted(host.text, passages, rng)
        report = _archive().check(Document(text), meaning=True, exclude_sources=host.id)
        found += [
            _covers(report, c["source"], p.start, p.stop) for c, p in zip(own, places, strict=True)
        ]
    yield share("passages inside whole papers, found", found, 0.8)


def one_field() -> Iterator[Row]:
    papers = corpora.documents("acl-papers/texts")[::5][:200]
    pairs = [pair for pair in copytrail.scan(papers, meaning=True).pairs if pair.by_meaning]
    alone = [pair for pair in pairs if all(p.kind == "same-meaning" for p in pair.passages)]
    yield Row(
        "among 200 papers of one field, pairs with such a passage",
        f"{len(pairs)}; {len(alone)} have no other",
    )
    honest = {a.id for a, _, is_copied in corpora.clough_pairs() if not is_copied}
    honest |= {b.id for _, b, is_copied in corpora.clough_pairs() if not is_copied}
    honest = {name for name in honest if not Path(name).name.startswith("orig_")}
    pairs = [
        p
        for p in copytrail.scan(corpora.corpus("clough/texts"), meaning=True).pairs
        if p.by_meaning
    ]
    wrong = sum(bool({pair.a, pair.b} & honest) for pair in pairs)
    yield Row(
        "in clough's classes, pairs with one", f"{len(pairs)}; {wrong} with an independent answer"
    )


def costs() -> Iterator[Row]:
    texts = _other_text()[::4]
    size, archives = sum(len(d.text.encode()) for d in texts), []
    embedding.load(may_fetch=True)
    with threads(1):
        archives.append(Archive.create(corpora.scratch_folder()))
        taken = seconds(partial(archives[0].add, texts, meaning=True))
    yield at_least("indexing on one core", size / taken / 1e6, 1, "{:.1f} MB/s")
    vectors = sum(file.stat().st_size for file in Path(archives[0].path or "").rglob("*.sketches"))
    yield at_most("the vectors' size over the text", vectors / size, 1, "{:.2f}")
    rng, folder, times = random.Random(2), corpora.scratch_folder(), []
    for case in rng.sample(_records("planted"), 7):
        host = " ".join(
            corpora.excerpt(corpora.documents("books")[-1].text, 30_000, rng).split()[:2900]
        )
        passage = case["text"][case["start"] : case["end"]]
        (essay := folder / "essay.txt").write_text(
            corpora.planted(host, [passage], rng)[0], "utf-8"
        )
        command = (
            python(),
            "-m",
            "copytrail",
            "check",
            essay,
            "--meaning",
            "--against",
            _archive().path,
        )
        times.append(seconds(partial(output, *command)))
    yield at_most("the command `check` of 3,000 words", statistics.median(times), 5, "{:.1f} s")
