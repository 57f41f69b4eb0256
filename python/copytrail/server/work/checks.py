"""From a text to its report."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from copytrail import Archive, Document, ReadError, Report
from copytrail.api.collections import check_in
from copytrail.courses.classes import Class
from copytrail.engine.options import Options
from copytrail.model.score import author_row
from copytrail.server import access, reviews, submissions
from copytrail.server.tables import Citation, Collection, Job, Submission, storable
from copytrail.server.work.classes import class_of
from copytrail.server.work.context import JobContext
from copytrail.server.work.fair_pool import Task
from copytrail.views.look_at import to_look_at
from copytrail.views.names import file_name, title_of
from copytrail.views.redaction import redacted


@dataclass(frozen=True)
class Checked:
    report: Report | None = None
    owned: frozenset[str] = frozenset()
    """The submissions that its owner had when it was prepared."""
    error: tuple[str, str] = submissions.LOST
    """The code and the cause, if it has no report."""


def prepare(context: JobContext, session: Session, jobs: Sequence[Job]) -> list[Task[Checked]]:
    known = access.submissions_among(session, (job.subject for job in jobs))
    by_owner = defaultdict(list)
    theirs = Submission.owner.in_({submission.owner for submission in known.values()} - {""})
    columns = Submission.owner, Submission.id, Collection
    for owner, name, place in session.execute(select(*columns).join(Collection).where(theirs)):
        by_owner[owner].append((name, place))
    archives = list(filter(None, [context.archive, *context.references]))

    classes = cache(partial(class_of, context, session))

    @cache
    def templates(collection_id: str) -> list[Document]:
        return list(map(Document, context.files.texts(collection_id, "template")))

    def task(submission: Submission) -> Callable[[], Checked]:
        if submission.status != "COMPLETE":
            return Checked
        owned = dict(by_owner[submission.owner])
        collection, asked = owned[submission.id], submission.options
        options: Options = {
            "templates": templates(collection.id),
            "exclude_sources": list(_no_sources(submission, owned)),
            "exclude_quotes": asked.get("exclude_quotes") or collection.excludes_quotes,
            "keep_references": asked.get("keep_references", False),
            "min_words": asked.get("min_words", 0),
            "meaning": context.config.meaning,
        }
        in_class = classes(collection.id)
        return partial(
            _check, context, submission.id, in_class, archives, options, frozenset(owned)
        )

    return [(known[job.subject].collection_id, task(known[job.subject])) for job in jobs]


def _no_sources(submission: Submission, owned: Mapping[str, Collection]) -> Iterator[str]:
    own, scope = owned[submission.id], submission.own_scope
    for name, place in owned.items():
        is_in_context = scope == "GROUP_CONTEXT" and own.context and place.context == own.context
        if name != submission.id and (scope == "ALL" or is_in_context or place.id == own.id):
            yield name


def _check(
    context: JobContext,
    submission_id: str,
    in_class: Class,
    archives: Sequence[Archive],
    options: Options,
    owned: frozenset[str],
) -> Checked:
    try:
        document = context.texts.load(submission_id)
    except FileNotFoundError:
        return Checked()
    context.texts.release(submission_id)
    try:
        report = check_in(in_class, document, archives, **options)
    except ReadError as error:
        return Checked(error=("TOO_LITTLE_TEXT", error.cause))
    references = (each.path.name for each in context.references if each.path)
    return Checked(replace(report, searched_in=("this server's submissions", *references)), owned)


def record(context: JobContext, done: Sequence[tuple[Job, Checked]]) -> None:
    jobs = [job for job, _ in done]
    subjects = [job.subject for job in jobs]
    reports, cited = _save(context, {job.subject: own.report for job, own in done if own.report})
    with context.finishing(jobs) as session:
        known = access.submissions_among(session, set().union(*cited.values(), subjects))
        # Other settings may have been asked for meanwhile.
        others = select(Job.kind, Job.subject).where(
            Job.subject.in_(subjects), Job.id.not_in([job.id for job in jobs])
        )
        waiting = {(kind, name) for kind, name in session.execute(others)}
        again = set(_having_missed(session, cited, known))
        for job, checked in done:
            name, submission = job.subject, known[job.subject]
            if submission.status != "COMPLETE":
                continue
            if name not in reports:
                submissions.fail(session, submission, *checked.error)
            elif any(known[n].owner in (submission.owner, "") for n in cited[name] - checked.owned):
                again.add(name)  # it may have met its resubmission. An erased one has no owner
            else:
                _keep_figures(submission, reports[name])
                if ("index", name) not in waiting:
                    submission.given = submission.given | {"is_source": submission.is_stored}
                if name not in again and not waiting & {("index", name), ("check", name)}:
                    _complete(session, submission)
        for name in again:
            known[name].check_status = "PROCESSING"
        submissions.enqueue(session, "check", *again)


def _save(
    context: JobContext, reports: Mapping[str, Report]
) -> tuple[dict[str, Report], dict[str, set[str]]]:
    """Gives the reports as they are saved, and the submissions among the sources of each.

    The citations come first, so that no crash can leave words where erasure would miss them.
    """
    sources = {name: {source.id for source in own.sources} for name, own in reports.items()}
    with context.saving:
        with context.database.reading() as session:
            known = access.statuses_among(session, set().union(*sources.values(), reports))
        gone = {name for name, status in known.items() if status == "DELETED"}
        cited = {name: sources[name] & known.keys() for name in reports.keys() - gone}
        if pairs := {(source, name) for name, own in cited.items() for source in own - gone}:
            with context.database.writing() as session:
                new = pairs - _citations(session, Citation.report_id.in_(cited))
                session.add_all(Citation(source_id=source, report_id=name) for source, name in new)
        saved = {}
        for name in cited:
            hidden = dict.fromkeys(sources[name] & gone, access.DELETED)
            saved[name] = redacted(reports[name], hidden) if hidden else reports[name]
        context.files.save_all("report", saved)
    return saved, cited


def _citations(session: Session, which: ColumnElement[bool]) -> set[tuple[str, str]]:
    listed = select(Citation.source_id, Citation.report_id).where(which)
    return {(source, report) for source, report in session.execute(listed)}


def _having_missed(
    session: Session, cited: Mapping[str, set[str]], known: Mapping[str, Submission]
) -> Iterator[str]:
    """The classmates that were checked while one of these was still on its way into the archive.

    Each looks for them once, or three one-sided matches could go round for ever.
    """
    stored = (known[name] for name in cited if cited[name] and known[name].is_stored)
    new = [submission for submission in stored if not submission.given.get("is_source")]
    has_seen = _citations(session, Citation.source_id.in_([own.id for own in new]))
    for submission in new:
        for other in (known[name] for name in cited[submission.id]):
            is_since = (
                other.check_status == "COMPLETE" and (other.checked or 0) >= submission.created
            )
            is_beside = other.collection_id == submission.collection_id
            may_have_missed = is_since or other.check_status == "PROCESSING"
            if is_beside and may_have_missed and (submission.id, other.id) not in has_seen:
                yield other.id


def _keep_figures(submission: Submission, report: Report) -> None:
    submission.checked, submission.error, submission.error_code = time.time(), None, None
    submission.words, submission.similarity = report.words, report.similarity
    submission.quoted, submission.identical = report.quoted, report.identical
    reviews.carry_over(submission, report)
    submission.top_source = _top_source(report)
    submission.cautions = list(map(storable, to_look_at(author_row("", [report], ()), prompt=True)))


def _complete(session: Session, submission: Submission) -> None:
    submission.check_status = "COMPLETE"
    event = "SIMILARITY_UPDATED" if submission.given.get("is_announced") else "SIMILARITY_COMPLETE"
    submission.given = submission.given | {"is_announced": True}
    submissions.announce(session, submission, event, submissions.described_check(submission))


def _top_source(report: Report) -> str | None:
    """A submission's id, or what a reference is called."""
    if not report.similarity:
        return None
    top = report.sources[0]
    return storable(title_of(top.meta) or file_name(top.id))
