"""From a text to its report."""

import time
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import Session

import copytrail
from copytrail import Archive, Document, InputError, ReadError, Report
from copytrail.engine.options import Options
from copytrail.server import access, reviews, submissions
from copytrail.server.tables import Citation, Collection, Job, Submission, storable
from copytrail.server.work.workshop import Workshop
from copytrail.views.labels import cautions
from copytrail.views.names import file_name, title_of
from copytrail.views.redaction import redacted

FEWEST_FOR_PROMPT, MOST_FOR_PROMPT = 5, 30
_LONGEST_FOR_PROMPT = 200_000


def check(shop: Workshop, job: Job) -> None:
    with shop.database.reading() as session:
        known = session.get_one(Submission, job.subject)
        options = _options(shop, session, known)
    if known.status != "COMPLETE":
        shop.drop(job)
        return
    document = shop.files.document(known.id)
    against: list[Archive | Document] = [
        each for each in (shop.archive, *shop.references) if len(each)
    ]
    try:
        report = copytrail.check(document, against or [document], **options)
    except ReadError as error:
        with shop.finishing([job]) as session:
            if (submission := session.get_one(Submission, known.id)).status == "COMPLETE":
                submissions.fail(session, submission, "TOO_LITTLE_TEXT", error.cause)
        return
    places = (
        "this server's submissions",
        *(each.path.name for each in shop.references if each.path),
    )
    _save(shop, job, replace(report, searched_in=places))


def _options(shop: Workshop, session: Session, submission: Submission) -> Options:
    collection = session.get_one(Collection, submission.collection_id)
    own = select(Submission.id).where(
        Submission.owner == submission.owner, Submission.id != submission.id
    )
    if submission.own_scope == "GROUP_CONTEXT" and collection.context:
        own = own.join(Collection).where(Collection.context == collection.context)
    elif submission.own_scope != "ALL":
        own = own.where(Submission.collection_id == collection.id)
    texts = shop.files.texts(collection.id, "template") + shop.files.texts(collection.id, "prompts")
    return {
        "templates": list(map(Document, texts)),
        "exclude_sources": list(session.scalars(own)),
        "exclude_quotes": submission.options.get("exclude_quotes") or collection.excludes_quotes,
        "keep_references": submission.options.get("keep_references", False),
        "min_words": submission.options.get("min_words", 0),
        "meaning": shop.config.meaning,
    }


def _save(shop: Workshop, job: Job, report: Report) -> None:
    """The citations come first, so that no crash can leave words where erasure would miss them."""
    with shop.saving:
        with shop.database.reading() as session:
            if session.get_one(Submission, job.subject).status == "DELETED":
                shop.drop(job)
                return
            sources = access.submissions_among(session, (source.id for source in report.sources))
        gone = {name: access.DELETED for name, own in sources.items() if own.status == "DELETED"}
        if cited := sources.keys() - gone.keys():
            with shop.database.writing() as session:
                listed = select(Citation.source_id).where(Citation.report_id == job.subject)
                new = cited - set(session.scalars(listed))
                session.add_all(Citation(source_id=name, report_id=job.subject) for name in new)
        shop.files.save(job.subject, "report", report := redacted(report, gone))
    with shop.finishing([job]) as session:
        submission = session.get_one(Submission, job.subject)
        if submission.status != "DELETED":
            _record(session, submission, report, job)
            _check_the_other_way(session, submission, cited)


def _check_the_other_way(session: Session, submission: Submission, sources: set[str]) -> None:
    """One that was checked while this was still on its way into the archive has missed it."""
    if submission.is_stored and sources:
        citing = session.scalars(
            select(Citation.report_id).where(Citation.source_id == submission.id)
        )
        for other in access.submissions_among(session, sources - set(citing)).values():
            is_since = (
                other.check_status == "COMPLETE" and (other.checked or 0) >= submission.created
            )
            if other.collection_id == submission.collection_id and (
                is_since or other.check_status == "PROCESSING"
            ):
                other.check_status = "PROCESSING"
                submissions.enqueue(session, "check", other.id)


def _record(session: Session, submission: Submission, report: Report, job: Job) -> None:
    submission.checked, submission.error, submission.error_code = time.time(), None, None
    submission.words, submission.similarity = report.words, report.similarity
    submission.quoted, submission.identical = report.quoted, report.identical
    submission.reviewed = reviews.reviewed_share(submission, report)
    submission.top_source = _top_source(report)
    submission.cautions = [storable(line) for _, line in cautions(report, examples=False)]
    # Other settings may have been asked for meanwhile.
    later = select(Job.id).where(Job.subject == submission.id, Job.id != job.id)
    if session.scalar(later.where(Job.kind.in_(("index", "check")))) is None:
        submission.check_status = "COMPLETE"
        about = submissions.described_check(submission)
        is_first = not submission.given.get("is_announced")
        submission.given = submission.given | {"is_announced": True}
        submissions.announce(
            session, submission, "SIMILARITY_COMPLETE" if is_first else "SIMILARITY_UPDATED", about
        )


def _top_source(report: Report) -> str | None:
    """A submission's id, or what a reference is called."""
    if not report.similarity:
        return None
    top = report.sources[0]
    return storable(title_of(top.meta) or file_name(top.id))


def find_prompt(shop: Workshop, job: Job) -> None:
    """In an archive of many classes, a check alone can't tell that one class shares a prompt."""
    with shop.database.reading() as session:
        first = select(Submission.id, Submission.owner).where(
            Submission.collection_id == job.subject, Submission.status == "COMPLETE"
        )
        rows = session.execute(first.order_by(Submission.created).limit(10 * MOST_FOR_PROMPT))
        ids = list({owner: name for name, owner in rows}.values())[:MOST_FOR_PROMPT]
    texts = (shop.files.document(name).visible_text for name in ids)
    sample = [
        Document(text, f"{n}") for n, text in enumerate(texts) if len(text) <= _LONGEST_FOR_PROMPT
    ]
    prompts = []
    if len(sample) >= FEWEST_FOR_PROMPT:
        with suppress(InputError):  # none has words that count
            prompts = [t.text for t in copytrail.scan(sample).likely_templates if t.set_aside]
    is_new = prompts != shop.files.texts(job.subject, "prompts")
    with shop.saving, shop.finishing([job]) as session:
        if any(
            each.status == "DELETED" for each in access.submissions_among(session, ids).values()
        ):
            submissions.enqueue(session, "prompt", job.subject)
        elif not session.get_one(Collection, job.subject).is_deleted and (is_new or job.starts > 1):
            shop.files.save(job.subject, "prompts", prompts)
            submissions.check_again(session, job.subject)
