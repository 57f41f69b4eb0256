"""In an archive of many classes, a check alone can't tell that one class shares a prompt."""

from contextlib import suppress

from sqlalchemy import func, select
from sqlalchemy.orm import Session

import copytrail
from copytrail import Document, InputError
from copytrail.engine.rules.prompts import FEWEST_HOLDERS
from copytrail.server import access, submissions
from copytrail.server.tables import Collection, Job, Submission
from copytrail.server.work.workshop import Workshop

_MOST = 30
_LONGEST = 200_000


def look_if_due(session: Session, collection: Collection) -> None:
    """Each time that the number of authors has doubled, until there are enough to be sure."""
    if collection.prompt_sample < _MOST:
        own = Submission.collection_id == collection.id, Submission.status == "COMPLETE"
        count = session.scalar(select(func.count(Submission.owner.distinct())).where(*own)) or 0
        if count >= max(FEWEST_HOLDERS, 2 * collection.prompt_sample):
            collection.prompt_sample = count
            submissions.enqueue(session, "prompt", collection.id)


def find_prompt(shop: Workshop, job: Job) -> None:
    with shop.database.reading() as session:
        first = select(Submission.id, Submission.owner).where(
            Submission.collection_id == job.subject, Submission.status == "COMPLETE"
        )
        rows = session.execute(first.order_by(Submission.created).limit(10 * _MOST))
        ids = list({owner: name for name, owner in rows}.values())[:_MOST]
    texts = (shop.texts.load(name).visible_text for name in ids)
    sample = [Document(text, f"{n}") for n, text in enumerate(texts) if len(text) <= _LONGEST]
    prompts = []
    if len(sample) >= FEWEST_HOLDERS:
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
