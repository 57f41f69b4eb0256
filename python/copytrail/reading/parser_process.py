"""The process that runs document parsers, so that a crash or a hang costs one file.

A request is a line of JSON with the kind, the size and the time limit, then the file's bytes.
The answer is a line of JSON.
"""

import faulthandler
import json
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

from copytrail.model.result import to_plain
from copytrail.reading.formats import FORMATS, UnreadableError

_MOST_MEMORY = 8 << 30


def _answer(kind: str, data: bytes) -> dict[str, Any]:
    module, function = FORMATS[kind].parser.split(".")
    try:
        parser = getattr(import_module(f"copytrail.reading.formats.{module}"), function)
        return dict(to_plain(parser(data)))
    except UnreadableError as error:
        return {"error": str(error)}
    except ImportError as error:
        return {"error": f"needs a parser that is not installed ({error})"}
    except MemoryError:
        return {"error": f"needs over {_MOST_MEMORY >> 30} GB of memory to read"}
    except Exception as error:
        return {"error": f"is a damaged {kind.upper()} file ({str(error) or type(error).__name__})"}


def main() -> None:
    # Whatever a parser prints must not get into the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    while line := sys.stdin.buffer.readline():
        kind, size, seconds = json.loads(line)
        # The parent enforces the limit. This ends a hang that has outlived the parent.
        faulthandler.dump_traceback_later(seconds + 5, exit=True)
        answer = _answer(kind, sys.stdin.buffer.read(size))
        faulthandler.cancel_dump_traceback_later()
        answers.write(json.dumps(answer).encode() + b"\n")
        answers.flush()


if __name__ == "__main__":
    main()
