"""Authors and dates, and the tables that give them."""

import datetime
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from copytrail.document import Document, PathLike
from copytrail.errors import InputError
from copytrail.reading.files import resolved
from copytrail.reading.skipped import warn_skipped
from copytrail.reading.table import path_in_cell, read_table

Metadata: TypeAlias = PathLike | Mapping[str, Mapping[str, Any]]

_NOBODY = {"", "-", "?", "n/a", "na", "nan", "none", "null", "unknown", "anonymous", "anon"}
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?)(?:[T ].*)?)?)?")
_SPELLED: tuple[str, ...] = (
    "%d.%m.%Y",
    "%d %B %Y",
    "%d %b %Y",
    "%d-%b-%Y",
    "%B %d, %Y",
    "%b %d, %Y",
    "%B %Y",
)
_SPELLED += ("%d/%m/%Y", "%m/%d/%Y")


def authors(meta: Mapping[str, Any]) -> frozenset[str]:
    """The known authors, from a name, names with `;` or `and` between them, or a list."""
    given = meta.get("author")
    if given is None:
        return frozenset()
    names = given if isinstance(given, list | tuple) else re.split(";| and | & ", str(given))
    return frozenset(map(_plain_name, names)) - _NOBODY


def _plain_name(name: object) -> str:
    """The same for "Alder, Nora" and "nora alder"."""
    family, _, given = unicodedata.normalize("NFKC", str(name)).casefold().partition(",")
    return " ".join(f"{given} {family}".split())


def are_strangers(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> bool:
    """Both name their authors, and share none."""
    both = authors(ours), authors(theirs)
    return all(both) and not both[0] & both[1]


def parse_date(value: object) -> datetime.date | None:
    """The first day that a date can mean. `01/02/2024` could mean two, and gives `None`."""
    text = str(value).strip()
    with suppress(ValueError):
        if found := _YEAR_FIRST.fullmatch(text):
            return datetime.date(*(int(part or 1) for part in found.groups()))
    readings = set()
    for form in _SPELLED:
        with suppress(ValueError):
            readings.add(datetime.datetime.strptime(text, form).date())
    return readings.pop() if len(readings) == 1 else None


def require_date(value: object, where: str) -> datetime.date:
    date = parse_date(value)
    if date is None:
        raise InputError(f"{where}: the date {value!r} is unclear; write it as 2024-01-31")
    return date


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
            others = f", nor do {len(unused) - 1:,} other rows" * (len(unused) > 1)
            cause = f"is in the metadata but matches no document{others}"
            warn_skipped(unused[0], cause)
