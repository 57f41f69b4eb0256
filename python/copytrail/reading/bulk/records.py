"""From a row's or a line's fields to its document."""

import math
from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple

from copytrail.errors import InputError, ReadError
from copytrail.model.details import Origin
from copytrail.model.document import Document
from copytrail.model.report import Failure

_MOST_NAMED = 12

Records = Iterator[tuple[str, Document | Failure]]
"""Each with its place in the file, such as "row 7"."""


class Fields(NamedTuple):
    """The columns or keys that the user has named."""

    text_field: str | None = None
    id_field: str | None = None

    @property
    def text(self) -> str:
        return self.text_field or "text"

    @property
    def id(self) -> str:
        return self.id_field or "id"

    def among(self, name: str, columns: Iterable[object]) -> "Fields":
        """As a table spells them. Raises `ReadError` if it lacks one that is needed."""
        names = list(map(str, columns))
        text, key = spelled(self.text, names), spelled(self.id, names)
        if text is None or (self.id_field and key is None):
            wanted, option = (self.text, "text") if text is None else (self.id, "id")
            present = ", ".join(repr(column[:40]) for column in names[:_MOST_NAMED])
            cause = f"is a table with no column {wanted!r}; its columns are {present}"
            raise ReadError(name, f"{cause}. Name the right one with --{option}-field")
        if twice := [column for column in (text, key) if names.count(column or "") > 1 and column]:
            raise ReadError(name, f"has two columns named {twice[0]!r}")
        return Fields(text, key)


DEFAULT_FIELDS = Fields()


def spelled(wanted: str, names: list[str]) -> str | None:
    alike = (name for name in names if name.strip().casefold() == wanted.casefold())
    return wanted if wanted in names else next(alike, None)


def document_of(
    where: str, record: dict[str, Any], fields: Fields, holder: str | None
) -> Document | Failure:
    """Takes the text and the id out of `record`. The rest is the metadata."""
    if not isinstance(record.get(fields.text), str):
        remedy = "" if fields.text in record else "; name the right key with --text-field"
        return Failure(where, f'has no "{fields.text}" string{remedy}')
    text, name = record.pop(fields.text), record.pop(fields.id, None)
    if isinstance(name, float) and name.is_integer():  # a column of numbers with a gap
        name = int(name)
    if isinstance(name, bool) or not isinstance(name, str | int | None):
        return Failure(where, f'has an "{fields.id}" that is neither a string nor a whole number')
    for key in ("meta", "metadata"):
        if isinstance(record.get(key), dict):
            record = record.pop(key) | record
            break
    try:
        document = Document(
            text, "" if name is None else str(name), record, origin=Origin(records=holder)
        )
    except (InputError, ReadError) as error:
        return Failure(where, str(error))
    return document if text or not document.is_unnamed else Failure(where, "is empty")


def plain_row(row: Mapping[Any, Any]) -> dict[str, Any]:
    """A table's row as JSON values, without empty cells and those such as bytes and vectors."""
    cells = ((str(column), _plain(value)) for column, value in row.items())
    return {column: value for column, value in cells if value is not None}


def _plain(value: Any) -> Any:
    if isinstance(value, str | bool | None):
        return value
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return plain_row(value)
    if hasattr(value, "isoformat"):
        return value.isoformat() if value == value else None  # a missing time is unequal to itself
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    if isinstance(value, list | tuple):
        return list(value) if value and all(isinstance(item, str) for item in value) else None
    return str(value) if type(value).__name__ in ("UUID", "Decimal") else None
