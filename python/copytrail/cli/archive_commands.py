"""The commands that make and describe an archive."""

import os
from dataclasses import fields
from typing import Annotated, Any

import typer

from copytrail import Archive, ArchiveInfo, InputError, ReadError
from copytrail.cli.groups import engine_options, with_options
from copytrail.cli.options import (
    ArchiveFolder,
    Format,
    FormatOption,
    Paths,
    Scheduler,
    Threads,
    Wait,
)
from copytrail.cli.output import write_results
from copytrail.cli.run import cluster_client, running
from copytrail.store.shards import WAIT_SECONDS
from copytrail.views.labels import counted, printable
from copytrail.views.names import near_name

Replace = Annotated[
    bool,
    typer.Option(
        "--replace", help="Erase a changed file's old text. Otherwise it stays as a source."
    ),
]
Moved = Annotated[
    tuple[str, str] | None,
    typer.Option(metavar="OLD NEW", help="A file or folder has moved. Its entries follow it."),
]


@with_options(
    reading=engine_options(
        only=(
            "meaning",
            "meaning_model",
            "metadata",
            "ocr",
            "ocr_language",
            "text_field",
            "id_field",
        )
    )
)
def index(
    *,
    paths: Paths = [],  # noqa: B006 (typer only reads it)
    archive: ArchiveFolder,
    replace: Replace = False,
    moved: Moved = None,
    reading: dict[str, Any],
    shards: Annotated[
        int | None, typer.Option(metavar="N", help="Split a new archive, for a cluster.")
    ] = None,
    scheduler: Scheduler = None,
    wait: Wait = WAIT_SECONDS,
    format: FormatOption = Format.text,
    threads: Threads = None,
) -> None:
    """Create an archive, or add new and changed files to one.

    \b
    Examples:
      copytrail index papers/ --archive archive
      copytrail index --meaning --archive archive
      copytrail index --moved papers/ library/papers/ --archive archive
    """
    with running(threads) as run, cluster_client(scheduler) as client:
        if not (paths or moved or reading["meaning"]):
            raise InputError("name the files or folders to index")
        if paths and "-" not in paths and not any(map(os.path.lexists, paths)):
            raise ReadError(paths[0], "does not exist")
        if moved or not paths:
            Archive.open(archive)  # a mistyped one must not be created
        opened = Archive.create(archive, shards=shards, exist_ok=True)
        result = opened.add(
            paths,
            replace=replace,
            moved={moved[0]: moved[1]} if moved else None,
            wait=wait,
            client=client,
            progress=run.progress("Indexing"),
            **reading,
        )
        run.clear()
        counts = {
            name: getattr(result, name) for name in ("added", "changed", "moved", "unchanged")
        }
        if not any(counts.values()) and paths and not moved:
            raise InputError("no document could be indexed")
        run.is_committed = True
        if format is Format.text:
            counts["not read"] = len(result.failed)
            fates = ", ".join(f"{count:,} {fate}" for fate, count in counts.items() if count)
            holds = f"{printable(archive)} holds {counted(len(opened), 'document')}"
            print(f"{fates or ('Done' if reading['meaning'] else 'Nothing to do')}. {holds}.")
        else:
            write_results([result], format, [*counts, "failed"])


def info(archive: ArchiveFolder, format: FormatOption = Format.text) -> None:
    """Describe an archive.

    \b
    Example:
      copytrail info --archive archive
    """
    with running():
        about = Archive.open(archive).info()
        if format is not Format.text:
            write_results([about], format, [field.name for field in fields(ArchiveInfo)])
            return
        lines = {
            "Archive": printable(about.path),
            "Documents": f"{about.documents:,}",
            "Earlier versions": f"{about.earlier_versions:,}",
            "Shards": str(about.shards),
            "Size": f"{about.bytes / 1e6:,.2f} MB",
            "By meaning": "yes" if about.meaning else "no",
            "Format": str(about.format),
            "Analysis": ", ".join(f"{name} {value}" for name, value in about.analysis.items()),
        }
        if about.erasure_pending:
            lines["Erasure"] = "pending; the next `index`, `remove` or `rebuild` finishes it"
        for label, value in lines.items():
            print(f"{label:<18}{value}")


def list_entries(archive: ArchiveFolder, format: FormatOption = Format.text) -> None:
    """List the documents in an archive.

    \b
    Example:
      copytrail list --archive archive --format csv
    """
    with running():
        entries = Archive.open(archive).entries()
        if format is not Format.text:
            write_results(entries, format, ["id", "version", "earlier", "characters", "meta"])
            return
        for entry in entries:
            label = f"  (earlier version {entry.version})" if entry.earlier else ""
            print(printable(near_name(entry.id)).replace("\n", "\\n") + label)
