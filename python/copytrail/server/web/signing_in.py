"""Local accounts."""

import re

from fastapi import APIRouter, HTTPException, Request, Response
from sqlalchemy.orm import Session

from copytrail.server import accounts
from copytrail.server.site import Site
from copytrail.server.tables import Token, User
from copytrail.server.web.guards import Form, OpenForm, ThisSite, cookie_name, is_secure
from copytrail.server.web.pages import go_to, page

router = APIRouter()


def checked_email(given: str) -> str:
    if not re.fullmatch(r"[^@\s]+@[^@\s]+", given.strip()):
        raise HTTPException(400, "That is not an email address.")
    return given.strip().lower()


def signed_in(site: Site, session: Session, user: User) -> Response:
    answer = go_to("/")
    secret = accounts.new_token(session, "session", user.id)
    answer.set_cookie(
        cookie_name(site), secret, httponly=True, samesite="lax", secure=is_secure(site)
    )
    return answer


def _sign_in_page(request: Request, status: int = 200, problem: str = "") -> Response:
    has_provider = request.app.state.provider is not None
    return page(request, "sign_in.html", status, problem=problem, has_provider=has_provider)


@router.get("/sign-in")
def ask(request: Request) -> Response:
    return _sign_in_page(request)


@router.post("/sign-in")
def sign_in(request: Request, site: ThisSite, form: OpenForm) -> Response:
    state, address = request.app.state, request.client.host if request.client else ""
    limits = (state.by_address, address), (state.by_account, form["email"].strip().lower())
    if not all(throttle.allows(name) for throttle, name in limits):
        return _sign_in_page(request, 429, "There have been too many attempts. Wait 15 minutes.")
    with site.database.reading() as session:
        user = accounts.user_named(session, form["email"])
    if not accounts.has_password(user, form["password"]) or user is None:
        return _sign_in_page(request, 401, "That address and password don't fit.")
    for throttle, name in limits:
        throttle.forgive(name)
    with site.database.writing() as session:
        return signed_in(site, session, user)


@router.post("/sign-out")
def sign_out(request: Request, site: ThisSite, _: Form) -> Response:
    with site.database.writing() as session:
        if token := accounts.valid_token(session, "session", request.cookies[cookie_name(site)]):
            session.delete(token)
    answer = go_to("/sign-in")
    answer.delete_cookie(cookie_name(site), secure=is_secure(site))
    return answer


def _invitation(session: Session, secret: str) -> Token:
    if token := accounts.valid_token(session, "invitation", secret):
        return token
    raise HTTPException(404, "This link has been used, or has expired. Ask for a new one.")


@router.get("/join/{secret}")
def show_invitation(request: Request, secret: str, site: ThisSite) -> Response:
    with site.database.reading() as session:
        invited = session.get(User, _invitation(session, secret).subject)
    return page(request, "join.html", invited=invited, shortest=accounts.SHORTEST_PASSWORD)


@router.post("/join/{secret}")
def join(secret: str, site: ThisSite, form: OpenForm) -> Response:
    with site.database.reading() as session:
        _invitation(session, secret)
    if len(form["password"]) < accounts.SHORTEST_PASSWORD:
        raise HTTPException(
            400, f"A password needs {accounts.SHORTEST_PASSWORD} characters or more."
        )
    hashed = accounts.hashed_password(form["password"])
    with site.database.writing() as session:
        session.delete(token := _invitation(session, secret))
        if token.subject:
            user = session.get_one(User, token.subject)
        else:
            email = checked_email(form["email"])
            session.add(user := accounts.user_named(session, email) or User(email=email))
            user.is_admin, user.is_disabled = True, False
        user.password_hash = hashed
        session.flush()
        accounts.end_tokens(session, user.id, "session", "invitation")
        return signed_in(site, session, user)
