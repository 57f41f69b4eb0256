"""How unusual a passage's phrases are among all that was searched."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from copytrail import _native
from copytrail.engine.candidates import MatchedPassage
from copytrail.engine.corpus import Evidence
from copytrail.model.alignment import Alignment
from copytrail.model.word_sets import WordSet

# Stands in for text that the archive lacks, so that a phrase can be rare in a tiny archive too.
_UNSEEN_BLOCKS = 1000
# A phrase that is in one of this many blocks says nothing.
_EVERYDAY = 100
# One that no other text has is at least so many times rarer, however small the archive.
_UNIQUE = 35


def _surprise(others: int, everyday: float) -> float:
    return max(0, math.log(everyday / (1 + others) if others > 0 else max(everyday, _UNIQUE)))


class Rarity:
    """The document itself and the texts that match it are not counted, so that their copies and
    versions make no phrase look usual."""

    def __init__(self, evidence: Evidence, words: int) -> None:
        self.words = words
        """How many of the document's count."""
        self._evidence = evidence
        self._own = sum(not header.earlier for header in evidence.namesakes)

    def surprises(
        self, passage: MatchedPassage, without: WordSet, roughly: bool = False
    ) -> list[float]:
        """For each of its phrases, the log of how much rarer it is than an everyday one.

        It is endless where there is nothing to go by: without an archive, for a passage by meaning,
        and for one that is too long to be chance. `roughly` is quicker and never gives more, since
        it discounts only this passage's own source.
        """
        if passage.alignment.packed_phrases is None:
            return [math.inf]
        everyday = (self._evidence.blocks + _UNSEEN_BLOCKS) / _EVERYDAY
        return [
            _surprise(
                blocks - self._own - (1 if roughly else self._discounted(position, number)),
                everyday,
            )
            for position, number, blocks in passage.alignment.phrases
            if position in passage.words and position not in without
        ]

    def _discounted(self, position: int, number: int) -> int:
        """The texts that match at this phrase, and the copies of those that have it elsewhere."""
        matching = self._in_short[number] + [p for p, words in self._long if position in words]
        copies = 0
        for places in self._copies:
            having = [p for p in places if number in self._evidence.matches[p].phrases]
            elsewhere = len(set(having).difference(matching))
            copies += elsewhere - (0 < elsewhere == len(having))
        return len(set(matching)) + copies

    def _alignments(self) -> Iterator[tuple[int, Alignment]]:
        """Each with the place of its match."""
        for place, match in enumerate(self._evidence.matches):
            yield from ((place, alignment) for alignment in match.alignments)

    @cached_property
    def _in_short(self) -> defaultdict[int, list[int]]:
        places = defaultdict(list)
        for place, alignment in self._alignments():
            for _, number, _ in alignment.phrases:
                places[number].append(place)
        return places

    @cached_property
    def _long(self) -> list[tuple[int, WordSet]]:
        return [
            (p, WordSet(own.identical))
            for p, own in self._alignments()
            if own.packed_phrases is None
        ]

    @cached_property
    def _copies(self) -> list[list[int]]:
        """The places of the matches that are near copies of one another, in groups."""
        signed = {p: own.signature for p, own in enumerate(self._evidence.matches) if own.signature}
        groups = defaultdict(list)
        for place, first in zip(signed, _native.near_copies(list(signed.values())), strict=True):
            groups[first].append(place)
        return [places for places in groups.values() if len(places) > 1]
