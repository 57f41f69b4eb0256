"""The list of commands."""

from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from copytrail import __version__

_COMMANDS = {
    "check": ("check_commands", "check"),
    "compare": ("check_commands", "compare"),
    "scan": ("scan_command", "scan"),
    "index": ("archive_commands", "index"),
    "info": ("archive_commands", "info"),
    "list": ("archive_commands", "list_entries"),
    "remove": ("upkeep_commands", "remove"),
    "verify": ("upkeep_commands", "verify"),
    "export": ("upkeep_commands", "export"),
    "rebuild": ("upkeep_commands", "rebuild"),
    "tune": ("tune_command", "tune"),
    "evaluate": ("evaluate_command", "evaluate"),
}


def _print_version(asked: bool) -> None:
    if asked:
        print(f"copytrail {__version__}")
        raise typer.Exit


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


def build_app(wanted: Sequence[str] = ()) -> typer.Typer:
    """With only the wanted commands if there are such, since loading all is slower than a check."""
    app = typer.Typer(
        callback=_copytrail,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name in [name for name in wanted if name in _COMMANDS] or _COMMANDS:
        module, function = _COMMANDS[name]
        app.command(name)(getattr(import_module(f"copytrail.cli.{module}"), function))
    return app
