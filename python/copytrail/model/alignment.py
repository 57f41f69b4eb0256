"""What two texts share, before any rule or credit is applied."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from copytrail.model.header import Header
from copytrail.model.report import SentencePair, Span


class Piece(NamedTuple):
    span: Span
    words: tuple[int, int]
    """The first and the end position of its words in the document."""
    context: tuple[str, str]
    """The source's sentence before it and after it."""


class Alignment(NamedTuple):
    span: Span
    source_text: str
    pieces: tuple[Piece, ...]
    tiles: tuple[Span, ...]
    score: float
    verbatim: bool


@dataclass(frozen=True, slots=True)
class Scored:
    """The exact scores of a document against a source."""

    scores: Mapping[str, float] = field(default_factory=dict)
    similar: bool | None = None
    sentences: tuple[SentencePair, ...] | None = None

    @property
    def is_case(self) -> bool:
        return bool(self.similar or self.sentences)


class Match(NamedTuple):
    """A source, and all that it shares with a document."""

    header: Header
    alignments: tuple[Alignment, ...]
    scored: Scored
    text: str | None = None
