"""Cuts a piece of a passage into matching and differing stretches, on both sides."""

import re
from collections.abc import Iterable

from copytrail.model.report import Passage, Span
from copytrail.views.flow import unbroken

Stretches = list[tuple[str, bool]]

_PUNCTUATION = re.compile(r"""[\s.,;:!?()"'‘’“”–—。，、-]*""")


def marked(passage: Passage, piece: Span) -> tuple[Stretches, Stretches]:
    tiles = _tiles(passage, piece)
    in_document = ((tile.start, tile.end) for tile in tiles)
    in_source = ((tile.source_start, tile.source_end) for tile in tiles)
    source_span = piece.source_start, piece.source_end
    return (
        _cut(passage.text, passage.start, (piece.start, piece.end), in_document),
        _cut(passage.source_text, passage.source_start, source_span, in_source),
    )


def shared_words(passage: Passage, piece: Span, of_source: bool) -> Stretches:
    """One side with only its matching words, spelled as the document has them."""
    side = marked(passage, piece)[of_source]
    tiles = _tiles(passage, piece)
    tiles.sort(key=lambda tile: tile.source_start if of_source else tile.start)
    words = (unbroken(passage.text[t.start - passage.start : t.end - passage.start]) for t in tiles)
    return [
        (next(words) if matching else text if _PUNCTUATION.fullmatch(text) else " […] ", matching)
        for text, matching in side
    ]


def _tiles(passage: Passage, piece: Span) -> list[Span]:
    return [tile for tile in passage.tiles if piece.start <= tile.start < piece.end]


def _cut(
    text: str, offset: int, span: tuple[int, int], tiles: Iterable[tuple[int, int]]
) -> Stretches:
    stretches = []
    reached = span[0]
    for start, end in sorted(tiles):
        stretches.append((text[reached - offset : start - offset], False))
        stretches.append((text[start - offset : end - offset], True))
        reached = end
    stretches.append((text[reached - offset : span[1] - offset], False))
    return [(unbroken(text), matching) for text, matching in stretches if text]


def beginning(stretches: Stretches, characters: int) -> Stretches:
    kept = []
    for text, matching in stretches:
        if characters > 0:
            kept.append(
                (text if len(text) <= characters else text[:characters].rsplit(" ", 1)[0], matching)
            )
        characters -= len(text)
    return kept
