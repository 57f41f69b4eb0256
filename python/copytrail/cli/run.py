"""One run of a command: its messages, its progress and its exit status."""

import os
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING, Any

import typer

from copytrail import CopytrailError, Failure, Notice, set_threads
from copytrail.system.notices import sending_to
from copytrail.system.threads import threads_in_use
from copytrail.views.labels import one_line, printable
from copytrail.views.names import near_name

if TYPE_CHECKING:
    from rich.status import Status

REACHED_LIMIT, NOTHING_DONE, SOME_UNREAD, INTERRUPTED, PIPE_CLOSED = 1, 2, 3, 130, 141

# Quick work shows no progress at all.
_QUIET_SECONDS = 0.4
_LABELS = {"unread": "not read", "lost": "lost", "erasure-pending": "warning"}


class Run:
    def __init__(self) -> None:
        self.unused: list[Failure] = []
        """The files that were unreadable or were left out, for the page."""
        self.reached_limit = False
        self.is_committed = False
        """The archive has the change, so nothing that follows makes the command fail."""
        self._some_unread = False
        self._quiet_until = time.monotonic() + _QUIET_SECONDS
        self._shown: Status | None = None

    @property
    def status(self) -> int:
        return REACHED_LIMIT if self.reached_limit else SOME_UNREAD if self._some_unread else 0

    def say(self, message: str) -> None:
        self.clear()
        with suppress(OSError):  # its log may be on the very disk that is full
            print(printable(message), file=sys.stderr, flush=True)

    def notice(self, notice: Notice) -> None:
        if notice.code in ("unread", "lost"):
            self._some_unread = True
        if notice.document and notice.code in ("unread", "left-out", "passed-over"):
            self.unused.append(Failure(notice.document, notice.message))
        about = f"{near_name(notice.document)}: " if notice.document else ""
        self.say(f"{_LABELS.get(notice.code, 'note')}: {about}{notice.message}")

    def progress(self, doing: str) -> Callable[[str], None]:
        """A callback that counts documents on one line of a terminal."""
        done, visible = 0, sys.stderr.isatty()

        def advance(name: str) -> None:
            nonlocal done
            done += 1
            if visible and time.monotonic() >= self._quiet_until:
                self._show(f"{doing}: {done:,} done, {os.path.basename(name)}")  # noqa: PTH119

        return advance

    def _show(self, line: str) -> None:
        from rich.console import Console
        from rich.text import Text

        text = Text(one_line(line), no_wrap=True, overflow="ellipsis")
        if self._shown is None:
            self._shown = Console(stderr=True).status(text)
            self._shown.start()
        self._shown.update(text)

    def clear(self) -> None:
        shown, self._shown = self._shown, None
        if shown is not None:
            shown.stop()
            self._quiet_until = time.monotonic() + _QUIET_SECONDS


def discard_output() -> None:
    """For when nothing more can be written. Python would otherwise complain again at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def running(threads: int | None = None) -> Iterator[Run]:
    """Turns notices into messages, and the end of a command into its exit status."""
    run = Run()
    try:
        with warnings.catch_warnings(action="ignore"), sending_to(run.notice):
            set_threads(threads)
            yield run
            run.clear()
            sys.stdout.flush()
        status = run.status
    except BrokenPipeError:
        discard_output()
        status = run.status if run.is_committed else PIPE_CLOSED
    except KeyboardInterrupt:
        run.say("interrupted")
        with suppress(OSError):
            sys.stdout.flush()
        # A normal exit would wait for the work on other threads. What was committed is safe.
        os._exit(run.status if run.is_committed else INTERRUPTED)
    except Exception as error:
        if os.environ.get("COPYTRAIL_TRACEBACK"):
            raise
        if run.is_committed:
            run.say(f"note: the change is committed, but then: {error}")
        elif isinstance(error, CopytrailError | OSError):
            run.say(f"error: {error}")
        else:
            run.say(f"error: unexpected {error!r}; COPYTRAIL_TRACEBACK=1 shows where")
        status = run.status if run.is_committed else NOTHING_DONE
        try:
            sys.stdout.flush()
        except OSError:
            discard_output()
    run.clear()
    raise typer.Exit(status)


def cluster_client(scheduler: str | None) -> AbstractContextManager[Any]:
    if scheduler is None:
        return nullcontext()
    from copytrail.distributed.client import connect

    return connect(scheduler, threads_in_use())
