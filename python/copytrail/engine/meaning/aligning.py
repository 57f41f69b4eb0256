"""From the places that seem close to passages. The slow, exact model reads only what it must."""

from collections.abc import Iterator, Sequence
from itertools import count
from statistics import fmean

import numpy as np

from copytrail import _native
from copytrail.embedding.model import normalised
from copytrail.engine.meaning.retrieval import Place
from copytrail.engine.meaning.sides import Side
from copytrail.engine.query import Query
from copytrail.model.alignment import Alignment, Makeup, Piece
from copytrail.model.word_sets import WordSet

# The cosine that unrelated units stay under, and the score that a chain needs. Lower scores flag
# independent texts on one topic.
_FLOOR, _NEEDED = 0.35, 0.5
_ROUGH_FLOOR, _ROUGH_NEEDED = 0.1, 0.2
# In units: a region around a place, and how far beyond a chain both texts must have been read.
_BEFORE, _AFTER, _MARGIN = 8, 10, 4
# A link must also beat this many of the roughly closest units within reach of it.
_RIVALS, _RIVALS_REACH = 3, 300
# What is left of a chain beside shared wording must gain this much by itself.
_LEAST_LEFT = 0.15

Chain = Sequence[_native.Link]


def align_whole(query: Query, ours: Side, theirs: Side, taken: WordSet) -> list[Alignment]:
    chains = _chains(ours, theirs, set(range(len(ours))), set(range(len(theirs))))
    return [own for chain in chains for own in _alignments(query, ours, theirs, chain, taken)]


def align_at(
    query: Query, ours: Side, theirs: Side, places: Sequence[Place], taken: WordSet
) -> list[Alignment]:
    """`taken` has the words that need no finding."""
    here, there = set[int](), set[int]()
    for _, unit, source_unit in places:
        region = ours.usable(range(unit - _BEFORE, unit + _AFTER))
        words = WordSet(ours.unit(at).words for at in region)
        if words - taken:
            source_region = theirs.usable(range(source_unit - _BEFORE, source_unit + _AFTER))
            roughly = ours.rough_units(region), theirs.rough_units(source_region)
            if words & taken or _native.chain_units(
                *roughly, floor=_ROUGH_FLOOR, needed=_ROUGH_NEEDED
            ):
                here.update(region)
                there.update(source_region)
    for attempt in count():
        chains, read = _chains(ours, theirs, here, there), len(here) + len(there)
        for chain in chains:
            units = [at for link in chain for at in range(*link.units)]
            source_units = [at for link in chain for at in range(*link.source_units)]
            here |= _beyond(units, here, attempt, ours) | _rivals(theirs, source_units, ours, units)
            there |= _beyond(source_units, there, attempt, theirs) | _rivals(
                ours, units, theirs, source_units
            )
        if len(here) + len(there) == read:
            break
    return [own for chain in chains for own in _alignments(query, ours, theirs, chain, taken)]


def _chains(ours: Side, theirs: Side, here: set[int], there: set[int]) -> list[list[_native.Link]]:
    units, source_units = ours.usable(here), theirs.usable(there)
    if not (units and source_units):
        return []
    exactly = ours.exact_units(units), theirs.exact_units(source_units)
    return _native.chain_units(*exactly, floor=_FLOOR, needed=_NEEDED)


def _beyond(units: list[int], read: set[int], attempt: int, side: Side) -> set[int]:
    """More around a chain that comes near the edge of what was read, and more at each attempt."""
    first, end, reach = min(units), max(units) + 1, _AFTER << attempt
    if read.issuperset(side.usable(range(first - _MARGIN, end + _MARGIN))):
        return set()
    return set(side.usable(range(first - reach, end + reach)))


def _rivals(side: Side, units: list[int], other: Side, linked: list[int]) -> set[int]:
    """The other side's units that are roughly closest. A region alone would hide a shared topic."""
    within = other.usable(range(min(linked) - _RIVALS_REACH, max(linked) + _RIVALS_REACH))
    closeness = side.rough(units) @ normalised(other.rough(within)).T
    return {within[at] for at in np.argsort(-closeness, kind="stable")[:, :_RIVALS].flat}


def _alignments(
    query: Query, ours: Side, theirs: Side, chain: Chain, taken: WordSet
) -> Iterator[Alignment]:
    """A passage for each stretch of a chain that shared wording does not interrupt."""
    stretches: list[list[tuple[_native.Link, tuple[int, int]]]] = [[]]
    for link in chain:
        whole = ours.unit(link.units[0]).words[0], ours.unit(link.units[1] - 1).words[1]
        words = max((WordSet([whole]) - taken).runs, key=lambda run: run[1] - run[0], default=None)
        if words and 2 * (words[1] - words[0]) > whole[1] - whole[0]:
            if stretches[-1] and taken & WordSet([(stretches[-1][-1][1][1], words[0])]):
                stretches.append([])
            stretches[-1].append((link, words))
    for stretch in stretches:
        if sum(link.gain for link, _ in stretch) >= _LEAST_LEFT:
            yield _alignment(query, theirs, stretch)


def _alignment(
    query: Query, theirs: Side, links: list[tuple[_native.Link, tuple[int, int]]]
) -> Alignment:
    pieces = []
    for link, words in links:
        (first, end), [span] = link.source_units, query.suspect.spans_of([words])
        source_span = theirs.unit(first).span[0], theirs.unit(end - 1).span[1]
        pieces.append(Piece((*span, *source_span), words, ("", "")))
    source_start, source_end = min(p.span[2] for p in pieces), max(p.span[3] for p in pieces)
    length = sum(end - first for _, (first, end) in links)
    return Alignment(
        span=(pieces[0].span[0], pieces[-1].span[1], source_start, source_end),
        source_text=theirs.text[source_start:source_end],
        pieces=tuple(pieces),
        tiles=(),
        identical=(),
        makeup=Makeup(length, numbers=0, particulars=0, replaced=0, wording=length, values=0),
        score=min(1.0, fmean(link.cosine for link, _ in links)),
        kind="same-meaning",
    )
