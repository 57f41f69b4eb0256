"""What the page about one document shows, and what its script recomputes the score from."""

import textwrap
from collections import Counter
from collections.abc import Mapping
from typing import Any

from copytrail.model.report import LEAD_IN, Report, Tier
from copytrail.model.score import credits_of, finding_labels
from copytrail.model.word_sets import WordSet
from copytrail.views import labels
from copytrail.views.excerpts import Budget, Mask, passage_excerpt, sentence_excerpt
from copytrail.views.flow import unbroken
from copytrail.views.names import citations, particulars, title_of
from copytrail.views.segments import Segments

_MOST_PLACES = 40


def document_view(
    report: Report,
    key: str,
    name: str,
    anonymise: bool,
    budget: Budget,
    names: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    segments, cited = Segments(report), citations(report, anonymise, names)
    mask: Mask = "source" if anonymise else "none"
    places = [
        (s, p) for s, source in enumerate(report.sources) for p in range(len(source.passages))
    ]
    credited = [(finding.source_index, finding.passage_index) for finding in report.findings]
    # The findings get the page's room first.
    excerpts = {
        (s, p): passage_excerpt(report.sources[s].passages[p], budget, mask)
        for s, p in dict.fromkeys([*credited, *places])
    }
    sentences = [
        (cited[s].name, sentence_excerpt(pair, budget, mask))
        for s, source in enumerate(report.sources)
        for pair in source.sentences or ()
    ]
    counts, folded = Counter(s for s, _ in credited), labels.folded(report)
    rows = [(s + 1, cited[s], source, counts[s]) for s, source in enumerate(report.sources)]
    return {
        "key": key,
        "name": title_of(report.meta) or name,
        "report": report,
        "particulars": particulars(report, anonymise),
        "cautions": labels.cautions(report),
        "omissions": labels.omissions(report),
        "left_out": _left_out(report),
        "sources": [row for row in rows if row[0] - 1 not in folded],
        "folded": [row for row in rows if row[0] - 1 in folded],
        "segments": segments.all,
        "strip": [
            (
                finding.source_index + 1,
                finding.start / len(report.text),
                (finding.end - finding.start) / len(report.text),
            )
            for finding in report.findings
        ],
        "excerpts": [(s + 1, cited[s], excerpts[s, p], (s, p) in credited) for s, p in places],
        "sentences": [pair for pair in sentences if pair[1]],
        "omitted": [*excerpts.values(), *(excerpt for _, excerpt in sentences)].count(None),
        "data": _script_data(report, segments, {place: n for n, place in enumerate(places)}),
    }


def _left_out(report: Report) -> list[tuple[str, str, int]]:
    """Each place once, with its reason and the number of sources that hold it."""
    merged: list[tuple[int, int, str, int]] = []
    for start, end, reason in sorted(
        (*place, item.reason)
        for item in report.left_out
        if item.reason != "explained"
        for place in item.places
    ):
        if merged and start < merged[-1][1] and merged[-1][2] == reason:
            merged[-1] = merged[-1][0], max(end, merged[-1][1]), reason, merged[-1][3] + 1
        else:
            merged.append((start, end, reason, 1))
    return [
        (
            textwrap.shorten(unbroken(report.text[start:end][:400]), 140, placeholder="…"),
            labels.reason_label(reason),
            count,
        )
        for start, end, reason, count in merged[:_MOST_PLACES]
    ]


def _script_data(
    report: Report, segments: Segments, numbers: dict[tuple[int, int], int]
) -> dict[str, Any]:
    """No text of the user's. Words are given as ranges of their positions."""
    aside = WordSet(report.positions_aside)
    turns = {(each.source, each.passage): turn for turn, each in enumerate(credits_of(report))}
    passages = [
        {
            "source": number,
            "turn": turns[number, place],
            "length": passage.words,
            "byMeaning": passage.kind == "same-meaning",
            "words": (WordSet(passage.positions) - aside).runs,
            "identical": WordSet(passage.positions_identical).runs,
            "segments": [segments.between(piece.start, piece.end) for piece in passage.pieces],
        }
        for number, source in enumerate(report.sources)
        for place, passage in enumerate(source.passages)
    ]
    findings = [
        {
            "label": label,
            "passage": numbers[finding.source_index, finding.passage_index],
            "words": finding.positions,
            "common": labels.common_label(finding),
            "segments": segments.between(finding.start, finding.end),
        }
        for label, finding in zip(finding_labels(report), report.findings, strict=True)
    ]
    return {
        "positions": report.words + len(aside),
        "leadIn": LEAD_IN,
        "counted": report.words,
        "quotes": report.positions_quoted,
        "common": report.positions_common,
        "sources": [
            {"own": s.tier is Tier.OWN, "reading": bool(s.reading)} for s in report.sources
        ],
        "passages": passages,
        "findings": findings,
    }
