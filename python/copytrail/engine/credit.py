"""Gathers the reused words into findings, each credited to one source."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from copytrail.model.report import LEAD_IN, Finding, Report, Source, Tier
from copytrail.model.score import Credit, credits_of, with_figures
from copytrail.model.word_sets import WordSet

Ranges = Sequence[tuple[int, int]]
Owner = tuple[int, int]
"""The places of a source and of its passage."""


class Holding(NamedTuple):
    """The document's words that a text has, whether or not it became a source."""

    id: str
    holder: int | None
    """`None` for the document's own author."""
    words: WordSet


def credited(
    report: Report, holdings: Sequence[Holding], spans_of: Callable[[Ranges], Ranges]
) -> Report:
    """Lists the readings, the others by what they are credited with, and then the author's own.

    `spans_of` turns positions of words into offsets.
    """
    if not report.sources:
        return report
    credits = credits_of(report)
    added = Counter[int]()
    for credit in credits:
        added[credit.source] += len(credit.added)

    def place(pair: tuple[int, Source]) -> tuple[bool, bool, bool, int]:
        words, tier = added[pair[0]], pair[1].tier
        return not words, tier is not Tier.READING, tier is Tier.OWN, -words

    listed = sorted(enumerate(report.sources), key=place)
    places = {old: new for new, (old, _) in enumerate(listed)}
    credits = [credit._replace(source=places[credit.source]) for credit in credits]
    report = with_figures(replace(report, sources=tuple(source for _, source in listed)), credits)
    return replace(report, findings=tuple(_findings(report, credits, holdings, spans_of)))


def _findings(
    report: Report,
    credits: Sequence[Credit],
    holdings: Sequence[Holding],
    spans_of: Callable[[Ranges], Ranges],
) -> Iterator[Finding]:
    owned = groupby(_owned(credits), lambda run: run[2])
    places = sorted((owner, [run[:2] for run in own]) for owner, own in owned)
    spans = spans_of([(runs[0][0], runs[-1][1]) for _, runs in places]) if places else ()
    common = WordSet(report.positions_common)
    for ((source, passage), runs), (start, end) in zip(places, spans, strict=True):
        words, name = WordSet(runs), report.sources[source].id
        count = len(words)
        having = [each for each in holdings if 2 * len(each.words & words) >= count]
        yield Finding(
            start,
            end,
            name,
            tuple(dict.fromkeys(each.id for each in having if each.id != name)),
            count,
            source,
            passage,
            common=2 * len(words & common) > count,
            holders=max(1, len({each.holder for each in having} - {None})),
            positions=(runs[0][0], runs[-1][1]),
        )


def _owned(credits: Sequence[Credit]) -> list[tuple[int, int, Owner]]:
    """The runs of reused words in order. What a passage only adds at another's edge joins that."""
    runs: list[tuple[int, int, Owner]] = []
    by_end: dict[int, Owner] = {}
    for source, passage, words, added in credits:
        for first, end in added.runs:
            is_edge = end - first <= LEAD_IN or 3 * len(added) < len(words) < 6 * LEAD_IN
            neighbour = by_end.get(first, by_end.get(end)) if is_edge and added != words else None
            owner = by_end[first] = by_end[end] = neighbour or (source, passage)
            runs.append((first, end, owner))
    return sorted(runs)
