"""One module for each kind of file. All but `plain` run in a parser process."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from copytrail.model.boxes import Boxes
from copytrail.model.details import Layout
from copytrail.model.notice import Notice


class UnreadableError(Exception):
    """Its message is the cause, and continues a sentence that starts with the file's name."""


class NoDocumentError(UnreadableError):
    """A file such as a logo, which in a folder is left out and is no failure."""


PASSWORD = "is protected by a password; save a copy without one"
MAX_EXPANDED_BYTES = 1_000_000_000


@dataclass(frozen=True)
class Extracted:
    text: str
    layout: Layout = Layout()  # noqa: RUF009 (it is frozen)
    notices: tuple[Notice, ...] = ()
    boxes: Boxes = Boxes()  # noqa: RUF009
    meta: Mapping[str, Any] = field(default_factory=dict)


class Format(NamedTuple):
    parser: str
    """The module here, and its function that takes the bytes and a `Composer`."""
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


_XML = rb"(\xef\xbb\xbf)?\s*(<[?!][^>]*>\s*)*"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_PICTURE = rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0"

# The first that fits decides.
FORMATS = {
    "text": Format("plain.decode", "txt text rst", is_markup=True),
    "pdf": Format("pdf.extract", "pdf", b"%PDF-", library="pypdfium2"),
    "pptx": Format("office.pptx.extract", "pptx pptm ppsx potx", members="ppt/presentation.xml"),
    "docx": Format(
        "office.docx.extract",
        "docx docm dotx dotm",
        members="[Content_Types].xml word/document.xml",
    ),
    "doc": Format("office.doc.extract", "doc dot", COMPOUND_FILE),
    "wordml": Format("office.docx.extract_xml", "", _XML + rb"<\w+:(wordDocument|package)\b"),
    "epub": Format("web.epub.extract", "epub", members="META-INF/container.xml"),
    "odf": Format(
        "office.odf.extract", "odt ott odp otp", members="META-INF/manifest.xml content.xml"
    ),
    "flat-odf": Format("office.odf.extract_flat", "fodt fodp", _XML + rb"<office:document\b"),
    "jats": Format(
        "jats.extract",
        "nxml",
        _XML + rb"<article\b[^>]*>" + _XML + rb"<(front|processing-meta)\b",
        is_markup=True,
    ),
    "wikitext": Format("wikitext.extract", "", library="mwparserfromhell"),
    "rtf": Format("office.rtf.extract", "rtf", rb"\s*\{\\rtf"),
    "mhtml": Format(
        "web.mhtml.extract",
        "mht mhtml",
        rb"([\w-]+:[^\n]*\n([ \t][^\n]*\n)*){0,12}Content-Type:\s*multipart/related",
        is_markup=True,
    ),
    "html": Format(
        "web.html.extract",
        "html htm xhtml",
        rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)",
        is_markup=True,
        library="selectolax",
    ),
    "markdown": Format(
        "web.markdown.extract", "md markdown rmd qmd", is_markup=True, library="markdown-it-py"
    ),
    "notebook": Format(
        "web.markdown.extract_notebook", "ipynb", is_markup=True, library="markdown-it-py"
    ),
    "latex": Format("latex.extract", "tex latex ltx", is_markup=True, library="pylatexenc"),
    "image": Format(
        "pictures.extract", "jpg jpeg png tif tiff gif bmp webp", _PICTURE, is_markup=True
    ),
}


@cache
def reader_version(kind: str) -> str:
    about = FORMATS[kind]
    if about.library is None:
        return f"{kind} {about.revision}"
    return f"{kind} {about.revision}, {import_module('importlib.metadata').version(about.library)}"
