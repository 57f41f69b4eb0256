"""`compare`, and `check` against anything."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeAlias, Unpack

from copytrail import _native
from copytrail.archive import Archive
from copytrail.archive.lookup import Lookup
from copytrail.archive.shards import Shards
from copytrail.checking.options import Keywords, Options
from copytrail.checking.reporting import Match, build_report
from copytrail.checking.sentences import RECOMMENDED, Sentences, similar_sentences
from copytrail.checking.subject import Subject
from copytrail.document import Document, Input, Inputs
from copytrail.errors import InputError, ReadError
from copytrail.profile import Profile
from copytrail.reading import STANDARD_INPUT, as_document, read_many
from copytrail.reading.files import resolved
from copytrail.reading.skipped import warn_failed
from copytrail.reading.walk import is_archive
from copytrail.report import Failure, Report, SentencePair

if TYPE_CHECKING:
    from distributed import Client

Against: TypeAlias = Archive | Input | Iterable[Archive | Input]


def compare(suspect: Input, source: Input, **options: Unpack[Keywords]) -> Report:
    """Aligns two documents. The report always lists the one source."""
    chosen = Options.of(**options)
    ours, other = (chosen.metadata.apply(as_document(side)) for side in (suspect, source))
    subject = Subject(chosen.with_metadata(ours), chosen)
    [passages] = _native.align_texts(subject.suspect, [other.text])
    match = Match(other.id, other.meta, other.pages, passages, subject.score(other))
    notes = [f"In the source: {note}" for note in other.notes]
    return build_report(subject, [match], notes=notes, list_every_source=True)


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
    return Lookup(open_against(against, chosen), chosen).check(document)


def check_many(
    documents: Inputs,
    against: Against,
    *,
    progress: Callable[[str], None] | None = None,
    client: "Client | None" = None,
    **options: Unpack[Keywords],
) -> Iterator[Report | Failure]:
    """Like `check` for files, folders and `Document`s, yielding in input order.

    `progress` gets the id of each source that had to be indexed first.
    """
    chosen = Options.of(**options)
    return Lookup(open_against(against, chosen, progress), chosen).check_many(documents, client)


def open_against(
    against: Against, options: Options, progress: Callable[[str], None] | None = None
) -> Shards:
    """Opens the archives, and indexes everything else in memory."""
    given = [against] if isinstance(against, Archive | Document | str | os.PathLike) else against
    archives: list[Archive] = []
    loose: list[Input] = []
    for item in given:
        if isinstance(item, Archive):
            archives.append(item)
        elif isinstance(item, Document) or item == STANDARD_INPUT:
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
        archives[-1].add(_readable(loose, options), progress=progress)
    return Shards.joined([archive._shards for archive in archives])


def _readable(inputs: list[Input], options: Options) -> Iterator[Document]:
    for item in read_many(inputs):
        if isinstance(item, Failure):
            warn_failed(item)
        else:
            yield options.metadata.apply(item)
