"""What kind of file a name and its first bytes point to."""

import io
import re
import zipfile

from copytrail.reading.formats import FORMATS, UnreadableError

RECORDS = frozenset({"jsonl", "ndjson"})
_WEB = FORMATS["html"].extensions.split()
_PACKED = ("pdf", "docx", "odt", "epub")
_BINARY = {"zip", *(name for kind in _PACKED for name in FORMATS[kind].extensions.split())}
READABLE = frozenset({"", "zip", *RECORDS}).union(*(f.extensions.split() for f in FORMATS.values()))
# These may well hold someone's work, so passing over one is a failure and not a remark.
UNREADABLE_WORK = frozenset(
    {"pages", "gdoc", "wps", "wpd", "fodt", "ppt", "pptx", "odp", "key", "djvu", "xps", "mobi"}
    | {"mht", "mhtml", "eml", "msg", "ipynb", "rar", "7z", "tar", "tgz"}
)

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_APPLE_DOUBLE = b"\0\x05\x16\x07"
_DS_STORE = b"\0\0\0\x01Bud1"
_LOCK_FILE_BYTES = 200

# The end of "J. Smith" or "essay 2.1" is not an extension.
_EXTENSION = re.compile(r"(?<=[^/\\])\.(\d?[a-z][a-z0-9]{0,8})$")
_HTML_START = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.I)
_OWN_REPORT = re.compile(
    rb'<!doctype html>\s*<html[^>]*>\s*<head>\s*<meta name="generator" content="copytrail'
    rb'|\{"document": "(?:[^"\\]|\\.)*", "(words": \d+, "similarity|error)": '
    rb'|\{"a": "[^\n]*"a_share": '
    rb"|[^\n]+: [<>]?\d+% similar \([\d,]+ words?, [\d,]+ sources?\)\r?\n"
    rb"|[\d,]+ documents?, [\d,]+ similar pairs? in [\d,]+ clusters?\r?\n"
)


def extension(name: str) -> str:
    """In lower case, and looking through `.gz`."""
    found = _EXTENSION.search(name.lower().removesuffix(".gz"))
    return found[1] if found else ""


def is_hidden(name: str) -> bool:
    """Named as hidden files are, and what editors and file managers leave behind."""
    return name.startswith((".", "~$")) or name.lower() in {"__macosx", "thumbs.db", "desktop.ini"}


def is_system_file(name: str, start: bytes) -> bool:
    """Whether a hidden file's first bytes show that a program left it there."""
    if name.startswith(("~$", ".~lock.")):
        return 0 < len(start) <= _LOCK_FILE_BYTES
    if name.lower() == "thumbs.db":
        return start.startswith(_COMPOUND_FILE)
    if name.lower() == "desktop.ini":
        return b"[.ShellClassInfo]" in start.replace(b"\0", b"")
    return start.startswith((_APPLE_DOUBLE, _DS_STORE))


def is_own_report(start: bytes) -> bool:
    return bool(_OWN_REPORT.match(start[:4096]))


def kind_of(name: str, data: bytes) -> str:
    """The content decides, since files are often saved under the wrong extension."""
    claimed = extension(name)
    if claimed in UNREADABLE_WORK:
        raise UnreadableError(unreadable_type(name))
    if data.startswith(b"%PDF-") or (claimed == "pdf" and b"%PDF-" in data[:1024]):
        return "pdf"
    if data.startswith(b"PK\x03\x04"):
        return _kind_of_package(data)
    if data.startswith(_COMPOUND_FILE):
        return "doc"
    if data.startswith(b"{\\rtf"):
        return "rtf"
    if data and claimed in _BINARY:
        raise UnreadableError(f"is named .{claimed}, but is damaged or holds something else")
    return "html" if data and (claimed in _WEB or _HTML_START.match(data[:1024])) else "text"


def unreadable_type(name: str) -> str:
    return f"is a .{extension(name)} file, which cannot be read; export it as PDF, DOCX or ZIP"


def _kind_of_package(data: bytes) -> str:
    try:
        names = set(zipfile.ZipFile(io.BytesIO(data)).namelist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise UnreadableError("is damaged, perhaps cut short") from error
    if "[Content_Types].xml" in names or "word/document.xml" in names:
        return "docx"
    if "META-INF/container.xml" in names:
        return "epub"
    return "odt" if "META-INF/manifest.xml" in names or "content.xml" in names else "zip"
