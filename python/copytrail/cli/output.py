"""Results on standard output, in the chosen format."""

import sys
from collections.abc import Iterable, Sequence

from copytrail.cli.options import Format
from copytrail.errors import InputError
from copytrail.model.report import Failure, Report
from copytrail.model.result import Result
from copytrail.system.saving import require_writable
from copytrail.views.screen import Screen
from copytrail.views.tables import REPORT_COLUMNS, CsvWriter, report_rows, write_json
from copytrail.views.terminal import print_report


def write_results(results: Iterable[Result], format: Format, columns: Sequence[str]) -> None:
    """Flat results as JSON Lines or CSV."""
    if format is Format.csv:
        CsvWriter(sys.stdout, columns).write(result.to_dict() for result in results)
    else:
        for result in results:
            write_json(result, sys.stdout)


class ReportPrinter:
    """Writes each report as soon as it is ready."""

    def __init__(self, format: Format, full: bool) -> None:
        self._format = format
        self._full = full
        self._csv: CsvWriter | None = None

    def print(self, report: Report | Failure) -> None:
        if self._format is Format.json:
            write_json(report, sys.stdout)
        elif self._format is Format.csv:
            self._csv = self._csv or CsvWriter(sys.stdout, REPORT_COLUMNS)
            self._csv.write(report_rows(report))
        elif isinstance(report, Report):
            print_report(Screen(), report, self._full)
        sys.stdout.flush()


def require_files(html: str | None, anonymise: bool, pdf: str | None = None) -> None:
    if html is not None:
        require_writable(html, "page")
    if pdf is not None:
        require_writable(pdf, "PDF")
    if anonymise and html is None and pdf is None:
        raise InputError("--anonymise applies to a page or a PDF; add --html FILE")
