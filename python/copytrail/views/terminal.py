"""A report for a person at a terminal."""

from collections.abc import Sequence

from copytrail.model.report import Passage, Report, SentencePair, Source
from copytrail.views import labels
from copytrail.views.labels import counted, percent
from copytrail.views.marking import Stretches, beginning, marked
from copytrail.views.screen import Screen

# What is shown without --full.
_MOST_SOURCES = 20
_MOST_PIECES = 30
_MOST_CHARACTERS = 900


def print_report(screen: Screen, report: Report, full: bool = False) -> None:
    with_passages = sum(bool(source.passages) for source in report.sources)
    sizes = f"{counted(report.words, 'word')}, {counted(with_passages, 'source')}"
    screen.line(
        f"{labels.near_name(report.document)}: {percent(report.similarity)} similar ({sizes})",
        "bold",
    )
    if report.quoted:
        screen.line(f"{percent(report.quoted)} is reused inside quotation marks.")
    if report.same_author:
        screen.line(f"{percent(report.same_author)} is found only in the author's own work.")
    for heading, line in labels.caveats(report):
        screen.line(f"{heading}: {line}", "yellow")
    if report.sources:
        short = labels.short_names([report.document, *(source.id for source in report.sources)])
        names = [
            short[source.id] + "".join(f" ({label})" for label in labels.source_labels(source))
            for source in report.sources
        ]
        screen.line()
        _print_sources(screen, report.sources, names, full)
        _print_passages(screen, report.sources, names, full)
        _print_sentences(screen, report.sources, names, full)
    screen.line()


def _print_more(screen: Screen, count: int, noun: str) -> None:
    if count > 0:
        screen.line(f"... and {counted(count, f'more {noun}')}; --full shows all.")


def _print_sources(screen: Screen, sources: Sequence[Source], names: list[str], full: bool) -> None:
    judged = sources[0].similar is not None
    columns = [
        "#",
        "Source",
        "Covers",
        "Adds",
        "Passages",
        *sources[0].scores,
        *(["Profile"] if judged else []),
    ]
    shown = sources if full else sources[:_MOST_SOURCES]
    rows = (
        [
            str(number + 1),
            names[number],
            percent(source.similarity),
            percent(source.unique),
            str(len(source.passages)),
            *(f"{score:.3f}" for score in source.scores.values()),
            *(["similar" if source.similar else "not similar"] if judged else []),
        ]
        for number, source in enumerate(shown)
    )
    screen.table(columns, rows, left=[1])
    _print_more(screen, len(sources) - len(shown), "source")


def _print_passages(
    screen: Screen, sources: Sequence[Source], names: list[str], full: bool
) -> None:
    shown = pieces = 0
    for number, source in enumerate(sources):
        for passage in source.passages:
            if full or (source.unique and pieces < _MOST_PIECES):
                screen.line()
                if not shown and not screen.has_styles:
                    screen.line("Matching words are in [[double brackets]].")
                    screen.line()
                print_passage(screen, passage, ("Document", f"{number + 1}. {names[number]}"), full)
                shown, pieces = shown + 1, pieces + len(passage.pieces)
    if hidden := sum(len(source.passages) for source in sources) - shown:
        screen.line()
        _print_more(screen, hidden, "passage")


def _print_sentences(
    screen: Screen, sources: Sequence[Source], names: list[str], full: bool
) -> None:
    if sources[0].sentences is None:
        return
    pairs = [
        (names[n], pair) for n, source in enumerate(sources) for pair in source.sentences or ()
    ]
    screen.line()
    key = " (* reached its threshold)" if pairs else ""
    screen.line(f"{counted(len(pairs), 'pair')} of similar sentences{key}", "bold")
    shown = pairs if full else pairs[:_MOST_PIECES]
    for name, pair in shown:
        screen.line()
        screen.line(labels.sentence_facts(pair))
        sides = [_side([(text, False)], full) for text in (pair.text, pair.source_text)]
        screen.columns(_headings(pair, ("Document", name)), [sides])
    _print_more(screen, len(pairs) - len(shown), "pair")


def print_passage(screen: Screen, passage: Passage, names: tuple[str, str], full: bool) -> None:
    screen.line(labels.passage_facts(passage), "bold")
    pieces = passage.pieces if full else passage.pieces[:_MOST_PIECES]
    rows = ([_side(side, full) for side in marked(passage, piece)] for piece in pieces)
    screen.columns(_headings(passage, names), rows)
    _print_more(screen, len(passage.pieces) - len(pieces), "piece")


def _headings(span: Passage | SentencePair, names: tuple[str, str]) -> list[str]:
    pages = (span.pages, span.source_pages) if isinstance(span, Passage) else (None, None)
    offsets = f"at {span.start}-{span.end}", f"at {span.source_start}-{span.source_end}"
    return [
        f"{name}, {labels.page_label(on) if on else at}"
        for name, on, at in zip(names, pages, offsets, strict=True)
    ]


def _side(stretches: Stretches, full: bool) -> Stretches:
    shown = stretches if full else beginning(stretches, _MOST_CHARACTERS)
    return shown if shown == stretches else [*shown, (" ... (--full shows the rest)", False)]
