"""The process that runs document parsers, so that a crash or a hang costs one file.

A request is a line of JSON with the kind, the size, the time limit and the OCR options, then the
file's bytes. The answer is a line of JSON. Empty lines before it say that OCR is making headway.
"""

import faulthandler
import json
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, BinaryIO

from copytrail.model.result import from_plain, to_plain
from copytrail.reading.formats import NoDocumentError, UnreadableError
from copytrail.reading.ocr_options import Ocr
from copytrail.reading.parsing import parse

_MOST_MEMORY = 8 << 30


def _answer(kind: str, data: bytes, ocr: Ocr, is_alive: Callable[[], None]) -> dict[str, Any]:
    try:
        return dict(to_plain(parse(kind, data, ocr, is_alive)))
    except UnreadableError as error:
        return {"error": str(error), "is_no_document": isinstance(error, NoDocumentError)}
    except ImportError as error:
        return {"error": f"needs a parser that is not installed ({error})"}
    except MemoryError:
        return {"error": f"needs over {_MOST_MEMORY >> 30} GB of memory to read"}


def _allow(seconds: float, answers: BinaryIO) -> None:
    answers.write(b"\n")
    answers.flush()
    # The parent enforces the limit. This ends a hang that has outlived the parent.
    faulthandler.dump_traceback_later(seconds + 5, exit=True)


def main() -> None:
    # Whatever a parser prints must not get into the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    while line := sys.stdin.buffer.readline():
        kind, size, seconds, ocr = json.loads(line)
        data, is_alive = sys.stdin.buffer.read(size), partial(_allow, seconds, answers)
        is_alive()
        answer = _answer(kind, data, from_plain(Ocr, ocr), is_alive)
        faulthandler.cancel_dump_traceback_later()
        answers.write(json.dumps(answer).encode() + b"\n")
        answers.flush()


if __name__ == "__main__":
    main()
