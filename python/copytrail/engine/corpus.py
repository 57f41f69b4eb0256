"""What a document can be checked against, and what a search of it finds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from copytrail import _native
from copytrail.engine.query import Query
from copytrail.errors import ReadError
from copytrail.model.alignment import UNSCORED, Alignment, Makeup, Match, Piece, Scored
from copytrail.model.document import Document
from copytrail.model.header import Header
from copytrail.model.identity import Relation, relation, with_known_metadata
from copytrail.model.report import CLOSE
from copytrail.store.shards import Shards
from copytrail.store.sources import indexed_in_memory
from copytrail.store.versions import count_texts, decoded, encoded, id_tag

if TYPE_CHECKING:
    from copytrail.engine.meaning.retrieval import Nearest


@dataclass(frozen=True, slots=True)
class Evidence:
    """What a corpus has on a document."""

    matches: Sequence[Match] = ()
    limited: bool = False
    namesakes: Sequence[Header] = ()
    """What it holds under the document's id."""
    others: int = 0
    """How many texts it holds under other ids."""
    blocks: int = 0
    """Its size, against which the counts in `Alignment.phrases` are judged."""
    is_chosen: bool = False
    """The user named these very sources, so each is listed, even the document itself."""
    is_in_set: bool = False
    """The document is one of a set that is compared with itself."""
    identical: str | None = None
    """The id of another document with the same text, in an archive on disk."""
    ranked_hits: _native.RankedHits | None = None
    """For one shard of many: what the limit on candidates must be decided from."""


class Corpus(Protocol):
    def search(self, query: Query) -> Evidence: ...


class ChosenDocuments:
    def __init__(self, sources: Sequence[Document]) -> None:
        self._sources = sources

    def search(self, query: Query) -> Evidence:
        """A match for each source, whether or not it shares anything."""
        overlaps = _native.align_texts(query.suspect, [source.text for source in self._sources])
        matches = [
            _match(Header.of(source), overlap, query.score(source))
            for source, overlap in zip(self._sources, overlaps, strict=True)
        ]
        if query.settings.options["meaning"]:
            from copytrail.engine.meaning import with_source

            pairs = zip(matches, self._sources, strict=True)
            matches = [with_source(query, *pair) for pair in pairs]
        return Evidence(matches, others=len(self._sources), is_chosen=True)


class ShardCorpus:
    """Any number of archives and shards, searched as if they were one."""

    def __init__(self, shards: Shards) -> None:
        self.shards = shards
        self._held: Mapping[bytes, Header] = {}
        self._in_set: _native.KeptBlocks | None = None

    @classmethod
    def of(
        cls, documents: Iterable[Document], meaning: bool, beside: Shards | None = None
    ) -> "ShardCorpus":
        """Indexes them in memory. With `beside`, they are a set to be compared with itself."""
        # Their metadata need not be JSON, so the index gets a header without it. No archive has
        # a version 0.
        given = [(Header.of(Document(own.text, own.id), version=0), own) for own in documents]
        index = indexed_in_memory(((stub, own.text) for stub, own in given), meaning)
        corpus = cls(Shards.joined([index, beside]) if beside else index)
        corpus._held = {encoded(stub): Header.of(own) for stub, own in given}
        corpus._in_set = _native.KeptBlocks(index.snapshots()[0]) if beside else None
        return corpus

    def search(
        self,
        query: Query,
        totals: _native.ArchiveTotals | None = None,
        nearest: "Nearest | None" = None,
    ) -> Evidence:
        """`totals` and `nearest` describe the archive that this one shard is a part of."""
        [found] = self.search_many([query], totals, nearest)
        if isinstance(found, ReadError):
            raise found
        return found

    def search_many(
        self,
        queries: Sequence[Query],
        totals: _native.ArchiveTotals | None = None,
        nearest: "Nearest | None" = None,
    ) -> list[Evidence | ReadError]:
        """In one call of the core. All must have the same settings and class."""

        def work(snapshots: list[_native.Snapshot]) -> list[Evidence | ReadError]:
            namesakes = [self._namesakes(query.document.id, snapshots) for query in queries]
            own = [self._own(q.document, n) for q, n in zip(queries, namesakes, strict=True)]
            texts, answers = count_texts(snapshots), list[Evidence | ReadError]()
            for place, parts in enumerate(self._retrieve(queries, own, snapshots, totals)):
                query = queries[place]
                try:
                    matches = self._matches(query, parts, own[place], snapshots, nearest)
                except ReadError as error:
                    answers.append(error)
                    continue
                answers.append(
                    Evidence(
                        matches,
                        any(part.limited for part in parts),
                        list(namesakes[place].values()),
                        texts - len(namesakes[place]),
                        max(part.blocks for part in parts),
                        is_in_set=self._in_set is not None,
                        identical=self._identical(query.document, matches, snapshots),
                        ranked_hits=parts[0].ranked_hits,
                    )
                )
            return answers

        return (
            self.shards.read(work) if queries and self.shards.all else [Evidence()] * len(queries)
        )

    def nearest(self, query: Query) -> "Nearest":
        """This part's share of the windows that are closest in meaning."""
        from copytrail.engine.meaning import nearest_in

        def work(snapshots: list[_native.Snapshot]) -> "Nearest":
            own = self._own(query.document, self._namesakes(query.document.id, snapshots))
            return nearest_in(query, snapshots, map(decoded, own))

        return self.shards.read(work)

    def namesakes(self, document_id: str) -> list[Header]:
        return list(self.shards.read(lambda own: self._namesakes(document_id, own)).values())

    def _header(self, stored: bytes) -> Header:
        return self._held.get(stored) or decoded(stored)

    def _namesakes(self, name: str, snapshots: list[_native.Snapshot]) -> dict[bytes, Header]:
        """By the form in which they are stored."""
        tag = id_tag(name)
        found = (stored.header for snapshot in snapshots for stored in snapshot.find(tag))
        return {stored: self._header(stored) for stored in found}

    def _own(self, document: Document, namesakes: Mapping[bytes, Header]) -> list[bytes]:
        """The entries that are the document itself."""
        known = with_known_metadata(document, namesakes.values())
        return [
            stored
            for stored, header in namesakes.items()
            if relation(known, header) is Relation.ITSELF or (self._in_set and stored in self._held)
        ]

    def _retrieve(
        self,
        queries: Sequence[Query],
        own: Sequence[list[bytes]],
        snapshots: list[_native.Snapshot],
        totals: _native.ArchiveTotals | None,
    ) -> Iterable[tuple[_native.Retrieval, ...]]:
        """Archives of format 1 have other fingerprints, so each query can have two results."""
        first, exclusion = queries[0], queries[0].settings.exclusion

        def is_left_out(stored: bytes) -> bool:
            return first.exclusion_of(self._header(stored)) is not None

        def label_structures() -> None:
            for query in queries:
                query.label_structure()

        by_analysis = (
            _native.search(
                [(query.suspect, skipped) for query, skipped in zip(queries, own, strict=True)],
                [snapshot for snapshot in snapshots if snapshot.analysis == analysis],
                screen=not first.settings.judges_every_candidate,
                in_set=self._in_set if analysis == snapshots[0].analysis else None,
                is_left_out=is_left_out if exclusion.patterns or exclusion.before else None,
                totals=totals,
                meanwhile=label_structures,
            )
            for analysis in sorted({snapshot.analysis for snapshot in snapshots})
        )
        return zip(*by_analysis, strict=True)

    def _matches(
        self,
        query: Query,
        parts: Iterable[_native.Retrieval],
        own: list[bytes],
        snapshots: list[_native.Snapshot],
        nearest: "Nearest | None",
    ) -> list[Match]:
        matches = []
        for stored, overlap in (source for part in parts for source in part.sources):
            header, scored = self._header(stored.header), UNSCORED
            if query.settings.needs_source_text:
                scored = query.score(header.document(stored.text()))
            if (match := _match(header, overlap, scored)).alignments or scored.is_case:
                matches.append(match)
        if query.settings.options["meaning"]:
            from copytrail.engine.meaning import with_archive

            return with_archive(query, matches, snapshots, map(decoded, own), nearest, self._header)
        return matches

    def _identical(
        self, document: Document, matches: list[Match], snapshots: list[_native.Snapshot]
    ) -> str | None:
        headers = (match.header for match in matches if match.header.digest == document.digest)
        others = sorted(header.id for header in headers if header.id != document.id)
        if not others or self._in_set:
            return None
        on_disk = [s for s, shard in zip(snapshots, self.shards.all, strict=True) if shard.folder]
        return next((other for other in others if self._namesakes(other, on_disk)), None)


def _match(header: Header, overlap: "_native.Overlap", scored: Scored) -> Match:
    """In tuples, which the garbage collector need not search."""
    alignments = tuple(
        Alignment(
            span,
            text,
            tuple(map(Piece._make, pieces)),
            tuple(tiles),
            tuple(identical),
            Makeup._make(makeup),
            score,
            "verbatim" if is_verbatim else "edited" if score >= CLOSE else "reworded",
            phrases,
        )
        for span, text, pieces, tiles, identical, makeup, score, is_verbatim, phrases in overlap[0]
    )
    return Match(header, alignments, scored, *overlap[1:])
