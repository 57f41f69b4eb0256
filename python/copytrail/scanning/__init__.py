"""Compares a set of documents with one another."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal, Unpack

from copytrail.archive.lookup import Lookup
from copytrail.checking.entry_points import Against, open_against
from copytrail.checking.options import Keywords, Options
from copytrail.document import Inputs
from copytrail.errors import InputError, ReadError
from copytrail.reading.skipped import warn_failed
from copytrail.report import Failure
from copytrail.scanning.alignments import Aligner
from copytrail.scanning.members import read_members
from copytrail.scanning.pairs import Pairing
from copytrail.scanning.result import Cluster, LikelyTemplate, Pair, Scan
from copytrail.scanning.templates import likely_templates

__all__ = ["Cluster", "LikelyTemplate", "Pair", "Scan", "scan"]


def scan(
    documents: Inputs,
    against: Against = (),
    *,
    author_from: Literal["folder"] | None = None,
    min_similarity: float = 0.0,
    progress: Callable[[str], None] | None = None,
    **options: Unpack[Keywords],
) -> Scan:
    """Finds the similar pairs within a set, and between it and `against`.

    Two documents by one author are never a pair. With a profile, the pairs are exactly those at or
    above its threshold. `progress` gets an id for each document read, and again when it is aligned.
    """
    chosen, advance = Options.of(**options), progress or (lambda _: None)
    shards = open_against(against, chosen)
    lookup = Lookup(shards, chosen) if shards.all else None
    read, failed = read_members(documents, chosen, author_from, advance)
    members = [member for member in read if not chosen.reason_to_leave_out(member.id, {})]
    excluded = len(read) - len(members)
    found = Aligner(members, lookup, chosen).run(advance) if members else None

    scored, remarks = [], []
    for member in members if found else ():
        assert found
        alone = found.alone[member.digest]
        if isinstance(alone, ReadError):
            failed.append(Failure(member.id, alone.cause))
            warn_failed(failed[-1])
            continue
        scored.append(member)
        remarks.append(replace(alone, document=member.id))
    if not found or len(scored) < (1 if lookup else 2):
        raise InputError(
            "a scan needs two readable documents, or one and something to check against"
        )

    pairing = Pairing(scored, found, chosen)
    pairs, clusters = pairing.ranked(min_similarity)
    moved = "The archive has this same text from a file that is gone, taken to be this one moved."
    remarks = [
        replace(r, notes=(*r.notes, moved)) if r.document in pairing.moved else r for r in remarks
    ]
    notes = {
        "Pairs by one author, not reported": pairing.same_author,
        "Documents left out by a rule": excluded + pairing.left_out,
    }
    limited = ["Very many documents share one passage; not all their pairs are listed."]
    return Scan(
        pairs=pairs,
        clusters=clusters,
        documents=tuple(member.id for member in scored),
        failed=tuple(failed),
        likely_templates=likely_templates(scored, found),
        remarks=tuple(r for r in remarks if r.flags or r.notes or r.set_aside),
        aligned=len({frozenset(pair) for pair in found.directed}),
        notes=(*(f"{what}: {n:,}." for what, n in notes.items() if n), *limited * found.limited),
        settings=chosen.described
        + (f"pairs under {min_similarity:.0%} left out",) * bool(min_similarity),
    )
