"""The options that several commands share."""

from enum import StrEnum
from typing import Annotated

import typer


class Format(StrEnum):
    text = "text"
    json = "json"
    csv = "csv"


def require_share(value: float | None) -> float | None:
    if value is not None and not 0 <= value <= 1:
        raise typer.BadParameter("give a share from 0 to 1, such as 0.25 for 25%")
    return value


Paths = Annotated[
    list[str],
    typer.Argument(
        metavar="PATH...", help="Files, folders, ZIPs, JSON Lines, or - for standard input."
    ),
]
ArchiveFolder = Annotated[
    str, typer.Option("--archive", metavar="DIR", help="The archive's folder.")
]
FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="json is one object a line.")
]
Threads = Annotated[
    int | None, typer.Option(metavar="N", help="How many cores to use.  [default: all]")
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
Language = Annotated[
    str, typer.Option(metavar="NAME", help="The language of the stemmer and the stop words.")
]
ProfileFile = Annotated[
    str | None, typer.Option("--profile", metavar="FILE", help="Judge by what `tune` wrote.")
]
MetadataFile = Annotated[
    str | None,
    typer.Option(
        "--metadata",
        metavar="CSV",
        help="A table with a file column, and others such as author and date.",
    ),
]
HtmlFile = Annotated[
    str | None, typer.Option(metavar="FILE", help="Also write a page that opens offline.")
]
Anonymise = Annotated[
    bool, typer.Option("--anonymise", help="On the page, give numbers in place of names.")
]
Wait = Annotated[
    float, typer.Option(metavar="SECONDS", min=0, help="How long to wait for another writer.")
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Run on this Dask cluster; 'local' starts one."),
]
