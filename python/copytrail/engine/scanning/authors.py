"""A report for each document of a scan, and a row for each author."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from copytrail import _native
from copytrail.engine.credit import credited
from copytrail.engine.scanning.members import Members
from copytrail.model.document import Document
from copytrail.model.meta import author_names, authors, is_later
from copytrail.model.report import Failure, Report, Source
from copytrail.model.scan import AuthorRow


def member_report(
    member: Document,
    of_text: Report,
    sources: Sequence[Source],
    text: Document,
    ids: Mapping[str, str],
) -> Report:
    """`of_text` is the report on `text`, which is the member or an identical document.

    It calls texts by their keys, for which `ids` has the documents.
    """
    others = [notice for notice in of_text.notices if notice not in text.notices]
    own = replace(
        of_text,
        document=member.id,
        left_out=tuple(
            replace(item, id=ids[item.id]) for item in of_text.left_out if item.id in ids
        ),
        searched_in=("the set", *of_text.searched_in),
        notices=(*member.notices, *others),
        meta=member.meta,
    )
    dated = [replace(s, later=True) if is_later(s.meta, member.meta) else s for s in sources]
    return credited(own, dated, partial(_native.word_spans, member.text))


def author_rows(
    reports: Sequence[Report], members: Members, failed: Sequence[Failure]
) -> tuple[AuthorRow, ...]:
    """Highest unquoted similarity first. A document without an author has a row of its own."""
    shown: dict[frozenset[str] | str, str] = {}

    def rows_of(document_id: str, names: Sequence[str]) -> Iterator[str]:
        for name in names or [document_id]:
            yield shown.setdefault(authors({"author": [name]}) if names else name, name)

    work: defaultdict[str, list[Report]] = defaultdict(list)
    unread: defaultdict[str, list[Failure]] = defaultdict(list)
    for report in reports:
        for row in rows_of(report.document, author_names(report.meta)):
            work[row].append(report)
    for number, failure in enumerate((*failed, *members.left_out)):
        names = members.authors_of_unread.get(failure.document, ())
        for row in rows_of(failure.document, names) if names or number < len(failed) else ():
            unread[row].append(failure)
    for student in sorted(members.students):
        next(rows_of("", [student]))
    rows = (_row(name, work[name], unread[name]) for name in shown.values())
    return tuple(sorted(rows, key=lambda row: (row.similarity is None, -row.unquoted, row.author)))


def _row(author: str, reports: Sequence[Report], unread: Sequence[Failure]) -> AuthorRow:
    words = sum(report.words for report in reports)

    def share(name: str) -> float | None:
        counts = (round(getattr(report, name) * report.words) for report in reports)
        return sum(counts) / words if words else None

    added: defaultdict[str, float] = defaultdict(float)
    for report in reports:
        for source in report.sources:
            added[source.id] += source.unique * report.words
    return AuthorRow(
        author=author,
        documents=tuple(report.document for report in reports),
        words=words,
        similarity=share("similarity"),
        quoted=share("quoted"),
        identical=share("identical"),
        by_meaning=share("by_meaning"),
        top_source=max(
            (name for name in added if added[name]), key=added.__getitem__, default=None
        ),
        flags=tuple(sorted({flag.kind for report in reports for flag in report.flags})),
        unread=tuple(unread),
        highest=max((report.similarity for report in reports), default=None),
        notes=tuple(n.message for r in reports for n in r.notices if n.code != "ocr"),
    )
