"""The list of commands."""

from collections.abc import Callable
from typing import Annotated

import typer

from copytrail import __version__
from copytrail.cli.archive_commands import index, info, list_entries
from copytrail.cli.check_commands import check, compare
from copytrail.cli.evaluate_command import evaluate
from copytrail.cli.scan_command import scan
from copytrail.cli.server_commands import key, serve
from copytrail.cli.tune_command import tune
from copytrail.cli.upkeep_commands import export, rebuild, remove, verify

_COMMANDS: dict[str, dict[str, Callable[..., None]]] = {
    "Checking": {"check": check, "scan": scan, "compare": compare},
    "Archives": {
        "index": index,
        "info": info,
        "list": list_entries,
        "remove": remove,
        "verify": verify,
        "export": export,
        "rebuild": rebuild,
    },
    "Serving": {"serve": serve, "key": key},
    "Measuring": {"tune": tune, "evaluate": evaluate},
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


def build_app() -> typer.Typer:
    app = typer.Typer(
        callback=_copytrail,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode="rich",
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for group, commands in _COMMANDS.items():
        for name, command in commands.items():
            app.command(name, rich_help_panel=group)(command)
    return app
