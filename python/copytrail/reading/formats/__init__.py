"""One module for each kind of file. All but `plain` run in a parser process."""

from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import NamedTuple

from copytrail.model.details import Layout
from copytrail.model.notice import Notice


class UnreadableError(Exception):
    """Its message is the cause, and continues a sentence that starts with the file's name."""


PASSWORD = "is protected by a password; save a copy without one"
MAX_EXPANDED_BYTES = 1_000_000_000


@dataclass(frozen=True)
class Extracted:
    text: str
    layout: Layout = Layout()  # noqa: RUF009 (it is frozen)
    notices: tuple[Notice, ...] = ()


class Format(NamedTuple):
    parser: str
    """The module here, and its function from bytes to `Extracted`."""
    extensions: str
    library: str | None = None
    revision: int = 1
    """Raise it when the parser gives another text, so that `index` reads such files again."""


FORMATS = {
    "text": Format("plain.decode", "txt text md markdown rst tex latex"),
    "pdf": Format("pdf.extract", "pdf", "pypdfium2"),
    "docx": Format("docx.extract", "docx docm dotx"),
    "doc": Format("doc.extract", "doc", "office-oxide"),
    "html": Format("html.extract", "html htm xhtml", "selectolax"),
    "odt": Format("office.extract_odt", "odt ott", "firecrawl-anydoc"),
    "rtf": Format("office.extract_rtf", "rtf", "firecrawl-anydoc"),
    "epub": Format("office.extract_epub", "epub", "firecrawl-anydoc"),
}


@cache
def reader_version(kind: str) -> str:
    about = FORMATS[kind]
    if about.library is None:
        return f"{kind} {about.revision}"
    return f"{kind} {about.revision}, {import_module('importlib.metadata').version(about.library)}"
