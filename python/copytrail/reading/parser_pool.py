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
from queue import Empty, SimpleQueue

from copytrail.errors import InputError
from copytrail.model.result import from_plain, to_plain
from copytrail.reading.formats import Extracted, NoDocumentError, UnreadableError
from copytrail.reading.ocr_options import Ocr

_DEFAULT_SECONDS = 120.0
# -P keeps the working folder, which may hold anyone's files, off the import path.
COMMAND = [sys.executable, "-P", "-m", "copytrail.reading.parser_process"]

_idle: list["_Parser"] = []
_inherited: list["_Parser"] = []


class _Parser:
    def __init__(self) -> None:
        search_path = [os.environ.get("PYTHONPATH", ""), str(Path(__file__).parents[2])]
        self.timed_out = False
        self.process = subprocess.Popen(
            COMMAND,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, search_path))},
        )
        self._deadlines: SimpleQueue[float | None] = SimpleQueue()
        threading.Thread(target=self._watch, daemon=True).start()

    def ask(self, kind: str, data: bytes, seconds: float, ocr: Ocr) -> bytes:
        """The answer, or nothing if the process died or was too slow, which `timed_out` tells."""
        assert self.process.stdin and self.process.stdout
        request, answer = json.dumps([kind, len(data), seconds, to_plain(ocr)]).encode(), b"\n"
        self._deadlines.put(seconds)
        with suppress(OSError):
            self.process.stdin.writelines([request, b"\n", data])
            self.process.stdin.flush()
        while answer == b"\n":
            answer = self.process.stdout.readline()
            self._deadlines.put(seconds if answer == b"\n" else None)
        return answer if answer.endswith(b"\n") else b""

    def _watch(self) -> None:
        """Each message says within how many seconds the next must come, if any."""
        seconds = None
        while self.process.returncode is None:
            try:
                seconds = self._deadlines.get(timeout=seconds)
            except Empty:
                self.timed_out, seconds = True, None
                self.process.kill()

    def stop(self) -> None:
        self.process.kill()
        with suppress(OSError, ValueError):
            self.process.communicate()
        self._deadlines.put(None)


def extract(kind: str, data: bytes, ocr: Ocr) -> Extracted:
    seconds, parser, answer = _time_limit(), _take(), b""
    try:
        answer = parser.ask(kind, data, seconds, ocr)
    finally:
        if answer and not parser.timed_out:
            _idle.append(parser)
        else:
            parser.stop()
    if not answer and parser.timed_out:
        limit = f"{seconds:g} s; COPYTRAIL_READ_SECONDS raises the limit"
        raise UnreadableError(f"took too long to read (over {limit})")
    if not answer:
        raise UnreadableError(f"crashed the {kind.upper()} parser")
    fields = json.loads(answer)
    if "error" in fields:
        raise (NoDocumentError if fields.get("is_no_document") else UnreadableError)(
            fields["error"]
        )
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
