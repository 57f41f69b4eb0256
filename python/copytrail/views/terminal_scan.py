"""A scan for a person at a terminal."""

import textwrap

from copytrail.model.scan import Pair, Scan
from copytrail.views.labels import cautions, counted, one_line, percent, reason_label
from copytrail.views.look_at import SHARE_COLUMNS, to_look_at
from copytrail.views.names import names_in
from copytrail.views.screen import Screen
from copytrail.views.terminal import print_passage

# What is shown without --full.
_MOST_PAIRS = 30
_MOST_CLUSTERS = 15
_MOST_MEMBERS = 10
_MOST_WORDINGS = 5


def print_scan(screen: Screen, scan: Scan, full: bool) -> None:
    names = names_in(scan)
    totals = (
        f"{counted(len(scan.documents), 'document')}, {counted(len(scan.pairs), 'similar pair')}"
    )
    common = sum(pair.common for pair in scan.pairs)
    folded = f"; {common:,} of the pairs share only common wording" if common else ""
    screen.line(f"{totals} in {counted(len(scan.clusters), 'cluster')}{folded}", "bold")
    for line in _warnings(scan, names):
        screen.line(line, "yellow")
    _print_common(screen, scan, names, full)
    if not (pairs := [pair for pair in scan.pairs if not pair.common]):
        return
    shown = pairs if full else pairs[:_MOST_PAIRS]
    columns = [
        "#",
        "Document A",
        "Document B",
        "Of A",
        "Of B",
        "Word for word",
        "Cluster",
        *shown[0].scores,
    ]
    rows = ([str(number), *_cells(pair, names)] for number, pair in enumerate(shown, 1))
    screen.line()
    screen.table(columns, rows, left=[1, 2])
    screen.line()
    for cluster in scan.clusters if full else scan.clusters[:_MOST_CLUSTERS]:
        members = [f"{names[source]} (archived)" for source in cluster.sources]
        members += [names[document] for document in cluster.documents]
        screen.line(f"Cluster {cluster.number}: {_some(members, full)}")
    if not full:
        closest = f"The closest {len(shown)} pairs are listed. " if shown != pairs else ""
        screen.line()
        screen.line(f"{closest}--full or --html FILE shows the passages.")
        return
    for number, pair in enumerate(shown, 1):
        for passage in pair.passages:
            screen.line()
            print_passage(screen, passage, (f"Pair {number}: {names[pair.a]}", names[pair.b]), full)


def print_documents(screen: Screen, scan: Scan) -> None:
    names = names_in(scan)
    totals = f"{counted(len(scan.documents), 'document')}, {counted(len(scan.clusters), 'cluster')}"
    screen.line(totals, "bold")
    for line in _warnings(scan, names):
        screen.line(line, "yellow")
    rows = (
        [names[row["document"]], str(row["cluster"] or ""), names.get(row["duplicate_of"], "")]
        for row in scan.document_rows()
    )
    screen.line()
    screen.table(["Document", "Cluster", "Duplicate of"], rows, left=[0, 2])


def print_authors(screen: Screen, scan: Scan) -> None:
    names = names_in(scan)
    screen.line(
        f"{counted(len(scan.authors), 'author')}, {counted(len(scan.documents), 'document')}",
        "bold",
    )
    for line in _warnings(scan, {}):
        screen.line(line, "dim")
    # A column with nothing in it would only narrow the others.
    shares = {
        heading: name
        for heading, name in SHARE_COLUMNS.items()
        if name in ("similarity", "from_others") or any(getattr(row, name) for row in scan.authors)
    }
    rows = (
        [
            names.get(row.author, row.author),
            f"{row.words:,}",
            *("-" if row.similarity is None else percent(getattr(row, n)) for n in shares.values()),
            names[row.top_source] if row.top_source else "",
        ]
        for row in scan.authors
    )
    screen.line()
    columns = ["Author", "Words", *shares, "Top source"]
    screen.table(columns, rows, left=[0, len(columns) - 1])
    # As a column, these would be a word wide.
    if notable := [(row, lines) for row in scan.authors if (lines := to_look_at(row, names))]:
        screen.line()
        screen.line("Look at", "bold")
        for row, lines in notable:
            screen.line(one_line(f"{names.get(row.author, row.author)}: {'; '.join(lines)}"))
    _print_common(screen, scan, names, full=False)


def _print_common(screen: Screen, scan: Scan, names: dict[str, str], full: bool) -> None:
    shown = scan.common if full else scan.common[:_MOST_WORDINGS]
    for wording in shown:
        text = wording.text if full else textwrap.shorten(wording.text, 160, placeholder="...")
        screen.line()
        screen.line(f'Common wording, with no origin found: "{one_line(text)}"')
        holders = [names[name] for name in (*wording.documents, *wording.sources)]
        screen.line(f"In {_some(holders, full)}.", "dim")
    if more := len(scan.common) - len(shown):
        screen.line(f"... and {counted(more, 'more common wording')}.")


def _some(names: list[str], full: bool) -> str:
    listed = names if full else names[:_MOST_MEMBERS]
    return ", ".join(listed) + (
        f" and {len(names) - len(listed):,} more" if listed != names else ""
    )


def _warnings(scan: Scan, names: dict[str, str]) -> list[str]:
    """With `names`, also those about single documents."""
    lines = [f"Note: {note}" for note in scan.notes]
    for report in scan.remarks:
        lines += [f"{h}: {names[report.document]}: {line}" for h, line in cautions(report) if names]
    reasons = sorted({item.reason for report in scan.remarks for item in report.set_aside})
    for reason in reasons:
        count = sum(any(item.reason == reason for item in r.set_aside) for r in scan.remarks)
        lines.append(f"Set aside: {reason_label(reason)} in {counted(count, 'document')}")
    for template in scan.likely_templates[:3]:
        start = textwrap.shorten(template.text, 120, placeholder="...")
        fate = (
            "It is set aside; --keep-stock counts it."
            if template.set_aside
            else "It still counts; --template FILE sets it aside."
        )
        lines.append(f'Likely a template, in {template.documents} documents: "{start}" {fate}')
    return lines


def _cells(pair: Pair, names: dict[str, str]) -> list[str]:
    labels = ["archived"] if pair.archived else []
    if pair.earlier_version:
        labels.append(f"earlier version {pair.earlier_version}")
    labels += [f"both match {names[source]}" for source in pair.common_sources[:1]]
    return [
        names[pair.a],
        names[pair.b] + "".join(f" ({label})" for label in labels),
        percent(pair.a_share),
        percent(pair.b_share),
        percent(pair.identical),
        str(pair.cluster),
        *(f"{score:.3f}" for score in pair.scores.values()),
    ]
