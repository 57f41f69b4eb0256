"""`check` and `compare`."""

from collections.abc import Iterable
from typing import Annotated

import typer

import copytrail
from copytrail import Failure, InputError, ReadError, Report
from copytrail.checking.options import Keywords
from copytrail.cli.groups import (
    Output,
    fairness_options,
    measure_options,
    output_options,
    with_options,
)
from copytrail.cli.options import (
    Paths,
    Scheduler,
    Threads,
)
from copytrail.cli.output import ReportPrinter, require_page_file
from copytrail.cli.run import Run, cluster_client, discard_output, running
from copytrail.reading.skipped import warn_failed
from copytrail.saving import save_text

Against = Annotated[
    list[str],
    typer.Option(metavar="PATH", help="An archive, a folder or a file. Can be repeated."),
]
Author = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Who wrote it. Their other documents are credited last."),
]


@with_options(output=output_options, rules=fairness_options, scoring=measure_options)
def check(
    paths: Paths,
    against: Against,
    *,
    output: Output,
    author: Author = None,
    rules: Keywords,
    scoring: Keywords,
    scheduler: Scheduler = None,
    threads: Threads = None,
) -> None:
    """Look documents up, and show their sources.

    \b
    Example:
      copytrail check essay.docx --against archive --html essay.html
    """
    with running(threads) as run, cluster_client(scheduler) as client:
        require_page_file(output.html, output.anonymise)
        options = rules | scoring | Keywords(author=author)
        progress = run.progress("Reading sources")
        _show(
            run,
            copytrail.check_many(paths, against, progress=progress, client=client, **options),
            output,
        )


@with_options(output=output_options, rules=fairness_options, scoring=measure_options)
def compare(
    suspect: Annotated[str, typer.Argument(metavar="SUSPECT", help="The document in question.")],
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="What it may be taken from.")],
    *,
    output: Output,
    author: Author = None,
    rules: Keywords,
    scoring: Keywords,
    threads: Threads = None,
) -> None:
    """Compare two documents in detail.

    \b
    Example:
      copytrail compare essay.docx article.pdf --sentences
    """
    with running(threads) as run:
        require_page_file(output.html, output.anonymise)
        options = rules | scoring | Keywords(author=author)
        try:
            report: Report | Failure = copytrail.compare(suspect, source, **options)
        except ReadError as error:
            report = Failure(error.document, error.cause)
        _show(run, [report], output)


def _show(run: Run, reports: Iterable[Report | Failure], output: Output) -> None:
    printer, advance = ReportPrinter(output.format, output.full), run.progress("Checking")
    checked, for_page = 0, []
    for report in reports:
        run.clear()
        try:
            printer.print(report)
        except BrokenPipeError:
            if not output.html:
                raise
            discard_output()  # the page is still wanted
        if isinstance(report, Failure):
            warn_failed(report)
        else:
            checked += 1
            for_page += [report] * bool(output.html)
            if output.fail_above is not None and report.similarity >= output.fail_above:
                run.reached_limit = True
        advance(report.document)
    if not checked:
        raise InputError("no document could be checked")
    if output.html:
        from copytrail.views.html import report_page

        save_text(
            output.html, "page", [report_page(for_page, run.unused, anonymise=output.anonymise)]
        )
