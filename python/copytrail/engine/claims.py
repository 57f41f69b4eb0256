"""What each source has to show for a document's words, while the rules whittle it down."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

from copytrail.engine.identity import Relation
from copytrail.model.alignment import Alignment, Match
from copytrail.model.report import LeftOut, LeftOutReason
from copytrail.model.word_sets import word_set


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


@dataclass(slots=True, eq=False)
class Shared:
    """An alignment, with the sets of its words that still count."""

    alignment: Alignment
    words: int
    identical: int

    @classmethod
    def of(cls, alignment: Alignment, counted: int) -> "Shared":
        words = word_set(piece.words for piece in alignment.pieces) & counted
        return cls(alignment, words, word_set(alignment.identical) & counted)


@dataclass(slots=True, eq=False)
class Claim:
    match: Match
    relation: Relation
    shared: list[Shared]
    left: dict[LeftOutReason, list[tuple[Alignment, int]]] = field(default_factory=dict)
    """What was left out, each with its number of words."""

    @property
    def words(self) -> int:
        return union(shared.words for shared in self.shared)

    @property
    def earlier_version(self) -> int | None:
        header = self.match.header
        is_earlier = header.earlier or Relation.EARLIER_VERSION in self.relation
        return header.version if is_earlier else None

    def leave_out(self, dropped: Iterable[Shared], reason: LeftOutReason) -> None:
        for shared in list(dropped):
            self.shared.remove(shared)
            self.note(shared, shared.words, reason)

    def note(self, shared: Shared, words: int, reason: LeftOutReason) -> None:
        self.left.setdefault(reason, []).append((shared.alignment, words.bit_count()))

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
