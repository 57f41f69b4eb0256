"""Tables that give documents their authors, dates and other metadata."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from copytrail.errors import InputError
from copytrail.model.document import Document, PathLike
from copytrail.model.meta import require_date
from copytrail.reading.table import path_in_cell, read_table
from copytrail.system.notices import notify
from copytrail.system.paths import resolved

Metadata: TypeAlias = PathLike | Mapping[str, Mapping[str, Any]]


class MetadataTable:
    """Metadata by path, by id, or by the last parts of a path."""

    def __init__(self, given: Metadata | None) -> None:
        self._rows: dict[str, dict[str, Any]] = {}
        self._user_of: dict[str, str] = {}
        if isinstance(given, Mapping):
            for name, meta in given.items():
                self._put(str(name), dict(meta), [Path.cwd()], "the metadata")
        elif given is not None:
            file = resolved(given)
            for row in read_table(file, {"file": ("id", "path", "filename", "document")}):
                meta = {name: cell for name, cell in row.cells.items() if cell and name != "file"}
                self._put(row.cells["file"], meta, [file.parent], f"{file.name}, row {row.number}")

    def _put(self, name: str, meta: dict[str, Any], folders: list[Path], where: str) -> None:
        if not name:
            raise InputError(f"{where}: the file is not named")
        if "date" in meta:
            date = require_date(meta["date"], where)
            if not re.fullmatch(r"\d{4}(-\d\d){0,2}", str(meta["date"])):
                meta["date"] = date.isoformat()
        key = str(path_in_cell(name, folders) or name).replace("\\", "/")
        if self._rows.setdefault(unicodedata.normalize("NFC", key), meta) != meta:
            raise InputError(f"{where}: {name} is listed twice, with different metadata")

    def of(self, document_id: str) -> dict[str, Any]:
        if not self._rows:
            return {}
        parts = unicodedata.normalize("NFC", document_id).replace("\\", "/").split("/")
        for ending in ("/".join(parts[start:]) for start in range(len(parts))):
            if ending in self._rows:
                other = self._user_of.setdefault(ending, document_id)
                if other != document_id:
                    both = f"both {other} and {document_id}"
                    raise InputError(f"the metadata for {ending} fits {both}; give its folder too")
                return self._rows[ending]
        return {}

    def apply(self, document: Document) -> Document:
        extra = self.of(document.id)
        return replace(document, meta={**document.meta, **extra}) if extra else document

    def note_use_by(self, copy: "MetadataTable") -> None:
        self._user_of |= copy._user_of

    def warn_unused(self) -> None:
        unused = [name for name in self._rows if name not in self._user_of]
        if unused:
            others = f", nor do {len(unused) - 1:,} other rows" if len(unused) > 1 else ""
            cause = f"is in the metadata but matches no document{others}"
            notify("unused-metadata", cause, unused[0])
