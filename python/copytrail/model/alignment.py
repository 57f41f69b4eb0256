"""What two texts share, before any rule or credit is applied."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from copytrail.model.header import Header
from copytrail.model.report import Kind, SentencePair

Ends = tuple[int, int, int, int]
"""The fields of a `Span`. Most alignments never get into a report, and need no more."""


class Piece(NamedTuple):
    span: Ends
    words: tuple[int, int]
    """The first and the end position of its words in the document."""
    context: tuple[str, str]
    """The source's sentence before it and after it."""


class Makeup(NamedTuple):
    """Counts of an alignment's words."""

    words: int
    numbers: int
    particulars: int
    """Numbers and names."""
    replaced: int
    """The particulars that the source has others for."""
    wording: int
    """The different words on both sides, without numbers and single letters."""
    values: int
    """The different numbers on both sides, without those that only count on."""
    rarities: Sequence[float]
    """If it is short and from an archive: for each shared fingerprint, the log of how many blocks
    there are to one that holds it."""


class Alignment(NamedTuple):
    span: Ends
    source_text: str
    pieces: Sequence[Piece]
    tiles: Sequence[Ends]
    identical: Sequence[tuple[int, int]]
    """The positions of each tile's words in the document."""
    makeup: Makeup
    score: float
    kind: Kind


@dataclass(frozen=True, slots=True)
class Scored:
    """The exact scores of a document against a source."""

    scores: Mapping[str, float] = field(default_factory=dict)
    similar: bool | None = None
    sentences: tuple[SentencePair, ...] | None = None

    @property
    def is_case(self) -> bool:
        return bool(self.similar or self.sentences)


UNSCORED = Scored()


class Match(NamedTuple):
    """A source, and all that it shares with a document."""

    header: Header
    alignments: tuple[Alignment, ...]
    scored: Scored
    text: str | None = None
