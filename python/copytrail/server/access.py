"""A report as one person may see it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from sqlalchemy import Executable, bindparam, select
from sqlalchemy.orm import Session

from copytrail import Report
from copytrail.server.database import in_parts
from copytrail.server.submissions import stamp
from copytrail.server.tables import Collection, Member, Status, Submission, User
from copytrail.views.redaction import redacted, renamed

DELETED = "A deleted submission"
ELSEWHERE = "A submission elsewhere"
_IS_AMONG = Submission.id.in_(bindparam("ids"))
_WHOLE = select(Submission).where(_IS_AMONG)
_STATUSES = select(Submission.id, Submission.status).where(_IS_AMONG)


@dataclass(frozen=True)
class Viewer:
    name: str
    sees: Literal["nothing", "references", "submissions"]
    """Which sources are named, and shown with their other words."""
    collections: frozenset[str] = frozenset()
    """Those whose submissions are."""
    may_review: bool = False


def collections_of(session: Session, user: User) -> list[Collection]:
    every = select(Collection).where(~Collection.is_deleted).order_by(Collection.name)
    own = every.join(Member).where(Member.user_id == user.id)
    return list(session.scalars(every if user.is_admin else own))


def member(session: Session, user: User) -> Viewer:
    own = frozenset(collection.id for collection in collections_of(session, user))
    return Viewer(user.email, "submissions", own, may_review=True)


def _rows_among(session: Session, query: Executable, ids: Iterable[str]) -> Iterator[Any]:
    wanted = {name for name in ids if len(name) == 36 and name.isascii() and name.isprintable()}
    return (row for part in in_parts(wanted) for row in session.execute(query, {"ids": part}))


def submissions_among(session: Session, ids: Iterable[str]) -> dict[str, Submission]:
    """Of some sources, those that are not from a reference archive."""
    return {submission.id: submission for [submission] in _rows_among(session, _WHOLE, ids)}


def statuses_among(session: Session, ids: Iterable[str]) -> dict[str, Status]:
    return dict(_rows_among(session, _STATUSES, ids))


def source_ids(report: Report) -> set[str]:
    return {source.id for source in report.sources} | {left.id for left in report.left_out}


def name_of(submission: Submission, collection: Collection) -> str:
    if collection.hides_names:
        return f"Author {submission.owner[:6]}"
    return submission.owner_name or submission.title or submission.file_name


def _about(session: Session, submission: Submission) -> dict[str, Any]:
    collection, day = (
        session.get_one(Collection, submission.collection_id),
        stamp(submission.created)[:10],
    )
    if collection.hides_names:
        return {"title": name_of(submission, collection), "date": day}
    title = submission.title or ": ".join(
        filter(None, (submission.owner_name, submission.file_name))
    )
    return {
        "title": title,
        "author": [submission.owner_name] if submission.owner_name else [],
        "date": day,
    }


def as_seen(session: Session, submission: Submission, report: Report, viewer: Viewer) -> Report:
    """What the viewer may not see is no longer in it, so no view can show it."""
    ids = source_ids(report)
    known, hidden = submissions_among(session, ids), dict[str, str]()
    shown: dict[str, tuple[str, Mapping[str, Any]]] = {}
    for name in ids:
        source = known.get(name)
        if source is None:
            if viewer.sees == "nothing":
                hidden[name] = "Another source"
        elif source.status == "DELETED":
            hidden[name] = DELETED
        elif viewer.sees == "submissions" and source.collection_id in viewer.collections:
            shown[name] = name, _about(session, source)
        else:
            is_beside = source.collection_id == submission.collection_id
            hidden[name] = "A submission in this collection" if is_beside else ELSEWHERE
    searched_in = report.searched_in
    if viewer.sees == "nothing" and searched_in[1:]:
        searched_in = (searched_in[0], "its reference archives")
    report = replace(report, meta=_about(session, submission), searched_in=searched_in)
    return redacted(renamed(report, shown), hidden)
