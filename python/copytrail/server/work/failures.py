"""A job that fails is tried again. One that a submission waits for is in the end given up."""

import time
from collections.abc import Sequence

from sqlalchemy import update

from copytrail.server import submissions
from copytrail.server.tables import Job, Submission
from copytrail.server.work import unpacking
from copytrail.server.work.context import JobContext

USUAL_STARTS, _MOST_STARTS = 3, 10
_LONGEST_PAUSE = 600
_MAY_FAIL = ("unpack", "read", "index", "check")


def may_have_crashed(job: Job) -> bool:
    """Of a job that has been started: it may be what cut it short before."""
    return job.starts > USUAL_STARTS


def is_hopeless(job: Job) -> bool:
    return job.starts > _MOST_STARTS and job.kind in _MAY_FAIL


def after_failure(context: JobContext, jobs: Sequence[Job], error: Exception) -> None:
    first = jobs[0]
    if first.starts == _MOST_STARTS and first.kind in _MAY_FAIL:
        cause = f"the server could not process it ({type(error).__name__}); see its log"
        give_up(context, first, cause)
        return
    later = time.time() + min(_LONGEST_PAUSE, 2 ** min(first.starts - 1, 20))
    with context.database.writing() as session:
        failed = update(Job).where(Job.id.in_([job.id for job in jobs]))
        session.execute(failed.values(not_before=later))


def give_up(context: JobContext, job: Job, cause: str) -> None:
    if job.kind == "unpack":
        unpacking.give_up(context, job, cause)
        return
    with context.finishing([job]) as session:
        if (submission := session.get_one(Submission, job.subject)).status != "DELETED":
            submissions.fail(session, submission, "PROCESSING_ERROR", cause)
