"""The options that several commands share."""

import glob
import os
import sys
from enum import StrEnum
from typing import Annotated

import typer

from copytrail.engine.options import declared

_RUNNING = "Running"


class Format(StrEnum):
    text = "text"
    json = "json"
    csv = "csv"


def require_share(value: float | None) -> float | None:
    if value is not None and not 0 <= value <= 1:
        raise typer.BadParameter("give a share from 0 to 1, such as 0.25 for 25%")
    return value


def expanded(paths: list[str] | None) -> list[str]:
    """The shells of Windows leave `*.docx` to the program."""
    if sys.platform != "win32":
        return paths or []
    found = ([] if os.path.lexists(path) else sorted(glob.glob(path)) for path in paths or ())  # noqa: PTH207
    return [
        name for path, names in zip(paths or (), found, strict=True) for name in names or [path]
    ]


Paths = Annotated[
    list[str],
    typer.Argument(
        metavar="PATH...",
        callback=expanded,
        help="Files, folders, ZIP and tar files, tables, dumps, or - for standard input.",
    ),
]
ArchiveFolder = Annotated[
    str, typer.Option("--archive", metavar="DIR", help="The archive's folder.")
]
FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="json is one object a line.")
]
Threads = Annotated[
    int | None,
    typer.Option(
        metavar="N", help="How many cores to use.", show_default="all", rich_help_panel=_RUNNING
    ),
]
FailAbove = Annotated[
    float | None,
    typer.Option(
        metavar="SHARE",
        callback=require_share,
        help="Exit with status 1 if a similarity reaches this share, from 0 to 1.",
    ),
]
Full = Annotated[
    bool, typer.Option("--full", help="In the text view, show every source and passage whole.")
]
Language = Annotated[str, typer.Option(metavar="NAME", help=declared()["language"].help)]
HtmlFile = Annotated[
    str | None, typer.Option(metavar="FILE", help="Also write a page that opens offline.")
]
Anonymise = Annotated[
    bool,
    typer.Option(
        "--anonymise",
        help="On the page or PDF, give no source's name and only its words that match.",
    ),
]
Wait = Annotated[
    float,
    typer.Option(
        metavar="SECONDS",
        min=0,
        help="How long to wait for another writer.",
        rich_help_panel=_RUNNING,
    ),
]
Scheduler = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS",
        help="Run on this Dask cluster; 'local' starts one.",
        rich_help_panel=_RUNNING,
    ),
]
