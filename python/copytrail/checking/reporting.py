"""Applies the user's rules to a document's matches, and builds its report."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import starmap
from operator import or_
from typing import Any

from copytrail import _native
from copytrail.checking.credit import greedy, word_ranges, word_set
from copytrail.checking.scoring import Scored
from copytrail.checking.subject import Subject
from copytrail.metadata import authors, parse_date
from copytrail.report import Kind, LeftOut, Passage, Report, SetAside, Source, Span

# Below this tiling score, most of the wording is new.
_EDITED_SCORE = 0.6
# A quoted passage can take in a few words that introduce it.
_QUOTED_SHARE = 0.8
# What is left of a passage without its quotation is dropped if it has at most this many words.
LEAD_IN = 7
_SHORTEST_PASSAGE = 12


@dataclass(frozen=True, slots=True)
class Match:
    """A source with its passages as the aligner gives them."""

    id: str
    meta: Mapping[str, Any]
    pages: Sequence[int]
    passages: "list[_native._Passage]"
    scored: Scored = field(default_factory=Scored)
    earlier_version: int | None = None


@dataclass(slots=True)
class _Finding:
    match: Match
    passages: list[tuple[Passage, int]]
    """Each with the set of its counted words."""

    @property
    def words(self) -> int:
        return reduce(or_, (words for _, words in self.passages), 0)


def build_report(
    subject: Subject,
    matches: Iterable[Match],
    *,
    notes: Sequence[str] = (),
    limited: bool = False,
    list_every_source: bool = False,
) -> Report:
    options, left_out = subject.options, list[LeftOut]()
    ordered = sorted(matches, key=lambda match: (match.id, match.earlier_version or 0))
    findings = [_finding(subject, match, left_out) for match in ordered]
    counted, set_aside = subject.counted, list(subject.set_aside)
    reused = reduce(or_, (finding.words for finding in findings), 0)
    quoted = reused and reused & subject.in_quotes
    if options.exclude_quotes and quoted:
        spans = subject.suspect.spans_of(word_ranges(quoted))
        set_aside += [SetAside(*span, "quotation") for span in spans]
        counted, quoted = counted & ~quoted, 0
        subject.require_words(counted, set_aside)
        for finding in findings:
            left = ((passage, words & counted, words) for passage, words in finding.passages)
            finding.passages = [
                (passage, words)
                for passage, words, had in left
                if words == had or words.bit_count() > LEAD_IN
            ]
    findings = [
        finding
        for finding in findings
        if list_every_source or finding.passages or finding.match.scored.is_finding
    ]

    total, own_names = counted.bit_count(), authors(subject.document.meta)
    covers = [finding.words for finding in findings]
    is_own = [bool(own_names and own_names & authors(f.match.meta)) for f in findings]
    credits = greedy(covers, is_own)
    sources = tuple(
        _source(findings[n], covers[n].bit_count() / total, added / total, is_own[n])
        for n, added in credits
    )
    return Report(
        document=subject.document.id,
        words=total,
        similarity=sum(added for _, added in credits) / total,
        quoted=quoted.bit_count() / total,
        sources=sources,
        set_aside=tuple(sorted(set_aside, key=lambda item: item.start)),
        flags=subject.flags,
        same_author=sum(added for n, added in credits if is_own[n]) / total,
        left_out=tuple(left_out),
        limited=limited,
        notes=(*subject.document.notes, *notes, *_remarks(subject, sources, total, limited)),
        text=subject.document.text,
        settings=options.described,
    )


def _finding(subject: Subject, match: Match, left_out: list[LeftOut]) -> _Finding:
    options = subject.options
    passages = [found for row in match.passages if (found := _passage(subject, match, row))[1]]
    reason = options.reason_to_leave_out(match.id, match.meta)
    dropped = [found for found in passages if reason or found[0].words < options.min_words]
    if dropped:
        words = sum(passage.words for passage, _ in dropped)
        left_out.append(LeftOut(match.id, reason or "short", len(dropped), words))
    if reason:
        return _Finding(Match(match.id, match.meta, match.pages, []), [])
    return _Finding(match, [found for found in passages if found[0].words >= options.min_words])


def _passage(subject: Subject, match: Match, row: "_native._Passage") -> tuple[Passage, int]:
    span, source_text, pieces, tiles, score, verbatim = row
    words = word_set(piece[1] for piece in pieces) & subject.counted
    count = words.bit_count()
    kind: Kind = "verbatim" if verbatim else "edited" if score >= _EDITED_SCORE else "reworded"
    passage = Passage(
        *span,
        kind=kind,
        score=score,
        quoted=(words & subject.in_quotes).bit_count() >= _QUOTED_SHARE * count,
        words=count,
        text=subject.document.text[span[0] : span[1]],
        source_text=source_text,
        pieces=tuple(Span(*piece[0]) for piece in pieces),
        tiles=tuple(starmap(Span, tiles)),
        pages=_pages(subject.document.pages, *span[:2]),
        source_pages=_pages(match.pages, *span[2:]),
        context=tuple(piece[2] for piece in pieces),
    )
    return passage, words


def _pages(starts: Sequence[int], start: int, end: int) -> tuple[int, ...] | None:
    if not starts:
        return None
    return tuple(range(bisect_right(starts, start), bisect_right(starts, end - 1) + 1))


def _source(finding: _Finding, similarity: float, unique: float, same_author: bool) -> Source:
    match = finding.match
    return Source(
        id=match.id,
        similarity=similarity,
        unique=unique,
        scores=match.scored.scores,
        passages=tuple(passage for passage, _ in finding.passages),
        meta=match.meta,
        same_author=same_author,
        earlier_version=match.earlier_version,
        similar=match.scored.similar,
        sentences=match.scored.sentences,
    )


def _remarks(subject: Subject, sources: Sequence[Source], words: int, limited: bool) -> list[str]:
    remarks = []
    if words < _SHORTEST_PASSAGE and not any(source.passages for source in sources):
        remarks.append("The document is too short for a reused passage to be recognised.")
    if limited:
        remarks.append("Very many documents share one of its passages; not all are listed.")
    dates = (source.meta.get("date") for source in sources)
    if subject.options.before and any(date and not parse_date(date) for date in dates):
        remarks.append("A source whose date is unclear was kept as undated.")
    return remarks
