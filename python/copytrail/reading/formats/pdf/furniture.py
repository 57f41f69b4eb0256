"""What stands on a page and is no part of its text: line numbers, watermarks and running heads."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from copytrail.reading.formats.pdf.pieces import Page, Piece, Row, rows_of, text_of

_EDGE_ROWS = 3
_LONGEST_HEAD = 200
_NUMBER = re.compile(r"(?<!\d)\d{1,6}(?!\d)")
_ROMAN = re.compile(r"[ivxl]{1,7}")
# A ruler down the margin has at least this many numbers, which need not stand beside lines.
_RULER = 20
# In units of the text's size.
_HUGE = 2.2
_FAR = 4


def without_furniture(pages: Sequence[Page], size: float) -> None:
    _drop_watermarks(pages, size)
    for page in pages:
        numbers = set(_line_numbers(page.pieces))
        page.pieces = [piece for piece in page.pieces if piece not in numbers]
    _drop_running_heads(pages, size)


def _drop_watermarks(pages: Sequence[Page], size: float) -> None:
    """A watermark is slanted, or faint and huge or under other text. It recurs, or is a stamp."""

    def could_be(piece: Piece, page: Page) -> bool:
        if piece.direction % 90 or (piece.is_faint and piece.size > _HUGE * size):
            return True
        is_faint = piece.is_faint and not piece.is_recognised
        return is_faint and any(not p.is_faint and _overlap(piece, p) for p in page.pieces)

    found = [
        [piece for piece in (*page.pieces, *page.asides) if could_be(piece, page)] for page in pages
    ]
    uses = Counter(piece.text for page in pages for piece in (*page.pieces, *page.asides))
    marks = {
        piece.text
        for own in found
        for piece in own
        if uses[piece.text] > 1 or (piece.size > _HUGE * size and piece.length < 60)
    }
    for page, own in zip(pages, found, strict=True):
        # Some tiles lie clear of the text, or are cut off by the page's edge.
        looks = {(p.direction, p.font, round(p.size), p.is_faint) for p in own if p.text in marks}

        def is_kept(piece: Piece, looks: set[tuple[int, str, int, bool]] = looks) -> bool:
            is_alike = (piece.direction, piece.font, round(piece.size), piece.is_faint) in looks
            return not (
                is_alike and any(piece.text in mark or mark in piece.text for mark in marks)
            )

        if looks:
            page.pieces, page.asides = (
                list(filter(is_kept, part)) for part in (page.pieces, page.asides)
            )


def _overlap(x: Piece, y: Piece) -> bool:
    return (
        x.top < y.bottom
        and y.top < x.bottom
        and x.left + x.size < y.right
        and y.left + x.size < x.right
    )


def _line_numbers(pieces: list[Piece]) -> Iterator[Piece]:
    """Numbers below one another in a margin, that count the lines of prose beside them."""
    numbers = sorted(
        (p for p in pieces if p.text.isdecimal() and len(p.text) < 6), key=lambda p: p.left
    )
    stacks: list[list[Piece]] = []
    for number in numbers:
        if stacks and number.left < max(other.right for other in stacks[-1][-3:]):
            stacks[-1].append(number)
        else:
            stacks.append([number])
    for stack in (sorted(stack, key=lambda p: p.baseline) for stack in stacks if len(stack) > 1):
        steps = Counter(int(y.text) - int(x.text) for x, y in pairwise(stack))
        step, count = steps.most_common(1)[0]
        if (
            0 < step <= 10
            and count >= 0.7 * (len(stack) - 1)
            and _counts_lines(stack, step, pieces)
        ):
            yield from stack


def _counts_lines(stack: list[Piece], step: int, pieces: list[Piece]) -> bool:
    left, right = min(p.left for p in stack), max(p.right for p in stack)
    others = [piece for piece in pieces if not piece.text.isdecimal()]
    crossing = sum(p.left < right - 1 and left + 1 < p.right for p in others)
    prose = rows_of(piece for piece in others if piece.length >= 25)
    if crossing > 3 + len(others) // 20 or 2 * len(prose) < len(rows_of(others)):
        return False
    if step == 1 and len(stack) >= _RULER:
        return True
    # The items of a list or the rows of a table are numbered too, but not line by line, or not
    # in the midst of running text.
    reach = 6 * stack[0].size
    beside = [p for p in others if abs(p.left - right) < reach or abs(p.right - left) < reach]
    rows = rows_of(beside)
    baselines = [row[0].baseline for row in rows]
    places = [bisect_left(baselines, number.baseline - 0.5 * number.size) for number in stack]
    in_step = sum(0 <= y - x <= step and 2 * (y - x) + 1 >= step for x, y in pairwise(places))
    covered = places[-1] - places[0] + 2 * step
    wraps = any(not row[0].text[0].isupper() for row in rows[places[0] : places[-1] + 1])
    return in_step >= 0.8 * (len(stack) - 1) and covered >= 0.6 * len(rows) and wraps


def _drop_running_heads(pages: Sequence[Page], size: float) -> None:
    rows = [rows_of(page.pieces) for page in pages]
    at_edge: defaultdict[str, list[int]] = defaultdict(list)
    inside: Counter[str] = Counter()
    for number, own in enumerate(rows):
        outer = (*own[:_EDGE_ROWS], *own[-_EDGE_ROWS:])
        for pattern in {pattern for row in outer for pattern in _patterns(row, number, size)}:
            at_edge[pattern].append(number)
        inside.update(map(text_of, own[_EDGE_ROWS:-_EDGE_ROWS]))
    # A third, since odd and even pages may differ and the first has none. A chapter's are close.
    running = {
        pattern
        for pattern, on in at_edge.items()
        if len(on) > 2 * inside[pattern]
        and (
            len(on) >= max(2, len(pages) / 3)
            or any(z - x <= 4 for x, z in zip(on, on[2:], strict=False))
        )
    }
    kept = []
    for number, own in enumerate(rows):
        is_running = [
            bool(_patterns(row, number, size) & running)
            if n < _EDGE_ROWS or n >= len(own) - _EDGE_ROWS
            else False
            for n, row in enumerate(own)
        ]
        top, bottom = _margin(own, is_running, size), _margin(own[::-1], is_running[::-1], size)
        kept.append({piece for row in own[top : len(own) - bottom] for piece in row})
    # Short pages that repeat each other are content.
    if any(kept):
        for page, own_kept in zip(pages, kept, strict=True):
            page.pieces = [piece for piece in page.pieces if piece in own_kept]
    sideways = Counter(text for page in pages for text in {piece.text for piece in page.asides})
    for page in pages:
        page.asides = [p for p in page.asides if sideways[p.text] < max(2, len(pages) / 2)]


def _patterns(row: Row, page: int, size: float) -> set[str]:
    """What recurs if the row is constant, or if one of its numbers counts the pages."""
    text = text_of(row)
    if len(text) > _LONGEST_HEAD:
        return set()
    if max(piece.size for piece in row) > 1.15 * size and not text.isdecimal():
        return {text}  # a heading, which may well be "Question 2" on page 2
    if _ROMAN.fullmatch(text):
        return {"\0roman"}
    found = {text}
    for number in _NUMBER.finditer(text):
        before, after = text[: number.start()], text[number.end() :]
        found.add(f"{before}\0{int(number[0]) - page}\0{after}")
        # A page number set apart at one end marks a head whose words change with the section.
        if number[0] in _set_apart(row, size):
            found.add(f"\0{int(number[0]) - page}")
    return found


def _set_apart(row: Row, size: float) -> list[str]:
    """The number of a question or a step stands close to its words."""
    if len(row) == 1:
        return [row[0].text]
    ends = (row[0], row[1].left - row[0].right), (row[-1], row[-1].left - row[-2].right)
    return [piece.text for piece, gap in ends if gap > _FAR * size]


def _margin(rows: list[Row], is_running: list[bool], size: float) -> int:
    """How many of the outer rows recur and are no lines of a paragraph."""
    count = [*is_running, False].index(False)
    if count in (0, len(rows)):
        return count
    steps = sorted(abs(x[0].baseline - y[0].baseline) for x, y in pairwise(rows))
    width = max(row[-1].right for row in rows) - min(row[0].left for row in rows)

    def ends_there(count: int) -> bool:
        gap = abs(rows[count][0].baseline - rows[count - 1][0].baseline)
        is_short = all(sum(p.right - p.left for p in row) < 0.6 * width for row in rows[:count])
        return gap > max(1.3 * steps[len(steps) // 2], 1.5 * size) or is_short

    return next(filter(ends_there, range(count, 0, -1)), 0)
