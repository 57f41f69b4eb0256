"""The tables inside a Word 6 to 2003 file, as [MS-DOC] describes them."""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from copytrail.reading.formats import PASSWORD, UnreadableError
from copytrail.reading.formats.plain import decode

Properties = dict[int, bytes]
"""Operands by the code of their property."""

STYLE = 0
"""Our code for a paragraph's style, which is not stored as a property."""

_WORD_97 = 0xC0
_IS_COMPLEX, _IS_ENCRYPTED, _USES_TABLE_1 = 0x4, 0x100, 0x200
# Places in the list of tables.
_STYLES, _RUNS, _PARAGRAPHS, _FONTS, _PIECES = 1, 12, 13, 15, 33
ANCHORS, DRAWINGS = 40, 50
_STORIES = ("main", "footnotes", "headers", "macros", "comments", "endnotes", "text boxes")
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, None, 3)
_TABLE_DEFINITION = 0xD608
_PAGE = 512
_LONGEST_CHAIN = 20  # styles can be based on one another in a circle


class Run(NamedTuple):
    text: str
    own: Properties
    paragraph: Properties


class Style(NamedTuple):
    name: str
    run: Properties
    paragraph: Properties


def integer(data: bytes, at: int = 0, size: int = 2) -> int:
    return int.from_bytes(data[at : at + size], "little")


def table_stream(stream: bytes) -> str:
    if integer(stream, 10) & _IS_ENCRYPTED:
        raise UnreadableError(PASSWORD)
    if integer(stream, 2) < _WORD_97:
        return "WordDocument"
    return "1Table" if integer(stream, 10) & _USES_TABLE_1 else "0Table"


class WordFile:
    def __init__(self, stream: bytes, tables: bytes) -> None:
        self._stream, self._tables = stream, tables
        self._is_old = integer(stream, 2) < _WORD_97
        self._runs = self._formatting(_RUNS)
        self._paragraphs = self._formatting(_PARAGRAPHS)
        self.fonts = [] if self._is_old else list(self._fonts())
        self.styles = {} if self._is_old else self._styles()

    def table(self, place: int) -> bytes:
        if self._is_old and place != _PIECES:
            return b""
        start, size = struct.unpack_from(
            "<II", self._stream, (0x58 if self._is_old else 0x9A) + 8 * place
        )
        return self._tables[start : start + size]

    def story(self, name: str) -> Iterator[Run]:
        lengths = struct.unpack_from("<7I", self._stream, 0x34 if self._is_old else 0x4C)
        first = sum(lengths[: _STORIES.index(name)])
        spans = list(self._spans(first, first + lengths[_STORIES.index(name)]))
        if self._is_old:
            yield from self._old_text(b"".join(self._stream[start:end] for start, end, _ in spans))
            return
        for start, end, is_wide in spans:
            if end > len(self._stream):
                raise UnreadableError("is damaged, perhaps cut short")
            while start < end:
                own, run_end = _covering(self._runs, start)
                paragraph, paragraph_end = _covering(self._paragraphs, start)
                stop = min(end, run_end, paragraph_end)
                yield Run(
                    self._stream[start:stop].decode(
                        "utf-16-le" if is_wide else "cp1252", "replace"
                    ),
                    own,
                    paragraph,
                )
                start = stop

    def _old_text(self, data: bytes) -> Iterator[Run]:
        """Before Word 97 the text is in the code page of whoever wrote it."""
        marks = re.findall(rb"[\0-\x1f]", data)
        texts = decode(re.sub(rb"[\0-\x1f]", b"\n", data)).split("\n") if data else []
        for text, mark in zip(texts, [*marks, b""], strict=False):
            yield Run(text + mark.decode(), {}, {})

    def _spans(self, first: int, last: int) -> Iterator[tuple[int, int, bool]]:
        """Where those characters are in the stream, and whether each takes two bytes."""
        if self._is_old and not integer(self._stream, 10) & _IS_COMPLEX:
            start = integer(self._stream, 0x18, 4)
            yield start + first, start + last, False
            return
        table, at = self.table(_PIECES), 0
        while table[at] == 1:
            at += 3 + integer(table, at + 1)
        count = (integer(table, at + 1, 4) - 4) // 12
        bounds = struct.unpack_from(f"<{count + 1}I", table, at + 5)
        for number, (low, high) in enumerate(pairwise(bounds)):
            start = integer(table, at + 5 + 4 * len(bounds) + 8 * number + 2, 4)
            is_wide = not self._is_old and not start & 0x4000_0000
            if not is_wide and not self._is_old:
                start = (start & 0x3FFF_FFFF) // 2
            width = 2 if is_wide else 1
            if max(low, first) < min(high, last):
                yield (
                    start + (max(low, first) - low) * width,
                    start + (min(high, last) - low) * width,
                    is_wide,
                )

    def _formatting(self, place: int) -> list[tuple[int, Properties]]:
        """The end of each run or paragraph in the stream, with its properties."""
        table = self.table(place)
        found: list[tuple[int, Properties]] = []
        for (number,) in struct.iter_unpack("<I", table[len(table) // 8 * 4 + 4 :]):
            page = self._stream[number * _PAGE :][:_PAGE]
            bounds = struct.unpack_from(f"<{page[-1] + 1}I", page)
            for index, end in enumerate(bounds[1:]):
                at = 2 * page[4 * len(bounds) + index * (1 if place == _RUNS else 13)]
                if not at:
                    found.append((end, {}))
                elif place == _RUNS:
                    found.append((end, _properties(page[at + 1 : at + 1 + page[at]])))
                else:
                    held = (
                        page[at + 1 : at + 2 * page[at]]
                        if page[at]
                        else page[at + 2 :][: 2 * page[at + 1]]
                    )
                    found.append((end, {STYLE: held[:2]} | _properties(held[2:])))
        return sorted(found, key=lambda pair: pair[0])

    def _fonts(self) -> Iterator[str]:
        table, at = self.table(_FONTS), 4
        while at < len(table):
            yield (
                table[at + 40 : at + 1 + table[at]]
                .decode("utf-16-le", "replace")
                .partition("\0")[0]
            )
            at += 1 + table[at]

    def _styles(self) -> dict[int, Style]:
        table, own, parents = self.table(_STYLES), {}, {}
        at, fixed_bytes = 2 + integer(table), integer(table, 4)
        for number in range(integer(table, 2)):
            entry = table[at + 2 : at + 2 + integer(table, at)]
            at += 2 + len(entry)
            name_end = fixed_bytes + 2 + 2 * integer(entry, fixed_bytes)
            name = entry[fixed_bytes + 2 : name_end].decode("utf-16-le", "replace")
            rest, paragraph = entry[name_end + 2 :], b""
            if integer(entry, 2) & 15 == 1:
                paragraph, rest = (
                    rest[4 : 2 + integer(rest)],
                    rest[2 + integer(rest) + integer(rest) % 2 :],
                )
            own[number] = Style(
                name, _properties(rest[2 : 2 + integer(rest)]), _properties(paragraph)
            )
            parents[number] = integer(entry, 2) >> 4

        def inherited(number: int, depth: int) -> Style:
            style = own[number]
            if parents[number] not in own or depth > _LONGEST_CHAIN:
                return style
            base = inherited(parents[number], depth + 1)
            return Style(style.name, base.run | style.run, base.paragraph | style.paragraph)

        return {number: inherited(number, 0) for number in own}


def _covering(formatting: list[tuple[int, Properties]], at: int) -> tuple[Properties, int]:
    index = bisect_right(formatting, at, key=lambda pair: pair[0])
    return (formatting[index][1], formatting[index][0]) if index < len(formatting) else ({}, 2**32)


def _properties(data: bytes) -> Properties:
    found, at = {}, 0
    while at + 2 < len(data):
        code, at = integer(data, at), at + 2
        size = _OPERAND_BYTES[code >> 13]
        if code == _TABLE_DEFINITION:
            size = integer(data, at) + 1
        elif size is None:
            size, at = data[at], at + 1
        found[code], at = data[at : at + size], at + size
    return found
