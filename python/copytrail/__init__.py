"""Find the passages of a document that were taken from other documents."""

from copytrail import measures
from copytrail.api.archive import Archive, ArchiveInfo
from copytrail.api.checks import check, check_many, compare, compare_sentences, scan
from copytrail.errors import (
    ArchiveBusyError,
    ArchiveDamagedError,
    ArchiveError,
    ClusterError,
    CopytrailError,
    ErasurePendingWarning,
    InputError,
    InternalError,
    MissingDependencyError,
    ReadError,
    SkippedFileWarning,
)
from copytrail.evaluation import evaluate
from copytrail.measures.profile import Profile
from copytrail.model import VERSION as __version__
from copytrail.model.document import Document
from copytrail.model.header import Entry
from copytrail.model.notice import Notice
from copytrail.model.report import (
    Failure,
    Finding,
    Flag,
    LeftOut,
    Passage,
    Report,
    SentencePair,
    SetAside,
    Source,
    Span,
)
from copytrail.model.scan import AuthorRow, Cluster, CommonWording, LikelyTemplate, Pair, Scan
from copytrail.reading import read, read_bytes, read_many
from copytrail.store.indexing import AddResult
from copytrail.system.threads import set_threads
from copytrail.tuning import tune

__all__ = [
    "AddResult",
    "Archive",
    "ArchiveBusyError",
    "ArchiveDamagedError",
    "ArchiveError",
    "ArchiveInfo",
    "AuthorRow",
    "Cluster",
    "ClusterError",
    "CommonWording",
    "CopytrailError",
    "Document",
    "Entry",
    "ErasurePendingWarning",
    "Failure",
    "Finding",
    "Flag",
    "InputError",
    "InternalError",
    "LeftOut",
    "LikelyTemplate",
    "MissingDependencyError",
    "Notice",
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
    "read_bytes",
    "read_many",
    "scan",
    "set_threads",
    "tune",
]
