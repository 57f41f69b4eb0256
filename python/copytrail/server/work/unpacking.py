"""From a drop of files to submissions."""

import re
import shutil
import uuid
from collections.abc import Iterable

from sqlalchemy import select
from sqlalchemy.orm import Session

from copytrail import Document, Failure
from copytrail.api.hand_ins import HandIn, hand_ins
from copytrail.courses import names as course_names
from copytrail.model.document import digest_of
from copytrail.server import submissions
from copytrail.server.tables import Collection, Job, Submission, storable
from copytrail.server.work.context import JobContext
from copytrail.views.names import file_name


def unpack(context: JobContext, job: Job) -> None:
    """Its subject is a folder of dropped files, whose name starts with the collection's id."""
    folder = context.files.incoming / job.subject
    _take_all(context, job, hand_ins(folder) if folder.exists() else ())


def give_up(context: JobContext, job: Job, cause: str) -> None:
    name = str(
        context.files.incoming / job.subject / f"Files dropped at {submissions.stamp(job.created)}"
    )
    _take_all(
        context, job, [HandIn(name, None, None, Failure(name, f"some may be missing: {cause}"))]
    )


def _take_all(context: JobContext, job: Job, found: Iterable[HandIn]) -> None:
    for hand_in in found:
        _take(context, job, hand_in)
    shutil.rmtree(context.files.incoming / job.subject, ignore_errors=True)
    context.drop(job)


def _take(context: JobContext, job: Job, hand_in: HandIn) -> None:
    collection_id, folder = job.subject[:36], context.files.incoming / job.subject
    path = storable(hand_in.id.removeprefix(f"{folder.resolve()}/"))
    # With the student's own folders, which may be all that tells two of their files apart.
    exported = course_names.submission(path)
    content, name = hand_in.content, (exported and exported.file) or file_name(f"/{path}")
    if isinstance(content, Document):
        content, name = content.text.encode(), f"{name.removesuffix('.txt')}.txt"
    # Without a student, two files are two people's, whatever they are called.
    data = content if isinstance(content, bytes) else b""
    mark = f"{hand_in.identity}/{name}" if hand_in.identity else path
    own = str(uuid.uuid5(uuid.UUID(collection_id), f"{mark} {digest_of(data)}"))
    with context.saving, context.database.writing() as session:
        collection = session.get_one(Collection, collection_id)
        # The same file again is nothing new, unless an earlier drop's has been deleted.
        while (
            (known := session.get(Submission, own))
            and known.status == "DELETED"
            and known.created != job.created
        ):
            own = str(uuid.uuid5(uuid.UUID(own), ""))
        if known and _is_replaced(session, known):
            known.created = job.created  # the student has gone back to it
        if known or collection.is_deleted:
            return
        submission = Submission(
            id=own,
            collection_id=collection_id,
            owner=context.owner_of(collection_id, hand_in.identity or own),
            created=job.created,
            owner_name=storable(hand_in.student or ""),
            file_name=name if hand_in.student else path,
            status="PROCESSING",
            check_status="PROCESSING",
            is_stored=collection.stores,
        )
        session.add(submission)
        session.flush()
        if isinstance(content, Failure):
            # A library's words can name the student, and a browser has no options to give.
            cause = re.sub(r" \(.*\)|; name it\b.*", "", content.error)
            submissions.fail(session, submission, "UNSUPPORTED_FILETYPE", cause)
        else:
            context.files.write(own, "original", data)
            submissions.enqueue(session, "read", own)


def _is_replaced(session: Session, submission: Submission) -> bool:
    later = select(Submission.id).where(
        Submission.owner == submission.owner,
        Submission.file_name == submission.file_name,
        Submission.created > submission.created,
    )
    return session.scalar(later) is not None
