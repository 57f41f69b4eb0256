"""From uploaded files to texts."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from sqlalchemy.orm import Session

from copytrail import Document, ReadError, read_bytes
from copytrail.reading.formats import PASSWORD, UnreadableError
from copytrail.reading.formats.extensions import READABLE, extension
from copytrail.reading.kinds import kind_of
from copytrail.server import access, submissions
from copytrail.server.tables import Job, Submission
from copytrail.server.work.context import JobContext
from copytrail.server.work.fair_pool import Task

# No passage can be recognised in fewer.
_FEWEST_CHARACTERS = 20


class Unread(NamedTuple):
    code: str
    cause: str


Read = Document | Unread


def prepare(context: JobContext, session: Session, jobs: Sequence[Job]) -> list[Task[Read]]:
    known = access.submissions_among(session, (job.subject for job in jobs))
    asked = (known[job.subject] for job in jobs)
    return [(each.collection_id, partial(_read, context, each)) for each in asked]


def _read(context: JobContext, submission: Submission) -> Read:
    try:
        data = context.files.path(submission.id, "original").read_bytes()
    except FileNotFoundError:
        return Unread(*submissions.LOST)
    try:
        return _document(submission, data)
    except ReadError as error:
        return Unread(_error_code(submission.file_name, data, error), error.cause)


def record(context: JobContext, done: Sequence[tuple[Job, Read]]) -> None:
    outcomes = {job.subject: outcome for job, outcome in done}
    with context.saving:
        with context.database.reading() as session:
            statuses = access.statuses_among(session, outcomes)
        wanted = {name: read for name, read in outcomes.items() if statuses[name] == "PROCESSING"}
        context.texts.save(
            {name: read for name, read in wanted.items() if isinstance(read, Document)}
        )
    with context.finishing([job for job, _ in done]) as session:
        known = access.submissions_among(session, outcomes).values()
        live = [submission for submission in known if submission.status == "PROCESSING"]
        for submission in live:
            if isinstance(outcome := outcomes[submission.id], Unread):
                submissions.fail(session, submission, *outcome)
            else:
                submission.status = "COMPLETE"
                about = submissions.described(submission)
                submissions.announce(session, submission, "SUBMISSION_COMPLETE", about)
        submissions.request_check(session, *(s for s in live if s.check_status == "PROCESSING"))


class _TooLittleError(ReadError):
    pass


def _document(submission: Submission, data: bytes) -> Document:
    """The archive gets no name: it knows the author only by a hash."""
    read = read_bytes(data, f"file.{extension(submission.file_name)}".rstrip("."))
    if len(read.visible_text.strip()) < _FEWEST_CHARACTERS:
        raise _TooLittleError(submission.id, "has too little text to be checked")
    meta = {"author": submission.owner, "date": submissions.stamp(submission.created)[:10]}
    return replace(read, id=submission.id, meta=meta)


def _error_code(name: str, data: bytes, error: ReadError) -> str:
    if isinstance(error, _TooLittleError) or not data.strip():
        return "TOO_LITTLE_TEXT"
    if error.cause == PASSWORD:
        return "FILE_LOCKED"
    if extension(name) not in READABLE or extension(name) == "zip":
        return "UNSUPPORTED_FILETYPE"
    try:
        kind_of(name, data)
    except UnreadableError:
        return "CORRUPT_FILE"
    return "CORRUPT_FILE" if "damaged" in error.cause else "CANNOT_EXTRACT_TEXT"
