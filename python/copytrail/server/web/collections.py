"""Collections: making one, dropping files on it, its table and its settings."""

import datetime
import shutil
from pathlib import Path

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from sqlalchemy import delete, select
from sqlalchemy.orm import Session
from starlette.datastructures import UploadFile

from copytrail import read_bytes
from copytrail.server import access, accounts, submissions
from copytrail.server.files import sync_folder, write_synced
from copytrail.server.tables import Collection, Decision, Member, Submission, User, new_id, storable
from copytrail.server.web import inbox
from copytrail.server.web.guards import (
    MOST_DROP_BYTES,
    Fields,
    Form,
    OwnCollection,
    SignedIn,
    ThisSite,
    allow_body,
    live_submission,
    own_collection,
)
from copytrail.server.web.pages import go_to, page

router = APIRouter()

_MOST_DAYS = 36_500
_NAME_BYTES = 240


@router.get("/")
def home(request: Request, site: ThisSite, user: SignedIn) -> Response:
    with site.database.reading() as session:
        return page(request, "home.html", collections=access.collections_of(session, user))


@router.post("/collections")
def create(site: ThisSite, user: SignedIn, form: Form) -> Response:
    collection = Collection(id=new_id(), name=_name(form), stores=not form["do_not_store"])
    collection.hides_names = bool(form["hides_names"])
    with site.database.writing() as session:
        session.add(collection)
        session.flush()
        session.add(Member(collection_id=collection.id, user_id=user.id))
    return go_to(f"/collections/{collection.id}")


def _name(form: Fields) -> str:
    if not form["name"].strip():
        raise HTTPException(400, "A collection needs a name.")
    return form["name"].strip()


@router.get("/collections/{collection_id}")
def show(
    request: Request,
    site: ThisSite,
    user: SignedIn,
    collection: OwnCollection,
    search: str = "",
    order: str = "",
    first: int = 0,
) -> Response:
    first = min(max(0, first), 10**9)
    query = (
        inbox.listed(collection, storable(search), order == "name")
        .offset(first)
        .limit(inbox.PAGE_ROWS + 1)
    )
    with site.database.reading() as session:
        # Counted first, so that a page that says "done" has all its scores.
        progress = inbox.progress(session, collection)
        rows = inbox.rows_of(session, collection, access.member(session, user), query)
    view = {"search": search, "order": order, "first": first}
    return page(
        request,
        "inbox.html",
        collection=collection,
        rows=rows,
        progress=progress,
        prompts=site.files.texts(collection.id, "prompts"),
        view=view,
        size=inbox.PAGE_ROWS,
    )


async def _allow_drop(request: Request, _: OwnCollection) -> None:
    allow_body(request, MOST_DROP_BYTES)


async def _allow_template(request: Request, _: OwnCollection) -> None:
    allow_body(request, submissions.MOST_UPLOAD_BYTES)


def _uploads(form: Fields, name: str) -> list[UploadFile]:
    return [
        file for file in form.form.getlist(name) if isinstance(file, UploadFile) and file.filename
    ]


def _place(folder: Path, given: str) -> Path:
    """A name keeps its folders, which may name the student, and can't lead out of `folder`."""
    parts = [part for part in storable(given).replace("\\", "/").split("/") if part.strip(". ")]
    parts = [
        part.encode()[-_NAME_BYTES:].decode(errors="ignore").replace(":", " ")
        for part in parts[-4:]
    ]
    path, copy = folder.joinpath(*parts or ["file"]), 1
    while path.exists() or any(above.is_file() for above in path.parents):
        copy += 1
        path = folder.joinpath(f"({copy})", *parts or ["file"])
    return path


@router.post("/collections/{collection_id}/files", dependencies=[Depends(_allow_drop)])
def drop(site: ThisSite, collection: OwnCollection, form: Form) -> Response:
    if not (files := _uploads(form, "files")):
        raise HTTPException(400, "Choose at least one file.")
    folder = site.files.incoming / f"{collection.id}-{new_id()}"
    try:
        for file in files:
            (path := _place(folder, file.filename or "")).parent.mkdir(parents=True, exist_ok=True)
            write_synced(path, iter(lambda: file.file.read(1 << 20), b""))  # noqa: B023 (used at once)
        for made in (site.files.incoming, folder, *filter(Path.is_dir, folder.rglob("*"))):
            sync_folder(made)
        with site.database.writing() as session:
            submissions.enqueue(session, "unpack", folder.name)
    except Exception:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return go_to(f"/collections/{collection.id}")


@router.get("/collections/{collection_id}/settings")
def settings(request: Request, site: ThisSite, collection: OwnCollection) -> Response:
    with site.database.reading() as session:
        members = session.scalars(
            select(User).join(Member).where(Member.collection_id == collection.id)
        ).all()
        log = session.scalars(
            select(Decision).where(Decision.subject == collection.id).order_by(Decision.id.desc())
        ).all()
    prompts = site.files.texts(collection.id, "prompts")
    return page(
        request,
        "settings.html",
        collection=collection,
        members=members,
        log=log,
        prompts=prompts,
        config=site.config,
    )


def _note(session: Session, user: User, collection: Collection, what: str) -> None:
    session.add(Decision(subject=collection.id, who=user.email, what=what))


@router.post("/collections/{collection_id}/settings", dependencies=[Depends(_allow_template)])
def change(collection_id: str, site: ThisSite, user: SignedIn, form: Form) -> Response:
    try:
        day = datetime.datetime.fromisoformat(form["due"]) if form["due"] else None
        due = day and day.replace(tzinfo=datetime.UTC).timestamp()
        days = int(form["retention_days"]) if form["retention_days"] else None
    except ValueError:
        raise HTTPException(400, "The due date or the number of days is unclear.") from None
    if days is not None and not 1 <= days <= _MOST_DAYS:
        raise HTTPException(400, f"The days must be from 1 to {_MOST_DAYS:,}.")
    values = {"name": _name(form), "due": due, "retention_days": days}
    values |= {name: bool(form[name]) for name in ("hides_names", "excludes_quotes")}
    texts = None
    if files := _uploads(form, "template"):
        values["template_name"] = name = storable(files[0].filename or "")[-200:]
        texts = [read_bytes(files[0].file.read(), name).visible_text]
    elif form["no_template"]:
        values["template_name"], texts = None, []
    with site.database.writing() as session:
        collection = own_collection(session, user, collection_id)
        changed = {
            name: value for name, value in values.items() if getattr(collection, name) != value
        }
        for name, value in changed.items():
            setattr(collection, name, value)
            shown = form["due"] if name == "due" else value
            _note(
                session,
                user,
                collection,
                f"set “{name.replace('_', ' ')}” to {shown or 'no'}".replace("True", "yes"),
            )
        if "due" in changed:
            collection.is_due_done = False
        if texts is not None:
            site.files.save(collection.id, "template", texts)
        if texts is not None or "excludes_quotes" in changed:
            submissions.check_again(session, collection.id)
    return go_to(f"/collections/{collection.id}")


@router.post("/collections/{collection_id}/members")
def change_members(
    site: ThisSite, user: SignedIn, collection: OwnCollection, form: Form
) -> Response:
    with site.database.writing() as session:
        if (other := accounts.user_named(session, form["email"])) is None:
            raise HTTPException(
                400, "Nobody has that address here. The administrator can add them."
            )
        session.execute(
            delete(Member).where(Member.collection_id == collection.id, Member.user_id == other.id)
        )
        if not form["remove"]:
            session.add(Member(collection_id=collection.id, user_id=other.id))
        _note(
            session, user, collection, f"{'removed' if form['remove'] else 'added'} {other.email}"
        )
    return go_to("/" if other.id == user.id else f"/collections/{collection.id}/settings")


@router.post("/collections/{collection_id}/check")
def check_again(site: ThisSite, collection: OwnCollection, _: Form) -> Response:
    with site.database.writing() as session:
        submissions.check_afresh(session, collection.id)
    return go_to(f"/collections/{collection.id}")


@router.post("/collections/{collection_id}/delete")
def delete_collection(collection_id: str, site: ThisSite, user: SignedIn, form: Form) -> Response:
    with site.database.writing() as session:
        collection = own_collection(session, user, collection_id)
        if form["name"].strip() != collection.name:
            raise HTTPException(400, "Type the collection's name to delete it.")
        for submission in session.scalars(inbox.listed(collection)).all():
            submissions.remove(session, submission)
        collection.is_deleted, collection.name = True, ""
        collection.external_id = collection.template_name = None
        session.execute(delete(Decision).where(Decision.subject == collection.id))
        submissions.enqueue(session, "erase", collection.id)
    return go_to("/")


@router.post("/submissions/{submission_id}/delete")
def delete_submission(submission_id: str, site: ThisSite, user: SignedIn, _: Form) -> Response:
    with site.database.writing() as session:
        submission: Submission = live_submission(session, submission_id)
        collection = own_collection(session, user, submission.collection_id)
        submissions.remove(session, submission)
        _note(session, user, collection, "deleted a submission")
    return go_to(f"/collections/{collection.id}")
