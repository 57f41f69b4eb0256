"""A text, and what is known about it."""

import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from numbers import Integral
from typing import Any, NamedTuple, Protocol, TypeAlias

from copytrail import _native
from copytrail.errors import InputError, ReadError
from copytrail.model.boxes import Box, Boxes
from copytrail.model.details import Layout, Origin
from copytrail.model.notice import Notice

_PARAGRAPH = re.compile(r"\S(?:[^\n]|\n(?![^\S\n]*\n))*(?<=\S)")
_SURROGATE = re.compile("[\ud800-\udfff]")


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def valid_unicode(text: str) -> str:
    """Replaces lone surrogates one for one, so that offsets stay right."""
    if text.isascii():
        return text
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


class ExportedAs(NamedTuple):
    version: int
    earlier: bool


@dataclass(frozen=True, slots=True)
class Document:
    """A text to index or check. Every offset in a report counts characters of `text`.

    A whole number as `id` becomes its digits, and without one it gets a hash of its text.
    `meta` holds JSON values, such as
    `author` and `date`. `read` fills in the rest.
    """

    text: str = field(repr=False)
    id: str = ""
    meta: Mapping[str, Any] = field(default_factory=dict, hash=False)
    _: KW_ONLY
    origin: Origin = field(default=Origin(), repr=False)
    layout: Layout = field(default=Layout(), repr=False)
    notices: tuple[Notice, ...] = field(default=(), repr=False)
    """What a reader should know about how the file was read."""
    boxes: Boxes = field(default=Boxes(), repr=False, compare=False)
    """For a PDF that has just been read. An archive does not keep them."""
    exported_as: ExportedAs | None = field(default=None, repr=False, compare=False)
    digest: str = field(init=False, repr=False, compare=False)
    """A hash of the text."""

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise InputError(f"a Document's text must be a str, not {type(self.text).__name__}")
        if isinstance(self.id, Integral) and not isinstance(self.id, bool):
            object.__setattr__(self, "id", str(self.id))
        if not isinstance(self.id, str | None):
            raise InputError(
                f"a Document's id must be a str or an int, not {type(self.id).__name__}"
            )
        text = valid_unicode(self.text)
        encoded = text.encode()
        if len(encoded) > _native.MAX_TEXT_BYTES:
            limit = f"{_native.MAX_TEXT_BYTES // 10**6} MB"
            raise ReadError(self.id or "a Document", f"has over {limit} of text; split it")
        object.__setattr__(self, "text", text)
        object.__setattr__(self, "digest", digest_of(encoded))
        object.__setattr__(self, "id", self.id or f"text-{self.digest[:16]}")
        object.__setattr__(self, "meta", dict(self.meta or {}))

    @property
    def is_unnamed(self) -> bool:
        """Its id is only a hash of its content, and so can't tell it from a copy."""
        file_digest = self.origin.file_digest or ""
        return self.id in (f"text-{self.digest[:16]}", f"stdin-{file_digest[:12]}")

    @property
    def visible_text(self) -> str:
        hidden = self.layout.hidden
        return self.text[: hidden[0][0]] if hidden else self.text

    @property
    def paragraphs(self) -> list[tuple[int, int]]:
        return [found.span() for found in _PARAGRAPH.finditer(self.visible_text)]

    def boxes_of(self, start: int, end: int) -> list[Box]:
        """For a PDF, where the words of a span stand on its pages."""
        return list(self.boxes.within(self.text, start, end))

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(notice.message for notice in self.notices)


class Table(Protocol):
    """A table of pandas, polars or Arrow."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


PathLike: TypeAlias = str | os.PathLike[str]
Input: TypeAlias = Document | PathLike | Mapping[Any, Any] | Table
"""Where a document is expected, a `str` is always a path."""
Inputs: TypeAlias = Input | Iterable[Input]


def is_rows(given: object) -> bool:
    methods = ("itertuples", "iter_rows", "read_next_batch", "to_batches", "num_columns")
    return isinstance(given, Mapping) or any(hasattr(type(given), name) for name in methods)


def each_input(inputs: Any) -> Iterable[Any]:
    is_one = isinstance(inputs, Document | str | os.PathLike) or is_rows(inputs)
    return [inputs] if is_one else inputs
