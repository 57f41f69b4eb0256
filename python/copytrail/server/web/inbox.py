"""The rows of a collection's table."""

from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from sqlalchemy import ColumnElement, Select, func, or_, select
from sqlalchemy.orm import Session

from copytrail.server import access
from copytrail.server.tables import Collection, Job, Submission

PAGE_ROWS = 100


@dataclass(frozen=True)
class Row:
    submission: Submission
    name: str
    file: str
    top_source: str
    is_replaced: bool
    """Its owner has since handed in another file of the same name and title."""


def _live(collection: Collection) -> ColumnElement[bool]:
    return (Submission.collection_id == collection.id) & (Submission.status != "DELETED")


def listed(collection: Collection, search: str = "", by_name: bool = False) -> Select[Submission]:
    """Those that failed come first, since they need action, and then the most unquoted."""
    rows = select(Submission).where(_live(collection))
    # With names hidden, a search or an order by them would give them away.
    names: list[Any] = [Submission.owner_name, Submission.title, Submission.file_name]
    names = [Submission.owner] if collection.hides_names else names
    if wanted := search.strip().removeprefix("Author "):
        rows = rows.where(or_(*(name.icontains(wanted, autoescape=True) for name in names)))
    unquoted = func.coalesce(Submission.similarity - Submission.quoted, -1)
    by_score = Submission.error.is_(None), unquoted.desc()
    return rows.order_by(*(names if by_name else by_score), Submission.id)


def rows_of(
    session: Session, collection: Collection, viewer: access.Viewer, query: Select[Submission]
) -> list[Row]:
    own = session.scalars(query).all()
    sources = access.submissions_among(session, filter(None, (s.top_source for s in own)))
    place_of = cache(partial(session.get_one, Collection))

    def source_name(name: str) -> str:
        if (source := sources.get(name)) is None:
            return name
        if source.status == "DELETED":
            return access.DELETED
        if source.collection_id not in viewer.collections:
            return access.ELSEWHERE
        return access.name_of(source, place_of(source.collection_id))

    latest = _latest_versions(session, collection)
    rows = []
    for submission in own:
        name = access.name_of(submission, collection)
        file = (
            "" if collection.hides_names or name == submission.file_name else submission.file_name
        )
        work = submission.owner, submission.title, submission.file_name
        is_replaced = submission.created < latest.get(work, 0)
        rows.append(
            Row(submission, name, file, source_name(submission.top_source or ""), is_replaced)
        )
    return rows


def _latest_versions(session: Session, collection: Collection) -> dict[tuple[str, ...], float]:
    """When each work that has several was last handed in."""
    work = Submission.owner, Submission.title, Submission.file_name
    read = select(func.max(Submission.created), *work).where(
        Submission.collection_id == collection.id, Submission.status == "COMPLETE"
    )
    found = session.execute(read.group_by(*work).having(func.count() > 1))
    return {tuple(names): created for created, *names in found}


def progress(session: Session, collection: Collection) -> dict[str, int]:
    states = select(Submission.status, Submission.check_status, func.count()).where(
        _live(collection)
    )
    counts = dict.fromkeys(("all", "checked", "failed", "waiting"), 0)
    for *both, count in session.execute(
        states.group_by(Submission.status, Submission.check_status)
    ):
        counts["all"] += count
        counts["failed"] += count if "ERROR" in both else 0
        counts["checked"] += count if both[1] == "COMPLETE" else 0
        counts["waiting"] += count if "PROCESSING" in both else 0
    own = select(func.count()).where(
        Job.kind.in_(("unpack", "prompt")), Job.subject.startswith(collection.id)
    )
    return counts | {"other_jobs": session.scalar(own) or 0}
