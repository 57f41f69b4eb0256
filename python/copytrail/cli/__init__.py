"""The `copytrail` command. It parses arguments, calls the Python API and prints."""

import gc
import io
import sys
import threading


def _warm_up() -> None:
    import chardet

    chardet.detect(b"warm")


def main() -> None:
    # Importing makes many objects and no garbage. Looking for some would be a tenth of a short run.
    gc.set_threshold(200_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")

    if sys.argv[1:2] in (["check"], ["compare"]):
        # chardet's first call unpacks its models, which another core can do while this one imports.
        threading.Thread(target=_warm_up).start()

    from copytrail.cli.app import build_app

    try:
        build_app(sys.argv[1:2])(prog_name="copytrail")
    finally:
        gc.freeze()
