"""Names every file that was not used, or not used whole."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from copytrail.document import Document
from copytrail.errors import SkippedFileWarning
from copytrail.report import Failure

_collector: ContextVar[list[SkippedFileWarning] | None] = ContextVar("collector", default=None)


def warn_skipped(document: str, cause: str, failed: bool = False) -> None:
    warning, collector = SkippedFileWarning(document, cause, failed), _collector.get()
    if collector is None:
        warnings.warn(warning, stacklevel=3)
    else:
        collector.append(warning)


def warn_failed(failure: Failure) -> None:
    warn_skipped(failure.document, failure.error, failed=True)


def warn_partly_read(document: Document) -> None:
    for note in document.notes:
        warn_skipped(document.id, note)


@contextmanager
def collected() -> Iterator[list[SkippedFileWarning]]:
    """Gathers this thread's warnings, for a worker to send to where the user is."""
    found: list[SkippedFileWarning] = []
    token = _collector.set(found)
    try:
        yield found
    finally:
        _collector.reset(token)
