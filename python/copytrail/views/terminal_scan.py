"""A scan for a person at a terminal."""

import textwrap

from copytrail.model.scan import Pair, Scan
from copytrail.views.labels import cautions, counted, percent, reason_label
from copytrail.views.names import names_in, to_look_at
from copytrail.views.screen import Screen
from copytrail.views.terminal import print_passage

# What is shown without --full.
_MOST_PAIRS = 30
_MOST_CLUSTERS = 15
_MOST_MEMBERS = 10


def print_scan(screen: Screen, scan: Scan, full: bool) -> None:
    names = names_in(scan)
    totals = (
        f"{counted(len(scan.documents), 'document')}, {counted(len(scan.pairs), 'similar pair')}"
    )
    screen.line(f"{totals} in {counted(len(scan.clusters), 'cluster')}", "bold")
    for line in _warnings(scan, names):
        screen.line(line, "yellow")
    if not scan.pairs:
        return
    shown = scan.pairs if full else scan.pairs[:_MOST_PAIRS]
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
        listed = members if full else members[:_MOST_MEMBERS]
        more = f" and {len(members) - len(listed):,} more" if listed != members else ""
        screen.line(f"Cluster {cluster.number}: {', '.join(listed)}{more}")
    if not full:
        pairs = f"The closest {len(shown)} pairs are listed. " if shown != scan.pairs else ""
        screen.line()
        screen.line(f"{pairs}--full or --html FILE shows the passages.")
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
    columns = [
        "Author",
        "Files",
        "Words",
        "Similar",
        "Quoted",
        "Word for word",
        "Top source",
        "Look at",
    ]
    rows = (
        [
            names.get(row.author, row.author),
            str(len(row.documents)),
            f"{row.words:,}",
            *(
                "-" if share is None else percent(share)
                for share in (row.similarity, row.quoted, row.identical)
            ),
            names[row.top_source] if row.top_source else "",
            "; ".join(to_look_at(row)),
        ]
        for row in scan.authors
    )
    screen.line()
    screen.table(columns, rows, left=[0, 6, 7])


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
