"""Tables and dictionaries in Python. Each is told by its methods, so no library is imported."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from copytrail.errors import InputError, ReadError
from copytrail.model.document import Document
from copytrail.model.report import Failure
from copytrail.reading.bulk.records import Fields, document_of, plain_row

_ROWS_AT_ONCE = 1000


def documents_in(given: Any, fields: Fields, is_alone: bool) -> Iterator[Document | Failure]:
    if isinstance(given, Mapping) and not isinstance(given.get(fields.text), list | tuple):
        yield from _in_dictionary(given, fields, is_alone)
        return
    columns, rows = _columns_and_rows(given, fields)
    try:
        fields = fields.among("the input", columns)
    except ReadError as error:
        raise InputError(str(error).replace("--", "").replace("-field", "_field=")) from None
    for number, row in enumerate(rows):
        yield document_of(f"row {number}", {fields.text: None} | plain_row(row), fields, None)


def _in_dictionary(
    given: Mapping[Any, Any], fields: Fields, is_alone: bool
) -> Iterator[Document | Failure]:
    """One record. By itself and without a record's keys, it has texts by their ids."""
    if fields.text in given or fields.id in given or not is_alone:
        where = f"the record {given.get(fields.id, 'without an id')}"
        yield document_of(where, plain_row(given), fields, None)
    else:
        yield from (Document(text, name) for name, text in given.items())


def _columns_and_rows(table: Any, fields: Fields) -> tuple[Iterable[Any], Iterable[Any]]:
    if isinstance(table, Mapping):
        return table, (
            dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)
        )
    if hasattr(table, "iter_rows"):  # polars
        return table.columns, table.iter_rows(named=True)
    if hasattr(table, "itertuples"):  # pandas
        if table.index.name == fields.id and fields.id not in table.columns:
            table = table.reset_index()
        rows = table.itertuples(index=False, name=None)
        return table.columns, (dict(zip(table.columns, row, strict=True)) for row in rows)
    if hasattr(table, "to_batches"):  # Arrow's table
        batches = table.to_batches(_ROWS_AT_ONCE)
    else:
        batches = [table] if hasattr(table, "to_pylist") else table
    return table.schema.names, (row for batch in batches for row in batch.to_pylist())
