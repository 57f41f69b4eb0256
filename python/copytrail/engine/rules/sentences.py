"""Finds the sentences that hold certain words, without reading all the others."""

import re
from collections.abc import Iterable, Iterator

Spans = list[tuple[int, int]]

_LONGEST = 600
# A full stop after an initial, a short title or in a company's name ends nothing. The mark comes
# first in the pattern, which lets the search skip to it.
_END = re.compile(
    r"[.!?。！？\n](?:(?<=[。！？])|(?<=\n)[ \t\r]*\n\s*|(?<=[.!?])"
    r"(?<!\b[A-Z].)(?<!\b(?:No|no|Dr|Mr|Ms|St).)(?<!\b(?:Mrs|Nos|Inc|Ltd).)"
    r"(?<!\b(?:Prof|Dept|Univ).)[\"”’)]?\s+(?![a-z\d(]|Ltd\b|Inc\b))"
)


def lower(text: str) -> str:
    """With every offset as it was."""
    return text.replace("İ", "I").lower()


def sentences_at(text: str, offsets: Iterable[int]) -> Iterator[tuple[int, int]]:
    """Each once, in order. One that runs on for too long is passed over."""
    reached = 0
    for at in sorted(offsets):
        if at < reached:
            continue
        earliest = max(reached, at - _LONGEST)
        start = max(
            (end.end() for end in _END.finditer(text, earliest, at + 1) if end.end() <= at),
            default=earliest,
        )
        found = _END.search(text, at, at + _LONGEST)
        reached = found.end() if found else min(len(text), at + _LONGEST)
        if reached - start < _LONGEST:
            yield start, start + len(text[start:reached].rstrip())


def joined(text: str, spans: Iterable[tuple[int, int]]) -> Spans:
    """In order, and as one where only white space is between them."""
    whole: Spans = []
    for start, end in sorted(spans):
        if whole and not text[whole[-1][1] : start].strip():
            whole[-1] = whole[-1][0], max(end, whole[-1][1])
        else:
            whole.append((start, end))
    return whole
