"""Find the passages of a document that were taken from other documents."""

from copytrail._native import VERSION as __version__
from copytrail.archive import AddResult, Archive, ArchiveInfo, Entry
from copytrail.checking.entry_points import check, check_many, compare
from copytrail.document import Document
from copytrail.errors import (
    ArchiveBusyError,
    ArchiveDamagedError,
    ArchiveError,
    CopytrailError,
    InputError,
    InternalError,
    ReadError,
    SkippedFileWarning,
)
from copytrail.reading import read, read_many
from copytrail.report import Failure, Flag, Passage, Report, SetAside, Source, Span
from copytrail.threads import set_threads

__all__ = [
    "AddResult",
    "Archive",
    "ArchiveBusyError",
    "ArchiveDamagedError",
    "ArchiveError",
    "ArchiveInfo",
    "CopytrailError",
    "Document",
    "Entry",
    "Failure",
    "Flag",
    "InputError",
    "InternalError",
    "Passage",
    "ReadError",
    "Report",
    "SetAside",
    "SkippedFileWarning",
    "Source",
    "Span",
    "__version__",
    "check",
    "check_many",
    "compare",
    "read",
    "read_many",
    "set_threads",
]
