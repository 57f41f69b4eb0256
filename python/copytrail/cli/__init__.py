"""The `copytrail` command. It parses arguments, calls the Python API and prints."""

import io
import sys
from typing import Annotated

import typer

from copytrail import __version__
from copytrail.cli import (
    archive_commands,
    check_commands,
    evaluate_command,
    scan_command,
    tune_command,
    upkeep_commands,
)

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"copytrail {__version__}")
        raise typer.Exit


@app.callback()
def _copytrail(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Find the passages of a document that were taken from other documents.

    \b
    Exit status:
      0  done
      1  a document reached --fail-above
      2  nothing could be done
      3  done, but some files could not be read
    """


app.command("check")(check_commands.check)
app.command("compare")(check_commands.compare)
app.command("scan")(scan_command.scan)
app.command("index")(archive_commands.index)
app.command("info")(archive_commands.info)
app.command("list")(archive_commands.list_entries)
app.command("remove")(upkeep_commands.remove)
app.command("verify")(upkeep_commands.verify)
app.command("export")(upkeep_commands.export)
app.command("rebuild")(upkeep_commands.rebuild)
app.command("tune")(tune_command.tune)
app.command("evaluate")(evaluate_command.evaluate)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    app(prog_name="copytrail")
