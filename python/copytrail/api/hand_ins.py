"""The files of a folder or a course export, each with its student, and none of them parsed."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from copytrail.courses.roster import Roster
from copytrail.model.document import Document, PathLike, digest_of
from copytrail.model.report import Failure
from copytrail.reading import parse_all, unpack_all
from copytrail.reading.bulk.records import DEFAULT_FIELDS
from copytrail.reading.ocr_options import Ocr
from copytrail.reading.unpack import Unparsed
from copytrail.system.notices import collected
from copytrail.system.paths import resolved

_LONGEST_RECEIPT = 200_000


class HandIn(NamedTuple):
    id: str
    student: str | None
    identity: str | None
    content: bytes | Document | Failure
    """A file's bytes, or the text of a record or a typed answer, or why there is none."""


def hand_ins(path: PathLike) -> Iterator[HandIn]:
    """It reads twice, so as to hold only one file at a time. Receipts are passed over."""
    with collected() as notices:
        ids, texts, digests = [], dict[str, Document](), dict[str, str]()
        for item in unpack_all(path, DEFAULT_FIELDS):
            ids.append(item.document if isinstance(item, Failure) else item.id)
            if isinstance(item, Unparsed):
                digests[item.id] = digest_of(item.data)
            if (
                isinstance(item, Unparsed)
                and item.kind == "text"
                and len(item.data) < _LONGEST_RECEIPT
            ):
                texts |= {d.id: d for d in parse_all([item], Ocr()) if isinstance(d, Document)}
    left_out = [Failure(n.document, n.message) for n in notices if n.document]
    roster = Roster(
        texts.values(),
        [*ids, *(failure.document for failure in left_out)],
        f"{resolved(path)}{os.sep}",
        digests,
    )

    def of(name: str, content: bytes | Document | Failure) -> HandIn:
        return HandIn(name, roster.student(name), roster.identity(name), content)

    yield from (of(f.document, f) for f in left_out)
    for item in unpack_all(path, DEFAULT_FIELDS):
        if not isinstance(item, Unparsed):
            name = item.document if isinstance(item, Failure) else item.id
            yield of(name, item)
        elif work := roster.work_in(seen := texts.get(item.id) or Document("", item.id)):
            content = item.data if work.text == seen.text and item.kind != "wikitext" else work
            yield of(item.id, content)
