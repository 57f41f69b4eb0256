"""Completes the native errors, which leave out their subject and their remedy."""

from collections.abc import Iterator
from contextlib import contextmanager

from copytrail.errors import ArchiveDamagedError, ArchiveError

SALVAGE = (
    "`copytrail rebuild --salvage` keeps those that are whole, and `copytrail export --salvage` "
    "copies them out."
)
_VERIFY = f"`copytrail verify` names the documents that are hit. {SALVAGE}"


@contextmanager
def named(subject: object, if_damaged: str = _VERIFY) -> Iterator[None]:
    """Puts the archive's path in front of an error, once."""
    try:
        yield
    except ArchiveError as error:
        if error.cause is None:
            error.cause = str(error)
            remedy = f".\n{if_damaged}" if isinstance(error, ArchiveDamagedError) else ""
            error.args = (f"{subject or 'the archive'} {error}{remedy}",)
        raise
