"""The commands that keep an archive sound."""

import sys
from typing import Annotated

import typer

from copytrail import Archive, InputError
from copytrail.archive.shards import WAIT_SECONDS
from copytrail.cli.options import ArchiveFolder, Threads, Wait
from copytrail.cli.run import running
from copytrail.views.labels import counted, near_name, one_line, printable


def remove(
    archive: ArchiveFolder,
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="Ids, or paths of indexed files.")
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
    with running():
        if not ids and not missing:
            raise InputError("name the documents to remove, or give --missing")
        opened = Archive.open(archive)
        doomed = list(dict.fromkeys([*(ids or ()), *(opened.missing() if missing else ())]))
        if unknown := [name for name in doomed if name not in opened]:
            raise InputError(f"{unknown[0]} is not in the archive; nothing was removed")
        count = len(doomed) if dry_run else opened.remove(doomed, wait=wait)
        for name in doomed:
            print(one_line(near_name(name)))
        print(f"{'Would remove' if dry_run else 'Removed'} {counted(count, 'document')}.")


def verify(archive: ArchiveFolder, threads: Threads = None) -> None:
    """Check an archive's checksums and consistency.

    \b
    Example:
      copytrail verify --archive archive
    """
    with running(threads) as run:
        texts = Archive.open(archive).verify(progress=run.progress("Verifying"))
        run.clear()
        print(f"{printable(archive)} is sound: {counted(texts, 'text')} checked.")


def export(
    archive: ArchiveFolder,
    output: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="A .jsonl or .jsonl.gz file.  [default: standard output]"
        ),
    ] = None,
) -> None:
    """Write every document as JSON Lines, which `index` reads back.

    \b
    Example:
      copytrail export --archive archive --output backup.jsonl.gz
    """
    with running() as run:
        Archive.open(archive).export(output or sys.stdout, progress=run.progress("Exporting"))


def rebuild(archive: ArchiveFolder, wait: Wait = WAIT_SECONDS, threads: Threads = None) -> None:
    """Make an archive's index anew from its stored text.

    \b
    Example:
      copytrail rebuild --archive archive
    """
    with running(threads) as run:
        opened = Archive.open(archive)
        opened.rebuild(wait=wait, progress=run.progress("Rebuilding"))
        run.clear()
        print(f"Rebuilt. {printable(archive)} holds {counted(len(opened), 'document')}.")
