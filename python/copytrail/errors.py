"""Everything that copytrail raises or warns about."""


class CopytrailError(Exception):
    """The base of all errors. The message names what failed and why."""


class InputError(CopytrailError, ValueError):
    """An argument, option or table cannot be used as given."""


class MissingDependencyError(CopytrailError):
    """Something optional is not installed. The message gives the command."""


class ReadError(CopytrailError):
    """A document cannot be read, or has no words to count."""

    def __init__(self, document: str, cause: str) -> None:
        super().__init__(document, cause)
        self.document = document
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.document}: {self.cause}"


class ArchiveError(CopytrailError):
    """An archive cannot be created, opened, read or written."""

    cause: str | None = None
    """The message without the archive's path and the remedy, where those were added."""


class ArchiveBusyError(ArchiveError):
    """Another writer held the archive for longer than we would wait."""


class ArchiveDamagedError(ArchiveError):
    """An archive's files are not as they were written."""

    documents: tuple[str, ...] = ()
    """From `verify`: the ids of the documents whose text is hit."""


class ClusterError(CopytrailError):
    """A Dask cluster cannot be reached, or gave up on the work."""


class InternalError(CopytrailError):
    """A fault in copytrail itself."""

    def __str__(self) -> str:
        return f"internal error, please report it: {super().__str__()}"


class ErasurePendingWarning(UserWarning):
    """Removed text is no longer found, but is still in an archive's files."""


class SkippedFileWarning(UserWarning):
    """A file was not used. `failed` tells an unreadable document from a file of another type."""

    def __init__(self, document: str, cause: str, failed: bool) -> None:
        super().__init__(document, cause, failed)
        self.document = document
        self.cause = cause
        self.failed = failed

    def __str__(self) -> str:
        return f"{self.document}: {self.cause}"
