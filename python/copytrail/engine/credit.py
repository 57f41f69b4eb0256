"""Credits each reused word to one source, and gathers the words into findings."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from copytrail.model.report import LEAD_IN, Finding, Report, Source
from copytrail.model.word_sets import NO_WORDS, WordSet, union

Ranges = Sequence[tuple[int, int]]
Owner = tuple[int, int]
"""The places of a source and of its passage."""


def credited(
    report: Report, sources: Sequence[Source], spans_of: Callable[[Ranges], Ranges]
) -> Report:
    """The report with these sources, which are in the order that breaks ties.

    `spans_of` turns positions of words into offsets.
    """
    if not (sources or report.sources):
        return report
    total, aside = report.words, WordSet(report.positions_aside)
    passages = [[WordSet(p.positions) - aside for p in source.passages] for source in sources]
    covers = list(map(union, passages))
    credits = greedy(covers, [source.same_author or source.is_in_set for source in sources])
    ranked = tuple(replace(sources[n], unique=added / total) for n, added in credits)
    reused = union(covers)
    identical = WordSet(
        tile for source in sources for p in source.passages for tile in p.positions_identical
    )
    worded = WordSet(
        piece
        for source in sources
        for p in source.passages
        if p.kind != "same-meaning"
        for piece in p.positions
    )
    return replace(
        report,
        by_meaning=len(reused - worded) / total,
        similarity=len(reused) / total,
        quoted=len(reused & WordSet(report.positions_quoted)) / total,
        identical=len(reused & identical) / total,
        same_author=sum(added for n, added in credits if sources[n].same_author) / total,
        sources=ranked,
        findings=tuple(_findings(ranked, [passages[n] for n, _ in credits], spans_of)),
    )


def without_sources(report: Report) -> Report:
    return credited(report, (), list)


def greedy(covers: Sequence[WordSet], last: Sequence[bool]) -> list[tuple[int, int]]:
    """Each index with the words that it adds, largest first. Ties go to the lower index.

    Those marked `last` get only what the others leave, and those that add nothing end the list.
    """
    heap = [(last[index], -len(cover), index) for index, cover in enumerate(covers)]
    heapq.heapify(heap)
    taken, order = NO_WORDS, []
    while heap:
        # What a source adds can only shrink, so one whose count still holds is the largest.
        is_last, count, index = heapq.heappop(heap)
        added = len(covers[index] - taken)
        if added == -count:
            taken |= covers[index]
            order.append((index, added))
        else:
            heapq.heappush(heap, (is_last, -added, index))
    return sorted(order, key=lambda credit: not credit[1])


def _findings(
    sources: Sequence[Source], passages: list[list[WordSet]], spans_of: Callable[[Ranges], Ranges]
) -> Iterator[Finding]:
    covers = list(map(union, passages))
    places = [
        (owner, [run[:2] for run in own])
        for owner, own in groupby(_owned(passages), lambda run: run[2])
    ]
    places.sort()
    spans = spans_of([(runs[0][0], runs[-1][1]) for _, runs in places]) if places else ()
    for ((source, passage), runs), (start, end) in zip(places, spans, strict=True):
        words = WordSet(runs)
        count = len(words)
        holders = (n for n, cover in enumerate(covers) if 2 * len(cover & words) >= count)
        also_in = dict.fromkeys(
            sources[n].id for n in holders if sources[n].id != sources[source].id
        )
        yield Finding(
            start,
            end,
            sources[source].id,
            tuple(also_in),
            count,
            source,
            passage,
            (runs[0][0], runs[-1][1]),
        )


def _owned(passages: list[list[WordSet]]) -> list[tuple[int, int, Owner]]:
    """The runs of reused words in order. What a passage only adds at another's edge joins that."""
    runs: list[tuple[int, int, Owner]] = []
    by_end: dict[int, Owner] = {}
    taken = NO_WORDS
    for source, own in enumerate(passages):
        for passage, words in enumerate(own):
            new = words - taken
            for first, end in new.runs:
                is_edge = end - first <= LEAD_IN or 3 * len(new) < len(words) < 6 * LEAD_IN
                neighbour = by_end.get(first, by_end.get(end)) if is_edge and new != words else None
                owner = by_end[first] = by_end[end] = neighbour or (source, passage)
                runs.append((first, end, owner))
        taken |= union(own)  # one source's passages don't overlap
    return sorted(runs)
