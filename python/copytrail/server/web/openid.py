"""Sign-in through an OpenID Connect provider, for people whom the administrator has added."""

import logging
import os
from typing import Any

from authlib.integrations.starlette_client import OAuth
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from sqlalchemy import select

from copytrail.server import accounts
from copytrail.server.config import Config
from copytrail.server.site import Site
from copytrail.server.tables import User, storable
from copytrail.server.web.guards import ThisSite, not_found
from copytrail.server.web.signing_in import signed_in

router = APIRouter()


def provider(config: Config) -> Any:
    if config.oidc_issuer is None:
        return None
    return OAuth().register(
        "provider",
        client_id=config.oidc_client_id,
        client_secret=os.environ["COPYTRAIL_OIDC_SECRET"],
        server_metadata_url=f"{config.oidc_issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid email", "code_challenge_method": "S256"},
    )


async def _ask(request: Request, step: str, *arguments: str) -> Any:
    if request.app.state.provider is None:
        raise not_found()
    try:
        return await getattr(request.app.state.provider, step)(request, *arguments)
    except Exception as error:  # Authlib passes on those of its HTTP and token libraries
        logging.getLogger("copytrail.server").warning("OpenID sign-in failed: %r", error)
        raise HTTPException(401, "Your organisation's sign-in did not succeed.") from error


@router.get("/openid")
async def start(request: Request, site: ThisSite) -> Any:
    return await _ask(request, "authorize_redirect", f"{site.config.url}/openid/back")


@router.get("/openid/back")
async def finish(request: Request, site: ThisSite) -> Response:
    token = await _ask(request, "authorize_access_token")
    return await run_in_threadpool(_admit, site, token.get("userinfo") or {})


def _admit(site: Site, claims: dict[str, Any]) -> Response:
    """The address counts only once, for an account that has no way to sign in yet."""
    subject = storable(f"{site.config.oidc_issuer} {claims.get('sub')}")
    with site.database.writing() as session:
        user = session.scalar(select(User).where(User.subject == subject))
        is_verified = (
            str(claims.get("email_verified", site.config.oidc_trusts_email)).lower() == "true"
        )
        if user is None and claims.get("sub") and is_verified:
            added = accounts.user_named(session, storable(str(claims.get("email", ""))))
            user = added if added and not (added.subject or added.password_hash) else None
        if user is None or user.is_disabled:
            raise HTTPException(
                403, "You have no account here that signs in this way. Ask the administrator."
            )
        user.subject = subject
        accounts.end_tokens(session, user.id, "invitation")
        return signed_in(site, session, user)
