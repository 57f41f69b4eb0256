"""What each source has to show for a document's words, while the rules whittle it down."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from copytrail.engine.identity import Relation
from copytrail.model.alignment import Alignment, Match
from copytrail.model.report import LeftOut, LeftOutReason
from copytrail.model.word_sets import WordSet, union


@dataclass(slots=True, eq=False)
class Shared:
    """An alignment, with the sets of its words that still count."""

    alignment: Alignment
    words: WordSet
    identical: WordSet

    @property
    def is_by_meaning(self) -> bool:
        return self.alignment.kind == "same-meaning"

    @property
    def core(self) -> WordSet:
        """The words that the match rests on."""
        return self.words if self.is_by_meaning else self.identical

    @classmethod
    def of(cls, alignment: Alignment, counted: WordSet) -> "Shared":
        words = WordSet(piece.words for piece in alignment.pieces) & counted
        return cls(alignment, words, WordSet(alignment.identical) & counted)


@dataclass(slots=True, eq=False)
class Claim:
    match: Match
    relation: Relation
    shared: list[Shared]
    left: dict[LeftOutReason, list[tuple[Alignment, int]]] = field(default_factory=dict)
    """What was left out, each with its number of words."""

    @property
    def words(self) -> WordSet:
        return union(shared.words for shared in self.shared)

    @property
    def earlier_version(self) -> int | None:
        header = self.match.header
        is_earlier = header.earlier or Relation.EARLIER_VERSION in self.relation
        return header.version if is_earlier else None

    def leave_out(self, dropped: Iterable[Shared], reason: LeftOutReason) -> None:
        if gone := dict.fromkeys(dropped):
            self.shared = [shared for shared in self.shared if shared not in gone]
        for shared in gone:
            self.note(shared, shared.words, reason)

    def note(self, shared: Shared, words: WordSet, reason: LeftOutReason) -> None:
        self.left.setdefault(reason, []).append((shared.alignment, len(words)))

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
