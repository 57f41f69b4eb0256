"""A collection's gradebook, and all its reports."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from copytrail import CopytrailError
from copytrail.model.score import together
from copytrail.server import access
from copytrail.server.tables import Collection, Submission
from copytrail.server.web import inbox
from copytrail.server.web.guards import OwnCollection, SignedIn, ThisSite
from copytrail.server.web.reports import Opened
from copytrail.views.labels import percent
from copytrail.views.tables import CsvWriter

router = APIRouter(prefix="/collections/{collection_id}")

_UNFIT = re.compile(r"[^\w ()-]")
_SHARES = ("similarity", "quoted", "identical", "reviewed")
_COLUMNS = ("author", "documents", "words", *_SHARES, "highest", "top_source", "unread", "notes")


def _attached(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


@router.get("/gradebook.csv")
def gradebook(site: ThisSite, user: SignedIn, collection: OwnCollection) -> Response:
    by_owner = defaultdict(list)
    with site.database.reading() as session:
        every = inbox.listed(collection, by_name=True)
        for row in inbox.rows_of(session, collection, access.member(session, user), every):
            by_owner[row.submission.owner].append(row)
    table = io.StringIO()
    CsvWriter(table, _COLUMNS).write(_author(rows, collection) for rows in by_owner.values())
    return Response(
        "\ufeff" + table.getvalue(), media_type="text/csv", headers=_attached("gradebook.csv")
    )


def _author(every: list[inbox.Row], collection: Collection) -> dict[str, Any]:
    """With nothing checked the shares are empty, and never 0."""
    rows = [row for row in every if not row.is_replaced]
    checked = [row for row in rows if row.submission.check_status == "COMPLETE"]
    words = sum(row.submission.words or 0 for row in checked)

    def part(submission: Submission, name: str) -> tuple[float, int]:
        share = getattr(submission, name)
        return (submission.similarity if share is None else share) or 0, submission.words or 0

    notes = [line for row in checked for line in row.submission.cautions]
    for own in (row.submission for row in every if row.is_replaced and row.submission.checked):
        notes += [f"A replaced file was {percent(own.similarity or 0)} similar.", *own.cautions]
    notes += [] if collection.stores else ["Not compared with the others in this collection."]
    highest = max(checked, key=lambda row: row.submission.similarity or 0, default=None)
    return {
        "author": rows[0].name,
        "documents": len(checked),
        "words": words,
        **{name: together(part(row.submission, name) for row in checked) for name in _SHARES},
        "highest": highest and highest.submission.similarity,
        "top_source": highest and highest.top_source,
        "unread": "; ".join(
            f"{row.file or 'a file'}: {row.submission.error or 'not checked yet'}"
            for row in rows
            if row not in checked
        ),
        "notes": " ".join(notes),
    }


class _Outlet(io.RawIOBase):
    """Takes what a ZIP writes, to be sent on."""

    def __init__(self) -> None:
        self.chunks: list[bytes] = []

    def write(self, data: Any) -> int:
        self.chunks.append(bytes(data))
        return len(data)

    def taken(self) -> bytes:
        chunks, self.chunks = self.chunks, []
        return b"".join(chunks)


@router.get("/reports.zip")
def all_reports(site: ThisSite, collection: OwnCollection) -> Response:
    """No source is named, so each can be sent to its author."""
    viewer, outlet = access.Viewer("", "nothing"), _Outlet()
    with site.database.reading() as session:
        ids = [
            submission.id for submission in session.scalars(inbox.listed(collection, by_name=True))
        ]

    def chunks() -> Iterator[bytes]:
        with zipfile.ZipFile(outlet, "w") as archive:
            for number, name in enumerate(ids, 1):
                with site.database.reading() as session:
                    if (submission := session.get_one(Submission, name)).status == "DELETED":
                        continue
                    shown = _UNFIT.sub("_", access.name_of(submission, collection))
                    stem = f"{number:03} {shown[:80]}"
                    content: bytes | str = (
                        f"Not checked: {submission.error or 'it is still waiting'}"
                    )
                    try:
                        if submission.check_status == "COMPLETE":
                            content = Opened(site, submission, viewer).pdf(session)
                    except CopytrailError as error:
                        content = f"No PDF could be made: {error}"
                archive.writestr(
                    f"{stem}.{'pdf' if isinstance(content, bytes) else 'txt'}", content
                )
                yield outlet.taken()
        yield outlet.taken()

    return StreamingResponse(
        chunks(), media_type="application/zip", headers=_attached("reports.zip")
    )
