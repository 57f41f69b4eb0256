"""The `copytrail` command. It parses arguments, calls the Python API and prints."""

import io
import sys

from copytrail.cli.app import build_app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    # On Windows typer would expand a `*` in every argument, and not only in paths.
    build_app()(prog_name="copytrail", windows_expand_args=False)
