"""Finds shared wording: the native retrieval and aligner, in the model's terms."""

from collections.abc import Sequence
from itertools import starmap
from operator import attrgetter

from copytrail import _native
from copytrail.engine.query import Query
from copytrail.model.alignment import Alignment, Match, Piece, Scored
from copytrail.model.document import Document
from copytrail.model.header import Header
from copytrail.model.report import Span
from copytrail.store.versions import decoded

_ends = attrgetter("start", "end", "source_start", "source_end")


def match_documents(query: Query, sources: Sequence[Document]) -> list[Match]:
    """A match for each source, whether or not it shares anything."""
    aligned = _native.align_texts(query.suspect, [source.text for source in sources])
    return [
        Match(Header.of(source), tuple(map(_alignment, found)), query.score(source))
        for source, found in zip(sources, aligned, strict=True)
    ]


def match_candidates(
    query: Query, candidates: Sequence[_native.Candidate], with_text: bool = False
) -> list[Match]:
    """A match for each candidate that shares something."""
    settings, matches = query.settings, []
    aligned = _native.align_candidates(query.suspect, candidates)
    for candidate, found in zip(candidates, aligned, strict=True):
        if not found and not settings.judges_every_candidate:
            continue
        header, text, scored = decoded(candidate.stored.header), None, Scored()
        if with_text or settings.needs_source_text:
            text = candidate.stored.text()
        if text is not None and settings.needs_source_text:
            scored = query.score(header.document(text))
        if found or scored.is_case:
            alignments = tuple(map(_alignment, found))
            matches.append(Match(header, alignments, scored, text if with_text else None))
    return matches


def _span(span: _native.Span) -> Span:
    return Span(*_ends(span))


def _alignment(found: _native.Alignment) -> Alignment:
    pieces = (
        Piece(_span(piece.span), (piece.first_word, piece.end_word), (piece.before, piece.after))
        for piece in found.pieces
    )
    tiles = tuple(starmap(Span, map(_ends, found.tiles)))
    return Alignment(
        _span(found.span), found.source_text, tuple(pieces), tiles, found.score, found.verbatim
    )
