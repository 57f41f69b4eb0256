"""A collection as the engine's class. Its prompt is kept, so that no check has to look for it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from copytrail import Document
from copytrail.api.collections import prompts_of
from copytrail.courses.classes import Class, Member
from copytrail.engine.holders import MANY
from copytrail.engine.prompts import FEWEST_AUTHORS, MOST_AUTHORS
from copytrail.engine.settings import template_spans
from copytrail.server import access, submissions
from copytrail.server.tables import Collection, Job, Submission
from copytrail.server.work.context import JobContext

_MOST_FILES = 4
_SUBMISSION_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def class_of(context: JobContext, session: Session, collection_id: str) -> Class:
    ids = session.scalars(select(Submission.id).where(Submission.collection_id == collection_id))
    return Class(
        dict.fromkeys(ids, Member()),
        tuple(context.files.texts(collection_id, "prompts")),
        is_handed_in=_SUBMISSION_ID.fullmatch,
    )


def _count_authors(session: Session, collection_id: str) -> int:
    own = Submission.collection_id == collection_id, Submission.status == "COMPLETE"
    return session.scalar(select(func.count(Submission.owner.distinct())).where(*own)) or 0


def look_if_due(session: Session, collection: Collection) -> None:
    """Whenever the authors have changed, until there are enough to be sure."""
    if collection.prompt_sample < MOST_AUTHORS and (
        _count_authors(session, collection.id) >= FEWEST_AUTHORS
    ):
        submissions.enqueue(session, "prompt", collection.id)


def note_deleted(session: Session, collection: Collection) -> None:
    """A prompt's words go with the last who had them."""
    if collection.prompt_sample:
        submissions.enqueue(session, "prompt", collection.id)


def find_prompt(context: JobContext, job: Job) -> None:
    with context.database.reading() as session:
        in_class, authors = (
            class_of(context, session, job.subject),
            _first_authors(session, job.subject),
        )
        in_class = replace(in_class, members={**in_class.members, **_in_new_collections(session)})
    sample = list(_texts(context, chain(*authors)))
    if len(authors) >= FEWEST_AUTHORS:
        prompts = prompts_of(in_class, sample, [context.archive, *context.references])
    else:  # too few to show one, so they keep what they have
        prompts = [p for p in in_class.prompts if any(template_spans(d.text, [p]) for d in sample)]
    with context.saving, context.finishing([job]) as session:
        collection = session.get_one(Collection, job.subject)
        collection.prompt_sample = len(authors)
        if "DELETED" in access.statuses_among(session, chain(*authors)).values():
            submissions.enqueue(session, "prompt", job.subject)
        elif not collection.is_deleted and (tuple(prompts) != in_class.prompts or job.starts > 1):
            context.files.save(job.subject, "prompts", prompts)
            submissions.check_again(session, job.subject)


def _in_new_collections(session: Session) -> dict[str, Member]:
    """The first to hand in to a parallel class have its prompt too, and are not its origin."""
    authors = func.count(Submission.owner.distinct())
    new = select(Submission.collection_id).group_by(Submission.collection_id).having(authors < MANY)
    ids = session.scalars(select(Submission.id).where(Submission.collection_id.in_(new)))
    return dict.fromkeys(ids, Member())


def _first_authors(session: Session, collection_id: str) -> list[list[str]]:
    """For each, the ids of their last few submissions."""
    every = select(Submission.id, Submission.owner).where(
        Submission.collection_id == collection_id, Submission.status == "COMPLETE"
    )
    by_owner = defaultdict(list)
    for name, owner in session.execute(every.order_by(Submission.created).limit(10 * MOST_AUTHORS)):
        by_owner[owner].append(name)
    return [ids[-_MOST_FILES:] for ids in islice(by_owner.values(), MOST_AUTHORS)]


def _texts(context: JobContext, ids: Iterable[str]) -> Iterator[Document]:
    for name in ids:
        with suppress(FileNotFoundError):  # it has just been erased
            yield context.texts.load(name)
