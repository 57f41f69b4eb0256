"""`compare`, `check` and `scan`, against anything."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias, Unpack

from copytrail.api.archive import Archive
from copytrail.api.running import Searched, check_each, check_one, require_documents
from copytrail.engine.checker import Checker
from copytrail.engine.corpus import ChosenDocuments
from copytrail.engine.options import Options
from copytrail.engine.settings import Settings
from copytrail.errors import InputError
from copytrail.measures.profile import Profile
from copytrail.measures.sentences import RECOMMENDED, Sentences, similar_sentences
from copytrail.model.document import Input, Inputs, each_input
from copytrail.model.notice import Notice
from copytrail.model.report import Failure, Report, SentencePair
from copytrail.model.scan import Scan
from copytrail.reading import as_document, unpack_all
from copytrail.store.indexing import Indexing, Job
from copytrail.store.shards import Shards
from copytrail.store.sources import split_sources
from copytrail.store.writing import changing
from copytrail.system.collector import collecting_seldom
from copytrail.system.notices import send
from copytrail.system.paths import resolved

if TYPE_CHECKING:
    from distributed import Client

Against: TypeAlias = Archive | Input | Iterable[Archive | Input]

_EMPTY_ARCHIVE = Notice("not-searched", "An archive that was given to be searched is empty.")


def compare(suspect: Input, source: Input, **options: Unpack[Options]) -> Report:
    """Aligns two documents. The report always lists the one source."""
    settings = Settings(options)
    ours = as_document(suspect, settings.ocr, settings.fields)
    other = settings.metadata.apply(as_document(source, settings.ocr, settings.fields))
    report = Checker(ChosenDocuments([other]), settings).check(ours)
    settings.metadata.warn_unused()
    return report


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


def check(document: Input, against: Against = (), **options: Unpack[Options]) -> Report:
    """Finds a document's sources among archives, folders, files and `Document`s."""
    settings = Settings(options)
    return check_one(document, _open(against, settings), settings)


def check_many(
    documents: Inputs,
    against: Against = (),
    *,
    progress: Callable[[str], None] | None = None,
    client: "Client | None" = None,
    **options: Unpack[Options],
) -> Iterator[Report | Failure]:
    """Like `check` for files, folders and `Document`s, yielding in input order.

    `progress` gets the id of each source that had to be indexed first.
    """
    settings = Settings(options)
    return check_each(documents, _open(against, settings, progress), settings, client)


def scan(
    documents: Inputs,
    against: Against = (),
    *,
    author_from: Literal["folder"] | None = None,
    min_similarity: float = 0.0,
    min_identical: float = 0.0,
    progress: Callable[[str], None] | None = None,
    **options: Unpack[Options],
) -> Scan:
    """Finds the similar pairs within a set, and between it and `against`.

    Two documents by one author are never a pair. With a profile, the pairs are exactly those at or
    above its threshold. With `min_identical` it also names the duplicates.
    `progress` gets an id for each document read, and again when it is aligned.
    """
    from copytrail.engine.scanning import scan_set
    from copytrail.engine.scanning.pairs import Least

    settings = Settings(options)
    shards = _open(against, settings).shards
    if shards.all:
        require_documents(shards, settings)
    least = Least(min_similarity, min_identical)
    with collecting_seldom():
        return scan_set(
            documents, shards, settings, author_from, least, progress or (lambda _: None)
        )


def _open(
    against: Against, settings: Settings, progress: Callable[[str], None] | None = None
) -> Searched:
    """Opens the archives, and indexes everything else in memory."""
    given = [against] if isinstance(against, Archive) else list(each_input(against))
    on_disk, rest = split_sources([item for item in given if not isinstance(item, Archive)])
    loose: list[Input] = list(each_input(rest))
    archives = [*(item._shards for item in given if isinstance(item, Archive)), *on_disk]
    paths = [item for item in loose if isinstance(item, str | os.PathLike)]
    named = [*(shards.name for shards in archives), *paths]
    settings.searched_in = tuple(filter(None, (Path(name).name for name in named)))
    if not all(any(snapshot.blocks for snapshot in each.snapshots()) for each in archives):
        settings.not_searched.append(_EMPTY_ARCHIVE)
        if loose or len(archives) > 1:  # otherwise it is an error
            send(_EMPTY_ARCHIVE)
    if not loose:
        return Searched(Shards.joined(archives))
    is_alone = loose[0] is against
    index = Shards.in_memory(sketches=settings.options["meaning"])
    with changing(index, 0) as transaction:
        added = Indexing(transaction, Job(settings.metadata, settings.ocr)).run(
            unpack_all(loose[0] if is_alone else loose, settings.fields), progress
        )
    settings.note_unread(added.failed, "sources")
    folders = [str(resolved(path)) for path in paths]
    return Searched(Shards.joined([*archives, index]), index, folders)
