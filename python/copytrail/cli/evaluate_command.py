"""`evaluate`."""

from dataclasses import astuple, fields
from typing import Annotated

import typer

from copytrail import evaluation
from copytrail.cli.options import Format, FormatOption, Threads
from copytrail.cli.output import write_results
from copytrail.cli.run import running
from copytrail.views.screen import Screen

Corpus = Annotated[
    str, typer.Argument(metavar="CORPUS", help="A folder with pairs, susp/, src/ and the truth.")
]
Detections = Annotated[
    str | None,
    typer.Option(metavar="DIR", help="Score these PAN XML files and not copytrail's aligner."),
]


def evaluate(
    corpus: Corpus,
    detections: Detections = None,
    format: FormatOption = Format.text,
    threads: Threads = None,
) -> None:
    """Score the aligner on a PAN corpus, by plagdet and its parts.

    \b
    Example:
      copytrail evaluate pan13-training
    """
    with running(threads) as run:
        result = evaluation.evaluate(corpus, detections, progress=run.progress("Scoring pairs"))
        run.clear()
        rows = [*result.kinds, result.overall]
        columns = [field.name for field in fields(evaluation.Quality)]
        if format is Format.text:
            Screen().table(
                columns, ([_shown(value) for value in astuple(row)] for row in rows), [0]
            )
        else:
            write_results(rows, format, columns)


def _shown(value: object) -> str:
    return "-" if value is None else f"{value:.4f}" if isinstance(value, float) else str(value)
