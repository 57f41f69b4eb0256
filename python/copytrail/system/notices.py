"""Sends notices to a sink. By default they become warnings or log messages."""

import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from copytrail.errors import ErasurePendingWarning, SkippedFileWarning
from copytrail.model.document import Document
from copytrail.model.notice import Notice, NoticeCode
from copytrail.model.report import Failure

Sink = Callable[[Notice], None]


def _warn(notice: Notice) -> None:
    if notice.code in ("unread", "left-out", "partly-read", "needs-ocr", "unused-metadata"):
        failed = notice.code == "unread"
        warning = SkippedFileWarning(notice.document or "", notice.message, failed)
        warnings.warn(warning, stacklevel=4)
    elif notice.code == "erasure-pending":
        warnings.warn(ErasurePendingWarning(str(notice)), stacklevel=4)
    else:
        import logging

        logging.getLogger("copytrail").warning("%s", notice)


_sink: ContextVar[Sink] = ContextVar("sink", default=_warn)


def send(notice: Notice) -> None:
    _sink.get()(notice)


def notify(code: NoticeCode, message: str, document: str | None = None) -> None:
    send(Notice(code, message, document))


def notify_unread(failure: Failure) -> None:
    notify("unread", failure.error, failure.document)


def notify_partly_read(document: Document) -> None:
    for notice in document.notices:
        if notice.code != "ocr":
            notify(notice.code, notice.message, document.id)


@contextmanager
def sending_to(sink: Sink) -> Iterator[None]:
    token = _sink.set(sink)
    try:
        yield
    finally:
        _sink.reset(token)


@contextmanager
def collected() -> Iterator[list[Notice]]:
    """Gathers the notices, for a worker to send to where the user is."""
    found: list[Notice] = []
    with sending_to(found.append):
        yield found


@contextmanager
def overheard() -> Iterator[list[Notice]]:
    """Gathers the notices, which still go where they would."""
    found, onward = list[Notice](), _sink.get()

    def both(notice: Notice) -> None:
        found.append(notice)
        onward(notice)

    with sending_to(both):
        yield found


class Once:
    """Sends the first notice that it is given, from whichever thread."""

    def __init__(self) -> None:
        self._sent = threading.Lock()

    @property
    def is_spent(self) -> bool:
        return self._sent.locked()

    def send(self, notice: Notice) -> None:
        if self._sent.acquire(blocking=False):
            send(notice)
