"""The calls that the plugins of journals and course sites make."""

import filecmp
import json
import os
import time
from email.message import Message
from functools import cache, partial
from typing import Annotated, Any
from urllib.parse import unquote_plus

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from copytrail.server import access, accounts, submissions
from copytrail.server.tables import Collection, Job, Submission, new_id, storable
from copytrail.server.web import api_models as models
from copytrail.server.web.grouping import GroupWriter
from copytrail.server.web.guards import Tenant, ThisSite, allow_body, is_id, looked_up, not_found
from copytrail.server.web.pages import page
from copytrail.server.web.reports import Opened

router = APIRouter(prefix="/api/v1", responses=models.errors(404, 409, 413))
beside = APIRouter()

_STAFF = ("INSTRUCTOR", "EDITOR", "ADMINISTRATOR")
_BYTES = {
    "requestBody": {
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    }
}
_MOST_CUSTOM = 10_000
_TENANT_OF = "SELECT tenant FROM submissions WHERE id = :key AND status != 'DELETED'"
_COLLECTION = select(Collection.id).filter_by(
    tenant=bindparam("tenant"), context=bindparam("context"), external_id=bindparam("external_id")
)


def _writer(request: Request) -> GroupWriter:
    writer: GroupWriter = request.app.state.writer
    return writer


def _own(session: Session, tenant: str, id: str, is_live: bool = True) -> Submission:
    found = session.get(Submission, id) if is_id(id) else None
    if not found or found.tenant != tenant or (is_live and found.status == "DELETED"):
        raise not_found()
    return found


def _submission(id: str, site: ThisSite, tenant: Tenant) -> Submission:
    with site.database.reading() as session:
        return _own(session, tenant, id)


Own = Annotated[Submission, Depends(_submission)]


@router.get("/features-enabled")
def features(_: Tenant) -> dict[str, Any]:
    """The server searches its submissions and its reference archives, and never the web."""
    view = dict.fromkeys(("exclude_quotes", "exclude_bibliography", "exclude_small_matches"), True)
    generation = {"search_repositories": ["SUBMITTED_WORK"], "submission_auto_excludes": True}
    modes = {"match_overview": True, "all_sources": True}
    return {
        "tenant": {"require_eula": False},
        "similarity": {
            "generation_settings": generation,
            "view_settings": view,
            "viewer_modes": modes,
        },
    }


@router.get("/eula/{version}")
def eula(version: str, site: ThisSite, _: Tenant) -> dict[str, Any]:
    """Nobody has to accept any terms. Some clients ask all the same."""
    return {"version": "v1", "url": f"{site.config.url}/terms", "available_languages": ["en-US"]}


@router.post("/eula/{version}/accept")
def accept_eula(version: str, _: Tenant) -> dict[str, Any]:
    """Nothing is recorded."""
    return {"version": "v1"}


@router.post(
    "/submissions",
    status_code=201,
    response_model=models.SubmissionInfo,
    response_model_exclude_none=True,
)
async def create(
    given: models.NewSubmission, request: Request, site: ThisSite, tenant: Tenant
) -> Any:
    """Makes a submission, which then needs its file."""
    about = given.metadata
    try:
        custom = json.dumps(about.custom, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        raise HTTPException(400, "metadata.custom is not valid JSON.") from None
    if len(custom) > _MOST_CUSTOM:
        raise HTTPException(400, f"metadata.custom is over {_MOST_CUSTOM:,} bytes.")
    names = [f"{person.given_name} {person.family_name}".strip() for person in about.owners]

    def make(session: Session) -> dict[str, Any]:
        submission = Submission(
            id=new_id(),
            collection_id=_collection_id(session, tenant, about),
            tenant=tenant,
            owner=site.owner_of(tenant, given.owner),
            owner_name="; ".join(filter(None, names))[:500],
            title=given.title,
            given={"owner": given.owner, "custom": about.custom},
            created=time.time(),
            status="CREATED",
        )
        session.add(submission)
        return submissions.described(submission)

    return await _writer(request).write(make)


def _collection_id(session: Session, tenant: str, about: models.Metadata) -> str:
    key = {"tenant": tenant, "context": about.group_context.id, "external_id": about.group.id}
    known = session.info.setdefault("collections", {})  # once for a transaction
    found = known.get(tuple(key.values())) or session.scalar(_COLLECTION, key)
    if found is None:
        parts = (tenant, *(group.name or group.id for group in (about.group_context, about.group)))
        session.add(Collection(id=(found := new_id()), name=" / ".join(filter(None, parts)), **key))
        session.flush()
    known[tuple(key.values())] = found
    return found


@router.put("/submissions/{id}/original", status_code=202, openapi_extra=_BYTES)
async def upload(id: str, request: Request, site: ThisSite, tenant: Tenant) -> models.Message:
    """The file's bytes, up to 100 MB, with its name in Content-Disposition.

    They are on the disk when it answers.
    """
    if not is_id(id) or await looked_up(site, _TENANT_OF, id) != tenant:
        raise not_found()
    allow_body(request, submissions.MOST_UPLOAD_BYTES)
    scratch, name = site.files.scratch(), _file_name(request.headers.get("content-disposition", ""))
    keep = cache(partial(site.files.keep, scratch, id, "original"))  # it can be done only once

    def accept(session: Session) -> None:
        submission, kept = _own(session, tenant, id), site.files.path(id, "original")
        if submission.status == "CREATED":
            keep()
            submission.status, submission.file_name = "PROCESSING", name or submission.title
            session.add(Job(kind="read", subject=id))
        # A client that got no answer sends it again.
        elif not (kept.exists() and filecmp.cmp(kept, scratch, shallow=False)):
            raise HTTPException(409, "This submission has its file. Make a new one for another.")

    try:
        with scratch.open("wb") as file:
            async for chunk in request.stream():
                file.write(chunk)
            file.flush()
            await run_in_threadpool(os.fsync, file.fileno())
        await _writer(request).write(accept, id)
    finally:
        scratch.unlink(missing_ok=True)
    return models.Message(message="The file is being read.")


def _file_name(header: str) -> str:
    """OJS encodes the whole header like a form's field. Moodle sends raw UTF-8."""
    header = header.encode("latin-1").decode(errors="replace")
    header = header if ";" in header else unquote_plus(header)
    message = Message()
    message["Content-Disposition"] = " ".join(storable(header)[:2000].splitlines())
    return storable(message.get_filename() or "").replace("\\", "/").rpartition("/")[2][-255:]


@router.get(
    "/submissions/{id}", response_model=models.SubmissionInfo, response_model_exclude_none=True
)
def describe(id: str, site: ThisSite, tenant: Tenant) -> Any:
    """Whether its file has been read. An error has its code and its cause."""
    with site.database.reading() as session:
        return submissions.described(_own(session, tenant, id, is_live=False))


@router.delete("/submissions/{id}")
def delete(id: str, site: ThisSite, tenant: Tenant) -> models.Message:
    """Hides it at once, and then erases its file, its text and its words in other reports."""
    with site.database.writing() as session:
        submissions.remove(session, _own(session, tenant, id))
    return models.Message(message="The submission is deleted.")


@router.put("/submissions/{id}/similarity", status_code=202)
async def request_check(
    id: str, given: models.CheckRequest, request: Request, tenant: Tenant
) -> models.Message:
    """Checks it, or checks it again. It searches what it has, whatever is asked for."""
    view, stores = given.view_settings, given.indexing_settings.add_to_index

    def ask(session: Session) -> None:
        submission = _own(session, tenant, id)
        if submission.status in ("CREATED", "ERROR"):
            raise HTTPException(
                409, f"It cannot be checked: {submission.error or 'it has no file'}."
            )
        submission.is_stored = submission.is_stored if stores is None else stores
        submission.own_scope = given.generation_settings.auto_exclude_self_matching_scope
        submission.options = {
            "exclude_quotes": bool(view.exclude_quotes),
            "keep_references": view.exclude_bibliography is False,
            "min_words": view.exclude_small_matches,
        }
        submission.given = submission.given | {"is_announced": False}
        submissions.request_check(session, submission)

    await _writer(request).write(ask, id)
    return models.Message(message="The check is under way.")


@router.get(
    "/submissions/{id}/similarity",
    response_model=models.CheckInfo,
    response_model_exclude_none=True,
)
def describe_check(submission: Own) -> Any:
    """The score, without what reviewers have dismissed or switched off."""
    if submission.check_status == "CREATED":
        raise HTTPException(404, "No check has been asked for.")
    return submissions.described_check(submission)


@router.get("/submissions/{id}/report")
def full_report(site: ThisSite, submission: Own) -> Response:
    """The whole report, for `Report.from_dict`. Sources in other collections are anonymised."""
    viewer = access.Viewer(
        "", "submissions", frozenset([submission.collection_id]), may_review=True
    )
    opened = Opened(site, submission, viewer)
    with site.database.reading() as session:
        report = opened.report(session)
    whole = report.to_dict(full=True) | {"dismissed": opened.dismissals(report)}
    return Response(json.dumps(whole), media_type="application/json")


@router.post("/submissions/{id}/viewer-url")
def viewer_link(given: models.ViewerRequest, site: ThisSite, submission: Own) -> models.ViewerLink:
    """A link to the report that works for an hour, and shows what its role may see."""
    is_staff = given.viewer_default_permission_set.upper() in _STAFF
    is_withheld = False in given.viewer_permissions.model_dump().values()
    viewer = {
        "name": f"{given.viewer_user_id or 'someone'} at {submission.tenant}",
        "sees": "nothing" if not is_staff else "references" if is_withheld else "submissions",
        "may_review": is_staff,
    }
    with site.database.writing() as session:
        secret = accounts.new_token(session, "viewer", submission.id, **viewer)
    return models.ViewerLink(viewer_url=f"{site.config.url}/view/{secret}")


@beside.post("/remote-logging/api/log")
def discard_log() -> dict[str, bool]:
    """Moodle's plugin sends its logs here, at times with its key. They are never read."""
    return {"success": True}


@beside.get("/api/docs")
def describe_api(request: Request) -> Response:
    return page(request, "api.html", schema=request.app.openapi())


@beside.get("/terms")
def terms(request: Request) -> Response:
    message = "This server keeps what is handed in, and compares it with other texts."
    return page(request, "message.html", message=message)
