"""`scan`."""

import json
import sys
from dataclasses import replace
from enum import StrEnum
from typing import Annotated

import typer

import copytrail
from copytrail.cli.author_pages import require_folder, save_author_pages
from copytrail.cli.groups import Output, engine_options, output_options, with_options
from copytrail.cli.options import Format, Paths, Threads, expanded, require_share
from copytrail.cli.output import require_files
from copytrail.cli.run import running
from copytrail.engine.options import Options
from copytrail.model.scan import PAIR_COLUMNS, Scan, pair_row
from copytrail.system.saving import save_text
from copytrail.views.labels import cautions, counted
from copytrail.views.names import near_name
from copytrail.views.screen import Screen
from copytrail.views.tables import AUTHOR_COLUMNS, CsvWriter, author_rows, write_json
from copytrail.views.terminal_scan import print_authors, print_documents, print_scan


class AuthorSource(StrEnum):
    folder = "folder"


class Rows(StrEnum):
    pair = "pair"
    author = "author"
    document = "document"


@with_options(output=output_options, options=engine_options(without="author"))
def scan(
    paths: Paths,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATH",
            callback=expanded,
            help="Also an archive, a folder or a file. Can be repeated.",
        ),
    ] = None,
    by: Annotated[Rows, typer.Option(help="What a row of the result is.")] = Rows.pair,
    reports: Annotated[
        str | None,
        typer.Option(
            metavar="DIR", help="Also write a page for each author, which is safe to send."
        ),
    ] = None,
    author_from: Annotated[
        AuthorSource | None,
        typer.Option(help="Each subfolder is one author, whose drafts are then not a case."),
    ] = None,
    min_similarity: Annotated[
        float,
        typer.Option(metavar="SHARE", callback=require_share, help="Leave out less similar pairs."),
    ] = 0.0,
    min_identical: Annotated[
        float,
        typer.Option(
            metavar="SHARE",
            callback=require_share,
            help="Leave out pairs with less word for word, and name the duplicates.",
        ),
    ] = 0.0,
    *,
    output: Output,
    options: Options,
    threads: Threads = None,
) -> None:
    """Compare a set of documents with one another.

    \b
    Example:
      copytrail scan essays.zip --against last-year --by author --html class.html --reports pages
    """
    with running(threads) as run:
        require_files(output.html, output.anonymise and not reports)
        if reports:
            require_folder(reports)
        result = copytrail.scan(
            paths,
            against or (),
            author_from="folder" if author_from else None,
            min_similarity=min_similarity,
            min_identical=min_identical,
            progress=run.progress("Reading and comparing"),
            **options,
        )
        run.clear()
        if output.html:
            save_text(
                output.html,
                "page",
                [replace(result, failed=tuple(run.unused)).to_html(anonymise=output.anonymise)],
            )
        if reports:
            count = save_author_pages(result, reports)
            run.say(f"Wrote {counted(count, 'page')} into {reports}.")
        if output.format is Format.text and by is Rows.author:
            print_authors(Screen(), result)
        elif output.format is Format.text and by is Rows.pair:
            print_scan(Screen(), result, output.full)
        else:
            _WRITERS[by](result, output.format)
            # A line is one row, so what concerns the set goes with the messages.
            for line in _messages(result):
                run.say(f"note: {line}")
        if output.fail_above is not None:
            rows = result.authors if by is Rows.author else result.pairs
            run.reached_limit = any((row.similarity or 0) >= output.fail_above for row in rows)


def _write_authors(result: Scan, format: Format) -> None:
    if format is Format.json:
        for row in result.authors:
            write_json(row, sys.stdout)
        return
    sys.stdout.write("\ufeff")  # without it, Excel garbles names
    CsvWriter(sys.stdout, AUTHOR_COLUMNS).write(author_rows(result))


def _write_pairs(result: Scan, format: Format) -> None:
    if format is Format.json:
        for line in (*result.pairs, *result.failed):
            write_json(line, sys.stdout)
        return
    scores = result.pairs[0].scores if result.pairs else ()
    table = CsvWriter(
        sys.stdout,
        [
            *PAIR_COLUMNS,
            "passages",
            "words",
            "common_sources",
            *scores,
            "error",
            "identical",
            "by_meaning",
            "common",
        ],
    )
    table.write(map(pair_row, result.pairs))
    table.write({"a": failure.document, "error": failure.error} for failure in result.failed)


def _write_documents(result: Scan, format: Format) -> None:
    unread = ({"document": failure.document, "error": failure.error} for failure in result.failed)
    rows = [*result.document_rows(), *unread]
    if format is Format.json:
        sys.stdout.writelines(json.dumps(row) + "\n" for row in rows)
    elif format is Format.csv:
        CsvWriter(sys.stdout, ["document", "cluster", "duplicate_of", "error"]).write(rows)
    else:
        print_documents(Screen(), result)


_WRITERS = {Rows.pair: _write_pairs, Rows.author: _write_authors, Rows.document: _write_documents}


def _messages(result: Scan) -> list[str]:
    lines = list(result.notes)
    for report in result.remarks:
        lines += [f"{near_name(report.document)}: {line}" for _, line in cautions(report)]
    if words := max((row.prompt_words for row in result.authors), default=0):
        lines.append(f"a prompt of up to {words:,} words is set aside; --keep-stock counts it")
    if not all(template.set_aside for template in result.likely_templates):
        lines.append("several documents share some text, likely a template; see --template")
    return lines
