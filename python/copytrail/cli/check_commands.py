"""`check` and `compare`."""

from collections.abc import Iterable
from typing import Annotated

import typer

import copytrail
from copytrail import Failure, InputError, ReadError, Report
from copytrail.cli.groups import Output, engine_options, output_options, with_options
from copytrail.cli.options import Paths, Scheduler, Threads, expanded
from copytrail.cli.output import ReportPrinter, require_files
from copytrail.cli.run import Run, cluster_client, discard_output, running
from copytrail.engine.options import Options
from copytrail.reading import original_of
from copytrail.system.notices import notify_unread
from copytrail.system.saving import save_bytes, save_text

Against = Annotated[
    list[str] | None,
    typer.Option(
        metavar="PATH", callback=expanded, help="An archive, a folder or a file. Can be repeated."
    ),
]
PdfFile = Annotated[
    str | None, typer.Option(metavar="FILE", help="Also write a PDF for the record.")
]


@with_options(output=output_options, options=engine_options())
def check(
    paths: Paths,
    against: Against = None,
    *,
    output: Output,
    pdf: PdfFile = None,
    options: Options,
    scheduler: Scheduler = None,
    threads: Threads = None,
) -> None:
    """Look documents up, and show their sources.

    \b
    Example:
      copytrail check essay.docx --against archive --html essay.html
    """
    with running(threads) as run, cluster_client(scheduler) as client:
        if not (against or options.get("readings")):
            raise InputError("give what to check against, with --against or --reading")
        require_files(output.html, output.anonymise, pdf)
        progress = run.progress("Reading sources")
        reports = copytrail.check_many(
            paths, against or (), progress=progress, client=client, **options
        )
        _show(run, reports, output, pdf)


@with_options(output=output_options, options=engine_options())
def compare(
    suspect: Annotated[str, typer.Argument(metavar="SUSPECT", help="The document in question.")],
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="What it may be taken from.")],
    *,
    output: Output,
    pdf: PdfFile = None,
    options: Options,
    threads: Threads = None,
) -> None:
    """Compare two documents in detail.

    \b
    Example:
      copytrail compare essay.docx article.pdf --sentences
    """
    with running(threads) as run:
        require_files(output.html, output.anonymise, pdf)
        try:
            report: Report | Failure = copytrail.compare(suspect, source, **options)
        except ReadError as error:
            report = Failure(error.document, error.cause)
        _show(run, [report], output, pdf)


def _show(run: Run, reports: Iterable[Report | Failure], output: Output, pdf: str | None) -> None:
    printer, advance = ReportPrinter(output.format, output.full), run.progress("Checking")
    checked, for_page = 0, []
    for report in reports:
        run.clear()
        try:
            printer.print(report)
        except BrokenPipeError:
            if not (output.html or pdf):
                raise
            discard_output()  # the page is still wanted
        if isinstance(report, Failure):
            notify_unread(report)
        else:
            checked += 1
            if output.html or (pdf and checked == 1):
                for_page.append(report)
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
    if pdf and checked > 1:
        raise InputError(f"--pdf is for one document, and there are {checked:,}")
    if pdf:
        [only] = for_page
        original = original_of(only.document) if only.boxes.starts else None
        save_bytes(pdf, "PDF", [only.to_pdf(original, anonymise=output.anonymise)])
