"""Where each word of a PDF stands on its page."""

import base64
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple


class Box(NamedTuple):
    """A stretch of the text on one line, in the points and axes of the PDF's own page."""

    start: int
    end: int
    page: int
    """Counts from 1."""
    left: float
    bottom: float
    right: float
    top: float


@dataclass(frozen=True, slots=True)
class Boxes:
    """Packed, since a paper has thousands of words and most uses need none of them."""

    starts: tuple[int, ...] = ()
    ends: tuple[int, ...] = ()
    pages: tuple[int, ...] = ()
    corners: tuple[str, ...] = ()
    """For each part of a line, four floats for each of its words, in Base64."""

    def within(self, text: str, start: int, end: int) -> Iterator[Box]:
        for part in range(bisect_right(self.ends, start), bisect_right(self.starts, end - 1)):
            at, corners = self.starts[part], array("f", base64.b64decode(self.corners[part]))
            words = text[at : self.ends[part]].split(" ")
            for word, first in zip(words, range(0, len(corners), 4), strict=False):
                if at < end and start < at + len(word):
                    yield Box(at, at + len(word), self.pages[part], *corners[first : first + 4])
                at += len(word) + 1
