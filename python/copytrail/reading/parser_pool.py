"""Long-lived parser processes.

They are plain subprocesses, not `multiprocessing` ones, so they need no `__main__` guard and can be
started from a notebook or from a pool's daemonic worker.
"""

import atexit
import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from copytrail.errors import InputError
from copytrail.model.result import from_plain
from copytrail.reading.formats import Extracted, UnreadableError

_DEFAULT_SECONDS = 120.0
# -P keeps the working folder, which may hold anyone's files, off the import path.
COMMAND = [sys.executable, "-P", "-m", "copytrail.reading.parser_process"]

_idle: list["_Parser"] = []
_inherited: list["_Parser"] = []


class _Parser:
    def __init__(self) -> None:
        search_path = [os.environ.get("PYTHONPATH", ""), str(Path(__file__).parents[2])]
        self.process = subprocess.Popen(
            COMMAND,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, search_path))},
        )

    def ask(self, kind: str, data: bytes, seconds: float) -> bytes:
        """The answer, or nothing if the process died."""
        assert self.process.stdin and self.process.stdout
        with suppress(OSError):
            self.process.stdin.write(json.dumps([kind, len(data), seconds]).encode() + b"\n")
            self.process.stdin.write(data)
            self.process.stdin.flush()
        answer: bytes = self.process.stdout.readline()
        return answer if answer.endswith(b"\n") else b""

    def stop(self) -> None:
        self.process.kill()
        with suppress(OSError, ValueError):
            self.process.communicate()


def extract(kind: str, data: bytes) -> Extracted:
    seconds, parser, timed_out = _time_limit(), _take(), threading.Event()

    def give_up() -> None:
        timed_out.set()
        parser.process.kill()

    timer = threading.Timer(seconds, give_up)
    timer.daemon, answer = True, b""
    try:
        timer.start()
        answer = parser.ask(kind, data, seconds)
    finally:
        timer.cancel()
        if answer and not timed_out.is_set():
            _idle.append(parser)
        else:
            parser.stop()
    if not answer and timed_out.is_set():
        limit = f"{seconds:g} s; COPYTRAIL_READ_SECONDS raises the limit"
        raise UnreadableError(f"took too long to read (over {limit})")
    if not answer:
        raise UnreadableError(f"crashed the {kind.upper()} parser")
    fields = json.loads(answer)
    if "error" in fields:
        raise UnreadableError(fields["error"])
    return from_plain(Extracted, fields)


def _time_limit() -> float:
    given = os.environ.get("COPYTRAIL_READ_SECONDS", _DEFAULT_SECONDS)
    with suppress(ValueError):
        if 0 < float(given) < 1e6:
            return float(given)
    raise InputError(f"COPYTRAIL_READ_SECONDS must be a number of seconds, not {given!r}")


def _take() -> _Parser:
    while True:
        try:
            parser = _idle.pop()
        except IndexError:
            return _Parser()
        if parser.process.poll() is None:
            return parser
        parser.stop()


@atexit.register
def stop_idle() -> None:
    while _idle:
        _idle.pop().stop()


def _leave_to_parent() -> None:
    """A forked child must neither talk to its parent's parsers nor stop them."""
    _inherited.extend(_idle)
    _idle.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_to_parent)
