"""In an archive of many classes, a check alone can't tell that one class shares a prompt."""

from collections import defaultdict
from contextlib import suppress
from itertools import chain, islice

from sqlalchemy import func, select
from sqlalchemy.orm import Session

import copytrail
from copytrail import Document, InputError
from copytrail.engine.rules.prompts import FEWEST_HOLDERS
from copytrail.engine.scanning.templates import side_files
from copytrail.server import access, submissions
from copytrail.server.tables import Collection, Job, Submission
from copytrail.server.work.workshop import Workshop

_MOST, _MOST_FILES = 30, 4
_LONGEST = 200_000


def _count_authors(session: Session, collection_id: str) -> int:
    own = Submission.collection_id == collection_id, Submission.status == "COMPLETE"
    return session.scalar(select(func.count(Submission.owner.distinct())).where(*own)) or 0


def look_if_due(session: Session, collection: Collection) -> None:
    """Each time that the number of authors has doubled, until there are enough to be sure."""
    if collection.prompt_sample < _MOST:
        count = _count_authors(session, collection.id)
        if count >= max(FEWEST_HOLDERS, 2 * collection.prompt_sample):
            collection.prompt_sample = count
            submissions.enqueue(session, "prompt", collection.id)


def _first_authors(session: Session, collection_id: str) -> dict[str, list[str]]:
    """Each with the ids of their last few submissions."""
    every = select(Submission.id, Submission.owner).where(
        Submission.collection_id == collection_id, Submission.status == "COMPLETE"
    )
    by_owner = defaultdict(list)
    for name, owner in session.execute(every.order_by(Submission.created).limit(10 * _MOST)):
        by_owner[owner].append(name)
    return {owner: ids[-_MOST_FILES:] for owner, ids in islice(by_owner.items(), _MOST)}


def _hand_in(shop: Workshop, owner: str, ids: list[str]) -> list[Document]:
    """The longest text and what came with it. Its other versions would count as classmates."""
    own = []
    for name in ids:
        with suppress(FileNotFoundError):  # it has just been erased
            if len(text := shop.texts.load(name).visible_text) <= _LONGEST:
                own.append(Document(text, name, {"author": owner}))
    return [max(own, key=lambda each: len(each.text)), *side_files(own)] if own else []


def find_prompt(shop: Workshop, job: Job) -> None:
    with shop.database.reading() as session:
        count, authors = _count_authors(session, job.subject), _first_authors(session, job.subject)
    hand_ins = [own for owner, ids in authors.items() if (own := _hand_in(shop, owner, ids))]
    prompts = []
    if len(hand_ins) >= FEWEST_HOLDERS:
        with suppress(InputError):  # none has words that count
            found = copytrail.scan(chain(*hand_ins)).likely_templates
            prompts = [template.text for template in found if template.set_aside]
    is_new = prompts != shop.files.texts(job.subject, "prompts")
    with shop.saving, shop.finishing([job]) as session:
        collection = session.get_one(Collection, job.subject)
        collection.prompt_sample = count  # fewer than before, if some were deleted
        if "DELETED" in access.statuses_among(session, chain(*authors.values())).values():
            submissions.enqueue(session, "prompt", job.subject)
        elif not collection.is_deleted and (is_new or job.starts > 1):
            shop.files.save(job.subject, "prompts", prompts)
            submissions.check_again(session, job.subject)
        look_if_due(session, collection)  # more may have come meanwhile
