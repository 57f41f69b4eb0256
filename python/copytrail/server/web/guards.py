"""Who is asking, and whether they may. What is not theirs does not exist for them."""

import re
import secrets
from collections.abc import AsyncIterator
from typing import Annotated, Any
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPBearer
from sqlalchemy.orm import Session
from starlette.datastructures import FormData
from starlette.requests import HTTPConnection

from copytrail.server import accounts
from copytrail.server.site import Site
from copytrail.server.tables import Collection, Member, Submission, User, storable

MOST_DROP_BYTES, MOST_DROP_FILES = 2_000_000_000, 5000
_ID = re.compile(r"[0-9a-f-]{36}")
_TENANT = "SELECT tenant FROM api_keys WHERE hash = :key AND NOT is_revoked"


class SignInNeededError(Exception):
    pass


def is_id(text: str) -> bool:
    return bool(_ID.fullmatch(text))


def not_found() -> HTTPException:
    return HTTPException(404, "There is no such thing here, or it is not yours.")


def limit_body(size: int, most: int) -> None:
    if size > most:
        raise HTTPException(413, f"That is over the limit of {most // 10**6:,} MB.")


def allow_body(request: Request, most: int) -> None:
    request.scope["most_bytes"] = most
    limit_body(int(request.headers.get("content-length", 0)), most)


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


ThisSite = Annotated[Site, Depends(_site)]


def is_secure(site: Site) -> bool:
    return site.config.url.startswith("https:")


def cookie_name(site: Site) -> str:
    return "__Host-copytrail" if is_secure(site) else "copytrail"


async def looked_up(site: Site, query: str, key: str) -> str | None:
    """SQLite has one value sooner than a thread could take over, and never waits."""
    if site.database.is_sqlite:
        return site.database.value(query, key)
    return await run_in_threadpool(site.database.value, query, key)


class _KeyHolder(HTTPBearer):
    """It has no dependency of its own, since FastAPI works each out anew for every request."""

    async def __call__(self, request: HTTPConnection) -> Any:
        given, site = await super().__call__(request), request.app.state.site
        if given and (name := await looked_up(site, _TENANT, accounts.digest(given.credentials))):
            return name
        raise HTTPException(
            401, "The key is missing, wrong or revoked.", {"WWW-Authenticate": "Bearer"}
        )


def _user(request: Request, site: ThisSite) -> User:
    secret = request.cookies.get(cookie_name(site), "")
    with site.database.reading() as session:
        token = accounts.valid_token(session, "session", secret)
        user = token and session.get(User, token.subject)
    if not user or user.is_disabled:
        raise SignInNeededError
    request.state.user, request.state.csrf = user, accounts.digest(f"form {secret}")
    return user


Tenant = Annotated[str, Depends(_KeyHolder(scheme_name="HTTPBearer", auto_error=False))]
SignedIn = Annotated[User, Depends(_user)]


async def _admin(user: SignedIn) -> User:
    if not user.is_admin:
        raise HTTPException(403, "Only an administrator may do this.")
    return user


def own_collection(session: Session, user: User, collection_id: str) -> Collection:
    found = session.get(Collection, collection_id) if is_id(collection_id) else None
    membership = session.get(Member, (found.id, user.id)) if found else None
    if not found or found.is_deleted or not (user.is_admin or membership):
        raise not_found()
    return found


def live_submission(session: Session, submission_id: str) -> Submission:
    found = session.get(Submission, submission_id) if is_id(submission_id) else None
    if not found or found.status == "DELETED":
        raise not_found()
    return found


def _collection(collection_id: str, site: ThisSite, user: SignedIn) -> Collection:
    with site.database.reading() as session:
        return own_collection(session, user, collection_id)


Admin = Annotated[User, Depends(_admin)]
OwnCollection = Annotated[Collection, Depends(_collection)]


def require_same_origin(request: Request, site: Site) -> None:
    """A browser says where a form came from. This also covers those that need no session."""
    origin = request.headers.get("origin")
    own = (urlsplit(site.config.url).netloc, request.headers.get("host"))
    if origin is not None and origin.partition("://")[2] not in own:
        raise HTTPException(403, "That form was sent from another site.")


def require_csrf(request: Request, given: object) -> None:
    if not secrets.compare_digest(storable(str(given)).encode(), request.state.csrf.encode()):
        raise HTTPException(403, "That page is out of date. Load it again.")


class Fields:
    def __init__(self, form: FormData) -> None:
        self.form = form

    def __getitem__(self, name: str) -> str:
        value = self.form.get(name)
        return storable(value)[:500] if isinstance(value, str) else ""


async def _open_form(request: Request, site: ThisSite) -> AsyncIterator[Fields]:
    require_same_origin(request, site)
    async with request.form(max_files=MOST_DROP_FILES) as form:
        yield Fields(form)


OpenForm = Annotated[Fields, Depends(_open_form)]


async def _form(request: Request, _: SignedIn, fields: OpenForm) -> Fields:
    require_csrf(request, fields["csrf"])
    return fields


Form = Annotated[Fields, Depends(_form)]
