"""A set of a document's words is an integer with a bit for each."""

import re
from collections.abc import Iterable


def word_set(ranges: Iterable[tuple[int, int]]) -> int:
    bits = 0
    for first, end in ranges:
        bits |= ((1 << (end - first)) - 1) << first
    return bits


def word_ranges(words: int) -> list[tuple[int, int]]:
    return [run.span() for run in re.finditer("1+", f"{words:b}"[::-1])]
