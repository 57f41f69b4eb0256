"""What a document can be checked against."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from copytrail import _native
from copytrail.engine.identity import Relation, relation, with_known_metadata
from copytrail.engine.query import Query
from copytrail.engine.wording import match_candidates, match_documents
from copytrail.model.alignment import Match
from copytrail.model.document import Document
from copytrail.model.header import Header
from copytrail.store.shards import Shards
from copytrail.store.versions import count_texts, decoded, id_tag

if TYPE_CHECKING:
    from copytrail.engine.meaning.retrieval import Nearest


@dataclass(frozen=True, slots=True)
class Evidence:
    """What a corpus has on a document."""

    matches: Sequence[Match]
    limited: bool = False
    namesakes: Sequence[Header] = ()
    """What it holds under the document's id."""
    others: int = 1
    """How many texts it holds under other ids."""
    is_chosen: bool = False
    """The user named these very sources, so each is listed, even the document itself."""
    identical: str | None = None
    """The id of another document with the same text, in an archive on disk."""


class Corpus(Protocol):
    def search(self, query: Query) -> Evidence: ...


class ChosenDocuments:
    def __init__(self, sources: Sequence[Document]) -> None:
        self._sources = sources

    def search(self, query: Query) -> Evidence:
        matches = match_chosen(query, self._sources)
        return Evidence(matches, others=len(self._sources), is_chosen=True)


def match_chosen(query: Query, sources: Sequence[Document]) -> list[Match]:
    """A match for each source, whether or not it shares anything."""
    matches = match_documents(query, sources)
    if query.settings.options["meaning"]:
        from copytrail.engine.meaning import with_source

        return [with_source(query, *pair) for pair in zip(matches, sources, strict=True)]
    return matches


class ShardCorpus:
    """Any number of archives and shards, searched as if they were one."""

    def __init__(self, shards: Shards, in_scan: bool = False) -> None:
        """A scan needs its sources' texts, and tells by itself which are its own documents."""
        self.shards = shards
        self._in_scan = in_scan

    def search(self, query: Query) -> Evidence:
        return self.search_part(query, None)[0]

    def search_part(
        self, query: Query, whole: _native.Whole | None, nearest: "Nearest | None" = None
    ) -> tuple[Evidence, _native.Standings]:
        """`whole` and `nearest` describe the archive that this one shard is a part of. The
        standings are what its limit on candidates must be decided from."""
        exclusion = query.settings.exclusion

        def is_left_out(stored: bytes) -> bool:
            header = decoded(stored)
            return exclusion.reason(header.id, header.meta) is not None

        def work(snapshots: list[_native.Snapshot]) -> tuple[Evidence, _native.Standings]:
            screen = not query.settings.judges_every_candidate
            # Archives of format 1 have other fingerprints, and are searched apart.
            found = [
                _native.retrieve(
                    query.suspect,
                    [snapshot for snapshot in snapshots if snapshot.analysis == analysis],
                    all_if_small=True,
                    screen=screen,
                    is_left_out=is_left_out if exclusion.patterns or exclusion.before else None,
                    whole=whole,
                )
                for analysis in sorted({snapshot.analysis for snapshot in snapshots})
            ]
            namesakes = _namesakes(query.document.id, snapshots)
            own = [] if self._in_scan else _own_entries(query.document, namesakes)
            matches = [
                m for part in found for m in match_candidates(query, part, own, self._in_scan)
            ]
            if query.settings.options["meaning"]:
                from copytrail.engine.meaning import with_archive

                matches = with_archive(
                    query, matches, snapshots, own, found=nearest, with_text=self._in_scan
                )
            evidence = Evidence(
                matches,
                any(part.limited for part in found),
                namesakes,
                count_texts(snapshots) - len(namesakes),
                identical=self._identical(query.document, matches, snapshots),
            )
            return evidence, found[0].standings

        return self.shards.read(work)

    def nearest(self, query: Query) -> "Nearest":
        """This part's share of the windows that are closest in meaning."""
        from copytrail.engine.meaning import nearest_in

        def work(snapshots: list[_native.Snapshot]) -> "Nearest":
            own = _own_entries(query.document, _namesakes(query.document.id, snapshots))
            return nearest_in(query, snapshots, own)

        return self.shards.read(work)

    def namesakes(self, document_id: str) -> list[Header]:
        return self.shards.read(lambda snapshots: _namesakes(document_id, snapshots))

    def _identical(
        self, document: Document, matches: list[Match], snapshots: list[_native.Snapshot]
    ) -> str | None:
        headers = (match.header for match in matches if match.header.digest == document.digest)
        others = sorted(header.id for header in headers if header.id != document.id)
        if not others:
            return None
        on_disk = [s for s, shard in zip(snapshots, self.shards.all, strict=True) if shard.folder]
        return next((other for other in others if _namesakes(other, on_disk)), None)


def _own_entries(document: Document, namesakes: list[Header]) -> list[Header]:
    known = with_known_metadata(document, namesakes)
    return [header for header in namesakes if relation(known, header) is Relation.ITSELF]


def _namesakes(document_id: str, snapshots: list[_native.Snapshot]) -> list[Header]:
    tag = id_tag(document_id)
    return [decoded(stored.header) for snapshot in snapshots for stored in snapshot.find(tag)]
