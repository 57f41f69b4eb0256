"""An indexed collection of documents."""

from copytrail.archive.archive import Archive, ArchiveInfo
from copytrail.archive.entry import Entry
from copytrail.archive.update import AddResult

__all__ = ["AddResult", "Archive", "ArchiveInfo", "Entry"]
