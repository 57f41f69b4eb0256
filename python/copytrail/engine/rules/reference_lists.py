"""Follows a list of references from its start, whatever its lines are like."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from copytrail import _native
from copytrail._native import is_mostly_details, is_published

_MARKER = re.compile(
    r"\s*(?:\[[^\]\n]{1,25}\]|\(?\d{1,3}[.)](?![\d.]|\s*\Z)|[-*•]\s"
    r"|\\bibitem(?:\[.*?\])?\{.*?\})\s*"
)
_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
# In characters. A file can run several entries together in one paragraph.
_LONGEST_CHUNK, _MOST_READ = 700, 5000
# An entry may be wrapped so that its authors, title and publisher each end a line.
_MOST_CHUNKS = 4
# So many paragraphs in a row without a reference end the list.
_MOST_MISSES = 12


class _Chunk(NamedTuple):
    """Lines up to one that could end an entry."""

    start: int
    end: int
    may_continue: bool
    """Neither the end of a paragraph nor a list's marker comes before it."""


def entry_end(text: str) -> int:
    """Where the entry with which the text starts ends, or 0."""
    start = marker.end() if (marker := _MARKER.match(text)) else 0
    length = _native.entry_end(text[start:])
    return start + length if length else 0


def is_entry(text: str) -> bool:
    return entry_end(text) >= len(text.rstrip()) > 0


def entries_from(
    text: str, start: int, most_misses: int = _MOST_MISSES
) -> Iterator[tuple[int, int]]:
    chunks, reached, misses = _chunks(text, start), start, 0
    ahead = deque(islice(chunks, _MOST_CHUNKS))
    while ahead and misses < most_misses:
        chunk = ahead[0]
        if chunk.start >= reached:
            end, own = _end_of_entry(text, ahead), text[chunk.start : chunk.end]
            is_after_entry = reached > start and not (misses or _MARKER.match(own))
            if (
                not end
                and is_after_entry
                and len(own) < _LONGEST_CHUNK / 3
                and is_mostly_details(own)
            ):
                end = chunk.end if chunk.may_continue or is_published(own) else 0
            if end:
                yield chunk.start, end
            reached, misses = end or reached, 0 if end else misses + 1
        ahead.popleft()
        ahead.extend(islice(chunks, 1))


def _end_of_entry(text: str, chunks: Sequence[_Chunk]) -> int:
    """With as few of the later chunks as it takes to say where it was published."""
    start, end = chunks[0].start, 0
    for place, chunk in enumerate(chunks):
        if place and not chunk.may_continue:
            break
        own = text[start : min(chunk.end, start + _MOST_READ)]
        if length := entry_end(own):
            end = start + length
            if is_published(own[:length]) or not is_mostly_details(own[:length]):
                break
    return end


def _could_end_entry(line: str) -> bool:
    last = line.rsplit(maxsplit=1)[-1]
    return last[-1] in ".。．)]}/" or last[-1].isdecimal() or "://" in last


def _chunks(text: str, start: int) -> Iterator[_Chunk]:
    first, last, may_continue = None, start, False
    for line in _LINE.finditer(text, start):
        # A blank line in the middle of a sentence is a column's or a page's end.
        is_break = bool(_MARKER.match(line[1])) if line[1].strip() else first is None
        if first is not None and not line[1].strip():
            yield _Chunk(first, last, may_continue)
            first, may_continue = None, True
        if first is not None and (is_break or last - first > _LONGEST_CHUNK):
            yield _Chunk(first, last, may_continue)
            first, may_continue = None, True
        if is_break:
            may_continue = False
        if line[1].strip():
            first, last = line.start() if first is None else first, line.end(1)
            if _could_end_entry(line[1]):
                yield _Chunk(first, last, may_continue)
                first, may_continue = None, True
    if first is not None:
        yield _Chunk(first, last, may_continue)
