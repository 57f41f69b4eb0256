"""The order in which a person reads a page: by columns, and in each from the top.

Where the page's geometry leaves it open, as in a table or a formula, the file's own order decides.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from copytrail.reading.formats.pdf.pieces import Piece, Row, rows_of, share_baseline

T = TypeVar("T")

# In units of the text's size.
_NARROWEST_GUTTER = 0.7
_WIDEST_SPACE = 2.5
_FARTHEST_LINE = 2.7
# In characters. Shorter pieces are labels or cells.
_PROSE_LINE = 18
# A page that is cut more often than this is a table or a chart.
_DEEPEST = 12


class _Gutter(NamedTuple):
    left: float
    right: float
    first: int
    """The band at which it starts."""


def columns(
    pieces: list[Piece], size: float, leftward: bool, depth: int = 0
) -> Iterator[list[Row]]:
    if not pieces:
        return
    has_prose = sum(piece.length >= _PROSE_LINE for piece in pieces) > 1
    parts = _cut(pieces, size) if has_prose and len(pieces) > 3 and depth < _DEEPEST else None
    if parts is None:
        yield _rows(_arranged(_blocks(pieces, leftward), leftward))
        return
    above, left, right, below = parts
    for part in (above, *((right, left) if leftward else (left, right)), below):
        yield from columns(part, size, leftward, depth + 1)


def _apart(items: Sequence[T], extent: Callable[[T], tuple[float, float]]) -> list[list[T]]:
    """Groups that don't overlap along an axis, in order."""
    groups: list[list[T]] = []
    reached = float("-inf")
    for (start, end), place in sorted((extent(item), n) for n, item in enumerate(items)):
        if start >= reached:
            groups.append([])
        groups[-1].append(items[place])
        reached = max(reached, end)
    return groups


def _cut(pieces: list[Piece], size: float) -> tuple[list[Piece], ...] | None:
    """What is above, left of, right of and below the longest gutter between two columns."""
    bands = _apart(pieces, lambda piece: (piece.top, piece.bottom))
    ranked = sorted(
        (
            (sum(map(len, bands[gutter.first : end])), gutter, end)
            for gutter, end in _gutters(bands, size)
        ),
        reverse=True,
    )
    for _, gutter, end in ranked[:_DEEPEST]:
        beside = [piece for band in bands[gutter.first : end] for piece in band]
        left = [piece for piece in beside if piece.right <= gutter.left]
        right = [piece for piece in beside if piece.right > gutter.left]
        if len(left) > 1 and len(right) > 1 and _are_columns(left, right):
            above, below = (
                [piece for band in part for piece in band]
                for part in (bands[: gutter.first], bands[end:])
            )
            return above, left, right, below
    return None


def _gutters(bands: list[list[Piece]], size: float) -> Iterator[tuple[_Gutter, int]]:
    """Each upright strip of white, with the band at which it ends."""
    narrowest, edge = _NARROWEST_GUTTER * size, float("inf")
    running: list[_Gutter] = []
    for number, band in enumerate([*bands, None]):
        gaps, reached = [], -edge
        for left, right in sorted((piece.left, piece.right) for piece in band or ()):
            if left - reached >= narrowest:
                gaps.append((reached, left))
            reached = max(reached, right)
        if band:
            gaps.append((reached, edge))
        firsts: dict[tuple[float, float], int] = {}
        ends = [right for _, right in gaps]
        taken = set()
        for gutter in running:
            goes_on = False
            for place in range(bisect_right(ends, gutter.left), len(gaps)):
                if gaps[place][0] >= gutter.right:
                    break
                left, right = max(gutter.left, gaps[place][0]), min(gutter.right, ends[place])
                if right - left >= narrowest:
                    goes_on = True
                    firsts.setdefault((left, right), gutter.first)
                    if -edge < left and right < edge:
                        taken.add(place)
            if not goes_on and -edge < gutter.left and gutter.right < edge:
                yield gutter, number
        # A gap that an older gutter runs through is that gutter.
        for place, gap in enumerate(gaps):
            if place not in taken:
                firsts.setdefault(gap, number)
        running = [_Gutter(*gap, first) for gap, first in firsts.items()]


def _are_columns(left: list[Piece], right: list[Piece]) -> bool:
    widths = [max(p.right for p in side) - min(p.left for p in side) for side in (left, right)]
    prose = [sum(piece.length >= _PROSE_LINE for piece in side) for side in (left, right)]
    if max(prose) < 2:
        return False
    drawn = sorted([(piece.number, 0) for piece in left] + [(piece.number, 1) for piece in right])
    crossings = sum(x[1] != y[1] for x, y in pairwise(drawn))
    if crossings <= 2 + len(drawn) // 30:
        return True
    # The file draws across the gutter. That is a table, unless both sides are running text.
    rows = [rows_of(side) for side in (left, right)]
    full = [
        sum(row[-1].right - row[0].left > 0.75 * width for row in side[:-1])
        >= 0.6 * (len(side) - 1)
        for side, width in zip(rows, widths, strict=True)
    ]
    is_dense = all(2 * count >= len(side) > 2 for count, side in zip(prose, rows, strict=True))
    return all(full) and is_dense and crossings >= min(map(len, rows)) and not _has_rows(*rows)


def _has_rows(left: list[Row], right: list[Row]) -> bool:
    """In a table the cells of a row start together, and running text goes on in lower case."""
    starts = [row[0].text[0] for row in (*left, *right)]
    return sum(map(str.isupper, starts)) > 0.8 * len(starts)


def _blocks(pieces: list[Piece], leftward: bool) -> list[list[Piece]]:
    """Runs that the file draws one after the other, each beside or below the one before."""
    blocks: list[list[Piece]] = []
    left = right = 0.0
    for piece in sorted(pieces, key=lambda piece: piece.number):
        goes_on = False
        if blocks:
            last = blocks[-1][-1]
            size, drop = max(last.size, piece.size), piece.baseline - last.baseline
            gap = last.left - piece.right if leftward else piece.left - last.right
            if share_baseline(last, piece):
                goes_on = -size < gap < _WIDEST_SPACE * size
            else:
                is_near = piece.left < right + size and left - size < piece.right
                goes_on = is_near and (
                    0 < drop < _FARTHEST_LINE * size or (-size < drop < 0 < gap + size)
                )
        if goes_on:
            blocks[-1].append(piece)
            left, right = min(left, piece.left), max(right, piece.right)
        else:
            blocks.append([piece])
            left, right = piece.left, piece.right
    return blocks


def _arranged(blocks: list[list[Piece]], leftward: bool, depth: int = 0) -> list[Piece]:
    if len(blocks) == 1:
        return blocks[0]
    groups = _apart(blocks, lambda b: (min(p.top for p in b), max(p.bottom for p in b)))
    if len(groups) == 1:
        groups = _apart(blocks, lambda b: (min(p.left for p in b), max(p.right for p in b)))
        groups = groups[::-1] if leftward else groups
    if len(groups) == 1 or depth > _DEEPEST:
        return [piece for row in rows_of((p for b in blocks for p in b), leftward) for piece in row]
    return [piece for group in groups for piece in _arranged(group, leftward, depth + 1)]


def _rows(pieces: list[Piece]) -> list[Row]:
    rows: list[Row] = []
    for piece in pieces:
        if rows and share_baseline(rows[-1][-1], piece):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return rows
