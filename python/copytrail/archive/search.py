"""Retrieves a document's candidates, aligns them and scores them, where their text is."""

from collections.abc import Sequence
from typing import NamedTuple

from copytrail import _native
from copytrail.archive.entry import Archived, Entry
from copytrail.checking.scoring import Scored
from copytrail.checking.subject import Subject


class Hit(NamedTuple):
    entry: Entry
    passages: "list[_native._Passage]"
    scored: Scored
    text: str | None


class Found(NamedTuple):
    hits: list[Hit]
    limited: bool
    standings: "list[_native._Standing]"
    """With `whole`, what the limit on candidates must be decided from."""


def search(
    subject: Subject,
    snapshots: Sequence[_native.Snapshot],
    *,
    with_text: bool = False,
    whole: "_native._Whole | None" = None,
) -> Found:
    """`whole` describes the archive that these snapshots are only a part of."""
    options = subject.options
    screen = not options.judges_every_candidate
    candidates, limited, standings = _native.candidates(
        subject.suspect, snapshots, True, screen, whole
    )
    aligned, hits = _native.align_candidates(subject.suspect, candidates), []
    for candidate, passages in zip(candidates, aligned, strict=True):
        if screen and not passages:
            continue
        entry = Archived.of(candidate.stored).entry
        text = candidate.stored.text() if with_text or options.needs_source_text else ""
        scored = subject.score(entry.document(text)) if options.needs_source_text else Scored()
        if passages or scored.is_finding:
            hits.append(Hit(entry, passages, scored, text if with_text else None))
    return Found(hits, limited, standings)
