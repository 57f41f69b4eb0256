"""From uploaded files to texts."""

import re
import shutil
import uuid
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from sqlalchemy.orm import Session

from copytrail import Document, Failure, ReadError, read_bytes
from copytrail.api.hand_ins import HandIn, hand_ins
from copytrail.model.document import digest_of
from copytrail.reading.formats import PASSWORD, UnreadableError
from copytrail.reading.formats.extensions import READABLE, extension
from copytrail.reading.kinds import kind_of
from copytrail.server import access, submissions
from copytrail.server.tables import Collection, Job, Submission, storable
from copytrail.server.work.workshop import Workshop
from copytrail.views.names import file_name

# No passage can be recognised in fewer.
_FEWEST_CHARACTERS = 20


def unpack(shop: Workshop, job: Job) -> None:
    """Its subject is a folder of dropped files, whose name starts with the collection's id."""
    folder = shop.files.incoming / job.subject
    _take_all(shop, job, hand_ins(folder) if folder.exists() else ())


def give_up_unpacking(shop: Workshop, job: Job, cause: str) -> None:
    name = str(
        shop.files.incoming / job.subject / f"Files dropped at {submissions.stamp(job.created)}"
    )
    _take_all(shop, job, [HandIn(name, None, None, Failure(name, f"some may be missing: {cause}"))])


def _take_all(shop: Workshop, job: Job, found: Iterable[HandIn]) -> None:
    for hand_in in found:
        _take(shop, job, hand_in)
    shutil.rmtree(shop.files.incoming / job.subject, ignore_errors=True)
    shop.drop(job)


def _take(shop: Workshop, job: Job, hand_in: HandIn) -> None:
    collection_id, folder = job.subject[:36], shop.files.incoming / job.subject
    path = storable(hand_in.id.removeprefix(f"{folder.resolve()}/"))
    content, name = hand_in.content, file_name(f"/{path}")
    if isinstance(content, Document):
        content, name = content.text.encode(), f"{name.removesuffix('.txt')}.txt"
    # Without a student, two files are two people's, whatever they are called.
    data = content if isinstance(content, bytes) else b""
    mark = f"{hand_in.identity}/{name}" if hand_in.identity else path
    own = str(uuid.uuid5(uuid.UUID(collection_id), f"{mark} {digest_of(data)}"))
    with shop.saving, shop.database.writing() as session:
        collection = session.get_one(Collection, collection_id)
        # The same file again is nothing new, unless an earlier drop's has been deleted.
        while (
            (known := session.get(Submission, own))
            and known.status == "DELETED"
            and known.created != job.created
        ):
            own = str(uuid.uuid5(uuid.UUID(own), ""))
        if known or collection.is_deleted:
            return
        submission = Submission(
            id=own,
            collection_id=collection_id,
            owner=shop.owner_of(collection_id, hand_in.identity or own),
            created=job.created,
            owner_name=storable(hand_in.student or ""),
            file_name=name if hand_in.student else path.partition(".zip/")[2] or path,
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
            shop.files.write(own, "original", data)
            submissions.enqueue(session, "read", own)


class Unread(NamedTuple):
    code: str
    cause: str


Read = Document | Unread


def prepare(shop: Workshop, session: Session, jobs: Sequence[Job]) -> list[Callable[[], Read]]:
    known = access.submissions_among(session, (job.subject for job in jobs))
    return [partial(_read, shop, known[job.subject]) for job in jobs]


def _read(shop: Workshop, submission: Submission) -> Read:
    try:
        data = shop.files.path(submission.id, "original").read_bytes()
    except FileNotFoundError:
        return Unread(*submissions.LOST)
    try:
        return _document(submission, data)
    except ReadError as error:
        return Unread(_error_code(submission.file_name, data, error), error.cause)


def record(shop: Workshop, done: Sequence[tuple[Job, Read]]) -> None:
    outcomes = {job.subject: outcome for job, outcome in done}
    with shop.saving:
        with shop.database.reading() as session:
            statuses = access.statuses_among(session, outcomes)
        wanted = {name: read for name, read in outcomes.items() if statuses[name] == "PROCESSING"}
        shop.texts.save({name: read for name, read in wanted.items() if isinstance(read, Document)})
    with shop.finishing([job for job, _ in done]) as session:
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
    return "CANNOT_EXTRACT_TEXT"
