"""Applies the rules to a document's matches, and builds its report."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, starmap
from typing import NamedTuple

from copytrail.engine.claims import Claim, Shared, union
from copytrail.engine.credit import credited
from copytrail.engine.identity import Relation
from copytrail.engine.query import Query
from copytrail.engine.rules.stock import sift
from copytrail.model.alignment import Match, Scored
from copytrail.model.meta import parse_date
from copytrail.model.notice import Notice
from copytrail.model.report import (
    LEAD_IN,
    AsideReason,
    Kind,
    Passage,
    Report,
    SetAside,
    Source,
    Span,
)
from copytrail.model.word_sets import word_ranges, word_set

# Below this tiling score, most of the wording is new.
_EDITED_SCORE = 0.6
# A quoted passage can take in a few words that introduce it.
_QUOTED_SHARE = 0.8
_SHORTEST_PASSAGE = 12
_SPACED_LETTERS = r"(?:\b[A-Za-z\xc0-\u052f][^\w\n]{1,2}){40}"


class Found(NamedTuple):
    """The matches in one corpus. What is stock is decided within each."""

    related: Iterable[tuple[Match, Relation]]
    others: int
    """How many texts were searched."""


def build_report(
    query: Query,
    corpora: Sequence[Found],
    *,
    prompt: int = 0,
    notices: Sequence[Notice] = (),
    limited: bool = False,
    list_every_source: bool = False,
) -> Report:
    """`prompt` has the words that most of a scanned set has for a cover page or a prompt."""
    claims, stock = [], prompt
    for related, others in corpora:
        own = [_claim(query, match, relation) for match, relation in related]
        own.sort(key=lambda claim: (claim.match.header.id, claim.earlier_version or 0))
        if not query.settings.options["keep_stock"]:
            stock |= sift(query, own, others, prompt)
        claims += own
    stock &= query.counted & ~union(claim.words for claim in claims)
    for claim in claims:
        _apply_options(query, claim)
    aside: dict[AsideReason, int] = {"stock": stock if stock != query.counted else 0}
    if query.settings.options["exclude_quotes"]:
        aside["quotation"] = _without_quotations(query, claims)
    counted = query.counted & ~union(aside.values())
    set_aside = query.set_aside + [
        SetAside(*span, reason)
        for reason, words in aside.items()
        for span in query.suspect.spans_of(word_ranges(words))
    ]
    query.require_words(counted, set_aside)
    total = counted.bit_count()
    sources = [
        _source(query, claim, total)
        for claim in claims
        if list_every_source or claim.shared or claim.match.scored.is_case
    ]
    unsourced = Report(
        document=query.document.id,
        words=total,
        similarity=0.0,
        quoted=0.0,
        sources=(),
        set_aside=tuple(sorted(set_aside, key=lambda item: item.start)),
        flags=query.flags,
        left_out=tuple(item for claim in claims for item in claim.left_out()),
        limited=limited,
        ocr=query.document.layout.ocr,
        notices=(*query.document.notices, *notices, *_cautions(query, sources)),
        text=query.document.text,
        settings=query.settings.described,
        positions_aside=tuple(word_ranges(word_set([(0, query.suspect.words)]) & ~counted)),
        positions_quoted=tuple(query.quotations) if sources else (),
    )
    return credited(unsourced, sources, query.suspect.spans_of) if sources else unsourced


def _claim(query: Query, match: Match, relation: Relation) -> Claim:
    every = (Shared.of(alignment, query.matchable) for alignment in match.alignments)
    return Claim(match, relation, [shared for shared in every if shared.words])


def _apply_options(query: Query, claim: Claim) -> None:
    header, least = claim.match.header, query.settings.options["min_words"]
    if reason := query.settings.exclusion.reason(header.id, header.meta):
        claim.leave_out(claim.shared, reason)
        claim.match = claim.match._replace(scored=Scored())
    claim.leave_out((s for s in claim.shared if s.words.bit_count() < least), "short")


def _without_quotations(query: Query, claims: Sequence[Claim]) -> int:
    quoted = union(claim.words for claim in claims) & query.in_quotes
    for claim in claims:
        claim.shared = [
            shared
            for shared in claim.shared
            if not shared.words & quoted or (shared.words & ~quoted).bit_count() > LEAD_IN
        ]
    return quoted


def _passage(query: Query, shared: Shared, source_pages: Sequence[int]) -> Passage:
    found, count = shared.alignment, shared.words.bit_count()
    (start, end, source_start, source_end), pieces = found.span, found.pieces
    source_text, tiles, identical = found.source_text, found.tiles, found.identical
    if len(pieces) > 1 and count < sum(end - first for _, (first, end), _ in pieces):
        # Those that are wholly set aside are no part of it.
        pieces = [piece for piece in pieces if word_set([piece.words]) & shared.words]
        (start, end), offset = (pieces[0].span[0], pieces[-1].span[1]), source_start
        source_start, source_end = min(p.span[2] for p in pieces), max(p.span[3] for p in pieces)
        source_text = source_text[source_start - offset : source_end - offset]
        inside = [any(p.span[0] <= tile[0] < p.span[1] for p in pieces) for tile in tiles]
        tiles, identical = list(compress(tiles, inside)), list(compress(identical, inside))
    kind: Kind = "edited" if found.score >= _EDITED_SCORE else "reworded"
    return Passage(
        *(start, end, source_start, source_end),
        kind="verbatim" if found.verbatim else kind,
        score=found.score,
        quoted=(shared.words & query.in_quotes).bit_count() >= _QUOTED_SHARE * count,
        words=count,
        text=query.document.text[start:end],
        source_text=source_text,
        pieces=tuple(Span(*piece.span) for piece in pieces),
        tiles=tuple(starmap(Span, tiles)),
        pages=_pages(query.document.layout.pages, start, end),
        source_pages=_pages(source_pages, source_start, source_end),
        context=tuple(piece.context for piece in pieces),
        positions=tuple(piece.words for piece in pieces),
        positions_identical=tuple(identical),
    )


def _pages(starts: Sequence[int], start: int, end: int) -> tuple[int, ...] | None:
    if not starts:
        return None
    return tuple(range(bisect_right(starts, start), bisect_right(starts, end - 1) + 1))


def _source(query: Query, claim: Claim, total: int) -> Source:
    header, scored = claim.match.header, claim.match.scored
    counts = ~query.in_quotes if query.settings.options["exclude_quotes"] else -1
    return Source(
        id=header.id,
        similarity=(claim.words & counts).bit_count() / total,
        unique=0.0,
        scores=scored.scores,
        passages=tuple(_passage(query, shared, header.layout.pages) for shared in claim.shared),
        meta=header.meta,
        same_author=Relation.SAME_AUTHOR in claim.relation,
        earlier_version=claim.earlier_version,
        similar=scored.similar,
        sentences=scored.sentences,
        identical=(union(shared.identical for shared in claim.shared) & counts).bit_count() / total,
    )


def _cautions(query: Query, sources: Sequence[Source]) -> Iterator[Notice]:
    text = query.document.text
    if query.counted.bit_count() < _SHORTEST_PASSAGE and not any(
        source.passages for source in sources
    ):
        yield Notice(
            "too-short", "The document is too short for a reused passage to be recognised."
        )
    if 3 * query.suspect.words > len(text) and re.search(_SPACED_LETTERS, text):
        yield Notice(
            "spaced-letters", "Its letters are typed apart, so its words can't be matched."
        )
    dates = (source.meta.get("date") for source in sources)
    if query.settings.exclusion.before and any(date and not parse_date(date) for date in dates):
        yield Notice("unclear-date", "A source whose date is unclear was kept as undated.")
