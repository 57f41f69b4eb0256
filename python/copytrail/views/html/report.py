"""What the page about one document shows, and what its script recomputes the score from."""

from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from copytrail.model.report import LEAD_IN, Flag, Report, SetAside, Span
from copytrail.model.word_sets import word_ranges, word_set
from copytrail.views.html.excerpts import Budget, Mask, passage_excerpt, sentence_excerpt
from copytrail.views.labels import caveats, flag_label, short_names, source_labels


@dataclass
class Segment:
    """A stretch within which nothing begins or ends. Cutting here spares the script all offsets."""

    text: str
    source: int = 0
    set_aside: str = ""
    flags: list[str] = field(default_factory=list)


class _Segments:
    def __init__(self, report: Report) -> None:
        pieces = (piece for s in report.sources for p in s.passages for piece in p.pieces)
        marked: list[Span | SetAside | Flag] = [*pieces, *report.set_aside, *report.flags]
        spans = [(item.start, item.end) for item in marked]
        self._cuts = sorted({0, len(report.text), *(end for span in spans for end in span)})
        self.all = [Segment(report.text[start:end]) for start, end in pairwise(self._cuts)]

    def between(self, start: int, end: int) -> tuple[int, int]:
        return bisect_left(self._cuts, start), bisect_left(self._cuts, end)

    def within(self, start: int, end: int) -> list[Segment]:
        return self.all[slice(*self.between(start, end))]


def document_view(
    report: Report, key: str, name: str, anonymise: bool, budget: Budget
) -> dict[str, Any]:
    segments = _Segments(report)
    mask: Mask = "source" if anonymise else "none"
    for item in report.set_aside:
        for segment in segments.within(item.start, item.end):
            segment.set_aside = item.reason
    for flag in report.flags:
        for segment in segments.within(flag.start, flag.end):
            segment.flags.append(flag_label(flag.kind))

    names = short_names([report.document, *(source.id for source in report.sources)], least=1)
    sources, excerpts, sentences, omitted = [], [], [], 0
    for number, source in enumerate(report.sources, 1):
        shown = f"Source {number}" if anonymise else names[source.id]
        sources.append((number, shown, source_labels(source), source))
        for passage in source.passages:
            excerpts.append((number, shown, excerpt := passage_excerpt(passage, budget, mask)))
            if excerpt is None:
                omitted += 1
            for piece in passage.pieces:
                for segment in segments.within(piece.start, piece.end):
                    segment.source = segment.source or number
        for pair in source.sentences or ():
            if excerpt := sentence_excerpt(pair, budget, mask):
                sentences.append((number, shown, excerpt))
            if excerpt is None:
                omitted += 1
    return {
        "key": key,
        "name": name,
        "report": report,
        "caveats": caveats(report),
        "sources": sources,
        "segments": segments.all,
        "excerpts": excerpts,
        "sentences": sentences,
        "omitted": omitted,
        "data": _script_data(report, segments),
    }


def _script_data(report: Report, segments: _Segments) -> dict[str, Any]:
    """Numbers only. Words are given as ranges of their positions."""
    aside = word_set(report.positions_aside)
    by_id = sorted(report.sources, key=lambda source: (source.id, source.earlier_version or 0))
    tie_order = {id(source): place for place, source in enumerate(by_id)}
    passages = []
    for number, source in enumerate(report.sources):
        for passage in source.passages:
            spans = [(piece.start, piece.end) for piece in passage.pieces]
            passages.append(
                {
                    "source": number,
                    "length": passage.words,
                    "words": word_ranges(word_set(passage.positions) & ~aside),
                    "segments": [segments.between(*span) for span in spans],
                }
            )
    return {
        "positions": report.words + aside.bit_count(),
        "leadIn": LEAD_IN,
        "counted": report.words,
        "quotes": report.positions_quoted,
        "sources": [{"last": s.same_author, "tie": tie_order[id(s)]} for s in report.sources],
        "passages": passages,
    }
