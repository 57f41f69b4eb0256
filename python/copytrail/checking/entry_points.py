"""`compare`, and `check` against anything."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias, Unpack

from copytrail import _native
from copytrail.archive import Archive
from copytrail.archive.lookup import Lookup
from copytrail.archive.storage import Storage
from copytrail.checking.options import Keywords, Options
from copytrail.checking.sentences import RECOMMENDED, Sentences, similar_sentences
from copytrail.checking.subject import Match, Subject
from copytrail.document import Document, Input, Inputs
from copytrail.errors import InputError, ReadError
from copytrail.profile import Profile
from copytrail.reading import as_document
from copytrail.reading.files import resolved
from copytrail.reading.walk import is_archive
from copytrail.report import Failure, Report, SentencePair

Against: TypeAlias = Archive | Input | Iterable[Archive | Input]


def compare(suspect: Input, source: Input, **options: Unpack[Keywords]) -> Report:
    """Aligns two documents. The report always lists the one source."""
    chosen = Options.of(**options)
    subject, other = Subject(as_document(suspect), chosen), as_document(source)
    [passages] = _native.align_texts(subject.suspect, [other.text])
    return subject.report([Match(other.id, other.meta, passages, None, subject.score(other.text))])


def compare_sentences(
    suspect: Input, source: Input, *, settings: Sequence[Profile] = RECOMMENDED, min_words: int = 5
) -> tuple[SentencePair, ...]:
    """Scores every sentence against every sentence, and lists the pairs that reach a threshold.

    The settings default to the six that Chen, Yeh and Ke recommend.
    """
    if len({setting.measure for setting in settings}) < len(settings):
        raise InputError("two settings have the same measure, so their scores would share a name")
    ours, theirs = (Sentences.of(as_document(side).text, min_words) for side in (suspect, source))
    return similar_sentences(ours, theirs, settings)


def check(document: Input, against: Against, **options: Unpack[Keywords]) -> Report:
    """Finds a document's sources among archives, folders, files and `Document`s."""
    chosen = Options.of(**options)
    return Lookup(open_against(against), chosen).check(document)


def check_many(
    documents: Inputs,
    against: Against,
    *,
    progress: Callable[[str], None] | None = None,
    **options: Unpack[Keywords],
) -> Iterator[Report | Failure]:
    """Like `check` for files, folders and `Document`s, yielding in input order.

    `progress` gets the id of each source that had to be indexed first.
    """
    chosen = Options.of(**options)
    return Lookup(open_against(against, progress), chosen).check_many(documents)


def open_against(against: Against, progress: Callable[[str], None] | None = None) -> list[Storage]:
    """Opens the archives, and indexes everything else in memory."""
    given = [against] if isinstance(against, Archive | Document | str | os.PathLike) else against
    archives: list[Archive] = []
    loose: list[Input] = []
    for item in given:
        if isinstance(item, Archive):
            archives.append(item)
        elif isinstance(item, Document):
            loose.append(item)
        elif is_archive(path := resolved(item)):
            archives.append(Archive.open(path))
        elif os.path.lexists(path):
            loose.append(item)
        else:
            # A mistyped archive must not pass for a lower similarity.
            raise ReadError(str(path), "does not exist")
    if loose:
        archives.append(Archive.in_memory())
        archives[-1].add(loose, progress=progress)
    return list({archive.path or id(archive): archive._storage for archive in archives}.values())
