"""What kind of file a name and its first bytes point to."""

import io
import re
import zipfile

from copytrail.model.report import PDF_MARK
from copytrail.reading.formats import COMPOUND_FILE, FORMATS, UnreadableError
from copytrail.reading.formats.extensions import JSON_LINES, KINDS, UNREADABLE_WORK, extension

# Programs give these names to plain text too.
_LOOSE = ("doc", "dot", "rtf")

_APPLE_DOUBLE = b"\0\x05\x16\x07"
_DS_STORE = b"\0\0\0\x01Bud1"
_LOCK_FILE_BYTES = 200

_OWN_REPORT = re.compile(
    rb'<!doctype html>\s*<html[^>]*>\s*<head>\s*<meta name="generator" content="copytrail'
    rb'|\{"document": "(?:[^"\\]|\\.)*", "(words": \d+, "similarity|error)": '
    rb'|\{"author": "[^\n]*"top_source": |(\xef\xbb\xbf)?author,documents,words,similarity,'
    rb"|[\d,]+ authors?, [\d,]+ documents?\r?\n"
    rb'|\{"a": "[^\n]*"a_share": '
    rb"|[^\n]+: [<>]?\d+% similar \([\d,]+ words?, [\d,]+ sources?\)\r?\n"
    rb"|[\d,]+ documents?, [\d,]+ similar pairs? in [\d,]+ clusters?\r?\n"
)


def is_hidden(name: str) -> bool:
    """Named as hidden files are, and what editors and file managers leave behind."""
    return name.startswith((".", "~$")) or name.lower() in {"__macosx", "thumbs.db", "desktop.ini"}


def is_system_file(name: str, start: bytes) -> bool:
    """Whether a hidden file's first bytes show that a program left it there."""
    if name.startswith(("~$", ".~lock.")):
        return 0 < len(start) <= _LOCK_FILE_BYTES
    if name.lower() == "thumbs.db":
        return start.startswith(COMPOUND_FILE)
    if name.lower() == "desktop.ini":
        return b"[.ShellClassInfo]" in start.replace(b"\0", b"")
    return start.startswith((_APPLE_DOUBLE, _DS_STORE))


def is_own_report(start: bytes) -> bool:
    return bool(_OWN_REPORT.match(start[:4096])) or PDF_MARK in start[:20]


def kind_of(name: str, data: bytes) -> str:
    """The content decides, since files are often saved under the wrong extension."""
    claimed = extension(name)
    if claimed in UNREADABLE_WORK:
        raise UnreadableError(unreadable_type(name))
    if data.startswith(b"PK\x03\x04"):
        return kind_of_package(_member_names(data))
    # A sign-in page that was saved in place of a PDF must not pass for the paper.
    is_binary = claimed == "zip" or (claimed in KINDS and not FORMATS[KINDS[claimed]].is_markup)
    is_binary = is_binary and claimed not in _LOOSE
    for kind, about in FORMATS.items():
        fits = about.start and re.match(about.start, data[:8192], re.IGNORECASE | re.DOTALL)
        if fits and not (is_binary and kind == "html"):
            return kind
    if claimed == "pdf" and b"%PDF-" in data[:1024]:
        return "pdf"
    if data and is_binary:
        raise UnreadableError(f"is named .{claimed}, but is damaged or holds something else")
    return KINDS[claimed] if data and claimed in KINDS and claimed not in _LOOSE else "text"


def unreadable_type(name: str) -> str:
    return f"is a .{extension(name)} file, which cannot be read; export it as PDF, DOCX or ZIP"


def kind_of_package(names: set[str]) -> str:
    fitting = (kind for kind, about in FORMATS.items() if names & set(about.members.split()))
    return next(fitting, "zip")


def is_beside_parts(member: str) -> bool:
    """Whether a member of an office file is a document that is no part of it."""
    kind = KINDS.get(
        extension(member), "zip" if extension(member) in ("zip", *JSON_LINES) else None
    )
    return kind not in (None, "html", "image", "mhtml") and not member.startswith(("word/", "ppt/"))


def _member_names(data: bytes) -> set[str]:
    try:
        return set(zipfile.ZipFile(io.BytesIO(data)).namelist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise UnreadableError("is damaged, perhaps cut short") from error
