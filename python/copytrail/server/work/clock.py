"""What happens because time has passed."""

import time
from collections.abc import Sequence

from sqlalchemy import delete, or_, select
from sqlalchemy.orm import Session

from copytrail.server import submissions
from copytrail.server.site import Site
from copytrail.server.tables import Collection, Delivery, Submission, Token

_DAY = 86_400
_DELIVERIES_KEPT = 30 * _DAY
_AT_ONCE = 500


def keep_time(site: Site) -> None:
    now = time.time()
    with site.database.writing() as session:
        due = select(Collection).where(Collection.due <= now, ~Collection.is_due_done)
        for collection in session.scalars(due).all():
            collection.is_due_done = True
            submissions.check_afresh(session, collection.id)
        for submission in _expired(session, now, site.config.retention_days):
            submissions.remove(session, submission)
        forgotten = select(Submission).where(
            Submission.status == "CREATED", Submission.created < now - _DAY
        )
        for submission in session.scalars(forgotten.limit(_AT_ONCE)).all():
            submissions.fail(session, submission, "PROCESSING_ERROR", "its file never arrived")
        session.execute(delete(Token).where(Token.expires < now))
        session.execute(delete(Delivery).where(Delivery.created < now - _DELIVERIES_KEPT))


def _expired(session: Session, now: float, longest: int | None) -> Sequence[Submission]:
    limits = [(now - Submission.created) / _DAY > Collection.retention_days]
    limits += [Submission.created < now - longest * _DAY] if longest else []
    live = select(Submission).join(Collection).where(Submission.status != "DELETED")
    return session.scalars(live.where(or_(*limits)).limit(_AT_ONCE)).all()
