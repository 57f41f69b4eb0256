"""Everything that writes to the archive. These jobs run one batch at a time."""

from collections.abc import Sequence

from sqlalchemy import delete, or_, select, update

from copytrail.server import access, submissions
from copytrail.server.tables import Citation, Collection, Job, Submission
from copytrail.server.work import classes
from copytrail.server.work.context import JobContext
from copytrail.views.redaction import redacted


def index(context: JobContext, jobs: Sequence[Job]) -> None:
    """It comes before the check, so that two who hand in at once are compared."""
    with context.database.reading() as session:
        batch = access.submissions_among(session, (job.subject for job in jobs)).values()
    live = [submission for submission in batch if submission.status == "COMPLETE"]
    if new := [s.id for s in live if s.is_stored and not (s.checked and s.id in context.archive)]:
        context.archive.add(map(context.texts.load, new))
    if unwanted := [s.id for s in live if not s.is_stored and s.id in context.archive]:
        context.archive.remove(unwanted)
    with context.finishing(jobs) as session:
        for collection_id in {submission.collection_id for submission in live}:
            classes.look_if_due(session, session.get_one(Collection, collection_id))
        submissions.enqueue(session, "check", *(submission.id for submission in live))


def erase(context: JobContext, jobs: Sequence[Job]) -> None:
    """Their subjects are deleted submissions and collections."""
    ids = [job.subject for job in jobs]
    context.archive.remove([name for name in ids if name in context.archive])
    if context.archive.info().erasure_pending:
        raise OSError("the archive could not be rewritten")
    with context.saving:
        with context.database.reading() as session:
            citing = select(Citation.report_id).where(Citation.source_id.in_(ids))
            reports = set(session.scalars(citing)) - set(ids)
        for name in reports:
            if context.files.path(name, "report").exists():
                report = redacted(context.files.report(name), dict.fromkeys(ids, access.DELETED))
                context.files.save(name, "report", report)
        context.texts.release(*ids)
        for name in ids:
            context.files.erase(name)
    if not context.database.forget_deleted():
        raise OSError("the database's log could not be emptied")
    with context.finishing(jobs) as session:
        # Until now, its owner's next submission had to be kept from matching it.
        session.execute(update(Submission).where(Submission.id.in_(ids)).values(owner=""))
        session.execute(
            delete(Citation).where(or_(Citation.source_id.in_(ids), Citation.report_id.in_(ids)))
        )
        erased = access.submissions_among(session, ids).values()
        for collection_id in {each.collection_id for each in erased}:
            classes.note_deleted(session, session.get_one(Collection, collection_id))
