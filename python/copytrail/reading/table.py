"""A CSV file as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from copytrail.errors import InputError, ReadError
from copytrail.reading.formats import UnreadableError
from copytrail.reading.formats.plain import decode
from copytrail.system.files import MAX_FILE_BYTES, file_bytes

DELIMITERS = ",;\t|"
MOST_TITLE_ROWS = 30


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    """As a spreadsheet shows it."""
    cells: dict[str, str]


def allow_long_cells() -> None:
    """The limit belongs to the whole process, so it is never lowered."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))


def read_text(file: Path) -> str:
    """For a table or a listing, which is never a document."""
    try:
        return decode(file_bytes(file), is_table=True)
    except UnreadableError as error:
        raise ReadError(str(file), str(error)) from error


def read_table(file: Path, required: Mapping[str, Sequence[str]]) -> list[Row]:
    """The rows below the header, by lower-case column name.

    `required` gives each column that the header must have, with its other accepted names.
    """
    lines = list(io.StringIO(read_text(file), newline=""))
    allow_long_cells()
    for delimiter in DELIMITERS:
        rows = _rows(lines, delimiter)
        for number, cells, _ in rows:
            header = _header(cells, required)
            if set(required) <= set(header):
                twice = [name for name in header if name and header.count(name) > 1]
                if twice:
                    raise InputError(f"{file}, row {number}: two columns are named {twice[0]}")
                body = (row for row in rows if any(map(str.strip, row[1])) and row[1] != cells)
                if found := [_row(file, header, *row) for row in body]:
                    return found
                raise InputError(f"{file} has no rows below its header")
            if number >= MOST_TITLE_ROWS:
                break
    raise InputError(f"{file} needs a header row that names the columns {' and '.join(required)}")


def _rows(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str], bool]]:
    """Each row's number and cells, and whether a stray quotation mark made it swallow lines."""
    reader, first = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 0
    for number, cells in enumerate(reader, 1):
        own, first, swallows = lines[first : reader.line_num], reader.line_num, False
        if len(own) > 1:
            try:
                list(csv.reader(own, delimiter=delimiter, skipinitialspace=True, strict=True))
            except csv.Error:
                swallows = True
        yield number, cells, swallows


def _header(cells: list[str], required: Mapping[str, Sequence[str]]) -> list[str]:
    """Each required name goes to the column that has it, or else to the first with another."""
    header, plain = [cell.strip().lower() for cell in cells], list(map(_plain, cells))
    for name, others in required.items():
        present = [other for other in map(_plain, (name, *others)) if other in plain]
        if present:
            header[plain.index(present[0])] = name
    return header


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _row(file: Path, header: list[str], number: int, cells: list[str], swallows: bool) -> Row:
    if swallows:
        raise InputError(f"{file}, row {number}: a quotation mark is opened and not closed")
    if any(map(str.strip, cells[len(header) :])):
        cause = (
            "it has more cells than the header; put quotes around a cell that holds the separator"
        )
        raise InputError(f"{file}, row {number}: {cause}")
    padded = [cell.strip() for cell in cells] + [""] * len(header)
    return Row(number, {name: cell for name, cell in zip(header, padded, strict=False) if name})


def path_in_cell(cell: str, folders: Sequence[Path]) -> Path | None:
    """The file that a cell names, relative to the first folder that has it."""
    for name in (cell, cell.replace("\\", "/")):
        for folder in folders:
            try:
                if (folder / name).is_file():
                    return (folder / name).resolve()
            except (OSError, ValueError):
                return None
    return None
