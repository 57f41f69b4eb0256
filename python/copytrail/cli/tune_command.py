"""`tune`."""

import io
import json
import sys
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import copytrail
from copytrail.cli.options import Format, FormatOption, Language, Threads
from copytrail.cli.run import running
from copytrail.system.saving import require_writable, save_text
from copytrail.views.labels import counted, one_line
from copytrail.views.screen import Screen
from copytrail.views.tables import CsvWriter

if TYPE_CHECKING:
    from copytrail.tuning.search import Trial, Tuning
    from copytrail.tuning.thresholds import Confusion

_SETTING = ["group", "measure", "stem", "drop_stopwords", "segment", "synonyms", "threshold"]
_FIGURES = ["precision", "recall", "f"]


class Unit(StrEnum):
    documents = "documents"
    sentences = "sentences"


def tune(
    labels: Annotated[
        str,
        typer.Argument(
            metavar="LABELS.csv", help="Columns: suspect, source, label and maybe group."
        ),
    ],
    output: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write the winner here, for --profile.")
    ] = None,
    documents: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="Every unlisted pair of these documents is dissimilar."),
    ] = None,
    positive: Annotated[
        list[str] | None,
        typer.Option(metavar="LABEL", help="A label that means similar. Can be repeated."),
    ] = None,
    unit: Annotated[
        Unit | None,
        typer.Option(help="What the profile applies to.", show_default="what the texts are"),
    ] = None,
    language: Language = "english",
    segment: Annotated[
        bool | None,
        typer.Option(help="Also try Vietnamese words.", show_default="with the vi extra"),
    ] = None,
    synonyms: Annotated[bool, typer.Option("--synonyms", help="Also try synonyms.")] = False,
    top: Annotated[int, typer.Option(metavar="N", min=1, help="Rows in the text view.")] = 10,
    plots: Annotated[
        str | None, typer.Option(metavar="DIR", help="Draw the graphs into this folder.")
    ] = None,
    table: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Write TP, FP, TN and FN at every threshold, as CSV."),
    ] = None,
    format: FormatOption = Format.text,
    threads: Threads = None,
) -> None:
    """Find the best measure and threshold for labelled pairs.

    The suspect and source cells hold paths relative to the CSV, or the texts themselves. Without a
    label column, the CSV lists the similar pairs among the documents in its folder.

    \b
    Example:
      copytrail tune labels.csv --output profile.json --plots graphs
    """
    with running(threads) as run:
        if output:
            require_writable(output, "profile")
        if table:
            require_writable(table, "table")
        result = copytrail.tune(
            labels,
            documents=documents,
            positive=positive or (),
            unit=unit and unit.value,  # type: ignore[arg-type]
            language=language,
            segment=segment,
            synonyms=synonyms,
            progress=run.progress("Trying settings"),
        )
        run.clear()
        if output:
            result.profile.save(output)
        if table:
            text = io.StringIO()
            rows = ({"group": g} | row for g, t in _trials(result) for row in t.confusion_rows())
            CsvWriter(text, [*_SETTING, "best", "tp", "fp", "tn", "fn", *_FIGURES]).write(rows)
            save_text(table, "table", [text.getvalue()])
        if plots:
            from copytrail.tuning.plots import save_plots

            save_plots(result, Path(plots))
        if format is Format.json:
            print(json.dumps(result.to_dict()))
        elif format is Format.csv:
            columns = [*_SETTING, *_FIGURES, *(f"cv_{name}" for name in _FIGURES)]
            CsvWriter(sys.stdout, columns).write(
                {"group": g} | t.to_dict() for g, t in _trials(result)
            )
        else:
            _print_ranking(result, top)


def _trials(result: "Tuning") -> "Iterator[tuple[str, Trial]]":
    for name, tuning in {"": result, **result.groups}.items():
        yield from ((name, trial) for trial in tuning.trials)


def _cells(trial: "Trial", validated: "Confusion") -> list[str]:
    figures = [
        getattr(counts, name) for counts in (trial.in_sample, validated) for name in _FIGURES
    ]
    setting = [trial.profile.measure, trial.profile.preparation.label]
    return [*setting, f"{trial.profile.threshold:.3g}", *(f"{value:.3f}" for value in figures)]


def _print_ranking(result: "Tuning", top: int) -> None:
    winner, expected = result.profile, result.expected
    columns = ["Measure", "Preparation", "Threshold", "P", "R", "F", "CV P", "CV R", "CV F"]
    print(
        f"{counted(len(result.trials), 'setting')} on {winner.tuned['pairs']:,} pairs of "
        f"{winner.unit}, {winner.tuned['similar']:,} of them similar.\n"
    )
    shown = [
        *result.trials[:top],
        *(t for t in result.best_per_family() if t not in result.trials[:top]),
    ]
    rows = ([str(result.trials.index(t) + 1), *_cells(t, t.cross_validated)] for t in shown)
    Screen().table(["#", *columns], rows, left=[1, 2])
    if result.groups:
        print("\nThe winner of each group. Here CV includes the choice of the winner.\n")
        rows = ([one_line(g), *_cells(t.trials[0], t.expected)] for g, t in result.groups.items())
        Screen().table(["Group", *columns], rows, left=[0, 1, 2])
    setting = f"{winner.measure} ({winner.preparation.label})"
    figures = ", ".join(f"{name} {getattr(expected, name):.3f}" for name in ("precision", "recall"))
    print("\nstem: stemmed; stop: stop words dropped; CV: cross-validated.")
    print(f"\nWinner: {setting} at or above {winner.threshold:.3g}.")
    print(f"On new pairs expect {figures} and F {expected.f:.3f}.")
    print(f"That is over {result.folds} folds, and includes the choice of the winner.")
    print(f"Kept in one fold: {result.kept_together}.")
