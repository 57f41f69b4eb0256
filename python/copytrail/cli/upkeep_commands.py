"""The commands that keep an archive sound."""

import sys
from typing import Annotated

import typer

from copytrail import Archive, InputError
from copytrail.cli.options import ArchiveFolder, Threads, Wait
from copytrail.cli.run import running
from copytrail.store.shards import WAIT_SECONDS
from copytrail.views.labels import counted, one_line, printable
from copytrail.views.names import near_name

Salvage = Annotated[
    bool, typer.Option("--salvage", help="Keep every sound document, and name the others.")
]


def remove(
    archive: ArchiveFolder,
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID]...", help="Ids, or paths of indexed files or folders."),
    ] = None,
    missing: Annotated[
        bool, typer.Option("--missing", help="Remove the documents whose files are gone.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only list what would be removed.")
    ] = False,
    wait: Wait = WAIT_SECONDS,
) -> None:
    """Erase documents and their earlier versions from an archive.

    \b
    Examples:
      copytrail remove papers/a.pdf --archive archive
      copytrail remove --missing --dry-run --archive archive
    """
    with running() as run:
        if not ids and not missing:
            raise InputError("name the documents to remove, or give --missing")
        opened = Archive.open(archive)
        names = [*(ids or ()), *(opened.missing() if missing else ())]
        doomed = opened.matching(names)
        if not dry_run:
            opened.remove(names, wait=wait)
            run.is_committed = True
        elif unknown := [name for name in ids or () if not opened.matching(name)]:
            raise InputError(f"{unknown[0]} is not in the archive")
        for name in doomed:
            print(one_line(near_name(name)))
        print(f"{'Would remove' if dry_run else 'Removed'} {counted(len(doomed), 'document')}.")


def verify(archive: ArchiveFolder, threads: Threads = None) -> None:
    """Check an archive's checksums and consistency.

    \b
    Example:
      copytrail verify --archive archive
    """
    with running(threads) as run:
        texts = Archive.open(archive, damaged=True).verify(progress=run.progress("Verifying"))
        run.clear()
        print(f"{printable(archive)} is sound: {counted(texts, 'text')} checked.")


def export(
    archive: ArchiveFolder,
    output: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="A .jsonl or .jsonl.gz file.", show_default="standard output"
        ),
    ] = None,
    salvage: Salvage = False,
) -> None:
    """Write every document as JSON Lines, which `index` reads back.

    \b
    Example:
      copytrail export --archive archive --output backup.jsonl.gz
    """
    with running() as run:
        # Standard output can't share a terminal with a line of progress.
        progress = run.progress("Exporting") if output else None
        opened = Archive.open(archive, damaged=salvage)
        opened.export(output or sys.stdout, salvage=salvage, progress=progress)


def rebuild(
    archive: ArchiveFolder,
    salvage: Salvage = False,
    drop_meaning: Annotated[
        bool, typer.Option("--drop-meaning", help="Drop the vectors for --meaning.")
    ] = False,
    wait: Wait = WAIT_SECONDS,
    threads: Threads = None,
) -> None:
    """Make an archive's index anew from its stored text.

    \b
    Example:
      copytrail rebuild --archive archive
    """
    with running(threads) as run:
        opened = Archive.open(archive, damaged=salvage)
        opened.rebuild(
            salvage=salvage,
            drop_meaning=drop_meaning,
            wait=wait,
            progress=run.progress("Rebuilding"),
        )
        run.is_committed = True
        run.clear()
        print(f"Rebuilt. {printable(archive)} holds {counted(len(opened), 'document')}.")
