"""What reviewers have decided about a report.

It is kept by places in the text and by sources' ids, so that it outlasts another check.
"""

import time
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sqlalchemy.orm import Session

from copytrail import Finding, Report
from copytrail.model.score import Review, finding_labels
from copytrail.server.submissions import announce, described_check, percentage, stamp
from copytrail.server.tables import Decision, Submission


def _place(finding: Finding) -> str:
    return f"{finding.start}-{finding.end}"


def _labelled(report: Report) -> dict[str, Finding]:
    return dict(zip(finding_labels(report), report.findings, strict=True))


def _lies_in(finding: Finding, place: str) -> bool:
    start, end = map(int, place.split("-"))
    return start <= finding.start and finding.end <= end


def dismissals(submission: Submission, report: Report) -> dict[str, dict[str, str]]:
    """By the findings' labels: the `reason`, and `by` whom and `on` which day.

    A finding that another check has made smaller, or split, is still dismissed.
    """
    return {
        label: why
        for label, finding in _labelled(report).items()
        for place, why in submission.review.get("dismissed", {}).items()
        if _lies_in(finding, place)
    }


def _reviewed_share(submission: Submission, report: Report) -> float | None:
    review = Review(dismissals(submission, report), **page_settings(submission, report))
    return review.share(report) if review else None


def _keep(session: Session, submission: Submission, report: Report, **decided: Any) -> None:
    before = percentage(submission)
    submission.review = submission.review | decided
    submission.reviewed = _reviewed_share(submission, report)
    if percentage(submission) != before:
        announce(session, submission, "SIMILARITY_UPDATED", described_check(submission))


def decide(
    session: Session,
    submission: Submission,
    report: Report,
    who: str,
    label: str,
    reason: str | None,
) -> None:
    """Without a reason the finding is restored. Raises `KeyError` for an unknown label."""
    findings, kept = _labelled(report), submission.review.get("dismissed", {})
    finding = findings[label]
    dismissed = {place: why for place, why in kept.items() if not _lies_in(finding, place)}
    others = dismissals(submission, report).items()
    dismissed |= {_place(findings[other]): why for other, why in others if other != label}
    if reason:
        dismissed[_place(finding)] = {"reason": reason, "by": who, "on": stamp(time.time())[:10]}
    _keep(session, submission, report, dismissed=dismissed)
    what = f"dismissed finding {label}: {reason}" if reason else f"restored finding {label}"
    session.add(Decision(subject=submission.id, who=who, what=what))


def page_settings(submission: Submission, report: Report) -> dict[str, Any]:
    """The sources are given by their numbers on the page."""
    kept = {"quotes": True, "shortest": 0, "unticked": []} | submission.review.get("settings", {})
    # Erasure changes a source's id, and not its number.
    numbers = {*submission.review.get("numbers", ()), *_numbers(report, kept["unticked"])}
    return dict(kept, unticked=sorted(numbers))


def _numbers(report: Report, ids: Collection[str]) -> list[int]:
    return [number for number, source in enumerate(report.sources, 1) if source.id in ids]


def carry_over(submission: Submission, report: Report) -> None:
    """To the report of another check."""
    if settings := submission.review.get("settings"):
        submission.review = submission.review | {"numbers": _numbers(report, settings["unticked"])}
    submission.reviewed = _reviewed_share(submission, report)


def save_settings(
    session: Session, submission: Submission, report: Report, who: str, given: Mapping[str, Any]
) -> None:
    numbers: Sequence[int] = given["unticked"]
    ids = [source.id for n, source in enumerate(report.sources, 1) if n in numbers]
    _keep(
        session,
        submission,
        report,
        settings=dict(given, unticked=ids),
        numbers=_numbers(report, ids),
    )
    parts = [f"quotations {'counted' if given['quotes'] else 'not counted'}"]
    parts += [f"no matches under {given['shortest']} words"] if given["shortest"] else []
    parts += [f"without sources {', '.join(map(str, numbers))}"] if numbers else []
    session.add(
        Decision(subject=submission.id, who=who, what=f"set the page to {'; '.join(parts)}")
    )
