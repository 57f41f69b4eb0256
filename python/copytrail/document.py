"""A text, and what is known about it."""

import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, TypeAlias

from copytrail import _native
from copytrail.errors import InputError, ReadError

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


@dataclass(frozen=True, slots=True)
class Document:
    """A text to index or check. Every offset in a report counts characters of `text`.

    Without an `id` it gets one from a hash of its text. `meta` holds JSON values, such as
    `author` and `date`. `read` fills in the rest.
    """

    text: str = field(repr=False)
    id: str = ""
    meta: Mapping[str, Any] = field(default_factory=dict, hash=False)
    _: KW_ONLY
    path: str | None = field(default=None, repr=False)
    """The file that holds it, if it takes its id from one."""
    file_digest: str | None = field(default=None, repr=False, compare=False)
    """A hash of that file's bytes, by which `Archive.add` skips it next time."""
    pages: tuple[int, ...] = field(default=(), repr=False)
    """For a PDF, the offset at which each page starts."""
    hidden: tuple[tuple[int, int], ...] = field(default=(), repr=False)
    """The spans that a reader of the file can't see. They stand at the end of the text."""
    notes: tuple[str, ...] = field(default=(), repr=False)
    """Which parts of the file could not be read."""
    exported_as: tuple[int, bool] | None = field(default=None, repr=False, compare=False)
    """In an export: its version, and whether that is an earlier one."""
    digest: str = field(init=False, repr=False, compare=False)
    """A hash of the text."""

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise InputError(f"a Document's text must be a str, not {type(self.text).__name__}")
        if not isinstance(self.id, str | None):
            raise InputError(f"a Document's id must be a str, not {type(self.id).__name__}")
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
        return self.id in (f"text-{self.digest[:16]}", f"stdin-{(self.file_digest or '')[:12]}")

    @property
    def visible_text(self) -> str:
        return self.text[: self.hidden[0][0]] if self.hidden else self.text


PathLike: TypeAlias = str | os.PathLike[str]
Input: TypeAlias = Document | PathLike
"""Where a document is expected, a `str` is always a path."""
Inputs: TypeAlias = Input | Iterable[Input]


def each_input(inputs: Inputs) -> Iterable[Input]:
    return [inputs] if isinstance(inputs, Document | str | os.PathLike) else inputs
