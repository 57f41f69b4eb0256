"""One version of a document without its text: as an archive stores it, and as users see it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from copytrail.model.details import Details, Layout, Origin
from copytrail.model.document import Document
from copytrail.model.notice import Notice
from copytrail.model.result import Result


@dataclass(frozen=True, slots=True)
class Entry(Result):
    """One version of an archived document, without its text."""

    id: str
    version: int
    """Counts from 1 the texts that a file has had."""
    earlier: bool
    """The file has since been indexed with another text."""
    characters: int
    digest: str
    meta: Mapping[str, Any] = field(hash=False)
    path: str | None = None
    file_digest: str | None = None
    pages: tuple[int, ...] = ()
    hidden: tuple[tuple[int, int], ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Header:
    id: str
    version: int
    earlier: bool
    characters: int
    digest: str
    meta: Mapping[str, Any] = field(hash=False)
    origin: Origin
    layout: Layout
    notices: tuple[Notice, ...]

    @classmethod
    def of(cls, document: Document, version: int = 1, earlier: bool = False) -> "Header":
        about = document.id, version, earlier, len(document.text), document.digest, document.meta
        return cls(*about, **details_of(document))

    @property
    def key(self) -> tuple[str, str, str | None]:
        """Equal for two copies of one version, as two archives or a backup may hold."""
        return self.id, self.digest, self.origin.records

    def document(self, text: str) -> Document:
        return Document(text, self.id, self.meta, **details_of(self))

    def entry(self) -> Entry:
        return Entry(
            *(self.id, self.version, self.earlier, self.characters, self.digest, self.meta),
            path=self.origin.path,
            file_digest=self.origin.file_digest,
            pages=self.layout.pages,
            hidden=self.layout.hidden,
            notes=tuple(notice.message for notice in self.notices),
        )


def details_of(holder: Document | Header) -> Details:
    return Details(origin=holder.origin, layout=holder.layout, notices=holder.notices)
