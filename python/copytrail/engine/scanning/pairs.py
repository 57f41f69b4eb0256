"""From the members' reports to ranked pairs of documents, and their clusters."""

import copy
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from copytrail.courses.classes import Class
from copytrail.engine.checker import Checker
from copytrail.engine.corpus import ChosenDocuments
from copytrail.engine.query import Query
from copytrail.engine.rules.exclusion import Exclusion
from copytrail.engine.settings import Settings
from copytrail.errors import ReadError
from copytrail.model.components import components
from copytrail.model.document import Document
from copytrail.model.header import Header
from copytrail.model.report import Report, Source
from copytrail.model.scan import Cluster, Pair
from copytrail.model.word_sets import WordSet
from copytrail.store.shards import Shards
from copytrail.store.versions import id_tag
from copytrail.system.threads import ordered_map

_UNALIGNED = Source("", 0.0, 0.0, {}, ())


class Least(NamedTuple):
    """What a pair must reach to be listed."""

    similarity: float
    identical: float


class _Node(NamedTuple):
    id: str
    archived: bool = False
    earlier_version: int = 0


@dataclass(frozen=True, slots=True)
class _Link:
    a: _Node
    b: _Node
    forward: Source
    backward: Source
    is_common: bool

    @property
    def similarity(self) -> float:
        return max(self.forward.similarity, self.backward.similarity)

    @property
    def identical(self) -> float:
        return max(self.forward.identical, self.backward.identical)

    def reaches(self, least: Least) -> bool:
        return self.similarity >= least.similarity and self.identical >= least.identical


class Pairing:
    def __init__(
        self,
        members: Sequence[Document],
        reports: Sequence[Report],
        against: Shards,
        settings: Settings,
        in_class: Class,
    ) -> None:
        self._members = {member.id: member for member in members}
        self._reports = {report.document: report for report in reports}
        self._against = against
        self._in_class = in_class
        # The way back is a plain comparison of the two.
        self._settings = copy.copy(settings)
        self._settings.exclusion, self._settings.readings = Exclusion(), []
        self._listed = {
            (_Node(report.document), _node(source)): source
            for report in reports
            for source in _paired_sources(report)
            if not source.is_in_set or source.id in self._reports
        }
        self._ways = self._listed | self._ways_back()
        self._links = sorted(filter(self._counts, self._every_link()), key=self._rank)

    def ranked(self, least: Least) -> tuple[tuple[Pair, ...], tuple[Cluster, ...]]:
        links = [link for link in self._links if link.reaches(least)]
        nodes = list(dict.fromkeys(node for link in links for node in (link.a, link.b)))
        places = {node: place for place, node in enumerate(nodes)}
        roots = components(len(nodes), ((places[link.a], places[link.b]) for link in links))
        numbers = {root: number for number, root in enumerate(sorted(set(roots)), 1)}
        grouped = defaultdict(list)
        for node, root in zip(nodes, roots, strict=True):
            grouped[numbers[root]].append(node)
        outside = {
            name: {s.id: s for s in report.sources if not (s.is_in_set or s.same_author)}
            for name, report in self._reports.items()
        }
        pairs = (_pair(link, numbers[roots[places[link.a]]], outside) for link in links)
        return tuple(pairs), tuple(_cluster(number, group) for number, group in grouped.items())

    def duplicates(self, least: Least) -> dict[str, str]:
        """Each member with a longer or archived document that holds this much of it word for word.

        A cluster won't do: one quotation joins two texts of which neither can be spared.
        """

        def order(node: _Node) -> tuple[bool, int, str]:
            length = 0 if node.archived else len(self._members[node.id].text)
            return not node.archived, -length, node.id

        # Of very many equal texts, not all are paired with the first.
        first_copy = {self._members[name].digest: name for name in reversed(self._reports)}
        holders: dict[str, _Node] = {}
        for link in (link for link in self._links if least.identical and link.reaches(least)):
            for own, other, way in (
                (link.a, link.b, link.forward),
                (link.b, link.a, link.backward),
            ):
                if not own.archived and way.identical >= least.identical:
                    first = other if other.archived else _Node(first_copy[self._digest(other)])
                    holders[own.id] = min(holders.get(own.id, own), first, key=order)
        return {
            name: node.id
            for name, node in sorted(holders.items())
            if node.archived or node.id != name
        }

    def _ways_back(self) -> dict[tuple[_Node, _Node], Source]:
        """An archived text has no report, and a member's can lack one that lists it."""
        missing = defaultdict(list)
        for a, b in self._listed:
            if (b, a) not in self._listed:
                missing[b].append(a)
        found = ordered_map(lambda item: dict(self._compared(*item)), missing.items())
        return {ends: source for own in found for ends, source in own.items()}

    def _compared(
        self, node: _Node, others: list[_Node]
    ) -> Iterator[tuple[tuple[_Node, _Node], Source]]:
        chosen = ChosenDocuments([self._members[other.id] for other in others])
        checker = Checker(chosen, self._settings)
        document = self._archived(node) if node.archived else self._members[node.id]
        try:
            if document:
                query = Query(document, self._settings, self._in_class)
                evidence = chosen.search(query)
                for other, match in zip(others, evidence.matches, strict=True):
                    report = checker.report(query, replace(evidence, matches=[match]))
                    yield from (((node, other), source) for source in report.sources)
        except ReadError:
            return  # it has no words that count, and so no share

    def _archived(self, node: _Node) -> Document | None:
        def is_meant(header: Header) -> bool:
            wanted = node.earlier_version
            return header.version == wanted if wanted else not header.earlier

        found = self._against.documents(id_tag(node.id), is_meant)
        return found[0] if found else None

    def _every_link(self) -> Iterator[_Link]:
        for (a, b), forward in self._listed.items():
            is_mutual = (b, a) in self._listed
            if is_mutual and b < a:
                continue
            backward = self._ways.get((b, a), _UNALIGNED)
            is_common = bool(forward.common and (backward.common or not is_mutual))
            ours, theirs = (
                (-forward.similarity, self._digest(a), a),
                (-backward.similarity, self._digest(b), b),
            )
            if b.archived or ours < theirs or backward is _UNALIGNED:
                yield _Link(a, b, forward, backward, is_common)
            else:
                yield _Link(b, a, backward, forward, is_common)

    def _digest(self, node: _Node) -> str:
        return "" if node.archived else self._members[node.id].digest

    def _rank(self, link: _Link) -> tuple[float, float, str, str, _Node, _Node]:
        """Texts come before names, so that names decide as little as they can."""
        both = link.forward.similarity + link.backward.similarity
        return -link.similarity, -both, self._digest(link.a), self._digest(link.b), link.a, link.b

    def _counts(self, link: _Link) -> bool:
        if self._settings.profile:
            return bool(link.forward.similar)
        return bool(link.similarity or link.forward.sentences)


def _paired_sources(report: Report) -> Iterator[Source]:
    credited = {finding.source_index for finding in report.findings}
    for place, source in enumerate(report.sources):
        only_lengthens = source.is_explained and source.unique and place not in credited
        if not (source.reading or source.same_author or only_lengthens):
            yield source


def _node(source: Source) -> _Node:
    return _Node(source.id, not source.is_in_set, source.earlier_version or 0)


def _by_meaning(source: Source) -> float:
    words = sum(p.words for p in source.passages if p.kind == "same-meaning")
    return source.similarity * words / max(1, sum(p.words for p in source.passages))


def _characters(source: Source) -> WordSet:
    return WordSet((piece.start, piece.end) for p in source.passages for piece in p.pieces)


def _pair(link: _Link, cluster: int, outside: dict[str, dict[str, Source]]) -> Pair:
    ours, common = outside[link.a.id], []
    if not link.b.archived and (both := ours.keys() & outside[link.b.id].keys()):
        shared = _characters(link.forward)
        common = [n for n in sorted(both) if 2 * len(shared & _characters(ours[n])) > len(shared)]
    return Pair(
        a=link.a.id,
        b=link.b.id,
        similarity=link.similarity,
        a_share=link.forward.similarity,
        b_share=link.backward.similarity,
        cluster=cluster,
        passages=link.forward.passages,
        archived=link.b.archived,
        earlier_version=link.b.earlier_version or None,
        common_sources=tuple(common),
        scores=link.forward.scores,
        similar=link.forward.similar,
        sentences=link.forward.sentences,
        identical=link.identical,
        by_meaning=_by_meaning(link.forward),
        common=link.is_common,
    )


def _cluster(number: int, nodes: list[_Node]) -> Cluster:
    documents, sources = ({n.id for n in nodes if n.archived == kind} for kind in (False, True))
    return Cluster(number, tuple(sorted(documents)), tuple(sorted(sources)))
