"""From an alignment to a report's passage, without the words that don't count."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import starmap

from copytrail import _native
from copytrail.engine.candidates import MatchedPassage
from copytrail.engine.query import Query
from copytrail.model.alignment import Alignment, Ends, Piece
from copytrail.model.report import Passage, Span
from copytrail.model.word_sets import WordSet

# A quoted passage can take in a few words that introduce it.
_QUOTED_SHARE = 0.8

Tile = tuple[Ends, tuple[int, int]]


def passage_of(query: Query, matched: MatchedPassage, source_pages: Sequence[int]) -> Passage:
    found, count = matched.alignment, len(matched.words)
    if count < found.makeup.words:
        found = _trimmed(query, found, matched.words)
    start, end, source_start, source_end = found.span
    return Passage(
        *found.span,
        kind=found.kind,
        score=found.score,
        quoted=len(matched.words & query.in_quotes) >= _QUOTED_SHARE * count,
        words=count,
        text=query.document.text[start:end],
        source_text=found.source_text,
        pieces=tuple(Span(*piece.span) for piece in found.pieces),
        tiles=tuple(starmap(Span, found.tiles)),
        pages=_pages(query.document.layout.pages, start, end),
        source_pages=_pages(source_pages, source_start, source_end),
        context=tuple(piece.context for piece in found.pieces),
        positions=tuple(piece.words for piece in found.pieces),
        positions_identical=tuple(found.identical),
    )


def _pages(starts: Sequence[int], start: int, end: int) -> tuple[int, ...] | None:
    if not starts:
        return None
    return tuple(range(bisect_right(starts, start), bisect_right(starts, end - 1) + 1))


def _trimmed(query: Query, found: Alignment, counted: WordSet) -> Alignment:
    pieces, tiles = [], []
    parts = (
        (piece, run) for piece in found.pieces for run in (counted & WordSet([piece.words])).runs
    )
    for piece, kept in parts:
        inside = [
            _clipped(query, found, tile, *kept)
            for tile in zip(found.tiles, found.identical, strict=True)
            if tile[1][0] < kept[1] and kept[0] < tile[1][1]
        ]
        pieces.append(piece if kept == piece.words else _shortened(query, piece, kept, inside))
        tiles += inside
    source_start, source_end = min(p.span[2] for p in pieces), max(p.span[3] for p in pieces)
    return found._replace(
        span=(pieces[0].span[0], pieces[-1].span[1], source_start, source_end),
        source_text=found.source_text[source_start - found.span[2] : source_end - found.span[2]],
        pieces=pieces,
        tiles=[span for span, _ in tiles],
        identical=[words for _, words in tiles],
    )


def _shortened(query: Query, piece: Piece, kept: tuple[int, int], tiles: list[Tile]) -> Piece:
    """On the source's side, an end that moves goes to the outermost tile."""
    [(start, end)] = query.suspect.spans_of([kept])
    (*_, source_start, source_end), (before, after) = piece.span, piece.context
    if tiles and kept[0] != piece.words[0]:
        source_start, before = min(span[2] for span, _ in tiles), ""
    if tiles and kept[1] != piece.words[1]:
        source_end, after = max(span[3] for span, _ in tiles), ""
    return Piece((start, end, source_start, source_end), kept, (before, after))


def _clipped(query: Query, found: Alignment, tile: Tile, first: int, end: int) -> Tile:
    (start, stop, source_start, source_end), words = tile
    kept = max(first, words[0]), min(end, words[1])
    if kept == words:
        return tile
    source = found.source_text[source_start - found.span[2] : source_end - found.span[2]]
    [ours] = query.suspect.spans_of([kept])
    [theirs] = _native.word_spans(source, [(kept[0] - words[0], kept[1] - words[0])])
    span = (
        max(start, ours[0]),
        min(stop, ours[1]),
        source_start + theirs[0],
        source_start + theirs[1],
    )
    return span, kept
