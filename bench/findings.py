"""Where a report says that words came from, among real essays and papers."""

import csv
import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

import copytrail
from copytrail import Document, Report
from copytrail.engine.rules.references import reference_spans
from copytrail.model.word_sets import WordSet

from bench import corpora
from bench.results import Row, at_least, at_most, share

_SAMPLES = 5
# The four who copy another student's wording, and the two classmates whom they copy.
_COPYING = {"Jon Jasmine", "Gil Ginkgo", "Evan Elder", "Ben Birch", "Kai Kapok", "Xia Xylo"}


def _reports(documents: Sequence[Document], against: object, **options: object) -> list[Report]:
    reports = list(copytrail.check_many(documents, against, **options))
    assert all(isinstance(report, Report) for report in reports)
    return reports


def _essays() -> tuple[list[Document], Document]:
    folder = corpora.corpus("essays")
    return list(copytrail.read_many(folder / "essays.jsonl")), copytrail.read(
        folder / "reading.pdf"
    )


def strangers() -> Iterator[Row]:
    """Each figure is the mean of several random samples, with the worst."""
    every, reading = _essays()
    samples = [random.Random(seed).sample(every, len(every)) for seed in range(_SAMPLES)]
    alone = [_reports(sample[:100], [reading]) for sample in samples]

    def row(what: str, counts: list[int], most: int) -> Row:
        return at_most(what, sum(counts) / _SAMPLES, most, "{:.1f}", f" (at most {max(counts)})")

    def lower(runs: list[list[Report]]) -> list[int]:
        pairs = (zip(*both, strict=True) for both in zip(runs, alone, strict=True))
        return [sum(ours.similarity < first.similarity for ours, first in own) for own in pairs]

    for count in (30, 120, 590):
        others = [sample[100 : 100 + count] for sample in samples]
        cases = list(zip(samples, others, strict=True))
        among = [_reports(sample[:100], [*own, reading]) for sample, own in cases]
        named = [_reports(sample[:100], own, readings=reading) for sample, own in cases]
        blamed = [
            sum(any(f.source != reading.id and not f.common for f in r.findings) for r in reports)
            for reports in among
        ]
        what = f"of 100 essays, with the reading among {count} others, those"
        yield row(f"{what} with a stranger's finding that is not common", blamed, 3)
        yield row(f"{what} that score lower than against it alone", lower(among), 5)
        yield row("the same with `--reading`", lower(named), 0)


def planted_paragraphs() -> Iterator[Row]:
    (every, reading), rng = _essays(), random.Random(1)
    archive, vocabulary = every[100:], corpora.WORD.findall(corpora.documents("books")[0].text)
    essays, sources = [], []
    for host in every[:100] * 3:
        while (
            len(words := rng.choice((source := rng.choice(archive)).text.split("\n\n")).split())
            < 60
        ):
            pass
        for place in rng.sample(range(len(words)), len(words) // 5):
            words[place] = rng.choice(vocabulary)
        first, _, rest = host.text.partition("\n\n")
        essays.append(Document(f"{first}\n\n{' '.join(words)}\n\n{rest}"))
        sources.append(source.id)
    reports = _reports(essays, [*archive, reading])
    traced = [
        name in {f.source for f in r.findings} for name, r in zip(sources, reports, strict=True)
    ]
    yield share(
        "paragraphs of past essays, with a fifth of their words changed, traced", traced, 0.97
    )


def one_class() -> Iterator[Row]:
    folder = corpora.corpus("essays")
    scan = copytrail.scan(
        folder / "class.zip", folder / "last-year.zip", readings=folder / "reading.pdf"
    )
    first = {row.author for row in scan.authors[: len(_COPYING)]}
    what = "of the 6 in a class of 40 who share another student's wording, in its first 6 rows"
    yield at_least(what, len(first & _COPYING), 6, "{}")


def plant_papers() -> list[Report]:
    folder = corpora.corpus("plant-papers")
    with (folder / "submissions.csv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table))
    papers = [replace(copytrail.read(folder / row["file"]), meta=row) for row in rows]
    return _reports(papers, corpora.archive_of("plant-papers/articles"))


def papers() -> Iterator[Row]:
    reports = plant_papers()
    findings = [(r.sources[f.source_index], r.passage_of(f)) for r in reports for f in r.findings]
    loose = sum(passage.score < 0.6 and not source.same_author for source, passage in findings)
    yield Row("findings in 12 papers on plants, among 589", f"{len(findings)}")
    yield at_most("those that are loose, and from a paper with no author in common", loose, 8, "{}")

    texts = [*corpora.documents("paper-pdfs"), *corpora.documents("acl-papers/texts")[::8]]
    archive = corpora.archive_of("acl-papers/texts")
    reports, unweighed = _reports(texts, archive), _reports(texts, archive, keep_stock=True)
    sizes = [r.sources[f.source_index].similarity * r.words for r in reports for f in r.findings]
    yield Row(f"findings in {len(texts)} papers on language, among 1,005", f"{len(sizes)}")
    small = sum(size < 120 for size in sizes)
    yield at_most("those from sources that share under 120 words", small, 64, "{}")
    kept = [
        source.id in {own.id for own in report.sources}
        for report, whole in zip(reports, unweighed, strict=True)
        for source in whole.sources
        if source.identical * whole.words >= 150
    ]
    yield share("of the texts that share 150 identical words with one, listed", kept, 0.95)


def references() -> Iterator[Row]:
    folder, found, body, taken = corpora.corpus("citations"), [], 0, 0
    for file in sorted((folder / "truth").iterdir()):
        truth = json.loads(file.read_bytes())
        text = (folder / "texts" / f"{file.stem}.txt").read_text(encoding="utf-8")
        spans = WordSet(reference_spans(text))
        entries = (WordSet([(entry["start"], entry["end"])]) for entry in truth["references"])
        found += [len(entry & spans) > 0.9 * len(entry) for entry in entries]
        body += truth["body_end"]
        taken += len(spans & WordSet([(0, truth["body_end"])]))
    yield share("reference entries of 200 articles recognised", found, 0.97)
    yield at_most("of their other text, taken for references", taken / body, 0.001, "{:.2%}")
