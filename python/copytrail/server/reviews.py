"""What reviewers have decided about a report.

It is kept by places in the text and by sources' ids, so that it outlasts another check.
"""

import time
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy.orm import Session

from copytrail import Finding, Report
from copytrail.server.submissions import announce, described_check, percentage, stamp
from copytrail.server.tables import Decision, Submission
from copytrail.views import labels


def _place(finding: Finding) -> str:
    return f"{finding.start}-{finding.end}"


def _labelled(report: Report) -> dict[str, Finding]:
    return dict(zip(labels.finding_labels(report), report.findings, strict=True))


def dismissals(submission: Submission, report: Report) -> dict[str, dict[str, str]]:
    """By the findings' labels: the `reason`, and `by` whom and `on` which day."""
    kept = submission.review.get("dismissed", {})
    return {label: kept[_place(f)] for label, f in _labelled(report).items() if _place(f) in kept}


def reviewed_share(submission: Submission, report: Report) -> float | None:
    dismissed = dismissals(submission, report)
    return labels.reviewed_share(report, dismissed) if dismissed else None


def decide(
    session: Session,
    submission: Submission,
    report: Report,
    who: str,
    label: str,
    reason: str | None,
) -> None:
    """Without a reason the finding is restored. Raises `KeyError` for an unknown label."""
    place, before = _place(_labelled(report)[label]), percentage(submission)
    dismissed = {
        key: own for key, own in submission.review.get("dismissed", {}).items() if key != place
    }
    if reason:
        dismissed[place] = {"reason": reason, "by": who, "on": stamp(time.time())[:10]}
    submission.review = submission.review | {"dismissed": dismissed}
    submission.reviewed = reviewed_share(submission, report)
    what = f"dismissed finding {label}: {reason}" if reason else f"restored finding {label}"
    session.add(Decision(subject=submission.id, who=who, what=what))
    if percentage(submission) != before:
        announce(session, submission, "SIMILARITY_UPDATED", described_check(submission))


def page_settings(submission: Submission, report: Report) -> dict[str, Any]:
    """The sources are given by their numbers on the page."""
    kept = {"quotes": True, "shortest": 0, "unticked": []} | submission.review.get("settings", {})
    numbers = [n for n, source in enumerate(report.sources, 1) if source.id in kept["unticked"]]
    return dict(kept, unticked=numbers)


def save_settings(
    session: Session, submission: Submission, report: Report, who: str, given: Mapping[str, Any]
) -> None:
    numbers: Sequence[int] = given["unticked"]
    ids = [source.id for n, source in enumerate(report.sources, 1) if n in numbers]
    submission.review = submission.review | {"settings": dict(given, unticked=ids)}
    parts = [f"quotations {'counted' if given['quotes'] else 'not counted'}"]
    parts += [f"no matches under {given['shortest']} words"] if given["shortest"] else []
    parts += [f"without sources {', '.join(map(str, numbers))}"] if numbers else []
    session.add(
        Decision(subject=submission.id, who=who, what=f"set the page to {'; '.join(parts)}")
    )
