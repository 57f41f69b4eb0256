"""Finds passages that mean what a source does in other words, or in another language.

It adds to what shared wording has found. Only a run with `meaning` imports it.
"""

from collections.abc import Callable, Iterable, Sequence

from copytrail import _native
from copytrail.engine.meaning.aligning import align_at, align_whole
from copytrail.engine.meaning.retrieval import Nearest, Place, nearest, places_among
from copytrail.engine.meaning.sides import Side
from copytrail.engine.query import Query
from copytrail.engine.settings import template_spans
from copytrail.model.alignment import Alignment, Match, Scored
from copytrail.model.document import Document
from copytrail.model.header import Header
from copytrail.model.word_sets import NO_WORDS, WordSet
from copytrail.store.sources import indexed_in_memory
from copytrail.store.versions import decoded, rank_of

# Two texts of up to this many units together are embedded whole, which takes a second or two.
_WHOLE_UNITS = 200


def side_of(query: Query) -> Side:
    query.label_structure()
    aside = query.every_word - (query.counted & query.matchable)
    return Side(query.document.text, query.settings.model, aside)


def _source_side(query: Query, source: Document) -> Side:
    """Without the class's prompt, which the writer may have put in other words."""
    text, aside = source.visible_text, NO_WORDS
    if spans := template_spans(text, query.in_class.prompts):
        aside = WordSet(_native.Suspect(text).words_in(spans))
    return Side(text, query.settings.model, aside)


def nearest_in(
    query: Query,
    snapshots: Sequence[_native.Snapshot],
    own: Iterable[Header],
    header_of: Callable[[bytes], Header] = decoded,
) -> Nearest:
    """Sources that the user leaves out must not take the places of those that count."""
    found, exclusion = (
        nearest(side_of(query), snapshots, map(rank_of, own)),
        query.settings.exclusion,
    )
    if not (exclusion.patterns or exclusion.before):
        return found
    ranks = list({hit[1] for hits in found for hit in hits})
    headers = (
        (r, header_of(s.header)) for each in snapshots for r, s in _native.ranked(each, ranks)
    )
    excluded = {rank for rank, header in headers if query.exclusion_of(header)}
    return [[hit for hit in hits if hit[1] not in excluded] for hits in found]


def with_source(query: Query, match: Match, source: Document) -> Match:
    """Adds to the match with one chosen source."""
    ours, theirs = side_of(query), _source_side(query, source)
    taken = _taken(match)
    if not query.counted - taken:
        return match
    if len(ours) + len(theirs) <= _WHOLE_UNITS:
        return _extended(match, source, align_whole(query, ours, theirs, taken))
    alone = indexed_in_memory([(Header.of(Document(theirs.text)), theirs.text)], sketches=True)
    places = places_among(nearest(ours, alone.snapshots(), ()), ours)
    return _extended(match, source, align_at(query, ours, theirs, places, taken))


def with_archive(
    query: Query,
    matches: Sequence[Match],
    snapshots: Sequence[_native.Snapshot],
    own: Iterable[Header],
    found: Nearest | None,
    header_of: Callable[[bytes], Header],
) -> list[Match]:
    """Adds to the matches in some shards, but for the document's `own` entries.

    `found` is given where these shards are only a part. A scan has its own headers.
    """
    ours, by_source = side_of(query), dict[int, list[Place]]()
    if found is None:
        found = nearest_in(query, snapshots, own, header_of)
    for place in places_among(found, ours):
        by_source.setdefault(place.rank, []).append(place)
    stored = dict(pair for each in snapshots for pair in _native.ranked(each, list(by_source)))
    by_key = {match.header.key: match for match in reversed(matches)}
    for rank, source in sorted(stored.items()):
        header = header_of(source.header)
        document = header.document(source.text())
        match = by_key.get(header.key) or Match(header, (), Scored())
        theirs = _source_side(query, document)
        if more := align_at(query, ours, theirs, by_source[rank], _taken(match)):
            if header.key not in by_key:
                match = Match(header, (), query.score(document))
            by_key[header.key] = _extended(match, document, more)
    return list(by_key.values())


def _taken(match: Match) -> WordSet:
    """What wording has found of this source, with the gaps within its passages."""
    hulls = ((own.pieces[0].words[0], own.pieces[-1].words[1]) for own in match.alignments)
    return WordSet(hulls) if match.alignments else NO_WORDS


def _extended(match: Match, source: Document, found: Sequence[Alignment]) -> Match:
    every = sorted((*match.alignments, *found), key=lambda alignment: alignment.span)
    if found and not match.signature:
        signature = _native.signature(source.text)
        match = match._replace(signature=signature, signature_of_rest=signature)
    return match._replace(alignments=tuple(every))
