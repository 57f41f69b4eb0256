"""In an archive of many classes, a check alone can't tell that one class shares a prompt."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice

from sqlalchemy import func, select
from sqlalchemy.orm import Session

import copytrail
from copytrail import Document, InputError
from copytrail.engine.rules.prompts import FEWEST_HOLDERS
from copytrail.engine.settings import Settings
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


def note_deleted(shop: Workshop, session: Session, collection: Collection, count: int) -> None:
    """A prompt's words go with the last who had them. Those who take the place of a wrong drop
    get a look of their own."""
    collection.prompt_sample = max(0, collection.prompt_sample - count)
    if shop.files.texts(collection.id, "prompts"):
        submissions.enqueue(session, "prompt", collection.id)
    look_if_due(session, collection)


def _first_authors(session: Session, collection_id: str) -> dict[str, list[str]]:
    """Each with the ids of their last few submissions."""
    every = select(Submission.id, Submission.owner).where(
        Submission.collection_id == collection_id, Submission.status == "COMPLETE"
    )
    by_owner = defaultdict(list)
    for name, owner in session.execute(every.order_by(Submission.created).limit(10 * _MOST)):
        by_owner[owner].append(name)
    return {owner: ids[-_MOST_FILES:] for owner, ids in islice(by_owner.items(), _MOST)}


def _sample(shop: Workshop, authors: Mapping[str, list[str]]) -> Iterator[Document]:
    for owner, ids in authors.items():
        for name in ids:
            with suppress(FileNotFoundError):  # it has just been erased
                if len(text := shop.texts.load(name).visible_text) <= _LONGEST:
                    yield Document(text, name, {"author": owner})


def _prompts_in(sample: list[Document], known: list[str]) -> list[str]:
    """Too few can't show one, and keep those of the `known` that they have."""
    if len({document.meta["author"] for document in sample}) < FEWEST_HOLDERS:
        return [text for text in known if _is_held(text, sample)]
    try:
        return [each.text for each in copytrail.scan(sample).likely_templates if each.set_aside]
    except InputError:  # none has words that count
        return []


def _is_held(prompt: str, sample: list[Document]) -> bool:
    settings = Settings({"templates": Document(prompt)})
    return any(settings.template_spans(document.text) for document in sample)


def find_prompt(shop: Workshop, job: Job) -> None:
    with shop.database.reading() as session:
        count, authors = _count_authors(session, job.subject), _first_authors(session, job.subject)
    known = shop.files.texts(job.subject, "prompts")
    prompts = _prompts_in(list(_sample(shop, authors)), known)
    with shop.saving, shop.finishing([job]) as session:
        collection = session.get_one(Collection, job.subject)
        collection.prompt_sample = count  # fewer than before, if some were deleted
        if "DELETED" in access.statuses_among(session, chain(*authors.values())).values():
            submissions.enqueue(session, "prompt", job.subject)
        elif not collection.is_deleted and (prompts != known or job.starts > 1):
            shop.files.save(job.subject, "prompts", prompts)
            submissions.check_again(session, job.subject)
        look_if_due(session, collection)  # more may have come meanwhile
