"""Compares a set of documents with one another."""

from collections.abc import Callable
from dataclasses import replace

from copytrail.engine.corpus import ShardCorpus
from copytrail.engine.scanning.batch import Batch
from copytrail.engine.scanning.members import read_members
from copytrail.engine.scanning.pairs import Least, Pairing
from copytrail.engine.scanning.rows import author_rows
from copytrail.engine.scanning.wordings import common_wordings
from copytrail.engine.settings import Settings
from copytrail.errors import InputError
from copytrail.model.document import Inputs
from copytrail.model.identity import with_known_metadata
from copytrail.model.notice import ABOUT_THE_SEARCH, Notice, NoticeCode
from copytrail.model.report import Failure, Report
from copytrail.model.scan import Scan
from copytrail.model.score import with_figures
from copytrail.store.shards import Shards
from copytrail.system.notices import notify_unread

_LIMITED = "Very many documents share one passage; each is listed only with its closest pairs."


def scan_set(
    documents: Inputs,
    against: Shards,
    settings: Settings,
    author_from: str | None,
    least: Least,
    progress: Callable[[str], None],
) -> Scan:
    read = read_members(documents, settings, author_from, progress)
    members = [d for d in read.documents if not settings.exclusion.reason(d.id, {})]
    excluded, failed = len(read.documents) - len(members), read.failed
    if against.all:
        archive = ShardCorpus(against)
        members = [with_known_metadata(m, archive.namesakes(m.id)) for m in members]
    settings.searched_in = ("the set", *settings.searched_in)
    batch, reports = Batch(members, against, settings), []
    for member, report in zip(members, batch.reports(progress), strict=True):
        if isinstance(report, Failure):
            failed.append(report)
            read.meta_of_unread[member.id] = member.meta
            notify_unread(report)
        else:
            reports.append(report)
    if len(reports) < (1 if against.all or settings.readings else 2):
        raise InputError(
            "a scan needs two readable documents, or one and something to check against"
        )

    pairing = Pairing(members, reports, against, settings, batch.in_class)
    pairs, clusters = pairing.ranked(least)
    left_out = {i.id for r in reports for i in r.left_out if i.reason in ("excluded", "later")}
    counts: list[tuple[NoticeCode, str, int]] = [
        ("same-author", "Pairs by one author, not reported", len(batch.by_one_author)),
        ("excluded", "Documents left out by a rule", excluded + len(left_out)),
        ("receipts", "Receipts and index pages, passed over", read.receipts),
    ]
    notices = [Notice(code, f"{what}: {count:,}.") for code, what, count in counts if count]
    if any(report.limited for report in reports):
        notices.append(Notice("limited", _LIMITED))
    described = settings.described
    if least.identical:
        described += (f"pairs under {least.identical:.0%} word for word left out",)
    if least.similarity:
        described += (f"pairs under {least.similarity:.0%} left out",)
    common, templates = common_wordings(reports)
    return Scan(
        pairs=pairs,
        clusters=clusters,
        documents=tuple(report.document for report in reports),
        failed=tuple(failed),
        likely_templates=(*batch.prompts, *templates),
        remarks=tuple(filter(None, map(_remark, reports))),
        aligned=len(batch.aligned),
        notices=(*notices, *settings.not_searched),
        authors=author_rows(reports, read, failed),
        duplicates=pairing.duplicates(least),
        common=common,
        reports=tuple(reports),
        settings=described,
    )


def _remark(report: Report) -> Report | None:
    own = tuple(notice for notice in report.notices if notice.code not in ABOUT_THE_SEARCH)
    if not (report.flags or own or report.set_aside):
        return None
    return with_figures(replace(report, sources=(), findings=(), notices=own), ())
