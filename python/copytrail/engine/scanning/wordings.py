"""Gathers the common findings of a set, so that each wording is shown once."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from copytrail.engine.prompts import FEWEST_AUTHORS, MARGIN
from copytrail.model.components import components
from copytrail.model.meta import people
from copytrail.model.report import Finding, Report
from copytrail.model.scan import CommonWording, LikelyTemplate


class _Place(NamedTuple):
    report: Report
    finding: Finding

    @property
    def is_at_an_end(self) -> bool:
        first, end = self.finding.positions
        words = self.report.words + sum(e - f for f, e in self.report.positions_aside)
        return min(first, words - end) <= MARGIN


def common_wordings(
    reports: Sequence[Report],
) -> tuple[tuple[CommonWording, ...], tuple[LikelyTemplate, ...]]:
    """The second has those that look like a template: most have them, or several at one end."""
    places = [_Place(r, finding) for r in reports for finding in r.findings if finding.common]
    groups = defaultdict(list)
    for place, root in zip(places, components(len(places), _same(places)), strict=True):
        groups[root].append(place)
    authors: dict[str, Hashable] = {r.document: people(r.meta) or r.document for r in reports}
    class_size, wordings, templates = len(set(authors.values())), [], []
    for group in groups.values():
        report, finding = sorted(group, key=lambda place: place.finding.words)[len(group) // 2]
        text = report.text[finding.start : finding.end]
        having = {n for r, own in group for n in (r.document, own.source, *own.also_in)}
        documents = sorted(having & authors.keys())
        wordings.append(
            CommonWording(text, tuple(documents), tuple(sorted(having - authors.keys())))
        )
        count = len({authors[name] for name in documents})
        at_an_end = {authors[place.report.document] for place in group if place.is_at_an_end}
        is_at_an_end = len(at_an_end) >= max(FEWEST_AUTHORS, count / 2)
        if count >= FEWEST_AUTHORS and (2 * count > class_size or is_at_an_end):
            templates.append(LikelyTemplate(text, count))
    wordings.sort(key=lambda own: (-len(own.documents), -len(own.text), own.text))
    templates.sort(key=lambda own: (-own.documents, own.text))
    return tuple(wordings), tuple(templates)


def _same(places: Sequence[_Place]) -> Iterator[tuple[int, int]]:
    """Pairs of places that are matched with one another, each for the most part."""
    by_document = defaultdict(list)
    for number, (report, finding) in enumerate(places):
        by_document[report.document].append((number, finding))
    for number, (report, finding) in enumerate(places):
        for source in report.sources:
            for passage in source.passages if source.id in by_document else ():
                if _is_mostly_in(finding, passage.start, passage.end):
                    for other, theirs in by_document[source.id]:
                        if _is_mostly_in(theirs, passage.source_start, passage.source_end):
                            yield number, other


def _is_mostly_in(finding: Finding, start: int, end: int) -> bool:
    return 2 * (min(end, finding.end) - max(start, finding.start)) > finding.end - finding.start
