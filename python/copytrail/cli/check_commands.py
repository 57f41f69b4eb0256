"""`check` and `compare`."""

from collections.abc import Iterable
from typing import Annotated

import typer

import copytrail
from copytrail import Failure, InputError, ReadError, Report
from copytrail.checking.options import Keywords
from copytrail.cli.groups import fairness_options, measure_options, with_options
from copytrail.cli.options import FailAbove, Format, FormatOption, Full, Paths, Threads
from copytrail.cli.output import ReportPrinter
from copytrail.cli.run import Run, running
from copytrail.reading import warn_failed

Against = Annotated[
    list[str],
    typer.Option(metavar="PATH", help="An archive, a folder or a file. Can be repeated."),
]
Author = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Who wrote it. Their other documents are credited last."),
]


@with_options(rules=fairness_options, scoring=measure_options)
def check(
    paths: Paths,
    against: Against,
    format: FormatOption = Format.text,
    full: Full = False,
    fail_above: FailAbove = None,
    threads: Threads = None,
    *,
    author: Author = None,
    rules: Keywords,
    scoring: Keywords,
) -> None:
    """Look documents up, and show their sources.

    \b
    Example:
      copytrail check essay.txt --against archive
    """
    with running(threads) as run:
        reports = copytrail.check_many(
            paths,
            against,
            progress=run.progress("Reading sources"),
            **(rules | scoring | Keywords(author=author)),
        )
        _show(run, reports, ReportPrinter(format, full), fail_above)


@with_options(rules=fairness_options, scoring=measure_options)
def compare(
    suspect: Annotated[str, typer.Argument(metavar="SUSPECT", help="The document in question.")],
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="What it may be taken from.")],
    format: FormatOption = Format.text,
    full: Full = False,
    fail_above: FailAbove = None,
    threads: Threads = None,
    *,
    author: Author = None,
    rules: Keywords,
    scoring: Keywords,
) -> None:
    """Compare two documents in detail.

    \b
    Example:
      copytrail compare essay.txt article.txt
    """
    with running(threads) as run:
        try:
            report: Report | Failure = copytrail.compare(
                suspect, source, **(rules | scoring | Keywords(author=author))
            )
        except ReadError as error:
            report = Failure(error.document, error.cause)
        _show(run, [report], ReportPrinter(format, full), fail_above)


def _show(
    run: Run, reports: Iterable[Report | Failure], printer: ReportPrinter, limit: float | None
) -> None:
    advance, checked = run.progress("Checking"), 0
    for report in reports:
        run.clear()
        printer.print(report)
        if isinstance(report, Failure):
            warn_failed(report)
        else:
            checked += 1
            run.reached_limit |= limit is not None and report.similarity >= limit
        advance(report.document)
    if not checked:
        raise InputError("no document could be checked")
