"""People, keys, and what the worker and the webhooks are doing."""

from fastapi import APIRouter, HTTPException, Request, Response
from sqlalchemy import delete, func, select

from copytrail.server import accounts, submissions
from copytrail.server.tables import Delivery, Job, Key, Submission, Token, User, Webhook
from copytrail.server.web.guards import Admin, Form, ThisSite, is_id, not_found
from copytrail.server.web.pages import go_to, page
from copytrail.server.web.signing_in import checked_email

router = APIRouter(prefix="/admin")

_DELIVERIES_SHOWN = 100


@router.get("")
def show(request: Request, site: ThisSite, _: Admin, submission: str = "") -> Response:
    sent = select(Delivery, Webhook.url).join(Webhook).order_by(Delivery.created.desc())
    if submission:
        sent = sent.where(Delivery.submission_id == (submission if is_id(submission) else ""))
    jobs = select(Job.kind, func.count(), func.max(Job.starts)).group_by(Job.kind)
    with site.database.reading() as session:
        return page(
            request,
            "admin.html",
            people=session.scalars(select(User).order_by(User.email)).all(),
            keys=session.scalars(select(Key).order_by(Key.created)).all(),
            webhooks=session.scalars(select(Webhook).order_by(Webhook.created)).all(),
            deliveries=session.execute(sent.limit(_DELIVERIES_SHOWN)).all(),
            jobs=session.execute(jobs).all(),
            config=site.config,
        )


@router.post("/people")
def invite(request: Request, site: ThisSite, _: Admin, form: Form) -> Response:
    """For someone who has an account, the link sets a new password."""
    email = checked_email(form["email"])
    with site.database.writing() as session:
        session.add(user := accounts.user_named(session, email) or User(email=email))
        user.is_admin, user.is_disabled = bool(user.is_admin or form["is_admin"]), False
        session.flush()
        accounts.end_tokens(session, user.id, "invitation")
        link = f"{site.config.url}/join/{accounts.new_token(session, 'invitation', user.id)}"
    message = f"Send this link to {email}. It works once, within a week."
    return page(request, "message.html", message=message, secret=link)


@router.post("/people/disable")
def disable(site: ThisSite, admin: Admin, form: Form) -> Response:
    with site.database.writing() as session:
        user = accounts.user_named(session, form["email"])
        if user is None or user.id == admin.id:
            raise HTTPException(400, "That is nobody here, or yourself.")
        user.is_disabled, user.is_admin = True, False
        accounts.end_tokens(session, user.id, "session", "invitation")
    return go_to("/admin")


@router.post("/keys")
def new_key(request: Request, site: ThisSite, _: Admin, form: Form) -> Response:
    if not form["name"].strip():
        raise HTTPException(400, "A key needs a name.")
    with site.database.writing() as session:
        secret = accounts.new_key(session, form["name"].strip())
    return page(request, "message.html", message="This key is shown only now.", secret=secret)


@router.post("/keys/revoke")
def revoke(site: ThisSite, _: Admin, form: Form) -> Response:
    with site.database.writing() as session:
        if (key := session.get(Key, form["id"])) is None:
            raise not_found()
        key.is_revoked = True
        session.flush()
        theirs = select(Submission.id).where(Submission.tenant == key.tenant)
        session.execute(delete(Token).where(Token.kind == "viewer", Token.subject.in_(theirs)))
        # With its last key, a site loses its webhooks.
        if session.scalar(select(Key.id).where(Key.tenant == key.tenant, ~Key.is_revoked)) is None:
            for hook in session.scalars(select(Webhook).where(Webhook.tenant == key.tenant)).all():
                session.delete(hook)
    return go_to("/admin")


@router.post("/deliveries/retry")
def retry(site: ThisSite, _: Admin, form: Form) -> Response:
    with site.database.writing() as session:
        if (delivery := session.get(Delivery, form["id"])) is None:
            raise not_found()
        delivery.status = "PROCESSING"
        submissions.enqueue(session, "deliver", delivery.id)
    return go_to("/admin")
