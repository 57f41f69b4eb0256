"""A CSV file as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from copytrail.errors import InputError
from copytrail.reading.files import MAX_FILE_BYTES, read_text

_DELIMITERS = ",;\t|"
_MOST_TITLE_ROWS = 30


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    """As a spreadsheet shows it."""
    cells: dict[str, str]


def read_table(file: Path, required: Mapping[str, Sequence[str]]) -> list[Row]:
    """The rows below the header, by lower-case column name.

    `required` gives each column that the header must have, with its other accepted names.
    """
    text = read_text(file)
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    for delimiter in _DELIMITERS:
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        rows = enumerate(reader, 1)
        for number, cells in rows:
            header = _header(cells, required)
            if set(required) <= set(header):
                twice = [name for name in header if name and header.count(name) > 1]
                if twice:
                    raise InputError(f"{file}, row {number}: two columns are named {twice[0]}")
                body = ((n, row) for n, row in rows if any(map(str.strip, row)) and row != cells)
                return [_row(file, n, header, row) for n, row in body]
            if number >= _MOST_TITLE_ROWS:
                break
    raise InputError(f"{file} needs a header row that names the columns {' and '.join(required)}")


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


def _row(file: Path, number: int, header: list[str], cells: list[str]) -> Row:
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
