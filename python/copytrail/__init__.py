"""Find the passages of a document that were taken from other documents."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from copytrail._native import VERSION as __version__

if TYPE_CHECKING:
    from copytrail import measures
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
    from copytrail.evaluation import evaluate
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

# Names are imported on first use, so that a command or a parser process loads only its own part.
# Each is looked for in these modules, lightest first.
_HOMES = (
    *("errors", "report", "document", "threads", "reading", "profile", "archive"),
    *("checking.entry_points", "scanning", "evaluation", "tuning"),
)


def __getattr__(name: str) -> Any:
    if name == "measures":
        return import_module("copytrail.measures")
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"copytrail.{home}"), name):
            globals()[name] = getattr(module, name)
            return globals()[name]
    raise AttributeError(f"module 'copytrail' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
