"""One run of a command: its messages, its progress line and its exit status."""

import os
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any

import typer

from copytrail import CopytrailError, Failure, SkippedFileWarning, _native, set_threads
from copytrail.views.labels import near_name, printable

REACHED_LIMIT, NOTHING_DONE, SOME_UNREAD, INTERRUPTED, PIPE_CLOSED = 1, 2, 3, 130, 141

# Quick work shows no progress at all.
_QUIET_SECONDS = 0.4
_REDRAW_SECONDS = 0.1


class Run:
    def __init__(self) -> None:
        self.unused: list[Failure] = []
        """The files that were unreadable or of another type, for the page."""
        self._some_unread = False
        self.reached_limit = False
        self._next_redraw = time.monotonic() + _QUIET_SECONDS
        self._drawn = False

    @property
    def status(self) -> int:
        return REACHED_LIMIT if self.reached_limit else SOME_UNREAD if self._some_unread else 0

    def say(self, message: str) -> None:
        self.clear()
        print(printable(message), file=sys.stderr, flush=True)

    def skipped(self, warning: SkippedFileWarning) -> None:
        self._some_unread |= warning.failed
        if warning.failed or warning.cause.startswith("left out"):
            self.unused.append(Failure(warning.document, warning.cause))
        label = "not read" if warning.failed else "note"
        self.say(f"{label}: {near_name(warning.document)}: {warning.cause}")

    def progress(self, doing: str) -> Callable[[str], None]:
        """A callback that counts documents on one line of a terminal."""
        done, visible = 0, sys.stderr.isatty()

        def advance(name: str) -> None:
            nonlocal done
            done += 1
            if visible and time.monotonic() >= self._next_redraw:
                self._draw(f"{doing}: {done:,} done, {os.path.basename(name)}")  # noqa: PTH119

        return advance

    def _draw(self, line: str) -> None:
        # Wrapping is switched off for the line, so that clearing one row clears it.
        shown = printable(line).replace("\n", " ")
        sys.stderr.write(f"\r\x1b[K\x1b[?7l{shown}\x1b[?7h")
        sys.stderr.flush()
        self._drawn, self._next_redraw = True, time.monotonic() + _REDRAW_SECONDS

    def clear(self) -> None:
        if self._drawn:
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()
            self._drawn = False


def discard_output() -> None:
    """For when the reader of a pipe has gone. Python would otherwise complain again at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def running(threads: int | None = None) -> Iterator[Run]:
    """Turns warnings into messages, and the end of a command into its exit status."""
    run = Run()

    def show(message: Warning | str, *_: Any, **__: Any) -> None:
        if isinstance(message, SkippedFileWarning):
            run.skipped(message)

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", SkippedFileWarning)
            warnings.showwarning = show
            set_threads(threads)
            yield run
            sys.stdout.flush()
        status = run.status
    except BrokenPipeError:
        discard_output()
        status = PIPE_CLOSED
    except KeyboardInterrupt:
        run.say("interrupted")
        with suppress(OSError):
            sys.stdout.flush()
        # A normal exit would wait for the work on other threads. What was committed is safe.
        os._exit(INTERRUPTED)
    except Exception as error:
        if os.environ.get("COPYTRAIL_TRACEBACK"):
            raise
        if isinstance(error, CopytrailError | OSError):
            run.say(f"error: {error}")
        else:
            run.say(f"error: unexpected {error!r}; COPYTRAIL_TRACEBACK=1 shows where")
        status = NOTHING_DONE
    run.clear()
    raise typer.Exit(status)


def cluster_client(scheduler: str | None) -> AbstractContextManager[Any]:
    if scheduler is None:
        return nullcontext()
    from copytrail.cluster import connect

    return connect(scheduler, _native.threads())
