"""PAN's measures of text alignment (Potthast, Stein, Barrón-Cedeño and Rosso, 2010)."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from copytrail.model.report import Span
from copytrail.model.result import Result


@dataclass(frozen=True, slots=True)
class Quality(Result):
    """Macro averages: every case and every detection weighs the same.

    The four figures are `None` where there is nothing to find.
    """

    kind: str
    pairs: int
    cases: int
    detections: int
    recall: float | None = None
    precision: float | None = None
    granularity: float | None = None
    plagdet: float | None = None


def quality(kind: str, pairs: Sequence[tuple[Sequence[Span], Sequence[Span]]]) -> Quality:
    """Scores pairs of documents, each given as its true cases and its detections."""
    recalls, precisions, fragments = [], [], []
    for cases, detections in pairs:
        for case in cases:
            found = _overlapping(case, detections)
            recalls.append(_covered_share(case, found))
            if found:
                fragments.append(len(found))
        precisions += [_covered_share(span, _overlapping(span, cases)) for span in detections]
    counts = kind, len(pairs), len(recalls), len(precisions)
    if not recalls:
        return Quality(*counts)
    recall, precision = _mean(recalls), _mean(precisions or [0.0])
    granularity = _mean(fragments or [1])
    f1 = 2 * precision * recall / (precision + recall) if recall else 0.0
    return Quality(*counts, recall, precision, granularity, f1 / math.log2(1 + granularity))


def _overlapping(span: Span, others: Iterable[Span]) -> list[Span]:
    return [
        other
        for other in others
        if max(span.start, other.start) < min(span.end, other.end)
        and max(span.source_start, other.source_start) < min(span.source_end, other.source_end)
    ]


def _covered_share(span: Span, others: Sequence[Span]) -> float:
    if not others:
        return 0.0
    covered = _covered(span.start, span.end, ((o.start, o.end) for o in others))
    in_source = ((o.source_start, o.source_end) for o in others)
    covered += _covered(span.source_start, span.source_end, in_source)
    return covered / (span.end - span.start + span.source_end - span.source_start)


def _covered(start: int, end: int, ranges: Iterable[tuple[int, int]]) -> int:
    total, reached = 0, start
    for low, high in sorted(ranges):
        total += max(0, min(high, end) - max(low, reached))
        reached = max(reached, high)
    return total


def _mean(values: Sequence[float]) -> float:
    return math.fsum(values) / len(values)
