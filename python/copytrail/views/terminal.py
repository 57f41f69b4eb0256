"""A report for a person at a terminal."""

from collections.abc import Sequence

from copytrail.model.report import Passage, Report, SentencePair, Source
from copytrail.model.score import finding_labels
from copytrail.views import labels
from copytrail.views.labels import counted, percent
from copytrail.views.marking import Stretches, beginning, marked
from copytrail.views.names import citations, near_name, short_names
from copytrail.views.screen import Screen

# What is shown without --full.
_MOST_SOURCES = 20
_MOST_PIECES = 30
_MOST_HOLDERS = 3
_MOST_CHARACTERS = 900


def print_report(screen: Screen, report: Report, full: bool = False) -> None:
    with_passages = sum(bool(source.passages) for source in report.sources)
    sizes = f"{counted(report.words, 'word')}, {counted(with_passages, 'source')}"
    screen.line(
        f"{near_name(report.document)}: {percent(report.similarity)} similar ({sizes})", "bold"
    )
    if shares := labels.shares(report):
        screen.line(f"Of all its words: {', '.join(shares)}.")
    for heading, line in labels.cautions(report):
        screen.line(f"{heading}: {line}", "yellow")
    for heading, line in labels.omissions(report):
        screen.line(f"{heading}: {line}", "dim")
    if report.sources:
        holders = (name for finding in report.findings for name in finding.also_in)
        short = short_names([report.document, *(source.id for source in report.sources), *holders])
        names = [
            cited.name + "".join(f" ({part})" for part in (cited.details, *cited.tags) if part)
            for cited in citations(report, names=short)
        ]
        screen.line()
        _print_sources(screen, report, names, full)
        _print_findings(screen, report, short, full)
        _print_sentences(screen, report.sources, names, full)
    screen.line()


def _print_more(screen: Screen, count: int, noun: str) -> None:
    if count > 0:
        screen.line(f"... and {counted(count, f'more {noun}')}; --full shows all.")


def _print_sources(screen: Screen, report: Report, names: list[str], full: bool) -> None:
    sources, folded = report.sources, labels.folded(report)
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
    adding = [number for number in range(len(sources)) if number not in folded]
    shown = range(len(sources)) if full else adding[:_MOST_SOURCES]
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
        for number, source in enumerate(sources)
        if number in shown
    )
    screen.table(columns, rows, left=[1])
    if len(shown) < len(sources) and len(shown) == len(adding):
        screen.line(
            f"{counted(len(folded), 'other source')} with nothing to add; --full shows all."
        )
    else:
        _print_more(screen, len(sources) - len(shown), "source")


def _print_findings(screen: Screen, report: Report, names: dict[str, str], full: bool) -> None:
    shown: set[tuple[int, int]] = set()
    pieces = unshown = 0
    for label, finding in zip(finding_labels(report), report.findings, strict=True):
        place, passage = (finding.source_index, finding.passage_index), report.passage_of(finding)
        if place in shown:  # another finding has cut its passage in two
            continue
        if not full and pieces >= _MOST_PIECES:
            unshown += 1
            continue
        screen.line()
        if not shown and not screen.has_styles and report.identical:
            screen.line("Matching words are in [[double brackets]].")
            screen.line()
        print_passage(
            screen, passage, ("Document", names[finding.source]), full, f"Finding {label}: "
        )
        if finding.common:
            screen.line(labels.common_label(finding))
        if others := [names[name] for name in finding.also_in]:
            more = f" and {len(others) - _MOST_HOLDERS:,} more" if others[_MOST_HOLDERS:] else ""
            screen.line(f"Also in {', '.join(others[:_MOST_HOLDERS])}{more}.")
        shown.add(place)
        pieces += len(passage.pieces)
    if unshown:
        screen.line()
        _print_more(screen, unshown, "finding")
    for number, source in enumerate(report.sources) if full else ():
        for passage in (p for n, p in enumerate(source.passages) if (number, n) not in shown):
            screen.line()
            print_passage(screen, passage, ("Document", names[source.id]), full, "Also: ")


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


def print_passage(
    screen: Screen, passage: Passage, names: tuple[str, str], full: bool, heading: str = ""
) -> None:
    screen.line(heading + labels.passage_facts(passage), "bold")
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
