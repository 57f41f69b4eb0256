"""Finds shared wording: the native retrieval and aligner, in the model's terms."""

from collections.abc import Sequence
from operator import attrgetter

from copytrail import _native
from copytrail.engine.query import Query
from copytrail.model.alignment import Alignment, Makeup, Match, Piece, Scored
from copytrail.model.document import Document
from copytrail.model.header import Header
from copytrail.store.versions import decoded

_makeup = attrgetter(*Makeup._fields)


def match_documents(
    query: Query, sources: Sequence[Document], background: _native.Background | None = None
) -> list[Match]:
    """A match for each source, whether or not it shares anything."""
    aligned = _native.align_texts(query.suspect, [source.text for source in sources], background)
    return [
        Match(Header.of(source), tuple(map(_alignment, found)), query.score(source))
        for source, found in zip(sources, aligned, strict=True)
    ]


def match_candidates(
    query: Query, retrieved: _native.Retrieval, with_text: bool = False
) -> list[Match]:
    """A match for each candidate that shares something."""
    settings, candidates, matches = query.settings, retrieved.candidates, []
    aligned = _native.align_candidates(query.suspect, candidates, retrieved.background)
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


def _alignment(found: _native.Alignment) -> Alignment:
    pieces = [Piece(piece.span, piece.words, piece.context) for piece in found.pieces]
    makeup = Makeup(*_makeup(found.makeup))
    return Alignment(
        found.span,
        found.source_text,
        pieces,
        found.tiles,
        found.identical,
        makeup,
        found.score,
        found.verbatim,
    )
