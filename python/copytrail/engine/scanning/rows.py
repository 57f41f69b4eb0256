"""Whose each report of a scan is."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

from copytrail.engine.scanning.members import Members
from copytrail.model.meta import author_names, authors, person_id
from copytrail.model.report import Failure, Report
from copytrail.model.scan import AuthorRow
from copytrail.model.score import author_row


def author_rows(
    reports: Sequence[Report], members: Members, failed: Sequence[Failure]
) -> tuple[AuthorRow, ...]:
    """A document without an author has a row of its own."""
    shown: dict[Hashable, tuple[str, str]] = {}

    def rows_of(document_id: str, meta: Mapping[str, Any]) -> Iterator[Hashable]:
        names = author_names(meta)
        number = person_id(meta) if names else ""
        for name in names or [document_id]:
            row = (authors({"author": [name]}), number) if names else name
            shown.setdefault(row, (name, number))
            yield row

    work: defaultdict[Hashable, list[Report]] = defaultdict(list)
    unread: defaultdict[Hashable, list[Failure]] = defaultdict(list)
    for report in reports:
        for row in rows_of(report.document, report.meta):
            work[row].append(report)
    for place, failure in enumerate((*failed, *members.left_out)):
        meta = members.meta_of_unread.get(failure.document, {})
        for row in rows_of(failure.document, meta) if authors(meta) or place < len(failed) else ():
            unread[row].append(failure)
    for student in sorted(members.students):
        next(rows_of("", {"author": [student]}))
    uses = Counter(name for name, _ in shown.values())
    rows = (
        author_row(
            f"{name} ({number})" if number and uses[name] > 1 else name, work[row], unread[row]
        )
        for row, (name, number) in shown.items()
    )
    return tuple(sorted(rows, key=_rank))


def _rank(row: AuthorRow) -> tuple[bool, float, float, str]:
    return row.similarity is None, -row.unquoted_outside_readings, -row.unquoted, row.author
