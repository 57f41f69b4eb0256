"""Takes its configuration on standard input, and ends when that is closed."""

import gc
import json
import logging
import os
import signal
import sys
import threading
import warnings
from contextlib import suppress

from filelock import FileLock

from copytrail.model.result import from_plain
from copytrail.server.config import Config
from copytrail.server.work.context import JobContext
from copytrail.server.work.dispatcher import Dispatcher


def _end_with_the_server() -> None:
    sys.stdin.read()
    os._exit(0)


def main() -> None:
    config = from_plain(Config, json.loads(sys.stdin.readline()))
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    warnings.simplefilter("ignore")
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("copytrail").setLevel(logging.ERROR)  # its notices name people's files
    with suppress(AttributeError):
        os.nice(10)  # pages come first
    gc.freeze()  # the libraries' objects need never be searched again
    with FileLock(config.folder / "worker.lock"):
        Dispatcher(JobContext(config)).run()


if __name__ == "__main__":
    main()
