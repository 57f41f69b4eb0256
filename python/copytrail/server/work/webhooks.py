"""Signed calls to the plugins."""

import base64
import hmac
import time
from functools import cache

import httpx2

from copytrail.server.submissions import stamp
from copytrail.server.tables import Delivery, Job, Webhook, storable
from copytrail.server.work.context import JobContext

# In seconds, after each failure. They add up to two days.
_PAUSES = (2, 10, 60, 300, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600, 24 * 3600)


@cache
def _client() -> httpx2.Client:
    return httpx2.Client(follow_redirects=False, trust_env=False, timeout=20)


def deliver(context: JobContext, job: Job) -> None:
    with context.database.reading() as session:
        known = session.get(Delivery, job.subject)
        hook = known and session.get(Webhook, known.webhook_id)
    if not (known and hook):
        context.drop(job)
        return
    is_done, outcome = False, "not sent, since its host is no longer given as --webhook-host"
    if context.config.allows_webhook(hook.url):
        is_done, outcome = _post(hook, known)
    with context.finishing([job]) as session:
        if delivery := session.get(Delivery, known.id):
            delivery.attempts = [*delivery.attempts, f"{stamp(time.time())} {outcome}"]
            if is_done or len(delivery.attempts) > len(_PAUSES):
                delivery.status = "COMPLETE" if is_done else "ERROR"
            else:
                later = time.time() + _PAUSES[len(delivery.attempts) - 1]
                session.add(Job(kind="deliver", subject=delivery.id, not_before=later))


def _post(hook: Webhook, delivery: Delivery) -> tuple[bool, str]:
    body = delivery.body.encode()
    headers = {
        "Content-Type": "application/json",
        "X-Turnitin-EventType": delivery.event,
        "X-Turnitin-Signature": hmac.digest(base64.b64decode(hook.secret), body, "sha256").hex(),
    }
    try:
        # The answer's body is never read, so it can be neither endless nor shown.
        with _client().stream("POST", hook.url, content=body, headers=headers) as answer:
            note = ", a redirect, which is not followed" if answer.is_redirect else ""
            return answer.is_success, f"answered {answer.status_code}{note}"
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        return False, storable(f"failed: {type(error).__name__} {error}")[:300]
