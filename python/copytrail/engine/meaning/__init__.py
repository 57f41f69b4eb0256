"""Finds passages that mean what a source does in other words, or in another language.

It adds to what shared wording has found. Only a run with `meaning` imports it.
"""

from collections.abc import Callable, Iterable, Sequence

from copytrail import _native
from copytrail.engine.meaning.aligning import align_at, align_whole
from copytrail.engine.meaning.retrieval import Nearest, Place, nearest, places_among
from copytrail.engine.meaning.sides import Side
from copytrail.engine.query import Query
from copytrail.model.alignment import Alignment, Match, Scored
from copytrail.model.document import Document
from copytrail.model.header import Header
from copytrail.model.word_sets import NO_WORDS, WordSet
from copytrail.store.shards import Shards
from copytrail.store.versions import decoded, rank_of
from copytrail.store.writing import changing

# Two texts of up to this many units together are embedded whole, which takes a second or two.
_WHOLE_UNITS = 200


def side_of(query: Query) -> Side:
    aside = WordSet([(0, query.suspect.words)]) - query.counted
    return Side(query.document.text, query.settings.model, aside)


def nearest_in(
    query: Query, snapshots: Sequence[_native.Snapshot], own: Iterable[Header]
) -> Nearest:
    """Sources that the user leaves out must not take the places of those that count."""
    found, exclusion = (
        nearest(side_of(query), snapshots, map(rank_of, own)),
        query.settings.exclusion,
    )
    if not (exclusion.patterns or exclusion.before):
        return found
    ranks = list({hit[1] for hits in found for hit in hits})
    headers = ((r, decoded(s.header)) for each in snapshots for r, s in _native.ranked(each, ranks))
    excluded = {rank for rank, header in headers if exclusion.reason(header.id, header.meta)}
    return [[hit for hit in hits if hit[1] not in excluded] for hits in found]


def with_source(query: Query, match: Match, source: Document) -> Match:
    """Adds to the match with one chosen source."""
    ours, theirs = side_of(query), Side(source.visible_text, query.settings.model)
    taken = _taken(match)
    if not query.counted - taken:
        return match
    if len(ours) + len(theirs) <= _WHOLE_UNITS:
        return _extended(match, align_whole(query, ours, theirs, taken))
    alone = Shards.in_memory(sketches=True)
    with changing(alone, 0) as transaction:
        transaction.write(Header.of(Document(source.visible_text)), source.visible_text)
        transaction.finish()
    places = places_among(nearest(ours, alone.snapshots(), ()), ours)
    return _extended(match, align_at(query, ours, theirs, places, taken))


def with_archive(
    query: Query,
    matches: Sequence[Match],
    snapshots: Sequence[_native.Snapshot],
    own: Iterable[Header],
    *,
    found: Nearest | None = None,
    with_text: bool = False,
    header_of: Callable[[bytes], Header] = decoded,
    prompt_of: Callable[[Header], WordSet] = lambda _: NO_WORDS,
) -> list[Match]:
    """Adds to the matches in some shards, but for the document's `own` entries.

    `found` is given where these shards are only a part. A scan has its own headers, and knows
    its texts' prompts, which someone may have put in other words.
    """
    ours, by_source = side_of(query), dict[int, list[Place]]()
    if found is None:
        found = nearest_in(query, snapshots, own)
    for place in places_among(found, ours):
        by_source.setdefault(place.rank, []).append(place)
    stored = dict(pair for each in snapshots for pair in _native.ranked(each, list(by_source)))
    by_key = {match.header.key: match for match in reversed(matches)}
    for rank, source in sorted(stored.items()):
        header = header_of(source.header)
        document = header.document(source.text())
        match = by_key.get(header.key) or Match(header, (), Scored())
        theirs = Side(document.visible_text, query.settings.model, prompt_of(header))
        if more := align_at(query, ours, theirs, by_source[rank], _taken(match)):
            if header.key not in by_key:
                match = Match(
                    header, (), query.score(document), document.text if with_text else None
                )
            by_key[header.key] = _extended(match, more)
    return list(by_key.values())


def _taken(match: Match) -> WordSet:
    """What wording has found of this source, with the gaps within its passages."""
    hulls = ((own.pieces[0].words[0], own.pieces[-1].words[1]) for own in match.alignments)
    return WordSet(hulls) if match.alignments else NO_WORDS


def _extended(match: Match, found: Sequence[Alignment]) -> Match:
    every = sorted((*match.alignments, *found), key=lambda alignment: alignment.span)
    return match._replace(alignments=tuple(every))
