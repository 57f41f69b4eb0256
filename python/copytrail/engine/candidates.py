"""The texts that match a document, while the rules decide which of them are its sources."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from copytrail.model.alignment import Alignment, Match
from copytrail.model.identity import Relation
from copytrail.model.report import CLOSE, LEAD_IN, LeftOut, LeftOutReason, Tier
from copytrail.model.word_sets import NO_WORDS, WordSet, union

# So many identical words in a row count, whoever has them.
SURE_RUN = 20


@dataclass(slots=True, eq=False)
class MatchedPassage:
    """An alignment, with the sets of its words that still count."""

    alignment: Alignment
    words: WordSet
    identical: WordSet
    is_by_meaning: bool
    long_tiles: WordSet

    @classmethod
    def of(cls, alignment: Alignment, matchable: WordSet) -> "MatchedPassage":
        words = WordSet([piece.words for piece in alignment.pieces]) & matchable
        long = [tile for tile in alignment.identical if tile[1] - tile[0] >= SURE_RUN]
        identical, is_by_meaning = WordSet(alignment.identical), alignment.kind == "same-meaning"
        return cls(alignment, words, identical & matchable, is_by_meaning, WordSet(long))

    @property
    def is_close(self) -> bool:
        return not self.is_by_meaning and (self.alignment.score >= CLOSE or bool(self.sure_runs))

    @property
    def core(self) -> WordSet:
        """The words that the match rests on."""
        return self.words if self.is_by_meaning else self.identical

    def keep_to(self, words: WordSet) -> None:
        self.words, self.identical = self.words & words, self.identical & words

    def is_mostly(self, words: WordSet) -> bool:
        core = self.core
        return 2 * len(core & words) > len(core)

    def adds_to(self, words: WordSet) -> bool:
        """Most of it is not among them, or much of it."""
        core = self.core or self.words
        new = len(core - words)
        return 2 * new > len(core) or new >= SURE_RUN

    @property
    def sure_runs(self) -> WordSet:
        if not self.long_tiles:
            return NO_WORDS
        left = self.long_tiles & self.identical
        return WordSet(run for run in left.runs if run[1] - run[0] >= SURE_RUN)


@dataclass(slots=True, eq=False)
class Candidate:
    match: Match
    relation: Relation
    tier: Tier
    passages: list[MatchedPassage]
    is_students: bool = False
    """It was handed in, in this class or another."""
    is_classmates: bool = False
    holder: int = 0
    """The same for the documents of one person, and for the versions of one work."""
    is_common: bool = False
    is_explained: bool = False
    left: dict[LeftOutReason, list[tuple[Alignment, int]]] = field(default_factory=dict)
    """What was left out, each with its number of words."""

    @property
    def words(self) -> WordSet:
        if len(self.passages) == 1:
            return self.passages[0].words
        return union([passage.words for passage in self.passages])

    @property
    def identical(self) -> WordSet:
        return union(passage.identical for passage in self.passages)

    @property
    def earlier_version(self) -> int | None:
        header = self.match.header
        is_earlier = header.earlier or Relation.EARLIER_VERSION in self.relation
        return header.version if is_earlier else None

    def leave_out(self, dropped: Iterable[MatchedPassage], reason: LeftOutReason) -> None:
        if gone := dict.fromkeys(dropped):
            self.passages = [passage for passage in self.passages if passage not in gone]
        for passage in gone:
            self._note(passage, passage.words, reason)

    def take_out(self, words: WordSet, reason: LeftOutReason) -> None:
        """A passage goes whole if only a few words that introduce these would be left of it."""
        spent = []
        for passage in [passage for passage in self.passages if passage.words & words]:
            rest = len(passage.core - words)
            if rest <= LEAD_IN and 2 * rest <= len(passage.core):
                spent.append(passage)
                continue
            if len(passage.words & words) > LEAD_IN:
                self._note(passage, passage.words & words, reason)
            passage.words, passage.identical = passage.words - words, passage.identical - words
        self.leave_out(spent, reason)

    def left_out(self) -> list[LeftOut]:
        return [
            LeftOut(
                self.match.header.id,
                reason,
                len(left),
                sum(words for _, words in left),
                tuple(sorted(alignment.span[:2] for alignment, _ in left)),
            )
            for reason, left in self.left.items()
        ]

    def _note(self, passage: MatchedPassage, words: WordSet, reason: LeftOutReason) -> None:
        self.left.setdefault(reason, []).append((passage.alignment, len(words)))
