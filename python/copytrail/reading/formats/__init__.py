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
    start: bytes = b""
    """A pattern for the first bytes of such a file."""
    members: str = ""
    """Or the members of a ZIP, any of which shows that it is one."""
    is_markup: bool = False
    """Its extension is enough, where the content shows no other format."""
    library: str | None = None
    revision: int = 1
    """Raise it when the parser gives another text, so that `index` reads such files again."""


_ANYDOC = "firecrawl-anydoc"
_XML = rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"

# The first that fits decides.
FORMATS = {
    "text": Format("plain.decode", "txt text md markdown rst tex latex", is_markup=True),
    "pdf": Format("pdf.extract", "pdf", b"%PDF-", library="pypdfium2"),
    "docx": Format(
        "docx.extract", "docx docm dotx", members="[Content_Types].xml word/document.xml"
    ),
    "doc": Format("doc.extract", "doc", COMPOUND_FILE, library="office-oxide"),
    "html": Format(
        "html.extract", "html htm xhtml", _XML + b"<(!doctype html|html)", "", True, "selectolax"
    ),
    "epub": Format(
        "office.extract_epub", "epub", members="META-INF/container.xml", library=_ANYDOC
    ),
    "odt": Format(
        "office.extract_odt",
        "odt ott",
        members="META-INF/manifest.xml content.xml",
        library=_ANYDOC,
    ),
    "rtf": Format("office.extract_rtf", "rtf", rb"\{\\rtf", library=_ANYDOC),
}


@cache
def reader_version(kind: str) -> str:
    about = FORMATS[kind]
    if about.library is None:
        return f"{kind} {about.revision}"
    return f"{kind} {about.revision}, {import_module('importlib.metadata').version(about.library)}"
