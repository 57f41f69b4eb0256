"""The steps of a submission's life. Each writes the jobs that follow from it."""

import datetime
import json
import time
from typing import Any

from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import Session

from copytrail.server.accounts import end_tokens
from copytrail.server.database import in_parts
from copytrail.server.tables import (
    Decision,
    Delivery,
    Job,
    JobKind,
    Submission,
    Webhook,
    new_id,
    storable,
)

MOST_UPLOAD_BYTES = 100_000_000
LOST = ("PROCESSING_ERROR", "its file is lost")
# OJS learns a submission's id only when its upload returns, and ignores a webhook before that.
_HOLD_SECONDS = 3
_SCORES = ("SIMILARITY_COMPLETE", "SIMILARITY_UPDATED")


def stamp(seconds: float) -> str:
    return datetime.datetime.fromtimestamp(seconds, datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def enqueue(session: Session, kind: JobKind, *subjects: str) -> None:
    """One that has started may have missed the change, so only a waiting one will do."""
    for part in in_parts(set(subjects)):
        waiting = select(Job.subject).where(
            Job.subject.in_(part), Job.kind == kind, Job.starts == 0
        )
        known = set(session.scalars(waiting))
        if new := [{"kind": kind, "subject": name} for name in part if name not in known]:
            session.execute(insert(Job), new)


def request_check(session: Session, *asked: Submission) -> None:
    """One that is still being read is checked after that."""
    for submission in asked:
        submission.check_status = "PROCESSING"
    enqueue(session, "index", *(each.id for each in asked if each.status == "COMPLETE"))


def check_again(session: Session, collection_id: str) -> None:
    asked = select(Submission).where(
        Submission.collection_id == collection_id,
        Submission.status == "COMPLETE",
        Submission.check_status != "CREATED",
    )
    request_check(session, *session.scalars(asked))


def check_afresh(session: Session, collection_id: str) -> None:
    """It also looks for the class's prompt again."""
    check_again(session, collection_id)
    enqueue(session, "prompt", collection_id)


def fail(session: Session, submission: Submission, code: str, cause: str) -> None:
    """If the file was read, it is the check that has failed, and it can be tried again."""
    submission.error_code, submission.error = code, storable(cause)
    if submission.status != "COMPLETE":
        submission.status = "ERROR"
    if submission.check_status != "CREATED":
        submission.check_status = "ERROR"
    announce(session, submission, "SUBMISSION_COMPLETE", described(submission))


def remove(session: Session, submission: Submission) -> None:
    """Nobody sees it from now on. Its job erases it."""
    submission.status = submission.check_status = "DELETED"
    submission.owner_name = submission.title = submission.file_name = ""
    submission.given, submission.review, submission.cautions, submission.error = {}, {}, [], None
    session.execute(delete(Decision).where(Decision.subject == submission.id))
    session.execute(delete(Delivery).where(Delivery.submission_id == submission.id))
    end_tokens(session, submission.id, "viewer")
    enqueue(session, "erase", submission.id)


def described(submission: Submission) -> dict[str, Any]:
    """As the plugins read it. They look for errors only here."""
    has_failed = submission.check_status == "ERROR"
    about = {
        "id": submission.id,
        "owner": submission.given.get("owner", ""),
        "title": submission.title,
        "status": "ERROR" if has_failed else submission.status,
        "created_time": stamp(submission.created),
        "error_code": submission.error_code,
        "message": submission.error,
        "metadata": {"custom": submission.given.get("custom")},
    }
    return {name: value for name, value in about.items() if value is not None}


def described_check(submission: Submission) -> dict[str, Any]:
    about: dict[str, Any] = {"submission_id": submission.id, "status": submission.check_status}
    if submission.check_status == "COMPLETE":
        about["overall_match_percentage"] = percentage(submission)
        about["time_generated"] = stamp(submission.checked or 0)
    return about | {"metadata": {"custom": submission.given.get("custom")}}


def percentage(submission: Submission) -> int:
    """A little is never 0, and nearly all never 100."""
    share = submission.similarity if submission.reviewed is None else submission.reviewed
    return 0 if not share else 100 if share == 1 else min(99, max(1, round(100 * share)))


def announce(session: Session, submission: Submission, event: str, body: dict[str, Any]) -> None:
    if not submission.tenant:
        return
    if (key := ("webhooks", submission.tenant)) not in session.info:  # once for a transaction
        theirs = select(Webhook).where(Webhook.tenant == submission.tenant)
        session.info[key] = session.scalars(theirs).all()
    hooks = session.info[key]
    if hooks and event in _SCORES:
        # A call that is still being tried must not bring an older score after this one.
        older = Delivery.submission_id == submission.id, Delivery.event.in_(_SCORES)
        session.execute(update(Delivery).where(*older).values(body=json.dumps(body)))
    for hook in hooks:
        if event in hook.event_types:
            own = new_id()
            about = {"submission_id": submission.id, "event": event, "body": json.dumps(body)}
            session.add(Delivery(id=own, webhook_id=hook.id, **about))
            session.add(Job(kind="deliver", subject=own, not_before=time.time() + _HOLD_SECONDS))
