"""For a caller that keeps its classes itself, in archives that hold many."""

from collections.abc import Sequence
from typing import Unpack

from copytrail.api.archive import Archive
from copytrail.courses.classes import Class
from copytrail.engine.checker import Checker
from copytrail.engine.corpus import ShardCorpus
from copytrail.engine.options import Options
from copytrail.engine.prompts import find_prompts
from copytrail.engine.readings import Readings
from copytrail.engine.settings import Settings
from copytrail.model.document import Document
from copytrail.model.report import Report
from copytrail.store.shards import Shards


def check_in(
    in_class: Class, document: Document, archives: Sequence[Archive], **options: Unpack[Options]
) -> Report:
    return Checker(_corpus(archives), Settings(options)).check(document, in_class)


def prompts_of(
    in_class: Class,
    documents: Sequence[Document],
    archives: Sequence[Archive],
    **options: Unpack[Options],
) -> list[str]:
    settings = Settings(options)
    found = find_prompts(documents, in_class, _corpus(archives), Readings(settings), settings)
    return [prompt.text for prompt in found]


def _corpus(archives: Sequence[Archive]) -> ShardCorpus:
    return ShardCorpus(Shards.joined([archive._shards for archive in archives]))
