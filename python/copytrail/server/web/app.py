"""Puts the routes together, with what holds for all of them."""

import secrets
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.sessions import SessionMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from copytrail import CopytrailError, __version__
from copytrail.server.accounts import Throttle
from copytrail.server.site import Site
from copytrail.server.web import (
    admin,
    api,
    api_webhooks,
    collections,
    downloads,
    openid,
    reports,
    signing_in,
)
from copytrail.server.web.grouping import GroupWriter
from copytrail.server.web.guards import SignInNeededError, is_secure, limit_body
from copytrail.server.web.pages import page

_MOST_BODY_BYTES = 1_000_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def create_app(site: Site) -> FastAPI:
    # FastAPI's own pages load their scripts from another host.
    app = FastAPI(
        title="copytrail",
        version=__version__,
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        # Its records would hold the links' secrets, and a variable can have them sent away.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.site, app.state.writer = site, GroupWriter(site.database)
    app.state.by_account, app.state.by_address = Throttle(10), Throttle(100)
    app.state.provider = openid.provider(site.config)
    app.include_router(api.router)
    app.include_router(api_webhooks.router)
    pages = signing_in, openid, collections, downloads, admin
    for router in (api.beside, *reports.ROUTERS, *(module.router for module in pages)):
        app.include_router(router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (
        HTTPException,
        RequestValidationError,
        CopytrailError,
        SignInNeededError,
        Exception,
    ):
        app.add_exception_handler(kind, _answer_error)
    if app.state.provider:
        # It holds only the state of a sign-in with OpenID.
        app.add_middleware(
            SessionMiddleware,
            secret_key=secrets.token_hex(32),
            session_cookie="copytrail_openid",
            max_age=600,
            https_only=is_secure(site),
        )
    app.add_middleware(_Safeguards)
    return app


def _answer_error(request: Request, error: Exception) -> Response:
    headers: Any = None
    match error:
        case SignInNeededError():
            return RedirectResponse("/sign-in", 303)
        case HTTPException():
            status, message, headers = error.status_code, error.detail, error.headers
        case RequestValidationError():
            faults = (
                f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()
            )
            status, message = 400, "; ".join(faults)
        case CopytrailError():
            status, message = 409, str(error)
        case _:
            status, message = 500, "The server has failed at this. Its log says why."
    if "text/html" in request.headers.get("accept", "") and not request.url.path.startswith("/api"):
        return page(request, "message.html", status, message=message)
    shown = message.encode(errors="replace").decode()
    return JSONResponse({"success": False, "status": status, "message": shown}, status, headers)


class _Safeguards:
    """Every answer has the headers, and a body is small unless its route allows more."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        received = 0
        scope["most_bytes"] = _MOST_BODY_BYTES

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            limit_body(received, scope["most_bytes"])
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await self._app(scope, counted, with_headers)
