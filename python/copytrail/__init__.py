"""Find the passages of a document that were taken from other documents."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from copytrail import measures
from copytrail._native import VERSION as __version__
from copytrail.archive import AddResult, Archive, ArchiveInfo, Entry
from copytrail.checking.entry_points import check, check_many, compare, compare_sentences
from copytrail.document import Document
from copytrail.errors import (
    ArchiveBusyError,
    ArchiveDamagedError,
    ArchiveError,
    ClusterError,
    CopytrailError,
    InputError,
    InternalError,
    MissingDependencyError,
    ReadError,
    SkippedFileWarning,
)
from copytrail.profile import Profile
from copytrail.reading import read, read_many
from copytrail.report import (
    Failure,
    Flag,
    LeftOut,
    Passage,
    Report,
    SentencePair,
    SetAside,
    Source,
    Span,
)
from copytrail.scanning import Cluster, LikelyTemplate, Pair, Scan, scan
from copytrail.threads import set_threads

if TYPE_CHECKING:
    from copytrail.evaluation import evaluate
    from copytrail.tuning import tune

__all__ = [
    "AddResult",
    "Archive",
    "ArchiveBusyError",
    "ArchiveDamagedError",
    "ArchiveError",
    "ArchiveInfo",
    "Cluster",
    "ClusterError",
    "CopytrailError",
    "Document",
    "Entry",
    "Failure",
    "Flag",
    "InputError",
    "InternalError",
    "LeftOut",
    "LikelyTemplate",
    "MissingDependencyError",
    "Pair",
    "Passage",
    "Profile",
    "ReadError",
    "Report",
    "Scan",
    "SentencePair",
    "SetAside",
    "SkippedFileWarning",
    "Source",
    "Span",
    "__version__",
    "check",
    "check_many",
    "compare",
    "compare_sentences",
    "evaluate",
    "measures",
    "read",
    "read_many",
    "scan",
    "set_threads",
    "tune",
]

# These import NumPy or an XML parser, which a plain check should not wait for.
_LAZY = {"evaluate": "copytrail.evaluation", "tune": "copytrail.tuning"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'copytrail' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)
