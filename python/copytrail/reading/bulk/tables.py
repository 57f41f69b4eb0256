"""CSV and Parquet: a document in each row."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import IO

from copytrail.errors import ReadError
from copytrail.model.document import Document
from copytrail.model.report import Failure
from copytrail.reading.bulk.records import Fields, Records, document_of, plain_row, spelled
from copytrail.reading.formats import UnreadableError
from copytrail.reading.formats.plain import decode
from copytrail.reading.table import DELIMITERS, MOST_TITLE_ROWS, allow_long_cells
from copytrail.system.files import MAX_FILE_BYTES

# A file this small may be a spreadsheet's, in any encoding. A larger one streams, as UTF-8.
_READ_WHOLE_BYTES = 32_000_000
_PARQUET_ROWS = 256
_SHAPE_BYTES = 1_000_000
_COLUMN_NAME = re.compile(r"[^\W\d][\w .-]{0,30}")


def looks_like_table(line: bytes, fields: Fields) -> bool:
    """Whether a first line is a header with the text's column and another."""
    text = line[:2000].decode(errors="replace").strip("\ufeff\r\n")
    headers = ([cell.strip('"') for cell in text.split(mark)] for mark in DELIMITERS)
    return any(len(cells) > 1 and fields.text in cells for cells in headers)


def has_table_shape(data: bytes) -> bool:
    """Whether short names in the first line head rows of as many cells, whatever the names are."""
    top = data[:_SHAPE_BYTES].decode(errors="replace").removeprefix("\ufeff")
    allow_long_cells()
    for mark in DELIMITERS:
        with suppress(csv.Error, ValueError):
            header, *rows = filter(None, csv.reader(io.StringIO(top, newline=""), delimiter=mark))
            rows = rows if len(data) <= _SHAPE_BYTES else rows[:-1]
            names = header if header[0] else header[1:]  # pandas gives its index none
            is_header = len(header) > 1 and all(map(_COLUMN_NAME.fullmatch, names))
            if is_header and {len(row) for row in rows} == {len(header)}:
                return True
    return False


def _lines(stream: IO[bytes], start: bytes) -> Iterator[str]:
    start += stream.read(_READ_WHOLE_BYTES)
    if len(start) < _READ_WHOLE_BYTES:
        return io.StringIO(decode(start, is_table=True) if start else "", newline="")
    first = io.BytesIO(start.removeprefix(b"\xef\xbb\xbf") + stream.readline(MAX_FILE_BYTES))
    return map(bytes.decode, chain(first, iter(lambda: stream.readline(MAX_FILE_BYTES), b"")))


def _find_header(top: list[str], fields: Fields) -> tuple[int, str, list[str]]:
    """Its line, separator and cells. If none has the text's column, the likeliest."""
    choices = [
        (number, mark, next(csv.reader([line], delimiter=mark), []))
        for number, line in enumerate(top)
        for mark in DELIMITERS
    ]
    fitting = [choice for choice in choices if spelled(fields.text, choice[2])]
    first = [choice for choice in fitting or choices if choice[0] == (fitting or choices)[0][0]]
    return max(first, key=lambda choice: len(choice[2]))


def read_csv(
    name: str, stream: IO[bytes], holder: str, fields: Fields, start: bytes = b""
) -> Records:
    """`start` has already been taken from the stream."""
    allow_long_cells()
    number = records = 0
    try:
        lines = _lines(stream, start)
        if not (top := list(islice(lines, MOST_TITLE_ROWS))):
            raise ReadError(name, "is empty")
        above, mark, header = _find_header(top, fields)
        fields, number = fields.among(name, header), above + 1
        for cells in _rows(chain(top[number:], lines), mark):
            number += 1
            where = f"{name}, row {number}"
            if cells is None:
                found: Document | Failure = Failure(
                    where, "has a quotation mark that is not closed"
                )
            elif not any(map(str.strip, cells)) or cells == header:
                continue
            elif any(map(str.strip, cells[len(header) :])):
                remedy = "put quotes around a cell that holds the separator"
                found = Failure(where, f"has more cells than the header; {remedy}")
            else:
                row = {key: cell for key, cell in zip(header, cells, strict=False) if key and cell}
                found = document_of(where, {fields.text: ""} | row, fields, holder)
            records += 1
            yield f"row {number}", found
    except UnicodeDecodeError as error:
        limit = f"{_READ_WHOLE_BYTES // 10**6} MB"
        cause = f"is not UTF-8 after row {number}, as a table over {limit} must be"
        raise ReadError(name, cause) from error
    except csv.Error as error:
        raise ReadError(name, f"is damaged after row {number} ({error})") from error
    if not records:
        raise ReadError(name, "has no rows below its header")


def _rows(lines: Iterator[str], mark: str) -> Iterator[list[str] | None]:
    """`None` for a row in which a stray quotation mark has swallowed lines."""
    own: list[str] = []

    def noted() -> Iterator[str]:
        for line in lines:
            own.append(line)
            yield line

    for cells in csv.reader(noted(), delimiter=mark):
        try:
            if len(own) > 1:
                list(csv.reader(own, delimiter=mark, strict=True))
        except csv.Error:
            yield None
        else:
            yield cells
        own.clear()


def read_parquet(name: str, stream: IO[bytes], holder: str, fields: Fields) -> Records:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise UnreadableError("is Parquet, which needs `pip install '.[parquet]'`") from None
    number = 0
    try:
        file = pyarrow.parquet.ParquetFile(stream)
        fields = fields.among(name, file.schema_arrow.names)
        for batch in file.iter_batches(_PARQUET_ROWS):
            for row in map(plain_row, batch.to_pylist()):
                number += 1
                where = f"{name}, row {number}"
                yield f"row {number}", document_of(where, {fields.text: None} | row, fields, holder)
    except (pyarrow.ArrowException, OverflowError, OSError) as error:
        raise ReadError(name, f"is damaged or cut short after row {number} ({error})") from error
    if not number:
        raise ReadError(name, "has no rows")
