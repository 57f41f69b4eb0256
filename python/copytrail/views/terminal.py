"""A report for a person at a terminal."""

import os
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from copytrail.report import Passage, Report, SentencePair, Source
from copytrail.views.labels import (
    caveats,
    counted,
    near_name,
    one_line,
    page_label,
    passage_facts,
    percent,
    sentence_facts,
    short_names,
    source_labels,
)
from copytrail.views.marking import Stretches, marked

# What is shown without --full.
_MOST_SOURCES = 20
_MOST_PIECES = 30
_MOST_CHARACTERS = 900
_FILE_WIDTH = 100


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit with status 1, which here means that a limit was reached."""
        raise BrokenPipeError


def new_console() -> Console:
    """Markup is off, so that `[red]` in a document stays text."""
    console = _Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal and "COLUMNS" not in os.environ:
        console.width = _FILE_WIDTH
    return console


def plain_table(
    columns: Sequence[str], rows: Iterable[Sequence[str]], left: Sequence[int]
) -> Table:
    """Columns whose numbers are in `left` hold text, and the others figures."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for number, name in enumerate(columns):
        table.add_column(
            Text(one_line(name)),
            justify="left" if number in left else "right",
            overflow="fold",
            no_wrap=number not in left,
        )
    for row in rows:
        table.add_row(*(Text(one_line(cell)) for cell in row))
    return table


def print_report(console: Console, report: Report, full: bool = False) -> None:
    names = short_names([report.document, *(source.id for source in report.sources)])
    with_passages = sum(bool(source.passages) for source in report.sources)
    console.print(
        Text.assemble(
            (
                f"{one_line(near_name(report.document))}: {percent(report.similarity)} similar",
                "bold",
            ),
            f" ({counted(report.words, 'word')}, {counted(with_passages, 'source')})",
        ),
        soft_wrap=True,
    )
    parts = {
        "is in quotation marks": report.quoted,
        "is only in the author's own work": report.same_author,
    }
    for what, share in parts.items():
        if share:
            console.print(f"{percent(share)} of the document is reused and {what}.")
    for heading, line in [*caveats(report), *(("Note", note) for note in report.notes)]:
        console.print(Text(f"{heading}: {one_line(line)}", "yellow"), soft_wrap=True)
    if report.sources:
        shown = report.sources if full else report.sources[:_MOST_SOURCES]
        console.print()
        console.print(_source_table(shown, names))
        if len(shown) < len(report.sources):
            more = counted(len(report.sources) - len(shown), "more source")
            console.print(f"... and {more}; --full shows all.")
        _print_passages(console, report, names, full)
        _print_sentences(console, report, names, full)
    console.print()


def _source_name(source: Source, names: dict[str, str]) -> str:
    return names[source.id] + "".join(f" ({label})" for label in source_labels(source))


def _source_table(sources: Sequence[Source], names: dict[str, str]) -> Table:
    columns = ["#", "Source", "Covers", "Adds", "Passages", *sources[0].scores]
    judged = sources[0].similar is not None
    rows = (
        [
            str(number),
            _source_name(source, names),
            percent(source.similarity),
            percent(source.unique),
            str(len(source.passages)),
            *(f"{score:.3f}" for score in source.scores.values()),
            *["similar" if source.similar else "not similar"] * judged,
        ]
        for number, source in enumerate(sources, 1)
    )
    return plain_table([*columns, *["Profile"] * judged], rows, left=[1])


def _print_sentences(console: Console, report: Report, names: dict[str, str], full: bool) -> None:
    pairs = [(source, pair) for source in report.sources for pair in source.sentences or ()]
    if any(source.sentences is not None for source in report.sources):
        heading = counted(len(pairs), "pair") + " of similar sentences"
        console.print(Text(f"\n{heading}{' (* reached its threshold)' * bool(pairs)}", "bold"))
    shown = pairs if full else pairs[:_MOST_PIECES]
    for source, pair in shown:
        table = _two_sides(pair, "Document", _source_name(source, names))
        table.add_row(*(_side(console, [(t, False)], full) for t in (pair.text, pair.source_text)))
        console.print()
        console.print(sentence_facts(pair), table)
    if len(shown) < len(pairs):
        console.print(
            f"\n... and {counted(len(pairs) - len(shown), 'more pair')}; --full shows all."
        )


def _two_sides(span: Passage | SentencePair, left: str, right: str) -> Table:
    table = Table(box=box.ROUNDED, expand=True, show_lines=True, header_style="none")
    pages = (span.pages, span.source_pages) if isinstance(span, Passage) else (None, None)
    offsets = f"at {span.start}-{span.end}", f"at {span.source_start}-{span.source_end}"
    headings = (
        f"{name}, {page_label(on) if on else at}"
        for name, on, at in zip((left, right), pages, offsets, strict=True)
    )
    for heading in headings:
        table.add_column(Text(one_line(heading), "cyan"), ratio=1, overflow="fold")
    return table


def _print_passages(console: Console, report: Report, names: dict[str, str], full: bool) -> None:
    passages = [
        (f"{number}. {_source_name(source, names)}", passage, source.unique > 0)
        for number, source in enumerate(report.sources, 1)
        for passage in source.passages
    ]
    shown = pieces = 0
    for name, passage, adds in passages:
        if full or (adds and pieces < _MOST_PIECES):
            if not shown and not console.color_system:
                console.print("\nMatching words are in [[double brackets]].")
            console.print()
            print_passage(console, passage, "Document", name, full)
            shown, pieces = shown + 1, pieces + len(passage.pieces)
    if shown < len(passages):
        console.print(
            f"\n... and {counted(len(passages) - shown, 'more passage')}; --full shows all."
        )


def print_passage(console: Console, passage: Passage, left: str, right: str, full: bool) -> None:
    console.print(Text(passage_facts(passage), "bold"))
    table = _two_sides(passage, left, right)
    pieces = passage.pieces if full else passage.pieces[:_MOST_PIECES]
    for piece in pieces:
        table.add_row(*(_side(console, side, full) for side in marked(passage, piece)))
    if len(pieces) < len(passage.pieces):
        table.add_row(f"... and {counted(len(passage.pieces) - len(pieces), 'more piece')}")
    console.print(table)


def _side(console: Console, stretches: Stretches, full: bool) -> Text:
    text = Text()
    for words, matching in stretches:
        shown = one_line(words)
        room = len(shown) if full else _MOST_CHARACTERS - len(text)
        cut = shown if len(shown) <= room else shown[: max(room, 0)].rsplit(" ", 1)[0]
        if matching and cut and not console.color_system:
            text.append(f"[[{cut}]]")
        else:
            text.append(cut, "bold underline red" if matching else None)
        if cut != shown:
            return text.append(" ... (--full shows the rest)", "dim")
    return text
