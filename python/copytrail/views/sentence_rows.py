"""Cuts a long piece where both sides start a sentence, so that the eye can keep them together."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

from copytrail.model.report import Passage, Span

_BREAK = re.compile(
    r"(?<=[^\W\d]{2}|[\d)\]][\d)\]]|\w[)\]])(?<!\bal)[.!?][\"”’)]?\s+(?![a-z\d])|[。！？]\s*"
)
# In characters.
_SHORTEST_ROW = 60


def by_sentence(passage: Passage) -> Passage:
    """The same passage in more and shorter pieces."""
    pieces, tiles, context = [], [], []
    for piece, (before, after) in zip(passage.pieces, passage.context, strict=False):
        inside = (tile for tile in passage.tiles if piece.start <= tile.start < piece.end)
        own = [part for tile in inside for part in _parts(passage, tile)]
        cuts = [(piece.start, piece.source_start)]
        for cut in _cuts(passage, own):
            if min(cut[0] - cuts[-1][0], piece.end - cut[0]) >= _SHORTEST_ROW:
                cuts.append(cut)
        cuts.append((piece.end, piece.source_end))
        rows = [Span(x[0], y[0], x[1], y[1]) for x, y in pairwise(cuts)]
        pieces += rows
        tiles += own
        context += [
            (before if row is rows[0] else "", after if row is rows[-1] else "") for row in rows
        ]
    return replace(passage, pieces=tuple(pieces), tiles=tuple(tiles), context=tuple(context))


def _breaks(passage: Passage, span: Span) -> tuple[list[tuple[int, int]], ...]:
    sides = (
        (passage.text, passage.start, span.start, span.end),
        (passage.source_text, passage.source_start, span.source_start, span.source_end),
    )
    return tuple(
        [
            (m.start() + offset, m.end() + offset)
            for m in _BREAK.finditer(text, start - offset, end - offset)
        ]
        for text, offset, start, end in sides
    )


def _parts(passage: Passage, tile: Span) -> Iterator[Span]:
    ours, theirs = _breaks(passage, tile)
    start, source_start = tile.start, tile.source_start
    for our, their in zip(ours, theirs, strict=True) if len(ours) == len(theirs) else ():
        yield Span(start, our[0], source_start, their[0])
        start, source_start = our[1], their[1]
    yield Span(start, tile.end, source_start, tile.source_end)


def _cuts(passage: Passage, tiles: list[Span]) -> Iterator[tuple[int, int]]:
    """Between tiles, where none of the earlier ones comes later in the source."""
    reached = list(accumulate((tile.source_end for tile in tiles), max))
    resumed = list(accumulate((tile.source_start for tile in reversed(tiles)), min))[::-1]
    for number, (tile, following) in enumerate(pairwise(tiles)):
        if reached[number] <= resumed[number + 1]:
            gap = Span(tile.end, following.start, reached[number], resumed[number + 1])
            ours, theirs = _breaks(passage, gap)
            if ours and theirs:
                yield ours[-1][1], theirs[-1][1]
