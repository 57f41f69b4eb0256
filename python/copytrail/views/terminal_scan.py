"""A scan for a person at a terminal."""

import textwrap

from copytrail.model.scan import Pair, Scan
from copytrail.views.labels import cautions, counted, percent, short_names
from copytrail.views.screen import Screen
from copytrail.views.terminal import print_passage

# What is shown without --full.
_MOST_PAIRS = 30
_MOST_CLUSTERS = 15
_MOST_MEMBERS = 10


def print_scan(screen: Screen, scan: Scan, full: bool) -> None:
    archived = (source for cluster in scan.clusters for source in cluster.sources)
    names = short_names([*scan.documents, *archived])
    totals = (
        f"{counted(len(scan.documents), 'document')}, {counted(len(scan.pairs), 'similar pair')}"
    )
    screen.line(f"{totals} in {counted(len(scan.clusters), 'cluster')}", "bold")
    for line in _warnings(scan, names):
        screen.line(line, "yellow")
    if not scan.pairs:
        return
    shown = scan.pairs if full else scan.pairs[:_MOST_PAIRS]
    columns = ["#", "Document A", "Document B", "Of A", "Of B", "Cluster", *shown[0].scores]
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


def _warnings(scan: Scan, names: dict[str, str]) -> list[str]:
    lines = [f"Note: {note}" for note in scan.notes]
    for report in scan.remarks:
        lines += [f"{h}: {names[report.document]}: {line}" for h, line in cautions(report)]
    reasons = sorted({item.reason for report in scan.remarks for item in report.set_aside})
    for reason in reasons:
        count = sum(any(item.reason == reason for item in r.set_aside) for r in scan.remarks)
        lines.append(f"Set aside: {reason} in {counted(count, 'document')}")
    for template in scan.likely_templates[:3]:
        start = textwrap.shorten(template.text, 120, placeholder="...")
        lines.append(
            f'Likely a template, in {template.documents} documents: "{start}" '
            "It still counts; --template FILE sets it aside."
        )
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
        str(pair.cluster),
        *(f"{score:.3f}" for score in pair.scores.values()),
    ]
