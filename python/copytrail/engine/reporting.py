"""Applies the user's rules to a document's matches, and builds its report."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

from copytrail.engine.credit import greedy
from copytrail.engine.identity import Relation
from copytrail.engine.query import Query
from copytrail.errors import ReadError
from copytrail.model.alignment import Alignment, Match, Scored
from copytrail.model.meta import parse_date
from copytrail.model.notice import Notice
from copytrail.model.report import LEAD_IN, Kind, LeftOut, Passage, Report, SetAside, Source
from copytrail.model.word_sets import word_ranges, word_set

# Below this tiling score, most of the wording is new.
_EDITED_SCORE = 0.6
# A quoted passage can take in a few words that introduce it.
_QUOTED_SHARE = 0.8
_SHORTEST_PASSAGE = 12
_SPACED_LETTERS = re.compile(r"(?:\b[A-Za-z\xc0-\u052f][^\w\n]{1,2}){40}")


@dataclass(slots=True)
class _Claim:
    """A source's claim to some of the document's words, before credit is given."""

    match: Match
    relation: Relation
    passages: list[tuple[Passage, int]]
    """Each with the set of its counted words."""

    @property
    def words(self) -> int:
        return reduce(or_, (words for _, words in self.passages), 0)

    @property
    def earlier_version(self) -> int | None:
        header = self.match.header
        is_earlier = header.earlier or Relation.EARLIER_VERSION in self.relation
        return header.version if is_earlier else None


def build_report(
    query: Query,
    related: Iterable[tuple[Match, Relation]],
    *,
    notices: Sequence[Notice] = (),
    limited: bool = False,
    list_every_source: bool = False,
) -> Report:
    claims = [_Claim(match, relation, []) for match, relation in related]
    claims.sort(key=lambda claim: (claim.match.header.id, claim.earlier_version or 0))
    left_out = [item for claim in claims if (item := _apply_rules(query, claim))]
    counted, set_aside = query.counted, list(query.set_aside)
    reused = reduce(or_, (claim.words for claim in claims), 0)
    quoted = reused & query.in_quotes if reused else 0
    if query.settings.options["exclude_quotes"] and quoted:
        spans = query.suspect.spans_of(word_ranges(quoted))
        set_aside += [SetAside(*span, "quotation") for span in spans]
        counted, quoted = counted & ~quoted, 0
        query.require_words(counted, set_aside)
        for claim in claims:
            left = ((passage, words & counted, words) for passage, words in claim.passages)
            claim.passages = [
                (passage, words)
                for passage, words, had in left
                if words == had or words.bit_count() > LEAD_IN
            ]
    if not list_every_source:
        claims = [claim for claim in claims if claim.passages or claim.match.scored.is_case]

    total, covers = counted.bit_count(), [claim.words for claim in claims]
    is_own = [Relation.SAME_AUTHOR in claim.relation for claim in claims]
    credits = greedy(covers, is_own)
    sources = tuple(
        _source(claims[n], covers[n].bit_count() / total, added / total) for n, added in credits
    )
    return Report(
        document=query.document.id,
        words=total,
        similarity=sum(added for _, added in credits) / total,
        quoted=quoted.bit_count() / total,
        sources=sources,
        set_aside=tuple(sorted(set_aside, key=lambda item: item.start)),
        flags=query.flags,
        same_author=sum(added for n, added in credits if is_own[n]) / total,
        left_out=tuple(left_out),
        limited=limited,
        ocr=query.document.layout.ocr,
        notices=(*query.document.notices, *notices, *_cautions(query, sources, total)),
        text=query.document.text,
        settings=query.settings.described,
        positions_aside=tuple(query.suspect.words_in([(s.start, s.end) for s in set_aside])),
        positions_quoted=tuple(query.quotations) if reused else (),
    )


def source_alone(query: Query, match: Match) -> Source:
    def of(match: Match) -> Source:
        related = [(match, Relation.ANOTHERS)]
        return build_report(query, related, list_every_source=True).sources[0]

    try:
        return of(match)
    except ReadError:  # all of it is quoted from this source, and quotations are set aside
        return of(match._replace(alignments=()))


def _apply_rules(query: Query, claim: _Claim) -> LeftOut | None:
    """Gives the claim its passages, and returns what the rules leave out."""
    header, least = claim.match.header, query.settings.options["min_words"]
    every = (_passage(query, found, header.layout.pages) for found in claim.match.alignments)
    reason, dropped = query.settings.exclusion.reason(header.id, header.meta), []
    for passage, words in every:
        if words and (reason or passage.words < least):
            dropped.append(passage.words)
        elif words:
            claim.passages.append((passage, words))
    if reason:
        claim.match = claim.match._replace(scored=Scored())
    return LeftOut(header.id, reason or "short", len(dropped), sum(dropped)) if dropped else None


def _passage(query: Query, found: Alignment, source_pages: Sequence[int]) -> tuple[Passage, int]:
    span, positions = found.span, tuple(piece.words for piece in found.pieces)
    words = word_set(positions) & query.counted
    count = words.bit_count()
    kind: Kind = "edited" if found.score >= _EDITED_SCORE else "reworded"
    passage = Passage(
        *(span.start, span.end, span.source_start, span.source_end),
        kind="verbatim" if found.verbatim else kind,
        score=found.score,
        quoted=(words & query.in_quotes).bit_count() >= _QUOTED_SHARE * count,
        words=count,
        text=query.document.text[span.start : span.end],
        source_text=found.source_text,
        pieces=tuple(piece.span for piece in found.pieces),
        tiles=found.tiles,
        pages=_pages(query.document.layout.pages, span.start, span.end),
        source_pages=_pages(source_pages, span.source_start, span.source_end),
        context=tuple(piece.context for piece in found.pieces),
        positions=positions,
    )
    return passage, words


def _pages(starts: Sequence[int], start: int, end: int) -> tuple[int, ...] | None:
    if not starts:
        return None
    return tuple(range(bisect_right(starts, start), bisect_right(starts, end - 1) + 1))


def _source(claim: _Claim, similarity: float, unique: float) -> Source:
    header, scored = claim.match.header, claim.match.scored
    return Source(
        id=header.id,
        similarity=similarity,
        unique=unique,
        scores=scored.scores,
        passages=tuple(passage for passage, _ in claim.passages),
        meta=header.meta,
        same_author=Relation.SAME_AUTHOR in claim.relation,
        earlier_version=claim.earlier_version,
        similar=scored.similar,
        sentences=scored.sentences,
    )


def _cautions(query: Query, sources: Sequence[Source], words: int) -> Iterator[Notice]:
    if words < _SHORTEST_PASSAGE and not any(source.passages for source in sources):
        yield Notice(
            "too-short", "The document is too short for a reused passage to be recognised."
        )
    if 3 * query.suspect.words > len(query.document.text) and _SPACED_LETTERS.search(
        query.document.text
    ):
        yield Notice(
            "spaced-letters", "Its letters are typed apart, so its words can't be matched."
        )
    dates = (source.meta.get("date") for source in sources)
    if query.settings.exclusion.before and any(date and not parse_date(date) for date in dates):
        yield Notice("unclear-date", "A source whose date is unclear was kept as undated.")
