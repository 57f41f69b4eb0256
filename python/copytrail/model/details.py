"""What is known about a document beside its text and metadata.

A field that is added to `Origin` or `Layout` is stored, exported and restored with no other change.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

from copytrail.model.notice import Notice
from copytrail.model.result import from_plain, to_plain

STANDARD_INPUT = "-"
BlockKind = Literal["heading", "quotation", "footnote", "table", "contents", "code"]


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a document came from. One that was given as text has none of these."""

    path: str | None = None
    """The file from which it takes its id: its own, or the ZIP that it is a member of."""
    file_digest: str | None = field(default=None, compare=False)
    """A hash of its bytes."""
    reader: str | None = field(default=None, compare=False)
    """The version of what made its text from those bytes."""
    ocr_languages: str | None = field(default=None, compare=False)
    """Where it has pictures of text, the languages that OCR could choose from."""
    records: str | None = field(default=None, compare=False)
    """For a record that brings its own id, the file that holds it, or `-`."""


@dataclass(frozen=True, slots=True)
class Layout:
    """How the text stands in its file. Blank lines in the text itself end its paragraphs."""

    pages: tuple[int, ...] = ()
    """For a PDF, the offset at which each page starts."""
    hidden: tuple[tuple[int, int], ...] = ()
    """The spans that a reader of the file can't see. They stand at the end of the text."""
    blocks: tuple[tuple[int, int, BlockKind], ...] = ()
    """The spans that the file shows to be no ordinary paragraphs. They can nest."""
    ocr: tuple[tuple[int, int], ...] = ()
    """The spans that OCR has read."""


class Details(TypedDict):
    origin: Origin
    layout: Layout
    notices: tuple[Notice, ...]


def flattened(details: Details) -> dict[str, Any]:
    """As a header and an export hold them: side by side, and without those that are empty."""
    flat = to_plain(details["origin"]) | to_plain(details["layout"])
    flat["notes"] = [notice.message for notice in details["notices"]]
    if any(notice.code != "partly-read" for notice in details["notices"]):
        flat["note_codes"] = [notice.code for notice in details["notices"]]
    return {name: value for name, value in flat.items() if value}


def _tuples(values: list[Any]) -> Any:
    return tuple(map(tuple, values) if values and isinstance(values[0], list) else values)


def unflattened(flat: Mapping[str, Any], is_ours: bool = False) -> Details:
    """What an archive has stored needs no checking, and a lookup reads hundreds of them."""
    notices: tuple[Notice, ...] = ()
    if notes := flat.get("notes"):
        coded = zip(flat.get("note_codes") or ["partly-read"] * len(notes), notes, strict=True)
        notices = tuple(Notice(code, str(message)) for code, message in coded)
    if is_ours:
        origin = Origin(**{name: flat[name] for name in Origin.__slots__ if name in flat})
        layout = {name: _tuples(flat[name]) for name in Layout.__slots__ if name in flat}
        return {"origin": origin, "layout": Layout(**layout), "notices": notices}
    return {
        "origin": from_plain(Origin, flat),
        "layout": from_plain(Layout, flat),
        "notices": notices,
    }
