"""One report, for a member or for the holder of a viewer link."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from copytrail import Report
from copytrail.model.score import Review
from copytrail.server import access, accounts, reviews
from copytrail.server.site import Site
from copytrail.server.tables import Collection, Decision, Submission, storable
from copytrail.server.web.guards import (
    SignedIn,
    ThisSite,
    live_submission,
    own_collection,
    require_csrf,
)
from copytrail.server.web.pages import page
from copytrail.views.html import report_page
from copytrail.views.pdf import report_pdf


@dataclass(frozen=True)
class Opened:
    site: Site
    submission: Submission
    viewer: access.Viewer

    def stored(self) -> Report:
        if self.submission.checked is None:
            raise HTTPException(409, "It has no report yet.")
        return self.site.files.report(self.submission.id)

    def report(self, session: Session) -> Report:
        return access.as_seen(session, self.submission, self.stored(), self.viewer)

    def dismissals(self, report: Report) -> dict[str, dict[str, str]]:
        found = reviews.dismissals(self.submission, report)
        if self.viewer.may_review:
            return found
        # A reason may name another student.
        return {
            label: {"reason": "Dismissed by a reviewer", "on": own["on"]}
            for label, own in found.items()
        }

    def pdf(self, session: Session) -> bytes:
        stored = self.stored()
        report = access.as_seen(session, self.submission, stored, self.viewer)
        # The original's pages may have the name in their headers.
        is_blind = session.get_one(Collection, self.submission.collection_id).hides_names
        file = self.site.files.path(self.submission.id, "original")
        original = file.read_bytes() if report.boxes.starts and not is_blind else None
        settings = reviews.page_settings(self.submission, stored)
        return report_pdf(report, original, review=Review(self.dismissals(report), **settings))


def _for_member(request: Request, submission_id: str, site: ThisSite, user: SignedIn) -> Opened:
    with site.database.reading() as session:
        submission = live_submission(session, submission_id)
        own_collection(session, user, submission.collection_id)
        if request.method == "POST":
            require_csrf(request, request.headers.get("x-csrf"))
        return Opened(site, submission, access.member(session, user))


def _for_link(secret: str, site: ThisSite) -> Opened:
    with site.database.reading() as session:
        if (token := accounts.valid_token(session, "viewer", secret)) is None:
            raise HTTPException(
                404, "This link has expired. Open the report again from your course or journal."
            )
        submission = live_submission(session, token.subject)
    viewer = access.Viewer(**token.details, collections=frozenset([submission.collection_id]))
    return Opened(site, submission, viewer)


class _Settings(BaseModel):
    quotes: bool
    shortest: int = Field(ge=0, le=10**6)
    unticked: list[int]


class _Change(BaseModel):
    checked: float
    """Of the report that the page shows."""
    label: str | None = None
    reason: str | None = Field(None, max_length=500)
    settings: _Settings | None = None


def _routes(prefix: str, opener: Callable[..., Opened]) -> APIRouter:
    router, given = APIRouter(prefix=prefix), Depends(opener)

    @router.get("")
    def frame(request: Request, opened: Annotated[Opened, given]) -> Response:
        submission = opened.submission
        with opened.site.database.reading() as session:
            collection = session.get_one(Collection, submission.collection_id)
            log = (
                select(Decision)
                .where(Decision.subject == submission.id)
                .order_by(Decision.id.desc())
            )
            decisions = session.scalars(log).all() if opened.viewer.may_review else ()
        settings = (
            reviews.page_settings(submission, opened.stored()) if submission.checked else None
        )
        return page(
            request,
            "report.html",
            submission=submission,
            collection=collection,
            name=access.name_of(submission, collection),
            log=decisions,
            path=request.url.path,
            state={
                "checked": submission.checked,
                "mayReview": opened.viewer.may_review,
                "settings": settings,
            },
        )

    @router.get("/page")
    def show(opened: Annotated[Opened, given]) -> Response:
        with opened.site.database.reading() as session:
            report = opened.report(session)
        # The page brings its own policy, which allows only its own script.
        headers = {"Content-Security-Policy": "frame-ancestors 'self'"}
        return HTMLResponse(
            report_page([report], dismissed=opened.dismissals(report)), headers=headers
        )

    @router.get("/report.pdf")
    def download(opened: Annotated[Opened, given]) -> Response:
        with opened.site.database.reading() as session:
            headers = {"Content-Disposition": 'attachment; filename="report.pdf"'}
            return Response(opened.pdf(session), media_type="application/pdf", headers=headers)

    @router.post("/review", status_code=204)
    def review(change: _Change, opened: Annotated[Opened, given]) -> None:
        if not opened.viewer.may_review:
            raise HTTPException(403, "This link only lets you read.")
        report, who = opened.stored(), opened.viewer.name
        with opened.site.database.writing() as session:
            submission = live_submission(session, opened.submission.id)
            if change.checked != submission.checked:
                raise HTTPException(409, "It has been checked again since. Load the page again.")
            if change.settings:
                reviews.save_settings(
                    session, submission, report, who, change.settings.model_dump()
                )
            try:
                if change.label is not None:
                    reviews.decide(
                        session,
                        submission,
                        report,
                        who,
                        change.label,
                        storable(change.reason or ""),
                    )
            except KeyError:
                raise HTTPException(400, "There is no such finding.") from None

    return router


ROUTERS = _routes("/submissions/{submission_id}", _for_member), _routes("/view/{secret}", _for_link)
