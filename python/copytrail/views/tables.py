"""JSON Lines and CSV."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TextIO

from copytrail.model.report import PASSAGE_COLUMNS, Failure, Report
from copytrail.model.result import Result
from copytrail.model.scan import Scan
from copytrail.views.labels import caveats, printable
from copytrail.views.look_at import to_look_at
from copytrail.views.names import file_name, names_in

_MOST_HOLDERS = 20

_SOURCE_COLUMNS = (
    "source",
    "earlier_version",
    "source_similarity",
    "unique",
    "same_author",
    "scores",
    "similar",
)
REPORT_COLUMNS = (
    "document",
    "words",
    "similarity",
    *_SOURCE_COLUMNS,
    *PASSAGE_COLUMNS,
    "notes",
    "error",
    "identical",
    "finding",
    "also_in",
    "by_meaning",
    *("from_readings", "common", "finding_common", "holders"),
)
AUTHOR_COLUMNS = (
    *("author", "documents", "words", "similarity", "quoted", "identical"),
    *("top_source", "flags", "unread", "highest", "notes", "by_meaning"),
    *("from_others", "from_readings", "common", "set_aside", "look_at"),
)


def write_json(result: Result, stream: TextIO) -> None:
    stream.write(json.dumps(result.to_dict()) + "\n")


def report_rows(report: Report | Failure) -> Iterator[dict[str, Any]]:
    """A row for each passage and sentence pair, or for a document or source that has none."""
    if isinstance(report, Failure):
        yield report.to_dict()
        return
    about = {
        "document": report.document,
        "words": report.words,
        "similarity": report.similarity,
        "identical": report.identical,
        "by_meaning": report.by_meaning,
        "from_readings": report.from_readings,
        "common": report.common,
        "notes": "; ".join(f"{heading}: {line}" for heading, line in caveats(report)),
    }
    if not report.sources:
        yield about
    findings = {
        (finding.source_index, finding.passage_index): {
            "finding": number,
            "also_in": "; ".join(finding.also_in[:_MOST_HOLDERS]),
            "finding_common": finding.common,
            "holders": finding.holders,
        }
        for number, finding in reversed(list(enumerate(report.findings, 1)))
    }
    for place, source in enumerate(report.sources):
        values = (
            source.id,
            source.earlier_version,
            source.similarity,
            source.unique,
            source.same_author,
            source.scores or None,
            source.similar,
        )
        row = about | dict(zip(_SOURCE_COLUMNS, values, strict=True))
        if not source.passages and not source.sentences:
            yield row
        for number, passage in enumerate(source.passages):
            yield row | passage.row() | findings.get((place, number), {})
        for pair in source.sentences or ():
            yield row | pair.to_dict() | {"kind": "sentence"}


def author_rows(scan: Scan) -> Iterator[dict[str, Any]]:
    """For a gradebook, so with names in place of paths."""
    names = names_in(scan)
    for row in scan.authors:
        yield row.to_dict() | {
            "author": names.get(row.author, row.author),
            "documents": len(row.documents),
            "top_source": names[row.top_source] if row.top_source else "",
            "flags": "; ".join(row.flags),
            "unread": "; ".join(f"{file_name(f.document)}: {f.error}" for f in row.unread),
            "notes": " ".join(row.notes),
            "from_others": row.from_others,
            "look_at": "; ".join(to_look_at(row, names)),
        }


class CsvWriter:
    """Writes the header once, and cells that a spreadsheet won't take for formulas."""

    def __init__(self, stream: TextIO, columns: Sequence[str]) -> None:
        self._columns = columns
        self._writer = csv.writer(stream, lineterminator="\n")
        self._writer.writerow(map(_cell, columns))

    def write(self, rows: Iterable[Mapping[str, Any]]) -> None:
        self._writer.writerows([_cell(row.get(name)) for name in self._columns] for row in rows)


def _cell(value: Any) -> Any:
    if isinstance(value, bool | dict | list | tuple):
        return json.dumps(value)
    if isinstance(value, float):
        return round(value, 6)
    if not isinstance(value, str):
        return value
    text = printable(value.replace("\r\n", "\n").replace("\r", "\n"))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
