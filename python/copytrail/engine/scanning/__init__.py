"""Compares a set of documents with one another."""

from collections.abc import Callable

from copytrail.engine.corpus import ShardCorpus
from copytrail.engine.credit import without_sources
from copytrail.engine.identity import with_known_metadata
from copytrail.engine.scanning.authors import author_rows, member_report
from copytrail.engine.scanning.comparison import SetComparison
from copytrail.engine.scanning.members import read_members
from copytrail.engine.scanning.pairs import Least, Pairing
from copytrail.engine.scanning.set_corpus import text_key
from copytrail.engine.settings import Settings
from copytrail.errors import InputError, ReadError
from copytrail.model.document import Inputs
from copytrail.model.meta import author_names
from copytrail.model.notice import Notice, NoticeCode
from copytrail.model.report import Failure
from copytrail.model.scan import Scan
from copytrail.store.shards import Shards
from copytrail.system.notices import notify_unread

_LIMITED = "Very many documents share one passage; each is listed only with its closest pairs."


def scan_set(
    documents: Inputs,
    against: Shards | None,
    settings: Settings,
    author_from: str | None,
    least: Least,
    progress: Callable[[str], None],
) -> Scan:
    read = read_members(documents, settings, author_from, progress)
    members = [d for d in read.documents if not settings.exclusion.reason(d.id, {})]
    excluded, failed = len(read.documents) - len(members), read.failed
    archive = ShardCorpus(against, in_scan=True) if against else None
    if archive:
        members = [with_known_metadata(m, archive.namesakes(m.id)) for m in members]
    compared = SetComparison(members, archive, settings)
    compared.run(progress)

    scored = []
    for member in members:
        outcome = compared.reports[text_key(member)]
        if isinstance(outcome, ReadError):
            failed.append(Failure(member.id, outcome.cause))
            read.authors_of_unread[member.id] = author_names(member.meta)
            notify_unread(failed[-1])
        else:
            scored.append((member, outcome))
    if len(scored) < (1 if archive else 2):
        raise InputError(
            "a scan needs two readable documents, or one and something to check against"
        )

    pairing = Pairing([member for member, _ in scored], compared, settings)
    pairs, clusters = pairing.ranked(least)
    sources, ids = pairing.sources(), pairing.ids()
    reports = tuple(
        member_report(
            member, report, sources.get(member.id, ()), compared.texts[text_key(member)], ids
        )
        for member, report in scored
    )
    counts: list[tuple[NoticeCode, str, int]] = [
        ("same-author", "Pairs by one author, not reported", pairing.same_author),
        ("excluded", "Documents left out by a rule", excluded + pairing.left_out),
        ("receipts", "Receipts and index pages, passed over", read.receipts),
    ]
    notices = [Notice(code, f"{what}: {count:,}.") for code, what, count in counts if count]
    described = settings.described
    if pairing.limited:
        notices.append(Notice("limited", _LIMITED))
    if least.identical:
        described += (f"pairs under {least.identical:.0%} word for word left out",)
    if least.similarity:
        described += (f"pairs under {least.similarity:.0%} left out",)
    return Scan(
        pairs=pairs,
        clusters=clusters,
        documents=tuple(report.document for report in reports),
        failed=tuple(failed),
        likely_templates=compared.likely_templates,
        remarks=tuple(without_sources(r) for r in reports if r.flags or r.notices or r.set_aside),
        aligned=len({frozenset(pair) for pair in compared.aligned}),
        notices=tuple(notices),
        authors=author_rows(reports, read, failed),
        duplicates=pairing.duplicates(least),
        reports=reports,
        settings=described,
    )
