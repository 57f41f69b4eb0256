"""Where a plugin wants to be called."""

import base64

from fastapi import APIRouter, HTTPException
from sqlalchemy import select
from sqlalchemy.orm import Session

from copytrail.server.submissions import stamp
from copytrail.server.tables import Webhook
from copytrail.server.web.api_models import NewWebhook, WebhookInfo, errors
from copytrail.server.web.guards import Tenant, ThisSite, is_id, not_found

router = APIRouter(prefix="/api/v1/webhooks", responses=errors(404, 413))

_MOST_WEBHOOKS = 100


def _described(hook: Webhook) -> WebhookInfo:
    return WebhookInfo(
        id=hook.id, url=hook.url, event_types=hook.event_types, created_time=stamp(hook.created)
    )


def _all(session: Session, tenant: str) -> list[Webhook]:
    return list(
        session.scalars(select(Webhook).where(Webhook.tenant == tenant).order_by(Webhook.created))
    )


def _own(session: Session, tenant: str, id: str) -> Webhook:
    found = session.get(Webhook, id) if is_id(id) else None
    if not found or found.tenant != tenant:
        raise not_found()
    return found


@router.post("", status_code=201)
def register(given: NewWebhook, site: ThisSite, tenant: Tenant) -> WebhookInfo:
    """The administrator must have listed its host. A known address gets the new secret."""
    if not site.config.allows_webhook(given.url):
        raise HTTPException(
            400, "The server's administrator must first list this host with --webhook-host."
        )
    if not (given.url.startswith("https:") or given.allow_insecure):
        raise HTTPException(400, "An address without https needs allow_insecure.")
    try:
        base64.b64decode(given.signing_secret, validate=True)
    except ValueError:
        raise HTTPException(400, "The signing_secret is not base64.") from None
    with site.database.writing() as session:
        own = {hook.url: hook for hook in _all(session, tenant)}
        if given.url not in own and len(own) >= _MOST_WEBHOOKS:
            raise HTTPException(400, f"There are {_MOST_WEBHOOKS} webhooks already.")
        session.add(hook := own.get(given.url) or Webhook(tenant=tenant, url=given.url))
        hook.secret, hook.event_types = given.signing_secret, given.event_types
        session.flush()
        return _described(hook)


@router.get("")
def list_webhooks(site: ThisSite, tenant: Tenant) -> list[WebhookInfo]:
    """Those of this key's name."""
    with site.database.reading() as session:
        return list(map(_described, _all(session, tenant)))


@router.get("/{id}")
def describe_webhook(id: str, site: ThisSite, tenant: Tenant) -> WebhookInfo:
    """One of them."""
    with site.database.reading() as session:
        return _described(_own(session, tenant, id))


@router.delete("/{id}", status_code=204)
def delete_webhook(id: str, site: ThisSite, tenant: Tenant) -> None:
    """Its waiting calls go with it."""
    with site.database.writing() as session:
        session.delete(_own(session, tenant, id))
