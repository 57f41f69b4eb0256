"""Completes the native errors, which leave out their subject and their remedy."""

from collections.abc import Iterator
from contextlib import contextmanager

from copytrail.errors import ArchiveDamagedError, ArchiveError

_REMEDY = (
    "`copytrail verify` names the documents that are hit. `copytrail rebuild --salvage` keeps "
    "all the others, and `copytrail export --salvage` copies them out."
)


@contextmanager
def named(subject: object) -> Iterator[None]:
    """Puts the archive's path in front of an error, once."""
    try:
        yield
    except ArchiveError as error:
        if error.cause is None:
            error.cause = str(error)
            remedy = f".\n{_REMEDY}" if isinstance(error, ArchiveDamagedError) else ""
            error.args = (f"{subject or 'the archive'} {error}{remedy}",)
        raise
