"""What a check finds. Offsets are half-open and count characters; shares are on 0 to 1."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Literal

from copytrail.model.boxes import Boxes
from copytrail.model.notice import Notice
from copytrail.model.result import FOR_VIEWS, Result, for_views

Kind = Literal["verbatim", "edited", "reworded", "same-meaning"]
StockReason = Literal[
    "stock", "references", "front-matter", "acknowledgements", "contents", "citations"
]
AsideReason = Literal["hidden", "template", "prompt", "quotation", StockReason]
LeftOutReason = Literal["short", "excluded", "later", "topic", "explained", StockReason]
FlagKind = Literal["lookalike-letters", "invisible-characters", "full-width-letters", "hidden-text"]

# What is left of a passage without its quotation is dropped if it has at most this many words.
LEAD_IN = 7

# Below this tiling score, most of a passage's wording is new, and it is loose.
CLOSE = 0.6

# The second line of a PDF is a comment of any four high bytes. These mark our own.
PDF_MARK = b"\n%\xe3\xf4\xf2\xec"

PASSAGE_COLUMNS = (
    *("start", "end", "source_start", "source_end"),
    *("kind", "score", "quoted", "pages", "source_pages", "text", "source_text"),
)


class Tier(IntEnum):
    """The order in which sources are credited."""

    READING = 0
    OUTSIDE = 1
    CLASSMATE = 2
    LATER = 3
    """Dated after the document."""
    OWN = 4

    @classmethod
    def of(cls, *, reading: bool, own: bool, classmate: bool, later: bool) -> "Tier":
        if reading or own:
            return cls.READING if reading else cls.OWN
        return cls.CLASSMATE if classmate else cls.LATER if later else cls.OUTSIDE


@dataclass(frozen=True, slots=True)
class Span(Result):
    """A stretch of the document, and the stretch of the source that it matches."""

    start: int
    end: int
    source_start: int
    source_end: int


@dataclass(frozen=True, slots=True)
class Passage(Result):
    """Reused text. It spans its `pieces`; the gaps between them are the writer's own words."""

    start: int
    end: int
    source_start: int
    source_end: int
    kind: Kind
    score: float
    """The greedy-string-tiling similarity of the pieces with their source, or for the same meaning
    the mean cosine of their vectors."""
    quoted: bool
    words: int
    """The counted words in its pieces."""
    text: str
    source_text: str
    pieces: tuple[Span, ...]
    tiles: tuple[Span, ...]
    """The runs of identical words."""
    pages: tuple[int, ...] | None = None
    """For a PDF, the pages that it is on, counting from 1."""
    source_pages: tuple[int, ...] | None = None
    context: tuple[tuple[str, str], ...] = for_views(())
    """For each piece, the source's sentence before it and after it."""
    positions: tuple[tuple[int, int], ...] = for_views(())
    """For each piece, its words by their positions in the document."""
    positions_identical: tuple[tuple[int, int], ...] = for_views(())
    """The same for each tile."""

    def row(self) -> dict[str, Any]:
        """Its flat fields."""
        return {name: getattr(self, name) for name in PASSAGE_COLUMNS}


@dataclass(frozen=True, slots=True)
class SentencePair(Result):
    """A sentence of the document, and a similar one of the source."""

    start: int
    end: int
    source_start: int
    source_end: int
    text: str
    source_text: str
    scores: Mapping[str, float] = field(hash=False)
    reached: tuple[str, ...]
    """The measures whose thresholds it reached."""


@dataclass(frozen=True, slots=True)
class Source(Result):
    id: str
    similarity: float
    """The share of the document that this source covers."""
    unique: float
    """The share that is credited to it."""
    scores: Mapping[str, float] = field(hash=False)
    passages: tuple[Passage, ...]
    meta: Mapping[str, Any] = field(default_factory=dict, hash=False)
    same_author: bool = False
    earlier_version: int | None = None
    """Set, counting from 1, when the id has since been given another text."""
    similar: bool | None = None
    """A profile's verdict."""
    sentences: tuple[SentencePair, ...] | None = None
    identical: float = 0.0
    """The part of `similarity` that lies in tiles."""
    later: bool | None = None
    """Set when its date is after the document's."""
    reading: bool | None = None
    """Set for a text that the writer was meant to use."""
    common: bool | None = None
    """Set when it shares only common wording, and so is no likelier a source than the others."""
    rank: int = for_views(0)
    """The likelier an origin it is, the lower."""
    is_in_set: bool = for_views(False)
    """It is a classmate's."""
    is_explained: bool = for_views(False)
    """It has no evidence of its own, and only lengthens what better sources have."""

    @property
    def tier(self) -> Tier:
        reading, later = bool(self.reading), bool(self.later)
        return Tier.of(reading=reading, own=self.same_author, classmate=self.is_in_set, later=later)


@dataclass(frozen=True, slots=True)
class Finding(Result):
    """A reused place in the document. No two overlap."""

    start: int
    end: int
    source: str
    """The id of the source that is credited with it."""
    also_in: tuple[str, ...]
    """The other sources that hold most of it."""
    words: int
    source_index: int
    passage_index: int
    """Where its evidence is: `report.sources[source_index].passages[passage_index]`."""
    common: bool = False
    """It is wording that many have, and whose origin was not found."""
    holders: int = 1
    """How many people or works have it, without the document's author."""
    positions: tuple[int, int] = for_views((0, 0))


@dataclass(frozen=True, slots=True)
class SetAside(Result):
    """Text that is in neither the numerator nor the denominator of any share."""

    start: int
    end: int
    reason: AsideReason


@dataclass(frozen=True, slots=True)
class LeftOut(Result):
    """Passages of one source that a rule left out. Unless their words are set aside, they count
    as the writer's own."""

    id: str
    reason: LeftOutReason
    passages: int
    words: int
    places: tuple[tuple[int, int], ...] = field(default=(), compare=False)
    """The start and the end of each in the document."""


@dataclass(frozen=True, slots=True)
class Flag(Result):
    """Text that looks written to deceive a checker."""

    kind: FlagKind
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Report(Result):
    """How similar one document is to its sources. Whether that is plagiarism is for a person."""

    document: str
    words: int
    similarity: float
    """The share of `words` that lie in a piece of some passage."""
    quoted: float
    """The part of `similarity` that is in quotation marks or a block quotation."""
    sources: tuple[Source, ...]
    set_aside: tuple[SetAside, ...] = ()
    flags: tuple[Flag, ...] = ()
    same_author: float = 0.0
    """The part of `similarity` that only the author's own documents account for."""
    left_out: tuple[LeftOut, ...] = ()
    limited: bool = False
    """So many documents share some passage that only the closest were aligned."""
    identical: float = 0.0
    """The part of `similarity` that lies in tiles, and so is word for word."""
    by_meaning: float = 0.0
    """The part of `similarity` that only passages of the same meaning give."""
    from_readings: float = 0.0
    """The part of `similarity` that is credited to the readings."""
    quoted_from_readings: float = 0.0
    """The part of that which is quoted."""
    common: float = 0.0
    """The part of `similarity` that is common wording. None of it is from the readings."""
    findings: tuple[Finding, ...] = ()
    """In the order of their sources, and then in the document's order."""
    ocr: tuple[tuple[int, int], ...] = ()
    """The spans of the document that OCR has read."""
    notes: tuple[str, ...] = field(init=False)
    """The messages of the notices."""
    notices: tuple[Notice, ...] = ()
    """What a reader should know before trusting the figures."""
    text: str = for_views("")
    meta: Mapping[str, Any] = field(
        default_factory=dict, repr=False, compare=False, metadata=FOR_VIEWS
    )
    headings: tuple[tuple[int, int], ...] = for_views(())
    boxes: Boxes = field(default=Boxes(), repr=False, compare=False, metadata=FOR_VIEWS)
    file_digest: str | None = for_views(None)
    checked: str = for_views("")
    """The day of the check."""
    searched: int = for_views(0)
    """How many other documents."""
    searched_in: tuple[str, ...] = for_views(())
    settings: tuple[str, ...] = for_views(())
    prompt_words: int = for_views(0)
    """How many are set aside as the class's prompt."""
    positions_aside: tuple[tuple[int, int], ...] = for_views(())
    positions_quoted: tuple[tuple[int, int], ...] = for_views(())
    positions_common: tuple[tuple[int, int], ...] = for_views(())
    """With the passages' own, the word positions from which the score is computed."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "notes", tuple(notice.message for notice in self.notices))

    def passage_of(self, finding: Finding) -> Passage:
        return self.sources[finding.source_index].passages[finding.passage_index]

    def passage_rows(self) -> list[dict[str, Any]]:
        """A flat row for each passage, as `pandas.DataFrame` and `polars.DataFrame` take them."""
        return [
            {"document": self.document, "source": source.id, **passage.row()}
            for source in self.sources
            for passage in source.passages
        ]

    def to_html(self, *, anonymise: bool = False) -> str:
        """One self-contained page, which can be sent to the document's author."""
        from copytrail.views.html import report_page

        return report_page([self], anonymise=anonymise)

    def to_pdf(self, original: bytes | None = None, *, anonymise: bool = False) -> bytes:
        """A summary, and the document with numbered highlights.

        With the bytes of the PDF that was checked, these are on its own pages.
        """
        from copytrail.views.pdf import report_pdf

        return report_pdf(self, original, anonymise=anonymise)

    def _repr_html_(self) -> str:
        from copytrail.views.html import framed

        return framed(self.to_html())


@dataclass(frozen=True, slots=True)
class Failure(Result):
    """Stands in a batch for a document that could not be read or has no words to count."""

    document: str
    error: str
