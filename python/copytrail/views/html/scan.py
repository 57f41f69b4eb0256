"""What the page about a set shows."""

import math
from collections import Counter, defaultdict
from typing import Any

from copytrail.model.scan import Cluster, Pair, Scan
from copytrail.views.excerpts import Budget, Mask, passage_excerpt, sentence_excerpt
from copytrail.views.html.classes import class_view
from copytrail.views.labels import reason_label
from copytrail.views.names import names_in

_MOST_PAIRS = 1000
_MOST_CLUSTERS = 100
_MOST_NODES = 24
_MOST_TEMPLATES = 10
_MOST_WORDINGS = 50


def scan_view(scan: Scan, anonymise: bool, budget: Budget) -> dict[str, Any]:
    names = names_in(scan)
    if anonymise:
        own = dict.fromkeys([*scan.documents, *(f.document for f in scan.failed)])
        archived = sorted(names.keys() - own.keys())
        names = {name: f"Source {number}" for number, name in enumerate(archived, 1)}
        names |= {name: f"Document {number}" for number, name in enumerate(own, 1)}
    by_cluster = defaultdict(list)
    for pair in scan.pairs:
        by_cluster[pair.cluster].append(pair)
    telling = [pair for pair in scan.pairs if not pair.common]
    # One huge cluster must not push the others off the page, so each cluster's best come first.
    turn = {id(pair): n for pairs in by_cluster.values() for n, pair in enumerate(pairs)}
    chosen = sorted(telling, key=lambda pair: turn[id(pair)])[:_MOST_PAIRS]
    views = {id(pair): _pair_view(pair, names, budget, anonymise) for pair in chosen}
    pairs = [views[id(pair)] for pair in scan.pairs if id(pair) in views]
    in_rows = {failure.document for row in scan.authors for failure in row.unread}
    aside = Counter(
        reason for r in scan.remarks for reason in {item.reason for item in r.set_aside}
    )
    return {
        "scan": scan,
        "pairs": pairs,
        "common_pairs": len(scan.pairs) - len(telling),
        "common": [
            (
                "" if anonymise else own.text,
                [names[name] for name in (*own.documents, *own.sources)],
            )
            for own in scan.common[:_MOST_WORDINGS]
        ],
        "without_excerpts": sum(not view["complete"] for view in pairs),
        "clusters": [
            _drawing(c, by_cluster[c.number], names) for c in scan.clusters[:_MOST_CLUSTERS]
        ],
        "set_aside": [(reason_label(reason), count) for reason, count in sorted(aside.items())],
        "unread": [
            (names[f.document], "not read" if anonymise else f.error)
            for f in scan.failed
            if f.document not in in_rows
        ],
        **class_view(scan, names, anonymise),
        "templates": () if anonymise else scan.likely_templates[:_MOST_TEMPLATES],
    }


def _pair_view(
    pair: Pair, names: dict[str, str], budget: Budget, anonymise: bool
) -> dict[str, Any]:
    mask: Mask = "both" if anonymise else "none"
    excerpts = [passage_excerpt(passage, budget, mask) for passage in pair.passages]
    excerpts += [sentence_excerpt(sentences, budget, mask) for sentences in pair.sentences or ()]
    version = f", earlier version {pair.earlier_version}" if pair.earlier_version else ""
    return {
        "pair": pair,
        "a": names[pair.a],
        "b": f"{names[pair.b]} (archived{version})" if pair.archived else names[pair.b],
        "common": [names[source] for source in pair.common_sources[:3]],
        "excerpts": list(filter(None, excerpts)),
        "complete": all(excerpts),
    }


def _drawing(cluster: Cluster, pairs: list[Pair], names: dict[str, str]) -> dict[str, Any]:
    """The members on a circle, closest first, with a line for each pair."""
    ends = [((pair.a, False), (pair.b, pair.archived)) for pair in pairs]
    members = list(dict.fromkeys(end for both in ends for end in both))
    drawn = members[:_MOST_NODES]
    radius = min(88, 30 + 8 * len(drawn))
    turns = (2 * math.pi * place / len(drawn) + math.pi for place in range(len(drawn)))
    points = {
        member: (round(radius * math.cos(turn), 1), round(radius * math.sin(turn), 1))
        for member, turn in zip(drawn, turns, strict=True)
    }
    return {
        "number": cluster.number,
        "closest": pairs[0].similarity,
        "members": [(names[name], archived) for name, archived in members],
        "nodes": [(*points[member], member[1]) for member in drawn],
        "lines": [
            (*points[a], *points[b], round(0.6 + 4 * pair.similarity, 1))
            for (a, b), pair in zip(ends, pairs, strict=True)
            if a in points and b in points
        ],
    }
