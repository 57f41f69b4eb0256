"""A document's text in stretches within which nothing begins or ends."""

from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import pairwise

from copytrail.model.report import Finding, Flag, Report, SetAside
from copytrail.model.score import finding_labels
from copytrail.views.flow import Flow
from copytrail.views.labels import flag_label, reason_label


@dataclass
class Segment:
    text: str
    source: int = 0
    """The number of the source that is credited with it."""
    label: str = ""
    """Of the finding that it starts."""
    set_aside: str = ""
    flags: list[str] = field(default_factory=list)
    is_heading: bool = False
    is_recognised: bool = False
    is_by_meaning: bool = False


class Segments:
    """Cutting here spares a page's script all offsets."""

    def __init__(self, report: Report) -> None:
        pieces = {
            (piece.start, piece.end)
            for s in report.sources
            for p in s.passages
            for piece in p.pieces
        }
        marked: list[Finding | SetAside | Flag] = [
            *report.findings,
            *report.set_aside,
            *report.flags,
        ]
        spans = [
            *pieces,
            *((item.start, item.end) for item in marked),
            *report.headings,
            *report.ocr,
        ]
        self._cuts = sorted({0, len(report.text), *(end for span in spans for end in span)})
        flow = Flow(report.text)
        self.all = [Segment(flow.show(start, end)) for start, end in pairwise(self._cuts)]
        for item in report.set_aside:
            for segment in self._within(item.start, item.end):
                segment.set_aside = reason_label(item.reason)
        for flag in report.flags:
            for segment in self._within(flag.start, flag.end):
                segment.flags.append(flag_label(flag.kind))
        for segment in (segment for span in report.headings for segment in self._within(*span)):
            segment.is_heading = True
        for segment in (segment for span in report.ocr for segment in self._within(*span)):
            segment.is_recognised = True
        reused = {id(segment) for span in pieces for segment in self._within(*span)}
        for label, finding in zip(finding_labels(report), report.findings, strict=True):
            for segment in self._within(finding.start, finding.end):
                if id(segment) in reused and not segment.set_aside:
                    segment.source, segment.label, label = finding.source_index + 1, label, ""
                    segment.is_by_meaning = report.passage_of(finding).kind == "same-meaning"

    def between(self, start: int, end: int) -> tuple[int, int]:
        return bisect_left(self._cuts, start), bisect_left(self._cuts, end)

    def _within(self, start: int, end: int) -> list[Segment]:
        return self.all[slice(*self.between(start, end))]
