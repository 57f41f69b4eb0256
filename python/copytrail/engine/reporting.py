"""Applies the rules to a document's matches, and builds its report."""

import datetime
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from copytrail.engine.claims import Claim, Shared
from copytrail.engine.identity import Relation
from copytrail.engine.passages import passage_of
from copytrail.engine.query import Query
from copytrail.engine.sifting import sift
from copytrail.model.alignment import UNSCORED, Match
from copytrail.model.meta import is_later, parse_date
from copytrail.model.notice import Notice
from copytrail.model.report import (
    LEAD_IN,
    AsideReason,
    Report,
    SetAside,
    Source,
)
from copytrail.model.word_sets import NO_WORDS, WordSet, union

_SHORTEST_PASSAGE = 12
_SPACED_LETTERS = r"(?:\b[A-Za-z\xc0-\u052f][^\w\n]{1,2}){40}"


class Found(NamedTuple):
    """The matches in one corpus. What is stock is decided within each."""

    related: Iterable[tuple[Match, Relation]]
    others: int
    """How many texts were searched."""


def uncredited_report(
    query: Query,
    corpora: Sequence[Found],
    *,
    prompt: WordSet = NO_WORDS,
    notices: Sequence[Notice] = (),
    limited: bool = False,
    list_every_source: bool = False,
) -> tuple[Report, list[Source]]:
    """A report without sources, and those that it is to be `credited` with.

    `prompt` has the words that most of a scanned set has for a cover page or a prompt.
    """
    claims, stock = [], prompt
    for related, others in corpora:
        own = [_claim(query, match, relation) for match, relation in related]
        own.sort(key=lambda claim: (claim.match.header.id, claim.earlier_version or 0))
        if not query.settings.options["keep_stock"]:
            stock |= sift(query, own, others, prompt)
        claims += own
    stock = (stock & query.counted) - union(claim.words for claim in claims)
    for claim in claims:
        _apply_options(query, claim)
    aside: dict[AsideReason, WordSet] = {"stock": stock} if stock != query.counted else {}
    if query.settings.options["exclude_quotes"]:
        aside["quotation"] = _without_quotations(query, claims)
    counted = query.counted - union(aside.values())
    set_aside = query.set_aside + [
        SetAside(*span, reason)
        for reason, words in aside.items()
        for span in query.suspect.spans_of(words.runs)
    ]
    query.require_words(counted, set_aside)
    total = len(counted)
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
        meta=query.document.meta,
        headings=tuple(
            block[:2] for block in query.document.layout.blocks if block[2] == "heading"
        ),
        boxes=query.document.boxes,
        file_digest=query.document.origin.file_digest,
        checked=datetime.date.today().isoformat(),
        searched=sum(found.others for found in corpora),
        searched_in=query.settings.searched_in,
        settings=query.settings.described,
        positions_aside=tuple((WordSet([(0, query.suspect.words)]) - counted).runs),
        positions_quoted=tuple(query.quotations) if sources else (),
    )
    return unsourced, sources


def _claim(query: Query, match: Match, relation: Relation) -> Claim:
    every = (Shared.of(alignment, query.matchable) for alignment in match.alignments)
    return Claim(match, relation, [shared for shared in every if shared.words])


def _apply_options(query: Query, claim: Claim) -> None:
    header, least = claim.match.header, query.settings.options["min_words"]
    if reason := query.settings.exclusion.reason(header.id, header.meta):
        claim.leave_out(claim.shared, reason)
        claim.match = claim.match._replace(scored=UNSCORED)
    claim.leave_out((s for s in claim.shared if len(s.words) < least), "short")


def _without_quotations(query: Query, claims: Sequence[Claim]) -> WordSet:
    quoted = union(claim.words for claim in claims) & query.in_quotes
    for claim in claims:
        claim.shared = [
            shared
            for shared in claim.shared
            if not shared.words & quoted or len(shared.words - quoted) > LEAD_IN
        ]
    return quoted


def _source(query: Query, claim: Claim, total: int) -> Source:
    header, scored = claim.match.header, claim.match.scored
    quoted = query.in_quotes if query.settings.options["exclude_quotes"] else NO_WORDS
    return Source(
        id=header.id,
        similarity=len(claim.words - quoted) / total,
        unique=0.0,
        scores=dict(scored.scores),
        passages=tuple(passage_of(query, shared, header.layout.pages) for shared in claim.shared),
        meta=header.meta,
        same_author=Relation.SAME_AUTHOR in claim.relation,
        earlier_version=claim.earlier_version,
        similar=scored.similar,
        sentences=scored.sentences,
        later=is_later(header.meta, query.document.meta) or None,
        identical=len(union(shared.identical for shared in claim.shared) - quoted) / total,
    )


def _cautions(query: Query, sources: Sequence[Source]) -> Iterator[Notice]:
    text = query.document.text
    if len(query.counted) < _SHORTEST_PASSAGE and not any(source.passages for source in sources):
        yield Notice(
            "too-short", "The document is too short for a reused passage to be recognised."
        )
    if 3 * query.suspect.words > len(text) and re.search(_SPACED_LETTERS, text):
        yield Notice(
            "spaced-letters", "Its letters are typed apart, so its words can't be matched."
        )
    if query.settings.options["meaning"]:
        from copytrail.embedding.languages import unsupported_language

        if code := unsupported_language(query.document.visible_text):
            yield Notice(
                "other-language",
                f"It seems to be in a language ({code}) that matching by meaning does not support, "
                "so translations may be missed.",
            )
    dates = (source.meta.get("date") for source in sources)
    if query.settings.exclusion.before and any(date and not parse_date(date) for date in dates):
        yield Notice("unclear-date", "A source whose date is unclear was kept as undated.")
