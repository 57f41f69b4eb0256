"""Compares a set of documents with one another."""

from collections.abc import Callable
from dataclasses import replace

from copytrail.engine.corpus import ShardCorpus
from copytrail.engine.credit import without_sources
from copytrail.engine.identity import with_known_metadata
from copytrail.engine.scanning.comparison import SetComparison, text_key
from copytrail.engine.scanning.members import read_members
from copytrail.engine.scanning.pairs import Pairing
from copytrail.engine.settings import Settings
from copytrail.errors import InputError, ReadError
from copytrail.model.document import Inputs
from copytrail.model.notice import Notice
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
    min_similarity: float,
    progress: Callable[[str], None],
) -> Scan:
    read, failed = read_members(documents, settings, author_from, progress)
    members = [member for member in read if not settings.exclusion.reason(member.id, {})]
    excluded = len(read) - len(members)
    archive = ShardCorpus(against, with_text=True) if against else None
    if archive:
        members = [with_known_metadata(m, archive.namesakes(m.id)) for m in members]
    compared = SetComparison(members, archive, settings)
    compared.run(progress)

    scored, remarks = [], []
    for member in members:
        alone = compared.reports[text_key(member)]
        if isinstance(alone, ReadError):
            failed.append(Failure(member.id, alone.cause))
            notify_unread(failed[-1])
        else:
            scored.append(member)
            others = [n for n in alone.notices if n not in compared.texts[text_key(member)].notices]
            notices = (*member.notices, *others)
            remarks.append(replace(without_sources(alone), document=member.id, notices=notices))
    if len(scored) < (1 if archive else 2):
        raise InputError(
            "a scan needs two readable documents, or one and something to check against"
        )

    pairing = Pairing(scored, compared, settings)
    pairs, clusters = pairing.ranked(min_similarity)
    about_set, described = [], settings.described
    if count := pairing.same_author:
        about_set.append(Notice("same-author", f"Pairs by one author, not reported: {count:,}."))
    if count := excluded + pairing.left_out:
        about_set.append(Notice("excluded", f"Documents left out by a rule: {count:,}."))
    if compared.limited:
        about_set.append(Notice("limited", _LIMITED))
    if min_similarity:
        described += (f"pairs under {min_similarity:.0%} left out",)
    return Scan(
        pairs=pairs,
        clusters=clusters,
        documents=tuple(member.id for member in scored),
        failed=tuple(failed),
        likely_templates=compared.likely_templates,
        remarks=tuple(r for r in remarks if r.flags or r.notices or r.set_aside),
        aligned=len({frozenset(pair) for pair in compared.aligned}),
        notices=tuple(about_set),
        settings=described,
    )
