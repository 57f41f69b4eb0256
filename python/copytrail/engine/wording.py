"""Finds shared wording: the native retrieval and aligner, in the model's terms."""

from collections.abc import Collection, Sequence
from operator import attrgetter

from copytrail import _native
from copytrail.engine.query import Query
from copytrail.model.alignment import UNSCORED, Alignment, Makeup, Match, Piece
from copytrail.model.document import Document
from copytrail.model.header import Header
from copytrail.store.versions import decoded, encoded

# Below this tiling score, most of the wording is new.
_EDITED_SCORE = 0.6
_counts = attrgetter(*Makeup._fields[:-1])


def match_documents(query: Query, sources: Sequence[Document]) -> list[Match]:
    """A match for each source, whether or not it shares anything."""
    aligned = _native.align_texts(query.suspect, [source.text for source in sources])
    return [
        Match(Header.of(source), alignments(found), query.score(source))
        for source, found in zip(sources, aligned, strict=True)
    ]


def match_candidates(
    query: Query, retrieved: _native.Retrieval, own: Collection[Header], with_text: bool
) -> list[Match]:
    """A match for each candidate that shares something, but for the document's `own` entries."""
    settings, matches, skipped = query.settings, [], set(map(encoded, own))
    candidates = [each for each in retrieved.candidates if each.stored.header not in skipped]
    if not candidates:
        return []
    aligned = _native.align_candidates(query.suspect, candidates, retrieved.background)
    for candidate, found in zip(candidates, aligned, strict=True):
        if not found and not settings.judges_every_candidate:
            continue
        header, text, scored = decoded(candidate.stored.header), None, UNSCORED
        if with_text or settings.needs_source_text:
            text = candidate.stored.text()
        if text is not None and settings.needs_source_text:
            scored = query.score(header.document(text))
        if found or scored.is_case:
            matches.append(Match(header, alignments(found), scored, text if with_text else None))
    return matches


def alignments(found: Sequence[_native.Alignment]) -> tuple[Alignment, ...]:
    return tuple(map(_alignment, found))


def _alignment(found: _native.Alignment) -> Alignment:
    """In tuples, which the garbage collector need not search. A scan keeps very many."""
    pieces = tuple(Piece(piece.span, piece.words, piece.context) for piece in found.pieces)
    makeup = found.makeup
    return Alignment(
        found.span,
        found.source_text,
        pieces,
        tuple(found.tiles),
        tuple(found.identical),
        Makeup._make((*_counts(makeup), tuple(makeup.rarities))),
        found.score,
        "verbatim" if found.verbatim else "edited" if found.score >= _EDITED_SCORE else "reworded",
    )
