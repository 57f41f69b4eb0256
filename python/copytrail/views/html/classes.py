"""The table of a set's authors, and each one's marked text."""

from collections import Counter
from typing import Any

from copytrail.model.scan import Scan
from copytrail.views.excerpts import Budget
from copytrail.views.html.report import document_view
from copytrail.views.look_at import SHARE_COLUMNS, to_look_at
from copytrail.views.names import file_name

# In characters, for the marked texts and their excerpts together.
_TEXTS = 4_000_000
# Of identical documents, the text of this many is on the page.
_MOST_COPIES = 5
_MOST_ROWS = 5000
_BARS = 10


def class_view(scan: Scan, names: dict[str, str], anonymise: bool) -> dict[str, Any]:
    reports = {report.document: report for report in scan.reports}
    budget, copies = Budget(_TEXTS), Counter[str]()
    rows: list[dict[str, Any]] = []
    for number, row in enumerate(scan.authors[:_MOST_ROWS], 1):
        own = [reports[name] for name in row.documents if name in reports]
        copies.update(report.text for report in own)
        fits = (
            not anonymise
            and any(copies[report.text] <= _MOST_COPIES for report in own)
            and budget.take(sum(len(report.text) + 3000 for report in own))
        )
        # Many sources of one document must not use up the room of the others.
        share = Budget(
            room := min(
                budget.characters // 4, 4 * sum(len(report.text) for report in own) + 20_000
            )
        )
        documents = [
            document_view(report, f"a{number}-{n}", file_name(report.document), False, share, names)
            for n, report in enumerate(own if fits else ())
        ]
        budget.take(room - share.characters)
        alone = names[row.documents[0]] if len(row.documents) == 1 else f"Author {number}"
        rows.append(
            {
                "row": row,
                "name": alone if anonymise else names.get(row.author, row.author),
                "top_source": names[row.top_source] if row.top_source else "",
                "look_at": to_look_at(row, names, anonymise=anonymise),
                "documents": documents,
            }
        )
    return {
        "authors": rows,
        "share_columns": SHARE_COLUMNS,
        "without_text": 0
        if anonymise
        else sum(bool(r["row"].documents) > bool(r["documents"]) for r in rows),
        "spread": _spread(scan),
        "to_look_at": sum(bool(row["look_at"]) for row in rows),
    }


def _spread(scan: Scan) -> list[tuple[str, int, float]]:
    """How many authors have each figure that the rows go by, and that as a share of the most."""
    shares = [row.unquoted_outside_readings for row in scan.authors if row.similarity is not None]
    counts = Counter(min(int(share * _BARS), _BARS - 1) if share > 0 else -1 for share in shares)
    most = max(counts.values(), default=1)
    return [
        ("0" if bar < 0 else f"{10 * bar or 1}+", counts[bar], counts[bar] / most)
        for bar in range(-1, _BARS)
    ]
