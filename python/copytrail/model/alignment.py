"""What two texts share, before any rule or credit is applied."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from copytrail.model.header import Header
from copytrail.model.report import Kind, SentencePair
from copytrail.model.word_sets import NO_WORDS, WordSet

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
    packed_phrases: bytes | None = None
    """It has them if it is short and from an archive. Most are never looked at."""

    @property
    def phrases(self) -> Iterator[tuple[int, int, int]]:
        """For each fingerprint that both sides have: its position in the document, its number, and
        how many of the archive's blocks hold it."""
        return struct.iter_unpack("<3I", self.packed_phrases or b"")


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
    triples: WordSet = NO_WORDS
    """The document's words that start a run of three which the source has anywhere."""
    phrases: WordSet = NO_WORDS
    """The numbers of the document's fingerprints that it has anywhere."""
    signature: bytes = b""
    """Of the source's text, to tell its near copies by. It is empty if nothing is aligned."""
    signature_of_rest: bytes = b""
    """The same without the passages that it shares with the document."""
