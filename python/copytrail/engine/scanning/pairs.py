"""From aligned texts to ranked pairs of documents, and their clusters."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any, NamedTuple

from copytrail import _native
from copytrail.engine.identity import Relation
from copytrail.engine.scanning.comparison import SetComparison
from copytrail.engine.scanning.set_corpus import archived_key, text_key
from copytrail.engine.settings import Settings
from copytrail.model.components import components
from copytrail.model.document import Document
from copytrail.model.meta import authors
from copytrail.model.report import Source
from copytrail.model.scan import Cluster, Pair
from copytrail.model.word_sets import WordSet

_UNALIGNED = Source("", 0.0, 0.0, {}, ())
# Of identical sources, a report on one document lists this many.
_MOST_COPIES = 20


@dataclass(frozen=True, order=True, slots=True)
class _Node:
    """A document. Its text comes first in the order, so that names decide as little as they can."""

    key: str
    id: str
    archived: bool = False
    earlier_version: int = 0


@dataclass(frozen=True, slots=True)
class _Link:
    a: _Node
    b: _Node
    forward: Source
    backward: Source

    @property
    def similarity(self) -> float:
        return max(self.forward.similarity, self.backward.similarity)

    @property
    def identical(self) -> float:
        return max(self.forward.identical, self.backward.identical)

    def reaches(self, least: "Least") -> bool:
        return self.similarity >= least.similarity and self.identical >= least.identical

    def rank(self) -> tuple[float, float, str, str, str, str]:
        both = self.forward.similarity + self.backward.similarity
        return -self.similarity, -both, self.a.key, self.b.key, self.a.id, self.b.id


class Least(NamedTuple):
    """What a pair must reach to be listed."""

    similarity: float
    identical: float


class Pairing:
    def __init__(
        self, members: Sequence[Document], found: SetComparison, settings: Settings
    ) -> None:
        self._found = found
        self._settings = settings
        self._members = {member.id: member for member in members}
        self._by_key: defaultdict[str, list[_Node]] = defaultdict(list)
        self._authors: dict[_Node, frozenset[str]] = {}
        for member in members:
            node = _Node(text_key(member), member.id)
            self._by_key[node.key].append(node)
            self._authors[node] = authors(member.meta)
        self._meta: dict[_Node, Mapping[str, Any]] = {
            node: self._members[node.id].meta for node in self._authors
        }
        self.same_author = self.left_out = 0
        self.limited = found.limited
        self._links = [link for link in (*self._within(), *self._archived()) if self._counts(link)]

    def sources(self) -> dict[str, list[Source]]:
        """For each member, under their own ids."""
        found: defaultdict[str, list[tuple[_Node, Source]]] = defaultdict(list)
        for link in self._links:
            found[link.a.id].append((link.b, link.forward))
            if not link.b.archived:
                found[link.b.id].append((link.a, link.backward))
        return {name: list(self._named(own)) for name, own in found.items()}

    def ids(self) -> dict[str, str]:
        """For each text, the first of its documents."""
        return {node.key: node.id for node in sorted(self._meta, reverse=True)}

    def _named(self, found: list[tuple[_Node, Source]]) -> Iterator[Source]:
        copies: Counter[str] = Counter()
        for node, source in sorted(found, key=lambda pair: (pair[0].id, pair[0].earlier_version)):
            copies[node.key] += 1
            if source is not _UNALIGNED and copies[node.key] <= _MOST_COPIES:
                version = node.earlier_version or None
                yield replace(
                    source,
                    id=node.id,
                    meta=self._meta[node],
                    earlier_version=version,
                    is_in_set=not node.archived,
                )

    def ranked(self, least: Least) -> tuple[tuple[Pair, ...], tuple[Cluster, ...]]:
        links = sorted((link for link in self._links if link.reaches(least)), key=_Link.rank)
        nodes = list(dict.fromkeys(node for link in links for node in (link.a, link.b)))
        places = {node: place for place, node in enumerate(nodes)}
        roots = components(len(nodes), ((places[link.a], places[link.b]) for link in links))
        numbers = {root: number for number, root in enumerate(sorted(set(roots)), 1)}
        grouped = defaultdict(list)
        for node, root in zip(nodes, roots, strict=True):
            grouped[numbers[root]].append(node)
        sources: defaultdict[_Node, dict[_Node, Source]] = defaultdict(dict)
        for link in links:
            if link.b.archived:
                sources[link.a][link.b] = link.forward
        pairs = (_pair(link, numbers[roots[places[link.a]]], sources) for link in links)
        return tuple(pairs), tuple(_cluster(number, group) for number, group in grouped.items())

    def duplicates(self, least: Least) -> dict[str, str]:
        """Each member with a longer or archived document that holds this much of it word for word.

        A cluster won't do: one quotation joins two texts of which neither can be spared.
        """

        def order(node: _Node) -> tuple[bool, int, str]:
            return (
                not node.archived,
                0 if node.archived else -len(self._members[node.id].text),
                node.id,
            )

        holders: dict[str, _Node] = {}
        for link in (link for link in self._links if least.identical and link.reaches(least)):
            for own, other, way in (
                (link.a, link.b, link.forward),
                (link.b, link.a, link.backward),
            ):
                if not own.archived and way.identical >= least.identical:
                    holders[own.id] = min(holders.get(own.id, own), other, key=order)
        return {
            name: node.id
            for name, node in sorted(holders.items())
            if node.archived or node.id != name
        }

    def _link(self, a: _Node, b: _Node) -> _Link:
        directed = self._found.directed
        ways = (directed.get((x.key, y.key), _UNALIGNED) for x, y in ((a, b), (b, a)))
        return _Link(a, b, *ways)

    def _within(self) -> Iterator[_Link]:
        for first, second in {tuple(sorted(pair)) for pair in self._found.directed}:
            ours, theirs = self._by_key.get(first, []), self._by_key.get(second, [])
            for x, y in self._paired(ours, theirs):
                link = self._link(x, y)
                yield (
                    self._link(y, x) if link.backward.similarity > link.forward.similarity else link
                )

    def _paired(self, ours: list[_Node], theirs: list[_Node]) -> Iterable[tuple[_Node, _Node]]:
        """Of two texts' documents, or of one's. In a crowd, each is paired with only a few."""
        if len(ours) * len(theirs) <= _native.CROWD**2 or self._settings.profile:
            return combinations(ours, 2) if ours is theirs else product(ours, theirs)
        self.limited = True
        pairs = {*product(ours, self._few(theirs)), *product(self._few(ours), theirs)}
        return {(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]}

    def _few(self, copies: list[_Node]) -> list[_Node]:
        """By different authors, so that each copy has a pair that counts."""
        by_author = {self._authors[node] or node: node for node in copies}
        return list(by_author.values())[: _native.CLOSEST]

    def _archived(self) -> Iterator[_Link]:
        left_out = set()
        for key, headers in self._found.archived.items():
            for header in {h.key: h for h in reversed(headers)}.values():
                how = self._found.relation_to_set(header)
                if how is Relation.ITSELF:  # it is paired as a member of the set
                    continue
                is_earlier = header.earlier or Relation.EARLIER_VERSION in how
                node = _Node(
                    archived_key(header), header.id, True, header.version if is_earlier else 0
                )
                self._authors[node], self._meta[node] = authors(header.meta), header.meta
                if self._settings.exclusion.reason(header.id, header.meta):
                    left_out.add(node)
                else:
                    yield from (self._link(member, node) for member in self._by_key.get(key, []))
        self.left_out = len(left_out)

    def _counts(self, link: _Link) -> bool:
        if self._settings.profile:
            is_case = bool(link.forward.similar)
        else:
            is_case = bool(link.similarity or link.forward.sentences)
        if is_case and self._authors[link.a] & self._authors[link.b]:
            self.same_author += 1
            return False
        return is_case


def _by_meaning(source: Source) -> float:
    words = sum(p.words for p in source.passages if p.kind == "same-meaning")
    return source.similarity * words / max(1, sum(p.words for p in source.passages))


def _characters(source: Source) -> WordSet:
    return WordSet((piece.start, piece.end) for p in source.passages for piece in p.pieces)


def _pair(link: _Link, cluster: int, sources: dict[_Node, dict[_Node, Source]]) -> Pair:
    ours, common = sources.get(link.a, {}), []
    for node in sorted(ours.keys() & sources.get(link.b, {}).keys()):
        shared = _characters(link.forward)
        if 2 * len(shared & _characters(ours[node])) > len(shared):
            common.append(node.id)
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
    )


def _cluster(number: int, nodes: list[_Node]) -> Cluster:
    documents, sources = ({n.id for n in nodes if n.archived == kind} for kind in (False, True))
    return Cluster(number, tuple(sorted(documents)), tuple(sorted(sources)))
